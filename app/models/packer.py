"""Writing trials and their questions as the rows of `schedule`."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain, count
from typing import Any

import numpy as np

from ..episodes import Episode, Question, Trial
from ..errors import InputError
from .numbering import Cursor
from .schedule import ANSWER, END_TRIAL, OBSERVE, Arrays, EpisodeRow, EventRow, QuestionRow, TrialRow

Columns = dict[int, int]
"""The options of a question whose probabilities are wanted. Packing fills in the column of each."""
Asked = tuple[Trial, Sequence[tuple[Question, Columns]]]
"""A trial, and the questions to put on it."""

# Unsigned, so that compiled code need not allow for an index that counts from the end.
_DTYPES = {
    row: np.dtype([(name, np.int32 if name == "feedback" else np.uint32) for name in row._fields])
    for row in (EpisodeRow, EventRow, TrialRow, QuestionRow)
}


class Packer:
    """Collects the rows of episodes, or of the next part of one.

    Trials, questions and events are many, so their rows are plain tuples, in the order of the fields.
    """

    def __init__(self, given_responses: bool) -> None:
        self._given_responses = given_responses
        self._episodes: list[EpisodeRow] = []
        self._events: list[tuple[int, ...]] = []
        self._trials: list[tuple[int, ...]] = []
        self._questions: list[tuple[int, ...]] = []
        self._members: list[int] = []
        self._column_options: list[int] = []
        self._known: list[int] = []
        self._marks = 0

    def add(self, episode: Episode, trials: Iterable[Asked], cursor: Cursor) -> None:
        first_event, first_question = len(self._events), len(self._questions)
        first_column, first_known = len(self._column_options), len(self._known)
        self._add_trials(trials, cursor)
        if episode.known:
            self._add_known(episode.known, cursor)
        self._episodes.append(
            EpisodeRow(
                words=cursor.words.size,
                objects=cursor.objects.size,
                is_child=episode.age_group == "children",
                first_event=first_event,
                end_event=len(self._events),
                first_question=first_question,
                end_question=len(self._questions),
                first_column=first_column,
                end_column=len(self._column_options),
                first_known=first_known,
                end_known=len(self._known),
            )
        )

    def arrays(self) -> Arrays:
        def records(rows: Sequence[Iterable[int]], kind: Any) -> Any:
            numbers = np.fromiter(chain.from_iterable(rows), np.uint32, len(rows) * len(kind._fields))
            return numbers.view(_DTYPES[kind])

        return Arrays(
            episodes=records(self._episodes, EpisodeRow),
            events=records(self._events, EventRow),
            trials=records(self._trials, TrialRow),
            questions=records(self._questions, QuestionRow),
            members=np.array(self._members, np.uint32),
            column_options=np.array(self._column_options, np.uint32),
            marks=np.zeros((3, self._marks), np.uint8),
            known=np.array(self._known, np.uint32),
        )

    def _add_members(self, numbers: Iterable[int]) -> tuple[int, int]:
        first = len(self._members)
        self._members += numbers
        return first, len(self._members)

    def _add_trials(self, trials: Iterable[Asked], cursor: Cursor) -> None:
        members, rows, events = self._members, self._trials, self._events
        previous: tuple[int, ...] | None = None
        for (heard, shown, phase, _), asked in trials:
            if shown != previous:  # The trials of a test often show the same objects.
                previous, objects = shown, cursor.objects.numbers_of(shown)
                object_span = self._add_members(objects)
            words, first_word = cursor.words.numbers_of(heard), len(members)
            members += words
            is_test, words_before, objects_before = phase == "test", cursor.words_met, cursor.objects_met
            spans = (first_word, len(members), *object_span)
            if not is_test and words and objects:
                cursor.words_met = max(words_before, max(words) + 1)
                cursor.objects_met = max(objects_before, max(objects) + 1)
            elif not is_test:
                spans = (0, 0, 0, 0)
            rows.append(
                (
                    *spans,
                    words_before,
                    objects_before,
                    cursor.words_met,
                    cursor.objects_met,
                    cursor.trial_number,
                    is_test,
                )
            )
            for question, columns in asked:
                self._add_question(question, columns, words, objects, object_span, cursor)
            if self._given_responses or not is_test:
                events.append((END_TRIAL, len(rows) - 1, 0, 0, 0))
                cursor.trial_number += 1

    def _add_question(
        self,
        question: Question,
        columns: Columns,
        words: list[int],
        objects: list[int],
        object_span: tuple[int, int],
        cursor: Cursor,
    ) -> None:
        over_words = question.over == "words"
        if over_words:
            cue, options, number = cursor.objects.of[question.cue], words, cursor.words.of
            object_span = self._add_members(dict.fromkeys([cue, *objects, *range(cursor.objects_met)]))
            words_and_places = [(word, place) for place, word in enumerate(words)]
        else:
            cue, options, number = cursor.words.of[question.cue], objects, cursor.objects.of
            if not options:  # A typed answer may be recalled with nothing in view.
                options = cursor.objects.numbers_of(list(columns))
                object_span = self._add_members(options)
            words_and_places = [(cue, words.index(cue) if cue in words else len(words))]
        first_column = len(self._column_options)
        wanted: list[Any] = list(map(number.get, columns))
        try:
            self._column_options += range(len(options)) if wanted == options else map(options.index, wanted)
        except ValueError:
            option = next(each for each in columns if number.get(each) not in options)
            raise InputError(f"{option} is not an option of the question about {question.cue}.") from None
        columns.update(zip(columns, count(first_column)))
        trial, index = len(self._trials) - 1, len(self._questions)
        for kind in (ANSWER, OBSERVE) if self._given_responses else (ANSWER,):
            for word, place in words_and_places if options else ():
                self._events.append((kind, trial, index, word, place))
        column_span = first_column, len(self._column_options)
        self._questions.append((cue, over_words, len(options), *object_span, *column_span, self._marks, 0, 0))
        if self._given_responses:
            self._marks += len(options)

    def _add_known(self, known: Mapping[int, tuple[int, ...]], cursor: Cursor) -> None:
        objects_of: list[list[int]] = [[] for _ in range(cursor.words.size)]
        for word, objects in known.items():
            objects_of[cursor.words.of[word]] = cursor.objects.numbers_of(objects)
        self._known += accumulate(map(len, objects_of), initial=len(objects_of) + 1)
        self._known += chain(*objects_of)
