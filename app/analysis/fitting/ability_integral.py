"""The likelihood of each person's right and wrong answers, summed over an even grid of abilities.

At ability a, a hit has the probability (chance + ceiling * odds * e^a) / (1 + odds * e^a), which is
`Differences.personal`. A block's likelihood at each ability is averaged over the block's own part of
ability, and the product of a person's blocks over the part that they keep.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from ...models.compiling import cached
from ...models.differences import ABILITY_SD, BLOCK_SD, SHARE_LOGITS, widening
from ...models.lane_math import compiled
from ...models.learner import Floats
from .loss import LEAST_PROBABILITY, Flags, Integers

_WIDEST_NODE = 4.8
_SD_STEP = 0.1
_ROWS_PER_PRODUCT = 18  # The product of so many extreme factors neither overflows nor reaches zero.


class Hits(NamedTuple):
    """Rows are sorted by block, and blocks by person. Rows with the same prediction share a column."""

    chance_of_column: Floats
    column_of_row: Integers
    is_hit: Flags
    block_ends: Integers
    person_ends: Integers


def ability_nodes(most_responses: int) -> Floats:
    """In standard deviations. More responses pin ability down more tightly, and need a finer grid."""
    size = 16 * int(np.clip(np.ceil(0.35 * np.sqrt(most_responses)), 2, 20))
    return (np.arange(size) - size // 2) * 2 * _WIDEST_NODE / size


def person_losses(hits: Hits, means: Floats, person_sds: Floats, block_sds: Floats, nodes: Floats) -> Floats:
    """Minus each person's log-likelihood, for each row of `means` with its two standard deviations."""
    losses: Floats = _losses(hits, means, person_sds.copy(), block_sds.copy(), nodes, _odds_factors())
    return losses


@cache
def _odds_factors() -> Floats:
    """The widening of a share's odds, by the total standard deviation and the share's logit."""
    most = math.hypot(ABILITY_SD.high, BLOCK_SD.high) + 2 * _SD_STEP
    return np.exp([widening(sd) for sd in np.arange(0, most, _SD_STEP).tolist()])


@cached
def _losses(
    hits: Hits,
    means: Floats,
    person_sds: Floats,
    block_sds: Floats,
    nodes: Floats,
    odds_factors: Floats,
) -> Floats:
    chances, column_of_row, is_hit, block_ends, person_ends = hits
    size = len(nodes)
    losses = np.zeros((len(means), len(person_ends)))
    blocks, log_scales = np.empty((len(block_ends), size)), np.empty(len(block_ends))
    odds, given_kept, scratch = np.empty(len(chances)), np.empty((size, size)), np.empty((2, size))
    for point in range(len(means)):
        sd = math.hypot(person_sds[point], block_sds[point])
        _widened_odds(means[point], chances, sd, odds_factors, odds)
        growth = np.exp(sd * nodes)
        for block in range(len(block_ends)):
            rows = slice(block_ends[block - 1] if block else 0, block_ends[block])
            log_scales[block] = _block_likelihood(
                column_of_row[rows], is_hit[rows], means[point], chances, odds, growth, scratch, blocks[block]
            )
        steps = _normal_weights(np.arange(1 - size, size) * (nodes[1] - nodes[0]) * sd, block_sds[point])
        for node in range(size):
            given_kept[node] = steps[size - 1 - node : 2 * size - 1 - node]
        averaged = blocks @ given_kept if block_sds[point] else blocks
        prior, posterior = _normal_weights(nodes * sd, person_sds[point]), scratch[0]
        for person in range(len(person_ends)):
            for node in range(size):
                posterior[node] = prior[node]
            for block in range(person_ends[person - 1] if person else 0, person_ends[person]):
                for node in range(size):
                    posterior[node] *= averaged[block, node] + 1e-200
                losses[point, person] -= log_scales[block] + _normalise(posterior)
    return losses


@compiled
def _widened_odds(means: Floats, chances: Floats, sd: float, factors: Floats, odds: Floats) -> None:
    """As in `Differences.curve`, but interpolated between standard deviations."""
    below = int(sd / _SD_STEP)
    weight = ((sd / _SD_STEP) ** 2 - below**2) / (2 * below + 1)
    lower, upper = factors[below], factors[below + 1]
    for column in range(len(means)):
        reach = (1.0 if means[column] > chances[column] else 0.0) - chances[column]
        share = min(max((means[column] - chances[column]) / reach, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)
        plain = share / (1 - share)
        place = (math.log(plain) - SHARE_LOGITS[0]) / (SHARE_LOGITS[1] - SHARE_LOGITS[0])
        at = int(place)
        left = lower[at] + weight * (upper[at] - lower[at])
        right = lower[at + 1] + weight * (upper[at + 1] - lower[at + 1])
        odds[column] = plain * (left + (place - at) * (right - left))


@compiled
def _block_likelihood(
    columns: Integers,
    is_hit: Flags,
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
    for first in range(0, len(columns), _ROWS_PER_PRODUCT):
        if first:
            log_scale += _normalise(likelihood)
        for node in range(len(growth)):
            numerator[node] = denominator[node] = 1.0
        for row in range(first, min(first + _ROWS_PER_PRODUCT, len(columns))):
            column = columns[row]
            floor, ceiling = chances[column], 1.0 if means[column] > chances[column] else 0.0
            if not is_hit[row]:
                floor, ceiling = 1 - floor, 1 - ceiling
            at_floor = 1 / (1 + odds[column])
            at_ceiling = odds[column] * at_floor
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
