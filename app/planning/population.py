"""The people whom simulated experiments draw on, and their scores on the two sides of a contrast.

Only plans are reused. Abilities and responses are new at each draw, so no two participants are alike.
"""

from collections.abc import Sequence

import numpy as np

from .. import published
from ..errors import InputError
from ..exclusion_rules import ROUNDING_ERROR
from ..models.differences import REALISTIC, Differences, at_ability
from ..models.learner import Floats
from ..planned import PlannedAnalysis
from .contrast import Contrast, Flags, Rows
from .expectations import Scored

# In Frank & Goodman's Experiment 1, 37 of 804 bets were dropped, 17 of them from five people.
DROPPED_BETS = 37 / 804
_DROPPING_CONCENTRATION = 1.6
_MOST_REPLACEMENTS = 200


class Population(Contrast):
    def __init__(
        self,
        people: Sequence[Sequence[Scored]],
        plan: PlannedAnalysis,
        at_chance: bool,
        differences: Differences,
        effect: float | None,
    ) -> None:
        super().__init__(people, plan, at_chance)
        first, second, error = self.expected()
        # Between like designs, what is left is an accident of these plans, which large samples would find.
        self.effect = 0.0 if effect is None and abs(first - second) <= 3 * error + 1e-9 else effect
        if self.effect is not None:
            self.set_effect(self.effect / self.scale)
        self.differences = differences
        # In single precision, which is ample for drawing responses and several times quicker.
        self.curves = np.array([self.chance, *differences.curve(self.mean, self.chance)], np.float32)
        self._balance()

    def _balance(self) -> None:
        """People are interchangeable if they bring the same conditions to the test at the same age."""
        kinds: dict[object, int] = {}
        incidental = ("round", "frequency", "group_size", "word")
        keys = (
            frozenset(item for trial in trials for item in trial.columns.items() if item[0] not in incidental)
            for trials in self.tested
        )
        self.kind = np.array([kinds.setdefault(key, len(kinds)) for key in keys])
        self.by_kind, self.sizes = self.kind.argsort(kind="stable"), np.bincount(self.kind)
        # Recruitment may start wherever the assignment so far is level.
        ahead = np.cumsum((self.kind[:, None] == np.arange(len(kinds))) - self.sizes / len(self.kind), axis=0)
        self.starts = np.flatnonzero(np.abs(ahead).max(axis=1) < 0.5) + 1

    def experiments(
        self, random: np.random.Generator, how_many: int, size: int
    ) -> tuple[Floats, Floats, int]:
        """Both sides' scores, and how many people were excluded and replaced.

        Scores are by experiment, place in the sample, and person who held that place. A test against chance
        has everyone who did, and any other test only the one who was kept.
        """
        places = random.choice(self.starts, (how_many, 1)) + np.arange(size)
        kinds = self.kind[places % len(self.kind)].ravel()
        has_everyone = self.plan.measure == "accuracy" and not self.plan.against
        holders: list[Floats] = []
        open_places, excluded = np.arange(len(kinds)), 0
        for _ in range(_MOST_REPLACEMENTS):
            kind = kinds[open_places]
            who = self.by_kind[(self.sizes.cumsum() - self.sizes)[kind] + random.integers(self.sizes[kind])]
            responses, kept = self._respond(who, random)
            if has_everyone or not holders:
                holders.append(np.full((2, len(kinds)), np.nan))
            holders[-1][:, open_places] = self.sides(responses, who, kept)
            open_places = open_places[self._at_chance(responses, who)]
            if not len(open_places):
                first, second = np.stack(holders, axis=-1).reshape(2, how_many, size, -1) * self.scale
                return first, second, excluded
            excluded += len(open_places)
        raise InputError("Nearly every simulated participant is at or below chance, and so is excluded.")

    def _respond(self, who: Rows, random: np.random.Generator) -> tuple[Floats | Flags, Flags | None]:
        blocks = self.block.max() + 1
        abilities = self.differences.abilities(random, len(who), blocks).astype(np.float32)
        ability = abilities.take(self.block[who] + blocks * np.arange(len(who))[:, None])
        chance, reach, logit = self.curves.take(who, axis=1)
        own = at_ability(chance, reach, logit, ability)
        right = random.random(own.shape, np.float32) < own
        if self.plan.measure != "bet":
            return right, None
        means, at = np.unique(self.mean, return_inverse=True)
        steadiness, own = _steadiness(means)[at][who], own.clip(1e-6, 1 - 1e-6)
        bets = random.beta(steadiness * own, steadiness * (1 - own)).round(2)
        shape = _DROPPING_CONCENTRATION * np.array([DROPPED_BETS, 1 - DROPPED_BETS])
        kept = random.random(own.shape) >= random.beta(shape[0], shape[1], (len(who), 1))
        return np.where(self.screened[who], right, bets), kept

    def _at_chance(self, responses: Floats | Flags, who: Rows) -> Flags:
        if not self.screened.any():
            return np.zeros(len(who), bool)
        screened, blocks = self.screened[who], self.block[who]
        beyond = (responses - self.chance[who]) * screened
        by_block = [
            np.einsum("pt,pt->p", beyond, blocks == each) for each in np.unique(self.block[self.screened])
        ]
        excluded: Flags = screened.any(axis=1) & (np.max(by_block, axis=0) < ROUNDING_ERROR)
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
