"""The loss at one point, with the error that any simulation leaves in it.

A simulated learner gets fresh random numbers here, so that a lucky search flatters nothing.
"""

from typing import NamedTuple

import numpy as np

from ...models.learner import Floats
from . import simulations
from .objective import Objective

_WANTED_ERROR = 0.2
_RUNS, _RUNS_OF_A_FILTER, _RISE_IN_PARTICLES = 16, 2, 4


class Terms(NamedTuple):
    """Each row's part of the terms, and the standard error of the loss. That is None if it is exact."""

    by_row: Floats
    error: float | None


def terms_of(objective: Objective, point: Floats, seed: int, count: int | None = None) -> Terms:
    """`count` sets the number of simulations, or of a filter's particles over all its runs."""
    loss = objective.loss
    if not loss.simulated:
        return Terms(loss.row_terms(objective.terms_at(point[None])[0]), None)
    method = _by_filters if loss.filtered else _by_jackknife
    terms, error = method(objective, point, count, np.random.default_rng([seed, 1]))
    return Terms(loss.row_terms(terms), error)


def _by_jackknife(
    objective: Objective, point: Floats, count: int | None, random: np.random.Generator
) -> tuple[Floats, float]:
    """Noise in a prediction makes its score worse on average. The jackknife over runs takes that bias off.

    The runs grow until the error is small, or the budget is spent.
    """
    loss, values = objective.loss, objective.values_at(point[None])
    most = (count or simulations.most_for_a_score(loss)) // _RUNS or 1
    sums, done, wanted = (
        np.zeros(1),
        0,
        most if count else min(most, simulations.for_one_prediction(loss) // 8),
    )
    while True:
        seeds = random.integers(2**63, size=_RUNS).tolist()
        sums = sums + (wanted - done) * np.concatenate(
            [loss.predict(values, wanted - done, s) for s in seeds]
        )
        done = wanted
        whole = loss.terms(sums.mean(axis=0, keepdims=True) / done, values)[0]
        others = (sums.sum(axis=0) - sums) / (_RUNS - 1) / done
        leaving_one_out = loss.terms(others, values.repeat(_RUNS, axis=0))
        losses = loss.from_total(leaving_one_out @ objective.weights, loss.rows.height)
        error = float(losses.std() * np.sqrt(_RUNS - 1))
        if error <= _WANTED_ERROR or done >= most:
            bias = (_RUNS - 1) * (leaving_one_out.mean(axis=0) - whole)
            # With very few simulations the correction can overshoot.
            return (whole - bias if bias @ objective.weights < whole @ objective.weights else whole), error
        wanted = min(most, int(done * np.clip((error / _WANTED_ERROR) ** 2, 1.3, 4)))


def _by_filters(
    objective: Objective, point: Floats, count: int | None, random: np.random.Generator
) -> tuple[Floats, float]:
    """A filter is biased until it has enough particles, so its error includes what more of them changed."""
    most = (count or simulations.most_for_a_score(objective.loss)) // _RUNS_OF_A_FILTER or 1

    def run(particles: int) -> tuple[Floats, float]:
        """The terms, and the variance of their sum."""
        seeds = random.integers(2**63, size=_RUNS_OF_A_FILTER).tolist()
        runs = np.concatenate([objective.terms_at(point[None], particles, seed) for seed in seeds])
        variances = runs.var(axis=0, ddof=1)
        # The logarithm of an estimated likelihood is too low by about half of its variance.
        terms = np.maximum(runs.mean(axis=0) - variances / 2, runs.min(axis=0) / 2)
        return terms, float(variances.sum()) / _RUNS_OF_A_FILTER

    before, variance_before = run(max(1, most // _RISE_IN_PARTICLES))
    terms, variance = run(most)
    unexplained = max(0.0, (terms - before).sum() ** 2 - variance - variance_before)
    return terms, float(np.sqrt(variance + unexplained))
