"""Fitting and ranking several models on each table of some data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from ...errors import InputError
from ...models import DEFAULT_LEARNER, ITEM_PREDICTOR, PAPER_LEARNERS, Learner, find_learner, learner_names
from ...progress import Progress, quietly
from ..reading.data import Data
from . import likelihoods
from .fit import Fitted, fit_objective, score_learner
from .objective import Objective
from .ranking import compare
from .results import Comparison, FitOptions, Score
from .sample import Sample
from .speaker import LITERAL, SPEAKER_MODELS
from .units import Variation

_OF_LEARNERS = ("responses", "items")
COLUMNS_USED = ("participant", "episode", "question", "condition", "fold")


class _Job(NamedTuple):
    """Models to compare on a table, or on one group's rows of it."""

    table: str
    group: str | None
    options: FitOptions
    variation: Variation
    objectives: dict[str, Objective]


def fit_models(
    data: Data,
    models: Sequence[str | Learner] = (),
    options: FitOptions | None = None,
    progress: Progress | None = None,
) -> list[Comparison]:
    """A comparison for each table that the models apply to, each followed by its groups' if `by` is set.

    Args:
        data: from `load_data`.
        models: names, paths or learners. "all" is every one; none is the paper's three and the best
            predictor, with the informative speaker on bets and children's choices.
        options: the likelihood, any parameters to hold, and how to assess the fits.
        progress: is told how far the work is.

    >>> fit_models(load_data(path), ["pursuit"], FitOptions(cv=True))[0].fits  # doctest: +SKIP
    """
    options, tell = options or FitOptions(), progress or quietly
    jobs = list(_jobs(data, models, options))
    if options.hierarchical and all(job.variation == "none" for job in jobs):
        raise InputError(
            f"--hierarchical needs several people with several responses; {data.source} has not."
        )
    likelihoods.check_names(
        options.fixed, {name: each for job in reversed(jobs) for name, each in job.objectives.items()}
    )
    total, done, comparisons = sum(len(job.objectives) for job in jobs), 0, []

    def report(name: str, done: int, share: float) -> None:
        tell(f"Fitting {name}", done + share, total)

    for job in jobs:
        results = []
        for name, objective in job.objectives.items():
            results.append(
                fit_objective(name, objective, job.options, on_progress=partial(report, name, done))
            )
            done += 1
        comparisons.append(_compared(job, results))
    return comparisons


def score_model(data: Data, model: str | Learner, params: Mapping[str, float], options: FitOptions) -> Score:
    """As `score_learner`, for the responses of some loaded data."""
    learner = find_learner(model) if isinstance(model, str) else model
    if data.responses is None:
        raise InputError(_lacks(data, "responses to words to score"))
    return score_learner(learner, Sample.from_data(_narrowed(data)), params, options)


def _compared(job: _Job, results: Sequence[Fitted]) -> Comparison:
    likelihood = job.options.chosen_likelihood if job.table == "responses" else None
    fits = [replace(fit, likelihood=likelihood, hierarchical=job.variation != "none") for fit, _ in results]
    if resampled := [bics for _, bics in results if bics is not None]:
        winners = np.argmin(resampled, axis=0)
        fits = [replace(fit, wins=float(np.mean(winners == at))) for at, fit in enumerate(fits)]
    return compare(fits, job.table, job.group)


def _jobs(data: Data, models: Sequence[str | Learner], options: FitOptions) -> Iterator[_Job]:
    learners, with_speaker = _wanted(data, models, options)
    if data.responses is None and options.likelihood == "choice":
        raise InputError(f"--likelihood choice needs word-test responses; {data.source} has none.")
    for table in (*_OF_LEARNERS, "bets", "choices"):
        if getattr(data, table) is None or not (learners if table in _OF_LEARNERS else with_speaker):
            continue
        sample = _sample(data, table, options)
        yield _job(table, None, sample, learners, options)
        if not options.by:
            continue
        if options.by not in sample.rows.columns:
            lack = "has item means" if table == "items" else f"has no {options.by} column"
            raise InputError(f"{data.source} {lack}, so it cannot be fitted by {options.by}.")
        for (group,), rows in sample.rows.partition_by(options.by, as_dict=True).items():
            yield _job(
                table, str(group), Sample(sample.episodes, rows), learners, _within_group(options, rows)
            )


