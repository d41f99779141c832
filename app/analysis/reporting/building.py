"""Putting a report's sections together."""

from ...wording import count, listed
from ..drawing import stamp, styled
from ..reading.data import Data
from .methods import methods
from .page import Report
from .parts import Plot, Section
from .report_data import ReportData, ReportOptions, prepare
from .sections.accuracy import accuracy
from .sections.accuracy_tests import accuracy_tests
from .sections.as_published import as_published
from .sections.bets import bets
from .sections.by_factor import by_factor
from .sections.children import children
from .sections.learners import learners
from .sections.learning import learning
from .sections.orders import orders
from .sections.other_tasks import other_tasks
from .sections.own_formula import own_formula
from .sections.planned import planned_analysis
from .sections.probes import probes
from .sections.quality import exclusions, positions, timing
from .sections.regressions import regressions
from .sections.response_times import response_times

_SECTIONS = {
    "Planned analysis": planned_analysis,
    "Your model": own_formula,
    "Participants and exclusions": exclusions,
    "Word learning": accuracy,
    "Tests of accuracy": accuracy_tests,
    "Questions without a right answer": probes,
    "Factors": by_factor,
    "Mixed model": regressions,
    "Trial by trial": learning,
    "Response times and confidence": response_times,
    "Learners": learners,
    "Trial orders": orders,
    "Bets": bets,
    "Children's choices": children,
    "Other tasks": other_tasks,
    "As published": as_published,
    "Position effects": positions,
    "Timing": timing,
    "Methods": methods,
}
_MODES = {"simulated": "simulated participant", "test": "test run"}


def build_report(data: Data, options: ReportOptions) -> Report:
    """Every analysis of the data. A section with nothing to say about them is left out.

    >>> build_report(load_data(path), ReportOptions(fits="none")).save("report.html")  # doctest: +SKIP
    """
    report = prepare(data, options)
    sections = []
    with styled():
        for done, (title, write) in enumerate(_SECTIONS.items()):
            options.progress("Analysing", done, len(_SECTIONS))
            if parts := list(write(report)):
                sections.append(Section(title, parts))
        if unreal := sorted(set(report.about_participants("mode")) - {"live"}):
            for plot in (part for section in sections for part in section.parts if isinstance(part, Plot)):
                if not plot.small:
                    stamp(plot.figure, f"{listed(unreal).capitalize()} data")
    return Report(*_titles(report), _warnings(report), sections)


def _titles(report: ReportData) -> tuple[str, str]:
    study, people = report.study, f"{count(len(report.participant_ids), 'participant')} analysed"
    if not study:
        sources = {
            name for rows in report.data.tables.values() for name in rows.get_column("source", default=())
        }
        title = listed(sorted(sources)) if "source" in report.data.own_columns else ""
        return (
            title or report.data.source.resolve().name,
            people if report.data.items is None else "Item means",
        )
    versions = f"version {listed(report.versions)}" if report.versions else ""
    return study.title, " · ".join(filter(None, (study.name, versions, people)))


def _in_other_designs(report: ReportData) -> int:
    runs = report.data.participants
    if not runs or not report.participant_ids or not runs.has("mode", "status", "design"):
        return 0
    alike = runs.texts("mode").is_in(set(report.about_participants("mode"))) & (
        runs.texts("status") == "finished"
    )
    return int((alike & ~runs.texts("design").is_in(set(report.about_participants("design")))).sum())


def _warnings(report: ReportData) -> list[str]:
    warnings = []
    modes = report.about_participants("mode").to_list()
    if runs := listed([count(modes.count(mode), noun) for mode, noun in _MODES.items() if mode in modes]):
        warnings.append(f"These are not real results: this report rests on {runs}.")
    if (designs := report.about_participants("design").n_unique()) > 1:
        warnings.append(f"As asked, {designs} different designs are pooled. The methods describe the newest.")
    if others := _in_other_designs(report):
        warnings.append(
            f"This report leaves out {count(others, 'participant')} who finished another design of the study."
        )
    if not report.participant_ids and report.data.items is None:
        warnings.append("Nobody has finished without being excluded, so there is nothing to analyse yet.")
    return warnings
