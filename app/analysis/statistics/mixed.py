"""Logistic mixed models, as lme4's `glmer` fits them."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import prod

import glmm
import numpy as np
import polars as pl
from scipy.special import gammaln, ndtr

from .scores import Row

LEAST_PARTICIPANTS = 5
MOST_TERMS = 30
_RUNAWAY_LOGITS = 10

Terms = Mapping[str, pl.Expr]
"""Numeric predictors under the names that the reader sees, which never enter a formula."""


@dataclass(frozen=True)
class MixedModel:
    """`terms` is empty when there is no estimate to trust, and then `note` says why."""

    terms: list[Row]
    note: str = ""
    log_likelihood: float | None = None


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
    if trials["participant"].n_unique() < LEAST_PARTICIPANTS:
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
        {"term": name, "estimate": beta, "se": se, "z": beta / se, "p": float(2 * ndtr(-abs(beta / se)))}
        for name, beta, se in zip(["intercept", *kept], fit.beta.tolist(), fit.se.tolist(), strict=True)
    ]
    notes = ["The fit is singular: a variance is near 0 or a correlation near 1 or -1."] * bool(fit.singular)
    if dropped := [name for name in terms if name not in kept]:
        notes.append(f"These data cannot estimate {', '.join(dropped)}.")
    n, right = cells["trials"].to_numpy(), (cells["score"] * cells["trials"]).to_numpy()
    orderings = (gammaln(n + 1) - gammaln(right + 1) - gammaln(n - right + 1)).sum()
    return MixedModel(rows, " ".join(notes), float(fit.loglik - orderings))
