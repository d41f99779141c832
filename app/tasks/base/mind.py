"""How a simulated participant decides."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from ...orders import Order


class Mind:
    """A plain stand-in that answers test runs. Simulations replace its judgements with a model's."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)

    def choose(self, seen: Order, questions: Sequence[tuple[int, Sequence[int]]]) -> list[int]:
        """An object for each word and its offered objects, after training on `seen`."""
        together = Counter((word, shown) for trial in seen for word in trial.words for shown in trial.objects)
        return [
            self.random.choices(offered, [together[word, each] ** 2 + 0.1 for each in offered])[0]
            for word, offered in questions
        ]

    def belief(self, extension: int, other_extension: int) -> float:
        """How likely a word is to mean the first of two features that this many things have."""
        return 0.5

    def response_ms(self) -> float:
        return round(self.random.lognormvariate(7.8, 0.4), 1)
