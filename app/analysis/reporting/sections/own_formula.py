"""The researcher's own mixed model."""

from collections.abc import Iterator

import polars as pl

from ....errors import InputError
from ....formula import Formula
from ....wording import count, listed, suggestion
from ..parts import Notice, Part, Table, number
from ..report_data import ReportData
from ..statistics.mixed import MixedModel, fit_mixed
from ..statistics.t_tests import p_of
from .regressions import interactions_table, no_estimates

_EXPERIMENT = "experiment"
_MOST_EXPERIMENTS = 12
# Columns that the report adds for its own use.
_INTERNAL = ("kept", "line", "episode", "question", "order", "shared_item", "item_set", "subset_size")


def own_formula(report: ReportData) -> Iterator[Part]:
    """It is fitted to whichever kind of trial has the most of its columns."""
    if not (formula := report.options.formula):
        return
    frames = [rows for rows in (report.responses, *report.trials.values()) if rows is not None]
    frames += (task.trials for task in report.other_tasks)
    if not frames:
        yield Notice("There are no participants' responses to fit the formula to.")
        return
    trials = max(frames, key=lambda rows: len(set(formula.variables) & set(rows.columns)))
    yield from fitted_formula(formula, report.offering(formula.variables, trials), "formula", {})


def fitted_formula(
    formula: Formula, trials: pl.DataFrame, key: str, labels: dict[str, str]
) -> Iterator[Part]:
    """Experiments are not one sample, so each is fitted alone unless the formula allows for them."""
    usable = [name for name in trials.columns if name not in _INTERNAL and trials[name].count()]
    for name in formula.variables:
        if name in trials.columns and not trials[name].count():
            raise InputError(f"The formula's column {name} is empty in these data.")
        if name not in usable:
            raise InputError(
                f"The formula names '{name}', which is no column here. {suggestion(name, usable)}"
            )
    experiments = trials[_EXPERIMENT].n_unique() if _EXPERIMENT in trials.columns else 1
    if _EXPERIMENT in formula.variables or not 1 < experiments <= _MOST_EXPERIMENTS:
        yield from _model(formula, trials, key, labels | {"model": "formula"})
        return
    yield "Each experiment is fitted alone, since the formula does not name the column experiment."
    for own in trials.sort(_EXPERIMENT, maintain_order=True).partition_by(_EXPERIMENT):
        yield from _model(formula, own, key, labels | {"model": f"experiment {own[_EXPERIMENT][0]}"})


def _model(formula: Formula, trials: pl.DataFrame, key: str, labels: dict[str, str]) -> Iterator[Part]:
    model, name = fit_mixed(formula, trials), labels["model"]
    if not model.terms:
        yield no_estimates("the formula" if name == "formula" else name, model)
        return
    about = {"n": model.rows, "participants": model.participants, "log_likelihood": model.log_likelihood}
    rows = [
        labels
        | term
        | {"df": test["df"], "p_alone": float(p_of(test["t"], test["df"])), "p": test["p"]}
        | about
        for term, test in zip(model.terms, model.tests(), strict=True)
    ]
    whose = "" if name == "formula" else f", in {name}"
    caption = f"The fixed effects of {formula}{whose}. {_description(model, trials.height)}"
    headings = {"z": "z" if model.is_logistic else "t", "p_alone": "p", "p": "Holm's p"}
    yield Table(key, caption, rows, 3, headings, hidden=[*labels, *about])
    yield from interactions_table(model, labels)
    yield from _pooled_phases(formula, trials, is_planned="plan" in labels)
    if not any("participant" in each.group for each in formula.random):
        yield Notice("The formula has no random effect of participant, so its p-values are likely too small.")
    elif model.without_slopes:
        yield Notice(
            f"The formula gives participants no slope for {listed(model.without_slopes)}. If people differ "
            "in an effect that varies within them, its p-value is too small."
        )


def _pooled_phases(formula: Formula, trials: pl.DataFrame, *, is_planned: bool) -> Iterator[Notice]:
    """Early guesses can hide or reverse an effect at test, if its levels are not asked about equally."""
    if "phase" not in trials.columns or {"phase", "stage"} & set(formula.variables):
        return
    phases = trials.drop_nulls(list(formula.variables))["phase"]
    if (training := int((phases == "training").sum())) and training < len(phases):
        narrow = 'formula_where = { phase = "test" } under [analysis]' if is_planned else "--where phase=test"
        yield Notice(
            f"The formula pools {count(training, 'response')} in training with {len(phases) - training:,} at "
            f"test. For the tests alone, give {narrow}."
        )


def _description(model: MixedModel, rows: int) -> str:
    kind = "logistic, in log odds" if model.is_logistic else "linear, by REML"
    sentences = [
        f"The model is {kind}, on {count(model.rows, 'response')} from "
        f"{count(model.participants, 'participant')}, with ln L {number(model.log_likelihood or 0, 1)}."
    ]
    if rows > model.rows:
        sentences.append(f"It leaves out {rows - model.rows:,} with an empty cell in one of its columns.")
    sentences += [f"The baseline of {name} is {level}." for name, level in model.baselines.items()]
    sentences.append("Estimates and standard errors are as lme4's; p allows for the size of the sample.")
    return " ".join([*sentences, model.note]).strip()
