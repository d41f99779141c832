"""Refits to resamples of the participants, or of the conditions, and the intervals that they give."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ...models.learner import Floats
from .levenberg_marquardt import refit_all
from .likelihood_ratio import critical_t, likelihood_roots
from .loss import Integers
from .objective import Objective, OnProgress, Visited, part_of
from .search import minimize_together

_POINTS_TO_START_FROM = 512


class Resamples(NamedTuple):
    draws: Floats
    """How often each unit is drawn in each resample."""
    gains: Floats
    """By how much refitting lowers each resample's loss."""
    ends: Floats
    """Each axis's 95% interval."""


def bootstrap(
    objective: Objective,
    point: Floats,
    visited: Visited,
    units: Integers,
    *,
    resamples: int,
    seed: int,
    on_progress: OnProgress,
) -> Resamples:
    """`point` is the estimate, and `visited` has other good starts. The draws depend on `seed` alone."""
    random, count = np.random.default_rng(seed), units.max() + 1
    draws = random.multinomial(count, np.full(count, 1 / count), resamples).astype(float)
    if not objective.dimensions:
        return Resamples(draws, np.zeros(resamples), np.empty((0, 2)))
    weights = np.array([objective.loss.weights(draw[units]) for draw in draws])

    def losses(points: Floats) -> Floats:
        return objective.weighted_losses(points, weights)

    starts = np.vstack([point, random.permutation(visited.within(30))[:_POINTS_TO_START_FROM]])
    near = minimize_together(
        losses, starts, random, rounds=6, size=128, on_progress=part_of(on_progress, 0, 2)
    )
    best = refit_all(
        objective, near.points, weights=weights, tolerance=0.02, on_progress=part_of(on_progress, 1, 2)
    )
    # Percentiles of few units, or of few resamples, lie too close together, as z does beside t.
    widening = critical_t(min(count, resamples)) / ndtri(0.975) * np.sqrt(count / (count - 1))
    # The symmetric interval (Hall 1988) reaches out on the side that a biased estimate's percentiles miss.
    reach = np.quantile(np.abs(best.points - point), 0.95, axis=0)
    offsets = np.vstack([np.quantile(best.points - point, [0.025, 0.975], axis=0), -reach, reach])
    # Resamples share the sample's accidents, which on jagged ground may favour one optimum in all of them.
    tried = np.vstack([starts, best.points, _along_each_axis(point)])
    plausible = tried[likelihood_roots(objective, tried, point, units) <= critical_t(count)]
    inside = np.vstack([point + widening * offsets, plausible]).clip(0, 1)
    ends = np.column_stack([inside.min(axis=0), inside.max(axis=0)])
    return Resamples(draws, losses(point[None])[0] - best.losses, ends)


def _along_each_axis(point: Floats) -> Floats:
    """The point with each parameter moved over its scale, since refits cannot leave a spread of 0."""
    shares = np.linspace(0, 1, 21)
    lines = np.tile(point, (len(point), len(shares), 1))
    for axis, line in enumerate(lines):
        line[:, axis] = shares
    return lines.reshape(-1, len(point))
