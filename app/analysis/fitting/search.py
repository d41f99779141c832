"""The search for the least loss, by SciPy: differential evolution with restarts, each finished by SLSQP."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, differential_evolution, minimize
from threadpoolctl import ThreadpoolController

from ...models.learner import Floats
from .objective import Objective, OnProgress, Visited, part_of, unwatched

GLOBAL_METHOD = "differential evolution with restarts, then SLSQP"
LOCAL_METHOD = "SLSQP"
MOST_DIMENSIONS_TO_EVOLVE = 12

USUAL_WORK = 25_000_000
"""What restarts may cost, in trials of a compiled learner: about two seconds."""

_LIBRARIES = ThreadpoolController()
_MOST_RUNS, _ENOUGH_AGREEING_RUNS, _SAME_LOSS = 16, 4, 0.01
_SCIPY_COST = 150  # Its own work for each point, in the same trials.
_EVALUATIONS_PER_DIMENSION = 220
_LEAST_COST_TO_EVOLVE, _LEAST_COST_TO_DESCEND, _SUBSAMPLING = 3_000, 100_000, 10
_ITERATIONS_OF_EACH_ROUND = (6, 12, 24, 48, 48)
_CLEAR_OF_BOUNDS = 1e-4  # Some scales are flat at a bound, and a gradient could never lead back from there.


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Between their small jobs, BLAS's threads would spin on the cores that the learner needs."""
    with _LIBRARIES.limit(limits=1, user_api="blas"):
        yield


class Search(NamedTuple):
    """Every point that was tried, and the local optima among them."""

    visited: Visited
    optima: Visited
    method: str
    evaluations: int
    """Points on a subsample count too."""


