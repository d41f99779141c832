"""The best parameters for one objective, and how well they do."""

from dataclasses import dataclass

import numpy as np

from ..models.learner import Floats
from .descent import descend_from_many, suits_descent
from .emulator import settle
from .objective import Objective
from .search import Step, Visited, evolve, scatter, slabs

INTERVAL_DROP = 1.92
"""The fall in log-likelihood that bounds a 95% interval: half of chi-squared with one degree of freedom."""

_WANTED_ERROR = 0.16
_BATCHES = 16


@dataclass(frozen=True)
class Estimate:
    point: Floats
    visited: Visited
    evaluations: int


def crowd(objective: Objective, trials: float, least: int, most: int) -> int:
    """How many people to simulate for a budget of trials."""
    if not objective.squared:  # Few responses feel little of the simulation's noise.
        most = max(least, most * min(objective.rows.height, 2000) // 2000)
    if objective.trials > 100 * objective.rows.height:  # A slow rule, or very long training.
        least = min(most, least // 8)
    return int(np.clip(trials / objective.trials, least, most))


def coarse_crowd(objective: Objective) -> int:
    return crowd(objective, 75_000, 64, 512)


def fine_crowd(objective: Objective) -> int:
    return crowd(objective, 600_000, 256, 4096)


def population_size(dimensions: int) -> int:
    return 8 * max(2, dimensions)


def estimate(objective: Objective, seed: int, step: Step) -> Estimate:
    if not objective.parameters:
        nowhere = np.empty((1, 0))
        return Estimate(
            nowhere[0], Visited(nowhere, objective.losses(coarse_crowd(objective))(nowhere, seed)), 1
        )
    return (_estimate_simulated if objective.simulated else _estimate_exact)(objective, seed, step)


def _estimate_simulated(objective: Objective, seed: int, step: Step) -> Estimate:
    """A coarse search with a small crowd, then a closer look at each good valley that it found."""
    dimensions, random = len(objective.parameters), np.random.default_rng(seed)
    coarse, people = objective.losses(coarse_crowd(objective)), fine_crowd(objective)
    # One island is enough for the built-in learners with two parameters, which have a single valley.
    start = (
        scatter(random, 1, 16, 2) if dimensions == 2 else slabs(random, max(8, 4 * dimensions), dimensions)
    )
    visited, champions = evolve(
        lambda points: coarse(points, seed), start, random, 6 * dimensions, 0.5, lambda done: step(done / 2)
    )
    valleys: list[Floats] = []
    for point in champions.points[champions.losses.argsort()][: len(champions.within(15))]:
        if len(valleys) < 2 and all(np.linalg.norm(point - valley) > 0.15 for valley in valleys):
            valleys.append(point)
    settled = [
        settle(objective, valley, visited, people, random, lambda done: step((1 + done) / 2))
        for valley in valleys
    ]
    points = np.array([point for point, _ in settled])
    best = objective.losses(16 * people)(points, seed + 1).argmin() if len(points) > 1 else 0
    return Estimate(points[best], visited, len(visited.losses) + sum(count for _, count in settled))


def _estimate_exact(objective: Objective, seed: int, step: Step) -> Estimate:
    dimensions, random, losses = len(objective.parameters), np.random.default_rng(seed), objective.losses(1)
    if suits_descent(objective):
        visited = descend_from_many(objective, random, step)
    else:
        # Many different orders average the jagged surface of each one smooth, and then few islands will do.
        islands = int(np.clip(300_000 / objective.trials / dimensions**2, 3, 24))
        start = scatter(random, islands, population_size(dimensions), dimensions)
        visited, _ = evolve(lambda x: losses(x, seed), start, random, 50 * dimensions, 0.002, step)
    point, least = visited.best, visited.losses.min()
    for axis in range(dimensions):
        snapped = point.copy()
        snapped[axis] = round(point[axis])
        if (
            abs(snapped[axis] - point[axis]) < 0.1
            and (loss := losses(snapped[None], seed)[0]) <= least + 1e-6
        ):
            point, least = snapped, loss
    return Estimate(point, visited, len(visited.losses))


def score(objective: Objective, point: Floats, seed: int, people: int | None = None) -> tuple[float, float]:
    """The summed terms at a point, and the standard error that simulation leaves in the loss.

    A simulated learner gets fresh random numbers, so a lucky search flatters nothing, and a crowd that
    grows until the error is small or the budget is spent.
    """
    values, tally, rows = objective.values_at(point[None]), objective.tally(), objective.rows.height
    if not objective.simulated:
        return float(objective.totals(point[None], tally, 1, seed)[0]), 0.0
    random = np.random.default_rng([seed, 1])
    most = (people or crowd(objective, 400_000_000, 8192, 4_000_000)) // _BATCHES or 1
    sums, done, wanted = np.zeros(1), 0, most if people else min(most, fine_crowd(objective) // 2)
    while True:
        seeds = random.integers(2**63, size=_BATCHES).tolist()
        sums = sums + (wanted - done) * np.concatenate(
            [objective.predict(values, wanted - done, s) for s in seeds]
        )
        done, whole = wanted, sums.sum(axis=0)
        # The whole crowd first, then a jackknife over its batches.
        means = np.vstack([whole / _BATCHES, (whole - sums) / (_BATCHES - 1)]) / done
        totals = objective.terms(means, values.repeat(len(means), axis=0)) @ tally
        error = float(objective.loss(totals[1:], rows).std() * np.sqrt(_BATCHES - 1))
        wanted = min(most, int(done * max(1.3, (error / _WANTED_ERROR) ** 2)))
        if error <= _WANTED_ERROR * 1.25 or done >= most:
            return float(totals[0]), error


def doubts(objective: Objective, found: Estimate, seed: int) -> tuple[list[str], list[str]]:
    """The parameters that sit on a bound, and those that fit as well over most of their range."""
    dimensions = len(found.point)
    lines = np.tile(found.point, (dimensions, 11, 1))
    for axis in range(dimensions):
        lines[axis, :, axis] = np.linspace(0, 1, 11)
    probes = np.vstack([found.point, lines.reshape(11 * dimensions, dimensions)])
    losses = objective.losses(coarse_crowd(objective))(probes, seed)
    tried = Visited(np.vstack([found.visited.points, probes]), np.concatenate([found.visited.losses, losses]))
    spans = np.ptp(tried.within(INTERVAL_DROP), axis=0)
    names = [parameter.name for parameter in objective.parameters]
    on_bound = [name for name, at in zip(names, found.point, strict=True) if min(at, 1 - at) < 0.002]
    return on_bound, [name for name, span in zip(names, spans, strict=True) if span > 0.6]
