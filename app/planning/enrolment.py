"""Simulated participants, with the cells and plans that enrolment would give them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from random import Random

from ..episodes import Episode
from ..studies import Study, assign, draw_plans
from ..tasks.base import Levels, Log, Plan
from ..tasks.base.participant import SimulatedParticipant


@dataclass(frozen=True)
class Enrolled:
    """What enrolment settles about one participant."""

    cell: Levels
    plans: list[Plan]
    age_years: int | None = None

    def log_of(self, plan: Plan, participant: SimulatedParticipant) -> Log:
        return plan.simulate(participant)._replace(age_years=self.age_years)

    @cached_property
    def episodes(self) -> list[Episode | None]:
        """Each plan's episode as it is planned, if it has one."""
        episodes = [plan.episode() for plan in self.plans]
        if self.age_years is None:
            return episodes
        return [each and replace(each, age_group="children") for each in episodes]


def simulate_enrolment(study: Study, seed: int) -> Iterator[Enrolled]:
    """One participant after another, without end. Children come in equal numbers at each age."""
    random = Random(seed)
    filled: Counter[tuple[tuple[str, str], ...]] = Counter()
    for number in count():
        age = study.children.ages[number % len(study.children.ages)] if study.children else None
        given = {} if age is None else {"age_years": str(age)}
        cell = assign(study, given, [(dict(cell), taken) for cell, taken in filled.items()], random)
        filled[tuple(cell.items())] += 1
        yield Enrolled(cell, draw_plans(study, cell, random.getrandbits(48)), age)
