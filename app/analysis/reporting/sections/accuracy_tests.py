"""The t-tests of word learning: against chance, between subsets, and of where the errors fall."""

from collections.abc import Iterator
from itertools import combinations

import polars as pl

from ..parts import Part, corrected_table
from ..report_data import ReportData
from ..scored_trials import last_round, main_trials
from ..statistics.pairs import errors_within_groups
from ..statistics.scores import Row, compare, guessing_error

_MOST_COMPARED = 6
_BRIEF = ("low", "high", "difference")
_TESTED = ("participant", "score", "chance", "shared_item", "item_set")


def accuracy_tests(report: ReportData) -> Iterator[Part]:
    if (scored := report.selectable("accuracy", with_low_scorers=True)) is None:
        return
    everyone = main_trials(scored)
    when = ", in the last round" if everyone["round"].n_unique() > 1 else ""
    conditions = _split(last_round(everyone), "condition")
    yield corrected_table(
        "chance_tests",
        f"Each condition against chance{when}.",
        [
            {"condition": name, **compare(trials, least_error=guessing_error(trials))}
            for name, trials in conditions.items()
        ],
        headings={"against_mean": "Chance"},
        hidden=["test"],
    )
    if (responses := report.trials.get("accuracy")) is None:
        return
    final = last_round(responses)
    if rows := list(_comparisons(final, report.factors(final))):
        caption = f"Two-sided t-tests{when}: paired where people did both sides, else Welch's."
        yield corrected_table("t_tests", caption, rows, hidden=_BRIEF, as_published=bool(report.papers))
    if (errors := errors_within_groups(responses, report.data.episodes)).height:
        yield corrected_table(
            "errors",
            "The share of errors that stay inside the word's own group, against what guessing would give.",
            [
                {"condition": name, "errors": trials.height, **compare(trials)}
                for name, trials in _split(errors, "condition").items()
            ],
            headings={"mean": "Inside", "against_mean": "Chance"},
            hidden=["test", *_BRIEF],
        )


def _split(trials: pl.DataFrame, column: str) -> dict[str, pl.DataFrame]:
    trials = trials.drop_nulls(column)
    ordered = trials if column == "condition" else trials.sort(column, maintain_order=True)
    return {str(level): part for (level,), part in ordered.partition_by(column, as_dict=True).items()}


def pairwise(trials: pl.DataFrame, column: str, among: str, prefix: str = "") -> Iterator[Row]:
    """A t-test between each two levels of a column, unless it has too many."""
    parts = _split(trials.select(*_TESTED, column), column)
    for earlier, later in combinations(parts, 2) if len(parts) <= _MOST_COMPARED else ():
        sides = {"among": among, "compare": prefix + later, "against": prefix + earlier}
        yield sides | compare(parts[later], parts[earlier])


def _comparisons(responses: pl.DataFrame, factors: list[str]) -> Iterator[Row]:
    for factor in factors:
        yield from pairwise(responses, factor, "all pairs", f"{factor} ")
    yield from pairwise(responses, "condition", "all pairs")
    for name, trials in _split(responses, "condition").items():
        yield from pairwise(trials, "frequency", name, "frequency ")
        if trials["frequency"].n_unique() == 1:
            yield from pairwise(trials, "subset_size", name, "group of ")
    if responses["frequency"].drop_nulls().n_unique() > 1:
        rarest = responses.filter(pl.col("frequency") == pl.col("frequency").min())
        yield from pairwise(rarest, "condition", f"frequency {rarest['frequency'][0]}")
