"""How well the data pin each parameter down: standard errors, bounds, and parameters that are left free."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...models.learner import Floats
from . import simulations
from .estimate import Estimate
from .loss import Flags, Integers
from .objective import Objective, Visited

_Z = 1.96
_INTERVAL_DROP = _Z**2 / 2
_ON_BOUND = 0.002
_MOST_OF_THE_SCALE = 0.6
_MOST_WORK_FOR_A_HESSIAN = 70_000_000
_STEP_IN_STANDARD_ERRORS, _LEAST_CURVATURE = 0.3, 100


class Precision(NamedTuple):
    standard_errors: dict[str, float]
    on_bound: list[str]
    not_identified: list[str]


def precision_of(
    objective: Objective, found: Estimate, units: Integers, seed: int, simulation_error: float | None = None
) -> Precision:
    """A parameter that is on a bound, or is not identified, has no standard error."""
    if not objective.dimensions:
        return Precision({}, [], [])
    smooth, point, names = found.smooth, found.point, np.array([each.name for each in objective.free])
    # Some scales are flat at a bound.
    [curvature] = smooth.derivatives(point.clip(0.01, 0.99)[None]).curvatures
    on_bound = np.minimum(point, 1 - point) < _ON_BOUND
    loose = _plausible_spans(objective, found, curvature, seed) > _MOST_OF_THE_SCALE
    errors = _standard_errors(found, ~on_bound, curvature, units)
    if objective.loss.filtered and simulation_error:
        # A filter's error does not average out, so any point within it of the least loss may be the optimum.
        errors *= np.sqrt(max(1, simulation_error / _INTERVAL_DROP))
    smooth.forget_terms()
    standard_errors = {
        str(name): float(error)
        for name, error in zip(names[~loose], errors[~loose], strict=True)
        if error > 0
    }
    return Precision(standard_errors, names[on_bound].tolist(), names[loose].tolist())


def _standard_errors(found: Estimate, inside: Flags, curvature: Floats, units: Integers) -> Floats:
    """The sandwich estimate (Huber 1967; White 1982), clustered by unit, for the axes that are `inside`."""
    smooth, point, count = found.smooth, found.point, units.max() + 1
    errors, loss = np.zeros(len(point)), smooth.loss
    if count < 2 or not inside.any():
        return errors
    (terms,), (steps,) = smooth.terms_around(point[None])
    by_unit = np.array([np.bincount(units, loss.row_losses(loss.row_terms(t))) for t in terms])
    scores = ((by_unit[1:] - by_unit[0]) / steps[:, None])[inside]
    hessian = _hessian(found, inside, curvature)
    bread = np.linalg.inv(hessian)
    sandwich = np.diag(bread @ np.atleast_2d(np.cov(scores)) @ bread) * count
    # With few units the sandwich is noisy and too small, so it never goes below what the model itself gives.
    errors[inside] = np.sqrt(np.maximum(sandwich, np.diag(bread)))
    # On jagged ground the curvature at one peak says nothing of the others that fit as well.
    farthest = np.abs(_values(smooth, found.visited.within(_INTERVAL_DROP)) - _values(smooth, point[None]))
    return np.where(inside, np.maximum(errors * _stretch(smooth, point), farthest.max(axis=0) / _Z), 0)


def _hessian(found: Estimate, inside: Flags, curvature: Floats) -> Floats:
    """By central differences along the principal axes. With very many rows, `curvature` is as good."""
    smooth, point, size = found.smooth, found.point, int(inside.sum())
    hessian = curvature[np.ix_(inside, inside)]
    if size**2 * smooth.loss.cost < _MOST_WORK_FOR_A_HESSIAN:
        covariance = _STEP_IN_STANDARD_ERRORS**2 * np.linalg.inv(hessian + _LEAST_CURVATURE * np.eye(size))
        if found.resolution is not None:
            covariance += found.resolution[np.ix_(inside, inside)]
        variances, directions = np.linalg.eigh(covariance)
        steps = (directions * np.sqrt(variances.clip(1e-16))).T
        # Any two steps together stay inside the cube.
        room = np.minimum(point, 1 - point)[inside] / 2
        steps /= np.maximum((np.abs(steps) / room).max(axis=1, keepdims=True), 1)
        pairs = list(combinations(range(size), 2))
        moves = np.zeros((size + len(pairs), len(point)))
        moves[:, inside] = np.vstack([steps, *(steps[i] + steps[j] for i, j in pairs)])
        losses = smooth.losses(np.vstack([point, point + moves, point - moves]))
        bends = losses[1:].reshape(2, -1).sum(axis=0) - 2 * losses[0]
        along_steps = np.diag(bends[:size])
        for (i, j), both in zip(pairs, bends[size:], strict=True):
            along_steps[i, j] = along_steps[j, i] = (both - bends[i] - bends[j]) / 2
        to_steps = np.linalg.inv(steps)
        hessian = to_steps @ along_steps @ to_steps.T
    # No direction is less certain than the cube is wide.
    curvatures, directions = np.linalg.eigh(hessian)
    positive: Floats = (directions * np.maximum(np.abs(curvatures), 4)) @ directions.T
    return positive


def _values(objective: Objective, points: Floats) -> Floats:
    return np.column_stack([each.at(shares) for each, shares in zip(objective.free, points.T, strict=True)])


def _stretch(objective: Objective, point: Floats) -> Floats:
    """How fast each parameter's value changes along its axis."""
    low, high = _values(objective, np.array([point - 1e-6, point + 1e-6]).clip(0, 1))
    return np.asarray((high - low) / 2e-6)


def _plausible_spans(objective: Objective, found: Estimate, curvature: Floats, seed: int) -> Floats:
    """How much of each axis lies in a 95% interval: by the points that were tried, or by curvature."""
    spans = np.ptp(found.visited.within(_INTERVAL_DROP), axis=0)
    if not objective.loss.simulated:
        spans = np.maximum(spans, _spans_by_curvature(objective, found.point, curvature))
    # Along an axis that is sharply curved at the optimum, nothing far away will be plausible.
    if len(gentle := np.flatnonzero(np.diag(curvature) < 1000)):
        lines = np.tile(found.point, (len(gentle), 11, 1))
        for line, axis in zip(lines, gentle, strict=True):
            line[:, axis] = np.linspace(0, 1, 11)
        probes = np.vstack([found.point, *lines])
        losses = objective.losses(probes, simulations.for_coarse_search(objective.loss), seed)
        spans = np.maximum(spans, np.ptp(Visited(probes, losses).within(_INTERVAL_DROP), axis=0))
    return np.asarray(spans)


def _spans_by_curvature(objective: Objective, point: Floats, curvature: Floats) -> Floats:
    """The widths of normal 95% intervals. They show parameters that make up for each other exactly."""
    point = point.clip(0.01, 0.99)
    stretch, ranges = _stretch(objective, point), np.array([each.high - each.low for each in objective.free])
    # The bounds count as a little knowledge, or one free parameter would make all its partners look free.
    information = curvature / np.outer(stretch, stretch) + np.diag(4 / ranges**2)
    reaches = _Z * np.sqrt(np.abs(np.diag(np.linalg.pinv(information, rcond=0))))
    return np.array(
        [
            np.ptp(each.share_of(np.clip([value - reach, value + reach], each.low, each.high)))
            for each, value, reach in zip(
                objective.free, _values(objective, point[None])[0], reaches, strict=True
            )
        ]
    )
