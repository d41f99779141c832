"""How people differ from the average that a model predicts."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..errors import InputError
from .learner import Floats, Parameter

MOST_SD = 5
_NODES = np.linspace(-6, 6, 97)
_WEIGHTS = np.exp(-(_NODES**2) / 2) / np.exp(-(_NODES**2) / 2).sum()
SHARE_LOGITS = np.linspace(-22, 22, 441)

ABILITY_SD = Parameter("ability_sd", 0, 4, 1.55, "standard deviation of the ability that a person keeps")
BLOCK_SD = Parameter("block_sd", 0, 4, 1.0, "standard deviation of the part that is new in each block")


def _logistic(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


@cache
def widening(sd: float) -> Floats:
    """What to add to each of `SHARE_LOGITS`, so that people whose abilities vary have that mean share."""
    medians = -(np.linspace(0, 1, 201)[::-1] ** 2) * 50
    means = (1 / (1 + np.exp(-medians[:, None] - sd * _NODES))) @ _WEIGHTS
    logits = np.log(means / (1 - means))
    return np.asarray(-np.sign(SHARE_LOGITS) * np.interp(-np.abs(SHARE_LOGITS), logits, medians - logits))


@dataclass(frozen=True)
class Differences:
    """A prediction lies some share of the way from chance to certainty, and ability moves that share's logit.

    So nobody is pushed past chance, however few the choices. The defaults are fitted to the public data
    of Kachergis, Yu & Shiffrin (2017) by benchmarks/planning.py.
    """

    person_sd: float = ABILITY_SD.default
    """Of the ability that a person keeps throughout."""
    block_sd: float = BLOCK_SD.default
    """Of the part that changes from one of their blocks to the next."""

    def __post_init__(self) -> None:
        if not (0 <= self.person_sd <= MOST_SD and 0 <= self.block_sd <= MOST_SD):
            raise InputError(f"The standard deviations of ability must lie between 0 and {MOST_SD} logits.")

    @classmethod
    def given(cls, person_sd: float | None, block_sd: float | None) -> "Differences":
        return cls(
            cls.person_sd if person_sd is None else person_sd, cls.block_sd if block_sd is None else block_sd
        )

    @property
    def sd(self) -> float:
        return math.hypot(self.person_sd, self.block_sd)

    def curve(self, mean: Floats, chance: Floats) -> tuple[Floats, Floats]:
        """The reach and logit for `at_ability`, chosen so that the average over people is still `mean`.

        Models are fitted to averages. Adding abilities to their own logits would shrink every effect.
        """
        reach = np.where(mean == chance, 0.0, (mean > chance) - chance)
        share = (mean - chance) / np.where(reach == 0, 1.0, reach)
        share = np.clip(share, 1e-12, 1 - 1e-12)
        logit = np.log(share / (1 - share))
        return reach, logit + np.interp(logit, SHARE_LOGITS, widening(self.sd))

    def personal(self, mean: Floats, chance: Floats, ability: Floats | float) -> Floats:
        return at_ability(chance, *self.curve(mean, chance), ability)

    def variance(self, mean: Floats, chance: Floats) -> Floats:
        """Between people, of their own expected scores."""
        scores = self.personal(mean[..., None], chance[..., None], self.sd * _NODES)
        return np.asarray(np.square(scores - mean[..., None]) @ _WEIGHTS)

    def abilities(self, random: np.random.Generator, people: int, blocks: int) -> Floats:
        return random.normal(0, self.person_sd, (people, 1)) + random.normal(
            0, self.block_sd, (people, blocks)
        )


def at_ability(chance: Floats, reach: Floats, logit: Floats, ability: Floats | float) -> Floats:
    return chance + reach * _logistic(logit + ability)


REALISTIC = Differences()
