"""Many refits at once, for the bootstrap and for profiles: Levenberg-Marquardt steps within bounds.

SciPy takes one problem at a time, and so leaves most of a learner's lanes empty. benchmarks/fitting.py
measures the difference.
"""

import numpy as np

from ...models.learner import Floats
from .loss import Flags
from .objective import Derivatives, Objective, OnProgress, Visited, unwatched

_MOST_STEPS = 80
_LONGEST_STEP = 0.3


def refit_all(
    objective: Objective,
    starts: Floats,
    *,
    tolerance: float,
    weights: Floats | None = None,
    held_axis: int | None = None,
    on_progress: OnProgress = unwatched,
) -> Visited:
    """The local optimum from each start. Each may have its own `weights`, and keeps its `held_axis`."""
    weights = np.tile(objective.weights, (len(starts), 1)) if weights is None else weights
    is_held = np.arange(objective.dimensions) == held_axis
    points, here = starts.copy(), objective.derivatives(starts, weights)
    damping, unfinished = np.full(len(starts), 10.0), np.ones(len(starts), bool)
    for done in range(_MOST_STEPS):
        on_progress(max(done / _MOST_STEPS, 1 - unfinished.mean()))
        steps = _bounded_steps(points, here, damping, np.tile(is_held, (len(points), 1)))
        expected_gain = -(steps * (here.gradients + _times(here.curvatures, steps) / 2)).sum(axis=1)
        unfinished &= np.abs(expected_gain) > tolerance
        if not len(at := np.flatnonzero(unfinished)):
            break
        there = objective.derivatives(points[at] + steps[at], weights[at])
        gain = here.losses[at] - there.losses
        gain_ratio = gain / np.abs(expected_gain[at])
        damping[at] *= np.select([gain_ratio > 0.5, gain_ratio > 0.1], [0.3, 1], default=6)
        # Far from the optimum the terms' own curvature is the better guide, and near it BFGS's.
        updated = _bfgs_update(here.curvatures[at], steps[at], there.gradients - here.gradients[at])
        here.curvatures[at] = np.where((gain > 1)[:, None, None], there.curvatures, updated)
        better = gain > 0
        points[at[better]] += steps[at[better]]
        here.losses[at[better]], here.gradients[at[better]] = there.losses[better], there.gradients[better]
    return Visited(points, here.losses)


def _bounded_steps(points: Floats, here: Derivatives, damping: Floats, held: Flags) -> Floats:
    """By the active-set method: an axis that would overshoot is held at its limit, and the rest solved again.

    A step goes only part of the way to a bound, where some scales are flat and it could never leave.
    """
    identity = np.eye(points.shape[1])
    low, high = np.maximum(-0.9 * points, -_LONGEST_STEP), np.minimum(0.9 * (1 - points), _LONGEST_STEP)
    # On jagged ground the curvature can be so large that a fixed damping would be lost in rounding.
    least_damping = 1e-4 + 1e-12 * np.abs(here.curvatures).max(axis=(1, 2), initial=0)
    damped = here.curvatures + np.maximum(damping, least_damping)[:, None, None] * identity
    steps = np.zeros_like(points)
    for _ in identity:
        system, wanted = np.where(held[..., None], identity, damped), np.where(held, steps, -here.gradients)
        change = np.linalg.solve(system, wanted[..., None])[..., 0] - steps
        room = np.where(change > 0, high - steps, steps - low) / np.maximum(np.abs(change), 1e-300)
        room[held] = np.inf
        share = np.minimum(room.min(axis=1, keepdims=True), 1)
        steps = steps + share * np.where(held, 0, change)
        if (share == 1).all():
            break
        held = held | (room <= share)
    inside: Floats = steps.clip(low, high)
    return inside


def _bfgs_update(curvatures: Floats, steps: Floats, gradient_changes: Floats) -> Floats:
    """With Powell's damping, which keeps it positive definite."""
    expected_changes = _times(curvatures, steps)
    expected = np.maximum((expected_changes * steps).sum(axis=1, keepdims=True), 1e-12)
    seen = (gradient_changes * steps).sum(axis=1, keepdims=True)
    trust = 0.8 * expected / np.maximum(expected - seen, 0.8 * expected)
    blend = trust * gradient_changes + (1 - trust) * expected_changes
    added = blend / np.sqrt(trust * seen + (1 - trust) * expected)
    removed = expected_changes / np.sqrt(expected)
    updated: Floats = curvatures + added[:, None] * added[..., None] - removed[:, None] * removed[..., None]
    return updated


def _times(matrices: Floats, vectors: Floats) -> Floats:
    products: Floats = (matrices @ vectors[..., None])[..., 0]
    return products
