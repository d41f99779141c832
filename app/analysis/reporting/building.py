"""Putting a report's sections together."""

from collections.abc import Sequence

from ...progress import Progress, quietly
from ...published import Replicated
from ...wording import count
from ..drawing import stamp, styled
from ..reading.data import Data
from .accuracy import accuracy
from .accuracy_tests import accuracy_tests
from .as_published import as_published
from .bets import bets
from .children import children
from .evidence import Evidence, Fits, gather
from .learners import learners
from .methods import methods
from .orders import orders
from .page import Report
from .parts import Plot, Section, listed
from .plan import planned_analysis
from .quality import exclusions, positions, timing
from .regressions import regressions

_SECTIONS = {
    "Planned analysis": planned_analysis,
    "Participants and exclusions": exclusions,
    "Word learning": accuracy,
    "Tests of accuracy": accuracy_tests,
    "Mixed model": regressions,
    "Learners": learners,
    "Trial orders": orders,
    "Bets": bets,
    "Children's choices": children,
    "As published": as_published,
    "Position effects": positions,
    "Timing": timing,
    "Methods": methods,
}
_MODES = {"simulated": "simulated participant", "test": "test run"}


def build_report(
    data: Data,
    fits: Fits = "quick",
    seed: int = 0,
    progress: Progress = quietly,
    papers: Sequence[Replicated] = (),
) -> Report:
    """A section with nothing to say about these data is left out.

    `papers` are the experiments that the data replicate, in place of the one that their study names.
    """
    evidence = gather(data, fits, seed, progress, papers)
    sections = []
    with styled():
        for done, (title, write) in enumerate(_SECTIONS.items()):
            progress("Analysing", done, len(_SECTIONS))
            if parts := list(write(evidence)):
                sections.append(Section(title, parts))
        report = Report(*_titles(evidence), _warnings(evidence), sections)
        if unreal := sorted(set(evidence.about_people("mode")) - {"live"}):
            for plot in (part for section in sections for part in section.parts if isinstance(part, Plot)):
                if not plot.small:
                    stamp(plot.figure, f"{listed(unreal).capitalize()} data")
    return report


def _titles(evidence: Evidence) -> tuple[str, str]:
    study, people = evidence.study, f"{count(len(evidence.people), 'participant')} analysed"
    if not study:
        return evidence.data.source.resolve().name, people if evidence.data.items is None else "Item means"
    versions = f"version {listed(evidence.versions)}" if evidence.versions else ""
    return study.title, " · ".join(filter(None, (study.name, versions, people)))


def _in_other_designs(evidence: Evidence) -> int:
    runs = evidence.data.participants
    if not runs or not evidence.people or not runs.has("mode", "status", "design"):
        return 0
    alike = runs.texts("mode").is_in(set(evidence.about_people("mode"))) & (
        runs.texts("status") == "finished"
    )
    return int((alike & ~runs.texts("design").is_in(set(evidence.about_people("design")))).sum())


def _warnings(evidence: Evidence) -> list[str]:
    warnings = []
    modes = evidence.about_people("mode").to_list()
    if runs := listed([count(modes.count(mode), noun) for mode, noun in _MODES.items() if mode in modes]):
        warnings.append(f"These are not real results: this report rests on {runs}.")
    if (designs := evidence.about_people("design").n_unique()) > 1:
        warnings.append(f"As asked, {designs} different designs are pooled. The methods describe the newest.")
    if others := _in_other_designs(evidence):
        warnings.append(
            f"This report leaves out {count(others, 'participant')} who finished another design of the study."
        )
    if not evidence.people and evidence.data.items is None:
        warnings.append("Nobody has finished without being excluded, so there is nothing to analyse yet.")
    return warnings
