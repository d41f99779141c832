"""A smooth stand-in for a simulated learner: Gaussian-process regression of its predictions.

The best of many noisy scores is mostly luck. But predictions change smoothly with the parameters, so a
regression through many simulated points pools all their simulations, and its optimum is the estimate.
Standard errors and intervals need that smooth loss too. benchmarks/fitting.py measures what it gains over
searching the simulations themselves.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...models.learner import Floats
from .loss import Loss, StandIn
from .objective import Objective, OnProgress, Visited
from .search import latin_hypercube, local_search

POINTS_PER_DIMENSION = 32

_MOST_ROUNDS = 10
_NEAR = 3  # Mean squared standard deviations from the samples' centre, beyond which regression is a guess.


class Stages(NamedTuple):
    """Stage by stage, the sampling narrows to where the loss is within about `margins` of its least.

    A stage is repeated while it still finds a clearly better point. The first has twice the points.
    """

    margins: tuple[float, ...]
    points_per_dimension: int


FROM_AFAR, FROM_NEAR = Stages((8, 4, 2, 2), 7), Stages((2, 2), 3)


class GaussianProcess:
    """About a quadratic trend, and as flexible as leave-one-out error allows.

    `predictions`, and what it gives for other points, are by run, point and prediction. `nuggets` has
    the variance by which it may miss each point.
    """

    def __init__(self, points: Floats, predictions: Floats, nuggets: Floats) -> None:
        self._middle, self._mean = points.mean(axis=0), predictions.mean(axis=1, keepdims=True)
        covariance = np.atleast_2d(np.cov(points.T)) + 1e-7 * np.eye(points.shape[1])
        self._whiten = np.linalg.inv(np.linalg.cholesky(covariance)).T / np.sqrt(points.shape[1])
        self._known, centred = (points - self._middle) @ self._whiten, predictions - self._mean

        def precision(flexibility: float) -> Floats:
            return np.linalg.inv(self._kernel(points, flexibility) + np.diag(nuggets))

        def leave_one_out_error(flexibility: float) -> float:
            weights, some = precision(flexibility), centred[..., :500].mean(axis=0)
            return float(np.mean((weights @ some / np.diag(weights)[:, None]) ** 2 / nuggets[:, None]))

        self._flexibility = min(np.geomspace(30, 1e5, 8).tolist(), key=leave_one_out_error)
        self._coefficients = precision(self._flexibility) @ centred
        self._least, self._most = predictions.min(axis=(0, 1)), predictions.max(axis=(0, 1))

    def __call__(self, points: Floats) -> Floats:
        fitted = self._mean + self._kernel(points, self._flexibility) @ self._coefficients
        return np.asarray(fitted.clip(self._least, self._most))

    def _kernel(self, points: Floats, flexibility: float) -> Floats:
        scaled = (points - self._middle) @ self._whiten
        distance = np.linalg.norm(scaled[:, None] - self._known, axis=2) / 2
        quadratic: Floats = (1 + scaled @ self._known.T / 4) ** 2
        matern: Floats = (1 + distance) * np.exp(-distance)
        return (1 + flexibility) * quadratic + flexibility * matern


class Emulator(StandIn):
    """A regression on the axes of `objective`, through the `runs` that were simulated at `points`."""

    def __init__(self, objective: Objective, points: Floats, runs: list[Floats]) -> None:
        super().__init__(objective.loss)
        self._objective = objective
        predictions, nuggets = np.stack(runs, axis=1), np.ones(len(points))
        if objective.loss.filtered:
            # A filter's loss has cliffs, beside which a regression that followed them would overshoot.
            losses = objective.loss.terms(predictions[0], objective.values_at(points)).sum(axis=1)
            excess = losses - losses.min()
            nuggets += (excess / max(float(np.quantile(excess, 0.3)), 8)) ** 4
        self._regression = GaussianProcess(points, predictions, nuggets)

    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        return self._regression(self._objective.points_of(values))

    def terms(self, predictions: Floats, values: Floats) -> Floats:
        """Monte Carlo noise biases the loss by about c/N, so 2 L(N) - L(N/2) removes it."""
        whole = self.original.terms(predictions.mean(axis=0), values)
        if len(predictions) == 1:
            return whole
        halves = np.mean([self.original.terms(half, values) for half in predictions], axis=0)
        return np.asarray(np.maximum(2 * whole - halves, whole / 2))


class Region(NamedTuple):
    """A normal distribution over points, whose tails are pulled in."""

    centre: Floats
    covariance: Floats

    def draw(self, size: int, random: np.random.Generator) -> Floats:
        normal = random.standard_normal((size, len(self.centre)))
        normal /= np.sqrt(np.maximum((normal**2).mean(axis=1, keepdims=True) / _NEAR, 1))
        root = np.linalg.cholesky(self.covariance + 1e-7 * np.eye(len(self.centre)))
        return np.asarray((self.centre + normal @ root.T).clip(0, 1))


class Refined(NamedTuple):
    """The region around the emulator's optimum, the emulator, and its loss at the simulated points."""

    region: Region
    emulator: Loss
    visited: Visited


