"""A sample as the arrays that `ChoiceLoss` works on.

A *column* here is no table's. It is the place of one option of one question in what
`models.choice_probabilities` returns.
"""

from itertools import pairwise

import numpy as np

from .exponent_integral import History, Options
from .loss import Integers
from .responses import Needs, Responses
from .sample import Sample

_ROWS_IN_A_PART = 4_000


class Part:
    """The `rows` of some whole participants. Taking a part at a time bounds the memory.

    Where a learner must give two rows' questions the same answer, they are one question here.
    """

    def __init__(self, whole: Sample, rows: slice, given_responses: bool) -> None:
        self.rows, sample = rows, Sample(whole.episodes, whole.rows[rows])
        asked = [(question, trial.options(question)) for _, trial, question in sample.questions()]
        self.packed = sample.pack([options for _, options in asked], given_responses)
        columns, first, needs = self.packed.columns.tolist(), 0, []
        for question, options in asked:
            scored = question.format.scored(question.response, options)
            assert scored is not None
            own = tuple([columns[first + options.index(each)] for each in scored.options])
            needs.append(Needs(question.respond, scored.detail, own))
            first += len(options)
        self.responses = Responses(needs)
        self._option_counts = np.array([len(options) for _, options in asked], np.int32)
        questions = self.packed.arrays.questions
        self._starts = np.append(questions["first_column"], self.packed.column_count).astype(np.intp)
        self.options = self._wanting(self.responses.columns)
        self.history = History(
            response_of_row=self.responses.of_row,
            starts_person=sample.rows["participant"].is_first_distinct().to_numpy(),
            starts_block=sample.rows["episode"].is_first_distinct().to_numpy(),
        )

    def wanting_every_option(self) -> tuple[Options, Integers]:
        """Each row's options in turn, in the order shown, and the row of each."""
        row_of_option = np.arange(len(self._option_counts)).repeat(self._option_counts)
        return self._wanting(self.packed.columns.astype(np.intp)), row_of_option

    def _wanting(self, columns: Integers) -> Options:
        asked, questions = np.unique(self._starts.searchsorted(columns, "right") - 1, return_inverse=True)
        return Options(self._starts[asked], self._starts[asked + 1], columns, questions)


def parts_of(sample: Sample, given_responses: bool) -> list[Part]:
    def divide() -> list[Part]:
        first_rows = sample.rows["participant"].is_first_distinct().arg_true().to_numpy()
        _, firsts = np.unique(first_rows // _ROWS_IN_A_PART, return_index=True)
        bounds = [*first_rows[firsts].tolist(), sample.rows.height]
        return [Part(sample, slice(first, end), given_responses) for first, end in pairwise(bounds)]

    return sample.remembered(("parts", given_responses), divide)
