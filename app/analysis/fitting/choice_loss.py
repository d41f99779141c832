"""The default likelihood: that of each response, given all that the person had seen and done before it."""

import numpy as np

from ...models import Learner, choice_probabilities, is_exact
from ...models.lanes import WIDTH
from ...models.learner import Floats
from .choice_arrays import Part, parts_of
from .exponent_integral import NODES, Quadrature, personal_probabilities, predictive_probabilities, quadrature
from .learner_means import split_values
from .loss import Flags, Loss, participant_terms
from .sample import Sample

_ROWS_IN_A_TRIALS_TIME, _OPTIONS_IN_A_TRIALS_TIME = 4, 3
_NO_POSTERIORS = np.empty((0, len(NODES), WIDTH))


class ChoiceLoss(Loss):
    """Minus the logarithm of each response's probability.

    The learner gives an option the choice probability p. A person with the exponent b picks it, among n, with

        (1 - lapse) * p ** b / sum(p ** b) + lapse / n

    Their b is unknown, so this is averaged over its values, each weighted by how well it accounts for their
    earlier responses. No right answer is used anywhere.

    >>> from daxlab.episodes import Episode, Question, Trial
    >>> from daxlab.models import find_learner
    >>> test = Trial((1,), (1, 3), "test", (Question(cue=1, response=(1,)),))
    >>> loss = ChoiceLoss(find_learner("co-occurrence"), Sample.of([[Episode((Trial((1,), (1, 2)), test))]]))
    >>> [each.name for each in loss.parameters]
    ['alpha', 'lapse', 'exponent_sd', 'exponent_block_sd']
    >>> loss.predict(np.array([[1, 0.2, 0, 0]]), simulations=1, seed=0)
    array([[0.9]])
    """

    def __init__(self, learner: Learner, sample: Sample) -> None:
        self.learner, self.sample, self.rows = learner, sample.scorable, sample.scorable.rows
        self.parameters = (*learner.parameters, *learner.response_parameters.values())
        self.parts = parts_of(self.sample, given_responses=learner.rule.follows_responses)
        self.simulated = not all(is_exact(learner, part.packed) for part in self.parts)
        self.cost = sum(len(part.packed.trials) for part in self.parts) * learner.rule.cost
        if not self.simulated:
            options = sum(
                int((part.options.end_columns - part.options.first_columns).sum()) for part in self.parts
            )
            self.cost += self.rows.height // _ROWS_IN_A_TRIALS_TIME + options // _OPTIONS_IN_A_TRIALS_TIME

    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        """Each response's probability."""
        probabilities = np.empty((len(values), self.rows.height))
        for first in range(0, len(values), WIDTH):
            batch = values[first : first + WIDTH]
            for number, part in enumerate(self.parts):
                predicted, lapses, exponents = self._run_learner(part, batch, simulations, seed + number)
                of_options = personal_probabilities(part.options, predicted, exponents.at_nodes, lapses)
                of_responses = part.responses.probabilities(of_options)
                given_history = predictive_probabilities(
                    part.history, of_responses, exponents, _NO_POSTERIORS
                )
                probabilities[first : first + WIDTH, part.rows] = given_history.T[: len(batch)]
        return probabilities

    def terms(self, predictions: Floats, values: Floats) -> Floats:
        return -np.log(predictions)

    def of_rows(self, keep: Flags) -> "ChoiceLoss":
        return type(self)(self.learner, self.sample.where(keep))

    def predict_every_option(self, values: Floats, simulations: int, seed: int) -> tuple[Floats, Floats]:
        """For one set of values: the probability of each row's options in turn, and of its response."""
        options, responses = [], []
        for number, part in enumerate(self.parts):
            predicted, lapses, exponents = self._run_learner(part, values[None], simulations, seed + number)
            of_options = personal_probabilities(part.options, predicted, exponents.at_nodes, lapses)
            of_responses = part.responses.probabilities(of_options)
            posteriors = np.empty((len(part.responses.of_row), len(NODES), WIDTH))
            responses.append(
                predictive_probabilities(part.history, of_responses, exponents, posteriors)[:, 0]
            )
            every_option, row_of_option = part.wanting_every_option()
            of_options = personal_probabilities(every_option, predicted, exponents.at_nodes, lapses)
            options.append((of_options[..., 0] * posteriors[row_of_option, :, 0]).sum(axis=1))
        return np.concatenate(options), np.concatenate(responses)

    def _run_learner(
        self, part: Part, values: Floats, simulations: int, seed: int
    ) -> tuple[Floats, Floats, Quadrature]:
        """Its choice probabilities, the lapse and the exponents, for up to eight sets of values on lanes."""
        own, (lapse, *spreads) = split_values(self.learner, list(self.learner.response_parameters), values)
        predicted = choice_probabilities(
            self.learner, part.packed, own, lapse, simulations, seed, add_lapse=False
        )
        return _on_lanes(predicted), _on_lanes(lapse), quadrature(*map(_on_lanes, spreads))


def _on_lanes(by_set: Floats) -> Floats:
    """With the sets on the last axis, and the first one repeated until there are eight."""
    if len(by_set) == WIDTH:
        return np.ascontiguousarray(by_set.T)
    lanes = by_set[0, ..., None].repeat(WIDTH, axis=-1)
    lanes[..., 1 : len(by_set)] = by_set[1:].T
    return lanes


class FilteredChoiceLoss(ChoiceLoss):
    """The same by a particle filter. A term for each participant keeps an emulator of it small."""

    filtered = True

    def __init__(self, learner: Learner, sample: Sample) -> None:
        super().__init__(learner, sample)
        self.term_of_row, self.row_shares = participant_terms(self.rows)
        self._counts = np.bincount(self.term_of_row)

    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        """The geometric mean of each participant's probabilities, which is bounded and so easy to emulate."""
        logarithms = np.log(super().predict(values, simulations, seed))
        return np.exp([np.bincount(self.term_of_row, each) / self._counts for each in logarithms])

    def terms(self, predictions: Floats, values: Floats) -> Floats:
        return np.asarray(-self._counts * np.log(predictions))
