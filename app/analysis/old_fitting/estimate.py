"""The best parameters for one objective, and how well they do."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...models.learner import Floats
from .descent import curvature_at, descend
from .emulator import settle
from .objective import Objective
from .search import ISLAND_SIZE, Step, Visited, evolve, scatter, slabs, stage
from .valleys import explore, suits_descent

INTERVAL_DROP = 1.92
"""The fall in log-likelihood that bounds a 95% interval: half of chi-squared with one degree of freedom."""

_WANTED_ERROR = 0.2
_WORTH_ANOTHER_SEARCH = 0.05
_BATCHES = 16
_ROWS_IN_A_SAMPLE = 1400


@dataclass(frozen=True)
class Estimate:
    point: Floats
    visited: Visited
    evaluations: int


class Score(NamedTuple):
    """Each outcome's term, and the standard error that simulation leaves in the loss."""

    terms: Floats
    total: float
    error: float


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


def estimate(objective: Objective, seed: int, step: Step) -> Estimate:
    if objective.spreads:
        return _estimate_with_spreads(objective, objective.spreads.rough_predictions, seed, step)
    if not objective.parameters:
        nowhere = np.empty((1, 0))
        losses = objective.losses(coarse_crowd(objective), seed)(nowhere)
        return Estimate(nowhere[0], Visited(nowhere, losses), 1)
    return (_estimate_simulated if objective.simulated else _estimate_exact)(objective, seed, step)


def _estimate_with_spreads(
    objective: Objective, rough: Floats, seed: int, step: Step, searches: int = 3
) -> Estimate:
    """The spreads hardly move the model's optimum, so the search holds them, and they are refined after."""
    spreads = _best_spreads(objective, rough)
    found = estimate(objective.holding_spreads(spreads), seed, step)
    tried = np.hstack([found.visited.points, np.tile(spreads, (len(found.visited.points), 1))])
    visited, point = Visited(tried, found.visited.losses), np.concatenate([found.point, spreads])
    if objective.simulated:
        predictions = objective.predict(objective.values_at(point[None]), 4 * fine_crowd(objective), seed)[0]
        return Estimate(
            np.concatenate([found.point, _best_spreads(objective, predictions)]), visited, found.evaluations
        )
    starts = np.vstack([point, visited.lowest_apart(4, 0.05, margin=1)[1:]])
    refined, _ = descend(objective, starts, lambda _: None, race=True)
    found = _onto_bounds(objective, Visited.of([visited, refined]))
    # A descent cannot leave a spread of 0, where the loss is level, though the model's errors may need one.
    predictions = objective.predict(objective.values_at(found.point[None]), 1, seed)[0]
    afresh = np.concatenate(
        [found.point[: objective.model_dimensions], _best_spreads(objective, predictions)]
    )
    before, after = objective.losses(1, seed)(np.array([found.point, afresh]))
    if searches > 1 and after < before - _WORTH_ANOTHER_SEARCH:
        return _estimate_with_spreads(objective, predictions, seed, lambda _: None, searches - 1)
    return found


def _best_spreads(objective: Objective, predictions: Floats) -> Floats:
    of_spreads = objective.holding_predictions(predictions)
    start = np.array([[each.share_of(np.array(each.default)) for each in of_spreads.parameters]])
    return descend(of_spreads, start, lambda _: None, tolerance=1e-4)[1].best


