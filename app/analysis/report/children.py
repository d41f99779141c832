"""Children's choices, by condition, age and kind of trial."""

from collections.abc import Iterator

import polars as pl

from ... import published
from ..data import Data
from ..drawing import CHANCE, OBSERVED, PUBLISHED, QUIET, legend, panels
from ..statistics.mixed import crossed, fit_mixed, indicators
from ..statistics.scores import Row, cell_means, compare
from .bets import speaker_fits
from .evidence import Evidence, conditions_of, scored_choices
from .parts import Part, Plot, Table, listed
from .regressions import model_parts

_ALONE = ("exp2", "exp3")


def children(evidence: Evidence) -> Iterator[Part]:
    if (inference := evidence.trials.get("choice")) is None or evidence.data.choices is None:
        return
    choices = scored_choices(evidence.data.choices)
    yield _by_age(choices)
    cells = choices.partition_by("condition", "age_years", "trial_type")
    tables = {
        "choices": ("inference", "the unique feature"),
        "fillers": ("filler", "the named toy's feature"),
    }
    for key, (kind, feature) in tables.items():
        if rows := [_summary(cell) for cell in cells if cell["trial_type"][0] == kind]:
            caption = (
                f"Choices of {feature} on {kind} trials, tested against chance on the n children's means."
            )
            paper = f" The paper is {published.FRANK}." * any(row["published_trials"] for row in rows)
            headings = {"chose_target": "Chosen", "published_chose_target": "Paper chosen", "mean": "Share"}
            yield Table(key, caption + paper, rows, headings=headings)
    for name in _ALONE:
        yield from _model(choices.filter(condition=name).sort("age_years", "trial_type"), "trial_type")
    yield from _model(inference.filter(~pl.col("condition").is_in(_ALONE)), "condition")
    yield from speaker_fits(evidence, Data(evidence.data.source, choices=inference))


def _paper(cell: Row) -> published.ChoiceCount | None:
    ages = published.CHOICES.get(cell["condition"], {}) if cell["trial_type"] == "inference" else {}
    return ages.get(cell["age_years"])


def _summary(trials: pl.DataFrame) -> Row:
    first, test = trials.row(0, named=True), compare(trials)
    paper = _paper(first)
    return {
        "condition": first["condition"],
        "age_years": first["age_years"],
        "n": test["n"],
        "chose_target": trials["chose_target"].sum(),
        "trials": trials.height,
        **{key: test[key] for key in ("mean", "t", "df", "p")},
        "published_chose_target": paper and paper.unique,
        "published_trials": paper and paper.trials,
    }


def _model(trials: pl.DataFrame, predictor: str) -> Iterator[Part]:
    if trials.is_empty():
        return
    trials = trials.with_columns(age=pl.col("age_years"))
    trials = trials if trials["age"].is_null().all() else trials.drop_nulls("age")
    by_item = "item" in trials.columns and not trials["item"].has_nulls() and trials["item"].n_unique() > 1
    varied = [name for name in (predictor, "age") if trials[name].n_unique() > 1]
    terms = crossed(*(indicators(trials, name) for name in varied))
    model = fit_mixed(trials, terms, intercepts=["item"] * by_item)
    name = listed(conditions_of(trials))
    formula = f"chose_target ~ {' * '.join(varied) or 1} + (1 | participant){' + (1 | item)' * by_item}"
    caption = (
        f"A logistic mixed model of {'inference trials in ' * (predictor == 'condition')}{name}: {formula}."
    )
    if varied:
        caption += f" The baseline is {', '.join(f'{each} {trials[each][0]}' for each in varied)}."
    yield model_parts(
        name, caption + " The data name no items, so it has no effect of item." * (not by_item), model
    )


def _by_age(choices: pl.DataFrame) -> Plot:
    cells = cell_means(choices, ["condition", "trial_type", "age_years"])
    ages = choices["age_years"].unique().sort().to_list()
    figure, all_axes = panels(conditions_of(cells), "Age in years", "Chose the target feature")
    styles = {"inference": OBSERVED, "filler": OBSERVED | {"color": QUIET, "marker": "s", "mfc": "white"}}
    for axes, own in zip(all_axes, cells.partition_by("condition"), strict=False):
        for (kind, style), shift in zip(styles.items(), (0, 0.18), strict=True):
            if (part := own.filter(trial_type=kind)).height:
                places = [ages.index(age) + shift for age in part["age_years"]]
                name = f"{kind.capitalize()} trials"
                axes.errorbar(places, part["mean"], part["se"].to_numpy(), ls="none", label=name, **style)
        for cell in own.iter_rows(named=True):
            if paper := _paper(cell):
                axes.plot(ages.index(cell["age_years"]) - 0.18, paper.share, label="Paper", **PUBLISHED)
        axes.axhline(0.5, label="Chance", **CHANCE)
        axes.set_xticks(range(len(ages)), ["unknown" if age is None else str(age) for age in ages])
        axes.set_xlim(-0.6, len(ages) - 0.4)
    legend(figure)
    return Plot("choices", "Children's choices, with standard errors over children.", figure)
