"""Logistic mixed models, as lme4's `glmer` fits them."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import prod, sqrt

import glmm
import numpy as np
import polars as pl
from scipy.special import gammaln

from .scores import Row, corrected
from .t_tests import p_of

LEAST_PARTICIPANTS = 5
MOST_TERMS = 30
_RUNAWAY_LOGITS = 10

Terms = Mapping[str, pl.Expr]
"""Numeric predictors under the names that the reader sees, which never enter a formula."""


@dataclass(frozen=True)
class MixedModel:
    """`terms` has lme4's `estimate`, `se` and `z`, and `df` has each term's degrees of freedom.

    Without an estimate to trust, `terms` is empty and `note` says why.
    """

    terms: list[Row]
    note: str = ""
    log_likelihood: float | None = None
    participants: int = 0
    df: Sequence[int] = ()

    def tests(self) -> list[Row]:
        """Each term's t-test, corrected for their number. The intercept tests no effect, and has none.

        lme4's z takes the variances as known, and rejects too often with few people or items. So each
        standard error is widened for the bias of maximum likelihood, as dividing by n - 1 does for n.
        """
        intercept, *effects = (
            {"term": term["term"], "estimate": term["estimate"], "se": term["se"] * self._widening(df)}
            for term, df in zip(self.terms, self.df, strict=True)
        )
        for row, df in zip(effects, self.df[1:], strict=True):
            t = row["estimate"] / row["se"]
            row |= {"t": t, "df": df, "p": float(p_of(t, df))}
        return [intercept | {"t": None, "df": None, "p": None}, *corrected(effects)]

    def _widening(self, df: int) -> float:
        return sqrt(1 + (self.participants - self.df[0]) / df)


def standardised(column: str) -> pl.Expr:
    values = pl.col(column)
    return ((values - values.mean()) / values.std()).fill_nan(0).fill_null(0)


def indicators(trials: pl.DataFrame, column: str) -> Terms:
    """Treatment coding, against the first level in the rows."""
    levels = trials[column].drop_nulls().unique(maintain_order=True)
    return {f"{column} {level}": pl.col(column).eq_missing(level).cast(pl.Float64) for level in levels[1:]}


def crossed(*predictors: Terms) -> Terms:
    """Main effects and all their interactions."""
    return {
        " \N{MULTIPLICATION SIGN} ".join(name for name, _ in parts): prod(
            (term for _, term in parts), start=pl.lit(1.0)
        )
        for size in range(1, len(predictors) + 1)
        for chosen in combinations(predictors, size)
        for parts in product(*(each.items() for each in chosen))
    }


def fit_mixed(
    trials: pl.DataFrame, terms: Terms, slopes: Sequence[str] = (), intercepts: Sequence[str] = ()
) -> MixedModel:
    """Of `score`, with an intercept and these slopes for each participant. Redundant terms are dropped.

    `intercepts` are further columns, such as `item`, each of whose values has an intercept too.
    """
    if (people := trials["participant"].n_unique()) < LEAST_PARTICIPANTS:
        return MixedModel([], f"It needs at least {LEAST_PARTICIPANTS} participants.")
    if len(terms) > MOST_TERMS:
        return MixedModel([], f"It would have more than {MOST_TERMS} terms.")
    columns = {name: f"x{number}" for number, name in enumerate(terms)}
    groups = ["participant", *intercepts]
    # Alike trials become one binomial row, which has the same likelihood and is fitted much sooner.
    cells = (
        trials.select(*groups, "score", **{columns[name]: term for name, term in terms.items()})
        .group_by(*groups, *columns.values(), maintain_order=True)
        .agg(pl.col("score").mean(), trials=pl.len().cast(pl.Float64))
    )
    kept: dict[str, str] = {}
    for name, column in columns.items():
        design = cells.select(pl.lit(1.0), *kept.values(), column).unique().to_numpy()
        if np.linalg.matrix_rank(design) == design.shape[1]:
            kept[name] = column
    own = " + ".join(["1", *(kept[name] for name in slopes if name in kept)])
    random = [f"({own} | participant)", *(f"(1 | {name})" for name in intercepts)]
    formula = " + ".join(["score ~ 1", *kept.values(), *random])
    table = {
        name: cells[name].to_list() if name in groups else cells[name].to_numpy() for name in cells.columns
    }
    with warnings.catch_warnings(action="ignore", category=glmm.DiagnosticWarning):
        fit = glmm.fit(table, formula, "binomial", weights=table["trials"])
    if not fit.converged or not np.isfinite(fit.se).all() or np.abs(fit.beta).max() > _RUNAWAY_LOGITS:
        return MixedModel([], "It did not converge, as happens with few people or answers that hardly vary.")
    rows = [
        {"term": name, "estimate": beta, "se": se, "z": beta / se}
        for name, beta, se in zip(["intercept", *kept], fit.beta.tolist(), fit.se.tolist(), strict=True)
    ]
    notes = ["The fit is singular: a variance is near 0 or a correlation near 1 or -1."] * bool(fit.singular)
    if dropped := [name for name in terms if name not in kept]:
        notes.append(f"These data cannot estimate {', '.join(dropped)}.")
    n, right = cells["trials"].to_numpy(), (cells["score"] * cells["trials"]).to_numpy()
    orderings = (gammaln(n + 1) - gammaln(right + 1) - gammaln(n - right + 1)).sum()
    if min(df := _degrees_of_freedom(cells, list(kept.values()), intercepts)) < 2:
        return MixedModel([], "It has too few participants or items for its number of terms.")
    return MixedModel(rows, " ".join(notes), float(fit.loglik - orderings), people, df)


def _degrees_of_freedom(cells: pl.DataFrame, columns: Sequence[str], intercepts: Sequence[str]) -> list[int]:
    """For the intercept and each column, by the between-within rule: the levels of a grouping, less the
    terms that are constant within it. Participants bound every term, and another grouping those terms."""

    def constant_within(group: str) -> list[str]:
        return [column for column in columns if cells.select(group, column).n_unique() == levels[group]]

    levels = {group: cells[group].n_unique() for group in ("participant", *intercepts)}
    df = dict.fromkeys(
        ["intercept", *columns], levels["participant"] - 1 - len(constant_within("participant"))
    )
    for group in intercepts:
        between = constant_within(group)
        nested = cells.select(group, "participant").n_unique() == levels[group]
        left = levels[group] - len(between) - (df["intercept"] + 1 if nested else 1)
        df |= {column: min(df[column], left) for column in between}
    return list(df.values())
