"""The best parameters for one objective. `fit`, `recover` and the report all find them here."""

from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from ...models.learner import Floats
from . import simulations
from .emulator import FROM_AFAR, FROM_NEAR, Refined, Region, refine, region_around
from .extending import extend
from .loss import FixedPredictions
from .objective import Objective, OnProgress, Visited, part_of, unwatched
from .search import LOCAL_METHOD, USUAL_WORK, evolve, local_search, one_blas_thread, search

SIMULATED_METHOD = "differential evolution on common random numbers, then SLSQP on a Gaussian process"

_COST_OF_A_COARSE_SEARCH, _LEAST_COST_TO_REFINE, _MOST_COST_TO_REFINE = 2_500, 12_000, 200_000
_WIDTH_AROUND_A_START = 0.08


@dataclass(frozen=True)
class Estimate:
    point: Floats
    method: str
    visited: Visited
    evaluations: int
    smooth: Objective
    """The objective itself or, for a simulated learner, a stand-in that is good near `point`."""
    resolution: Floats | None = None
    """A covariance of points. Over smaller distances than that, a stand-in's curvature is mostly noise."""


@one_blas_thread()
def estimate(
    objective: Objective,
    seed: int = 0,
    *,
    start: Floats | None = None,
    quick: bool = False,
    on_progress: OnProgress = unwatched,
) -> Estimate:
    """The maximum-likelihood point: the nearest to `start` if that is given, and else the best of all.

    A `quick` search makes no restarts, stops sooner, and runs fewer simulations.
    """
    if not objective.dimensions:
        nowhere = Visited(np.empty((1, 0)), np.zeros(1))
        return Estimate(nowhere.best, "nothing to search", nowhere, 1, objective)
    random = np.random.default_rng(seed)
    if objective.loss.simulated:
        return _estimate_simulated(objective, start, quick, random, on_progress)
    if start is None:
        visited, _, method, evaluations = search(objective, random, 0 if quick else USUAL_WORK, on_progress)
    else:
        visited = local_search(objective, start, on_progress, least_tolerance=0.05 if quick else 1e-5)
        method, evaluations = f"{LOCAL_METHOD} from a given start", len(visited.losses)
    point = visited.best if quick else _onto_bounds(objective, visited)
    return Estimate(point, method, visited, evaluations, objective)


def _onto_bounds(objective: Objective, visited: Visited) -> Floats:
    """A search only ever nears a bound, so the best point is moved onto any that is as good."""
    point, as_good = visited.best, visited.losses.min() + 1e-6
    for axis in np.flatnonzero(np.abs(point - point.round()) < 0.01):
        moved = point.copy()
        moved[axis] = round(point[axis])
        if objective.losses(moved[None])[0] <= as_good:
            point = moved
    return point


def _estimate_simulated(
    objective: Objective,
    start: Floats | None,
    quick: bool,
    random: np.random.Generator,
    on_progress: OnProgress,
) -> Estimate:
    """The spreads change no prediction, so they are held while the learner is simulated, and fitted apart."""
    own, seed = ~objective.spread_axes, int(random.integers(2**62))
    point = objective.point_of({}) if start is None else start.copy()
    if not own.any():
        point, smooth = _with_best_spreads(objective, point, seed)
        return Estimate(point, LOCAL_METHOD, Visited(point[None], smooth.losses(point[None])), 1, smooth)
    if start is None:
        coarse, optima = _coarse_search(
            holding_spreads(objective, point), quick, random, part_of(on_progress, 0, 2)
        )
        # Few simulations favour rules with little noise and may be well off, so look widely if possible.
        width = 0.15 if own.sum() <= 2 or objective.loss.filtered else 0.03
        regions, evaluations = [region_around(each, coarse, width) for each in optima], len(coarse.losses)
        point[own] = optima[0]
        point, _ = _with_best_spreads(objective, point, seed)
    else:
        regions, evaluations = [Region(point[own], _WIDTH_AROUND_A_START**2 * np.eye(own.sum()))], 0
    of_learner = holding_spreads(objective, point)
    best = _best_refined(of_learner, regions, quick, random, part_of(on_progress, 1, 2))
    point[own] = best.region.centre
    point, _ = _with_best_spreads(objective, point, seed)
    tried = np.tile(point, (len(best.visited.points), 1))
    tried[:, own] = best.visited.points
    resolution = np.zeros((len(point), len(point)))
    resolution[np.ix_(own, own)] = best.region.covariance
    return Estimate(
        point,
        SIMULATED_METHOD if start is None else f"{LOCAL_METHOD} on a Gaussian process, from a given start",
        Visited(tried, best.visited.losses),
        evaluations + len(tried),
        objective.on(best.emulator),
        resolution,
    )


