"""How far to trust a fit: resampling, profile likelihoods and cross-validation folds."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..errors import InputError
from ..models.learner import Floats
from .descent import descend
from .estimate import INTERVAL_DROP, Estimate, coarse_crowd, fine_crowd
from .objective import Integers, Objective
from .search import ISLAND_SIZE, Step, evolve, refit, scatter, stage
from .valleys import suits_descent

FOLDS = 5


@dataclass(frozen=True)
class Profile:
    """The best log-likelihood with one parameter held at each of `values`, and its 95% interval."""

    values: list[float]
    log_likelihoods: list[float]
    interval: tuple[float, float]


def _units(rows: pl.DataFrame, unit: str, purpose: str) -> Integers:
    if unit not in rows.columns or rows[unit].n_unique() < 2:
        raise InputError(f"{purpose} over {unit}s needs at least two of them.")
    return rows[unit].rank("dense").to_numpy().astype(np.intp) - 1


def folds(rows: pl.DataFrame, unit: str, seed: int) -> Integers:
    """Each row's fold: the `fold` column of item means that have one, else a random split of the units."""
    if (
        unit == "condition"
        and "participant" not in rows.columns
        and "fold" in rows.columns
        and not rows["fold"].has_nulls()
    ):
        return _units(rows, "fold", "Cross-validation")
    units = _units(rows, unit, "Cross-validation")
    shuffled: Integers = np.random.default_rng(seed).permutation(units.max() + 1)
    return shuffled[units] % FOLDS


def bootstrap(
    objective: Objective, found: Estimate, unit: str, resamples: int, seed: int, step: Step
) -> tuple[Floats, Floats]:
    """Parameter values and BIC refitted to each resample. One seed gives all models the same resamples."""
    units, random = _units(objective.rows, unit, "Resampling"), np.random.default_rng(seed)
    count = units.max() + 1
    draws = random.multinomial(count, np.full(count, 1 / count), resamples)
    tallies = np.array([objective.tally(draw[units]) for draw in draws])
    sizes, people = draws @ np.bincount(units).astype(float), fine_crowd(objective)
    size, rounds = (
        (48, 4) if objective.simulated else (256, int(np.clip(2_000_000 / objective.trials, 8, 60)))
    )
    plausible = found.visited.within(30)
    start = np.vstack(
        [found.point, random.permutation(plausible)[: size * (1 if objective.simulated else 8) - 1]]
    )

    def losses(points: Floats) -> Floats:
        return objective.loss(objective.totals(points, tallies, people, seed), sizes)

    if suits_descent(objective):
        _, best = descend(objective, start[losses(start).argmin(axis=0)], step, tallies)
    else:
        best = refit(losses, start, random, rounds, size, step)
    if objective.simulated:
        # The search's one crowd may be lucky or unlucky, and would be so for every resample alike.
        points, which = np.unique(best.points, axis=0, return_inverse=True)
        for at, point in enumerate(points):
            own = which.ravel() == at
            totals = objective.totals(point[None], tallies[own], 4 * people, int(random.integers(2**63)))
            best.losses[own] = objective.loss(totals[0], sizes[own])
    return objective.values_at(best.points), 2 * best.losses + len(found.point) * np.log(sizes)


def _descend_along(objective: Objective, found: Estimate, axis: int, grid: Floats, step: Step) -> Floats:
    """Outwards from the optimum, each descent starting where the nearest one so far ended."""
    ends, least = [found.point], np.empty(len(grid))
    for done, at in enumerate(np.abs(grid - found.point[axis]).argsort()):
        start = ends[np.abs(np.array(ends)[:, axis] - grid[at]).argmin()].copy()
        start[axis] = grid[at]
        _, end = descend(objective, start[None], stage(step, done, len(grid)), fixed_axis=axis)
        ends.append(end.best)
        least[at] = end.losses[0]
    return least


def _evolve_along(
    objective: Objective, found: Estimate, axis: int, grid: Floats, seed: int, step: Step
) -> Floats:
    dimensions, random = len(found.point), np.random.default_rng(seed)
    islands = 1 if objective.simulated or dimensions == 1 else 2
    start = scatter(random, islands * len(grid), ISLAND_SIZE, dimensions)
    start[::islands, 0] = found.point
    start[:, :, axis] = grid.repeat(islands)[:, None]
    losses = objective.losses(coarse_crowd(objective) * 2, seed)
    generations, tolerance = (4 * dimensions, 0.5) if objective.simulated else (30 * dimensions, 0.01)
    _, champions = evolve(losses, start, random, generations, tolerance, step)
    least: Floats = champions.losses.reshape(len(grid), islands).min(axis=1)
    return least


def profile(objective: Objective, found: Estimate, axis: int, seed: int, step: Step) -> Profile:
    costly = objective.simulated or suits_descent(objective)
    offsets = np.geomspace(0.01, 0.3, 5) if costly else np.geomspace(0.001, 0.3, 12)
    even = np.linspace(0, 1, 5 if costly else 21)
    grid = np.unique(np.clip([*even, *(found.point[axis] + [0, *offsets, *-offsets])], 0, 1))
    if suits_descent(objective):
        least = _descend_along(objective, found, axis, grid, step)
    else:
        least = _evolve_along(objective, found, axis, grid, seed, step)
    # Near a minimum the root of the rise is a straight line, so that is what to interpolate.
    rise, limit = np.sqrt(least - least.min()), np.sqrt(INTERVAL_DROP)
    inside = np.flatnonzero(rise <= limit)
    ends = [
        np.interp(limit, rise[[last, beyond]], grid[[last, beyond]])
        if 0 <= beyond < len(grid)
        else grid[last]
        for last, beyond in ((inside[0], inside[0] - 1), (inside[-1], inside[-1] + 1))
    ]
    parameter = objective.parameters[axis]
    low, high = parameter.at(np.array(ends)).tolist()
    return Profile(parameter.at(grid).tolist(), (-least).tolist(), (low, high))
