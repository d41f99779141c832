"""Profile likelihoods: the least loss with one parameter held at each of several values."""

from typing import NamedTuple

import numpy as np

from ...models.learner import Floats
from .levenberg_marquardt import refit_all
from .likelihood_ratio import critical_t, likelihood_roots
from .loss import Integers
from .objective import Objective, OnProgress, Visited, part_of

_TOLERANCE = 0.005
_PLAUSIBLE = 6
_STRETCHES = 40
_MOST_ROUGHNESS = 2


class ProfileCurve(NamedTuple):
    """Places along one axis, the least loss at each, and the ends of the 95% interval."""

    grid: Floats
    losses: Floats
    ends: Floats


def profile(
    objective: Objective,
    point: Floats,
    visited: Visited,
    units: Integers,
    *,
    axis: int,
    on_progress: OnProgress,
) -> ProfileCurve:
    """`point` is the estimate, and `visited` has other good starts."""
    offsets, good = np.geomspace(0.002, 0.3, 8), _best_along(visited, axis)
    places = [*np.linspace(0, 1, 11), *(point[axis] + [0, *offsets, *-offsets]), *good[:, axis]]
    grid = np.unique(np.clip(places, 0, 1))
    nearest = good[np.abs(good[:, axis] - grid[:, None]).argmin(axis=1)]
    optima, least = np.tile(point, (len(grid), 1)), np.full(len(grid), np.inf)
    # Each place starts from the best of the search's optima, and then from the best of the other places'.
    candidates = np.vstack([point, visited.lowest_apart(11, 0.1, margin=10)])
    for done in range(2):
        starts = np.concatenate([np.tile(candidates, (len(grid), 1, 1)), nearest[:, None]], axis=1)
        starts[:, :, axis] = grid[:, None]
        table = objective.losses(starts.reshape(-1, len(point))).reshape(len(grid), -1)
        if len(better := np.flatnonzero(table.min(axis=1) < least - _TOLERANCE)):
            refitted = refit_all(
                objective,
                starts[better, table.argmin(axis=1)[better]],
                held_axis=axis,
                tolerance=_TOLERANCE,
                on_progress=part_of(on_progress, done, 2),
            )
            optima[better], least[better] = refitted.points, refitted.losses
        candidates = optima[least < least.min() + 10]
    roots = likelihood_roots(objective, optima, optima[least.argmin()], units)
    low, high = _crossings(grid, roots, np.sqrt(critical_t(units.max() + 1) ** 2 + 2 * _roughness(least)))
    return ProfileCurve(grid, least, np.array([min(low, point[axis]), max(high, point[axis])]))


def _best_along(visited: Visited, axis: int) -> Floats:
    """The search's best point in each stretch of an axis, if plausible. A grid would miss narrow optima."""
    points = visited.lowest(len(visited.within(_PLAUSIBLE)))
    _, firsts = np.unique((points[:, axis] * _STRETCHES).astype(int), return_index=True)
    best: Floats = points[firsts]
    return best


def _roughness(losses: Floats) -> float:
    """Twice the most that a profile stands above its own values farther out: 0 for one smooth optimum.

    On jagged ground, each place's refit misses the best peak by about so much. The factor was set by the
    coverage of simulated data.
    """
    rises, best = losses - losses.min(), losses.argmin()
    floor = np.concatenate(
        [np.minimum.accumulate(rises[:best]), np.minimum.accumulate(rises[best:][::-1])[::-1]]
    )
    return min(2 * float((rises - floor)[floor < _PLAUSIBLE].max()), _MOST_ROUGHNESS)


def _crossings(grid: Floats, roots: Floats, limit: float) -> list[float]:
    """Near a minimum the root is a straight line, so that is what to interpolate."""
    inside = np.flatnonzero(roots <= limit)
    return [
        np.interp(limit, roots[[last, beyond]], grid[[last, beyond]])
        if 0 <= beyond < len(grid)
        else grid[last]
        for last, beyond in ((inside[0], inside[0] - 1), (inside[-1], inside[-1] + 1))
    ]