def _best_refined(
    objective: Objective,
    regions: list[Region],
    quick: bool,
    random: np.random.Generator,
    on_progress: OnProgress,
) -> Refined:
    """A filter runs for every participant, so with many of them most of the way is gone on a subsample."""
    loss = objective.loss
    count = simulations.for_refining(loss, objective.dimensions) // (4 if quick else 1)
    some = objective.subsample(max(_LEAST_COST_TO_REFINE, loss.cost // 25)) if loss.filtered else None
    refined = []
    for done, region in enumerate(regions):
        step = partial(refine, simulations=count, random=random)
        watcher = part_of(on_progress, done, len(regions))
        if some:
            near = step(some, region, FROM_AFAR, on_progress=part_of(watcher, 0, 2))
            if loss.cost > _MOST_COST_TO_REFINE:
                refined.append(extend(objective, near, simulations=count, random=random))
            else:
                refined.append(step(objective, near.region, FROM_NEAR, on_progress=part_of(watcher, 1, 2)))
        else:
            refined.append(step(objective, region, FROM_NEAR if quick else FROM_AFAR, on_progress=watcher))
    if len(refined) == 1:
        return refined[0]
    optima = np.array([each.region.centre for each in refined])
    return refined[objective.losses(optima, 16 * count, int(random.integers(2**62))).argmin()]


def holding_spreads(objective: Objective, point: Floats) -> Objective:
    """As a function of the learner's own parameters, with the spreads as they are at this point."""
    params = objective.params_at(point)
    return objective.holding({each.name: params[each.name] for each in objective.loss.spreads})


def _with_best_spreads(objective: Objective, point: Floats, seed: int) -> tuple[Floats, Objective]:
    """The point with its spreads refitted, and the objective with the predictions that are made there."""
    if not objective.spread_axes.any():
        return point, objective
    loss, params = objective.loss, objective.params_at(point)
    predictions = loss.predict(objective.values_at(point[None]), simulations.for_one_prediction(loss), seed)
    smooth = objective.on(FixedPredictions(loss, predictions[0]))
    of_spreads = smooth.holding(
        {each.name: params[each.name] for each in loss.parameters if each not in loss.spreads}
    )
    best = _onto_bounds(of_spreads, local_search(of_spreads, of_spreads.point_of({})))
    refitted = point.copy()
    refitted[objective.spread_axes] = best
    return refitted, smooth


def _coarse_search(
    objective: Objective, quick: bool, random: np.random.Generator, on_progress: OnProgress
) -> tuple[Visited, Floats]:
    """Short runs with few simulations and few participants, and their best one or two different ends."""
    some = objective.subsample(_COST_OF_A_COARSE_SEARCH) or objective
    count, seed = simulations.for_coarse_search(some.loss), int(random.integers(2**62))
    # The built-in learners with two parameters of their own have a single optimum.
    one_run = quick or some.dimensions <= 2 or some.loss.filtered
    boxes = [None] if one_run else _quarters_of_each_axis(some.dimensions)
    runs = []
    for done, bounds in enumerate(boxes):
        on_progress(done / len(boxes))
        runs.append(
            evolve(
                lambda points: some.losses(points, count, seed),
                some.dimensions,
                random,
                scattered=16 * some.dimensions if one_run else 8,
                generations=8,
                tolerance=2,
                bounds=bounds,
            )
        )
    ends = Visited(np.array([run.best for run in runs]), np.array([run.losses.min() for run in runs]))
    return Visited.of(runs), ends.lowest_apart(2, distance=0.15, margin=15)


def _quarters_of_each_axis(dimensions: int) -> list[tuple[Floats, Floats]]:
    """Bounds for runs that are kept apart, so that one wide optimum cannot draw them all."""
    boxes: list[tuple[Floats, Floats]] = []
    for axis, quarter in product(range(dimensions), range(4)):
        low, high = np.zeros(dimensions), np.ones(dimensions)
        low[axis], high[axis] = quarter / 4, (quarter + 1) / 4
        boxes.append((low, high))
    return boxes
