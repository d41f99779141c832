"""Children's choices, by condition, age and kind of trial."""

from collections.abc import Iterator

import polars as pl

from .... import published
from ....wording import listed
from ...drawing import CHANCE, OBSERVED, PUBLISHED, QUIET, legend, panels
from ...reading.data import Data
from ..parts import Part, Plot, corrected_table
from ..report_data import ReportData
from ..scored_trials import conditions_of, scored_choices
from ..statistics.scores import Row, cell_means, compare
from .bets import speaker_fits
from .regressions import choices_model, tested

_TABLES = {"choices": ("inference", "the unique feature"), "fillers": ("filler", "the named toy's feature")}


def children(report: ReportData) -> Iterator[Part]:
    if (inference := report.trials.get("choice")) is None or report.data.choices is None:
        return
    yield _by_age(scored_choices(report.data.choices, report.papers), report)
    yield from choice_tests(report)
    yield from speaker_fits(report, Data(report.data.source, choices=inference))


def choice_tests(report: ReportData) -> Iterator[Part]:
    if (inference := report.trials.get("choice")) is None or report.data.choices is None:
        return
    choices = scored_choices(report.data.choices, report.papers)
    cells = choices.partition_by("condition", "age_years", "trial_type")
    for key, (kind, feature) in _TABLES.items():
        if rows := [_summary(cell, report) for cell in cells if cell["trial_type"][0] == kind]:
            caption = (
                f"Choices of {feature} on {kind} trials, tested against chance on the n children's means."
            )
            if replicated := any(row["published_trials"] for row in rows):
                caption += f" The paper is {published.FRANK}."
            headings = {"chose_target": "Chosen", "published_chose_target": "Paper chosen", "mean": "Share"}
            yield corrected_table(key, caption, rows, headings=headings, as_published=replicated)
    name = f"inference trials in {listed(conditions_of(inference))}"
    yield from tested(name, choices_model(inference, "condition"))


def _paper(cell: Row, report: ReportData) -> published.ChoiceCount | None:
    if cell["trial_type"] != "inference" or not report.paper_of(cell["condition"]):
        return None
    return published.CHOICES.get(cell["condition"], {}).get(cell["age_years"])


def _summary(trials: pl.DataFrame, report: ReportData) -> Row:
    first, test = trials.row(0, named=True), compare(trials)
    paper = _paper(first, report)
    return {
        "condition": first["condition"],
        "age_years": first["age_years"],
        "n": test["n"],
        "chose_target": trials["chose_target"].sum(),
        "trials": trials.height,
        **{key: test[key] for key in ("mean", "t", "df", "p", "t_over_participants")},
        "published_chose_target": paper and paper.unique,
        "published_trials": paper and paper.trials,
    }


def _by_age(choices: pl.DataFrame, report: ReportData) -> Plot:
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
            if paper := _paper(cell, report):
                axes.plot(ages.index(cell["age_years"]) - 0.18, paper.share, label="Paper", **PUBLISHED)
        axes.axhline(0.5, label="Chance", **CHANCE)
        axes.set_xticks(range(len(ages)), ["unknown" if age is None else str(age) for age in ages])
        axes.set_xlim(-0.6, len(ages) - 0.4)
    legend(figure)
    return Plot("choices", "Children's choices, with standard errors over children.", figure)
