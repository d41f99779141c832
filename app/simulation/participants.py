"""A simulated participant whose judgements are a learner's."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random

import numpy as np

from ..episodes import Episode
from ..models import Learner, Simulation
from ..models.differences import Differences
from ..models.informative_speaker import meaning_probabilities
from ..store.recording import DeviceReport
from ..tasks.base import SimulatedParticipant

DEVICE = DeviceReport(kind="simulated", browser="daxlab simulate", width=1280, height=800, automated=False)


class ModelParticipant(SimulatedParticipant):
    """One person throughout a study: their ability lasts from block to block.

    Args:
        seed: The same seed is the same person, with the same plan.
        learner: How they learn words.
        params: The learner's parameters, with defaults for the rest.
        differences: How much people's abilities differ. A learner whose choice exponent varies between
            people differs by that instead, with or without this.
        abilities: Standard normal numbers: one for the ability that lasts, then one for each block. By
            default they are drawn.
    """

    def __init__(
        self,
        seed: int,
        learner: Learner,
        params: Mapping[str, float],
        differences: Differences | None = None,
        abilities: Iterator[float] | None = None,
    ) -> None:
        super().__init__(seed)
        self.learner, self.params, self.differences = learner, params, differences
        self.plan_seed = self.random.getrandbits(48)
        self._abilities = abilities or iter(self.random.gauss, None)
        self._ability, self._ability_in_block = next(self._abilities), next(self._abilities)
        self._simulation: Simulation | None = None
        self.is_child = False
        """Set it to have them learn as a child, whomever the block is designed for."""

    @classmethod
    def many(
        cls,
        count: int,
        seed: int,
        learner: Learner,
        params: Mapping[str, float],
        differences: Differences | None = None,
    ) -> Iterator["ModelParticipant"]:
        """So many different people, who follow from one seed."""
        random = Random(seed)
        return (cls(random.getrandbits(48), learner, params, differences) for _ in range(count))

    def begin_episode(self) -> None:
        self._simulation = None

    def complete(self, episode: Episode) -> Episode:
        if self.is_child:
            episode = replace(episode, age_group="children")
        if self._simulation is None:
            self._ability_in_block = next(self._abilities)
            differs_already = self.learner.responding_with(self.params).total_exponent_sd > 0
            self._simulation = Simulation(
                self.learner,
                self.params,
                seed=self.random.getrandbits(48),
                personal=self._own_accuracy if self.differences and not differs_already else None,
                ability=self._ability,
                ability_in_block=self._ability_in_block,
            )
        return self._simulation.complete(episode)

    @property
    def accuracies(self) -> list[float]:
        """For each response in the latest episode, their probability of picking a right option."""
        return self._simulation.accuracies if self._simulation else []

    def belief(self, extension: int, other_extension: int) -> float:
        return self._own_accuracy(meaning_probabilities([extension, other_extension])[0], 0.5)

    def _own_accuracy(self, mean: float, chance: float) -> float:
        if not self.differences:
            return mean
        ability = (
            self._ability * self.differences.person_sd + self._ability_in_block * self.differences.block_sd
        )
        return float(self.differences.personal(np.array(mean), np.array(chance), ability))
