"""What tells the learners apart: the signatures that each predicts, and who is best described by which."""

from collections.abc import Iterator, Sequence
from math import log
from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from ....episodes import Episode
from ....models import find_learner
from ...drawing import CHANCE, COLOURS, legend, panels
from ...fitting import Fit, FitOptions, predict_choices
from ..parts import Part, Plot, Table
from ..statistics.predictions import sample_of
from ..statistics.scores import pooled_means
from ..statistics.signatures import SAME, SWITCH, with_lag_bins, with_repeats
from .learner_figures import PARTICIPANTS, of_learner
from .learning import GUESSES, REPEATS, REPEATS_MEANING

_LEAST_RESPONSES = 10
_CLEAR_LEAD = log(3)
_MODELS = pl.col(r"^model \d+$")


def signatures(
    responses: pl.DataFrame, episodes: Sequence[Episode], fits: Sequence[Fit], seed: int
) -> Iterator[Part]:
    """Observed against predicted, where each prediction is given all that the person had seen and done."""
    sample = sample_of(responses, episodes)
    # A choice probability predicts a response only where that is a pick of one option.
    is_one_pick = [
        len(question.format.chosen(question.response, trial.options(question))) == 1
        for _, trial, question in sample.questions()
    ]
    columns = ("participant", "episode", "question", "score", "chance", "lag", "previous_guess")
    rows = sample.rows.select(columns).filter(pl.Series(is_one_pick))
    right = rows.join(sample.right_or_wrong.rows, ["episode", "question"], how="semi", maintain_order="left")
    repeats = (
        with_repeats(rows, sample.episodes) if sample.responds_in_training else with_repeats(rows.clear(), ())
    )
    for at, fit in enumerate(fits):
        predicted = predict_choices(find_learner(fit.model), sample, fit.params, FitOptions(seed=seed))
        predicted = predicted.select("episode", "question", "probabilities", "p_correct")
        of_repeated = (pl.col("probabilities") * pl.col("repeated").cast(pl.List(pl.Float64))).list.sum()
        right = _with_prediction(right, predicted, pl.col("p_correct").alias(f"model {at}"))
        repeats = _with_prediction(repeats, predicted, of_repeated.alias(f"model {at}"))
    tables = {
        "Right, by last guess": _by_level(right, "previous_guess", GUESSES),
        "Repeated option": _by_level(repeats, "repeat", REPEATS),
        "Same, by lag": _by_lag(repeats.filter(repeat=SAME)),
        "Switch, by lag": _by_lag(repeats.filter(repeat=SWITCH)),
        "Right, by lag": _by_lag(right),
    }
    if tables := {title: cells for title, cells in tables.items() if cells.height > 1}:
        yield from _presented(tables, [fit.model for fit in fits], has_repeats=repeats.height > 0)


def _with_prediction(rows: pl.DataFrame, predicted: pl.DataFrame, prediction: pl.Expr) -> pl.DataFrame:
    return rows.join(predicted, ["episode", "question"], maintain_order="left").select(
        *rows.columns, prediction
    )


def _by_level(rows: pl.DataFrame, column: str, levels: Sequence[str]) -> pl.DataFrame:
    rows = rows.drop_nulls(column).with_columns(level=column)
    cells = pooled_means(rows, ["level"]).join(rows.group_by("level").agg(_MODELS.mean()), "level")
    return cells.filter(pl.col("responses") >= _LEAST_RESPONSES).sort(pl.col("level").cast(pl.Enum(levels)))


def _by_lag(rows: pl.DataFrame) -> pl.DataFrame:
    binned = with_lag_bins(rows)
    return _by_level(binned, "lags", binned.sort("most_lag")["lags"].unique(maintain_order=True).to_list())


def _presented(tables: dict[str, pl.DataFrame], names: Sequence[str], *, has_repeats: bool) -> Iterator[Part]:
    figure, all_axes = panels(list(tables), "", "Share of choices", most_across=3)
    for axes, (title, cells) in zip(all_axes, tables.items(), strict=True):
        places = np.arange(cells.height)
        for at, name in enumerate(names):
            is_scale = title.endswith("lag")
            beside = 0 if is_scale else 0.09 * (at + 1)
            style: dict[str, Any] = of_learner(at) | ({} if is_scale else {"ls": "none", "ms": 4})
            axes.plot(places + beside, cells[f"model {at}"], label=name, **style)
        axes.errorbar(places, cells["mean"], cells["se"].to_numpy(), **PARTICIPANTS)
        axes.stairs(
            cells["chance"], np.arange(cells.height + 1) - 0.5, baseline=None, label="chance", **CHANCE
        )
        axes.set_xticks(places, cells["level"], size=7.5 if cells.height < 6 else 6)
        axes.set_xlim(-0.5, cells.height - 0.5)
    legend(figure)
    caption = (
        "What people chose and what each learner predicted, given all that they had seen and done. Standard "
        "errors are clustered by participant. “Don't know” is left out, except as a last guess."
    )
    yield Plot("signatures", f"{caption} {REPEATS_MEANING}" if has_repeats else caption, figure)
    learners = {f"model {at}": name for at, name in enumerate(names)}
    rows = [
        {"signature": title} | row
        for title, cells in tables.items()
        for row in cells.drop("n").rename(learners | {"mean": "observed"}).to_dicts()
    ]
    yield Table("signatures", "The same, as numbers.", rows, 3, {name: name for name in names})


def favoured(fits: Sequence[Fit]) -> Iterator[Part]:
    """`fits` has the best first."""
    participants, names = list(fits[0].by_participant), [fit.model for fit in fits]
    scores = np.array([[fit.by_participant[each] for fit in fits] for each in participants])
    best, ordered = scores.argmax(axis=1), np.sort(scores, axis=1)
    lead = ordered[:, -1] - ordered[:, -2]
    rows = [
        {
            "model": name,
            "participants": int((best == at).sum()),
            "share": float((best == at).mean()),
            "clearly": int(((best == at) & (lead > _CLEAR_LEAD)).sum()),
        }
        for at, name in enumerate(names)
    ]
    caption = (
        "How many participants' choices are likeliest under each learner, and clearly so: at least three "
        "times as likely as under the next. Luck alone gives some people to any learner."
    )
    yield Table("favoured", caption, rows)
    each = [
        {"participant": participant, "favours": names[at]} | dict(zip(names, own, strict=True))
        for participant, at, own in zip(participants, best, scores.tolist(), strict=True)
    ]
    yield Table("learners_by_participant", "Each participant's ln L under each learner.", each, on_page=False)
    yield _leads(scores, names)


def _leads(scores: np.ndarray, names: Sequence[str]) -> Plot:
    rival = scores[:, 1:].argmax(axis=1) + 1
    lead = scores[:, 0] - scores[:, 1:].max(axis=1)
    places, favours = lead.argsort().argsort(), np.where(lead >= 0, 0, rival)
    figure = Figure(figsize=(5.5, 2.8), layout="constrained")
    axes = figure.add_subplot(xlabel="Participants, in order", ylabel="Lead in ln L", xticks=[])
    for at, name in enumerate(names):
        if (own := favours == at).any():
            heights = np.zeros(len(lead))
            heights[places[own]] = lead[own]
            axes.stairs(heights, fill=True, color=COLOURS[sorted(names).index(name)], lw=0, label=name)
    axes.axhline(0, **CHANCE)
    axes.use_sticky_edges = False
    legend(figure)
    caption = (
        f"The lead of {names[0]} over the best other learner for each participant, coloured by the winner."
    )
    return Plot("favoured", caption, figure)
