"""A simulated participant whose judgements are a model's."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from ..models import Learner, simulate_responses
from ..models.informative_speaker import meaning_probabilities
from ..orders import Order
from ..store.recording import DeviceReport
from ..tasks.base import Mind

DEVICE = DeviceReport(kind="simulated", browser="daxlab simulate", width=1280, height=800, automated=False)


class ModelMind(Mind):
    def __init__(self, seed: int, learner: Learner, params: Mapping[str, float]) -> None:
        super().__init__(seed)
        self.learner, self.params = learner, params
        self.plan_seed = self.random.getrandbits(48)

    @classmethod
    def many(
        cls, people: int, seed: int, learner: Learner, params: Mapping[str, float]
    ) -> Iterator["ModelMind"]:
        random = Random(seed)
        return (cls(random.getrandbits(48), learner, params) for _ in range(people))

    def choose(self, seen: Order, questions: Sequence[tuple[int, Sequence[int]]]) -> list[int]:
        return simulate_responses(self.learner, self.params, seen, questions, self.random.getrandbits(48))

    def belief(self, extension: int, other_extension: int) -> float:
        return meaning_probabilities([extension, other_extension])[0]
