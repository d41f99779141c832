"""How far to trust a fit's parameters: resampling and profile likelihoods, over people or conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from ...models.learner import Floats
from .descent import descend
from .estimate import Estimate
from .objective import Integers, Objective
from .search import Step, Visited, refit, stage

_TOLERANCE = 0.005
_POINTS_AT_ONCE = 32
_PLAUSIBLE = 6
_STRETCHES = 40
_MOST_ROUGHNESS = 2
_CHAINS, _CHAIN_STEPS, _TEMPERATURE = 48, 50, 1.5
_POINTS_TO_START_FROM = 512
# Of an interval's width, and of the parameter's whole scale.
_MOST_RELATIVE_DISAGREEMENT, _NEGLIGIBLE_DISAGREEMENT = 0.25, 0.01


@dataclass(frozen=True)
class Profile:
    """The best log-likelihood with one parameter held at each of `values`, and its 95% interval.

    The interval is None where it is withheld.
    """

    values: list[float]
    log_likelihoods: list[float]
    interval: tuple[float, float] | None


class Resamples(NamedTuple):
    """How often each unit is drawn in each resample, and by how much refitting lowers that resample's loss.

    `ends` has each parameter's 95% interval, as shares of its scale.
    """

    draws: Floats
    gains: Floats
    ends: Floats


def critical_t(units: int) -> float:
    """For a two-sided 95% interval."""
    return float(stdtrit(max(units - 1, 1), 0.975))


def with_plausible_points(objective: Objective, found: Estimate, seed: int) -> Estimate:
    """A search crowds into the deepest valley. Intervals need the others too, and the ridges between.

    They are sampled by differential-evolution Markov chains (ter Braak 2006), on a flattened likelihood.
    """
    if not objective.parameters:
        return found
    random, losses = np.random.default_rng([seed, 3]), objective.losses(1, seed)
    points = np.resize(found.visited.lowest_apart(_CHAINS, 0.03, margin=15), (_CHAINS, len(found.point)))
    heights, tried = losses(points), [found.visited]
    for _ in range(_CHAIN_STEPS):
        direction = (
            random.permutation(points) - random.permutation(points) + random.normal(0, 0.03, points.shape)
        )
        proposed = np.clip(points + 10 ** random.uniform(-1.3, 0, (_CHAINS, 1)) * direction, 0, 1)
        tried.append(Visited(proposed, losses(proposed)))
        accepted = tried[-1].losses < heights + random.exponential(_TEMPERATURE, _CHAINS)
        points[accepted], heights[accepted] = proposed[accepted], tried[-1].losses[accepted]
    return replace(found, visited=Visited.of(tried))


def bootstrap(
    objective: Objective, found: Estimate, units: Integers, resamples: int, seed: int, step: Step
) -> Resamples:
    """Refits to resamples of the units. One seed gives all models the same resamples."""
    random, count = np.random.default_rng(seed), units.max() + 1
    draws = random.multinomial(count, np.full(count, 1 / count), resamples).astype(float)
    if not objective.parameters:
        return Resamples(draws, np.zeros(resamples), np.empty((0, 2)))
    tallies = np.array([objective.tally(draw[units]) for draw in draws])
    sizes = draws @ np.bincount(units)

    def losses(points: Floats) -> Floats:
        return objective.loss(objective.totals(points, tallies, 1, seed), sizes)

    start = np.vstack([found.point, random.permutation(found.visited.within(30))[:_POINTS_TO_START_FROM]])
    near = refit(losses, start, random, 6, 128, stage(step, 0, 2))
    _, best = descend(objective, near.points, stage(step, 1, 2), tallies, tolerance=4 * _TOLERANCE)
    # Percentiles of few units, or of few resamples, lie too close together, as z does beside t.
    widening = critical_t(min(count, resamples)) / ndtri(0.975) * np.sqrt(count / (count - 1))
    # The symmetric interval (Hall 1988) reaches out on the side that a biased estimate's percentiles miss.
    reach = np.quantile(np.abs(best.points - found.point), 0.95, axis=0)
    offsets = np.vstack([np.quantile(best.points - found.point, [0.025, 0.975], axis=0), -reach, reach])
    # Resamples share the sample's accidents, which on jagged ground may favour one valley in all of them.
    tried = np.vstack([start, best.points, _along_spreads(objective, found.point)])
    plausible = tried[_likelihood_roots(objective, tried, found.point, units) <= critical_t(count)]
    held = np.vstack([found.point + widening * offsets, plausible]).clip(0, 1)
    ends = np.column_stack([held.min(axis=0), held.max(axis=0)])
    return Resamples(draws, losses(found.point[None])[0] - best.losses, ends)


def _along_spreads(objective: Objective, point: Floats) -> Floats:
    """The point with each spread moved over its scale. The search held them, and refits stay stuck at 0."""
    shares, axes = np.linspace(0, 1, 21), range(objective.model_dimensions, len(point))
    lines = np.tile(point, (len(axes), len(shares), 1))
    for line, axis in zip(lines, axes, strict=True):
        line[:, axis] = shares
    return lines.reshape(-1, len(point))


def profile(
    objective: Objective, found: Estimate, axis: int, units: Integers, step: Step
) -> tuple[Floats, Floats, Floats]:
    """Shares of one parameter's scale, the least loss at each, and the ends of the 95% interval."""
    offsets, valleys = np.geomspace(0.002, 0.3, 8), _best_along(found.visited, axis)
    grid = np.unique(
        np.clip(
            [*np.linspace(0, 1, 11), *(found.point[axis] + [0, *offsets, *-offsets]), *valleys[:, axis]], 0, 1
        )
    )
    nearest = valleys[np.abs(valleys[:, axis] - grid[:, None]).argmin(axis=1)]
    losses = objective.losses(1, 0)
    ends, least = np.tile(found.point, (len(grid), 1)), np.full(len(grid), np.inf)
    # Each value starts from the best of the search's valleys, and then from the best of the others' ends.
    rivals = np.vstack([found.point, found.visited.lowest_apart(11, 0.1, margin=10)])
    for done in range(2):
        starts = np.concatenate([np.tile(rivals, (len(grid), 1, 1)), nearest[:, None]], axis=1)
        starts[:, :, axis] = grid[:, None]
        table = losses(starts.reshape(-1, len(found.point))).reshape(len(grid), -1)
        if len(better := np.flatnonzero(table.min(axis=1) < least - _TOLERANCE)):
            chosen = starts[better, table.argmin(axis=1)[better]]
            _, bottoms = descend(
                objective, chosen, stage(step, done, 2), fixed_axis=axis, tolerance=_TOLERANCE
            )
            ends[better], least[better] = bottoms.points, bottoms.losses
        rivals = ends[least < least.min() + 10]
    roots = _likelihood_roots(objective, ends, ends[least.argmin()], units)
    low, high = _crossings(grid, roots, np.sqrt(critical_t(units.max() + 1) ** 2 + 2 * _roughness(least)))
    return grid, least, np.array([min(low, found.point[axis]), max(high, found.point[axis])])


