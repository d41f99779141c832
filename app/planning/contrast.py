"""Imagined participants' trials on the two sides of a planned contrast, and its true size among them."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..models.learner import Floats
from ..planned import PlannedAnalysis, Selection
from .expectations import SCALES, Scored

Flags = NDArray[np.bool_]
Rows = NDArray[np.intp]

_LEAST_IN_THE_TEST = 40
# As a share of the effect. It moves power about as much as the Monte Carlo error of 4,000 experiments does.
_WANTED_ERROR = 0.01


def _selects(selection: Selection | None) -> Callable[[Scored], bool]:
    wanted = selection.columns.items() if selection else None
    return lambda trial: wanted is not None and all(trial.columns.get(key) in each for key, each in wanted)


class Contrast:
    """Arrays have a row per person and a column per trial, padded with trials that count for nothing.

    `screened` marks the trials by which people at chance are excluded, if `at_chance`.
    """

    def __init__(self, people: Sequence[Sequence[Scored]], plan: PlannedAnalysis, at_chance: bool) -> None:
        assert plan.measure
        self.plan, self.scale = plan, SCALES[plan.measure]
        compared, against = _selects(plan.compare), _selects(plan.against)

        def roles(trial: Scored) -> tuple[bool, bool, bool]:
            own = trial.measure == plan.measure
            return own and compared(trial), own and against(trial), at_chance and trial.measure == "accuracy"

        rows = [
            [(*role, trial.block, trial.mean, trial.chance) for trial in trials if any(role := roles(trial))]
            for trials in people
        ]
        table = np.zeros((len(rows), max(map(len, rows)), 6))
        table[..., 4:] = 0.5
        for padded, row in zip(table, rows, strict=True):
            padded[: len(row)] = row or 0
        self.first, self.second, self.screened = (table[..., column] > 0 for column in range(3))
        self.block, self.mean, self.chance = table[..., 3].astype(np.intp), table[..., 4], table[..., 5]
        self.tested = [[trial for trial in trials if any(roles(trial)[:2])] for trials in people]

    def sides(
        self, scores: Floats | Flags, who: Rows | slice, kept: Flags | None = None
    ) -> tuple[Floats, Floats]:
        """These people's mean scores on each side, or NaN. Without `against`, the second side is chance."""

        def mean(values: Floats | Flags, side: Flags) -> Floats:
            counted = side[who] if kept is None else side[who] & kept
            with np.errstate(invalid="ignore"):
                means: Floats = np.einsum("pt->p", values * counted, dtype=float) / counted.sum(axis=1)
            return means

        other = (scores, self.second) if self.plan.against else (self.chance[who], self.first)
        return mean(scores, self.first), mean(*other)

    def _in_the_test(self) -> tuple[Floats, Floats]:
        """Each side's expected scores, of the people whom the test counts."""
        first, second = self.sides(self.mean, slice(None))
        if self.plan.test == "welch":
            return first[~np.isnan(first)], second[~np.isnan(second)]
        both = ~np.isnan(first - second)
        return first[both], second[both]

    def expected(self) -> tuple[float, float, float]:
        """The two sides' true means, as shares, and the error that so few plans leave in their difference."""
        first, second = self._in_the_test()
        if not (len(first) and len(second)):
            raise InputError(f"None of {len(self.mean)} imagined participants had the planned test's trials.")
        parts = (first, second) if self.plan.test == "welch" else (first - second,)
        return float(first.mean()), float(second.mean()), sum(x.var() / len(x) for x in parts) ** 0.5

    def plans_needed(self, effect_is_given: bool) -> float:
        """For enough people on each side and, where the effect is the model's, to know it well."""
        plans, fewest = len(self.mean), min(map(len, self._in_the_test()))
        if not fewest:
            return math.inf
        first, second, error = self.expected()
        too_loose = 0 if effect_is_given else error / (_WANTED_ERROR * abs(first - second) + 1e-9)
        return plans * max(_LEAST_IN_THE_TEST / fewest, too_loose**2)

    def set_effect(self, effect: float) -> None:
        """Moves the `compare` trials until the difference is exact in these very plans."""
        now, other, _ = self.expected()
        means, wanted = self.mean, other + effect
        for end in (self.chance, np.full_like(means, wanted > now)):
            self.mean = np.where(self.first, end, means)
            reached = self.expected()[0]
            share = 0.0 if abs(wanted - now) < 1e-12 else (wanted - now) / ((reached - now) or 1e-300)
            if 0 <= share <= 1 + 1e-9:
                self.mean = means + min(share, 1) * (self.mean - means)
                return
        low, high = -other * self.scale, (1 - other) * self.scale
        raise InputError(f"With the other side at {-low:.3g}, an effect lies from {low:.3g} to {high:.3g}.")
