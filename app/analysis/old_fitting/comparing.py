"""Fitting and ranking models on loaded data."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from ...errors import InputError
from ...models import (
    DEFAULT_LEARNER,
    PAPER_LEARNERS,
    Learner,
    find_learner,
    informative_speaker,
    learner_names,
)
from ...progress import Progress
from ..reading.data import Data
from . import likelihoods
from .estimate import doubts, estimate, held_out_terms, score
from .fit_result import Comparison, Fit, FitOptions
from .intervals import with_intervals
from .likelihoods import Variation
from .objective import Objective
from .ranking import Scored, ranked
from .search import stage
from .units import folds, independent_units, units_of, usual_unit

Model = Callable[[pl.DataFrame, Variation], Objective]

SPEAKER_MODELS = (informative_speaker.NAME, likelihoods.LITERAL)


def fit_models(
    data: Data,
    models: Sequence[str | Learner] = (),
    options: FitOptions | None = None,
    progress: Progress | None = None,
) -> list[Comparison]:
    """A comparison for each table that the models apply to, each followed by its groups' if `by` is set.

    `models` are names, paths or learners. "all" is every one; none is the paper's three and the default
    learner, with the informative speaker on bets and children's choices.
    """
    options = options or FitOptions()
    jobs: list[tuple[str, str | None, pl.DataFrame, dict[str, Model]]] = []
    for table, rows, candidates in _contests(data, models, options):
        jobs.append((table, None, rows, candidates))
        if options.by:
            if options.by not in rows.columns:
                raise InputError(f"{data.source} has item means, so it cannot be fitted by {options.by}.")
            groups = rows.partition_by(options.by, as_dict=True)
            jobs += [(table, str(group), part, candidates) for (group,), part in groups.items()]
    total, done, comparisons = sum(len(job[3]) for job in jobs), 0, []

    def report(name: str, done: int, share: float) -> None:
        if progress:
            progress(f"Fitting {name}", done + share, total)

    for table, group, rows, candidates in jobs:
        own = options if group is None else _within_group(options, rows)
        variation = "none" if options.hierarchical is False else likelihoods.variation_in(rows)
        results = []
        for name, model in candidates.items():
            # Between their small jobs, BLAS's threads would spin on the cores that the learner needs.
            with threadpool_limits(1, "blas"):
                results.append(_fit(name, model, rows, variation, own, partial(report, name, done)))
            done += 1
        fits, differences = ranked(results, independent_units(rows))
        comparisons.append(Comparison(table, group, fits, differences, hierarchical=variation != "none"))
    return comparisons


def _within_group(options: FitOptions, rows: pl.DataFrame) -> FitOptions:
    """A group is resampled and cross-validated by its participants, if it has several."""
    if "participant" in rows.columns and rows["participant"].n_unique() > 1:
        return replace(options, cv=options.cv or bool(options.cv_over), cv_over=None)
    return replace(options, cv=False, cv_over=None, bootstrap=0)


def _contests(
    data: Data, models: Sequence[str | Learner], options: FitOptions
) -> list[tuple[str, pl.DataFrame, dict[str, Model]]]:
    if not data.tables:
        raise InputError(" ".join([f"{data.source} has no rows to fit.", *map(str, data.left_out)]))
    named = [model.strip().lower() if isinstance(model, str) else "" for model in models]
    wanted = [
        model for model, name in zip(models, named, strict=True) if name not in ("all", *SPEAKER_MODELS)
    ]
    if wanted and data.responses is None and data.items is None:
        _learners(wanted)
        raise InputError(
            f"{data.source} has no word tests. Bets and choices take --model {SPEAKER_MODELS[0]}."
        )
    if (speaker := bool(set(named) & set(SPEAKER_MODELS))) and data.bets is None and data.choices is None:
        raise InputError(
            f"{SPEAKER_MODELS[0]} is fitted to bets or children's choices; {data.source} has none."
        )
    _check_options(data, options)
    everything = learner_names() if "all" in named else () if models else (*PAPER_LEARNERS, DEFAULT_LEARNER)
    learners = _learners([*everything, *wanted])
    contests = []
    for table, rows in data.tables.items():
        candidates: dict[str, Model] = {}
        if table in ("responses", "items"):
            candidates = {each.name: partial(_objective, table, each, data, options) for each in learners}
        elif speaker or everything:
            objective = likelihoods.of_bets if table == "bets" else likelihoods.of_choices
            candidates = {name: partial(objective, name) for name in SPEAKER_MODELS}
        fitted = rows.filter(pl.col("trial_type") == "inference") if table == "choices" else rows
        if fitted.is_empty():
            raise InputError(f"{data.source} has no row whose trial_type is 'inference'.")
        if candidates:
            contests.append((table, fitted, candidates))
    return contests


def _check_options(data: Data, options: FitOptions) -> None:
    if data.responses is None and options.likelihood == "choice":
        raise InputError(f"--likelihood choice needs word-test responses; {data.source} has none.")
    if options.hierarchical and all(
        likelihoods.variation_in(rows) == "none" for rows in data.tables.values()
    ):
        raise InputError(
            f"--hierarchical needs several people with several responses; {data.source} has not."
        )


def _learners(models: Sequence[str | Learner]) -> list[Learner]:
    learners: dict[str, Learner] = {}
    for model in models:
        learner = find_learner(model) if isinstance(model, str) else model
        if learners.setdefault(learner.name, learner) is not learner:
            raise InputError(f"Two different learners are called '{learner.name}'. Rename yours.")
    return list(learners.values())


def _objective(
    table: str, learner: Learner, data: Data, options: FitOptions, rows: pl.DataFrame, variation: Variation
) -> Objective:
    if table == "items":
        return likelihoods.of_items(learner, rows, data.orders)
    return likelihoods.of_responses(learner, rows, data.orders, options.likelihood, variation)


def _fit(
    name: str,
    model: Model,
    rows: pl.DataFrame,
    variation: Variation,
    options: FitOptions,
    report: Callable[[float], None],
) -> Scored:
    report(0)
    objective, seed, n = model(rows, variation), options.seed, rows.height
    names = [parameter.name for parameter in objective.parameters]
    fold_of_row = (
        folds(rows, options.cv_over or usual_unit(rows), seed) if options.cv or options.cv_over else None
    )
    held_out_rows = [] if fold_of_row is None else [fold_of_row == fold for fold in np.unique(fold_of_row)]
    units = units_of(rows, usual_unit(rows), "Resampling") if options.bootstrap else independent_units(rows)
    stages = 1 + len(held_out_rows) + bool(options.bootstrap or options.profile)
    steps = (stage(report, done, stages) for done in range(stages))

    objective.terms_at(np.full((1, len(names)), 0.5))  # Compiles or loads, which is not the search's time.
    started = time.perf_counter()
    found = estimate(objective, seed, next(steps))
    seconds = time.perf_counter() - started
    terms, total, error = score(objective, found.point, seed, options.people)
    loss, row_terms = float(objective.loss(np.array(total), n)), objective.row_terms(terms)
    fit = Fit(
        name,
        dict(zip(names, objective.values_at(found.point[None])[0].tolist(), strict=True)),
        -loss,
        2 * loss + 2 * len(names),
        2 * loss + len(names) * float(np.log(n)),
        n,
        found.evaluations,
        seconds,
        *doubts(objective, found, seed),
        simulation_error=error if objective.simulated else None,
        sse=total if objective.squared else None,
    )
    ranking_terms, bics = row_terms, None
    if held_out_rows:
        ranking_terms = np.empty(n)
        for fold in held_out_rows:
            trained = estimate(model(rows.filter(~fold), variation), seed, next(steps))
            ranking_terms[fold] = held_out_terms(
                model(rows.filter(fold), variation), trained.point, seed, options.people
            )
        cv_total = float(ranking_terms.sum())
        if objective.simulated:  # The jackknife can overshoot.
            cv_total = max(0.0, cv_total)
        cv_loss = float(objective.loss(np.array(cv_total), n))
        fit = replace(fit, cv_log_likelihood=-cv_loss, cv_sse=cv_total if objective.squared else None)
    if options.bootstrap or options.profile:
        fit, resamples = with_intervals(fit, objective, found, units, options, next(steps))
        if resamples:
            sizes = resamples.draws @ np.bincount(units)
            losses = objective.loss(resamples.draws @ np.bincount(units, row_terms), sizes) - resamples.gains
            bics = 2 * losses + len(names) * np.log(sizes)
    report(1)
    return Scored(fit, objective.row_losses(ranking_terms), bics)
