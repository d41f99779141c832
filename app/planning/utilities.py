"""Design utilities: what makes one trial order better than another, as a number to be maximised.

They are worked out for thousands of orders, so a learner is only probed: it makes no choices of its own.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from ..analysis.fitting.search import latin_hypercube, minimize_together
from ..models import pack
from ..models.learner import Floats
from ..orders import Order
from .candidates import Candidate
from .conditions import Searched
from .recovery import RELIABILITY

SIMULATIONS = 256
_FOIL_DRAWS = 6
_TRUTHS, _TRUTHS_WITHIN = 8, 0.04
_MIMICS = 24
_USUAL_RESPONSES = 300
_LEAST_LEAD = 0.1


class TestsOfOrders:
    """Some orders, each followed by its test. Where foils are drawn, there are several draws of the test."""

    def __init__(self, searched: Searched, orders: Sequence[Order], seed: int) -> None:
        self.orders, self.seed = len(orders), seed
        self.draws = 1 if searched.ordered.test.choices is None else _FOIL_DRAWS
        episodes = searched.ordered.with_tests(orders, self.draws, seed)
        if searched.ages:
            episodes = [replace(each, age_group="children") for each in episodes]
        own_objects = [(question.cue,) for episode in episodes for _, question in episode.questions()]
        self.packed = pack(episodes, wanted=own_objects)

    def accuracy(self, candidate: Candidate, points: Floats) -> Floats:
        """By point, order and word."""
        probabilities = candidate.choice_probabilities(self.packed, points, SIMULATIONS, self.seed)
        means: Floats = probabilities.reshape(len(points), self.orders, -1, self.draws).mean(axis=3)
        return means


class LearningUtility:
    """The learner's mean accuracy."""

    points_per_order = 1

    def __init__(self, searched: Searched, candidate: Candidate) -> None:
        self.searched, self.candidate, self.seed = searched, candidate, 0

    def refresh(self, order: Order, random: np.random.Generator) -> None:
        """Takes new random numbers, so that the search does not adapt to one set of them."""
        self.seed = int(random.integers(2**63))

    def __call__(self, orders: Sequence[Order]) -> Floats:
        tests = TestsOfOrders(self.searched, orders, self.seed)
        means: Floats = tests.accuracy(self.candidate, self.candidate.centre[None])[0].mean(axis=1)
        return means


class DiscriminationUtility:
    """Roughly, 1 over the responses that it takes to tell two learners apart, whichever is true.

    This is T-optimal design: the distance is from the true learner to the other's best *mimic* of it, at any
    parameters. Overall accuracy is left out, since people differ in that anyway. The truth is tried at
    several nearby parameters, so that no quirk of one set is exploited.
    """

    points_per_order = _TRUTHS + _MIMICS

    def __init__(
        self, searched: Searched, candidates: Sequence[Candidate], random: np.random.Generator
    ) -> None:
        self.searched, self.candidates, self.seed = searched, candidates, 0
        self.truths = [
            np.vstack([each.centre, each.points_near(random, _TRUTHS - 1, _TRUTHS_WITHIN)])
            for each in candidates
        ]
        self.mimics = [each.points_near(random, _MIMICS, distance=0.2) for each in candidates]
        more_parameters = len(candidates[0].centre) - len(candidates[1].centre)
        self.leads = _lead_needed(more_parameters), _lead_needed(-more_parameters)

    def refresh(self, order: Order, random: np.random.Generator) -> None:
        """Refits each learner to the other on this order. The oldest mimics give way to the new ones."""
        self.seed = int(random.integers(2**63))
        tests = TestsOfOrders(self.searched, [order], self.seed)
        for side in (0, 1):
            self.mimics[side] = np.vstack([self._best_mimics(side, tests, random), self.mimics[side]])[
                :_MIMICS
            ]

    def _best_mimics(self, side: int, tests: TestsOfOrders, random: np.random.Generator) -> Floats:
        candidate, rule = self.candidates[side], self.candidates[side].learner.rule
        truths = _patterns(tests.accuracy(self.candidates[1 - side], self.truths[1 - side]))

        def losses(points: Floats) -> Floats:
            return _distances(_patterns(tests.accuracy(candidate, points)), truths)[..., 0]

        size = 64 if rule.cost == 1 and not rule.simulated else 8
        starts = np.vstack([self.mimics[side], latin_hypercube(random, 2 * size, len(candidate.centre))])
        return minimize_together(losses, starts, random, rounds=6, size=size).points

    def __call__(self, orders: Sequence[Order]) -> Floats:
        tests = TestsOfOrders(self.searched, orders, self.seed)
        patterns = [
            _patterns(tests.accuracy(candidate, np.vstack([truths, mimics])))
            for candidate, truths, mimics in zip(self.candidates, self.truths, self.mimics, strict=True)
        ]
        responses = np.zeros(len(orders))
        for side, lead in enumerate(self.leads):
            nearest = _distances(patterns[1 - side][_TRUTHS:], patterns[side][:_TRUTHS]).min(axis=0)
            responses += (lead / (nearest + 1e-12)).mean(axis=0)
        return 1 / responses


def _patterns(accuracy: Floats) -> Floats:
    """Accuracy less its mean, on the arcsine scale, where all responses have the same variance."""
    angles = 2 * np.arcsin(np.sqrt(accuracy.clip(0, 1)))
    patterns: Floats = angles - angles.mean(axis=2, keepdims=True)
    return patterns


def _distances(mimics: Floats, truths: Floats) -> Floats:
    """What each truth gains in ln L over each mimic, per response, on each order."""
    distances: Floats = np.square(mimics[:, None] - truths).mean(axis=3) / 2
    return distances


def _lead_needed(more_parameters: int) -> float:
    """The expected lead in ln L at which a true learner with so many more parameters reliably wins by BIC.

    A lead of x varies with an SD of sqrt(2x). The simpler learner needs next to none.
    """
    if more_parameters < 0:
        return _LEAST_LEAD
    penalty, z = more_parameters * (math.log(_USUAL_RESPONSES) - 1) / 2, NormalDist().inv_cdf(RELIABILITY)
    return (z + math.sqrt(z * z + 2 * penalty)) ** 2 / 2