def search(objective: Objective, random: np.random.Generator, work: float, on_progress: OnProgress) -> Search:
    """Minimises an exact loss.

    With many parameters a global search would be wasted, so it goes downhill from their defaults. With
    many participants it is first made on a tenth of them, whose optima are the starts for all.
    """
    is_global = objective.dimensions <= MOST_DIMENSIONS_TO_EVOLVE
    least_cost = _LEAST_COST_TO_EVOLVE if is_global else _LEAST_COST_TO_DESCEND
    starts, method = objective.start_at({})[None], f"{LOCAL_METHOD} from the defaults"
    evaluations = 0
    if some := objective.subsample(max(least_cost, objective.loss.cost // _SUBSAMPLING)):
        rough = search(some, random, work, part_of(on_progress, 0, 2))
        starts = np.vstack([rough.optima.points, starts])
        method, evaluations = rough.method, rough.evaluations
        on_progress = part_of(on_progress, 1, 2)
    elif is_global:
        return _with_restarts(objective, random, work, on_progress)
    affordable = int(np.clip(work / objective.loss.cost / 32, 1, 4)) if is_global else 1
    starts = Visited(starts, objective.losses(starts)).lowest_apart(affordable, distance=0.1)
    runs = [
        local_search(objective, start, part_of(on_progress, done, len(starts)))
        for done, start in enumerate(starts)
    ]
    return _result(runs, method, evaluations)


def _with_restarts(
    objective: Objective, random: np.random.Generator, work: float, on_progress: OnProgress
) -> Search:
    """Runs go on until several agree on the best loss, which on jagged ground takes longer."""
    run_cost = (objective.loss.cost + _SCIPY_COST) * _EVALUATIONS_PER_DIMENSION * objective.dimensions
    most = int(np.clip(work / run_cost, 1, _MOST_RUNS))
    least = min(work / run_cost / 4, 3 * objective.dimensions)
    runs: list[Visited] = []
    while len(runs) < most:
        on_progress(len(runs) / most)
        evolved = evolve(objective.losses, objective.dimensions, random)
        runs.append(Visited.of([evolved, local_search(objective, evolved.best)]))
        if len(runs) >= least and len(_ends(runs).within(_SAME_LOSS)) >= _ENOUGH_AGREEING_RUNS:
            break
    return _result(runs, GLOBAL_METHOD)


def _result(runs: list[Visited], method: str, earlier_evaluations: int = 0) -> Search:
    visited = Visited.of(runs)
    return Search(visited, _ends(runs), method, earlier_evaluations + len(visited.losses))


def _ends(runs: list[Visited]) -> Visited:
    return Visited(np.array([run.best for run in runs]), np.array([run.losses.min() for run in runs]))


def evolve(
    losses: Callable[[Floats], Floats],
    dimensions: int,
    random: np.random.Generator,
    *,
    scattered: int = 256,
    generations: int = 25,
    tolerance: float = 0.5,
    bounds: tuple[Floats, Floats] | None = None,
) -> Visited:
    """One run of differential evolution, whose first population is the best of some `scattered` points."""
    low, high = bounds or (np.zeros(dimensions), np.ones(dimensions))
    points = low + (high - low) * latin_hypercube(random, scattered, dimensions)
    visited = [Visited(points, losses(points))]

    def of_population(columns: Floats) -> Any:
        visited.append(Visited(columns.T.copy(), losses(columns.T)))
        return visited[-1].losses.copy()

    differential_evolution(
        of_population,
        bounds=Bounds(low, high),
        init=visited[0].lowest(16 if dimensions <= 6 else 24),
        maxiter=generations,
        recombination=0.9,
        tol=0,
        atol=tolerance,
        polish=False,
        vectorized=True,
        updating="deferred",
        rng=random,
    )
    return Visited.of(visited)


def local_search(
    objective: Objective,
    start: Floats,
    on_progress: OnProgress = unwatched,
    *,
    bounds: tuple[Floats | float, Floats | float] = (0.0, 1.0),
    least_tolerance: float = 1e-5,
) -> Visited:
    """The points on the way downhill from `start`, which stay within `bounds`."""
    low, high = np.maximum(bounds[0], _CLEAR_OF_BOUNDS), np.minimum(bounds[1], 1 - _CLEAR_OF_BOUNDS)
    tolerance = float(np.clip(objective.loss.cost * 2e-8, least_tolerance, 0.05))
    point, rounds = start.clip(low, high), list[Visited]()
    for iterations in _ITERATIONS_OF_EACH_ROUND:
        on_progress(len(rounds) / len(_ITERATIONS_OF_EACH_ROUND))
        rounds.append(_preconditioned_slsqp(objective, point, low, high, iterations, tolerance))
        point = rounds[-1].best.clip(low, high)
        if rounds[-1].losses[0] - rounds[-1].losses.min() < 10 * tolerance:
            break
    return Visited.of(rounds)


def _preconditioned_slsqp(
    objective: Objective, start: Floats, low: Floats, high: Floats, iterations: int, tolerance: float
) -> Visited:
    """SLSQP begins by taking the Hessian for the identity, so it works in coordinates in which that is so.

    That is a third quicker than L-BFGS-B, whose bounds could not be turned with the axes.
    """
    at_start = objective.derivatives(start[None])
    curvatures, directions = np.linalg.eigh(at_start.curvatures[0])
    # The damping keeps the first step inside the cube, even along a direction with no curvature.
    damping = max(10.0, float(np.linalg.norm(at_start.gradients)))
    to_cube = directions / np.sqrt(curvatures.clip(0) + damping)
    visited = [Visited(start[None], at_start.losses)]

    def loss_and_gradient(offset: Floats) -> tuple[float, Floats]:
        here = at_start
        if offset.any():
            point = (start + to_cube @ offset).clip(0, 1)[None]
            here = objective.derivatives(point)
            visited.append(Visited(point, here.losses))
        return here.losses[0], here.gradients[0] @ to_cube

    minimize(
        loss_and_gradient,
        np.zeros(len(start)),
        method="SLSQP",
        jac=True,
        constraints=LinearConstraint(to_cube, low - start, high - start),
        options={"ftol": tolerance, "maxiter": iterations},
    )
    return Visited.of(visited)


def latin_hypercube(random: np.random.Generator, size: int, dimensions: int) -> Floats:
    """Random points, with one in each of `size` equal stretches of every axis."""
    ranks = random.random((size, dimensions)).argsort(axis=0)
    return (ranks + random.random(ranks.shape)) / size


def minimize_together(
    losses: Callable[[Floats], Floats],
    starts: Floats,
    random: np.random.Generator,
    *,
    rounds: int,
    size: int,
    on_progress: OnProgress = unwatched,
) -> Visited:
    """The best point and least loss of many like problems, for which `losses` gives a column each.

    It is differential evolution with each problem's best point as the population. Every one of a round's
    `size` proposals is scored for all the problems, so they cost little more than one.
    """
    table = losses(starts)
    best, least = starts[table.argmin(axis=0)], table.min(axis=0)
    for done in range(rounds if starts.shape[1] else 0):
        on_progress(done / rounds)
        own, first, second = best[random.integers(len(best), size=(3, size))]
        direction = first - second + random.normal(0, 0.03, own.shape)
        points = np.clip(own + 10 ** random.uniform(-1.5, 0, (size, 1)) * direction, 0, 1)
        table = losses(points)
        better = table.min(axis=0) < least
        best[better], least[better] = points[table.argmin(axis=0)[better]], table.min(axis=0)[better]
    return Visited(best, least)
