"""The people whom simulated experiments draw on, and their scores on the two sides of a contrast.

Only plans are reused. Abilities and responses are new at each draw, so no two participants are alike.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from .. import published
from ..analysis.objective import Integers
from ..errors import InputError
from ..models.learner import Floats
from ..planned import PlannedAnalysis, Selection
from ..simulation.differences import REALISTIC, Differences, at_ability
from .expectations import SCALES, Scored

# In Frank & Goodman's Experiment 1, 37 of 804 bets were dropped, 17 of them from five people.
DROPPED_BETS = 37 / 804
_DROPPING_CONCENTRATION = 1.6
_MOST_REPLACEMENTS = 200


def _selects(selection: Selection | None) -> Callable[[Scored], bool]:
    wanted = selection.columns.items() if selection else None
    return lambda trial: wanted is not None and all(trial.columns.get(key) in each for key, each in wanted)


class Population:
    """Arrays have a row per person and a column per trial, padded with trials that count for nothing."""

    def __init__(
        self,
        people: Sequence[Sequence[Scored]],
        plan: PlannedAnalysis,
        at_chance: bool,
        differences: Differences,
        effect: float | None,
    ) -> None:
        assert plan.measure
        self.plan, self.differences, self.scale = plan, differences, SCALES[plan.measure]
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
        first, second, error = self.expected()
        if np.isnan(error):
            raise InputError(f"None of {len(people)} imagined participants had the planned test's trials.")
        # Between like designs, what is left is an accident of these plans, which large samples would find.
        self.effect = 0.0 if effect is None and abs(first - second) <= 3 * error + 1e-9 else effect
        if self.effect is not None:
            self._set_effect(self.effect / self.scale)
        self.reach, self.logit = differences.curve(self.mean, self.chance)
        self._balance([[trial for trial in trials if any(roles(trial)[:2])] for trials in people])

    def expected(self) -> tuple[float, float, float]:
        """The two sides' true means, as shares, and the error that so few plans leave in their difference."""
        first, second = self._sides(self.mean, slice(None), np.True_)
        if self.plan.test != "welch":
            both = ~np.isnan(first - second)
            first, second = first[both], second[both]
        first, second = first[~np.isnan(first)], second[~np.isnan(second)]
        if not (len(first) and len(second)):
            return np.nan, np.nan, np.nan
        parts = (first, second) if self.plan.test == "welch" else (first - second,)
        return float(first.mean()), float(second.mean()), sum(x.var() / len(x) for x in parts) ** 0.5

    def _set_effect(self, effect: float) -> None:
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

    def _balance(self, people: Sequence[Sequence[Scored]]) -> None:
        """People are interchangeable if they bring the same conditions to the test at the same age."""
        kinds: dict[object, int] = {}
        incidental = ("round", "frequency", "group_size")
        keys = (
            frozenset(item for trial in trials for item in trial.columns.items() if item[0] not in incidental)
            for trials in people
        )
        self.kind = np.array([kinds.setdefault(key, len(kinds)) for key in keys])
        self.by_kind, self.sizes = self.kind.argsort(kind="stable"), np.bincount(self.kind)
        # Recruitment may start wherever the assignment so far is level.
        ahead = np.cumsum((self.kind[:, None] == np.arange(len(kinds))) - self.sizes / len(self.kind), axis=0)
        self.starts = np.flatnonzero(np.abs(ahead).max(axis=1) < 0.5) + 1

    def experiments(
        self, random: np.random.Generator, how_many: int, size: int
    ) -> tuple[Floats, Floats, int]:
        """Both sides' scores, a row per experiment, and how many people were excluded and replaced."""
        places = random.choice(self.starts, (how_many, 1)) + np.arange(size)
        kinds = self.kind[places % len(self.kind)].ravel()
        scores, open_places, excluded = np.empty((2, len(kinds))), np.arange(len(kinds)), 0
        for _ in range(_MOST_REPLACEMENTS):
            kind = kinds[open_places]
            who = self.by_kind[(self.sizes.cumsum() - self.sizes)[kind] + random.integers(self.sizes[kind])]
            responses, kept = self._respond(who, random)
            scores[:, open_places] = self._sides(responses, who, kept)
            open_places = open_places[self._at_chance(responses, who)]
            if not len(open_places):
                first, second = scores.reshape(2, how_many, size) * self.scale
                return first, second, excluded
            excluded += len(open_places)
        raise InputError("Nearly every simulated participant is at or below chance, and so is excluded.")

    def _respond(self, who: Integers, random: np.random.Generator) -> tuple[Floats, NDArray[np.bool_]]:
        abilities = self.differences.abilities(random, len(who), self.block.max() + 1)
        ability = np.take_along_axis(abilities, self.block[who], axis=1)
        own = at_ability(self.chance[who], self.reach[who], self.logit[who], ability)
        right = (random.random(own.shape) < own).astype(float)
        if self.plan.measure != "bet":
            return right, np.array(True)
        means, at = np.unique(self.mean, return_inverse=True)
        steadiness, own = _steadiness(means)[at][who], own.clip(1e-6, 1 - 1e-6)
        bets = random.beta(steadiness * own, steadiness * (1 - own)).round(2)
        shape = _DROPPING_CONCENTRATION * np.array([DROPPED_BETS, 1 - DROPPED_BETS])
        kept = random.random(own.shape) >= random.beta(shape[0], shape[1], (len(who), 1))
        return np.where(self.screened[who], right, bets), kept

    def _sides(
        self, scores: Floats, who: Integers | slice, kept: NDArray[np.bool_] | np.bool_
    ) -> tuple[Floats, Floats]:
        def mean(values: Floats, counted: NDArray[np.bool_]) -> Floats:
            with np.errstate(invalid="ignore"):
                means: Floats = np.einsum("pt,pt->p", values, counted) / counted.sum(axis=1)
            return means

        first = self.first[who] & kept
        other = (scores, self.second[who] & kept) if self.plan.against else (self.chance[who], first)
        return mean(scores, first), mean(*other)

    def _at_chance(self, responses: Floats, who: Integers) -> NDArray[np.bool_]:
        if not self.screened.any():
            return np.zeros(len(who), bool)
        screened, blocks = self.screened[who], self.block[who]
        beyond = (responses - self.chance[who]) * screened
        by_block = [
            np.einsum("pt,pt->p", beyond, blocks == each) for each in np.unique(self.block[self.screened])
        ]
        excluded: NDArray[np.bool_] = screened.any(axis=1) & (np.max(by_block, axis=0) < 1e-9)
        return excluded


def _steadiness(means: Floats) -> Floats:
    """The concentration of a beta distribution around a person's belief that gives the published spread."""
    predictions, spreads = (
        np.array(sorted((bet.prediction, bet.sd) for bet in published.BETS.values())).T / 100
    )
    spread = np.interp(0.5 + np.abs(means - 0.5), predictions, spreads)
    between = REALISTIC.variance(means, np.full_like(means, 0.5))
    steadiness: Floats = (means * (1 - means) - between) / (spread**2 - between) - 1
    return steadiness.clip(0.1)
