"""Fitting one learner to many simulated data sets, as `recover` does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
import polars as pl

from ...models import Learner
from ...models.learner import Floats
from ...progress import Progress, quietly
from . import likelihoods, simulations
from .emulator import POINTS_PER_DIMENSION, emulate_widely
from .estimate import estimate
from .fit import summary
from .objective import Objective, Visited
from .results import Fit, FitOptions
from .sample import Sample
from .scoring import Terms, terms_of
from .search import MOST_DIMENSIONS_TO_EVOLVE, latin_hypercube, minimize_together, one_blas_thread

SHARED_METHOD = "differential evolution on one Gaussian process for all the data sets"

_SAMPLES_PER_GLOBAL_SEARCH = 10


@one_blas_thread()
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
    optima: list[Floats] = []
    for number, sample in enumerate(samples):
        variation = likelihoods.variation_for(likelihoods.scored_rows(sample, options).rows, options)
        objective = likelihoods.of_responses(learner, sample, options, variation)
        likelihoods.check_names(options.fixed, {learner.name: objective})
        searches = [
            estimate(objective, options.seed + number, start=start, quick=True)
            for start in _starts(objective, optima, options.seed)
        ]
        found = min(searches, key=lambda each: each.visited.losses.min())
        optima.append(found.point)
        count = options.people or simulations.for_one_prediction(objective.loss)
        terms = terms_of(objective, found.point, options.seed, count)
        evaluations = sum(each.evaluations for each in searches)
        fit = summary(learner.name, objective, found.point, terms, found.method, evaluations)
        yield replace(fit, hierarchical=variation != "none")


def _starts(objective: Objective, optima: Sequence[Floats], seed: int) -> list[Floats | None]:
    """Like samples have like optima, so most searches start from the earlier ones that fit best.

    None stands for a global search. A small exact loss can afford one now and then, and several starts.
    """
    is_cheap = not objective.loss.simulated and objective.dimensions <= MOST_DIMENSIONS_TO_EVOLVE
    alike = [each for each in optima if len(each) == objective.dimensions]
    if not alike or (is_cheap and len(optima) % _SAMPLES_PER_GLOBAL_SEARCH == 0):
        return [None]
    points = np.array([objective.start_at({}), *alike[-63 if is_cheap else -7 :]])
    losses = objective.losses(points, simulations.for_coarse_search(objective.loss), seed)
    return list(Visited(points, losses).lowest_apart(3 if is_cheap else 1, distance=0.1, margin=10))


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
