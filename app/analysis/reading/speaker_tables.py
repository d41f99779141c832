"""Bets and children's choices: the tables of Frank & Goodman's tasks, which have no episodes."""

from functools import cache

import polars as pl

from ...exclusion_rules import bet_exclusion, read_amount
from ...tables import Table
from .layouts import conditions

_SIDES = ("target", "other")


def _amounts(table: Table) -> list[pl.Series]:
    """Read as the betting block reads what people type."""
    columns = [table.values(f"bet_{side}", required=False).fill_null("") for side in _SIDES]
    return [pl.Series(typed.name, list(map(cache(read_amount), typed)), pl.Float64) for typed in columns]


def _extensions(table: Table) -> list[pl.Series]:
    return [table.integers(f"{side}_extension") for side in _SIDES]


def unusable_bets(table: Table) -> pl.Series:
    """The reason for leaving out each row, or null."""
    bets, extensions = pl.DataFrame(_amounts(table)).rows(), pl.DataFrame(_extensions(table)).rows()
    counts = pl.DataFrame([table.numbers(f"count_{side}", required=False) for side in _SIDES]).rows()
    asked = table.has("count_target", "count_other")
    reasons = [
        bet_exclusion(bet, counted if asked else None, true_counts) or None
        for bet, counted, true_counts in zip(bets, counts, extensions, strict=True)
    ]
    return pl.Series(reasons, dtype=pl.String)


def read_bets(table: Table) -> pl.DataFrame:
    return table.frame.with_columns(
        table.texts("participant"), *_extensions(table), *_amounts(table), conditions(table), table.lines
    )


def read_choices(table: Table) -> pl.DataFrame:
    return table.frame.with_columns(
        table.texts("participant"),
        table.texts("trial_type").str.to_lowercase(),
        table.flags("chose_target").cast(pl.Int64),
        conditions(table),
        table.lines,
    )
