"""Following a loss's slope, for an exact model with too many parameters to evolve quickly."""

import numpy as np
from scipy.optimize import least_squares, minimize

from ..models.learner import Floats
from .objective import Objective
from .search import Step, Visited, scatter

_MOST_TO_EVOLVE = 4
_NUDGE = 1e-7


def suits_descent(objective: Objective) -> bool:
    return not objective.simulated and len(objective.parameters) > _MOST_TO_EVOLVE


def descend(objective: Objective, tally: Floats, start: Floats, fixed_axis: int | None = None) -> Visited:
    """The way to the bottom of the nearest valley. A slope's probes go in one call, to fill the lanes."""
    free = np.arange(len(start)) != fixed_axis
    rows = max(1, round(tally.sum()))
    points, totals = [], []

    def terms(position: Floats, nudges: Floats) -> Floats:
        """A row for the position itself, then one for each nudge."""
        probes = np.tile(start, (1 + len(nudges), 1))
        probes[:, free] = np.vstack([position, position + nudges])
        values = objective.values_at(probes)
        weighted: Floats = objective.terms(objective.predict(values, 1, 0), values) * tally
        points.append(probes[0])
        totals.append(weighted[0].sum())
        return weighted

    def nudged(position: Floats) -> tuple[Floats, Floats]:
        inwards = np.where(position > 0.5, -_NUDGE, _NUDGE)
        return terms(position, np.diag(inwards)), inwards

    def errors(position: Floats) -> Floats:
        sizes: Floats = np.sqrt(terms(position, np.empty((0, len(position))))[0])
        return sizes

    def error_slopes(position: Floats) -> Floats:
        squares, nudges = nudged(position)
        slopes: Floats = (np.sqrt(squares[1:]) - np.sqrt(squares[0])).T / nudges
        return slopes

    def total_and_slope(position: Floats) -> tuple[float, Floats]:
        weighted, nudges = nudged(position)
        # The first step is as long as the slope, and this scale keeps it well inside the cube.
        scaled = weighted.sum(axis=1) * (30 / rows)
        return scaled[0], (scaled[1:] - scaled[0]) / nudges

    if objective.squared:
        least_squares(errors, start[free], error_slopes, bounds=(0, 1), ftol=1e-6, max_nfev=100)
    else:
        minimize(
            total_and_slope,
            start[free],
            method="L-BFGS-B",
            jac=True,
            bounds=[(0, 1)] * int(free.sum()),
            options={"maxfun": 300, "maxcor": 20, "ftol": 1e-8},
        )
    return Visited(np.array(points), objective.loss(np.array(totals), rows))


def descend_from_many(objective: Objective, random: np.random.Generator, step: Step) -> Visited:
    """Descents from the best of many scattered points. None is the default, which may have seen a fold."""
    starts = int(np.clip(60_000 / objective.trials, 6, 12 if objective.squared else 24))
    points = scatter(random, 1, 32 * starts, len(objective.parameters))[0]
    ways, tally = [Visited(points, objective.losses(1)(points, 0))], objective.tally()
    for done, start in enumerate(points[ways[0].losses.argsort()[:starts]]):
        step(done / starts)
        ways.append(descend(objective, tally, start))
    return Visited(np.concatenate([way.points for way in ways]), np.concatenate([way.losses for way in ways]))
