"""Turning episodes into the arrays of `schedule`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from ..episodes import Episode, Question, Trial
from ..errors import InputError
from .schedule import (
    ANSWER,
    CHOSEN,
    END_TRIAL,
    KEPT,
    OBSERVE,
    REVEALED,
    Arrays,
    EpisodeRow,
    EventRow,
    PackedEpisodes,
    QuestionRow,
    TrialRow,
)

MOST_CELLS = 10_000_000

Columns = dict[int, int]
"""The options of a question whose probabilities are wanted. Packing fills in the column of each."""
Asked = tuple[Trial, Sequence[tuple[Question, Columns]]]
"""A trial, and the questions to put on it."""

# Unsigned, so that compiled code need not allow for an index that counts from the end.
_DTYPES = {
    row: np.dtype([(name, np.int32 if name == "feedback" else np.uint32) for name in row._fields])
    for row in (EpisodeRow, EventRow, TrialRow, QuestionRow)
}


def pack(
    episodes: Iterable[Episode], wanted: Iterable[Sequence[int]] | None = None, given_responses: bool = False
) -> PackedEpisodes:
    """Prepare episodes for `choice_probabilities`. Pack once, and use the result with any learner.

    Args:
        episodes: What each person saw and did.
        wanted: For each question of each episode, the options whose probabilities are needed. By default
            all of them, in the order shown.
        given_responses: Whether a learner is told the person's responses and feedback. If not, each question
            is a probe that changes nothing and takes no time, so episodes with the same training run once.

    >>> test = Trial((1,), (1, 2), "test", (Question(1),))
    >>> packed = pack([Episode((Trial((1, 2), (1, 2)), test))] * 3, wanted=[(1,), (2,), (1,)])
    >>> packed.column_count, packed.columns.tolist()
    (2, [0, 1, 0])
    """
    episodes = tuple(episodes)
    if wanted is None:
        wanted = (trial.options(question) for each in episodes for trial, question in each.questions())
    requests, packer = _Requests(iter(wanted)), Packer(given_responses)
    for episode, trials in (_each_alone if given_responses else _merged_by_training)(episodes, requests):
        packer.add(episode, trials, Progress(episode, [trial for trial, _ in trials]))
    columns = [found[option] for found, options in requests.made for option in options]
    packed = PackedEpisodes(packer.arrays(), episodes, given_responses, np.array(columns, np.intp))
    if given_responses:
        asked = ((each, *pair) for each in episodes for pair in each.questions())
        for index, (episode, trial, question) in enumerate(asked):
            mark_response(packed.arrays, index, episode, trial, question)
    return packed


class _Requests:
    """The options that the caller wants, question by question, and where their columns will be found."""

    def __init__(self, wanted: Iterator[Sequence[int]]) -> None:
        self._wanted = wanted
        self.made: list[tuple[Columns, Sequence[int]]] = []

    def add_next(self, columns: Columns) -> Columns:
        options = next(self._wanted)
        for option in options:
            columns[option] = 0
        self.made.append((columns, options))
        return columns


def _each_alone(episodes: Sequence[Episode], requests: _Requests) -> Iterator[tuple[Episode, list[Asked]]]:
    def columns(trial: Trial, question: Question) -> Columns:
        # A particle filter needs the probability of what was chosen.
        return requests.add_next(dict.fromkeys(chosen_in(trial, question) or (), 0))

    for episode in episodes:
        yield (
            episode,
            [(trial, [(q, columns(trial, q)) for q in trial.questions]) for trial in episode.trials],
        )


def _merged_by_training(
    episodes: Sequence[Episode], requests: _Requests
) -> Iterator[tuple[Episode, list[Asked]]]:
    """One episode for each different training, with all the different questions that anyone was asked."""
    groups: dict[Any, tuple[Episode, list[Trial], dict[Any, tuple[Trial, dict[Any, Any]]]]] = {}
    for episode in episodes:
        training = [trial for trial in episode.trials if trial.phase == "training"]
        shown = tuple([(trial.words, trial.objects) for trial in training])
        key = (shown, episode.age_group, tuple(episode.known.items()))
        _, _, probes = groups.setdefault(key, (episode, training, {}))
        trained = 0
        for trial in episode.trials:
            if trial.questions:
                moment = (trained, trial.phase, trial.words, frozenset(trial.objects))
                _, questions = probes.setdefault(moment, (trial, {}))
                for question in trial.questions:
                    _, columns = questions.setdefault((question.cue, question.over), (question, {}))
                    requests.add_next(columns)
            if trial.phase == "training":
                trained += 1
    for episode, training, probes in groups.values():
        tests_after: dict[int, list[Asked]] = {}
        asked_in_training: dict[int, Sequence[tuple[Question, Columns]]] = {}
        for (trained, phase, _, _), (trial, questions) in probes.items():
            if phase == "test":
                tests_after.setdefault(trained, []).append((trial, list(questions.values())))
            else:
                asked_in_training[trained] = list(questions.values())
        trials: list[Asked] = []
        for trained, trial in enumerate(training):
            trials += tests_after.get(trained, ())
            trials.append((trial, asked_in_training.get(trained, ())))
        yield episode, trials + tests_after.get(len(training), [])


def chosen_in(trial: Trial, question: Question) -> tuple[int, ...] | None:
    """The options to which the person committed: none for "don't know". None if a learner cannot tell."""
    if question.response is None or not question.format.shows_options:
        return None
    return question.format.chosen(question.response, trial.options(question))


class Marked(NamedTuple):
    """An `Outcome`, in the episode's own numbers."""

    chosen: tuple[int, ...]
    revealed: tuple[int, ...]
    kept: tuple[int, ...]
    feedback: int


