"""What the replicated papers did and found. A study gets these only by saying which one it `replicates`.

Kachergis, Yu & Shiffrin (2017), Cognitive Science 41, 590-622.
Frank & Goodman (2014), Cognitive Psychology 75, 80-96.
Yurovsky & Frank (2015), Cognition.
Kachergis & Yu (2017), IEEE Transactions on Cognitive and Developmental Systems.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from .orders import Order, order_statistics

KACHERGIS = "Kachergis, Yu & Shiffrin (2017)"
FRANK = "Frank & Goodman (2014)"
YUROVSKY = "Yurovsky & Frank (2015)"
KACHERGIS_YU = "Kachergis & Yu (2017)"

Replicated = Literal[
    "kachergis2017-exp1",
    "kachergis2017-exp2",
    "kachergis2017-exp3",
    "frank2014-exp1",
    "frank2014-exp2",
    "frank2014-exp3",
    "frank2014-exp4",
    "yurovsky2015-exp1",
    "yurovsky2015-exp2",
    "kachergis-yu2017",
]


class Predictor(NamedTuple):
    """How a paper coded one variable of its model, from a `column` of the data."""

    column: str
    values: Mapping[str, float] = {}
    """A number for each of its levels. Without these, the column less `centre`, over `unit`."""
    centre: float | None = None
    """Without this or `values`, the column is standardised."""
    unit: float = 1


class Model(NamedTuple):
    """A paper's mixed model, with the estimates that it reports."""

    formula: str
    estimates: Mapping[str, float] = {}
    predictors: Mapping[str, Predictor] = {}
    """The formula's variables that are not columns as they stand."""
    coding: str = ""
    """The same, for a reader."""


class Mean(NamedTuple):
    """Accuracy on the trials that have these values."""

    where: Mapping[str, str]
    accuracy: float


class Paper(NamedTuple):
    """One published experiment."""

    citation: str
    experiment: int
    conditions: tuple[str, ...]
    measure: str = "accuracy"
    excludes_at_chance: bool = False
    model: Model | None = None
    means: tuple[Mean, ...] = ()
    """Besides those of `ACCURACY`, `BETS` and `CHOICES`."""
    columns: tuple[str, ...] = ()
    """If a table has these, it holds the design whatever its conditions are called."""
    correlation: float | None = None
    """Between the informative speaker's predictions and the mean bets."""
    children_by: str | None = None
    """What, with age, predicts children's choices in its model."""

    def __str__(self) -> str:
        return f"Experiment {self.experiment} of {self.citation}"


_BY = " \N{MULTIPLICATION SIGN} "
_STANDARDISED = {name: Predictor(name) for name in ("frequency", "group_size")}
_SET_SIZES = ("r2", "r3", "r4", "r8")
_YUROVSKY_COLUMNS = ("referents", "interval", "trial_type")

PAPERS: dict[Replicated, Paper] = {
    "kachergis2017-exp1": Paper(
        KACHERGIS,
        1,
        ("two-subsets", "three-subsets"),
        excludes_at_chance=True,
        model=Model(
            "correct ~ condition * frequency + (frequency | participant)",
            {"frequency": 0.17, f"condition{_BY}frequency": -0.28},
            {
                "condition": Predictor("condition", {"two-subsets": -0.5, "three-subsets": 0.5}),
                "frequency": Predictor("frequency", centre=6, unit=3),
            },
            "Condition is -0.5 for two-subsets and 0.5 for three-subsets; frequency is (frequency - 6) / 3.",
        ),
    ),
    "kachergis2017-exp2": Paper(
        KACHERGIS,
        2,
        ("low-medium-cd", "uniform-3", "uniform-4"),
        model=Model(
            "correct ~ four_pairs_a_trial + group_size + (group_size | participant)",
            {"four pairs a trial": -0.78, "group size": 0.89},
            {
                "four_pairs_a_trial": Predictor(
                    "condition", {"low-medium-cd": 0, "uniform-3": 0, "uniform-4": 1}
                ),
                "group_size": Predictor("group_size"),
            },
            "Four pairs a trial is 1 or 0; group size is standardised over responses.",
        ),
    ),
    "kachergis2017-exp3": Paper(
        KACHERGIS,
        3,
        ("low-cd", "high-cd", "mingled-3-6", "mingled-3-9"),
        model=Model(
            "correct ~ frequency * group_size + (frequency * group_size | participant)",
            {"frequency": 0.74, "group size": 0.36, f"frequency{_BY}group size": -0.23},
            _STANDARDISED,
            "Both predictors are standardised over responses.",
        ),
    ),
    "frank2014-exp1": Paper(FRANK, 1, ("1v1", "1v2", "1v3", "2v3"), "bet", correlation=0.98),
    "frank2014-exp2": Paper(FRANK, 2, ("exp2",), "choice", children_by="trial_type"),
    "frank2014-exp3": Paper(FRANK, 3, ("exp3",), "choice", children_by="trial_type"),
    "frank2014-exp4": Paper(
        FRANK, 4, ("replication", "disambiguation", "salience"), "choice", children_by="condition"
    ),
    "yurovsky2015-exp1": Paper(
        YUROVSKY,
        1,
        _SET_SIZES,
        model=Model(
            "correct ~ log2(referents) * trial_type + log2(interval) * trial_type + offset(logit(chance))"
            " + (trial_type | participant)",
            {
                "intercept": 4.306,
                "log2(referents)": 0.166,
                "trial_type switch": -2.160,
                "log2(interval)": -0.681,
                f"log2(referents){_BY}trial_type switch": -0.681,
                f"log2(interval){_BY}trial_type switch": 0.536,
            },
        ),
        means=(Mean({"trial_type": "same"}, 0.846), Mean({"trial_type": "switch"}, 0.508)),
        columns=_YUROVSKY_COLUMNS,
    ),
    "yurovsky2015-exp2": Paper(
        YUROVSKY,
        2,
        _SET_SIZES,
        means=(Mean({"trial_type": "same"}, 0.822), Mean({"trial_type": "new-label"}, 0.212)),
        columns=_YUROVSKY_COLUMNS,
    ),
    "kachergis-yu2017": Paper(
        KACHERGIS_YU,
        1,
        ("passive", "responding"),
        means=(Mean({"condition": "passive"}, 0.31), Mean({"condition": "responding"}, 0.35)),
    ),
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
