"""Episodes as flat arrays, which compiled code can read. `pack` fills them.

Within an episode, words and objects are numbered from 0 as training first meets them, and those that only
tests show come after. So no learner can tell how they were named, and what training has met is a prefix.
A pair of fields `first_x` and `end_x` is a range of rows in another array.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..episodes import Episode

Indices = NDArray[np.uint32]
Marks = NDArray[np.uint8]
Records = NDArray[Any]
"""A NumPy structured array, with the fields of one of the rows below."""

ANSWER, OBSERVE, END_TRIAL = range(3)
"""The kinds of event. A trial is an ANSWER and an OBSERVE for each of its questions, and an END_TRIAL.
A question over words has an ANSWER for each of those words, and then an OBSERVE for each."""


CHOSEN, REVEALED, KEPT = range(3)


class EpisodeRow(NamedTuple):
    words: int
    objects: int
    is_child: int
    first_event: int
    end_event: int
    first_question: int
    end_question: int
    first_column: int
    end_column: int
    first_known: int
    """In `known`."""
    end_known: int


class EventRow(NamedTuple):
    kind: int
    trial: int
    question: int
    word: int
    place: int
    """Of that word among the trial's words."""


class TrialRow(NamedTuple):
    first_word: int
    """In `members`, as are the objects."""
    end_word: int
    first_object: int
    end_object: int
    words_before: int
    objects_before: int
    words_met: int
    objects_met: int
    number: int
    is_test: int


class QuestionRow(NamedTuple):
    cue: int
    over_words: int
    options: int
    """How many."""
    first_object: int
    """In `members`: the objects among which a word's meaning is sought. Over objects they are the options,
    and over words the cue is the first."""
    end_object: int
    first_column: int
    end_column: int
    first_mark: int
    """In `marks`."""
    is_observed: int = 0
    """Whether there was a response or feedback to learn from."""
    feedback: int = 0


class Arrays(NamedTuple):
    episodes: Records
    events: Records
    trials: Records
    questions: Records
    members: Indices
    """The words and objects of every trial and question, end to end."""
    column_options: Indices
    """For each column of probabilities, the position of its option in its question."""
    marks: Marks
    """Three rows, `CHOSEN`, `REVEALED` and `KEPT`, with a 0 or 1 for each option of each question."""
    known: Indices
    """For an episode with known words: where each word's objects start, where the last's end, and then those
    objects. The places count from the episode's `first_known`."""


@dataclass(frozen=True, eq=False)
class PackedEpisodes:
    arrays: Arrays
    episodes: tuple[Episode, ...]
    """As they were given. With `given_responses`, each has the row of its own number in `arrays.episodes`."""
    given_responses: bool
    columns: NDArray[np.int32]
    """For each option that was wanted, in order, its column among the choice probabilities."""

    @property
    def column_count(self) -> int:
        return len(self.arrays.column_options)

    @cached_property
    def option_counts(self) -> Indices:
        """For each column, how many options its question has."""
        questions = self.arrays.questions
        counts: Indices = questions["options"]
        return counts.repeat(questions["end_column"] - questions["first_column"])

    @property
    def trials(self) -> Records:
        """Those that a learner must run through, after what episodes have in common is taken once."""
        return self.arrays.trials