def outcome_of(episode: Episode, trial: Trial, question: Question) -> Marked | None:
    """What the person did and was told, if anything. Only here, as feedback, does a right answer get in."""
    chosen = chosen_in(trial, question)
    revealed = episode.offer(trial, question).right_options if question.feedback == "answer" else ()
    if chosen is None and not revealed:
        return None
    correct = episode.is_correct(trial, question) if question.feedback != "none" else None
    kept = revealed or (() if correct is False else chosen or ())
    return Marked(chosen or (), revealed, kept, feedback={True: 1, False: -1, None: 0}[correct])


def mark_response(arrays: Arrays, index: int, episode: Episode, trial: Trial, question: Question) -> None:
    """Write the outcome of the question in row `index`."""
    if not (outcome := outcome_of(episode, trial, question)):
        return
    row = arrays.questions[index]
    row["is_observed"], row["feedback"] = 1, outcome.feedback
    first, options = int(row["first_mark"]), list(dict.fromkeys(trial.options(question)))
    for kind, marked in ((CHOSEN, outcome.chosen), (REVEALED, outcome.revealed), (KEPT, outcome.kept)):
        for option in marked:
            arrays.marks[kind, first + options.index(option)] = 1


class Numbering:
    """Numbers words, or objects: upwards as training meets them, and the rest downwards from the last."""

    def __init__(self, size: int) -> None:
        self.size = self._lowest_untrained = size
        self._trained = 0
        self.of: dict[int, int] = {}

    def numbers_of(self, items: Sequence[int]) -> list[int]:
        """In order, each once."""
        return list(map(self.of.__getitem__, dict.fromkeys(items)))

    def add(self, trained: Iterable[int], others: Iterable[int]) -> bool:
        """False if they do not fit, or if training meets one that was numbered with the rest."""
        for item in dict.fromkeys(trained):
            if item not in self.of:
                self.of[item] = self._trained
                self._trained += 1
            elif self.of[item] >= self._lowest_untrained:
                return False
        for item in dict.fromkeys(others):
            if item not in self.of:
                self._lowest_untrained -= 1
                self.of[item] = self._lowest_untrained
        return self._trained <= self._lowest_untrained


class Progress:
    """How far one episode has been packed. With `room` above 1, so many times its vocabulary can follow."""

    def __init__(self, episode: Episode, trials: Sequence[Trial], room: int = 1) -> None:
        words, objects = _vocabulary(trials, episode.known)
        word_count, object_count = len(set(chain(*words))), len(set(chain(*objects)))
        if word_count * object_count > MOST_CELLS:
            raise InputError(
                f"An order with {word_count:,} words and {object_count:,} objects is past the limit of "
                f"{MOST_CELLS:,} word-object combinations."
            )
        self.words, self.objects = Numbering(room * word_count), Numbering(room * object_count)
        self.words.add(*words)
        self.objects.add(*objects)
        self.trial_number = 0
        self.met = 0, 0
        """How many words, and how many objects, training has met."""

    def make_room_for(self, trials: Sequence[Trial]) -> bool:
        """Number what is new in further trials. False if the episode must be packed afresh."""
        words, objects = _vocabulary(trials, {})
        return self.words.add(*words) and self.objects.add(*objects)


