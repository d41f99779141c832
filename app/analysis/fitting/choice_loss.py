"""The default likelihood: that of each response, given all that the person had seen and done before it."""

from itertools import accumulate

import numpy as np
import polars as pl

from ...models import Learner, choice_probabilities, is_exact
from ...models.lanes import WIDTH
from ...models.learner import Floats
from .exponent_integral import (
    NODES,
    History,
    Options,
    personal_probabilities,
    predictive_probabilities,
    quadrature,
)
from .learner_means import split_values
from .loss import Flags, Loss, participant_terms
from .responses import Needs, Responses
from .sample import Sample

_ROWS_IN_A_PART = 4_000
_OPTIONS_IN_A_TRIALS_TIME = 6


class ChoiceLoss(Loss):
    """Minus the logarithm of each response's probability.

    The learner gives an option the choice probability p. A person with the exponent b picks it, among n, with

        (1 - lapse) * p ** b / sum(p ** b) + lapse / n

    Their b is unknown, so this is averaged over its values, each weighted by how well it accounts for their
    earlier responses. No right answer is used anywhere.

    >>> loss = ChoiceLoss(learner, sample)  # doctest: +SKIP
    >>> values = np.array([[each.default for each in loss.parameters]])  # doctest: +SKIP
    >>> -loss.terms(loss.predict(values, simulations=1, seed=0), values).sum()  # doctest: +SKIP
    """

    def __init__(self, learner: Learner, sample: Sample) -> None:
        self.learner, self.sample = learner, sample.scorable
        self.rows, self.parameters = (
            self.sample.rows,
            (*learner.parameters, *learner.response_parameters.values()),
        )
        follows = learner.rule.follows_responses
        self.parts = self.sample.remembered(("parts", follows), lambda: _parts_of(self.sample, follows))
        self.simulated = not all(is_exact(learner, part.packed) for part in self.parts)
        self.cost = sum(len(part.packed.trials) for part in self.parts) * learner.rule.cost
        if not self.simulated:
            options = sum(len(part.options.columns) for part in self.parts)
            self.cost += self.rows.height // 4 + options // _OPTIONS_IN_A_TRIALS_TIME

    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        """Each response's probability."""
        return np.vstack(
            [
                np.hstack(
                    [self._of_part(part, batch, simulations, seed + at) for at, part in enumerate(self.parts)]
                )
                for batch in np.split(values, range(WIDTH, len(values), WIDTH))
            ]
        )

    def terms(self, predictions: Floats, values: Floats) -> Floats:
        return -np.log(predictions)

    def of_rows(self, keep: Flags) -> "ChoiceLoss":
        return type(self)(self.learner, self.sample.where(keep))

    def _of_part(self, part: "Part", values: Floats, simulations: int, seed: int) -> Floats:
        """For up to eight sets of values, which fill the lanes."""
        predicted, lapses, spreads = self._on_lanes(part, values, simulations, seed)
        nodes = quadrature(*spreads)
        of_options = personal_probabilities(part.options, predicted, nodes.exponents, lapses)
        of_responses = part.responses.probabilities(of_options)
        return predictive_probabilities(part.history, of_responses, nodes, _NO_POSTERIORS).T[: len(values)]

    def _on_lanes(
        self, part: "Part", values: Floats, simulations: int, seed: int
    ) -> tuple[Floats, Floats, list[Floats]]:
        """The learner's choice probabilities, the lapse and the spreads, with the sets on the last axis."""
        learner = self.learner
        own, responding = split_values(learner, list(learner.response_parameters), values)
        lapses, *spreads = responding
        predicted = choice_probabilities(
            learner, part.packed, own, lapses, simulations, seed, add_lapse=False
        )
        lanes = np.arange(WIDTH) % len(values)
        return predicted.T.take(lanes, axis=1), lapses[lanes], [each[lanes] for each in spreads]

    def of_every_option(self, values: Floats, simulations: int, seed: int) -> tuple[Floats, Floats]:
        """For one set of values: the probability of each row's options in turn, and of its response."""
        options, responses = [], []
        for at, part in enumerate(self.parts):
            predicted, lapses, spreads = self._on_lanes(part, values[None], simulations, seed + at)
            nodes, posteriors = quadrature(*spreads), np.empty((len(part.question_of_row), len(NODES), WIDTH))
            wanted = personal_probabilities(part.options, predicted, nodes.exponents, lapses)
            at_nodes = part.responses.probabilities(wanted)
            responses.append(predictive_probabilities(part.history, at_nodes, nodes, posteriors)[:, 0])
            row_of_option = np.arange(len(posteriors)).repeat(
                np.diff(part.options.starts)[part.question_of_row]
            )
            every = part.options._replace(
                wanted_columns=part.columns, wanted_questions=part.question_of_row[row_of_option]
            )
            personal = personal_probabilities(every, predicted, nodes.exponents, lapses)
            options.append((personal[..., 0] * posteriors[row_of_option, :, 0]).sum(axis=1))
        return np.concatenate(options), np.concatenate(responses)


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


_NO_POSTERIORS = np.empty((0, len(NODES), WIDTH))


class Part:
    """Some whole participants of a sample, as arrays. Taking a part at a time bounds the memory."""

    def __init__(self, sample: Sample, given_responses: bool) -> None:
        asked = [(question, trial.options(question)) for _, trial, question in sample.questions()]
        self.packed = sample.pack([options for _, options in asked], given_responses)
        self.columns = np.asarray(self.packed.columns, np.intp)
        remaining, questions, question_of_row, needs = iter(self.columns.tolist()), {}, [], []
        for question, options in asked:
            column_of = dict(zip(options, remaining, strict=False))
            question_of_row.append(questions.setdefault(tuple(sorted(column_of.values())), len(questions)))
            if scored := question.format.scored(question.response, options):
                needs.append(
                    Needs(question.respond, scored.detail, tuple(map(column_of.get, scored.options)))
                )
        self.question_of_row, self.responses = np.array(question_of_row, np.intp), Responses(needs)
        columns = np.array([column for each in questions for column in each], np.intp)
        sizes = [len(each) for each in questions]
        question_of_column = np.empty(self.packed.column_count, np.intp)
        question_of_column[columns] = np.arange(len(sizes)).repeat(sizes)
        self.options = Options(
            columns=columns,
            starts=np.array([0, *accumulate(sizes)], np.intp),
            wanted_columns=self.responses.columns,
            wanted_questions=question_of_column[self.responses.columns],
        )
        self.history = History(
            response_of_row=self.responses.of_row,
            starts_person=sample.rows["participant"].is_first_distinct().to_numpy(),
            starts_block=sample.rows["episode"].is_first_distinct().to_numpy(),
        )


def _parts_of(sample: Sample, given_responses: bool) -> list[Part]:
    part = pl.int_range(pl.len()).alias("row")
    rows = sample.rows.with_columns(_part=part).with_columns(
        pl.col("_part").first().over("participant") // _ROWS_IN_A_PART
    )
    return [Part(Sample(sample.episodes, each), given_responses) for each in rows.partition_by("_part")]
