"""Fitting one model, or scoring it with nothing fitted."""

import time
from collections.abc import Mapping
from dataclasses import replace
from math import log
from typing import NamedTuple

import numpy as np
import polars as pl

from ...models import Learner
from ...models.learner import EXPONENT_BLOCK_SD, EXPONENT_SD, Floats
from ...progress import Progress, quietly
from . import likelihoods, simulations
from .choice_loss import ChoiceLoss
from .cross_validation import held_out_terms
from .estimate import estimate
from .intervals import with_intervals
from .objective import Objective, OnProgress, part_of
from .results import Fit, FitOptions, Score
from .sample import Sample
from .scoring import Terms, terms_of
from .search import MOST_DIMENSIONS_TO_EVOLVE, one_blas_thread
from .standard_errors import precision_of
from .units import folds, independent_units, summed_by, summed_by_unit, units_of, usual_unit

_LEAST_COST_FOR_WARM_FOLDS = 20_000


def fit_learner(
    learner: Learner,
    sample: Sample,
    options: FitOptions | None = None,
    *,
    start: Mapping[str, float] | None = None,
    progress: Progress | None = None,
) -> Fit:
    """The parameters under which a learner makes the sample's responses most likely.

    Args:
        learner: from `find_learner`, or one's own.
        sample: people's episodes.
        options: the likelihood, any parameters to hold, and how to assess the fit.
        start: parameters to go downhill from, in place of a global search. Others start at their defaults.
        progress: is told how far the work is.

    >>> fit_learner(find_learner("novelty"), sample, FitOptions(fixed={"alpha": 1})).params  # doctest: +SKIP
    """
    options, tell = options or FitOptions(), progress or quietly
    variation = likelihoods.variation_for(likelihoods.scored_rows(sample, options).rows, options)
    objective = likelihoods.of_responses(learner, sample, options, variation)
    likelihoods.check_names(options.fixed, {learner.name: objective})
    fit, _ = fit_objective(
        learner.name,
        objective,
        options,
        start=None if start is None else objective.start_at(start),
        on_progress=lambda share: tell(f"Fitting {learner.name}", share, 1),
    )
    return replace(fit, likelihood=options.chosen_likelihood, hierarchical=variation != "none")


class Fitted(NamedTuple):
    fit: Fit
    resampled_bics: Floats | None


@one_blas_thread()
def fit_objective(
    name: str,
    objective: Objective,
    options: FitOptions,
    *,
    start: Floats | None = None,
    on_progress: OnProgress,
) -> Fitted:
    """Any model on any table, with whatever cross-validation and intervals `options` ask for."""
    loss, rows, seed = objective.loss, objective.loss.rows, options.seed
    fold_of_row = (
        folds(rows, options.cv_over or usual_unit(rows), seed) if options.cv or options.cv_over else None
    )
    units = units_of(rows, usual_unit(rows), "Resampling") if options.bootstrap else independent_units(rows)
    jobs = sum([True, fold_of_row is not None, bool(options.bootstrap or options.profile)])
    watchers = (part_of(on_progress, done, jobs) for done in range(jobs))

    on_progress(0)
    objective.losses(objective.point_of({})[None])  # Compiles or loads, which is not the search's time.
    started = time.perf_counter()
    found = estimate(objective, seed, start=start, on_progress=next(watchers))
    seconds = time.perf_counter() - started
    terms = terms_of(objective, found.point, seed, options.people)
    fit = replace(
        summary(name, objective, found.point, terms, found.method, found.evaluations),
        seconds=seconds,
        by_participant=summed_by_unit(rows, -loss.row_losses(terms.by_row)),
        **precision_of(objective, found, units, seed, terms.error)._asdict(),
    )
    if fold_of_row is not None:
        is_warm = start is not None or _too_slow_to_start_afresh(objective)
        held_out = held_out_terms(
            objective,
            fold_of_row,
            warm_start=found if is_warm else None,
            seed=seed,
            count=options.people,
            on_progress=next(watchers),
        )
        fit = replace(
            fit,
            cv_log_likelihood=-float(loss.from_total(held_out.sum(), rows.height)),
            cv_sse=float(held_out.sum()) if loss.squared else None,
            by_participant=summed_by_unit(rows, -loss.row_losses(held_out)),
        )
    bics = None
    if options.bootstrap or options.profile:
        fit, resamples = with_intervals(fit, objective, found, units, options, next(watchers))
        if resamples:
            sizes = resamples.draws @ np.bincount(units)
            losses = (
                loss.from_total(resamples.draws @ np.bincount(units, terms.by_row), sizes) - resamples.gains
            )
            bics = 2 * losses + objective.dimensions * np.log(sizes)
    on_progress(1)
    return Fitted(fit, bics)


