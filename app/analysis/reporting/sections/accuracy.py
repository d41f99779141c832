"""Accuracy in word learning, beside a paper's where the study replicates it."""

from collections.abc import Iterator

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .... import published
from ....wording import count
from ...drawing import CHANCE, MOST_PANELS, OBSERVED, PUBLISHED, label, legend, panels
from ..departures import changed_pace
from ..parts import Notice, Part, Plot, Table
from ..report_data import ReportData
from ..scored_trials import conditions_of, in_order, last_round
from ..statistics.scores import Row, cell_means

_MOST_CONDITIONS = 40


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


def _unanswered(report: ReportData, responses: pl.DataFrame) -> Iterator[str]:
    """A mean over the responses that came in time can flatter, so a reader needs to know how many did not."""
    phases = set(responses["phase"].unique())
    episodes = (report.data.episodes[position] for position in responses["episode"].unique())
    missed = [
        question.response is None
        for episode in episodes
        for trial in episode.trials
        if trial.phase in phases
        for question in trial.questions
    ]
    if any(missed):
        where = " at test" if phases == {"test"} else ""
        yield (
            f"Of {count(len(missed), 'question')}{where}, {sum(missed):,} went unanswered, as when a time "
            "limit passes. They are left out, and are not counted as errors."
        )


def accuracy(report: ReportData) -> Iterator[Part]:
    if (responses := report.trials.get("accuracy")) is None:
        return
    if report.low_scorers:
        yield Notice(
            f"The means leave out {count(report.low_scorers, 'participant')} for low accuracy, which "
            "raises them. Tests against chance include everyone."
        )
    yield from _unanswered(report, responses)
    by = ["condition", "round", "frequency", "subset_size"]
    cells = in_order(cell_means(responses, by), *by[1:])
    comparable = _comparable_conditions(report, responses)
    papers = [
        _published(row) if row["condition"] in comparable else None for row in cells.iter_rows(named=True)
    ]
    cells = cells.with_columns(published=pl.Series(papers, dtype=pl.Float64))
    rounds = responses["round"].n_unique() > 1
    final, when = last_round(cells), " in the last round" if rounds else ""
    has_subsets = not final["frequency"].has_nulls() and (
        final["condition"].is_duplicated().any() or any(papers)
    )
    yield _by_frequency(final, when) if has_subsets else _by_condition(last_round(responses), when)
    caption = "Accuracy, with standard errors over participants."
    if "training" in responses["phase"]:
        caption += " A block without a test counts its responses in training."
    if any(papers):
        caption += f" The paper is {published.KACHERGIS}."
    yield Table(
        "accuracy",
        caption,
        cells.rename({"subset_size": "group_size"}).to_dicts(),
        hidden=[] if rounds else ["round"],
    )
    if rounds:
        yield _by_round(responses)


def _comparable_conditions(report: ReportData, responses: pl.DataFrame) -> set[str]:
    """A replication's conditions that kept the paper's pairs, its pace and its test among all 18 objects."""
    comparable = set()
    for own in responses.filter(round=1).partition_by("condition"):
        name, pairs = own["condition"][0], own.unique("word").select("frequency", "subset_size").rows()
        offers_all = (own["choices"].list.len() == published.CHOICES_AT_TEST).all()
        if report.paper_of(name) and offers_all and published.are_papers_pairs(name, pairs):
            comparable.add(name)
    return comparable - changed_pace(report.study)


def _published(cell: Row) -> float | None:
    subsets = published.ACCURACY.get(cell["condition"], ()) if cell["round"] == 1 else ()
    alike = (
        each
        for each in subsets
        if (each.frequency, each.group_size) == (cell["frequency"], cell["subset_size"])
    )
    return next((each.accuracy for each in alike), None)


def _by_frequency(cells: pl.DataFrame, when: str) -> Plot:
    names = conditions_of(cells)
    figure, all_axes = panels(names, "Frequency of pair", "Accuracy")
    for axes, own in zip(all_axes, cells.partition_by("condition"), strict=False):
        places = subset_axis(axes, own)
        axes.errorbar(places, own["mean"], own["se"].to_numpy(), label="Participants", **OBSERVED)
        if own["published"].is_not_null().any():
            axes.plot(places, own["published"].to_numpy(), label="Paper", **PUBLISHED)
        axes.axhline(own["chance"].to_numpy().mean(), label="Chance", **CHANCE)
    legend(figure)
    first = f" The first {MOST_PANELS} conditions are drawn." if len(names) > MOST_PANELS else ""
    return Plot(
        "accuracy", f"Accuracy{when} by condition and frequency, with standard errors.{first}", figure
    )


def _by_condition(responses: pl.DataFrame, when: str) -> Plot:
    every = cell_means(responses, ["condition"])
    cells, places = every.head(_MOST_CONDITIONS), range(min(every.height, _MOST_CONDITIONS))
    figure = Figure(figsize=(5.5, 1.3 + 0.2 * cells.height), layout="constrained")
    axes = figure.add_subplot(xlim=(0, 1.02), ylim=(cells.height - 0.4, -0.6), xlabel="Accuracy")
    axes.errorbar(
        cells["mean"], places, xerr=cells["se"].to_numpy(), ls="none", label="Participants", **OBSERVED
    )
    axes.plot(cells["chance"], places, "|", ms=9, color=CHANCE["color"], label="Chance")
    axes.set_yticks(places, [label(name) for name in cells["condition"]])
    legend(figure)
    first = f" The first {cells.height} conditions are drawn." if cells.height < every.height else ""
    return Plot("accuracy", f"Accuracy{when} by condition, with standard errors.{first}", figure)


def _by_round(responses: pl.DataFrame) -> Plot:
    cells = in_order(cell_means(responses, ["condition", "round"]), "round")
    figure, all_axes = panels(conditions_of(cells), "Round", "Accuracy")
    for axes, own in zip(all_axes, cells.partition_by("condition"), strict=False):
        axes.errorbar(own["round"], own["mean"], own["se"].to_numpy(), **OBSERVED)
        axes.axhline(own["chance"].to_numpy().mean(), **CHANCE)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return Plot("rounds", "Accuracy by round, with standard errors. The dotted line is chance.", figure)
