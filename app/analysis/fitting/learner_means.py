"""A learner's mean over people: how likely a right answer is, or the response that was made."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np

from ...models import Learner, PackedEpisodes, Responding, choice_probabilities, is_exact
from ...models.learner import Floats, Parameter
from .loss import LEAST_PROBABILITY, Flags, Integers
from .mean_losses import MeanModel
from .responses import Needs, Responses
from .sample import Sample


class LearnerMeans(MeanModel):
    """`extra` has those of the learner's lapse and spreads that count. The others are 0.

    Where people only watch until they are tested, as in the papers, the learner is not told what they answer.
    """

    packed: PackedEpisodes

    def __init__(
        self, learner: Learner, sample: Sample, extra: Sequence[Parameter], given_responses: bool
    ) -> None:
        self.learner, self.sample, self.extra, self.given_responses = learner, sample, extra, given_responses
        self.rows, self.parameters = sample.rows, (*learner.parameters, *extra)
        self._prepare()
        self.simulated = not is_exact(learner, self.packed)
        self.cost = len(self.packed.trials) * learner.rule.cost

    @abstractmethod
    def _prepare(self) -> None:
        """Sets `packed` and `column_of_row`."""

    def of_rows(self, keep: Flags) -> Self:
        return type(self)(self.learner, self.sample.where(keep), self.extra, self.given_responses)

    def _choice_probabilities(self, values: Floats, simulations: int, seed: int) -> Floats:
        own, (lapse, *spreads) = split_values(self.learner, [each.name for each in self.extra], values)
        return choice_probabilities(
            self.learner, self.packed, own, lapse, simulations, seed, exponent_sd=np.hypot(*spreads)
        )


def split_values(learner: Learner, extra: Sequence[str], values: Floats) -> tuple[Floats, list[Floats]]:
    """The rule's own columns, and one for each field of `Responding`. Those not in `extra` are 0."""
    own = len(learner.parameters)
    given = dict(zip(extra, values.T[own:], strict=False))
    return values[:, :own], [given.get(name, np.zeros(len(values))) for name in Responding._fields]


class Accuracy(LearnerMeans):
    """The summed choice probability of each row's right options."""

    def _prepare(self) -> None:
        self.packed, self._columns, self._starts, self.column_of_row = self.sample.remembered(
            ("right options", self.given_responses), self._right_options
        )

    def _right_options(self) -> tuple[PackedEpisodes, Integers, Integers, Integers]:
        right = [
            episode.offer(trial, question).right_options
            for episode, trial, question in self.sample.questions()
        ]
        packed = self.sample.pack(right, self.given_responses)
        of_rows = _columns_of_rows(packed, right)
        places = {columns: place for place, columns in enumerate(dict.fromkeys(of_rows))}
        starts = np.cumsum([0, *map(len, places)])[:-1]
        columns = np.array([column for each in places for column in each])
        return packed, columns, starts, np.array([places[each] for each in of_rows])

    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        right = self._choice_probabilities(values, simulations, seed)[:, self._columns]
        is_one_each = len(self._starts) == len(self._columns)
        return right if is_one_each else np.add.reduceat(right, self._starts, axis=1)


class ResponseProbability(LearnerMeans):
    """The probability of the response that each row holds."""

    def _prepare(self) -> None:
        self.packed, self._responses = self.sample.remembered(
            ("responses", self.given_responses), self._arranged
        )
        self.column_of_row = self._responses.of_row

    def _arranged(self) -> tuple[PackedEpisodes, Responses]:
        asked = [
            (question.respond, scored)
            for _, trial, question in self.sample.questions()
            if (scored := question.format.scored(question.response, trial.options(question)))
        ]
        wanted = [scored.options for _, scored in asked]
        packed = self.sample.pack(wanted, self.given_responses)
        both = zip(asked, _columns_of_rows(packed, wanted), strict=True)
        return packed, Responses(Needs(name, scored.detail, columns) for (name, scored), columns in both)

    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        needed = self._choice_probabilities(values, simulations, seed).T[self._responses.columns]
        return self._responses.probabilities(np.maximum(needed, LEAST_PROBABILITY)).T


def _columns_of_rows(packed: PackedEpisodes, wanted: Sequence[tuple[int, ...]]) -> list[tuple[int, ...]]:
    remaining = iter(packed.columns.tolist())
    return [tuple(next(remaining) for _ in options) for options in wanted]
