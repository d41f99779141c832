"""Mixed models for inference: the effects that a design varies, with the random effects that it needs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from .evidence import Evidence
from .parts import Notice, Part, Table
from .statistics.items import has_shared_items
from .statistics.mixed import MixedModel, Terms, crossed, fit_mixed, indicators, standardised

_MOST_SLOPES_EACH = 3


class Regression(NamedTuple):
    formula: str
    coding: str
    terms: Terms
    slopes: Sequence[str] = ()
    intercepts: Sequence[str] = ()
    """Groupings besides participants: `own_condition` for participant:condition, and `shared_item`."""

    def fit(self, trials: pl.DataFrame) -> MixedModel:
        groups = trials.with_columns(
            pl.col("shared_item").fill_null("none"),
            own_condition=pl.struct("participant", "condition").rank("dense").cast(pl.String),
        )
        return fit_mixed(groups, self.terms, self.slopes, self.intercepts)


def no_estimates(name: str, model: MixedModel) -> Notice:
    return Notice(f"The mixed model of {name} has no estimates. {model.note}")


def tested(name: str, regression: Regression, trials: pl.DataFrame) -> Part:
    if not (model := regression.fit(trials)).terms:
        return no_estimates(name, model)
    rows = [{"model": name, **row, "log_likelihood": model.log_likelihood} for row in model.tests()]
    caption = (
        f"Fixed effects, in log odds, of the logistic model {regression.formula}. {regression.coding} "
        f"Standard errors are corrected for the size of the sample, and p by Holm's method. {model.note}"
    )
    return Table("mixed_models", " ".join(caption.split()), rows, 3, hidden=["model", "log_likelihood"])


def regressions(evidence: Evidence) -> Iterator[Part]:
    if (responses := evidence.trials.get("accuracy")) is not None:
        yield tested("accuracy", general_model(responses, evidence.factors(responses)), responses)


def general_model(responses: pl.DataFrame, factors: list[str]) -> Regression:
    def varied(*names: str) -> list[str]:
        return [name for name in names if responses[name].n_unique() > 1]

    def most_each(name: str) -> int:
        return int(responses.select(pl.col(name).n_unique().over("participant").max()).item())

    # A factor that follows from the condition stands for it. Others only cross it.
    conditions = responses["condition"].n_unique()
    described = any(responses.select("condition", name).n_unique() == conditions for name in factors)
    named = {
        name: indicators(responses, name) for name in varied(*([] if described else ["condition"]), *factors)
    }
    graded = {name: {name: standardised(name)} for name in varied("frequency", "round")}
    # Three factors or more would cross to more terms than anyone reads.
    is_crossed = len(named) <= 2
    groups = [crossed(*named.values())] if is_crossed else named.values()
    terms = {name: term for group in (*groups, *graded.values()) for name, term in group.items()}
    # Without these, people's own swings between conditions would pass for evidence of an effect.
    within = {
        name: group
        for name, group in (graded | named).items()
        if len(group) <= _MOST_SLOPES_EACH and most_each(name) > 1
    }
    intercepts = {}
    # Where those slopes are too few to give each of a person's conditions a level of its own.
    if 1 + sum(len(named[name]) for name in within if name in named) < most_each("condition"):
        intercepts["own_condition"] = "(1 | participant:condition)"
    if has_shared_items(responses):
        intercepts["shared_item"] = "(1 | item)"
    fixed = " + ".join(filter(None, [(" * " if is_crossed else " + ").join(named), *graded])) or "1"
    random = " + ".join([f"({' + '.join(within) or 1} | participant)", *intercepts.values()])
    coding = [f"The baseline of {name} is {responses[name].drop_nulls()[0]}." for name in named]
    coding += [f"{name.capitalize()} is standardised over responses." for name in graded]
    slopes = [term for group in within.values() for term in group]
    return Regression(f"correct ~ {fixed} + {random}", " ".join(coding), terms, slopes, list(intercepts))


def choices_model(trials: pl.DataFrame, predictor: str) -> tuple[Regression, pl.DataFrame]:
    """Children's choices by a predictor and age, and the trials that it can take."""
    trials = trials.with_columns(age=pl.col("age_years"))
    trials = trials if trials["age"].is_null().all() else trials.drop_nulls("age")
    varied = [name for name in (predictor, "age") if trials[name].n_unique() > 1]
    terms = crossed(*(indicators(trials, name) for name in varied))
    formula = f"chose_target ~ {' * '.join(varied) or 1} + (1 | participant)"
    coding = " ".join(f"The baseline of {name} is {trials[name][0]}." for name in varied)
    if has_shared_items(trials):
        return Regression(f"{formula} + (1 | item)", coding, terms, intercepts=["shared_item"]), trials
    return Regression(formula, f"{coding} The data name no items.", terms), trials
