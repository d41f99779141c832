"""Ranking fits, and how sure each difference between two of them is."""

from collections.abc import Sequence
from itertools import combinations
from math import hypot, sqrt

import numpy as np

from .likelihood_ratio import critical_t
from .results import Comparison, Difference, Fit

# A difference in BIC under 2 is "not worth more than a bare mention" (Kass & Raftery 1995), however sure.
_LEAST_LOG_LIKELIHOOD = 1


def compare(fits: Sequence[Fit], table: str = "responses", group: str | None = None) -> Comparison:
    """Fits to the same rows, best first, with every pair's difference.

    They are ranked by their held-out scores if they have them, and else by BIC.
    """
    ranked = sorted(fits, key=_ranking_loss)
    differences = [_difference(better, worse) for better, worse in combinations(ranked, 2)]
    hierarchical = any(fit.hierarchical for fit in fits)
    return Comparison(table, group, ranked, differences, hierarchical, ranked[0].likelihood)


def _ranking_loss(fit: Fit) -> float:
    return fit.bic / 2 if fit.cv_log_likelihood is None else -fit.cv_log_likelihood


def _difference(better: Fit, worse: Fit) -> Difference:
    """The standard error is Vuong's (1989), clustered by participant, with the error of any simulation."""
    leads = np.array([own - worse.by_participant[unit] for unit, own in better.by_participant.items()])
    sampling = sqrt(len(leads) * leads.var(ddof=1)) if len(leads) > 1 else 0
    error = hypot(sampling, better.simulation_error or 0, worse.simulation_error or 0)
    gap = _ranking_loss(worse) - _ranking_loss(better)
    too_close = len(leads) < 2 or gap < max(critical_t(len(leads)) * error, _LEAST_LOG_LIKELIHOOD)
    if better.cv_log_likelihood is None:
        return Difference(better.model, worse.model, "bic", 2 * gap, 2 * error, too_close)
    return Difference(better.model, worse.model, "cv_log_likelihood", gap, error, too_close)
