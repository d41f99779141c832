"""Ranking fits, and how sure each difference between two of them is."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import hypot, sqrt
from typing import NamedTuple

import numpy as np

from ...models.learner import Floats
from .fit_result import Difference, Fit
from .objective import Integers
from .uncertainty import critical_t

# A difference in BIC under 2 is "not worth more than a bare mention" (Kass & Raftery 1995), however sure.
_LEAST_LOG_LIKELIHOOD = 1


class Scored(NamedTuple):
    """A fit with each row's loss by the score that ranks it, and its BIC on any resamples."""

    fit: Fit
    row_losses: Floats
    resampled_bics: Floats | None = None


def ranked(results: Sequence[Scored], units: Integers) -> tuple[list[Fit], list[Difference]]:
    """The fits, best first, and every pair's difference. Rows of one of the `units` are not independent."""
    results = sorted(results, key=lambda result: _ranking_loss(result.fit))
    fits = [result.fit for result in results]
    if resampled := [result.resampled_bics for result in results if result.resampled_bics is not None]:
        winners = np.argmin(resampled, axis=0)
        fits = [replace(fit, wins=float(np.mean(winners == at))) for at, fit in enumerate(fits)]
    return fits, [_difference(better, worse, units) for better, worse in combinations(results, 2)]


def _ranking_loss(fit: Fit) -> float:
    return fit.bic / 2 if fit.cv_log_likelihood is None else -fit.cv_log_likelihood


def _difference(better: Scored, worse: Scored, units: Integers) -> Difference:
    """The standard error is Vuong's (1989), over units, together with the error of any simulation."""
    by_unit = np.bincount(units, worse.row_losses - better.row_losses)
    sampling = sqrt(len(by_unit) * by_unit.var(ddof=1)) if len(by_unit) > 1 else 0
    error = hypot(sampling, *(each.fit.simulation_error or 0 for each in (better, worse)))
    gap = _ranking_loss(worse.fit) - _ranking_loss(better.fit)
    too_close = len(by_unit) < 2 or gap < max(critical_t(len(by_unit)) * error, _LEAST_LOG_LIKELIHOOD)
    names = better.fit.model, worse.fit.model
    if better.fit.cv_log_likelihood is None:
        return Difference(*names, "bic", 2 * gap, 2 * error, too_close)
    return Difference(*names, "cv_log_likelihood", gap, error, too_close)
