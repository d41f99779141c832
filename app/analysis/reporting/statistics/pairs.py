"""What each tested pair's training was like."""

from collections.abc import Sequence
from functools import cache

import polars as pl

from ....exclusion_rules import is_at_chance
from ....orders import Order, PairStatistics, order_statistics
from ...reading.data import Data

STATISTICS = PairStatistics._fields


def with_pair_statistics(rows: pl.DataFrame, data: Data) -> pl.DataFrame:
    """An export has them for the order as planned. Other tables get them from their orders."""
    if set(STATISTICS) <= set(rows.columns):
        given = rows.with_columns(pl.col(STATISTICS).cast(pl.Float64, strict=False))
        if not any(given[name].has_nulls() for name in STATISTICS):
            return given.with_columns(pl.col("frequency", "group_size").cast(pl.Int64))

    @cache
    def of_one_round(order: int, seen: int, rounds: int) -> dict[int, PairStatistics]:
        trials = data.orders[order]
        # The word may be missing from the last round alone, or not yet heard at all.
        return order_statistics(trials) | order_statistics(trials[seen - seen // rounds : seen])

    asked = rows.select("order", "trials_seen", "round", "word").iter_rows()
    statistics = [of_one_round(order, seen, rounds)[word] for order, seen, rounds, word in asked]
    return rows.with_columns(pl.DataFrame(statistics, schema=STATISTICS, orient="row"))


def _groups(order: Order) -> dict[int, frozenset[int]]:
    groups: dict[int, frozenset[int]] = {}
    for words, objects, *_ in order:
        present = frozenset(words + objects)
        if present and not present <= groups.get(min(present), frozenset()):
            linked = present.union(*(groups.get(pair, ()) for pair in present))
            groups.update(dict.fromkeys(linked, linked))
    return groups


def errors_within_groups(responses: pl.DataFrame, orders: Sequence[Order]) -> pl.DataFrame:
    """The errors that could have fallen inside or outside the word's group: `score` is 1 if inside."""
    groups = cache(lambda order: _groups(orders[order]))
    errors = responses.filter(pl.col("correct") == 0)
    inside, chance = [], []
    for order, word, response, choices in errors.select("order", "word", "response", "choices").iter_rows():
        group = groups(order)[word]
        inside.append(response in group)
        chance.append((len(group.intersection(choices)) - 1) / (len(choices) - 1))
    scored = errors.with_columns(
        score=pl.Series(inside, dtype=pl.Float64), chance=pl.Series(chance, dtype=pl.Float64)
    )
    return scored.filter(pl.col("chance").is_between(0, 1, closed="none"))


def at_chance_throughout(responses: pl.DataFrame) -> list[str]:
    """The participants who are at or below chance in every block. Without blocks, a condition is one."""
    block = "block" if "block" in responses.columns else "condition"
    people = responses.group_by("participant", maintain_order=True).agg(block, "score", "chance")
    return [who for who, *columns in people.iter_rows() if is_at_chance(zip(*columns, strict=True))]
