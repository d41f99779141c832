"""Mixed models, as lme4 fits them: logistic for a response of 0 or 1, and linear for any other."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import Any, NamedTuple

import glmm
import numpy as np
import polars as pl
from scipy.special import fdtrc, gammaln

from ....errors import InputError
from ....formula import Formula, Term, written
from .design_matrix import (
    INTERCEPT,
    Columns,
    TooManyColumnsError,
    as_variable,
    baselines,
    columns_of,
    numbers_of,
)
from .scores import Row, corrected
from .t_tests import Floats, p_of

LEAST_PARTICIPANTS = 5
MOST_SLOPES = 10
_RUNAWAY_LOGITS = 10
_NOT_CONVERGED = "It did not converge, as happens with few people or answers that hardly vary."


@dataclass(frozen=True)
class MixedModel:
    """`terms` has lme4's `estimate`, `se` and `z`, and `df` has each term's degrees of freedom.

    Without an estimate to trust, `terms` is empty and `note` says why.
    """

    terms: list[Row]
    note: str = ""
    log_likelihood: float | None = None
    is_logistic: bool = True
    rows: int = 0
    """Those that have a value in every column of the formula."""
    participants: int = 0
    df: Sequence[int] = ()
    between_terms: int = 1
    """How many terms, the intercept among them, are constant within participants."""
    covariance: Floats | None = field(default=None, repr=False)
    effects: Mapping[Term, Sequence[int]] = field(default_factory=dict)
    """The places in `terms` of each of the formula's own terms."""
    baselines: Mapping[str, str] = field(default_factory=dict)
    without_slopes: Sequence[str] = ()
    """Predictors that vary within participants, who have no slope for them."""

    def tests(self) -> list[Row]:
        """Each term's t-test, corrected for their number. The intercept tests no effect, and has none."""
        rows = []
        for term, df in zip(self.terms, self.df, strict=True):
            error = term["se"] * self._widening(df)
            t = np.nan if term["term"] == INTERCEPT else term["estimate"] / error
            test = {"t": t, "df": np.nan if np.isnan(t) else df, "p": float(p_of(t, df))}
            rows.append({"term": term["term"], "estimate": term["estimate"], "se": error, **test})
        return corrected(rows)

    def interactions(self) -> list[Row]:
        """A Wald F-test of each interaction that has several terms, corrected for their number."""
        rows = []
        for effect, places in self.effects.items():
            if len(effect) > 1 and len(places) > 1 and self.covariance is not None:
                estimates = np.array([self.terms[place]["estimate"] for place in places])
                df = min(self.df[place] for place in places)
                covariance = self.covariance[np.ix_(places, places)] * self._widening(df) ** 2
                f = float(estimates @ np.linalg.solve(covariance, estimates)) / len(places)
                name = " \N{MULTIPLICATION SIGN} ".join(map(written, effect))
                p = float(fdtrc(len(places), df, f))
                rows.append({"interaction": name, "f": f, "terms": len(places), "df": df, "p": p})
        return corrected(rows)

    def _widening(self, df: int) -> float:
        """lme4's z takes the variances as known, and rejects too often with few people or items. So a
        standard error is widened for the bias of maximum likelihood, as dividing by n - 1 does for n.
        A linear model is fitted by REML, which has no such bias."""
        return sqrt(1 + self.between_terms / df) if self.is_logistic else 1


class _Random(NamedTuple):
    """Random effects, under the plain names that the fitted formula has."""

    group: str
    columns: list[str]


def fit_mixed(formula: Formula, trials: pl.DataFrame) -> MixedModel:
    """Rows with an empty cell in one of the formula's columns are left out, and so are redundant terms.

    Raises InputError where a function has no value for these data, or a slope has no fixed effect.
    """
    named = [as_variable(trials[name]) for name in formula.variables if name != "participant"]
    every = pl.DataFrame([*named, trials["participant"]])
    is_complete = every.select(pl.all_horizontal(pl.all().is_not_null())).to_series()
    variables = every.filter(is_complete)
    # Groups keep their text, since ids such as 1 and 01 are different groups.
    groups = trials.select(formula.variables).filter(is_complete)
    if variables["participant"].n_unique() < LEAST_PARTICIPANTS:
        return MixedModel([], f"It needs at least {LEAST_PARTICIPANTS} participants.")
    try:
        return _Fitter(formula, variables, groups).fit()
    except TooManyColumnsError as error:
        return MixedModel([], str(error))


