"""The hierarchical likelihood: each person adds a normal ability to the log odds of a right answer.

An ability a multiplies the right object's weight by exp(a). So under either likelihood it multiplies
a response's probability by exp(a * correct) / (1 + p * (exp(a) - 1)), where p is the learner's accuracy.
"""

import math
from dataclasses import replace

import numpy as np

from ..models.driver import cached
from ..models.learner import Floats, Parameter
from .objective import Integers, Objective

ABILITY_SD = Parameter("ability_sd", 0, 4, 1.7, "standard deviation between people, in logits")

# An even grid, since one person's responses pin their ability down more tightly than Gauss-Hermite nodes lie.
_NODES = np.linspace(-5, 5, 96)
_LOG_WEIGHTS = -(_NODES**2) / 2 - math.log(np.exp(-(_NODES**2) / 2).sum())
_FACTORS_PER_LOG = 24  # Each is within exp(20) of 1, so their product stays finite.


def with_abilities(pooled: Objective, accuracy_slots: Integers) -> Objective:
    """The same objective with one more parameter, and a term for each participant."""
    _, person, sizes = np.unique(
        pooled.rows["participant"].rank("dense"), return_inverse=True, return_counts=True
    )
    by_person = np.argsort(person, kind="stable")
    ends = sizes.cumsum()
    right = np.bincount(person, pooled.rows["correct"].to_numpy())

    def terms(predictions: Floats, values: Floats) -> Floats:
        plain = pooled.terms(predictions, values)[:, pooled.outcome_of_row[by_person]]
        accuracy = np.ascontiguousarray(predictions[:, accuracy_slots[by_person]])
        gains: Floats = _log_gains(accuracy, ends, right, values[:, -1].copy())
        return np.add.reduceat(plain, ends - sizes, axis=1) - gains

    return replace(
        pooled,
        parameters=(*pooled.parameters, ABILITY_SD),
        terms=terms,
        outcome_of_row=person,
        row_shares=1 / sizes[person],
        trials=pooled.trials + pooled.rows.height,
    )


@cached
def _log_gains(accuracy: Floats, ends: Integers, right: Floats, spreads: Floats) -> Floats:
    """The logarithm of that factor over all of a person's responses, averaged over abilities."""
    gains = np.empty((len(accuracy), len(ends)))
    odds, product, logs = np.empty(len(_NODES)), np.empty(len(_NODES)), np.empty(len(_NODES))
    for candidate in range(len(accuracy)):
        for node in range(len(_NODES)):
            odds[node] = math.expm1(spreads[candidate] * _NODES[node])
        for person in range(len(ends)):
            for node in range(len(_NODES)):
                logs[node] = _LOG_WEIGHTS[node] + right[person] * spreads[candidate] * _NODES[node]
            for first in range(ends[person - 1] if person else 0, ends[person], _FACTORS_PER_LOG):
                product.fill(1.0)
                for row in range(first, min(first + _FACTORS_PER_LOG, ends[person])):
                    chance = accuracy[candidate, row]
                    for node in range(len(_NODES)):
                        product[node] *= 1.0 + chance * odds[node]
                for node in range(len(_NODES)):
                    logs[node] -= math.log(product[node])
            largest, total = logs.max(), 0.0
            for node in range(len(_NODES)):
                total += math.exp(logs[node] - largest)
            gains[candidate, person] = largest + math.log(total)
    return gains
