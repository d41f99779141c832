"""From a filter's optimum on a subsample to that on everyone, with two runs for each parameter.

The subsample's emulator gives the shape of the loss. What everyone adds to it is mostly a slope, which
central differences find for each participant. This is a one-step estimator, whose Hessian is the emulator's.
"""

import numpy as np

from ...models.learner import Floats
from .emulator import Refined, Region
from .loss import Loss, StandIn
from .objective import Objective, Visited
from .search import local_search

_STEP = 1.5  # In standard deviations of the region that the subsample left.


class Extended(StandIn):
    """Each participant's mean log probability is that of the `subsample`, plus a plane of their own."""

    def __init__(self, objective: Objective, subsample: Loss, points: Floats, predictions: Floats) -> None:
        super().__init__(objective.loss)
        self._objective, self._subsample = objective, subsample
        residuals = np.log(predictions) - self._shared(objective.values_at(points))
        self._planes = np.linalg.lstsq(_with_intercept(points), residuals)[0]

    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        return np.exp(
            self._shared(values) + _with_intercept(self._objective.points_of(values)) @ self._planes
        )

    def _shared(self, values: Floats) -> Floats:
        terms = self._subsample.terms(self._subsample.predict(values, 1, 0), values)
        return np.asarray(-terms.sum(axis=1, keepdims=True) / self._subsample.rows.height)


def _with_intercept(points: Floats) -> Floats:
    return np.column_stack([np.ones(len(points)), points])


def extend(objective: Objective, near: Refined, *, simulations: int, random: np.random.Generator) -> Refined:
    """`near` is of a subsample of the objective's participants."""
    centre, covariance = near.region
    variances, directions = np.linalg.eigh(covariance)
    steps = _STEP * (directions * np.sqrt(variances.clip(1e-7))).T
    points = np.vstack([centre + steps, centre - steps]).clip(0, 1)
    # With the same random numbers at every point, much of the noise cancels in the differences.
    predictions = objective.loss.predict(
        objective.values_at(points), simulations, int(random.integers(2**62))
    )
    extended = Extended(objective, near.emulator, points, predictions)
    smooth = objective.on(extended)
    best = local_search(smooth, centre, bounds=(points.min(axis=0), points.max(axis=0))).best
    tried = np.vstack([best, points])
    return Refined(Region(best, covariance), extended, Visited(tried, smooth.losses(tried)))
