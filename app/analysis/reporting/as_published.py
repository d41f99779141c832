"""The papers' own mixed models, for comparing a replication's estimates with theirs.

They have no p-values. They leave out how people swing between blocks, and would reject true nulls too often.
"""

from collections.abc import Iterator, Mapping

import polars as pl

from ...published import PAPERS, Replicated
from .evidence import Evidence, scored_choices
from .papers import REGRESSIONS
from .parts import Part, Table, listed
from .regressions import Regression, choices_model, no_estimates
from .statistics.mixed import crossed, standardised

_CHILDREN_BY: dict[Replicated, str] = {
    "frank2014-exp2": "trial_type",
    "frank2014-exp3": "trial_type",
    "frank2014-exp4": "condition",
}


def as_published(evidence: Evidence) -> Iterator[Part]:
    if parts := [part for paper in evidence.papers for part in _models(evidence, paper)]:
        yield "These models are for comparing estimates with the paper's. Other sections have the tests."
        yield from parts


def _models(evidence: Evidence, paper: Replicated) -> Iterator[Part]:
    in_paper = pl.col("condition").is_in(PAPERS[paper].conditions)
    if paper in REGRESSIONS and evidence.with_low_scorers is not None:
        everyone, regression = evidence.with_low_scorers.filter(in_paper, round=1), _word_learning(paper)
        if (kept := everyone.filter("kept")).height:
            yield _estimates("accuracy as published", regression, kept, REGRESSIONS[paper])
        if kept.height < everyone.height:
            yield _estimates(
                "accuracy as published, before exclusion", regression, everyone, REGRESSIONS[paper]
            )
    if paper in _CHILDREN_BY and evidence.data.choices is not None:
        trials = scored_choices(evidence.data.choices, evidence.papers).filter(in_paper)
        if (predictor := _CHILDREN_BY[paper]) == "condition":
            trials = trials.filter(trial_type="inference")
        else:
            trials = trials.sort("age_years", "trial_type")
        if trials.height:
            name = f"{listed(PAPERS[paper].conditions)} as published"
            yield _estimates(name, *choices_model(trials, predictor), {})


def _estimates(name: str, regression: Regression, trials: pl.DataFrame, papers: Mapping[str, float]) -> Part:
    if not (model := regression.fit(trials)).terms:
        return no_estimates(name, model)
    rows = [
        {"model": name, **row, "published": papers.get(row["term"]), "log_likelihood": model.log_likelihood}
        for row in model.terms
    ]
    scaling = "The paper may have scaled its predictors otherwise." if papers else ""
    caption = f"The model of {name}: {regression.formula}. {regression.coding} {scaling} {model.note}"
    return Table("mixed_models", " ".join(caption.split()), rows, 3, hidden=["model", "log_likelihood"])


def _word_learning(paper: Replicated) -> Regression:
    condition, size = pl.col("condition"), {"group size": standardised("group_size")}
    if paper == "kachergis2017-exp1":
        return Regression(
            "correct ~ condition * frequency + (frequency | participant)",
            "Condition is -0.5 for two-subsets and 0.5 for three-subsets; frequency is (frequency - 6) / 3.",
            crossed(
                {"condition": (condition == "three-subsets") - 0.5},
                {"frequency": (pl.col("frequency") - 6) / 3},
            ),
            ["frequency"],
        )
    if paper == "kachergis2017-exp2":
        return Regression(
            "correct ~ condition + group_size + (group_size | participant)",
            "Condition is 1 for four pairs a trial, else 0; group size is standardised over responses.",
            {"four pairs a trial": (condition == "uniform-4").cast(pl.Float64), **size},
            [*size],
        )
    terms = crossed({"frequency": standardised("frequency")}, size)
    formula = "correct ~ frequency * group_size + (frequency * group_size | participant)"
    return Regression(formula, "Both predictors are standardised over responses.", terms, [*terms])