def _estimate_simulated(objective: Objective, seed: int, step: Step) -> Estimate:
    """A coarse search with a small crowd and few orders, then a closer look at each good valley."""
    dimensions, random = len(objective.parameters), np.random.default_rng(seed)
    some = objective.narrowed(_ROWS_IN_A_SAMPLE)
    if dimensions == 2:  # The built-in learners with two parameters have a single valley.
        start, fences = scatter(random, 1, ISLAND_SIZE, 2), None
    else:
        low, high = fences = slabs(dimensions)
        start = low + (high - low) * scatter(random, len(low), ISLAND_SIZE // 2, dimensions)
    coarse = some.losses(coarse_crowd(some), seed)
    visited, champions = evolve(coarse, start, random, 8, 2, stage(step, 0, 2), fences)
    valleys = champions.lowest_apart(2, 0.15, margin=15)
    people = crowd(objective, 900_000 / dimensions, 128, 4096)
    settled = [
        settle(objective, valley, visited, people, random, stage(stage(step, 1, 2), done, len(valleys)))
        for done, valley in enumerate(valleys)
    ]
    points = np.array([point for point, _ in settled])
    best = objective.losses(16 * people, seed + 1)(points).argmin() if len(points) > 1 else 0
    evaluations = len(visited.losses) + sum(len(around.losses) for _, around in settled)
    return Estimate(points[best], visited if some is objective else settled[best][1], evaluations)


def _estimate_exact(objective: Objective, seed: int, step: Step) -> Estimate:
    return _onto_bounds(objective, explore(objective, np.random.default_rng(seed), step))


def _onto_bounds(objective: Objective, visited: Visited) -> Estimate:
    """A search only ever nears a bound, so the best point is moved onto any that is as good."""
    point, least, losses = visited.best, visited.losses.min(), objective.losses(1, 0)
    for axis in range(len(point)):
        snapped = point.copy()
        snapped[axis] = round(point[axis])
        if abs(snapped[axis] - point[axis]) < 0.1 and (loss := losses(snapped[None])[0]) <= least + 1e-6:
            point, least = snapped, loss
    return Estimate(point, visited, len(visited.losses))


def score(objective: Objective, point: Floats, seed: int, people: int | None = None) -> Score:
    """The terms at a point.

    A simulated learner gets fresh random numbers, so a lucky search flatters nothing, and a crowd that
    grows until the error is small or the budget is spent.
    """
    values, tally, rows = objective.values_at(point[None]), objective.tally(), objective.rows.height
    if not objective.simulated:
        terms = objective.terms_at(point[None])[0]
        return Score(terms, float(terms @ tally), 0.0)
    random = np.random.default_rng([seed, 1])
    most = (people or crowd(objective, 300_000_000, 8192, 4_000_000)) // _BATCHES or 1
    sums, done, wanted = np.zeros(1), 0, most if people else min(most, fine_crowd(objective) // 2)
    while True:
        seeds = random.integers(2**63, size=_BATCHES).tolist()
        sums = sums + (wanted - done) * np.concatenate(
            [objective.predict(values, wanted - done, s) for s in seeds]
        )
        done, whole = wanted, sums.sum(axis=0)
        # The whole crowd first, then a jackknife over its batches.
        means = np.vstack([whole / _BATCHES, (whole - sums) / (_BATCHES - 1)]) / done
        each = objective.terms(means, values.repeat(len(means), axis=0))
        error = float(objective.loss(each[1:] @ tally, rows).std() * np.sqrt(_BATCHES - 1))
        wanted = min(most, int(done * np.clip((error / _WANTED_ERROR) ** 2, 1.3, 4)))
        if error <= _WANTED_ERROR or done >= most:
            # Noise in a prediction makes its score worse on average, by an amount that the jackknife shows.
            terms = each[0] - (_BATCHES - 1) * (each[1:].mean(axis=0) - each[0])
            return Score(terms, max(0.0, float(terms @ tally)), error)


def held_out_terms(tested: Objective, point: Floats, seed: int, people: int | None = None) -> Floats:
    """Each row's term, at a point that was fitted to other rows."""
    return tested.row_terms(score(tested, point, seed, people or 16 * fine_crowd(tested)).terms)


def doubts(objective: Objective, found: Estimate, seed: int) -> tuple[list[str], list[str]]:
    """The parameters that sit on a bound, and those that fit as well over most of their range."""
    dimensions = len(found.point)
    lines = np.tile(found.point, (dimensions, 11, 1))
    for axis in range(dimensions):
        lines[axis, :, axis] = np.linspace(0, 1, 11)
    probes = np.vstack([found.point, lines.reshape(11 * dimensions, dimensions)])
    probed = Visited(probes, objective.losses(coarse_crowd(objective), seed)(probes))
    # A simulated learner's two sets of losses come from different crowds, so each has its own best.
    spans = np.ptp(np.vstack([each.within(INTERVAL_DROP) for each in (found.visited, probed)]), axis=0)
    if suits_descent(objective):
        spans = np.maximum(spans, _spans_by_curvature(objective, found.point))
    names = [parameter.name for parameter in objective.parameters]
    on_bound = [name for name, at in zip(names, found.point, strict=True) if min(at, 1 - at) < 0.002]
    return on_bound, [name for name, span in zip(names, spans, strict=True) if span > 0.6]


def _spans_by_curvature(objective: Objective, point: Floats) -> Floats:
    """The widths of normal 95% intervals. They show parameters that make up for each other exactly."""
    point = point.clip(0.01, 0.99)  # Some scales are flat at a bound.
    shares = np.linspace(0, 1, 201)
    scales = objective.values_at(np.tile(shares[:, None], len(point)))
    values, nudged = objective.values_at(np.array([point, point + 1e-6]))
    stretch = (nudged - values) / 1e-6
    # The bounds count as a little knowledge, or one free parameter would make all its partners look free.
    known = curvature_at(objective, point) / np.outer(stretch, stretch) + np.diag(
        4 / np.ptp(scales, axis=0) ** 2
    )
    reach = np.sqrt(2 * INTERVAL_DROP * np.diag(np.linalg.inv(known)))
    ends = np.array([values - reach, values + reach])
    return np.array([np.ptp(np.interp(ends[:, axis], scales[:, axis], shares)) for axis in range(len(point))])
