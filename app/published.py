"""The two papers' published figures, keyed by the bundled studies' condition names.

Kachergis, Yu & Shiffrin (2017), Cognitive Science 41, 590-622.
Frank & Goodman (2014), Cognitive Psychology 75, 80-96.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from .orders import Order, order_statistics

KACHERGIS = "Kachergis, Yu & Shiffrin (2017)"
FRANK = "Frank & Goodman (2014)"

Replicated = Literal[
    "kachergis2017-exp1",
    "kachergis2017-exp2",
    "kachergis2017-exp3",
    "frank2014-exp1",
    "frank2014-exp2",
    "frank2014-exp3",
    "frank2014-exp4",
]


class Paper(NamedTuple):
    """One published experiment."""

    citation: str
    experiment: int
    conditions: tuple[str, ...]

    def __str__(self) -> str:
        return f"Experiment {self.experiment} of {self.citation}"


PAPERS: dict[Replicated, Paper] = {
    "kachergis2017-exp1": Paper(KACHERGIS, 1, ("two-subsets", "three-subsets")),
    "kachergis2017-exp2": Paper(KACHERGIS, 2, ("low-medium-cd", "uniform-3", "uniform-4")),
    "kachergis2017-exp3": Paper(KACHERGIS, 3, ("low-cd", "high-cd", "mingled-3-6", "mingled-3-9")),
    "frank2014-exp1": Paper(FRANK, 1, ("1v1", "1v2", "1v3", "2v3")),
    "frank2014-exp2": Paper(FRANK, 2, ("exp2",)),
    "frank2014-exp3": Paper(FRANK, 3, ("exp3",)),
    "frank2014-exp4": Paper(FRANK, 4, ("replication", "disambiguation", "salience")),
}


class SubsetAccuracy(NamedTuple):
    pairs: int
    frequency: int
    group_size: int
    accuracy: float


class MeanBet(NamedTuple):
    """Bets on the scored feature, out of 100, over `n` kept trials. `t` is against an even split."""

    prediction: float
    n: int
    mean: float
    sd: float
    t: float


class ChoiceCount(NamedTuple):
    """Inference trials on which children chose the unique feature."""

    unique: int
    trials: int

    @property
    def share(self) -> float:
        return self.unique / self.trials


def _subsets(*rows: tuple[int, int, int, float]) -> tuple[SubsetAccuracy, ...]:
    return tuple(SubsetAccuracy(*row) for row in rows)


CHOICES_AT_TEST = 18

# Subsets are in the order of their pair numbers.
ACCURACY = {
    "two-subsets": _subsets((9, 9, 18, 0.47), (9, 3, 18, 0.35)),
    "three-subsets": _subsets((6, 3, 18, 0.39), (6, 6, 18, 0.38), (6, 9, 18, 0.41)),
    "low-medium-cd": _subsets((6, 6, 6, 0.34), (12, 6, 12, 0.47)),
    "uniform-3": _subsets((18, 6, 18, 0.43)),
    "uniform-4": _subsets((18, 6, 18, 0.32)),
    "low-cd": _subsets((6, 3, 6, 0.26), (6, 6, 6, 0.45), (6, 9, 6, 0.75)),
    "high-cd": _subsets((6, 3, 18, 0.49), (6, 6, 18, 0.66), (6, 9, 18, 0.63)),
    "mingled-3-6": _subsets((6, 3, 12, 0.31), (6, 6, 12, 0.44), (6, 9, 6, 0.61)),
    "mingled-3-9": _subsets((6, 3, 12, 0.57), (6, 6, 6, 0.56), (6, 9, 12, 0.73)),
}


def has_papers_pairs(condition: str, order: Order) -> bool:
    """Whether its pairs have the frequencies and group sizes of the paper's condition of this name."""
    return are_papers_pairs(
        condition, [(pair.frequency, pair.group_size) for pair in order_statistics(order).values()]
    )


def are_papers_pairs(condition: str, pairs: Iterable[tuple[int, int]]) -> bool:
    """The same, from each pair's frequency and group size."""
    papers = {(each.frequency, each.group_size): each.pairs for each in ACCURACY.get(condition, ())}
    return Counter(pairs) == papers


BETS = {
    "1v1": MeanBet(50.0, 194, 50.2, 14.1, 0.21),
    "1v2": MeanBet(66.7, 190, 66.8, 23.1, 10.01),
    "1v3": MeanBet(75.0, 194, 70.3, 27.7, 10.19),
    "2v3": MeanBet(60.0, 189, 56.7, 19.8, 4.65),
}

# By condition, then by age in years.
CHOICES = {
    "exp2": {3: ChoiceCount(39, 48), 4: ChoiceCount(42, 48)},
    "exp3": {3: ChoiceCount(33, 48), 4: ChoiceCount(36, 52)},
    "replication": {3: ChoiceCount(61, 96), 4: ChoiceCount(66, 96)},
    "disambiguation": {3: ChoiceCount(34, 92), 4: ChoiceCount(27, 100)},
    "salience": {3: ChoiceCount(52, 96), 4: ChoiceCount(49, 96)},
}
