"""The columns by which trials can be told apart: factors, tags, answers, age, and a table's own."""

import re
from collections.abc import Iterable, Sequence

import polars as pl

from ...wording import column_name
from .scored_trials import as_number

MOST_LEVELS = 8
TREATMENT = "treatment"
_QUANTILES = (0.25, 0.5, 0.75)


def with_answers(
    trials: pl.DataFrame, answers: pl.DataFrame | None, questions: Iterable[str]
) -> pl.DataFrame:
    """A column for each of these questions, with each participant's answer."""
    if answers is None or not {"question", "answer"} <= set(answers.columns):
        return trials
    for question in questions:
        # An export puts an apostrophe before text that a spreadsheet might take for a formula.
        given = answers.filter(question=question).select(
            "participant", pl.col("answer").str.strip_prefix("'")
        )
        answer = pl.col("participant").replace_strict(
            dict(given.rows()), default=None, return_dtype=pl.String
        )
        name = column_name(question)
        trials = trials.with_columns(answer.alias(f"factor_{name}" if name in trials.columns else name))
    return trials


def column_of(name: str, trials: pl.DataFrame) -> str:
    """A factor that has the name of one of daxlab's columns stands beside it, as `factor_NAME`."""
    column = column_name(name)
    return f"factor_{column}" if f"factor_{column}" in trials.columns else column


def varied(trials: pl.DataFrame, columns: Iterable[str]) -> list[str]:
    present = (name for name in dict.fromkeys(columns) if name in trials.columns)
    return [name for name in present if trials[name].drop_nulls().n_unique() > 1]


def follows_from_condition(trials: pl.DataFrame, column: str) -> bool:
    return trials.n_unique(list({"condition", column})) == trials["condition"].n_unique()


def with_treatment(trials: pl.DataFrame, factors: Sequence[str]) -> pl.DataFrame:
    """Conditions such as `adults-massed` and `children-massed` cross a factor with something that has no
    column. That gets one, `treatment`: the condition's name less its levels of these factors."""
    between = [name for name in factors if follows_from_condition(trials, name)]
    if TREATMENT in trials.columns or not between or _tell_conditions_apart(trials, between):
        return trials
    remainders = {}
    for condition, *levels in trials.select("condition", *between).unique().rows():
        named = "|".join(re.escape(str(level)) for level in levels)
        rest = re.sub(rf"(?i)(?<![^\W_])({named})(?![^\W_])", "", condition)
        remainders[condition] = rest.strip("-_/ ").lower()
    uses = pl.Series(list(remainders.values())).value_counts()["count"]
    if not all(remainders.values()) or len(uses) < 2 or (uses < 2).any():
        return trials
    return trials.with_columns(pl.col("condition").replace_strict(remainders).alias(TREATMENT))


def _tell_conditions_apart(trials: pl.DataFrame, columns: Sequence[str]) -> bool:
    return trials.select(columns).n_unique() == trials["condition"].n_unique()


def modelled(trials: pl.DataFrame, columns: Sequence[str]) -> list[str]:
    """Those that can be part of a design: on every row, with a few levels. Any that follow from the condition
    stand for it in a model, and so count only if between them they tell all the conditions apart."""
    few = [
        name for name in columns if not trials[name].has_nulls() and trials[name].n_unique() <= MOST_LEVELS
    ]
    between = [name for name in few if follows_from_condition(trials, name)]
    if between and not _tell_conditions_apart(trials, between):
        return [name for name in few if name not in between]
    return few


def levels_of(trials: pl.DataFrame, column: str) -> pl.Series | None:
    """Each row's level, as an Enum in their natural order. A number with many values is cut at its quartiles,
    and text with many has no levels."""
    texts = trials[column].cast(pl.String)
    numbers = trials.select(as_number(pl.col(column))).to_series()
    is_numeric = numbers.is_finite().sum() == texts.count()
    if texts.drop_nulls().n_unique() > MOST_LEVELS:
        if not is_numeric:
            return None
        quarter = sum((numbers > numbers.quantile(share, "lower") for share in _QUANTILES), 0 * numbers)
        low, high = (end.over(quarter).cast(pl.String).str.strip_suffix(".0") for end in _ends(column))
        name = pl.when(low == high).then(low).otherwise(pl.format("{} to {}", low, high))
        texts = numbers.to_frame().select(name.alias(column)).to_series()
    ranked = pl.DataFrame({"text": texts, "key": numbers if is_numeric else texts.str.to_lowercase()})
    return texts.cast(pl.Enum(ranked.drop_nulls().sort("key", "text")["text"].unique(maintain_order=True)))


def _ends(column: str) -> tuple[pl.Expr, pl.Expr]:
    return pl.col(column).min().round_sig_figs(4), pl.col(column).max().round_sig_figs(4)
