"""The optimum of a simulated learner, found without chasing the noise of its simulation.

The best of many noisy scores is mostly luck. But predictions change smoothly with the parameters, so
a regression through a cloud of simulations pools all their people, and its optimum is the estimate.
"""

from collections.abc import Callable

import numpy as np

from ..models.learner import Floats
from .objective import Objective
from .search import Step, Visited

# The cloud narrows to where the log-likelihood is within about this much of its best, stage by stage.
# A stage is repeated while it still finds a clearly better point.
_MARGINS = (8, 4, 2, 2)
_MOST_ROUNDS = 10
_NEAR = 3  # Mean squared standard deviations from the cloud's centre, beyond which the regression is a guess.


def settle(
    objective: Objective, start: Floats, coarse: Visited, people: int, random: np.random.Generator, step: Step
) -> tuple[Floats, Visited]:
    """The best point near `start`, which a coarse search found, and the points that were simulated."""
    dimensions, rows = coarse.points.shape[1], objective.rows.height
    centre, spread = start, _spread_around(start, coarse)
    size, draws = 7 * dimensions, int(np.clip(1e6 / rows, 150, 1000))
    # Where responses far outnumber the crowd, only a wider cloud rises clear of the simulation's noise.
    noise = 1 if objective.squared else max(1, rows / people / 8)
    points, predictions = np.empty((0, dimensions)), []
    stage = 0
    for done in range(_MOST_ROUNDS):
        step(stage / len(_MARGINS))
        fresh = _cloud(centre, spread, 2 * size if done == 0 else size, random)
        for values in objective.values_at(fresh):
            seeds = random.integers(2**63, size=2).tolist()
            predictions.append([objective.predict(values[None], people // 2, seed)[0] for seed in seeds])
        points = np.vstack([points, fresh])
        smooth = _regression(points, np.stack(predictions, axis=1))
        cloud = np.vstack([centre, _cloud(centre, spread, draws, random)])
        losses = _emulated_losses(objective, smooth, cloud) / noise
        centre, weights = cloud[losses.argmin()], np.exp((losses.min() - losses) / _MARGINS[stage])
        # Half of the old spread is kept, so that a cloud that began on a slope can still travel.
        spread = (((cloud - centre).T * weights) @ (cloud - centre) / weights.sum() * 3 + spread / 2) / 2
        stage += done == 0 or losses[0] - losses.min() < 0.7 / np.sqrt(noise)
        if stage == len(_MARGINS):
            break
    cloud = np.vstack([centre, _cloud(centre, spread / 16, draws, random)])
    best = Visited(cloud, _emulated_losses(objective, smooth, cloud)).best
    return best, Visited(points, _emulated_losses(objective, smooth, points))


def _spread_around(start: Floats, coarse: Visited) -> Floats:
    """Of the good points nearby. Those farther off may belong to another valley."""
    least, distances = 4 * len(start), np.linalg.norm(coarse.points - start, axis=1)
    near = distances <= max(np.sort(distances)[: 2 * least + 1][-1], 0.15)
    losses = coarse.losses[near]
    offsets = (
        coarse.points[near][losses <= max(np.sort(losses)[: least + 1][-1], losses.min() + _MARGINS[0])]
        - start
    )
    # A small crowd favours rules with little noise and may be well off, so look as widely as is affordable.
    least_width = 0.15 if len(start) <= 2 else 0.02
    spread: Floats = offsets.T @ offsets / len(offsets) + least_width**2 * np.eye(len(start))
    return spread


def _cloud(centre: Floats, spread: Floats, size: int, random: np.random.Generator) -> Floats:
    normal = random.standard_normal((size, len(centre)))
    normal /= np.sqrt(np.maximum((normal**2).mean(axis=1, keepdims=True) / _NEAR, 1))
    cloud: Floats = centre + normal @ np.linalg.cholesky(spread + 1e-7 * np.eye(len(centre))).T
    return cloud.clip(0, 1)


def _emulated_losses(objective: Objective, smooth: Callable[[Floats], Floats], points: Floats) -> Floats:
    """Noise makes a score worse, most of all at a cloud's edge, and would hold the cloud where it is.

    Half of the crowd suffers twice as much from that, which tells how much to take off.
    """
    tally, totals = objective.tally(), []
    for part in np.array_split(points, 1 + len(points) * objective.rows.height // 100_000):
        (one, other), values = smooth(part), objective.values_at(part)
        whole, *halves = (objective.terms(each, values) @ tally for each in ((one + other) / 2, one, other))
        totals.append(np.maximum(2 * whole - np.mean(halves, axis=0), whole / 2))
    return objective.loss(np.concatenate(totals), objective.rows.height)


def _regression(points: Floats, predictions: Floats) -> Callable[[Floats], Floats]:
    """A Gaussian process about a quadratic trend, as flexible as leave-one-out error allows.

    `predictions`, and the result, are by half of the crowd, point and prediction.
    """
    middle, mean = points.mean(axis=0), predictions.mean(axis=1, keepdims=True)
    spread = np.atleast_2d(np.cov(points.T)) + 1e-7 * np.eye(len(middle))
    whiten = np.linalg.inv(np.linalg.cholesky(spread)).T / np.sqrt(len(middle))
    known, centred = (points - middle) @ whiten, predictions - mean

    def kernel(others: Floats, flexibility: float) -> Floats:
        scaled = (others - middle) @ whiten
        distance = np.linalg.norm(scaled[:, None] - known, axis=2) / 2
        trend: Floats = (1 + flexibility) * (1 + scaled @ known.T / 4) ** 2
        similarity: Floats = (1 + distance) * np.exp(-distance)
        return trend + flexibility * similarity

    def inverse(flexibility: float) -> Floats:
        return np.linalg.inv(kernel(points, flexibility) + np.eye(len(points)))

    def left_out_error(flexibility: float) -> float:
        weights = inverse(flexibility)
        return float(np.mean((weights @ centred[..., :500].mean(axis=0) / np.diag(weights)[:, None]) ** 2))

    flexibility = min(np.geomspace(30, 1e5, 8).tolist(), key=left_out_error)
    coefficients = inverse(flexibility) @ centred
    least, most = predictions.min(axis=(0, 1)), predictions.max(axis=(0, 1))
    return lambda others: np.clip(mean + kernel(others, flexibility) @ coefficients, least, most)
