"""Following an exact loss downhill from many points at once, by damped Newton steps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...models.learner import Floats
from .objective import Objective
from .search import Step, Visited

_NUDGE = 1e-7
_MOST_STEPS = 80
_LONGEST_STEP = 0.3
_TERMS_AT_ONCE = 4_000_000


@dataclass
class _Ground:
    """The loss at some points, with its slopes and its curvature."""

    points: Floats
    losses: Floats
    slopes: Floats
    curvature: Floats


def descend(
    objective: Objective,
    starts: Floats,
    step: Step,
    tallies: Floats | None = None,
    fixed_axis: int | None = None,
    race: bool = False,
    tolerance: float = 1e-6,
) -> tuple[Visited, Visited]:
    """All the points tried, and the bottom of each start's valley. Each start may have its own tally.

    In a `race` only the lowest matters, so a descent stops once it joins a better one or cannot catch up.
    """
    count, dimensions = starts.shape
    tallies = np.tile(objective.tally(), (count, 1)) if tallies is None else tallies
    free = np.arange(dimensions) != fixed_axis
    here = _survey(objective, starts.copy(), tallies, free)
    tried = [Visited(starts, here.losses.copy())]
    damping, going = np.full(count, 10.0), np.ones(count, bool)
    for done in range(_MOST_STEPS):
        step(max(done / _MOST_STEPS, 1 - going.mean()))
        moves = _moves(here, damping)
        promised = -np.einsum("pi,pi->p", moves, here.slopes + _times(here.curvature, moves) / 2)
        going &= np.abs(promised) > tolerance
        if race and done > 2:
            going &= ~_out_of_the_race(here, promised)
        if not len(at := np.flatnonzero(going)):
            break
        there = _survey(objective, here.points[at] + moves[at], tallies[at], free)
        tried.append(Visited(there.points, there.losses))
        gained = here.losses[at] - there.losses
        kept = gained / np.abs(promised[at])
        damping[at] *= np.where(kept > 0.5, 0.3, np.where(kept > 0.1, 1, 6))
        # The curvature from the terms' slopes is the better guide far off, and that seen on the way near by.
        learned = _corrected(here.curvature[at], moves[at], there.slopes - here.slopes[at])
        here.curvature[at] = np.where((gained > 1)[:, None, None], there.curvature, learned)
        better = gained > 0
        here.points[at[better]], here.losses[at[better]] = there.points[better], there.losses[better]
        here.slopes[at[better]] = there.slopes[better]
    return Visited.of(tried), Visited(here.points, here.losses)


def curvature_at(objective: Objective, point: Floats) -> Floats:
    curvature: Floats = _survey(objective, point[None], objective.tally()[None], point >= 0).curvature[0]
    return curvature


def _survey(objective: Objective, points: Floats, tallies: Floats, free: NDArray[np.bool]) -> _Ground:
    """The curvature is Gauss-Newton's for squared errors, and else the terms' slopes' outer product."""
    (count, dimensions), rows = points.shape, np.maximum(tallies.sum(axis=1), 1)
    totals, slopes, curvature = np.empty(count), np.zeros(points.shape), np.zeros((*points.shape, dimensions))
    at_once = max(1, _TERMS_AT_ONCE // (max(tallies.shape[1], objective.rows.height) * (dimensions + 1)))
    for part in (slice(first, first + at_once) for first in range(0, count, at_once)):
        nudges = np.where(points[part, free] > 0.5, -_NUDGE, _NUDGE)[..., None]
        probes = points[part, None] + np.insert(nudges * np.eye(dimensions)[free], 0, 0, axis=1)
        terms = objective.terms_at(probes.reshape(-1, dimensions)).reshape(*probes.shape[:2], -1)
        totals[part] = np.einsum("po,po->p", terms[:, 0], tallies[part])
        if objective.squared:
            terms = np.sqrt(terms)
        each = np.zeros((len(terms), dimensions, terms.shape[2]))
        each[:, free] = (terms[:, 1:] - terms[:, :1]) / nudges
        weighted = each * tallies[part, None]
        slopes[part] = _times(weighted, terms[:, 0]) if objective.squared else weighted.sum(axis=2)
        curvature[part] = weighted @ each.transpose(0, 2, 1)
    scale = rows / np.maximum(totals, 1e-12 * rows) if objective.squared else np.ones(count)
    return _Ground(
        points, objective.loss(totals, rows), scale[:, None] * slopes, scale[:, None, None] * curvature
    )


def _times(matrices: Floats, vectors: Floats) -> Floats:
    products: Floats = (matrices @ vectors[..., None])[..., 0]
    return products


def _moves(here: _Ground, damping: Floats) -> Floats:
    """Newton's step. An axis that would overshoot is held at its limit, and the rest are solved again.

    It goes only part of the way to a bound, where some scales are flat and it could never leave.
    """
    axes = np.eye(here.points.shape[1])
    low = np.maximum(-0.9 * here.points, -_LONGEST_STEP)
    high = np.minimum(0.9 * (1 - here.points), _LONGEST_STEP)
    # On jagged ground the curvature can be so large that a fixed damping would be lost in rounding.
    least_damping = 1e-4 + 1e-12 * np.abs(here.curvature).max(axis=(1, 2), initial=0)
    damped = here.curvature + np.maximum(damping, least_damping)[:, None, None] * axes
    moves, held = np.zeros_like(low), np.zeros(low.shape, bool)
    for _ in axes:
        system, wanted = np.where(held[..., None], axes, damped), np.where(held, moves, -here.slopes)
        aim = np.linalg.solve(system, wanted[..., None])[..., 0] - moves
        room = np.where(aim > 0, high - moves, moves - low) / np.maximum(np.abs(aim), 1e-300)
        room[held] = np.inf
        share = np.minimum(room.min(axis=1, keepdims=True), 1)
        moves = moves + share * aim
        if (share == 1).all():
            break
        held |= room <= share
    inside: Floats = moves.clip(low, high)
    return inside


def _corrected(curvature: Floats, moves: Floats, change: Floats) -> Floats:
    """The BFGS update, with Powell's damping to keep it positive."""
    expected = _times(curvature, moves)
    along = np.maximum((expected * moves).sum(axis=1, keepdims=True), 1e-12)
    seen = (change * moves).sum(axis=1, keepdims=True)
    trust = 0.8 * along / np.maximum(along - seen, 0.8 * along)
    added = (trust * change + (1 - trust) * expected) / np.sqrt(trust * seen + (1 - trust) * along)
    removed = expected / np.sqrt(along)
    corrected: Floats = curvature + added[:, None] * added[..., None] - removed[:, None] * removed[..., None]
    return corrected


def _out_of_the_race(here: _Ground, promised: Floats) -> NDArray[np.bool]:
    """The allowance is generous, since the winner has often crawled over a plateau first."""
    near = np.abs(here.points[:, None] - here.points).max(axis=2) < 0.05
    joined = (near & (here.losses < here.losses[:, None])).any(axis=1)
    out: NDArray[np.bool] = joined | (300 * promised < here.losses - here.losses.min())
    return out
