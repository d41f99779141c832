"""How badly a model with given parameters accounts for a table's rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...models.learner import Floats, Parameter

Integers = NDArray[np.intp]

LEAST_PROBABILITY = 1e-9
_PREDICTIONS_AT_ONCE = 1_000_000
_TRIALS_WORTH_SAMPLING = 2400


class Spreads(NamedTuple):
    """An objective's last so many parameters say how people differ, and change no prediction.

    `rough_predictions` need no model, and serve to estimate them before one is fitted.
    """

    size: int
    rough_predictions: Floats


@dataclass(frozen=True)
class Objective:
    """Rows with the same outcome share a term, so that equal responses cost nothing to score.

    `predict(values, people, seed)` and `terms(predictions, values)` both give a row for each row of
    parameter values. A term is a negative log probability or, if `squared`, a squared error.
    """

    parameters: tuple[Parameter, ...]
    rows: pl.DataFrame
    predict: Callable[[Floats, int, int], Floats]
    terms: Callable[[Floats, Floats], Floats]
    outcome_of_row: Integers
    row_shares: Floats
    prediction_count: int
    squared: bool = False
    simulated: bool = False
    trials: int = 1
    """The work in one prediction, counted in training trials of a compiled learner."""
    sample: Callable[[int], "Objective"] | None = None
    """The same on some of the participants, who between them have about so many rows."""
    spreads: Spreads | None = None

    @property
    def model_dimensions(self) -> int:
        """How many of the parameters are the model's own."""
        return len(self.parameters) - (self.spreads.size if self.spreads else 0)

    def holding_spreads(self, point: Floats) -> "Objective":
        """As a function of the model's own parameters, with the spreads at this point of their cube."""
        own, sample = self.model_dimensions, self.sample
        held = self.values_at(np.concatenate([np.zeros(own), point])[None])[:, own:]
        return replace(
            self,
            parameters=self.parameters[:own],
            terms=lambda predictions, values: self.terms(predictions, held.repeat(len(values), axis=0)),
            sample=sample and (lambda rows: sample(rows).holding_spreads(point)),
            spreads=None,
        )

    def holding_predictions(self, predictions: Floats) -> "Objective":
        """As a function of the spreads alone."""
        return replace(
            self,
            parameters=self.parameters[self.model_dimensions :],
            predict=lambda values, people, seed: np.tile(predictions, (len(values), 1)),
            simulated=False,
            sample=None,
        )

    def narrowed(self, rows: int) -> "Objective":
        """A sample, if that saves much, and else itself. People who share their orders save nothing."""
        if self.sample is None or self.trials < _TRIALS_WORTH_SAMPLING or self.rows.height < 2 * rows:
            return self
        some = self.sample(rows)
        return some if 2 * some.trials < self.trials else self

    def values_at(self, points: Floats) -> Floats:
        """Searches move in the unit cube, of which each axis spans one parameter's bounds."""
        values = np.empty_like(points)
        for axis, parameter in enumerate(self.parameters):
            values[:, axis] = parameter.at(points[:, axis])
        return values

    def tally(self, row_weights: Floats | float = 1.0) -> Floats:
        """How many times each outcome counts, when each row counts so many times."""
        return np.asarray(np.bincount(self.outcome_of_row, self.row_shares * row_weights), np.float64)

    def terms_at(self, points: Floats, people: int = 1, seed: int = 0) -> Floats:
        values = self.values_at(points)
        return self.terms(self.predict(values, people, seed), values)

    def totals(self, points: Floats, tallies: Floats, people: int, seed: int) -> Floats:
        """The summed terms at each point, for one tally or for each row of several."""
        step = 16 * max(1, _PREDICTIONS_AT_ONCE // (16 * len(self.outcome_of_row)))
        totals = []
        for first in range(0, len(points), step):
            terms = self.terms_at(points[first : first + step], people, seed)
            totals.append(np.einsum("po,...o->p...", terms, tallies, optimize=tallies.ndim > 1))
        return np.concatenate(totals)

    def loss(self, totals: Floats, rows: Floats | int) -> Floats:
        """Minus the log-likelihood. Squared errors are taken as normal, with their best-fitting variance."""
        if not self.squared:
            return totals
        losses: Floats = rows / 2 * (np.log(2 * np.pi * np.maximum(totals / rows, 1e-12)) + 1)
        return losses

    def row_terms(self, terms: Floats) -> Floats:
        """Each row's part of one point's terms."""
        return np.asarray(terms[self.outcome_of_row] * self.row_shares)

    def row_losses(self, row_terms: Floats) -> Floats:
        """Each row's part of the loss."""
        if not self.squared:
            return row_terms
        variance = max(float(row_terms.mean()), 1e-12)
        return np.asarray((np.log(2 * np.pi * variance) + row_terms / variance) / 2)

    def losses(self, people: int, seed: int) -> Callable[[Floats], Floats]:
        """The loss over all rows, as a function of points."""
        tally = self.tally()
        return lambda points: self.loss(self.totals(points, tally, people, seed), self.rows.height)
