"""A study's designs, and which of them has results to show."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..studies import versions_of
from ..tables import Mode, Run, StoredStudy, Version
from .progress import state_of_run


@dataclass
class Design:
    """Versions whose runs are pooled. `newest` is the one on offer, if that is among them."""

    name: str
    newest: Version
    on_offer: bool = False
    versions: list[Version] = field(default_factory=list)
    states: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """In each mode, how many runs are in each state."""
    last_with_results: dict[str, int] = field(default_factory=dict)
    """In each mode that has one, the number of the last version with a run that is kept."""

    @property
    def title(self) -> str:
        numbers = ", ".join(str(version.number) for version in self.versions)
        return f"Versions {numbers}" if len(self.versions) > 1 else f"Version {numbers}"

    def kept(self, mode: str) -> int:
        """How many finished and are not excluded."""
        return self.states[mode]["finished"]


def designs_of(session: Session, study: StoredStudy) -> list[Design]:
    """In the order of their first versions."""
    designs: dict[str, Design] = {}
    for version in versions_of(session, study.id):
        design = designs.setdefault(version.design, Design(version.design, version))
        design.versions.append(version)
        if not design.on_offer:
            design.newest, design.on_offer = version, version.number == study.version_number
    own = select(Version.design, Version.number, Run.mode, state_of_run()).join(Run)
    runs = own.where(Run.study_id == study.id).subquery()
    counted = select(runs, func.count()).group_by(*runs.c).order_by(runs.c.number)
    for name, number, mode, state, people in session.execute(counted):
        designs[name].states[mode][state] += people
        if state == "finished":
            designs[name].last_with_results[mode] = number
    return list(designs.values())


def default_design(designs: Sequence[Design], mode: Mode) -> Design:
    """The one on offer or, while that has no results in this mode, the newest that has."""
    return max(designs, key=lambda design: (design.kept(mode) > 0, design.on_offer, design.newest.number))


def default_mode(designs: Sequence[Design], wanted: Mode) -> Mode:
    """The wanted one, unless only another has results."""
    modes: tuple[Mode, ...] = (wanted, "live", "simulated", "test")
    return next((mode for mode in modes if any(design.kept(mode) for design in designs)), wanted)
