"""The losses that compare each row with the mean that a model predicts for it, as the papers did.

Pooled, all rows count as independent. Otherwise people differ around that mean, and all of one person's rows
are one term. The model still predicts the mean over people, so its parameters keep their meaning.
"""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
import polars as pl

from ...errors import InputError
from ...models.learner import Floats, Parameter
from .ability_integral import Hits, ability_nodes, person_losses
from .loss import LEAST_PROBABILITY, Flags, Integers, Loss, numbered, participant_terms

PERSON_SD = Parameter("person_sd", 0, 50, 10, "standard deviation between people's mean bets")
RESIDUAL_SD = Parameter("residual_sd", 0.1, 100, 20, "standard deviation of one person's bets", "log")

_ROWS_IN_A_TRIALS_TIME = 4


class MeanModel(ABC):
    """Predicts one number for each row. Rows whose predictions must be equal share a column."""

    rows: pl.DataFrame
    parameters: tuple[Parameter, ...]
    column_of_row: Integers
    simulated = False
    cost = 1

    @abstractmethod
    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        """A row for each set of values, whose first columns are for `parameters`."""

    @abstractmethod
    def of_rows(self, keep: Flags) -> "MeanModel": ...


class MeanLoss(Loss):
    """`observed` names the column of the model's rows that its predictions are about."""

    def __init__(self, model: MeanModel, observed: str, spreads: tuple[Parameter, ...] = ()) -> None:
        if taken := {each.name for each in model.parameters} & {each.name for each in spreads}:
            raise InputError(
                f"The fit has its own parameter {taken.pop()}. Rename the learner's, or use --pooled."
            )
        self.model, self.observed, self.spreads = model, observed, spreads
        self.rows, self.parameters = model.rows, (*model.parameters, *spreads)
        self.simulated, self.cost = model.simulated, model.cost
        if spreads:
            self.term_of_row, self.row_shares = participant_terms(self.rows)
        self._prepare(self.rows[observed].to_numpy())

    @abstractmethod
    def _prepare(self, observations: np.ndarray) -> None:
        """Works out whatever does not depend on the parameters."""

    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        return self.model.predict(values, simulations, seed)

    def of_rows(self, keep: Flags) -> Self:
        return type(self)(self.model.of_rows(keep), self.observed, self.spreads)


class SquaredErrorLoss(MeanLoss):
    """For item means, and for pooled bets."""

    squared = True

    def _prepare(self, observations: np.ndarray) -> None:
        self._observations = observations

    def terms(self, predictions: Floats, values: Floats) -> Floats:
        return np.asarray((predictions[:, self.model.column_of_row] - self._observations) ** 2)


class BernoulliLoss(MeanLoss):
    """For pooled events that happened or did not, such as a right answer."""

    def _prepare(self, observations: np.ndarray) -> None:
        outcomes, self.term_of_row = np.unique(
            2 * self.model.column_of_row + observations, return_inverse=True
        )
        self._columns, self._happened = outcomes // 2, outcomes % 2 == 1

    def terms(self, predictions: Floats, values: Floats) -> Floats:
        predicted = predictions[:, self._columns]
        return -np.log(np.maximum(np.where(self._happened, predicted, 1 - predicted), LEAST_PROBABILITY))


class PooledChoiceLoss(Loss):
    """For a model that predicts the probability of the very response that each row holds."""

    def __init__(self, model: MeanModel) -> None:
        self.model, self.rows, self.parameters = model, model.rows, model.parameters
        self.simulated, self.cost, self.term_of_row = model.simulated, model.cost, model.column_of_row

    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        return self.model.predict(values, simulations, seed)

    def terms(self, predictions: Floats, values: Floats) -> Floats:
        return -np.log(np.maximum(predictions, np.finfo(float).tiny))

    def of_rows(self, keep: Flags) -> "PooledChoiceLoss":
        return PooledChoiceLoss(self.model.of_rows(keep))


class AbilityLoss(MeanLoss):
    """For right and wrong answers by people who differ in ability, as `models.differences` has them.

    Its spreads are the ability that a person keeps and, if there is a second, the part that is new in each
    block. The rows need a `chance` column.
    """

    def _prepare(self, observations: np.ndarray) -> None:
        person = self.term_of_row
        block = person
        if "episode" in self.rows.columns:
            block = numbered(self.rows.select(pl.struct("participant", "episode")).to_series())
        in_order, block_ends = block.argsort(kind="stable"), np.bincount(block).cumsum()
        self._used, first_rows, column_of_row = np.unique(
            self.model.column_of_row, return_index=True, return_inverse=True
        )
        self._hits = Hits(
            chance_of_column=self.rows["chance"].to_numpy()[first_rows],
            column_of_row=column_of_row[in_order],
            is_hit=observations[in_order] > 0,
            block_ends=block_ends,
            person_ends=np.bincount(person[in_order][block_ends - 1]).cumsum(),
        )
        self._nodes = ability_nodes(int(np.bincount(person).max()))
        if not self.simulated:
            self.cost += self.rows.height // _ROWS_IN_A_TRIALS_TIME

    def terms(self, predictions: Floats, values: Floats) -> Floats:
        person_sd, *block_sd = (self.column(values, each) for each in self.spreads)
        means = np.ascontiguousarray(predictions[:, self._used])
        return person_losses(
            self._hits, means, person_sd, block_sd[0] if block_sd else 0 * person_sd, self._nodes
        )


class RandomInterceptLoss(MeanLoss):
    """Each person's bets are normal around the prediction plus a normal shift of their own."""

    def _prepare(self, observations: np.ndarray) -> None:
        in_order = self.term_of_row.argsort(kind="stable")
        self._bets, self._columns = observations[in_order], self.model.column_of_row[in_order]
        self._counts = np.bincount(self.term_of_row)

    def terms(self, predictions: Floats, values: Floats) -> Floats:
        errors, counts = self._bets - predictions[:, self._columns], self._counts
        sums, squares = (
            np.add.reduceat(each, counts.cumsum() - counts, axis=1) for each in (errors, errors**2)
        )
        between, within = (self.column(values, each)[:, None] ** 2 for each in (PERSON_SD, RESIDUAL_SD))
        of_sum = within + counts * between
        log_determinant = (counts - 1) * np.log(within) + np.log(of_sum)
        distance = (squares - sums**2 * between / of_sum) / within
        return np.asarray((counts * np.log(2 * np.pi) + log_determinant + distance) / 2)
