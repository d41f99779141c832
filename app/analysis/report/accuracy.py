"""Accuracy in word learning, its t-tests, and where the errors fall."""

from collections.abc import Iterator
from itertools import combinations

import polars as pl
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ... import published
from ..drawing import CHANCE, MOST_PANELS, OBSERVED, PUBLISHED, legend, panels
from ..statistics.pairs import errors_within_groups
from ..statistics.scores import Row, cell_means, compare
from .evidence import Evidence, conditions_of, in_order
from .parts import Part, Plot, Table

_MOST_COMPARED = 6
_BRIEF = ("low", "high", "difference")


def with_subsets(words: pl.DataFrame) -> pl.DataFrame:
    """`subset_size` is the group size where the design sets it, and null where it varies by chance."""
    return words.with_columns(
        steady=pl.col("group_size").n_unique().over("condition", "word") == 1
    ).with_columns(subset_size=pl.when(pl.col("steady").all().over("condition")).then("group_size"))


def last_round(words: pl.DataFrame) -> pl.DataFrame:
    return words.filter(pl.col("round") == pl.col("round").max().over("condition"))


def subset_axis(axes: Axes, cells: pl.DataFrame) -> pl.Series:
    """Label a panel's x axis for these cells, which are in order, and return their places on it."""
    frequencies = cells["frequency"]
    if frequencies.is_duplicated().any():
        places = pl.Series(range(cells.height))
        names = [f"{f}\ngroup of {size}" for f, size in cells.select("frequency", "subset_size").rows()]
        axes.set_xticks(places.to_list(), names, size=7.5)
        axes.set_xlim(-0.5, cells.height - 0.5)
        return places
    if cells.height <= 6:
        axes.set_xticks(frequencies.to_list())
    elif frequencies[-1] > 10 * frequencies[0] > 0:
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.15)
    return frequencies


def accuracy(evidence: Evidence) -> Iterator[Part]:
    if (responses := evidence.trials.get("accuracy")) is None:
        return
    responses = with_subsets(responses)
    by = ["condition", "round", "frequency", "subset_size"]
    cells = in_order(cell_means(responses, by), *by[1:])
    papers = [_published(row) for row in cells.iter_rows(named=True)]
    cells = cells.with_columns(published=pl.Series(papers, dtype=pl.Float64))
    rounds = responses["round"].n_unique() > 1
    yield _by_frequency(last_round(cells), rounds)
    yield Table(
        "accuracy",
        "Accuracy, with standard errors over participants."
        + f" The paper is {published.KACHERGIS}." * any(papers),
        cells.rename({"subset_size": "group_size"}).to_dicts(),
        hidden=[] if rounds else ["round"],
    )
    if rounds:
        yield _by_round(responses)
    final, when = last_round(responses), ", in the last round" * rounds
    rows = [{"condition": name, **compare(trials)} for name, trials in _split(final, "condition").items()]
    yield Table(
        "chance_tests", f"Each condition against chance{when}.", rows, 2, {"against_mean": "Chance"}, ["test"]
    )
    if rows := list(_comparisons(final, evidence.factors(final))):
        caption = f"Two-sided t-tests{when}, uncorrected: paired where people did both sides, else Welch's."
        yield Table("t_tests", caption, rows, hidden=_BRIEF)
    if (errors := errors_within_groups(responses, evidence.data.orders)).height:
        rows = [
            {"condition": name, "errors": trials.height, **compare(trials)}
            for name, trials in _split(errors, "condition").items()
        ]
        caption = (
            "The share of errors that stay inside the word's own group, against what guessing would give."
        )
        yield Table(
            "errors", caption, rows, 2, {"mean": "Inside", "against_mean": "Chance"}, ["test", *_BRIEF]
        )


def _published(cell: Row) -> float | None:
    subsets = published.ACCURACY.get(cell["condition"], ()) if cell["round"] == 1 else ()
    alike = (
        each
        for each in subsets
        if (each.frequency, each.group_size) == (cell["frequency"], cell["subset_size"])
    )
    return next((each.accuracy for each in alike), None)


def _split(trials: pl.DataFrame, column: str) -> dict[str, pl.DataFrame]:
    trials = trials.drop_nulls(column)
    ordered = trials if column == "condition" else trials.sort(column, maintain_order=True)
    return {str(level): part for (level,), part in ordered.partition_by(column, as_dict=True).items()}


def _pairwise(trials: pl.DataFrame, column: str, among: str, prefix: str = "") -> Iterator[Row]:
    parts = _split(trials.select("participant", "score", "chance", column), column)
    for earlier, later in combinations(parts, 2) if len(parts) <= _MOST_COMPARED else ():
        sides = {"among": among, "compare": prefix + later, "against": prefix + earlier}
        yield sides | compare(parts[later], parts[earlier])


def _comparisons(responses: pl.DataFrame, factors: list[str]) -> Iterator[Row]:
    for factor in factors:
        yield from _pairwise(responses, factor, "all pairs", f"{factor} ")
    yield from _pairwise(responses, "condition", "all pairs")
    for name, trials in _split(responses, "condition").items():
        yield from _pairwise(trials, "frequency", name, "frequency ")
        if trials["frequency"].n_unique() == 1:
            yield from _pairwise(trials, "subset_size", name, "group of ")
    if responses["frequency"].n_unique() > 1:
        rarest = responses.filter(pl.col("frequency") == pl.col("frequency").min())
        yield from _pairwise(rarest, "condition", f"frequency {rarest['frequency'][0]}")


def _by_frequency(cells: pl.DataFrame, rounds: bool) -> Plot:
    names = conditions_of(cells)
    figure, all_axes = panels(names, "Frequency of pair", "Accuracy")
    for axes, own in zip(all_axes, cells.partition_by("condition"), strict=False):
        places = subset_axis(axes, own)
        axes.errorbar(places, own["mean"], own["se"].to_numpy(), label="Participants", **OBSERVED)
        if own["published"].is_not_null().any():
            axes.plot(places, own["published"].to_numpy(), label="Paper", **PUBLISHED)
        axes.axhline(own["chance"].to_numpy().mean(), label="Chance", **CHANCE)
    legend(figure)
    first = f" The first {MOST_PANELS} conditions are drawn." * (len(names) > MOST_PANELS)
    when = " in the last round" * rounds
    return Plot(
        "accuracy", f"Accuracy{when} by condition and frequency, with standard errors.{first}", figure
    )


def _by_round(responses: pl.DataFrame) -> Plot:
    cells = in_order(cell_means(responses, ["condition", "round"]), "round")
    figure, all_axes = panels(conditions_of(cells), "Round", "Accuracy")
    for axes, own in zip(all_axes, cells.partition_by("condition"), strict=False):
        axes.errorbar(own["round"], own["mean"], own["se"].to_numpy(), **OBSERVED)
        axes.axhline(own["chance"].to_numpy().mean(), **CHANCE)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return Plot("rounds", "Accuracy by round, with standard errors. The dotted line is chance.", figure)
