"""Allowing for items that everyone shares, whose quirks no number of participants averages out.

A trial's `shared_item` is null unless other participants met the same item. Its `item_set` names the
items that are alike by design, so that a designed effect is not taken for differences between items.
"""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

_SCORE, _SET, _ITEM = pl.col("score"), "item_set", "shared_item"


class ItemVariance(NamedTuple):
    """What items add to the variance of a difference in means, and the mean square that this rests on."""

    added: float
    mean_square: float
    df: float


def with_shared_pairs(words: pl.DataFrame, tags: Sequence[str], within: str) -> pl.DataFrame:
    """A word of a trial order is a shared item where a condition's people saw few orders between them.

    Conditions have items in common only if they are alike in the column `within`.
    """
    is_shared = (2 * pl.col("order").n_unique() <= pl.col("participant").n_unique()).over("condition")
    return words.with_columns(
        pl.when(is_shared).then(pl.format("{} {} {}", within, "order", "word")).alias(_ITEM),
        pl.struct("condition", "frequency", "subset_size", *tags).rank("dense").alias(_SET),
    )


def with_named_items(trials: pl.DataFrame) -> pl.DataFrame:
    """Bets and children's choices name their items, if they have an `item` column."""
    item = pl.col("item") if "item" in trials.columns else pl.lit(None, pl.String)
    return trials.with_columns(item.alias(_ITEM), pl.col("condition").alias(_SET))


def has_shared_items(trials: pl.DataFrame) -> bool:
    return _ITEM in trials.columns and trials[_ITEM].drop_nulls().n_unique() > 1


def item_variance(sides: Sequence[pl.DataFrame]) -> ItemVariance | None:
    """For one side's mean, or the difference of two. It is None where items add nothing.

    The variance between items is estimated from mean squares, as for a quasi-F ratio (Clark 1973).
    Items that are on both sides cancel.
    """
    if not any(map(has_shared_items, sides)):
        return None
    items = pl.concat(_item_means(side, sign) for side, sign in zip(sides, (1, -1), strict=False))
    weights = items.group_by(_ITEM).agg(pl.col("weight").sum())["weight"]
    compared = items.filter(pl.col("noise").is_not_null()).filter(pl.len().over("sign", _SET) > 1)
    if compared.is_empty():
        return None
    deviation = _SCORE - _SCORE.mean().over("sign", _SET)
    df = compared.height - compared.select("sign", _SET).n_unique()
    squares, noise = compared.select(deviation.pow(2).sum(), pl.col("noise").mean()).row(0)
    scale = float((weights**2).sum())
    added = scale * (squares / df - noise)
    return ItemVariance(added, scale * squares / df, df) if added > 1e-12 else None


def _item_means(trials: pl.DataFrame, sign: int) -> pl.DataFrame:
    """Each item's mean net of who met it, the sampling variance of that, and its weight in the mean."""
    own = ("participant", _SET)
    weight = sign / pl.len().over("participant") / pl.col("participant").n_unique()
    met = pl.len().over(own)
    return (
        trials.lazy()
        .with_columns(weight=weight)
        .drop_nulls(_ITEM)
        .group_by(*own, _ITEM)
        .agg(_SCORE.mean(), pl.col("weight").sum())
        .with_columns(
            pl.when(met > 1).then(_SCORE - _SCORE.mean().over(own)).otherwise(_SCORE).alias("score"),
            # Subtracting a person's mean shrinks the variance of their scores.
            shrinkage=pl.when(met > 1).then((met - 1) / met).otherwise(1),
        )
        .group_by(_SET, _ITEM)
        .agg(
            _SCORE.mean(),
            pl.col("weight").sum(),
            noise=_SCORE.var() / pl.len() / pl.col("shrinkage").mean(),
            sign=pl.lit(sign),
        )
        .collect()
    )
