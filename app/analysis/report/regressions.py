"""The mixed model of word learning: the paper's for its experiments, and a general one for other designs."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import polars as pl

from ..statistics.mixed import MixedModel, Terms, crossed, fit_mixed, indicators, standardised
from .evidence import Evidence, experiment_of
from .papers import REGRESSIONS
from .parts import Notice, Part, Table

_MOST_SLOPES_EACH = 3


class _Model(NamedTuple):
    formula: str
    coding: str
    terms: Terms
    slopes: list[str]
    by_block: bool = False
    """Whether each participant has an intercept in each condition too."""

    def fit(self, responses: pl.DataFrame) -> MixedModel:
        block = pl.struct("participant", "condition").rank("dense").cast(pl.String)
        return fit_mixed(
            responses.with_columns(block=block), self.terms, self.slopes, ["block"] * self.by_block
        )


def model_parts(name: str, caption: str, model: MixedModel, paper: Mapping[str, float] | None = None) -> Part:
    if not model.terms:
        return Notice(f"The mixed model of {name} has no estimates. {model.note}")
    rows = [
        {
            "model": name,
            **row,
            "published": (paper or {}).get(row["term"]),
            "log_likelihood": model.log_likelihood,
        }
        for row in model.terms
    ]
    return Table(
        "mixed_models", f"{caption} {model.note}".strip(), rows, 3, hidden=["model", "log_likelihood"]
    )


def regressions(evidence: Evidence) -> Iterator[Part]:
    if (responses := evidence.trials.get("accuracy")) is None:
        return
    factors = evidence.factors(responses)
    experiment = None if factors or responses["round"].n_unique() > 1 else experiment_of(responses)
    model = _papers_model(experiment) if experiment else general_model(responses, factors)
    yield f"The logistic model, fitted by Laplace approximation, is {model.formula}. {model.coding}"
    paper = REGRESSIONS.get(experiment or 0, {})
    caption = "Fixed effects, in log odds." + " The paper may have scaled its predictors otherwise." * bool(
        paper
    )
    yield model_parts("accuracy", caption, model.fit(responses), paper)
    if evidence.before_exclusion is not None:
        fitted = model.fit(evidence.before_exclusion)
        yield model_parts(
            "accuracy before exclusion", "The same, with the people at chance kept.", fitted, paper
        )


def _papers_model(experiment: int) -> _Model:
    condition, size = pl.col("condition"), {"group size": standardised("group_size")}
    if experiment == 1:
        return _Model(
            "correct ~ condition * frequency + (frequency | participant)",
            "Condition is -0.5 for two-subsets and 0.5 for three-subsets; frequency is (frequency - 6) / 3.",
            crossed(
                {"condition": (condition == "three-subsets") - 0.5},
                {"frequency": (pl.col("frequency") - 6) / 3},
            ),
            ["frequency"],
        )
    if experiment == 2:
        return _Model(
            "correct ~ condition + group_size + (group_size | participant)",
            "Condition is 1 for four pairs a trial, else 0; group size is standardised over responses.",
            {"four pairs a trial": (condition == "uniform-4").cast(pl.Float64), **size},
            [*size],
        )
    terms = crossed({"frequency": standardised("frequency")}, size)
    formula = "correct ~ frequency * group_size + (frequency * group_size | participant)"
    return _Model(formula, "Both predictors are standardised over responses.", terms, [*terms])


def general_model(responses: pl.DataFrame, factors: list[str]) -> _Model:
    def varied(*names: str) -> list[str]:
        return [name for name in names if responses[name].n_unique() > 1]

    def most_each(name: str) -> int:
        return int(responses.select(pl.col(name).n_unique().over("participant").max()).item())

    # A factor that follows from the condition stands for it. Others only cross it.
    conditions = responses["condition"].n_unique()
    described = any(responses.select("condition", name).n_unique() == conditions for name in factors)
    named = {name: indicators(responses, name) for name in varied(*["condition"] * (not described), *factors)}
    graded = {name: {name: standardised(name)} for name in varied("frequency", "round")}
    # Three factors or more would cross to more terms than anyone reads.
    is_crossed = len(named) <= 2
    groups = [crossed(*named.values())] if is_crossed else named.values()
    terms = {name: term for group in (*groups, *graded.values()) for name, term in group.items()}
    # Without these, people's own differences between conditions would pass for evidence of an effect.
    within = {
        name: group
        for name, group in (graded | named).items()
        if len(group) <= _MOST_SLOPES_EACH and most_each(name) > 1
    }
    # Where those slopes are too few to give each of a person's conditions a level of its own.
    by_block = 1 + sum(len(named[name]) for name in within if name in named) < most_each("condition")
    fixed = " + ".join(filter(None, [(" * " if is_crossed else " + ").join(named), *graded])) or "1"
    random = f"({' + '.join(within) or 1} | participant)" + " + (1 | participant:condition)" * by_block
    coding = [f"The baseline of {name} is {responses[name].drop_nulls()[0]}." for name in named]
    coding += [f"{name.capitalize()} is standardised over responses." for name in graded]
    slopes = [term for group in within.values() for term in group]
    return _Model(f"correct ~ {fixed} + {random}", " ".join(coding), terms, slopes, by_block)
