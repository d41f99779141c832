"""What makes one trial order better than another: more learning, or more disagreement between learners."""

import math
from collections.abc import Sequence
from random import Random
from statistics import NormalDist

import numpy as np

from ..analysis.old_fitting.search import refit, scatter
from ..episodes import Meanings
from ..models.learner import Floats
from ..models.schedule import Lesson, Question, Schedule, pack
from ..orders import Order
from ..tasks.base import Draw
from ..tasks.word_learning import Stage, WordTests
from ..tasks.word_learning.settings import Condition
from .entrants import Entrant

CROWD = 256
_FOIL_DRAWS = 6
_NEARBY = 0.04
_VARIANTS = 8
_RIVALS = 24
_USUAL_RESPONSES = 300
_LEAST_LEAD = 0.1
RELIABILITY = 0.8


class Tests:
    """A condition's test after each round. Where foils are drawn, accuracy is a mean over several draws."""

    def __init__(self, condition: Condition) -> None:
        self.test, self.rounds = condition.test, condition.rounds or 1
        self.draws = 1 if self.test.choices is None else _FOIL_DRAWS
        self.redraw(condition.known_order, 0)

    def redraw(self, order: Order, seed: int) -> None:
        self.seed, self.usual = seed, self._drawn(order, seed)

    def _drawn(self, order: Order, seed: int) -> list[Question]:
        draw = Draw(Random(seed), {})
        steps = [
            step
            for _ in range(self.draws)
            for step in WordTests(order, Meanings(), Stage(**dict(self.test))).draw(draw)
        ]
        offers = sorted((step.words, tuple(sorted(step.objects))) for step in steps)
        return [
            Question(len(order) * number, words[0], offered, words)
            for number in range(1, self.rounds + 1)
            for words, offered in offers
        ]

    def schedule(self, orders: Sequence[Order]) -> Schedule:
        same = self.test.choices is None or self.test.foils == "random"
        return pack(
            Lesson(o * self.rounds, self.usual if same else self._drawn(o, self.seed)) for o in orders
        )

    def accuracy(self, entrant: Entrant, points: Floats, schedule: Schedule) -> Floats:
        """By parameters, order and word."""
        rule = entrant.learner.rule
        crowd = CROWD if rule.cost == 1 else CROWD // 16
        chances = rule.probabilities(schedule, entrant.values(points), crowd, self.seed)
        means: Floats = chances.reshape(len(points), len(schedule.lessons), -1, self.draws).mean(axis=3)
        return means


class Learning:
    """The learner's mean accuracy."""

    sets = 1

    def __init__(self, condition: Condition, entrant: Entrant) -> None:
        self.tests, self.entrant = Tests(condition), entrant

    def refresh(self, order: Order, random: np.random.Generator) -> None:
        self.tests.redraw(order, int(random.integers(2**63)))

    def __call__(self, orders: Sequence[Order]) -> Floats:
        accuracy = self.tests.accuracy(self.entrant, self.entrant.centre[None], self.tests.schedule(orders))
        means: Floats = accuracy[0].mean(axis=1)
        return means


class Disagreement:
    """Roughly, 1 over the responses that it takes to tell two learners apart, whichever is true.

    The other may take any parameters, and overall accuracy is left out, since people differ in that
    anyway. The truth is tried at several nearby parameters, so that no quirk of one set is exploited.
    """

    sets = _VARIANTS + _RIVALS

    def __init__(self, condition: Condition, field: Sequence[Entrant], random: np.random.Generator) -> None:
        self.tests, self.field = Tests(condition), field
        self.truths = [np.vstack([each.centre, each.near(random, _VARIANTS - 1, _NEARBY)]) for each in field]
        spare = len(field[0].centre) - len(field[1].centre)
        self.leads = _lead_needed(spare), _lead_needed(-spare)
        self.rivals = [each.near(random, _RIVALS, 0.2) for each in field]

    def _patterns(self, side: int, points: Floats, schedule: Schedule) -> Floats:
        """On the arcsine scale, where a response has the same variance at any accuracy."""
        accuracy = self.tests.accuracy(self.field[side], points, schedule)
        angles = 2 * np.arcsin(np.sqrt(accuracy.clip(0, 1)))
        patterns: Floats = angles - angles.mean(axis=2, keepdims=True)
        return patterns

    def refresh(self, order: Order, random: np.random.Generator) -> None:
        """Refits each learner to the other on this order. The oldest imitations give way to the new ones."""
        self.tests.redraw(order, int(random.integers(2**63)))
        schedule = self.tests.schedule([order])
        for side, entrant in enumerate(self.field):
            truth = self._patterns(1 - side, self.truths[1 - side], schedule)

            def losses(points: Floats, side: int = side, truth: Floats = truth) -> Floats:
                return _distances(self._patterns(side, points, schedule), truth)[..., 0]

            size = 64 if entrant.learner.rule.cost == 1 and not entrant.learner.rule.simulated else 8
            start = np.vstack([self.rivals[side], scatter(random, 1, 2 * size, len(entrant.centre))[0]])
            best = refit(losses, start, random, 6, size, lambda _: None).points
            self.rivals[side] = np.vstack([best, self.rivals[side]])[:_RIVALS]

    def __call__(self, orders: Sequence[Order]) -> Floats:
        schedule = self.tests.schedule(orders)
        both = [self._patterns(at, np.vstack([self.truths[at], self.rivals[at]]), schedule) for at in (0, 1)]
        gaps = [_distances(both[1 - at][_VARIANTS:], both[at][:_VARIANTS]).min(axis=0) for at in (0, 1)]
        responses = [(lead / (gap + 1e-12)).mean(axis=0) for lead, gap in zip(self.leads, gaps, strict=True)]
        merits: Floats = 1 / (responses[0] + responses[1])
        return merits


def _lead_needed(spare: int) -> float:
    """The expected lead in ln L at which a true learner with so many more parameters reliably wins by BIC.

    A lead of x varies with an SD of sqrt(2x). The simpler learner needs next to none.
    """
    penalty, z = spare * (math.log(_USUAL_RESPONSES) - 1) / 2, NormalDist().inv_cdf(RELIABILITY)
    return (z + math.sqrt(z * z + 2 * penalty)) ** 2 / 2 if penalty >= 0 else _LEAST_LEAD


def _distances(rivals: Floats, truths: Floats) -> Floats:
    """What each truth gains in ln L over each rival, per response, on each order."""
    distances: Floats = np.square(rivals[:, None] - truths).mean(axis=3) / 2
    return distances