def _teaches(trial: Trial) -> bool:
    """Without both a word and an object there is nothing to learn, though time passes."""
    return trial.phase == "training" and bool(trial.words and trial.objects)


def _vocabulary(
    trials: Sequence[Trial], known: Mapping[int, tuple[int, ...]]
) -> tuple[tuple[list[int], list[int]], tuple[list[int], list[int]]]:
    """The words that are trained and the other words, and likewise the objects, with repeats."""
    trained_words: list[int] = []
    trained_objects: list[int] = []
    other_words, other_objects = list(known), list(chain(*known.values()))
    for trial in trials:
        if _teaches(trial):
            trained_words += trial.words
            trained_objects += trial.objects
        else:
            other_words += trial.words
            other_objects += trial.objects
        for question in trial.questions:
            (other_words if question.over == "objects" else other_objects).append(question.cue)
    return (trained_words, other_words), (trained_objects, other_objects)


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

    def add(self, episode: Episode, trials: Iterable[Asked], progress: Progress) -> None:
        first_event, first_question = len(self._events), len(self._questions)
        first_column, first_known = len(self._column_options), len(self._known)
        for trial, questions in trials:
            self._add_trial(trial, questions, progress)
        if episode.known:
            self._add_known(episode.known, progress)
        self._episodes.append(
            EpisodeRow(
                words=progress.words.size,
                objects=progress.objects.size,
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
            marks=np.zeros((3, self._marks), np.uint32),
            known=np.array(self._known, np.uint32),
        )

    def _add_members(self, numbers: Iterable[int]) -> tuple[int, int]:
        first = len(self._members)
        self._members += numbers
        return first, len(self._members)

    def _add_trial(self, trial: Trial, asked: Sequence[tuple[Question, Columns]], progress: Progress) -> None:
        words, objects = progress.words.numbers_of(trial.words), progress.objects.numbers_of(trial.objects)
        is_test, teaches = trial.phase == "test", _teaches(trial)
        word_span, object_span = self._add_members(words), self._add_members(objects)
        spans = word_span + object_span if teaches or is_test else (0, 0, 0, 0)
        met_before = progress.met
        if teaches:
            progress.met = max(met_before[0], max(words) + 1), max(met_before[1], max(objects) + 1)
        index = len(self._trials)
        self._trials.append((*spans, *met_before, *progress.met, progress.trial_number, is_test))
        for question, columns in asked:
            self._add_question(question, columns, words, objects, object_span, progress)
        if self._given_responses or not is_test:
            self._events.append((END_TRIAL, index, 0, 0, 0))
            progress.trial_number += 1

    def _add_question(
        self,
        question: Question,
        columns: Columns,
        words: list[int],
        objects: list[int],
        object_span: tuple[int, int],
        progress: Progress,
    ) -> None:
        over_words = question.over == "words"
        if over_words:
            cue, options, number = progress.objects.of[question.cue], words, progress.words.of
            object_span = self._add_members(dict.fromkeys([cue, *objects, *range(progress.met[1])]))
            words_and_places = [(word, place) for place, word in enumerate(words)]
        else:
            cue, options, number = progress.words.of[question.cue], objects, progress.objects.of
            if not options:  # A typed answer may be recalled with nothing in view.
                options = progress.objects.numbers_of(list(columns))
                object_span = self._add_members(options)
            words_and_places = [(cue, words.index(cue) if cue in words else len(words))]
        first_column = len(self._column_options)
        for option in columns:
            columns[option] = len(self._column_options)
            self._column_options.append(options.index(number[option]))
        trial, index = len(self._trials) - 1, len(self._questions)
        for kind in (ANSWER, OBSERVE) if self._given_responses else (ANSWER,):
            for word, place in words_and_places if options else ():
                self._events.append((kind, trial, index, word, place))
        column_span = first_column, len(self._column_options)
        self._questions.append((cue, over_words, len(options), *object_span, *column_span, self._marks, 0, 0))
        if self._given_responses:
            self._marks += len(options)

    def _add_known(self, known: Mapping[int, tuple[int, ...]], progress: Progress) -> None:
        objects_of: list[list[int]] = [[] for _ in range(progress.words.size)]
        for word, objects in known.items():
            objects_of[progress.words.of[word]] = progress.objects.numbers_of(objects)
        self._known += accumulate(map(len, objects_of), initial=len(objects_of) + 1)
        self._known += chain(*objects_of)
