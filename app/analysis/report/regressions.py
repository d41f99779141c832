"""The mixed model of word learning: the paper's for its experiments, and a general one for other designs."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import polars as pl

from ..statistics.mixed import MixedModel, Terms, crossed, fit_mixed, indicators, standardised
from .evidence import Evidence, experiment_of
from .papers import REGRESSIONS
from .parts import Notice, Part, Table


class _Model(NamedTuple):
    formula: str
    coding: str
    terms: Terms
    slopes: list[str]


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
    model = _papers_model(experiment) if experiment else _general_model(responses, factors)
    yield f"The logistic model, fitted by Laplace approximation, is {model.formula}. {model.coding}"
    paper = REGRESSIONS.get(experiment or 0, {})
    caption = "Fixed effects, in log odds." + " The paper may have scaled its predictors otherwise." * bool(
        paper
    )
    yield model_parts("accuracy", caption, fit_mixed(responses, model.terms, model.slopes), paper)
    if evidence.before_exclusion is not None:
        fitted = fit_mixed(evidence.before_exclusion, model.terms, model.slopes)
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


def _general_model(responses: pl.DataFrame, factors: list[str]) -> _Model:
    named = [name for name in factors or ["condition"] if responses[name].n_unique() > 1]
    graded = [name for name in ("frequency", "round") if responses[name].n_unique() > 1]
    # Three factors or more would cross to more terms than anyone reads.
    groups = [indicators(responses, name) for name in named]
    terms = dict(crossed(*groups)) if len(groups) < 3 else {k: v for each in groups for k, v in each.items()}
    terms |= {name: standardised(name) for name in graded}
    within = [
        name
        for name in graded
        if responses.select(pl.col(name).n_unique().over("participant").max()).item() > 1
    ]
    fixed = " + ".join(filter(None, [(" * " if len(groups) < 3 else " + ").join(named), *graded])) or "1"
    coding = [f"The baseline of {name} is {responses[name].drop_nulls()[0]}." for name in named]
    coding += [f"{name.capitalize()} is standardised over responses." for name in graded]
    # Without these, people's own differences between conditions would pass for evidence of an effect.
    for name, group in zip(named, groups, strict=True):
        if len(group) <= 3 and responses.select(pl.col(name).n_unique().over("participant").max()).item() > 1:
            within.append(name)
    slopes = [term for name in within for term in (groups[named.index(name)] if name in named else [name])]
    return _Model(
        f"correct ~ {fixed} + ({' + '.join(within) or 1} | participant)", " ".join(coding), terms, slopes
    )
