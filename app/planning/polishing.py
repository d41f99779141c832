"""The last steps to each data set's own optimum, for all data sets at once."""

import numpy as np

from ..analysis.objective import Objective
from ..models.learner import Floats

_NUDGE = 1e-4
_STEPS = 8


def polish(objective: Objective, points: Floats, losses: Floats, tallies: Floats) -> None:
    """Damped Gauss-Newton steps, in place. A shared search alone falls short where parameters are many."""

    def terms(at: Floats) -> Floats:
        values = objective.values_at(at.reshape(-1, at.shape[-1]))
        return objective.terms(objective.predict(values, 1, 0), values).reshape(*at.shape[:-1], -1)

    axes = np.eye(points.shape[1])
    at_once = max(1, 2_000_000 // (tallies.shape[1] * (len(axes) + 1)))
    for first in range(0, len(points), at_once):
        active = np.arange(first, min(first + at_once, len(points)))
        for _ in range(_STEPS):
            here, tally = points[active], tallies[active]
            nudges = np.where(here > 0.5, -_NUDGE, _NUDGE)
            around = terms(np.concatenate([here[:, None], here[:, None] + nudges[:, None] * axes], axis=1))
            slopes = (around[:, 1:] - around[:, :1]) / nudges[..., None]
            gradient = np.einsum("dpo,do->dp", slopes, tally)
            free = ~(((here <= 0) & (gradient > 0)) | ((here >= 1) & (gradient < 0)))
            slopes *= free[..., None]
            curvature = (slopes * tally[:, None]) @ slopes.transpose(0, 2, 1)
            damped = curvature[:, None] + np.array([1.0, 30, 1000])[:, None, None] * axes
            tried = (
                here[:, None] - np.linalg.solve(damped, (gradient * free)[:, None, :, None])[..., 0]
            ).clip(0, 1)
            results = np.einsum("dto,do->dt", terms(tried), tally)
            gain = losses[active] - results.min(axis=1)
            points[active[gain > 0]] = tried[np.arange(len(active)), results.argmin(axis=1)][gain > 0]
            losses[active] -= np.maximum(gain, 0)
            if not len(active := active[gain > 0.1]):
                break
