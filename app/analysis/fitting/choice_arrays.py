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
        remaining = iter(self.packed.columns.tolist())
        questions: dict[tuple[int, ...], int] = {}
        question_of_row, needs = [], []
        for question, options in asked:
            column_of = {option: next(remaining) for option in options}
            question_of_row.append(questions.setdefault(tuple(sorted(column_of.values())), len(questions)))
            scored = question.format.scored(question.response, options)
            assert scored is not None
            needs.append(
                Needs(question.respond, scored.detail, tuple([column_of[each] for each in scored.options]))
            )
        self.responses, self._question_of_row = Responses(needs), np.array(question_of_row, np.intp)

        columns = np.array([column for each in questions for column in each], np.intp)
        sizes = np.array([len(each) for each in questions], np.intp)
        question_of_column = np.empty(self.packed.column_count, np.intp)
        question_of_column[columns] = np.arange(len(sizes)).repeat(sizes)
        self.options = Options(
            columns=columns,
            starts=np.concatenate([[0], sizes.cumsum()]),
            wanted_columns=self.responses.columns,
            wanted_questions=question_of_column[self.responses.columns],
        )
        self.history = History(
            response_of_row=self.responses.of_row,
            starts_person=sample.rows["participant"].is_first_distinct().to_numpy(),
            starts_block=sample.rows["episode"].is_first_distinct().to_numpy(),
        )

    def wanting_every_option(self) -> tuple[Options, Integers]:
        """Each row's options in turn, in the order shown, and the row of each."""
        sizes = np.diff(self.options.starts)[self._question_of_row]
        row_of_option = np.arange(len(sizes)).repeat(sizes)
        wanted_questions = self._question_of_row[row_of_option]
        options = self.options._replace(wanted_columns=self.packed.columns, wanted_questions=wanted_questions)
        return options, row_of_option


def parts_of(sample: Sample, given_responses: bool) -> list[Part]:
    def divide() -> list[Part]:
        first_rows = sample.rows["participant"].is_first_distinct().arg_true().to_numpy()
        _, firsts = np.unique(first_rows // _ROWS_IN_A_PART, return_index=True)
        bounds = [*first_rows[firsts].tolist(), sample.rows.height]
        return [Part(sample, slice(first, end), given_responses) for first, end in pairwise(bounds)]

    return sample.remembered(("parts", given_responses), divide)
