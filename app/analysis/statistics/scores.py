"""From trials to a score per participant, and from those to means and tests."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from ...planned import Alternative, Test
from .t_tests import TTest, t_test

Row = dict[str, Any]


def person_means(trials: pl.DataFrame, by: Sequence[str] = ()) -> pl.DataFrame:
    """Trials have a `score` and its `chance` level, and so does each person here."""
    return trials.group_by(*by, "participant", maintain_order=True).agg(pl.col("score", "chance").mean())


def cell_means(trials: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """Means and standard errors over participants, each of whom counts once in a cell."""
    score = pl.col("score")
    return (
        person_means(trials, by)
        .group_by(by, maintain_order=True)
        .agg(n=pl.len(), mean=score.mean(), se=score.std() / pl.len().sqrt(), chance=pl.col("chance").mean())
    )


def compare(
    first: pl.DataFrame,
    second: pl.DataFrame | None = None,
    test: Test | None = None,
    alternative: Alternative = "two-sided",
) -> Row:
    """Two sets of trials, or one against chance. Unless told, it pairs if anyone did both."""
    people = person_means(first)
    if second is None:
        test, scores, others = "one-sample", people["score"], people["chance"]
    else:
        other_people = person_means(second)
        both = people.join(other_people, "participant", maintain_order="left")
        test = test or ("paired" if both.height else "welch")
        scores, others = (
            (both["score"], both["score_right"])
            if test == "paired"
            else (people["score"], other_people["score"])
        )
    result = t_test(scores.to_numpy(), others.to_numpy(), test, alternative)
    return {
        "test": test,
        "n": int(result.people),
        "mean": scores.mean(),
        "against_mean": others.mean(),
    } | _row(result)


def _row(result: TTest) -> Row:
    low, high = result.interval()
    values = {"difference": result.difference, "low": low, "high": high, "t": result.t, "df": result.df}
    return {key: float(value) for key, value in (values | {"p": result.p, "d": result.d}).items()}


def trend(trials: pl.DataFrame, position: str) -> Row:
    """Each person's change in score per position, net of their conditions' means, tested against none."""
    score, place = pl.col("score"), pl.col(position)
    slopes = (
        trials.with_columns(score - score.mean().over("condition"))
        .group_by("participant", maintain_order=True)
        .agg(score=pl.cov(score, place) / place.var(), chance=0.0)
        .filter(score.is_finite())
    )
    return {key: value for key, value in compare(slopes).items() if "mean" not in key}


def bootstrap_interval(trials: pl.DataFrame, seed: int, resamples: int = 2000) -> tuple[float, float]:
    """A 95% percentile interval for the mean over trials, from resampling participants."""
    people = trials.group_by("participant", maintain_order=True).agg(pl.col("score").sum(), pl.len())
    if people.height < 2:
        return np.nan, np.nan
    sums, counts, random = people["score"].to_numpy(), people["len"].to_numpy(), np.random.default_rng(seed)
    draws = (random.integers(people.height, size=people.height) for _ in range(resamples))
    low, high = np.quantile([sums[drawn].sum() / counts[drawn].sum() for drawn in draws], [0.025, 0.975])
    return float(low), float(high)


def correlation(first: pl.Series, second: pl.Series) -> float:
    """Pearson's r, or NaN with fewer than three points or a side that does not vary."""
    sides = np.array([first.to_numpy(), second.to_numpy()], float)
    return (
        float(np.corrcoef(sides)[0, 1]) if len(first) > 2 and np.ptp(sides, axis=1).min() > 1e-9 else np.nan
    )
