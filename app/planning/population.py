"""The population that simulated experiments sample from, with replacement.

Where the learner's mean was worked out, only the plans are reused, and each draw has new abilities and
responses. Where it ran forwards, whole simulated participants are resampled, as in a bootstrap.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import published
from ..errors import InputError
from ..exclusion_rules import is_at_chance
from ..models.differences import REALISTIC, Differences, at_ability
from ..models.learner import Floats
from ..planned import PlannedAnalysis
from ..tasks import MEASURES
from ..tasks.base import ACCURACY
from .contrast import Contrast, Flags, Indices, TrueMeans
from .predictions import Predictions

# In Frank & Goodman's Experiment 1, 37 of 804 bets were dropped, 17 of them from five people.
DROPPED_BETS = 37 / 804
_DROPPING_CONCENTRATION = 1.6
_MOST_REPLACEMENTS = 200


class Experiments(NamedTuple):
    """Each side's scores, by experiment, place in the sample, and participant who held that place.

    A test against chance has everyone who held it, and any other test only the one who was kept.
    """

    first: Floats
    second: Floats
    replaced: int
    """How many were excluded for being at chance."""


class Population(Contrast):
    """`effect` is in the measure's units. Without it, the true difference is the model's."""

    def __init__(
        self,
        participants: Sequence[Predictions],
        analysis: PlannedAnalysis,
        at_chance: bool,
        differences: Differences,
        effect: float | None,
    ) -> None:
        super().__init__(participants, analysis, at_chance)
        assert analysis.measure
        self.scale, self.differences = MEASURES[analysis.measure].scale, differences
        self.predicted = self.true_means(self.mean)
        self.truth = self._truth(effect)
        if not self.set_effect(self.truth.difference):
            against = self.true_means(self.probability).against * self.scale
            raise InputError(
                f"With the other side at {against:.3g}, an effect lies from {-against:.3g} to "
                f"{self.scale - against:.3g}."
            )
        reach, logit = differences.curve(self.probability, self.chance)
        # A simulated score has its participant's ability in it already, so no other may move it.
        floor = np.where(self.is_simulated, self.probability, self.chance)
        # Single precision is ample for drawing responses, and several times quicker.
        self._curves = np.array([floor, np.where(self.is_simulated, 0, reach), logit], np.float32)
        self._stratify(participants)

    def _truth(self, effect: float | None) -> TrueMeans:
        _, against, error = self.predicted
        if effect is not None:
            return TrueMeans(against + effect / self.scale, against, error=0)
        # Between like designs, what is left is an accident of these plans, which large samples would find.
        if abs(self.predicted.difference) <= 3 * error + 1e-9:
            return TrueMeans(against, against, error=0)
        return self.predicted

    def _stratify(self, participants: Sequence[Predictions]) -> None:
        """A stratum is the participants of one age and arm who have the same conditions."""
        numbers: dict[object, int] = {}
        keys = (
            (each.arm, frozenset(one.trial.columns["condition"] for one in each.trials))
            for each in participants
        )
        stratum = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        self._by_stratum, self._stratum_sizes = stratum.argsort(kind="stable"), np.bincount(stratum)
        self._stratum_starts = self._stratum_sizes.cumsum() - self._stratum_sizes
        # Experiments fill the strata in the order that enrolment did, from wherever it was in balance.
        self._assigned = stratum[np.unique(self.enrolment, return_index=True)[1]]
        filled = self._assigned[:, None] == np.arange(len(numbers))
        imbalance = np.cumsum(filled - filled.mean(axis=0), axis=0)
        self._balanced_at = np.flatnonzero(np.abs(imbalance).max(axis=1) < 0.5) + 1

    def experiments(self, random: np.random.Generator, how_many: int, size: int) -> Experiments:
        places = random.choice(self._balanced_at, (how_many, 1)) + np.arange(size)
        strata = self._assigned[places % len(self._assigned)].ravel()
        keeps_everyone = self.analysis.measure == ACCURACY.name and not self.analysis.against
        holders: list[Floats] = []
        open_places, replaced = np.arange(len(strata)), 0
        for _ in range(_MOST_REPLACEMENTS):
            stratum = strata[open_places]
            who = self._by_stratum[
                self._stratum_starts[stratum] + random.integers(self._stratum_sizes[stratum])
            ]
            responses, kept = self._respond(who, random)
            if keeps_everyone or not holders:
                holders.append(np.full((2, len(strata)), np.nan))
            holders[-1][:, open_places] = self.sides(responses, who, kept)
            open_places = open_places[self._at_chance(responses, who)]
            if not len(open_places):
                first, second = np.stack(holders, axis=-1).reshape(2, how_many, size, -1) * self.scale
                return Experiments(first, second, replaced)
            replaced += len(open_places)
        raise InputError("Nearly every simulated participant is at or below chance, and so is excluded.")

    def _respond(self, who: Indices, random: np.random.Generator) -> tuple[Floats | Flags, Flags | None]:
        """These participants' scores and, if any can be dropped, which of them are kept."""
        floor, reach, logit = self._curves.take(who, axis=1)
        own = floor
        if reach.any():
            blocks = self.block.max() + 1
            abilities = self.differences.abilities(random, len(who), blocks).astype(np.float32)
            ability = abilities.take(self.block[who] + blocks * np.arange(len(who))[:, None])
            own = at_ability(floor, reach, logit, ability)
        right = random.random(own.shape, np.float32) < own
        if self.scale == 1:
            return right, None
        means, position = np.unique(self.probability, return_inverse=True)
        concentration, own = _bet_concentration(means)[position][who], own.clip(1e-6, 1 - 1e-6)
        bets = random.beta(concentration * own, concentration * (1 - own)).round(2)
        dropping, keeping = _DROPPING_CONCENTRATION * np.array([DROPPED_BETS, 1 - DROPPED_BETS])
        kept = random.random(own.shape) >= random.beta(dropping, keeping, (len(who), 1))
        return np.where(self.is_screened[who], right, bets), kept

    def _at_chance(self, responses: Floats | Flags, who: Indices) -> Flags:
        if not self.is_screened.any():
            return np.zeros(len(who), bool)
        screened, blocks, chance = self.is_screened[who], self.block[who], self.chance[who]
        totals = []
        for block in np.unique(self.block[self.is_screened]):
            counted = screened & (blocks == block)
            totals.append((block, (responses * counted).sum(axis=1), np.einsum("pt,pt->p", chance, counted)))
        excluded: Flags = screened.any(axis=1) & is_at_chance(totals)
        return excluded


def _bet_concentration(means: Floats) -> Floats:
    """The concentration of a beta distribution around a person's belief that gives the published spread."""
    predictions, spreads = (
        np.array(sorted((bet.prediction, bet.sd) for bet in published.BETS.values())).T / 100
    )
    spread = np.interp(0.5 + np.abs(means - 0.5), predictions, spreads)
    between = REALISTIC.variance(means, np.full_like(means, 0.5))
    concentration: Floats = (means * (1 - means) - between) / (spread**2 - between) - 1
    return concentration.clip(0.1)
