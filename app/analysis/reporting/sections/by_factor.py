"""Scores by every factor, tag, questionnaire answer and age, and by a lone table's own columns."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from ....wording import listed
from ...drawing import CHANCE, COLOURS, MARKERS, MOST_PANELS, OBSERVED, label, legend, panels
from ..factors import levels_of
from ..parts import Part, Plot, Table, corrected_table
from ..report_data import ReportData
from ..scored_trials import last_round
from ..statistics.scores import Row, cell_means
from .accuracy_tests import pairwise

_MOST_LINES = 4


def by_factor(report: ReportData) -> Iterator[Part]:
    for measure, trials in report.trials.items():
        if measure == "accuracy":
            trials = last_round(trials)
        # Children's choices have a section by age.
        traits = [name for name in report.traits(trials) if (measure, name) != ("choice", "age_years")]
        designed = [*report.factors(trials), *report.tags(trials)]
        levels = [each for name in (*designed, *traits) if (each := levels_of(trials, name)) is not None]
        if levels:
            yield from _of_measure(
                report, measure, trials.with_columns(levels), [each.name for each in levels]
            )


def _of_measure(report: ReportData, measure: str, trials: pl.DataFrame, every: list[str]) -> Iterator[Part]:
    factors = every[:MOST_PANELS]
    if factors != every:
        rest = listed(every[len(factors) :])
        yield f"These are the first {len(factors)} factors. A formula can use {rest} too."
    designed = [name for name in factors if name not in report.traits(trials)]
    across = _across(trials, designed)
    yield _figure(measure, trials, factors, across)
    rows = [row for name in factors for row in _means(measure, trials, name)]
    caption = f"Mean {measure} at each level of each factor, with standard errors over participants."
    yield Table("factors", caption, rows, 3, hidden=["measure"])
    if across:
        rows = [row for name in factors if name != across for row in _means(measure, trials, name, across)]
        caption = f"The same, within each level of {across}."
        yield Table(
            "factors_crossed",
            caption,
            rows,
            3,
            {"within": across.replace("_", " ").capitalize()},
            ["measure"],
        )
    # A study's own factors are among the tests of accuracy.
    untested = [name for name in factors if measure != "accuracy" or name not in report.factors(trials)]
    if tests := [{"measure": measure} | row for name in untested for row in pairwise(trials, name, name)]:
        caption = (
            "Two-sided t-tests between levels: paired where people did both, else Welch's. Each ignores the "
            "other factors, and any difference in chance."
        )
        yield corrected_table(
            "factor_tests",
            caption,
            tests,
            headings={"among": "Factor"},
            hidden=["measure", "low", "high", "difference"],
        )


def _across(trials: pl.DataFrame, factors: Sequence[str]) -> str | None:
    """The factor to cross with the others: one with few levels, within participants if there is one."""

    def is_between(name: str) -> bool:
        return trials.n_unique(["participant", name]) == trials["participant"].n_unique()

    few = [
        name for name in factors if trials[name].n_unique() <= _MOST_LINES and not trials[name].has_nulls()
    ]
    if len(factors) < 2 or not few:
        return None
    return min(few, key=lambda name: (is_between(name), trials[name].n_unique()))


def _cells(trials: pl.DataFrame, *by: str) -> pl.DataFrame:
    return cell_means(trials.drop_nulls(by), by).sort(by)


def _means(measure: str, trials: pl.DataFrame, factor: str, across: str | None = None) -> list[Row]:
    within = {"within": across} if across else {}
    cells = _cells(trials.select("participant", "score", "chance", level=factor, **within), *within, "level")
    return [{"measure": measure, "factor": factor} | row for row in cells.to_dicts()]


def _figure(measure: str, trials: pl.DataFrame, factors: Sequence[str], across: str | None) -> Plot:
    drawn = [name for name in factors if name != across]
    figure, all_axes = panels([name.replace("_", " ") for name in drawn], "", measure.capitalize())
    for axes, factor in zip(all_axes, drawn, strict=True):
        own = trials.select("participant", "score", "chance", level=factor, line=across or pl.lit(""))
        levels = own["level"].drop_nulls().unique().sort().to_list()
        lines = own["line"].unique().sort().to_list()
        for cells in _cells(own, "line", "level").partition_by("line"):
            at = lines.index(cells["line"][0])
            style: dict[str, Any] = OBSERVED | (
                {"color": COLOURS[at], "marker": MARKERS[at]} if across else {}
            )
            places = [levels.index(level) for level in cells["level"]]
            axes.errorbar(places, cells["mean"], cells["se"].to_numpy(), label=label(lines[at]), **style)
        chance = _cells(own, "level")["chance"]
        edges = [place - 0.5 for place in range(len(levels) + 1)]
        axes.stairs(chance, edges, baseline=None, label="chance", **CHANCE)
        is_crowded = sum(len(level) + 2 for level in levels) > 40 / min(len(drawn), 2.5)
        names = [label(level, 14) for level in levels]
        axes.set_xticks(
            range(len(levels)),
            names,
            rotation=30 if is_crowded else 0,
            ha="right" if is_crowded else "center",
        )
        axes.set(xlim=(edges[0], edges[-1]), ylim=(0, 1.02 if trials["score"].le(1).all() else None))
    legend(figure)
    by = f", for each {across.replace('_', ' ')}" if across else ""
    name = "factors" if measure == "accuracy" else f"factors-{measure}"
    return Plot(name, f"Mean {measure} by each factor{by}, with standard errors.", figure)
