"""Each person's choice exponent, integrated out by quadrature. `models.Responding` defines it.

Its logarithm in a block is normal, and is the sum of a part that the person keeps and a part that is new.
The sum takes one of a few evenly spaced values, the *nodes*, and so does the part that is kept.

The compiled functions work on lanes, so every array of numbers ends in an axis of eight parameter sets.
"""

from typing import NamedTuple

import numpy as np

from ...models.compiling import cached
from ...models.lane_math import compiled, exp, log
from ...models.lanes import WIDTH, LaneArray, Lanes, as_lanes, in_any_lane, matrix, maximum, vector, where
from ...models.learner import Floats
from .loss import LEAST_PROBABILITY, Flags, Integers

NODES = np.linspace(-3.3, 3.3, 13)
"""In standard deviations."""

_WEIGHTS = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()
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

    columns: Integers
    """Of each question's options in turn."""
    starts: Integers
    """Where each question begins in `columns`, and where the last one ends."""
    wanted_columns: Integers
    wanted_questions: Integers


@cached
def personal_probabilities(options: Options, predicted: Floats, exponents: Floats, lapses: Floats) -> Floats:
    """For each wanted option and each exponent b: (1 - lapse) p^b / sum p^b + lapse / options."""
    nodes, questions = len(exponents), len(options.starts) - 1
    probability, exponent = as_lanes(predicted, (len(predicted),)), as_lanes(exponents, (nodes,))
    lapse = as_lanes(lapses, (1,))[0]
    # Probabilities are taken relative to the highest, whose every power is then 1, and cannot underflow.
    highest, scale, powers = vector(questions), matrix(questions, nodes), vector(nodes)
    for question in range(questions):
        columns = options.columns[options.starts[question] : options.starts[question + 1]]
        for column in columns:
            highest[question] = maximum(highest[question], probability[column])
        previous: Lanes = -1.0
        for column in columns:
            if in_any_lane(probability[column] != previous):  # Many options tie.
                previous = probability[column]
                _fill_powers(previous / highest[question], exponent, powers)
            for node in range(nodes):
                scale[question, node] += powers[node]
        for node in range(nodes):
            scale[question, node] = (1.0 - lapse) / scale[question, node]
    result = np.empty((len(options.wanted_columns), nodes, WIDTH))
    personal = as_lanes(result, (len(result), nodes))
    for at in range(len(result)):
        question = options.wanted_questions[at]
        guess = lapse / (options.starts[question + 1] - options.starts[question])
        _fill_powers(probability[options.wanted_columns[at]] / highest[question], exponent, powers)
        for node in range(nodes):
            personal[at, node] = maximum(powers[node] * scale[question, node] + guess, LEAST_PROBABILITY)
    return result


@compiled
def _fill_powers(base: Lanes, exponent: LaneArray, powers: LaneArray) -> None:
    """The base lies between 0 and 1, and at either end it is its own every power."""
    if not in_any_lane(base * (1.0 - base) > 0.0):
        for node in range(len(powers)):
            powers[node] = base
        return
    logarithm = log(maximum(base, 1e-300))
    for node in range(len(powers)):
        powers[node] = where(base > 0.0, exp(maximum(exponent[node] * logarithm, -200.0)), 0.0)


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
