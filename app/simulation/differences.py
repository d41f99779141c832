"""How people differ from the average that a model predicts."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..errors import InputError
from ..models.learner import Floats

MOST_SD = 5
_NODES = np.linspace(-6, 6, 97)
_WEIGHTS = np.exp(-(_NODES**2) / 2) / np.exp(-(_NODES**2) / 2).sum()
_LOGITS = np.linspace(-30, 30, 2401)


def _logistic(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


@cache
def _mean_shares(sd: float) -> Floats:
    return np.asarray(_logistic(_LOGITS[:, None] + sd * _NODES) @ _WEIGHTS)


@dataclass(frozen=True)
class Differences:
    """A prediction lies some share of the way from chance to certainty, and ability moves that share's logit.

    So nobody is pushed past chance, however few the choices. The defaults are fitted to the public data
    of Kachergis, Yu & Shiffrin (2017) by benchmarks/planning.py.
    """

    person_sd: float = 1.55
    """Of the ability that a person keeps throughout."""
    block_sd: float = 1.0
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
        return reach, np.interp(share, _mean_shares(self.sd), _LOGITS)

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
