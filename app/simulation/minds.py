"""A simulated participant whose judgements are a model's."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np

from ..models import Learner, simulate_responses
from ..models.differences import Differences
from ..models.informative_speaker import meaning_probabilities
from ..orders import Order
from ..store.recording import DeviceReport
from ..tasks.base import Mind

DEVICE = DeviceReport(kind="simulated", browser="daxlab simulate", width=1280, height=800, automated=False)


class ModelMind(Mind):
    def __init__(
        self, seed: int, learner: Learner, params: Mapping[str, float], differences: Differences | None = None
    ) -> None:
        super().__init__(seed)
        self.learner, self.params, self.differences = learner, params, differences
        self.plan_seed = self.random.getrandbits(48)
        self._seen: Order = ()
        self._block_seed = 0
        self._own = self._in_block = 0.0
        if differences:
            self._own, self._in_block = self.random.gauss(), self.random.gauss()

    @classmethod
    def many(
        cls,
        people: int,
        seed: int,
        learner: Learner,
        params: Mapping[str, float],
        differences: Differences | None = None,
    ) -> Iterator["ModelMind"]:
        random = Random(seed)
        return (cls(random.getrandbits(48), learner, params, differences) for _ in range(people))

    def choose(self, seen: Order, questions: Sequence[tuple[int, Sequence[int]]]) -> list[int]:
        another_round = len(seen) > len(self._seen) > 0 and seen[: len(self._seen)] == self._seen
        if not another_round:
            self._block_seed = self.random.getrandbits(48)
            self._in_block = self.random.gauss()
        self._seen = seen
        personal = self._personal if self.differences else None
        return simulate_responses(self.learner, self.params, seen, questions, self._block_seed, personal)

    def belief(self, extension: int, other_extension: int) -> float:
        return self._personal(meaning_probabilities([extension, other_extension])[0], 0.5)

    def _personal(self, mean: float, chance: float) -> float:
        if not self.differences:
            return mean
        ability = self._own * self.differences.person_sd + self._in_block * self.differences.block_sd
        return float(self.differences.personal(np.array(mean), np.array(chance), ability))