def _sample(data: Data, table: str, options: FitOptions) -> Sample:
    """The rows of a table that are scored. Bets and children's choices have no episodes."""
    if table == "responses":
        return likelihoods.scored_rows(Sample.from_data(_narrowed(data)), options)
    rows: pl.DataFrame = getattr(data, table)
    if table == "items":
        return Sample(data.episodes, rows)
    if table == "choices" and (rows := rows.filter(trial_type="inference")).is_empty():
        raise InputError(f"{data.source} has no row whose trial_type is 'inference'.")
    return Sample((), rows)


def _narrowed(data: Data) -> Data:
    """Sorting and splitting the rows copies them, and an export's other columns are most of their size."""
    assert data.responses is not None
    return replace(
        data, responses=data.responses.select(pl.selectors.by_name(COLUMNS_USED, require_all=False))
    )


def _job(
    table: str, group: str | None, sample: Sample, learners: Sequence[Learner], options: FitOptions
) -> _Job:
    variation, fixed = likelihoods.variation_for(sample.rows, options), options.fixed
    if table == "responses":
        objectives = {
            each.name: likelihoods.of_responses(each, sample, options, variation) for each in learners
        }
    elif table == "items":
        objectives = {each.name: likelihoods.of_items(each, sample, fixed) for each in learners}
    else:
        of_rows = likelihoods.of_bets if table == "bets" else likelihoods.of_childrens_choices
        objectives = {name: of_rows(name, sample.rows, fixed, variation) for name in SPEAKER_MODELS}
    return _Job(table, group, options, variation, objectives)


def _within_group(options: FitOptions, rows: pl.DataFrame) -> FitOptions:
    """A group is resampled and cross-validated by its participants, if it has several."""
    if "participant" in rows.columns and rows["participant"].n_unique() > 1:
        return replace(options, cv=options.cv or bool(options.cv_over), cv_over=None)
    return replace(options, cv=False, cv_over=None, bootstrap=0)


def _lacks(data: Data, what: str) -> str:
    reasons = list(map(str, data.left_out))
    if data.participants is not None and not data.tables and not reasons:
        reasons = ["An export has only live runs, unless it is given --include simulated or --include test."]
    return " ".join([f"{data.source} has no {what}.", *reasons])


def _wanted(data: Data, models: Sequence[str | Learner], options: FitOptions) -> tuple[list[Learner], bool]:
    """The learners, and whether the speaker's models of bets and children's choices are wanted too."""
    if not data.tables:
        raise InputError(_lacks(data, "rows to fit"))
    names = [model.strip().lower() if isinstance(model, str) else "" for model in models]
    has_scenes = data.bets is not None or data.choices is not None
    if LITERAL in names and not has_scenes:
        raise InputError(f"{LITERAL} is fitted to bets or children's choices; {data.source} has none.")
    # Without those tables, the informative speaker is a learner like any other.
    not_learners = ("all", *SPEAKER_MODELS) if has_scenes else ("all",)
    named = _learners([each for each, name in zip(models, names, strict=True) if name not in not_learners])
    if named and data.responses is None and data.items is None:
        raise InputError(
            f"{data.source} has no word tests. Bets and choices take --model {SPEAKER_MODELS[0]}."
        )
    of_each_choice = data.responses is not None and options.scores_each_choice
    usual = (*PAPER_LEARNERS, DEFAULT_LEARNER if of_each_choice else ITEM_PREDICTOR)
    implied = learner_names() if "all" in names else () if models else usual
    return _learners([*implied, *named]), bool(implied) or any(name in SPEAKER_MODELS for name in names)


def _learners(models: Sequence[str | Learner]) -> list[Learner]:
    learners: dict[str, Learner] = {}
    for model in models:
        learner = find_learner(model) if isinstance(model, str) else model
        if learners.setdefault(learner.name, learner) is not learner:
            raise InputError(f"Two different learners are called '{learner.name}'. Rename yours.")
    return list(learners.values())