def _too_slow_to_start_afresh(objective: Objective) -> bool:
    """Large data have the same optimum in every fold, and a local search finds only one anyway."""
    loss = objective.loss
    return (
        loss.filtered
        or loss.cost > _LEAST_COST_FOR_WARM_FOLDS
        or objective.dimensions > MOST_DIMENSIONS_TO_EVOLVE
    )


def summary(
    name: str, objective: Objective, point: Floats, terms: Terms, method: str, evaluations: int
) -> Fit:
    """The part of a fit that needs no more than its best point and the terms there."""
    total, n = terms.by_row.sum(), len(terms.by_row)
    loss = float(objective.loss.from_total(total, n))
    return Fit(
        model=name,
        params=objective.params_at(point),
        log_likelihood=-loss,
        aic=2 * loss + 2 * objective.dimensions,
        bic=2 * loss + objective.dimensions * log(n),
        n=n,
        method=method,
        evaluations=evaluations,
        seconds=0,
        fixed=list(objective.fixed),
        simulation_error=terms.error,
        sse=float(total) if objective.loss.squared else None,
    )


def score_learner(
    learner: Learner,
    sample: Sample,
    params: Mapping[str, float] | None = None,
    options: FitOptions | None = None,
) -> Score:
    """The log-likelihood of the sample's responses, with nothing fitted.

    Args:
        learner: from `find_learner`, or one's own.
        sample: people's episodes.
        params: its parameters, `lapse` and the spreads among them. The others are at their defaults.
        options: `likelihood`, `hierarchical`, `people` and `seed` count.

    >>> score_learner(find_learner("associative"), sample, {"lapse": 0.1}).log_likelihood  # doctest: +SKIP
    """
    options = replace(options or FitOptions(), fixed=params or {})
    objective = _all_held(learner, sample, options)
    loss, params = objective.loss, objective.params_at(np.empty(0))
    terms = terms_of(objective, np.empty(0), options.seed, options.people)
    spreads = (*loss.spreads, EXPONENT_SD, EXPONENT_BLOCK_SD)
    return Score(
        model=learner.name,
        params=params,
        log_likelihood=-float(terms.by_row.sum()),
        n=loss.rows.height,
        likelihood=options.chosen_likelihood,
        hierarchical=not options.pooled and any(params.get(each.name) for each in spreads),
        simulation_error=terms.error,
        by_participant=summed_by(loss.rows["participant"], -terms.by_row),
    )


def _all_held(learner: Learner, sample: Sample, options: FitOptions) -> Objective:
    """No exponent is fitted here, so people may differ in it however few they are."""
    rows = likelihoods.scored_rows(sample, options).rows
    variation = "blocks" if options.scores_each_choice else likelihoods.variation_for(rows, options)
    objective = likelihoods.of_responses(learner, sample, options, variation)
    likelihoods.check_names(options.fixed, {learner.name: objective})
    return objective.holding({each.name: each.default for each in objective.free})


def predict_choices(
    learner: Learner, sample: Sample, params: Mapping[str, float], options: FitOptions | None = None
) -> pl.DataFrame:
    """The sample's rows, with what the learner expected of each, given the person's history.

    It adds `probabilities`, of each option in the order shown; `p_correct`, their sum over the right options;
    and `log_probability`, of the response that was made. They are null for a response that is not scored.
    `params` are a fit's, or any of them.

    >>> predict_choices(learner, sample, fit.params)["p_correct"].mean()  # doctest: +SKIP
    """
    options, loss = options or FitOptions(), ChoiceLoss(learner, sample)
    responding = learner.responding_with(params)._asdict()
    values = np.array([*learner.values(params), *(responding[name] for name in learner.response_parameters)])
    count = options.people or simulations.for_one_prediction(loss)
    of_options, of_responses = loss.predict_every_option(values, count, options.seed)
    remaining, probabilities, p_correct = iter(of_options.tolist()), [], []
    for episode, trial, question in loss.sample.questions():
        offer = episode.offer(trial, question)
        own = dict(zip(offer.options, remaining, strict=False))
        probabilities.append(list(own.values()))
        p_correct.append(sum(own[right] for right in offer.right_options) if offer.target else None)
    predicted = loss.rows.select(
        "episode",
        "question",
        probabilities=pl.Series(probabilities, dtype=pl.List(pl.Float64)),
        p_correct=pl.Series(p_correct, dtype=pl.Float64),
        log_probability=np.log(of_responses),
    )
    return sample.rows.join(predicted, on=["episode", "question"], how="left", maintain_order="left")
