"""What every loss says about itself: how badly a model accounts for the rows of a table."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...models.learner import Floats, Parameter

Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]

LEAST_PROBABILITY = 1e-9


class Loss(ABC):
    """Minus a log-likelihood, in two steps: `predict` runs the model, and `terms` compares it with the data.

    Both work on many sets of parameter values at once. `values` has a row for each set and a column for
    each of `parameters`, and so the results have a row for each set too. A coin's bias would be fitted by:

    >>> class CoinLoss(Loss):
    ...     def __init__(self, rows):
    ...         self.rows, self.parameters = rows, (Parameter("bias", 0.01, 0.99, 0.5),)
    ...     def predict(self, values, simulations, seed):
    ...         return values
    ...     def terms(self, predictions, values):
    ...         return -np.log(np.where(self.rows["heads"].to_numpy(), predictions, 1 - predictions))
    """

    rows: pl.DataFrame
    """The observations that are scored."""
    parameters: tuple[Parameter, ...]
    spreads: tuple[Parameter, ...] = ()
    """Those of `parameters` that say how much people differ, if only `terms` depends on them."""
    squared = False
    """Whether the terms are squared errors. Otherwise each is minus the logarithm of a probability."""
    simulated = False
    """Whether predictions are Monte Carlo estimates."""
    filtered = False
    """Whether they come from a particle filter, with a term for each participant."""
    cost = 1
    """The work for one set of values, or one simulation of it, counted in trials of a compiled learner."""

    @abstractmethod
    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        """Whatever `terms` needs from the model. Unless it is `simulated`, only `values` matter."""

    @abstractmethod
    def terms(self, predictions: Floats, values: Floats) -> Floats:
        """A column for each term of the loss."""

    def of_rows(self, keep: Flags) -> "Loss":
        """The same loss on some of its rows. Cross-validation needs this."""
        raise NotImplementedError

    @cached_property
    def term_of_row(self) -> Integers:
        """Equal responses may share a term, and so may all the responses of one participant."""
        return np.arange(self.rows.height)

    @cached_property
    def row_shares(self) -> Floats:
        """How much of its term each row stands for: 1, unless the term is of several rows together."""
        return np.ones(self.rows.height)

    def weights(self, row_weights: Floats | Flags | float = 1.0) -> Floats:
        """How many times each term counts, when each row counts so many times."""
        return np.asarray(np.bincount(self.term_of_row, self.row_shares * row_weights), np.float64)

    def from_total(self, totals: Floats, rows: Floats | float) -> Floats:
        """The loss, from summed terms. Squared errors count as normal, with their best-fitting variance."""
        if not self.squared:
            return totals
        losses: Floats = rows / 2 * (np.log(2 * np.pi * np.maximum(totals / rows, 1e-12)) + 1)
        return losses

    def row_terms(self, terms: Floats) -> Floats:
        """Each row's part of one set of terms."""
        return np.asarray(terms[self.term_of_row] * self.row_shares)

    def row_losses(self, row_terms: Floats) -> Floats:
        """Each row's part of the loss."""
        if not self.squared:
            return row_terms
        variance = max(float(row_terms.mean()), 1e-12)
        return np.asarray((np.log(2 * np.pi * variance) + row_terms / variance) / 2)

    def column(self, values: Floats, parameter: Parameter) -> Floats:
        """One parameter's value in each set."""
        return values[:, self.parameters.index(parameter)]


class StandIn(Loss):
    """Another loss's rows and terms, for a subclass that gets the predictions in some quicker way."""

    def __init__(self, loss: Loss) -> None:
        self.original = loss
        self.rows, self.parameters, self.spreads = loss.rows, loss.parameters, loss.spreads
        self.term_of_row, self.row_shares, self.squared = loss.term_of_row, loss.row_shares, loss.squared

    def terms(self, predictions: Floats, values: Floats) -> Floats:
        return self.original.terms(predictions, values)


class FixedPredictions(StandIn):
    """For fitting the spreads alone, which change no prediction."""

    def __init__(self, loss: Loss, predictions: Floats) -> None:
        super().__init__(loss)
        self.predictions = predictions

    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        return np.tile(self.predictions, (len(values), 1))


def numbered(column: pl.Series) -> Integers:
    """The same number, from 0, for equal values."""
    return column.rank("dense").to_numpy().astype(np.intp) - 1


def participant_terms(rows: pl.DataFrame) -> tuple[Integers, Floats]:
    """`term_of_row` and `row_shares` where all of a participant's responses are one term."""
    participant = numbered(rows["participant"])
    return participant, 1 / np.bincount(participant)[participant]
