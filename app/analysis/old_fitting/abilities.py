"""Hierarchical likelihoods, in which people differ and each person's responses are one term.

For right answers and children's choices these are the abilities of `models.differences`, which simulated
participants have too. A model still predicts the mean over people, so its parameters keep their meaning.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from ...errors import InputError
from ...models.differences import ABILITY_SD, BLOCK_SD
from ...models.learner import Floats, Parameter
from .ability_integral import Responses, ability_nodes, person_losses
from .objective import LEAST_PROBABILITY, Integers, Objective, Spreads

PERSON_SD = Parameter("person_sd", 0, 50, 10, "standard deviation between people's mean bets")
RESIDUAL_SD = Parameter("residual_sd", 0.1, 100, 20, "standard deviation of one person's bets", "log")

_ROWS_IN_A_TRIALS_TIME = 4


def blocks_of(rows: pl.DataFrame) -> pl.Series:
    """A number for each block of each participant, rising with the participant."""
    block = "block" if "block" in rows.columns else "condition"
    return rows.select(pl.struct("participant", block).rank("dense")).to_series()


def _by_person(
    pooled: Objective, spreads: tuple[Parameter, ...], means: Floats, slots: Integers
) -> Objective:
    """All but the terms. `means` has each row's observed score, from which the spreads get their start."""
    if taken := {each.name for each in pooled.parameters} & {each.name for each in spreads}:
        raise InputError(
            f"The fit has its own parameter {taken.pop()}. Rename the learner's, or use --pooled."
        )
    person = pooled.rows["participant"].rank("dense").to_numpy().astype(np.intp) - 1
    condition = pooled.rows["condition"].rank("dense").to_numpy() - 1
    condition_means = np.bincount(condition, means) / np.bincount(condition)
    rough = np.full(pooled.prediction_count, means.mean())
    rough[slots] = condition_means[condition]
    return replace(
        pooled,
        parameters=(*pooled.parameters, *spreads),
        outcome_of_row=person,
        row_shares=1 / np.bincount(person)[person],
        squared=False,
        spreads=Spreads(len(spreads), rough),
    )


def with_own_means(pooled: Objective, slots: Integers, bets: Floats) -> Objective:
    """Each person's bets are normal around the prediction plus a normal shift of their own."""
    objective = _by_person(pooled, (PERSON_SD, RESIDUAL_SD), bets, slots)
    by_person, sizes = objective.outcome_of_row.argsort(kind="stable"), np.bincount(objective.outcome_of_row)
    firsts = sizes.cumsum() - sizes

    def terms(predictions: Floats, values: Floats) -> Floats:
        errors = bets[by_person] - predictions[:, slots[by_person]]
        sums, squares = (np.add.reduceat(each, firsts, axis=1) for each in (errors, errors**2))
        between, within = values[:, -2:-1] ** 2, values[:, -1:] ** 2
        of_sum = within + sizes * between
        log_determinant = (sizes - 1) * np.log(within) + np.log(of_sum)
        distance = (squares - sums**2 * between / of_sum) / within
        return np.asarray((sizes * np.log(2 * np.pi) + log_determinant + distance) / 2)

    return replace(objective, terms=terms)


def with_abilities(
    pooled: Objective,
    slots: Integers,
    hits: Integers,
    chances: Floats,
    *,
    by_block: bool,
    scores_errors: bool = False,
) -> Objective:
    """For each row: where its probability of a hit is predicted, whether it was one, and its chance level.

    If `by_block`, part of ability is new in each block. If `scores_errors`, the pooled terms are of which
    object was picked. Ability leaves the shares of the wrong objects as they are.
    """
    objective = _by_person(pooled, (ABILITY_SD, BLOCK_SD) if by_block else (ABILITY_SD,), hits * 1.0, slots)
    person, block = objective.outcome_of_row, blocks_of(pooled.rows).to_numpy().astype(np.intp) - 1
    in_order, block_ends = block.argsort(kind="stable"), np.bincount(block).cumsum()
    person_ends = np.bincount(person[in_order][block_ends - 1]).cumsum()
    used, first_rows, slot_of_row = np.unique(slots, return_index=True, return_inverse=True)
    responses = Responses(
        chances[first_rows], slot_of_row[in_order], hits[in_order] > 0, block_ends, person_ends
    )
    nodes = ability_nodes(int(np.bincount(person).max()))
    errors, firsts = hits[in_order] == 0, np.searchsorted(person[in_order], np.arange(len(person_ends)))

    def terms(predictions: Floats, values: Floats) -> Floats:
        person_sd, block_sd = values[:, -2:].T if by_block else (values[:, -1], np.zeros(len(values)))
        means = np.ascontiguousarray(predictions[:, used])
        losses = person_losses(responses, means, person_sd, block_sd, nodes)
        if not scores_errors:
            return losses
        picked = pooled.terms(predictions, values)[:, pooled.outcome_of_row[in_order]]
        any_error = -np.log(np.maximum(1 - means, LEAST_PROBABILITY))[:, slot_of_row[in_order]]
        return losses + np.add.reduceat((picked - any_error) * errors, firsts, axis=1)

    extra = 0 if pooled.simulated else pooled.rows.height // _ROWS_IN_A_TRIALS_TIME
    return replace(objective, terms=terms, trials=pooled.trials + extra)