class _Fitter:
    """The library gets only numbers under names of our own, so that no user's text enters its formula."""

    def __init__(self, formula: Formula, variables: pl.DataFrame, groups: pl.DataFrame) -> None:
        self.formula, self.variables = formula, variables
        response = numbers_of(formula.response, variables)
        self.is_logistic = bool(response.is_in([0.0, 1.0]).all())
        offset = sum((numbers_of(each, variables) for each in formula.offsets), 0 * response)
        self.by_effect = columns_of(formula.terms, variables)
        self.predictors = {
            name: each for columns in self.by_effect.values() for name, each in columns.items()
        }
        self.plain_names: dict[str, str] = {}
        self.columns = {"y": response, "offset": offset, "participant": variables["participant"]}
        self.kept = _independent(self.predictors)
        self.fixed = self._add({name: self.predictors[name] for name in self.kept})
        self.random: list[_Random] = []
        group_names: dict[tuple[str, ...], str] = {("participant",): "participant"}
        for effects in formula.random:
            group = group_names.setdefault(effects.group, f"g{len(group_names)}")
            if group != "participant":
                ranks = groups.select(pl.struct(effects.group).rank("dense")).to_series()
                self.columns[group] = ranks.cast(pl.String)
            coded = {
                name: each
                for own in columns_of(effects.terms, variables).values()
                for name, each in own.items()
            }
            if missing := [name for name in coded if name not in {INTERCEPT, *self.predictors}]:
                raise InputError(
                    f"The formula has a random slope for {missing[0]}. Make it a fixed effect too."
                )
            usable = {INTERCEPT, *self.kept}
            slopes = self._add({name: coded[name] for name in _independent(coded) if name in usable})
            sets = [slopes] if effects.correlated else [[slope] for slope in slopes]
            self.random += [_Random(group, each) for each in sets if each]

    def _add(self, columns: Columns) -> list[str]:
        for name, values in columns.items():
            if name != INTERCEPT:
                self.columns[self.plain_names.setdefault(name, f"x{len(self.plain_names)}")] = values
        return [self.plain_names.get(name, "1") for name in columns]

    def _cells(self) -> pl.DataFrame:
        """Alike trials become one binomial row, which has the same likelihood and is fitted much sooner."""
        rows = pl.DataFrame(self.columns)
        if not self.is_logistic:
            return rows
        alike = rows.group_by(pl.exclude("y"), maintain_order=True)
        return alike.agg(pl.col("y").mean(), trials=pl.len().cast(pl.Float64))

    def fit(self) -> MixedModel:
        if sum(len(each.columns) for each in self.random) > MOST_SLOPES + len(self.random):
            return MixedModel([], f"It would have more than {MOST_SLOPES} random slopes.")
        if not self.fixed:
            return MixedModel([], "None of its predictors varies.")
        if self.columns["y"].n_unique() == 1:
            return MixedModel([], _NOT_CONVERGED)
        cells = self._cells()
        df, between_terms = _degrees_of_freedom(cells, self.fixed, self.random)
        if min(df) < 2 or cells.height <= len(self.fixed):
            return MixedModel([], "It has too few participants or items for its number of terms.")
        try:
            fit = self._run(cells)
        except (ValueError, RuntimeError):
            return MixedModel([], _NOT_CONVERGED)
        # A slope can be large merely because its predictor's unit is.
        spans = [1 if name == "1" else np.ptp(cells[name].to_numpy()) for name in self.fixed]
        sizes = np.abs(fit.beta) * np.minimum(spans, 1)
        ran_away = self.is_logistic and sizes.max() > _RUNAWAY_LOGITS and fit.se[sizes.argmax()] > 2
        if not fit.converged or not np.isfinite(fit.se).all() or ran_away:
            return MixedModel([], _NOT_CONVERGED)
        return MixedModel(
            terms=[
                {"term": name, "estimate": beta, "se": se, "z": beta / se}
                for name, beta, se in zip(self.kept, fit.beta.tolist(), fit.se.tolist(), strict=True)
            ],
            note=self._note(is_singular=bool(fit.singular)),
            log_likelihood=float(fit.loglik - (_log_orderings(cells) if self.is_logistic else 0)),
            is_logistic=self.is_logistic,
            rows=self.variables.height,
            participants=cells["participant"].n_unique(),
            df=df,
            between_terms=between_terms,
            covariance=np.asarray(fit.vcov),
            effects={
                effect: [self.kept.index(name) for name in columns if name in self.kept]
                for effect, columns in self.by_effect.items()
            },
            baselines=baselines(self.formula.terms, self.variables),
            without_slopes=self._without_slopes(cells),
        )

    def _run(self, cells: pl.DataFrame) -> Any:
        def as_sum(columns: Sequence[str]) -> str:
            return " + ".join(columns if "1" in columns else ["0", *columns])

        random = (f"({as_sum(each.columns)} | {each.group})" for each in self.random)
        formula = " + ".join([f"y ~ {as_sum(self.fixed)}", *random])
        table = {each.name: each.to_list() if each.dtype == pl.String else each.to_numpy() for each in cells}
        with warnings.catch_warnings(action="ignore", category=glmm.DiagnosticWarning):
            return glmm.fit(
                table,
                formula,
                "binomial" if self.is_logistic else "gaussian",
                weights=table.get("trials"),
                offset=table["offset"] if self.formula.offsets else None,
                satterthwaite=False,
            )

    def _note(self, *, is_singular: bool) -> str:
        notes = []
        if is_singular:
            notes.append("The fit is singular: a variance is near 0 or a correlation near 1 or -1.")
        dropped = [name for name in self.predictors if name not in self.kept]
        dropped += [
            ":".join(map(written, effect)) for effect, columns in self.by_effect.items() if not columns
        ]
        if dropped:
            notes.append(f"These data cannot estimate {', '.join(dropped)}.")
        return " ".join(notes)

    def _without_slopes(self, cells: pl.DataFrame) -> list[str]:
        own = [each for each in self.formula.random if "participant" in each.group]
        allowed_for = {part for each in own for term in (*each.terms, each.group) for part in term}
        return [
            written(effect[0])
            for effect, columns in self.by_effect.items()
            if len(effect) == 1
            and effect[0] not in allowed_for
            and any(
                not _is_constant_within(cells, "participant", self.plain_names[name])
                for name in columns
                if name in self.kept
            )
        ]


