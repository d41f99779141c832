"""Fitting one learner to many simulated data sets, as `recover` does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from ...models import Learner
from ...models.learner import Floats
from ...progress import Progress, quietly
from . import likelihoods, simulations
from .emulator import POINTS_PER_DIMENSION, emulate_widely
from .estimate import estimate
from .fit import summary
from .objective import Objective
from .results import Fit, FitOptions
from .sample import Sample
from .scoring import Terms, terms_of
from .search import latin_hypercube, minimize_together

SHARED_METHOD = "differential evolution on one Gaussian process for all the data sets"


@threadpool_limits.wrap(1, "blas")
def fit_samples(
    learner: Learner,
    samples: Sequence[Sample],
    options: FitOptions | None = None,
    *,
    progress: Progress | None = None,
) -> list[Fit]:
    """What `fit_learner` finds for each sample, but with no restarts, standard errors or warnings.

    Pooled fits of a simulated learner share one emulator, since people who only watch share its predictions.
    """
    options, tell = options or FitOptions(), progress or quietly
    can_share = learner.rule.simulated and options.pooled and not samples[0].responds_in_training
    fits: list[Fit] = []
    tell(f"Fitting {learner.name}", 0, len(samples))
    for fit in (_together if can_share else _one_by_one)(learner, samples, options):
        fits.append(replace(fit, likelihood=options.chosen_likelihood))
        tell(f"Fitting {learner.name}", len(fits), len(samples))
    return fits


def _one_by_one(learner: Learner, samples: Sequence[Sample], options: FitOptions) -> Iterator[Fit]:
    for sample in samples:
        variation = likelihoods.variation_for(likelihoods.scored_rows(sample, options).rows, options)
        objective = likelihoods.of_responses(learner, sample, options, variation)
        likelihoods.check_names(options.fixed, {learner.name: objective})
        found = estimate(objective, options.seed, quick=True)
        count = options.people or simulations.for_one_prediction(objective.loss)
        terms = terms_of(objective, found.point, options.seed, count)
        fit = summary(learner.name, objective, found.point, terms, found.method, found.evaluations)
        yield replace(fit, hierarchical=variation != "none")


def _together(learner: Learner, samples: Sequence[Sample], options: FitOptions) -> Iterator[Fit]:
    whole = likelihoods.of_responses(learner, _joined(samples), options, "none")
    likelihoods.check_names(options.fixed, {learner.name: whole})
    if not whole.dimensions:
        yield from _one_by_one(learner, samples, options)
        return
    sample_of_row, random = whole.loss.rows["sample"].to_numpy(), np.random.default_rng(options.seed)
    weights = np.array([whole.loss.weights(sample_of_row == number) for number in range(len(samples))])

    def optima(smooth: Objective) -> Floats:
        starts = latin_hypercube(random, 256, whole.dimensions)
        return minimize_together(
            lambda points: smooth.weighted_losses(points, weights), starts, random, rounds=8, size=128
        ).points

    count = options.people or simulations.for_one_prediction(whole.loss) // 2
    smooth = whole.on(emulate_widely(whole, optima, count, random))
    for number, point in enumerate(optima(smooth)):
        by_row = smooth.loss.row_terms(smooth.terms_at(point[None])[0])[sample_of_row == number]
        yield summary(
            learner.name,
            whole,
            point,
            Terms(by_row, None),
            SHARED_METHOD,
            POINTS_PER_DIMENSION * whole.dimensions,
        )


def _joined(samples: Sequence[Sample]) -> Sample:
    """As one, with a `sample` column."""
    firsts = accumulate((len(sample.episodes) for sample in samples), initial=0)
    rows = [
        sample.rows.select("participant", pl.col("episode") + first, "question", sample=number)
        for number, (sample, first) in enumerate(zip(samples, firsts, strict=False))
    ]
    return Sample([episode for sample in samples for episode in sample.episodes], pl.concat(rows))
