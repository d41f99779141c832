"""Each person's likelihood, summed over an even grid of abilities.

At ability a, a hit has the probability (chance + ceiling * odds * e^a) / (1 + odds * e^a), which is
`Differences.personal`. A block's likelihood at each ability is averaged over the block's own part of
ability, and the product of a person's blocks over the part that they keep.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from ...models.differences import ABILITY_SD, BLOCK_SD, SHARE_LOGITS, widening
from ...models.driver import cached
from ...models.lane_math import compiled
from ...models.learner import Floats
from .objective import LEAST_PROBABILITY, Integers

_WIDEST_NODE = 4.8
_SD_STEP = 0.1
_ROWS_PER_PRODUCT = 18  # The product of so many extreme factors neither overflows nor reaches zero.


class Responses(NamedTuple):
    """Rows are sorted by block, and blocks by person. Rows with the same prediction share a slot."""

    chance_of_slot: Floats
    slot_of_row: Integers
    hits: NDArray[np.bool]
    block_ends: Integers
    person_ends: Integers


def ability_nodes(most_responses: int) -> Floats:
    """In standard deviations. More responses pin ability down more tightly, and need a finer grid."""
    size = 16 * int(np.clip(np.ceil(0.35 * np.sqrt(most_responses)), 2, 20))
    return (np.arange(size) - size // 2) * 2 * _WIDEST_NODE / size


def person_losses(
    responses: Responses, means: Floats, person_sds: Floats, block_sds: Floats, nodes: Floats
) -> Floats:
    """Minus each person's log-likelihood, for each row of `means` with its two standard deviations."""
    losses: Floats = _losses(*responses, means, person_sds.copy(), block_sds.copy(), nodes, _odds_factors())
    return losses


@cache
def _odds_factors() -> Floats:
    """The widening of a share's odds, by the total standard deviation and the share's logit."""
    most = math.hypot(ABILITY_SD.high, BLOCK_SD.high) + 2 * _SD_STEP
    return np.exp([widening(sd) for sd in np.arange(0, most, _SD_STEP).tolist()])


@cached
def _losses(
    chances: Floats,
    slot_of_row: Integers,
    hits: NDArray[np.bool],
    block_ends: Integers,
    person_ends: Integers,
    means: Floats,
    person_sds: Floats,
    block_sds: Floats,
    nodes: Floats,
    odds_factors: Floats,
) -> Floats:
    size = len(nodes)
    losses = np.zeros((len(means), len(person_ends)))
    blocks, log_scales = np.empty((len(block_ends), size)), np.empty(len(block_ends))
    odds, moves, scratch = np.empty(len(chances)), np.empty((size, size)), np.empty((2, size))
    for candidate in range(len(means)):
        sd = math.hypot(person_sds[candidate], block_sds[candidate])
        _widened_odds(means[candidate], chances, sd, odds_factors, odds)
        growth = np.exp(sd * nodes)
        for block in range(len(block_ends)):
            rows = slice(block_ends[block - 1] if block else 0, block_ends[block])
            log_scales[block] = _block_likelihood(
                slot_of_row[rows], hits[rows], means[candidate], chances, odds, growth, scratch, blocks[block]
            )
        steps = _normal_weights(np.arange(1 - size, size) * (nodes[1] - nodes[0]) * sd, block_sds[candidate])
        for node in range(size):
            moves[node] = steps[size - 1 - node : 2 * size - 1 - node]
        averaged = blocks @ moves if block_sds[candidate] else blocks
        prior, posterior = _normal_weights(nodes * sd, person_sds[candidate]), scratch[0]
        for person in range(len(person_ends)):
            for node in range(size):
                posterior[node] = prior[node]
            for block in range(person_ends[person - 1] if person else 0, person_ends[person]):
                for node in range(size):
                    posterior[node] *= averaged[block, node] + 1e-200
                losses[candidate, person] -= log_scales[block] + _normalise(posterior)
    return losses


@compiled
def _widened_odds(means: Floats, chances: Floats, sd: float, factors: Floats, odds: Floats) -> None:
    """As in `Differences.curve`, but interpolated between standard deviations."""
    below = int(sd / _SD_STEP)
    weight = ((sd / _SD_STEP) ** 2 - below**2) / (2 * below + 1)
    lower, upper = factors[below], factors[below + 1]
    for slot in range(len(means)):
        reach = (1.0 if means[slot] > chances[slot] else 0.0) - chances[slot]
        share = min(max((means[slot] - chances[slot]) / reach, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)
        plain = share / (1 - share)
        place = (math.log(plain) - SHARE_LOGITS[0]) / (SHARE_LOGITS[1] - SHARE_LOGITS[0])
        at = int(place)
        left = lower[at] + weight * (upper[at] - lower[at])
        right = lower[at + 1] + weight * (upper[at + 1] - lower[at + 1])
        odds[slot] = plain * (left + (place - at) * (right - left))


@compiled
def _block_likelihood(
    slots: Integers,
    hits: NDArray[np.bool],
    means: Floats,
    chances: Floats,
    odds: Floats,
    growth: Floats,
    scratch: Floats,
    likelihood: Floats,
) -> float:
    """Fills `likelihood` for each ability, up to a factor whose logarithm it returns.

    Numerators and denominators are multiplied apart, since dividing is slow.
    """
    numerator, denominator, log_scale = scratch[0], scratch[1], 0.0
    for node in range(len(growth)):
        likelihood[node] = 1.0
    for first in range(0, len(slots), _ROWS_PER_PRODUCT):
        if first:
            log_scale += _normalise(likelihood)
        for node in range(len(growth)):
            numerator[node] = denominator[node] = 1.0
        for row in range(first, min(first + _ROWS_PER_PRODUCT, len(slots))):
            slot = slots[row]
            floor, ceiling = chances[slot], 1.0 if means[slot] > chances[slot] else 0.0
            if not hits[row]:
                floor, ceiling = 1 - floor, 1 - ceiling
            at_floor = 1 / (1 + odds[slot])
            at_ceiling = odds[slot] * at_floor
            for node in range(len(growth)):
                numerator[node] *= floor * at_floor + ceiling * at_ceiling * growth[node]
                denominator[node] *= at_floor + at_ceiling * growth[node]
        for node in range(len(growth)):
            likelihood[node] *= numerator[node] / denominator[node]
    return log_scale


def _normal_weights(points: Floats, sd: float) -> Floats:
    """The far tails are cut to zero, since arithmetic near underflow is slow."""
    distances = np.abs(points) / max(sd, 1e-9)
    weights: Floats = np.exp(-(np.minimum(distances, 14) ** 2) / 2) * (distances < 14)
    return np.asarray(weights / weights.sum())


register_jitable(_normal_weights)


@compiled
def _normalise(weights: Floats) -> float:
    """Makes them sum to 1, and gives the logarithm of their former sum."""
    total = 0.0
    for node in range(len(weights)):
        total += weights[node]
    for node in range(len(weights)):
        weights[node] *= 1 / total
    return math.log(total)
