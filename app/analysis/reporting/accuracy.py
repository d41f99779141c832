"""Accuracy in word learning, beside a paper's where the study replicates it."""

from collections.abc import Iterator

import polars as pl
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ... import published
from ...wording import count
from ..drawing import CHANCE, MOST_PANELS, OBSERVED, PUBLISHED, legend, panels
from .departures import changed_pace
from .evidence import Evidence, conditions_of, in_order
from .parts import Notice, Part, Plot, Table
from .statistics.scores import Row, cell_means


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
    if evidence.low_scorers:
        yield Notice(
            f"The means leave out {count(evidence.low_scorers, 'participant')} for low accuracy, which "
            "raises them. Tests against chance include everyone."
        )
    by = ["condition", "round", "frequency", "subset_size"]
    cells = in_order(cell_means(responses, by), *by[1:])
    comparable = _comparable_conditions(evidence, responses)
    papers = [
        _published(row) if row["condition"] in comparable else None for row in cells.iter_rows(named=True)
    ]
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


def _comparable_conditions(evidence: Evidence, responses: pl.DataFrame) -> set[str]:
    """A replication's conditions that kept the paper's pairs, its pace and its test among all 18 objects."""
    comparable = set()
    for own in responses.filter(round=1).partition_by("condition"):
        name, pairs = own["condition"][0], own.unique("word").select("frequency", "subset_size").rows()
        offers_all = (own["choices"].list.len() == published.CHOICES_AT_TEST).all()
        if evidence.is_published(name) and offers_all and published.are_papers_pairs(name, pairs):
            comparable.add(name)
    return comparable - changed_pace(evidence.study)


def _published(cell: Row) -> float | None:
    subsets = published.ACCURACY.get(cell["condition"], ()) if cell["round"] == 1 else ()
    alike = (
        each
        for each in subsets
        if (each.frequency, each.group_size) == (cell["frequency"], cell["subset_size"])
    )
    return next((each.accuracy for each in alike), None)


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
