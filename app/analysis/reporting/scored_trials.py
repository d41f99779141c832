"""The frames of loaded data as scored trials: each row has a `score` and its `chance` level."""

from collections.abc import Sequence

import polars as pl

from ...episodes import Episode
from ...published import PAPERS, Replicated
from .statistics.items import with_named_items
from .statistics.pairs import with_pair_statistics


def as_number(text: pl.Expr) -> pl.Expr:
    """With a decimal point or comma. Anything else is null."""
    return text.cast(pl.String).str.replace(",", ".").cast(pl.Float64, strict=False)


def conditions_of(trials: pl.DataFrame) -> list[str]:
    """In the order of the rows, which `scored` has sorted."""
    return trials["condition"].unique(maintain_order=True).to_list()


def in_order(rows: pl.DataFrame, *then: str, conditions: Sequence[str] = ()) -> pl.DataFrame:
    places = {name: place for place, name in enumerate(conditions or conditions_of(rows))}
    return rows.sort(pl.col("condition").replace_strict(places, default=0), *then, maintain_order=True)


def scored(rows: pl.DataFrame, score: str, chance: pl.Expr, papers: Sequence[Replicated]) -> pl.DataFrame:
    """Sorted by condition: the papers' first, in their spelling, and then the rest by name."""
    published = {name: name for paper in papers for name in PAPERS[paper].conditions}
    condition = pl.col("condition")
    rows = rows.with_columns(
        condition.str.to_lowercase().replace_strict(published, default=condition) if published else condition,
        score=pl.col(score).cast(pl.Float64),
        chance=chance,
    )
    return in_order(rows, conditions=[*published, *sorted(set(rows["condition"].unique()) - {*published})])


def scored_words(
    rows: pl.DataFrame, score: str, episodes: Sequence[Episode], papers: Sequence[Replicated]
) -> pl.DataFrame:
    """`subset_size` is the group size where the design sets it, and null where it varies at random."""
    words = with_pair_statistics(scored(rows, score, pl.col("chance"), papers), episodes)
    is_steady = pl.col("group_size").n_unique().over("condition", "word") == 1
    return words.with_columns(subset_size=is_steady).with_columns(
        subset_size=pl.when(pl.col("subset_size").all().over("condition")).then("group_size")
    )


def scored_bets(bets: pl.DataFrame, papers: Sequence[Replicated]) -> pl.DataFrame:
    return with_named_items(scored(bets, "bet_target", pl.lit(50.0), papers))


def scored_choices(choices: pl.DataFrame, papers: Sequence[Replicated]) -> pl.DataFrame:
    age = pl.col("age_years") if "age_years" in choices.columns else pl.lit(None, pl.String)
    years = as_number(age).floor().cast(pl.Int64, strict=False)
    rows = scored(choices, "chose_target", pl.lit(0.5), papers).with_columns(age_years=years)
    return with_named_items(in_order(rows, "age_years"))


def main_trials(responses: pl.DataFrame) -> pl.DataFrame:
    """Each block's tests that have a right answer or, if it has none, such responses in training."""
    is_test = pl.col("phase") == "test"
    return responses.drop_nulls("correct").filter(is_test | ~is_test.any().over("episode"))


def last_round(words: pl.DataFrame) -> pl.DataFrame:
    return words.filter(pl.col("round") == pl.col("round").max().over("condition"))