def _roughness(losses: Floats) -> float:
    """Twice the most that a profile stands above its own values farther out: 0 for one smooth valley.

    On jagged ground, each value's descent misses the deepest spike by about so much. The factor was set
    by the coverage of simulated data.
    """
    rises, best = losses - losses.min(), losses.argmin()
    floor = np.concatenate(
        [np.minimum.accumulate(rises[:best]), np.minimum.accumulate(rises[best:][::-1])[::-1]]
    )
    return min(2 * float((rises - floor)[floor < _PLAUSIBLE].max()), _MOST_ROUGHNESS)


def _best_along(visited: Visited, axis: int) -> Floats:
    """The search's best point in each stretch of an axis, if plausible. A grid would miss narrow valleys."""
    points = visited.lowest(len(visited.within(_PLAUSIBLE)))
    _, firsts = np.unique((points[:, axis] * _STRETCHES).astype(int), return_index=True)
    best: Floats = points[firsts]
    return best


def _likelihood_roots(objective: Objective, points: Floats, best: Floats, units: Integers) -> Floats:
    """The root of each point's likelihood-ratio statistic against the best.

    Under a true model, a rise in loss has twice its size as its variance over units. If units vary more than
    that, as people do in a pooled fit, the statistic is divided by the excess: a design effect.
    """

    def by_unit(some: Floats) -> Floats:
        rows = (objective.row_losses(objective.row_terms(terms)) for terms in objective.terms_at(some))
        return np.array([np.bincount(units, row_losses) for row_losses in rows])

    batches = np.array_split(points, 1 + len(points) // _POINTS_AT_ONCE)
    rises = np.vstack([by_unit(batch) for batch in batches]) - by_unit(best[None])[0]
    totals, count = rises.sum(axis=1).clip(0), rises.shape[1]
    variances = count * rises.var(axis=1, ddof=1) if count > 1 else np.zeros(len(rises))
    design_effects = np.maximum(variances / np.maximum(2 * totals, 1e-12), 1)
    return np.asarray(np.sqrt(2 * totals / design_effects))


def _crossings(grid: Floats, roots: Floats, limit: float) -> list[float]:
    """Near a minimum the root is a straight line, so that is what to interpolate."""
    inside = np.flatnonzero(roots <= limit)
    return [
        np.interp(limit, roots[[last, beyond]], grid[[last, beyond]])
        if 0 <= beyond < len(grid)
        else grid[last]
        for last, beyond in ((inside[0], inside[0] - 1), (inside[-1], inside[-1] + 1))
    ]


def agreed(repeats: Sequence[Floats]) -> Floats | None:
    """The median ends of an interval that was found with several seeds, unless the seeds disagree."""
    ends: Floats = np.median(repeats, axis=0)
    allowed = max(_MOST_RELATIVE_DISAGREEMENT * (ends[1] - ends[0]), _NEGLIGIBLE_DISAGREEMENT)
    return ends if np.ptp(repeats, axis=0).max() <= allowed else None
