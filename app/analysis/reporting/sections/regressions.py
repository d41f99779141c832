"""Mixed models for inference: the effects that a design varies, with the random effects that it needs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from ....errors import InputError
from ....formula import parse_formula
from ..factors import follows_from_condition, modelled
from ..parts import Notice, Part, Table
from ..report_data import ReportData
from ..statistics.items import has_shared_items
from ..statistics.mixed import MixedModel, fit_mixed

_MOST_SLOPES_EACH = 3
_MOST_TAGS = 4


class Regression(NamedTuple):
    formula: str
    coding: str
    """How its predictors are coded, for a reader."""
    trials: pl.DataFrame
    """With its predictors coded so."""

    def fit(self) -> MixedModel:
        try:
            return fit_mixed(parse_formula(self.formula), self.trials)
        except InputError as error:
            return MixedModel([], str(error))


def standardised(column: str) -> pl.Expr:
    values = pl.col(column)
    return ((values - values.mean()) / values.std()).fill_nan(0).fill_null(0)


def _as_factor(column: pl.Series) -> pl.Series:
    """The first level in the rows is the baseline, and stands in where there is none."""
    levels = column.cast(pl.String).drop_nulls().unique(maintain_order=True)
    return column.cast(pl.String).fill_null(levels[0]).cast(pl.Enum(levels))


def _in_formula(column: str) -> str:
    return column if column.isidentifier() and column != "offset" else f"`{column}`"


def no_estimates(name: str, model: MixedModel) -> Notice:
    return Notice(f"The mixed model of {name} has no estimates. {model.note}")


def interactions_table(model: MixedModel, labels: dict[str, str]) -> Iterator[Table]:
    if rows := [labels | row for row in model.interactions()]:
        caption = "Each interaction as a whole, by a Wald F-test of its terms."
        if len(rows) > 1:
            caption += " Each p is corrected by Holm's method."
        yield Table("interactions", caption, rows, hidden=list(labels))


def tested(name: str, regression: Regression) -> Iterator[Part]:
    if not (model := regression.fit()).terms:
        yield no_estimates(name, model)
        return
    rows = [{"model": name, **row, "log_likelihood": model.log_likelihood} for row in model.tests()]
    caption = (
        f"Fixed effects, in log odds, of the logistic model {regression.formula}. {regression.coding} "
        f"Standard errors are corrected for the size of the sample, and p by Holm's method. {model.note}"
    )
    yield Table("mixed_models", " ".join(caption.split()), rows, 3, hidden=["model", "log_likelihood"])
    yield from interactions_table(model, {"model": name})


def regressions(report: ReportData) -> Iterator[Part]:
    if (responses := report.trials.get("accuracy")) is not None:
        tags = modelled(responses, [name for name in report.tags(responses) if name != "item"])
        # So many are more likely notes about the rows than a design.
        factors = report.factors(responses) + (tags if len(tags) <= _MOST_TAGS else [])
        yield from tested("accuracy", general_model(responses, factors))


def general_model(responses: pl.DataFrame, factors: Sequence[str]) -> Regression:
    def varied(*names: str) -> list[str]:
        return [name for name in names if responses[name].n_unique() > 1]

    def most_each(name: str) -> int:
        return int(responses.select(pl.col(name).n_unique().over("participant").max()).item())

    # A factor that follows from the condition stands for it. Others only cross it.
    is_described = any(follows_from_condition(responses, name) for name in factors)
    named = varied(*factors) if is_described else varied("condition", *factors)
    graded = [name for name in varied("frequency", "round") if not responses[name].has_nulls()]
    terms_of = dict.fromkeys(graded, 1) | {
        name: responses[name].drop_nulls().n_unique() - 1 for name in named
    }
    # Without these, people's own swings between conditions would pass for evidence of an effect.
    within = [name for name, terms in terms_of.items() if terms <= _MOST_SLOPES_EACH and most_each(name) > 1]
    random = [f"({' + '.join(map(_in_formula, within)) or 1} | participant)"]
    # Where those slopes are too few to give each of a person's conditions a level of its own.
    if 1 + sum(terms_of[name] for name in within if name in named) < most_each("condition"):
        random.append("(1 | participant:condition)")
    for name in named:  # Likewise for a tag that has too many levels for slopes.
        if name not in within and most_each(name) > 1 and not follows_from_condition(responses, name):
            random.append(f"(1 | participant:{_in_formula(name)})")
    if has_shared_items(responses):
        random.append("(1 | item)")
    # Three factors or more would cross to more terms than anyone reads.
    crossed = (" * " if len(named) <= 2 else " + ").join(map(_in_formula, named))
    fixed = " + ".join(filter(None, [crossed, *graded])) or "1"
    coding = [f"The baseline of {name} is {responses[name].drop_nulls()[0]}." for name in named]
    coding += [f"{name.capitalize()} is standardised over responses." for name in graded]
    trials = responses.with_columns(
        *(_as_factor(responses[name]) for name in named),
        *map(standardised, graded),
        item=pl.col("shared_item").fill_null("none"),
    )
    return Regression(f"correct ~ {fixed} + {' + '.join(random)}", " ".join(coding), trials)


def choices_model(trials: pl.DataFrame, predictor: str) -> Regression:
    """Children's choices by a predictor and age."""
    trials = trials.with_columns(age=pl.col("age_years"))
    trials = trials if trials["age"].is_null().all() else trials.drop_nulls("age")
    varied = [name for name in (predictor, "age") if trials[name].n_unique() > 1]
    formula = f"chose_target ~ {' * '.join(varied) or 1} + (1 | participant)"
    coding = " ".join(f"The baseline of {name} is {trials[name][0]}." for name in varied)
    trials = trials.with_columns(_as_factor(trials[name]) for name in varied)
    if has_shared_items(trials):
        with_items = trials.with_columns(item=pl.col("shared_item").fill_null("none"))
        return Regression(f"{formula} + (1 | item)", coding, with_items)
    return Regression(formula, f"{coding} The data name no items.", trials)
