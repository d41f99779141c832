"""The best parameters for one objective. `fit`, `recover` and the report all find them here."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from ...models.learner import Floats
from . import simulations
from .emulator import Region, refine, region_around
from .loss import FixedPredictions
from .objective import Objective, OnProgress, Visited, part_of, unwatched
from .search import LOCAL_METHOD, USUAL_WORK, evolve, local_search, search

SIMULATED_METHOD = "differential evolution on common random numbers, then SLSQP on a Gaussian process"

_COST_OF_A_COARSE_SEARCH = 2_500
_WIDTH_AROUND_A_START = 0.05


@dataclass(frozen=True)
class Estimate:
    point: Floats
    method: str
    visited: Visited
    evaluations: int
    smooth: Objective
    """The objective itself or, for a simulated learner, a stand-in that is good near `point`."""


def estimate(
    objective: Objective,
    seed: int = 0,
    *,
    start: Floats | None = None,
    quick: bool = False,
    on_progress: OnProgress = unwatched,
) -> Estimate:
    """The maximum-likelihood point: the nearest to `start` if that is given, and else the best of all.

    A `quick` search makes no restarts, and a quarter of the simulations.
    """
    random = np.random.default_rng(seed)
    # Between their small jobs, BLAS's threads would spin on the cores that the learner needs.
    with threadpool_limits(1, "blas"):
        if not objective.dimensions:
            nowhere = Visited(np.empty((1, 0)), np.zeros(1))
            return Estimate(nowhere.best, "nothing to search", nowhere, 1, objective)
        if objective.loss.simulated:
            return _estimate_simulated(objective, start, quick, random, on_progress)
        if start is None:
            visited, _, method = search(objective, random, 0 if quick else USUAL_WORK, on_progress)
        else:
            visited, method = (
                local_search(objective, start, on_progress),
                f"{LOCAL_METHOD} from a given start",
            )
        return Estimate(_onto_bounds(objective, visited), method, visited, len(visited.losses), objective)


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
        regions = [region_around(optimum, coarse) for optimum in optima]
        point[own] = optima[0]
        point, _ = _with_best_spreads(objective, point, seed)
    else:
        coarse = Visited(np.empty((0, own.sum())), np.empty(0))
        regions = [Region(point[own], _WIDTH_AROUND_A_START**2 * np.eye(own.sum()))]
    of_learner = holding_spreads(objective, point)
    count = simulations.for_refining(objective.loss, of_learner.dimensions) // (4 if quick else 1)
    refined = [
        refine(of_learner, region, count, random, part_of(part_of(on_progress, 1, 2), done, len(regions)))
        for done, region in enumerate(regions)
    ]
    best = refined[0]
    if len(refined) > 1:
        best = refined[
            of_learner.losses(np.array([each.point for each in refined]), 16 * count, seed).argmin()
        ]
    point[own] = best.point
    point, _ = _with_best_spreads(objective, point, seed)
    tried = np.tile(point, (len(best.visited.points), 1))
    tried[:, own] = best.visited.points
    return Estimate(
        point,
        SIMULATED_METHOD if start is None else f"{LOCAL_METHOD} on a Gaussian process, from a given start",
        Visited(tried, best.visited.losses),
        len(coarse.losses) + sum(len(each.visited.losses) for each in refined),
        objective.on(best.emulator),
    )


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
    restarts = 1 if quick or some.dimensions <= 2 else 2 if some.loss.filtered else 4
    runs = []
    for done in range(restarts):
        on_progress(done / restarts)
        runs.append(
            evolve(
                lambda points: some.losses(points, count, seed),
                some.dimensions,
                random,
                scattered=16 * some.dimensions,
                generations=8,
                tolerance=2,
            )
        )
    ends = Visited(np.array([run.best for run in runs]), np.array([run.losses.min() for run in runs]))
    return Visited.of(runs), ends.lowest_apart(1 if some.loss.filtered else 2, distance=0.15, margin=15)
