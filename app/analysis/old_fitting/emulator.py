"""The optimum of a simulated learner, found without chasing the noise of its simulation.

The best of many noisy scores is mostly luck. But predictions change smoothly with the parameters, so
a regression through a cloud of simulations pools all their people, and its optimum is the estimate.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...models.learner import Floats
from .objective import Objective
from .search import Step, Visited, scatter

# The cloud narrows to where the log-likelihood is within about this much of its best, stage by stage.
# A stage is repeated while it still finds a clearly better point.
_MARGINS = (8, 4, 2, 2)
_MOST_ROUNDS = 10
_PLAUSIBLE = 8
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
    points, predictions = np.empty((0, dimensions)), list[list[Floats]]()
    stage = 0
    for done in range(_MOST_ROUNDS):
        step(stage / len(_MARGINS))
        fresh = _cloud(centre, spread, 2 * size if done == 0 else size, random)
        predictions += _simulated_halves(objective, fresh, people, random)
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


def emulated(
    objective: Objective, best: Floats, searched: Visited, people: int, random: np.random.Generator
) -> tuple[Objective, Visited]:
    """A smooth stand-in for a simulated learner, and its losses at some points.

    It is simulated all over the cube, and then more densely wherever the parameters are plausible.
    """
    own = objective.model_dimensions
    points = np.tile(best, (16 * own, 1))
    points[1:, :own] = scatter(random, 1, len(points) - 1, own)[0]
    # Regression is least sure at the edges, where estimates often lie.
    points[1:, :own] = (1.2 * points[1:, :own] - 0.1).clip(0, 1)
    near = random.permutation(searched.within(_PLAUSIBLE))[: 4 * own]
    points = np.vstack([points, near])
    predictions = _simulated_halves(objective, points, people, random)
    rough = _stand_in(objective, _regression(points[:, :own], np.stack(predictions, axis=1)))
    candidates = np.tile(best, (256, 1))
    candidates[:, :own] += random.normal(size=(256, own)) * np.geomspace(0.005, 0.7, 256)[:, None]
    candidates = candidates.clip(0, 1)
    tried = Visited(candidates, rough.losses(1, 0)(candidates))
    plausible = tried.within(_PLAUSIBLE)
    weights = np.linalg.norm(plausible - best, axis=1) + 1e-3
    fresh = random.choice(plausible, 16 * own, p=weights / weights.sum())
    predictions += _simulated_halves(objective, fresh, people, random)
    smooth = _regression(np.vstack([points, fresh])[:, :own], np.stack(predictions, axis=1))
    stand_in = _stand_in(objective, smooth)
    return stand_in, Visited(candidates, stand_in.losses(1, 0)(candidates))


def _simulated_halves(
    objective: Objective, points: Floats, people: int, random: np.random.Generator
) -> list[list[Floats]]:
    """At each point, the predictions of two independent halves of a crowd."""
    return [
        [
            objective.predict(values[None], people // 2, seed)[0]
            for seed in random.integers(2**63, size=2).tolist()
        ]
        for values in objective.values_at(points)
    ]


def _stand_in(objective: Objective, smooth: Callable[[Floats], Floats]) -> Objective:
    """Its predictions are those of the two halves, side by side."""
    own = objective.parameters[: objective.model_dimensions]

    def predict(values: Floats, people: int, seed: int) -> Floats:
        return np.hstack(
            [*smooth(np.column_stack([each.share_of(values[:, at]) for at, each in enumerate(own)]))]
        )

    def terms(predictions: Floats, values: Floats) -> Floats:
        """Monte Carlo noise biases a loss by about c/N, so 2 L(N) - L(N/2) removes it."""
        one, other = np.hsplit(predictions, 2)
        whole, *halves = (objective.terms(each, values) for each in ((one + other) / 2, one, other))
        return np.asarray(np.maximum(2 * whole - np.mean(halves, axis=0), whole / 2))

    return replace(objective, predict=predict, terms=terms, simulated=False, sample=None)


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
    return _stand_in(objective, smooth).losses(1, 0)(points)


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
