"""t-tests on a score per participant, for one experiment or for thousands at once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

from ....planned import Alternative, PlannedAnalysis, Test

Floats = NDArray[Any]


class TTest(NamedTuple):
    """Each has a value per experiment. Where people are too few or all alike, `t` and `p` are NaN."""

    people: NDArray[np.int64]
    difference: Floats
    error: Floats
    t: Floats
    df: Floats
    p: Floats
    d: Floats
    """Cohen's d: of the differences in a paired test, and over the mean variance in Welch's."""

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        half = stdtrit(self.df, (1 + level) / 2) * self.error
        return self.difference - half, self.difference + half


def _moments(scores: Floats) -> tuple[NDArray[np.int64], Floats, Floats]:
    present = ~np.isnan(scores)
    people = present.sum(axis=-1)
    mean = scores.sum(axis=-1, where=present) / people
    squares = np.square(scores - mean[..., None]).sum(axis=-1, where=present)
    return people, mean, np.where(people > 1, squares / (people - 1), np.nan)


def t_test(first: ArrayLike, second: ArrayLike, test: Test, alternative: Alternative = "two-sided") -> TTest:
    """Participants lie along the last axis, with NaN for someone who has no score on that side.

    For `one-sample`, `second` is chance: one number, or one for each score.
    """
    first, second = np.asarray(first, float), np.asarray(second, float)
    df: Floats
    with np.errstate(divide="ignore", invalid="ignore"):
        if test == "welch":
            (n, mean, variance), (other_n, other_mean, other_variance) = _moments(first), _moments(second)
            share, other_share = variance / n, other_variance / other_n
            people, difference, error = n + other_n, mean - other_mean, np.sqrt(share + other_share)
            df = (share + other_share) ** 2 / (share**2 / (n - 1) + other_share**2 / (other_n - 1))
            spread = np.sqrt((variance + other_variance) / 2)
        else:
            people, difference, variance = _moments(first - second)
            error, df, spread = np.sqrt(variance / people), people - 1.0, np.sqrt(variance)
        # Equal scores can leave a variance of rounding errors, which would make any difference certain.
        error, spread = (np.where(spread > 1e-12, each, np.nan) for each in (error, spread))
        t = difference / error
        return TTest(people, difference, error, t, df, p_of(t, df, alternative), difference / spread)


def p_of(t: ArrayLike, df: ArrayLike, alternative: Alternative = "two-sided") -> Floats:
    t = np.asarray(t, float)
    if alternative == "two-sided":
        return np.asarray(2 * stdtr(np.asarray(df, float), -np.abs(t)))
    return np.asarray(stdtr(np.asarray(df, float), -t if alternative == "greater" else t))


def holm(p_values: ArrayLike) -> Floats:
    """Holm's (1979) correction for a family of tests. One that could not be made is NaN, and not counted."""
    corrected = np.array(p_values, float)
    made = corrected.argsort()[: np.count_nonzero(~np.isnan(corrected))]
    corrected[made] = np.maximum.accumulate(corrected[made] * np.arange(len(made), 0, -1)).clip(max=1)
    return corrected


def planned_test(plan: PlannedAnalysis, first: ArrayLike, second: ArrayLike) -> TTest:
    """A validated study's test, on people's means for `compare` and for `against` (or their chance levels).

    An experiment rejects where `p < plan.alpha`.
    """
    if plan.test is None:
        raise ValueError("This plan has no test yet; take it from a loaded study.")
    return t_test(first, second, plan.test, plan.alternative)