def _independent(columns: Columns) -> list[str]:
    """The names of those that do not follow from the ones before them."""
    if not columns:
        return []
    distinct = pl.DataFrame(columns).unique().to_numpy()
    distinct = distinct / np.maximum(np.abs(distinct).max(axis=0), 1e-300)
    kept: list[int] = []
    for place in range(len(columns)):
        if np.linalg.matrix_rank(distinct[:, [*kept, place]]) > len(kept):
            kept.append(place)
    return [name for place, name in enumerate(columns) if place in kept]


def _log_orderings(cells: pl.DataFrame) -> float:
    """What binomial rows add to the log-likelihood of the single trials."""
    n, right = cells["trials"].to_numpy(), (cells["y"] * cells["trials"]).to_numpy()
    return float((gammaln(n + 1) - gammaln(right + 1) - gammaln(n - right + 1)).sum())


def _is_constant_within(cells: pl.DataFrame, group: str, column: str) -> bool:
    return cells.select(group, column).n_unique() == cells[group].n_unique()


def _degrees_of_freedom(
    cells: pl.DataFrame, fixed: Sequence[str], random: Sequence[_Random]
) -> tuple[list[int], int]:
    """For each fixed term, by the between-within rule: the levels of a grouping, less the terms that are
    constant within it. Participants bound every term, and another grouping those terms and its slopes.

    Also how many terms are constant within participants.
    """

    def constant_within(group: str) -> list[str]:
        return [column for column in fixed if column != "1" and _is_constant_within(cells, group, column)]

    between_terms = 1 + len(constant_within("participant"))
    of_participants = cells["participant"].n_unique() - between_terms
    df = dict.fromkeys(fixed, of_participants)
    for group, slopes in random:
        if group != "participant":
            between = constant_within(group)
            is_nested = _is_constant_within(cells, group, "participant")
            left = cells[group].n_unique() - len(between) - (of_participants + 1 if is_nested else 1)
            df |= {column: min(df[column], left) for column in {*between, *slopes} & df.keys() - {"1"}}
    return list(df.values()), between_terms
