"""Imagined participants, with the cells and plans that enrolment would give them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from random import Random
from typing import NamedTuple

from ..episodes import Trial
from ..models.schedule import Lesson, Question
from ..studies import Study, assign, draw_plans
from ..tasks.base import Levels, Plan
from ..tasks.word_learning.plan import LearningPlan


class Person(NamedTuple):
    age_years: int | None
    levels: Levels
    plans: list[Plan]

    @property
    def learning(self) -> list[LearningPlan]:
        return [plan for plan in self.plans if isinstance(plan, LearningPlan)]


def recruits(study: Study, seed: int) -> Iterator[Person]:
    """One after another without end. Children come in equal numbers at each age."""
    random = Random(seed)
    filled: Counter[tuple[tuple[str, str], ...]] = Counter()
    for number in count():
        age = study.children.ages[number % len(study.children.ages)] if study.children else None
        given = {} if age is None else {"age_years": str(age)}
        cell = assign(study, given, [(dict(cell), people) for cell, people in filled.items()], random)
        filled[tuple(cell.items())] += 1
        levels = {name: cell[name] for name in study.between}
        yield Person(age, levels, draw_plans(study, cell, random.getrandbits(48)))


def lesson_of(trials: Iterable[Trial], every_object: bool = False) -> Lesson:
    """A block for a learner, scored on each word's own object or on every one that is offered."""
    seen: list[Trial] = []
    questions = []
    for trial in trials:
        if not trial.questions:
            seen.append(trial)
        else:
            offered = tuple(sorted(trial.objects))
            questions.append(
                Question(len(seen), trial.words[0], offered, offered if every_object else trial.words)
            )
    return Lesson(tuple(seen), questions)


def rounds_of(plan: LearningPlan) -> Iterator[tuple[int, list[Trial]]]:
    by_round = groupby(enumerate(plan.episode().trials), lambda each: plan.stage_of(each[0]).round)
    return ((number, [trial for _, trial in trials]) for number, trials in by_round)