def region_around(start: Floats, coarse: Visited, least_width: float) -> Region:
    """That of the good points nearby. Those farther off may belong to another optimum."""
    least, distances = 4 * len(start), np.linalg.norm(coarse.points - start, axis=1)
    near = distances <= max(np.sort(distances)[: 2 * least + 1][-1], 0.15)
    losses = coarse.losses[near]
    good = losses <= max(np.sort(losses)[: least + 1][-1], losses.min() + FROM_AFAR.margins[0])
    offsets = coarse.points[near][good] - start
    return Region(start, offsets.T @ offsets / len(offsets) + least_width**2 * np.eye(len(start)))


def refine(
    objective: Objective,
    region: Region,
    stages: Stages,
    *,
    simulations: int,
    random: np.random.Generator,
    on_progress: OnProgress,
) -> Refined:
    """Simulates points in a region, which then moves and narrows to the best part of their regression."""
    loss, size = objective.loss, stages.points_per_dimension * objective.dimensions
    draws = int(np.clip(1e6 / (len(objective.weights) if loss.filtered else loss.rows.height), 150, 1000))
    # Where responses far outnumber simulations, only a wider region rises clear of the noise.
    noise = 1 if loss.squared else max(1, loss.rows.height / simulations / 8)
    points, runs, stage = np.empty((0, objective.dimensions)), list[Floats](), 0
    for done in range(_MOST_ROUNDS):
        on_progress(stage / len(stages.margins))
        fresh = region.draw(2 * size if done == 0 else size, random)
        points = np.vstack([points, fresh])
        runs += _simulate(objective, fresh, simulations, random)
        emulator = Emulator(objective, points, runs)
        smooth, candidates = objective.on(emulator), np.vstack([region.centre, region.draw(draws, random)])
        losses = smooth.losses(candidates)
        reach = fresh.min(axis=0), fresh.max(axis=0)
        downhill = local_search(smooth, candidates[losses.argmin()], bounds=reach)
        weights = np.exp((losses.min() - losses) / noise / stages.margins[stage])
        offsets = candidates - downhill.best
        of_the_good = (offsets.T * weights) @ offsets / weights.sum()
        # Some of the old width is kept, so that a region that began on a slope can still travel.
        region = Region(downhill.best, 1.5 * of_the_good + region.covariance / 4)
        stage += done == 0 or losses[0] - downhill.losses.min() < 0.7 * np.sqrt(noise)
        if stage == len(stages.margins):
            break
    return Refined(region, emulator, Visited(points, smooth.losses(points)))


def emulate_widely(
    objective: Objective,
    of_interest: Callable[[Objective], Floats],
    simulations: int,
    random: np.random.Generator,
    known: Floats | None = None,
) -> Emulator:
    """An emulator for refits, whose optima may lie far apart.

    It is simulated at any `known` good points and all over the cube. Then it is simulated more densely at
    the points that `of_interest` finds with that first emulator.
    """
    size = POINTS_PER_DIMENSION * objective.dimensions // 2
    # Regression is least sure at the edges, where estimates often lie.
    points = (1.2 * latin_hypercube(random, size, objective.dimensions) - 0.1).clip(0, 1)
    points = points if known is None else np.vstack([known, points])
    runs = _simulate(objective, points, simulations, random)
    interesting = of_interest(objective.on(Emulator(objective, points, runs)))
    fresh = np.resize(random.permutation(interesting), (size, objective.dimensions))
    runs += _simulate(objective, fresh, simulations, random)
    return Emulator(objective, np.vstack([points, fresh]), runs)


def _simulate(
    objective: Objective, points: Floats, simulations: int, random: np.random.Generator
) -> list[Floats]:
    """At each point, the predictions of two independent runs. A filter's particles are best kept together."""
    loss = objective.loss
    runs = 1 if loss.filtered else 2
    seeds = random.integers(2**63, size=(len(points), runs)).tolist()
    return [
        np.concatenate([loss.predict(values[None], simulations // runs, seed) for seed in own_seeds])
        for values, own_seeds in zip(objective.values_at(points), seeds, strict=True)
    ]
