"""Scoring each fold of the rows by a fit to the others."""

import numpy as np

from ...models.learner import Floats
from . import simulations
from .estimate import Estimate, estimate
from .loss import Flags, Integers
from .objective import Objective, OnProgress, part_of
from .scoring import terms_of
from .search import local_search


def held_out_terms(
    objective: Objective,
    fold_of_row: Integers,
    *,
    warm_start: Estimate | None,
    seed: int,
    count: int | None,
    on_progress: OnProgress,
) -> Floats:
    """Each row's term. With a `warm_start`, the fit to all rows, each search goes downhill from there."""
    loss, folds = objective.loss, np.unique(fold_of_row)
    terms = np.empty(len(fold_of_row))
    for done, fold in enumerate(folds):
        held_out = fold_of_row == fold
        point = _fit_to(objective, ~held_out, warm_start, seed, part_of(on_progress, done, len(folds)))
        tested = loss.of_rows(held_out)
        usual_count = (
            simulations.most_for_a_score(loss)
            if loss.filtered
            else 4 * simulations.for_one_prediction(tested)
        )
        terms[held_out] = terms_of(objective.on(tested), point, seed, count or usual_count).by_row
    return terms


def _fit_to(
    objective: Objective, rows: Flags, warm_start: Estimate | None, seed: int, on_progress: OnProgress
) -> Floats:
    loss = objective.loss
    if (
        warm_start
        and loss.filtered
        and objective.dimensions
        and np.isin(loss.weights(rows).round(6), (0, 1)).all()
    ):
        # The emulator predicts each participant's term apart, so it serves any of them without the others.
        on_rows = Objective(warm_start.smooth.loss, objective.fixed, row_weights=rows)
        tried = warm_start.visited.points
        return local_search(on_rows, warm_start.point, bounds=(tried.min(axis=0), tried.max(axis=0))).best
    start = warm_start.point if warm_start else None
    return estimate(objective.on(loss.of_rows(rows)), seed, start=start, on_progress=on_progress).point
