"""Each person's choice exponent, integrated out by quadrature. `models.Responding` defines it.

Its logarithm in a block is normal, and is the sum of a part that the person keeps and a part that is new.
The sum takes one of a few evenly spaced values, the *nodes*, and so does the part that is kept.

The compiled functions work on lanes, so every array of numbers ends in an axis of eight parameter sets.
"""

from typing import NamedTuple

import numpy as np

from ...models.compiling import cached
from ...models.lane_math import compiled, exp, log
from ...models.lanes import (
    WIDTH,
    LaneArray,
    Lanes,
    as_lanes,
    in_any_lane,
    in_lane,
    matrix,
    maximum,
    vector,
    where,
)
from ...models.learner import Floats
from .loss import LEAST_PROBABILITY, Flags, Integers

NODES = np.linspace(-3.3, 3.3, 13)
"""In standard deviations."""

_WEIGHTS = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()
_PADDED = 16  # The nodes, as whole sets of lanes.
_NEAR = 1e-5  # What a first-order Taylor series leaves out is about the square of this.
_LEAST_LOG = -200.0
_TINY = 1e-100  # Keeps every node possible, and arithmetic clear of underflow, where it is slow.


class Quadrature(NamedTuple):
    at_nodes: Floats
    """The exponent at each node."""
    kept_weights: Floats
    """The probability of each node of the part that a person keeps."""
    given_kept: Floats
    """For each of those, the probability of each exponent in a block."""


def quadrature(person_sd: Floats, block_sd: Floats) -> Quadrature:
    """For several pairs of standard deviations."""
    total_sd = np.hypot(person_sd, block_sd)
    correlation = person_sd / np.maximum(total_sd, 1e-12)
    distances = NODES[:, None, None] - correlation * NODES[:, None]
    densities = np.exp(-(distances**2) / (2 * np.maximum(1 - correlation**2, 1e-4))) + _TINY
    joint = _WEIGHTS[:, None] * densities / densities.sum(axis=0)
    kept_weights = joint.sum(axis=1)
    return Quadrature(np.exp(NODES[:, None] * total_sd), kept_weights, joint / kept_weights[:, None])


class Options(NamedTuple):
    """Where the learner predicts the options of some questions, and which of those are wanted."""

    first_columns: Integers
    end_columns: Integers
    wanted_columns: Integers
    wanted_questions: Integers


@cached
def personal_probabilities(options: Options, predicted: Floats, exponents: Floats, lapses: Floats) -> Floats:
    """For each wanted option and each exponent b: (1 - lapse) p^b / sum p^b + lapse / options."""
    nodes, questions = len(exponents), len(options.first_columns)
    probability, exponent = as_lanes(predicted, (len(predicted),)), as_lanes(exponents, (nodes,))
    lapse, most_options = as_lanes(lapses, (1,))[0], 0
    for question in range(questions):
        most_options = max(most_options, options.end_columns[question] - options.first_columns[question])
    of_first_lane, powers = np.zeros(_PADDED), np.empty((most_options + 2, _PADDED))
    are_near = True
    for node in range(nodes):
        of_first_lane[node] = exponents[node, 0]
        are_near &= _is_near(exponent[node] / exponents[node, 0], 1.0)
    # Probabilities are taken relative to the highest, whose every power is then 1, and cannot underflow.
    relative, scale, logs = vector(questions), matrix(questions, nodes), vector(most_options)
    for question in range(questions):
        own = probability[options.first_columns[question] : options.end_columns[question]]
        highest: Lanes = 0.0
        for each in own:
            highest = maximum(highest, each)
        relative[question], is_near = 1.0 / highest, are_near
        for option in range(len(own)):
            logs[option] = _log(own[option] * relative[question])
            is_near &= _is_near(logs[option], in_lane(logs[option], 0))
        if is_near:
            _sum_near_powers(logs[: len(own)], exponent, of_first_lane, powers, scale[question])
        else:
            _sum_powers(logs[: len(own)], exponent, scale[question])
    result = np.empty((len(options.wanted_columns), nodes, WIDTH))
    personal = as_lanes(result, (len(result), nodes))
    for at in range(len(result)):
        question = options.wanted_questions[at]
        guess = lapse / (options.end_columns[question] - options.first_columns[question])
        logarithm = _log(probability[options.wanted_columns[at]] * relative[question])
        for node in range(nodes):
            share = exp(maximum(exponent[node] * logarithm, _LEAST_LOG)) / scale[question, node]
            personal[at, node] = maximum((1.0 - lapse) * share + guess, LEAST_PROBABILITY)
    return result


@compiled
def _log(share: Lanes) -> Lanes:
    """That of 0 is so low that every power of it is as good as 0."""
    return where(share > 0.0, log(maximum(share, 1e-300)), -1e30)


