"""How a response depends on what went before: the word's encounters, its last guess, and the lag."""

from collections.abc import Iterator

import polars as pl
from matplotlib.ticker import MaxNLocator

from ....episodes.history import DONT_KNOW, RIGHT, WRONG
from ...drawing import ACCENT, CHANCE, MOST_PANELS, OBSERVED, panels
from ..parts import Part, Plot, Table, corrected_table
from ..report_data import ReportData
from ..scored_trials import conditions_of, in_order
from ..statistics.scores import Row, cell_means, pooled_means, pooled_test
from ..statistics.signatures import NEW_WORD, SAME, SWITCH, with_lag_bins, with_repeats

GUESSES, REPEATS = (RIGHT, WRONG, DONT_KNOW), (SAME, SWITCH, NEW_WORD)
REPEATS_MEANING = (
    "On a same trial the option last chosen for the word is offered again. On a switch trial only options "
    "that were passed over then are. A new word comes with objects that were seen before, and others."
)
_MOST_ROWS_ON_PAGE = 24
_MOST_MARKED_POINTS = 15
_POOLED = "Means are over responses, with standard errors clustered by participant."


def learning(report: ReportData) -> Iterator[Part]:
    if (responses := report.responses) is None:
        return
    scored = responses.drop_nulls("score")
    yield from _by_encounter(scored.filter(phase="training"))
    yield from learning_tests(report)
    if "training" in responses["phase"]:
        yield from _by_lag(scored)


def learning_tests(report: ReportData) -> Iterator[Table]:
    """These are against chance, and so include anyone who is excluded only for their accuracy."""
    if (everyone := report.all_responses) is None:
        return
    who = " They include those who are excluded for low accuracy." if report.low_scorers else ""
    after_guess = everyone.drop_nulls(["score", "previous_guess"])
    if rows := _against_chance(after_guess, "previous_guess", GUESSES):
        caption = f"Accuracy by the last guess about the same word, tested against chance. {_POOLED}{who}"
        yield corrected_table(
            "previous_guess", caption, rows, digits=3, headings={"previous_guess": "Last guess"}
        )
    if "training" not in everyone["phase"]:
        return
    if rows := _against_chance(with_repeats(everyone, report.data.episodes), "repeat", REPEATS):
        caption = (
            f"Choices of an option that came before, tested against chance. {REPEATS_MEANING} {_POOLED}{who}"
        )
        yield corrected_table("same_and_switch", caption, rows, digits=3, headings={"repeat": "Trial"})


def _against_chance(trials: pl.DataFrame, column: str, levels: tuple[str, ...]) -> list[Row]:
    trials = trials.select("participant", "score", "chance", "phase", column)
    parts = (
        trials.filter(pl.col(column) == level, phase=phase)
        for phase in ("training", "test")
        for level in levels
    )
    return [
        pooled_means(own, ["phase", column]).row(0, named=True) | pooled_test(own)
        for own in parts
        if own.height
    ]


def _by_encounter(responses: pl.DataFrame) -> Iterator[Part]:
    if responses["encounter"].n_unique() < 2:
        return
    cells = in_order(cell_means(responses, ["condition", "encounter"]), "encounter")
    names = conditions_of(cells)
    figure, all_axes = panels(names, "Encounter with the word", "Accuracy")
    for axes, own in zip(all_axes, cells.partition_by("condition"), strict=False):
        encounter, mean, error = (own[name].to_numpy() for name in ("encounter", "mean", "se"))
        if own.height <= _MOST_MARKED_POINTS:
            axes.errorbar(encounter, mean, error, **OBSERVED)
        else:
            axes.plot(encounter, mean, color=ACCENT)
            axes.fill_between(encounter, mean - error, mean + error, color=ACCENT, alpha=0.2, lw=0)
        axes.plot(encounter, own["chance"], **CHANCE)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    caption = "Accuracy in training by encounter, with standard errors over participants."
    first = f" The first {MOST_PANELS} conditions are drawn." if len(names) > MOST_PANELS else ""
    yield Plot("encounters", f"{caption} The dotted line is chance.{first}", figure)
    yield Table("encounters", caption, cells.to_dicts(), 3, on_page=cells.height <= _MOST_ROWS_ON_PAGE)


def _by_lag(responses: pl.DataFrame) -> Iterator[Table]:
    cells = pooled_means(with_lag_bins(responses), ["phase", "most_lag", "lags"])
    if cells["most_lag"].n_unique() > 1:
        rows = cells.sort(pl.col("phase") == "test", "most_lag").drop("most_lag").to_dicts()
        caption = f"Accuracy by the trials since the word was last heard. {_POOLED}"
        yield Table("lags", caption, rows, 3, {"lags": "Lag"})
