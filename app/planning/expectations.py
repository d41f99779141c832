"""Each scored trial of imagined participants, with the mean score that the models expect on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ..episodes import Trial
from ..errors import InputError
from ..models import DEFAULT_LEARNER, Learner, find_learner, informative_speaker
from ..models.schedule import pack
from ..orders import order_statistics
from ..planned import BLOCK_KINDS, Measure
from ..progress import Progress
from ..studies import Study
from ..tasks.betting.plan import BettingPlan
from ..tasks.pointing import FILLERS, PointingPlan
from ..tasks.word_learning.plan import LearningPlan
from .people import Person, lesson_of, recruits, rounds_of

SCALES: dict[Measure, int] = {"accuracy": 1, "bet": 100, "choice": 1}
FITTED_TO_ADULTS = "The learners were fitted to adults, and predict far too high an accuracy for children."
_BATCH = 24


class Scored(NamedTuple):
    """`columns` are as in the export. `mean` and `chance` are shares, for bets too."""

    measure: Measure
    block: int
    columns: dict[str, Any]
    mean: float
    chance: float


@dataclass(frozen=True)
class Models:
    """A learner for word tests, and the informative speaker for bets and children's choices."""

    learner: Learner
    params: Mapping[str, float]
    speaker: Mapping[str, float]

    @classmethod
    def chosen(cls, model: str | Learner | None, params: Mapping[str, float], measure: Measure) -> "Models":
        """`model` and `params` are for the task that `measure` comes from."""
        if measure == "accuracy":
            learner = model if isinstance(model, Learner) else find_learner(model or DEFAULT_LEARNER)
            learner.values(params)
            return cls(learner, params, {})
        if model not in (None, informative_speaker.NAME):
            raise InputError(f"A {measure} is predicted by {informative_speaker.NAME}. Leave out --model.")
        learner = find_learner(DEFAULT_LEARNER)
        Learner(informative_speaker.NAME, informative_speaker.PARAMETERS, learner.rule).values(params)
        return cls(learner, {}, params)

    @property
    def crowd(self) -> int:
        """How many runs of a simulated learner make one person's expected score."""
        return 64 if self.learner.rule.cost == 1 else 8

    def name(self, measure: Measure) -> str:
        return self.learner.name if measure == "accuracy" else informative_speaker.NAME

    def belief(self, extension: int, other_extension: int) -> float:
        return informative_speaker.meaning_probabilities([extension, other_extension], **self.speaker)[0]


def adults_notes(study: Study, consequence: str) -> list[str]:
    """For a study that teaches children words."""
    teaches_words = any(block.kind == BLOCK_KINDS["accuracy"] for block in study.block)
    return [f"{FITTED_TO_ADULTS} {consequence}"] if study.children and teaches_words else []


def affordable_people(study: Study, models: Models, steps: int, most: int) -> int:
    """As many as do about so many steps between them, but enough to cover the study's conditions."""
    first = list(islice(recruits(study, 0), 12))
    each = np.mean([sum(plan.step_count for plan in person.plans) for person in first])
    rule = models.learner.rule
    slowness = max(1, rule.cost * (models.crowd if rule.simulated else 1) / 1000)
    kinds = len(list(study.arms())) * (len(study.children.ages) if study.children else 1)
    conditions = max(len(getattr(block, "conditions", ())) for block in study.block)
    return max(_BATCH, 2 * kinds * conditions, min(most, int(steps / each / slowness)))


def expected_trials(study: Study, models: Models, seed: int) -> Iterator[list[Scored]]:
    """The trials of one person after another, without end."""
    coming = recruits(study, seed)
    for batch in count():
        yield from _of_batch(list(islice(coming, _BATCH)), models, seed + batch)


def draw_until(
    people: list[list[Scored]], how_many: int, coming: Iterator[list[Scored]], progress: Progress
) -> list[list[Scored]]:
    """These people, and as many more as make up the number."""
    people = [*people]
    while len(people) < how_many:
        progress("Drawing participants' plans", len(people), how_many)
        people.append(next(coming))
    return people


def at_baseline(people: Sequence[Sequence[Scored]], baseline: float) -> list[list[Scored]]:
    """Each word test moved the same share of the way to chance, or to 1, so that their mean is `baseline`."""
    tests = [trial for trials in people for trial in trials if trial.measure == "accuracy"]
    mean, chance = fmean(trial.mean for trial in tests), fmean(trial.chance for trial in tests)
    if not chance - 1e-9 <= baseline <= 1:
        raise InputError(f"The baseline is a mean accuracy from chance, which is {chance:.3g} here, to 1.")
    share = (baseline - mean) / ((chance if baseline < mean else 1) - mean) if baseline != mean else 0

    def moved(trial: Scored) -> Scored:
        end = trial.chance if baseline < mean else 1
        return trial._replace(mean=trial.mean + min(share, 1) * (end - trial.mean))

    return [[moved(trial) if trial.measure == "accuracy" else trial for trial in trials] for trials in people]


def _of_batch(people: Sequence[Person], models: Models, seed: int) -> list[list[Scored]]:
    accuracies: Iterator[float] = iter(())
    if lessons := [lesson_of(plan.episode().trials) for person in people for plan in person.learning]:
        values = models.learner.values(models.params)[None]
        chances = models.learner.rule.probabilities(pack(lessons), values, models.crowd, seed)
        accuracies = iter(chances[0].tolist())
    return [list(_of_person(person, models, accuracies)) for person in people]


def _of_person(person: Person, models: Models, accuracies: Iterator[float]) -> Iterator[Scored]:
    for block, plan in enumerate(person.plans):
        shared = {**person.levels, **plan.levels, "age_years": person.age_years}
        if isinstance(plan, LearningPlan):
            for columns, choices in _word_tests(plan):
                yield Scored("accuracy", block, shared | columns, next(accuracies), 1 / choices)
        elif isinstance(plan, BettingPlan):
            for scene in plan.scenes:
                belief = models.belief(scene.target.extension, scene.other.extension)
                yield Scored("bet", block, shared | {"condition": scene.condition}, belief, 0.5)
        elif isinstance(plan, PointingPlan):
            belief = models.belief(
                *{"salience": (1, 1), "disambiguation": (2, 1)}.get(plan.condition, (1, 2))
            )
            choice = Scored("choice", block, shared | {"condition": plan.condition}, belief, 0.5)
            yield from (choice for toys in plan.trials if toys.item not in FILLERS)


def _word_tests(plan: LearningPlan) -> Iterator[tuple[dict[str, Any], int]]:
    for number, steps in rounds_of(plan):
        order = tuple(Trial(step.words, step.objects) for step in steps if not step.questions)
        pairs = order_statistics(order)
        for step in steps:
            if step.questions:
                pair = pairs[step.words[0]]
                columns = {"round": number, "frequency": pair.frequency, "group_size": pair.group_size}
                yield columns | {"condition": plan.condition, "word": step.words[0]}, len(step.objects)
