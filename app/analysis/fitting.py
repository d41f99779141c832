"""Fitting and ranking models on loaded data."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from ..errors import InputError
from ..models import (
    DEFAULT_LEARNER,
    PAPER_LEARNERS,
    Learner,
    find_learner,
    informative_speaker,
    learner_names,
)
from ..models.learner import Floats
from ..progress import Progress
from . import likelihoods, uncertainty
from .data import Data
from .estimate import doubts, estimate, fine_crowd, score
from .fit_result import Comparison, Fit, FitOptions
from .objective import Objective
from .search import stage

Model = Callable[[pl.DataFrame], Objective]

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
        results = []
        for name, model in candidates.items():
            # Between their small jobs, BLAS's threads would spin on the cores that the learner needs.
            with threadpool_limits(1, "blas"):
                results.append(_fit(name, model, rows, own, partial(report, name, done)))
            done += 1
        comparisons.append(Comparison(table, group, _ranked(results)))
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
    if data.responses is None and (options.hierarchical or options.likelihood == "choice"):
        raise InputError(
            f"--hierarchical and --likelihood choice need word-test responses; {data.source} has none."
        )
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


def _learners(models: Sequence[str | Learner]) -> list[Learner]:
    learners: dict[str, Learner] = {}
    for model in models:
        learner = find_learner(model) if isinstance(model, str) else model
        if learners.setdefault(learner.name, learner) is not learner:
            raise InputError(f"Two different learners are called '{learner.name}'. Rename yours.")
    return list(learners.values())


def _objective(
    table: str, learner: Learner, data: Data, options: FitOptions, rows: pl.DataFrame
) -> Objective:
    if table == "items":
        return likelihoods.of_items(learner, rows, data.orders)
    return likelihoods.of_responses(learner, rows, data.orders, options.likelihood, options.hierarchical)


def _fit(
    name: str, model: Model, rows: pl.DataFrame, options: FitOptions, report: Callable[[float], None]
) -> tuple[Fit, Floats | None]:
    """The fit, and its BIC on each resample."""
    report(0)
    objective, seed, n = model(rows), options.seed, rows.height
    names = [parameter.name for parameter in objective.parameters]
    unit = "participant" if "participant" in rows.columns else "condition"
    fold_of_row = (
        uncertainty.folds(rows, options.cv_over or unit, seed) if options.cv or options.cv_over else None
    )
    folds = [] if fold_of_row is None else [fold_of_row == fold for fold in np.unique(fold_of_row)]
    stages = 1 + len(folds) + bool(options.bootstrap) + options.profile * len(names)
    steps = (stage(report, done, stages) for done in range(stages))

    objective.terms_at(np.full((1, len(names)), 0.5))  # Compiles or loads, which is not the search's time.
    started = time.perf_counter()
    found = estimate(objective, seed, next(steps))
    seconds = time.perf_counter() - started
    total, error = score(objective, found.point, seed, options.people)
    loss = float(objective.loss(np.array(total), n))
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
    if folds:
        held_out = 0.0
        for fold in folds:
            trained = estimate(model(rows.filter(~fold)), seed, next(steps))
            tested = model(rows.filter(fold))
            held_out += score(tested, trained.point, seed, options.people or 16 * fine_crowd(tested))[0]
        cv_loss = float(objective.loss(np.array(held_out), n))
        fit = replace(fit, cv_log_likelihood=-cv_loss, cv_sse=held_out if objective.squared else None)
    bics = None
    if options.bootstrap:
        values, bics = uncertainty.bootstrap(objective, found, unit, options.bootstrap, seed, next(steps))
        ends = np.quantile(values, [0.025, 0.975], axis=0).T.tolist()
        fit = replace(
            fit, intervals={name: (low, high) for name, (low, high) in zip(names, ends, strict=True)}
        )
    if options.profile:
        profiles = [
            uncertainty.profile(objective, found, axis, seed, next(steps)) for axis in range(len(names))
        ]
        fit = replace(fit, profiles=dict(zip(names, profiles, strict=True)))
    report(1)
    return fit, bics


def _ranked(results: list[tuple[Fit, Floats | None]]) -> list[Fit]:
    fits = [fit for fit, _ in results]
    if resampled := [bics for _, bics in results if bics is not None]:
        winners = np.argmin(resampled, axis=0)
        fits = [replace(fit, wins=float(np.mean(winners == at))) for at, fit in enumerate(fits)]
    return sorted(fits, key=lambda fit: fit.bic if fit.cv_log_likelihood is None else -fit.cv_log_likelihood)
