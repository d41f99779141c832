"""From trials to a score per participant, and from those to means and tests."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl

from ....planned import Alternative, Test
from .items import ItemVariance, item_variance
from .t_tests import Floats, TTest, holm, p_of, t_test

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


def pooled_means(trials: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """Means over trials, with standard errors clustered by participant.

    Where a trial's cell depends on earlier responses, as after a right guess, a mean of each participant's
    own means is biased (Miller & Sanjurjo 2018), and this is not.
    """
    sums = trials.group_by(*by, "participant", maintain_order=True).agg(
        pl.col("score", "chance").sum(), responses=pl.len()
    )
    total = pl.col("responses").sum()
    mean, n = pl.col("score").sum() / total, pl.len()
    residuals = pl.col("score") - mean * pl.col("responses")
    return sums.group_by(by, maintain_order=True).agg(
        n=n,
        responses=total,
        mean=mean,
        se=(residuals.pow(2).sum() * n / (n - 1)).sqrt() / total,
        chance=pl.col("chance").sum() / total,
    )


def pooled_test(trials: pl.DataFrame) -> Row:
    """A t-test against chance, of how many more than chance each participant got right.

    Its error is at least what guessing would give.
    """
    chance = pl.col("chance")
    each = trials.group_by("participant").agg(
        excess=(pl.col("score") - chance).sum(), variance=(chance * (1 - chance)).sum()
    )
    result = t_test(each["excess"].to_numpy(), 0, "one-sample")
    least_error = np.sqrt(each["variance"].to_numpy().sum()) / each.height
    if each.height > 1 and least_error:
        result = _with_error(result, np.fmax(result.error, least_error), result.df, "two-sided")
    return {"t": float(result.t), "df": float(result.df), "p": float(result.p)}


def compare(
    first: pl.DataFrame,
    second: pl.DataFrame | None = None,
    test: Test | None = None,
    alternative: Alternative = "two-sided",
    *,
    over_items: bool = True,
    least_error: float = 0,
) -> Row:
    """Two sets of trials, or one against chance. Unless told, it pairs if anyone did both.

    The test is over participants and, if `over_items`, over the items that they share.
    """
    people, sides = person_means(first), [first]
    if second is None:
        test, scores, others = "one-sample", people["score"], people["chance"]
    else:
        other_people, sides = person_means(second), [first, second]
        both = people.join(other_people, "participant", maintain_order="left")
        test = test or ("paired" if both.height else "welch")
        scores, others = people["score"], other_people["score"]
        if test == "paired":
            scores, others = both["score"], both["score_right"]
            sides = [
                side.filter(pl.col("participant").is_in(both["participant"].implode())) for side in sides
            ]
    result = t_test(scores.to_numpy(), others.to_numpy(), test, alternative)
    if least_error and result.people > 1:
        result = _with_error(result, np.fmax(result.error, least_error), result.df, alternative)
    by_participants = result
    if over_items and (items := item_variance(sides)):
        result = _with_items(result, items, alternative)
    means = {"test": test, "n": int(result.people), "mean": scores.mean(), "against_mean": others.mean()}
    return means | _row(result) | {"t_over_participants": float(by_participants.t)}


def _with_items(result: TTest, items: ItemVariance, alternative: Alternative) -> TTest:
    """The degrees of freedom are Satterthwaite's."""
    variance = result.error**2 + items.added
    with np.errstate(divide="ignore", invalid="ignore"):
        df = variance**2 / (result.error**4 / result.df + items.mean_square**2 / items.df)
    return _with_error(result, np.sqrt(variance), df, alternative)


def _with_error(result: TTest, error: Floats, df: Floats, alternative: Alternative) -> TTest:
    t = result.difference / error
    return result._replace(error=error, t=t, df=df, p=p_of(t, df, alternative))


def guessing_error(trials: pl.DataFrame) -> float:
    """The standard error of the mean if everyone guessed on these trials, which are right or wrong.

    Near the floor, a few people who score alike by luck would otherwise seem surely below chance.
    """
    chance = pl.col("chance")
    people = trials.group_by("participant").agg(variance=(chance * (1 - chance)).sum() / pl.len() ** 2)
    return float(np.sqrt(people["variance"].to_numpy().sum())) / people.height


def _row(result: TTest) -> Row:
    low, high = result.interval()
    values = {"difference": result.difference, "low": low, "high": high, "t": result.t, "df": result.df}
    return {key: float(value) for key, value in (values | {"p": result.p, "d": result.d}).items()}


def corrected(tests: Iterable[Row]) -> list[Row]:
    """A family of tests, with each `p` corrected for their number."""
    rows = list(tests)
    return [row | {"p": p} for row, p in zip(rows, holm([row["p"] for row in rows]).tolist(), strict=True)]


def trend(trials: pl.DataFrame, position: str) -> Row | None:
    """The change in score per position, net of persons and conditions, with a jackknife over participants.

    It is None unless position can be told from condition, even without any one participant.
    """
    cells = trials.group_by("participant", "condition", position).agg(pl.col("score").mean())
    cells = cells.filter(pl.col(position).n_unique().over("participant") > 1).sort("participant")
    if (people := cells["participant"].n_unique()) < 2:
        return None
    columns = cells.select("score", position).hstack(cells["condition"].rank("dense").to_dummies())
    within = columns.select(pl.all() - pl.all().mean().over(cells["participant"])).to_numpy()
    each = np.split(within, cells["participant"].is_first_distinct().arg_true().to_numpy()[1:])
    products = np.array([own.T @ own for own in each])
    # Everyone first, then everyone but each participant in turn.
    samples = products.sum(axis=0) - np.concatenate([np.zeros_like(products[:1]), products])
    conditions = np.linalg.pinv(samples[:, 2:, 2:], 1e-9, hermitian=True)
    net = samples[:, :2, :2] - samples[:, :2, 2:] @ conditions @ samples[:, 2:, :2]
    if net[:, 1, 1].min() < 1e-9:
        return None
    slopes = net[:, 0, 1] / net[:, 1, 1]
    pseudovalues = slopes[0] + (people - 1) * (slopes[1:].mean() - slopes[1:])
    row = _row(t_test(pseudovalues, 0, "one-sample"))
    return {"n": people} | {key: value for key, value in row.items() if key != "d"}


def correlation(first: pl.Series, second: pl.Series) -> float:
    """Pearson's r, or NaN with fewer than three points or a side that does not vary."""
    sides = np.array([first.to_numpy(), second.to_numpy()], float)
    return (
        float(np.corrcoef(sides)[0, 1]) if len(first) > 2 and np.ptp(sides, axis=1).min() > 1e-9 else np.nan
    )
