"""The papers' own means and mixed models, for comparing a replication's with theirs.

The models have no p-values. They leave out how people swing between blocks, and would reject true nulls too
often.
"""

from collections.abc import Iterator, Mapping

import polars as pl

from ....published import PAPERS, Model, Paper, Predictor
from ....wording import listed
from ...reading.selecting import matching, selection_of
from ..parts import Part, Table
from ..report_data import ReportData, rows_of_paper
from ..scored_trials import main_trials, scored_choices
from ..statistics.scores import cell_means
from .regressions import Regression, choices_model, no_estimates, standardised


def as_published(report: ReportData) -> Iterator[Part]:
    papers = [PAPERS[name] for name in report.papers]
    for paper in papers:
        yield from _means(report, paper)
    if models := [part for paper in papers for part in _models(report, paper)]:
        yield "These models are for comparing estimates with the paper's. Other sections have the tests."
        yield from models


def _means(report: ReportData, paper: Paper) -> Iterator[Table]:
    if (trials := report.trials.get(paper.measure)) is None:
        return
    rows = []
    for mean in paper.means:
        selection = selection_of(mean.where)
        own = matching(rows_of_paper(paper, trials), selection).with_columns(trials=pl.lit(str(selection)))
        rows += [row | {"published": mean.accuracy} for row in cell_means(own, ["trials"]).to_dicts()]
    if rows:
        caption = f"Accuracy, with standard errors over participants, beside that in {paper}."
        yield Table("published_means", caption, rows, 3)


def _models(report: ReportData, paper: Paper) -> Iterator[Part]:
    if paper.model and report.all_responses is not None:
        everyone = rows_of_paper(paper, main_trials(report.all_responses)).filter(round=1)
        if (kept := everyone.filter("kept")).height:
            yield _estimates("accuracy as published", _coded(paper.model, kept), paper.model)
        if kept.height < everyone.height:
            yield _estimates(
                "accuracy as published, before exclusion", _coded(paper.model, everyone), paper.model
            )
    if paper.children_by and report.data.choices is not None:
        trials = rows_of_paper(paper, scored_choices(report.data.choices, report.papers))
        if paper.children_by == "trial_type":
            trials = trials.sort("age_years", "trial_type")
        else:
            trials = trials.filter(trial_type="inference")
        if trials.height:
            name = f"{listed(paper.conditions)} as published"
            yield _estimates(name, choices_model(trials, paper.children_by), None)


def _coded(model: Model, trials: pl.DataFrame) -> Regression:
    predictors = {name: _values(predictor) for name, predictor in model.predictors.items()}
    return Regression(model.formula, model.coding, trials.with_columns(**predictors))


def _values(predictor: Predictor) -> pl.Expr:
    column = pl.col(predictor.column)
    if predictor.values:
        return column.replace_strict({level: float(value) for level, value in predictor.values.items()})
    if predictor.centre is None:
        return standardised(predictor.column)
    return (column - predictor.centre) / predictor.unit


def _estimates(name: str, regression: Regression, papers: Model | None) -> Part:
    if not (model := regression.fit()).terms:
        return no_estimates(name, model)
    estimates: Mapping[str, float] = papers.estimates if papers else {}
    recoded = papers.predictors if papers else {}
    rows = []
    for row in model.terms:
        term = row["term"].replace("_", " ") if recoded else row["term"]
        about = {"published": estimates.get(term), "log_likelihood": model.log_likelihood}
        rows.append({"model": name, **row, "term": term, **about})
    scaling = "The paper may have scaled its predictors otherwise." if recoded else ""
    caption = f"The model of {name}: {regression.formula}. {regression.coding} {scaling} {model.note}"
    return Table("mixed_models", " ".join(caption.split()), rows, 3, hidden=["model", "log_likelihood"])