@compiled
def _is_near(numbers: Lanes, centre: float) -> bool:
    return not in_any_lane(maximum(numbers - centre, centre - numbers) > _NEAR)


@compiled
def _sum_powers(logs: LaneArray, exponent: LaneArray, sums: LaneArray) -> None:
    first = 0
    for option in range(1, len(logs) + 1):
        if option == len(logs) or in_any_lane(logs[option] != logs[first]):  # Many options tie.
            for node in range(len(sums)):
                sums[node] += (option - first) * exp(maximum(exponent[node] * logs[first], _LEAST_LOG))
            first = option


@compiled
def _sum_near_powers(
    logs: LaneArray, exponent: LaneArray, of_first_lane: Floats, powers: Floats, sums: LaneArray
) -> None:
    """The same where the lanes hardly differ, as for a gradient, with a sixth of the exponentials.

    The first lane's powers are worked out eight nodes at a time. The others follow from its Taylor series:
    exp(b l) = exp(b0 l0) (1 + b0 (l - l0) + b0 l0 (b / b0 - 1)). `powers` is room to work in.
    """
    groups, count = _PADDED // WIDTH, len(logs)
    first_exponent, by_group = as_lanes(of_first_lane, (groups,)), as_lanes(powers, (len(powers), groups))
    for group in range(groups):
        total: Lanes = 0.0
        moment: Lanes = 0.0
        for option in range(count):
            log_power = maximum(first_exponent[group] * in_lane(logs[option], 0), _LEAST_LOG)
            power = by_group[option, group] = exp(log_power)
            total += power
            moment += power * log_power
        by_group[count, group], by_group[count + 1, group] = total, moment
    for option in range(count):
        logs[option] -= in_lane(logs[option], 0)
    for node in range(len(sums)):
        change: Lanes = 0.0
        for option in range(count):
            change += powers[option, node] * logs[option]
        first = of_first_lane[node]
        by_exponent = powers[count + 1, node] / first * (exponent[node] - first)
        sums[node] = powers[count, node] + (first * change + by_exponent)


class History(NamedTuple):
    """Responses in order, person by person and block by block."""

    response_of_row: Integers
    starts_person: Flags
    starts_block: Flags


@cached
def predictive_probabilities(
    history: History, of_responses: Floats, quadrature: Quadrature, posteriors: Floats
) -> Floats:
    """Each response's probability given the person's earlier ones, by Bayes' rule on their exponent.

    `of_responses` has each distinct response's probability at each node. Unless it is empty, `posteriors` is
    filled with the probability of each node just before each response.
    """
    rows, nodes = len(history.response_of_row), len(quadrature.at_nodes)
    likelihood = as_lanes(of_responses, (len(of_responses), nodes))
    kept_weights = as_lanes(quadrature.kept_weights, (nodes,))
    given_kept = as_lanes(quadrature.given_kept, (nodes, nodes))
    result, recorded = np.empty((rows, WIDTH)), as_lanes(posteriors, (len(posteriors), nodes))
    predictive = as_lanes(result, (rows,))
    kept, prior, posterior = vector(nodes), vector(nodes), vector(nodes)
    for row in range(rows):
        if history.starts_person[row]:
            for node in range(nodes):
                kept[node] = kept_weights[node]
        elif history.starts_block[row]:
            _learn_from_block(kept, given_kept, prior, posterior)
        if history.starts_block[row]:
            _begin_block(kept, given_kept, prior, posterior)
        if len(posteriors):
            for node in range(nodes):
                recorded[row, node] = posterior[node]
        total: Lanes = 0.0
        for node in range(nodes):
            posterior[node] *= maximum(likelihood[history.response_of_row[row], node], 1e-200)
            total += posterior[node]
        predictive[row], inverse = total, 1.0 / total
        for node in range(nodes):
            posterior[node] = posterior[node] * inverse + _TINY
    return result


@compiled
def _begin_block(kept: LaneArray, given_kept: LaneArray, prior: LaneArray, posterior: LaneArray) -> None:
    for node in range(len(prior)):
        total: Lanes = _TINY
        for kept_node in range(len(kept)):
            total += kept[kept_node] * given_kept[kept_node, node]
        prior[node] = posterior[node] = total


@compiled
def _learn_from_block(kept: LaneArray, given_kept: LaneArray, prior: LaneArray, posterior: LaneArray) -> None:
    """The block's likelihood at each node is in proportion to its posterior over its prior."""
    for kept_node in range(len(kept)):
        support: Lanes = 0.0
        for node in range(len(prior)):
            support += given_kept[kept_node, node] * posterior[node] / prior[node]
        kept[kept_node] = kept[kept_node] * support + _TINY
