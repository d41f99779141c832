"""Preparing episodes for learners: which trials are run, and where each wanted probability is found."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from ..episodes import Episode, Question, Trial
from ..errors import InputError
from .numbering import Cursor
from .outcomes import chosen_in, mark_responses
from .packer import Asked, Columns, Packer
from .schedule import PackedEpisodes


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
        packer.add(episode, trials, Cursor(episode, [trial for trial, _ in trials]))
    columns = chain.from_iterable(map(found.__getitem__, options) for found, options in requests.made)
    packed = PackedEpisodes(packer.arrays(), episodes, given_responses, np.fromiter(columns, np.int32))
    if given_responses:
        mark_responses(packed.arrays, 0, ((each, *pair) for each in episodes for pair in each.questions()))
    return packed


class _Requests:
    """The options that the caller wants, question by question, and where their columns will be found."""

    def __init__(self, wanted: Iterator[Sequence[int]]) -> None:
        self._wanted = wanted
        self.made: list[tuple[Columns, Sequence[int]]] = []

    def add_next(self, columns: Columns) -> Columns:
        options = next(self._wanted, None)
        if options is None:
            raise InputError("`wanted` needs a list of options for each question, and has too few.")
        columns.update(dict.fromkeys(options, 0))
        self.made.append((columns, options))
        return columns


def _each_alone(episodes: Sequence[Episode], requests: _Requests) -> Iterator[tuple[Episode, list[Asked]]]:
    def columns(trial: Trial, question: Question) -> Columns:
        wanted = requests.add_next({})
        for option in chosen_in(trial, question) or ():  # A particle filter needs their probabilities.
            wanted[option] = 0
        return wanted

    for episode in episodes:
        trials: list[Asked] = [
            (trial, [(each, columns(trial, each)) for each in trial.questions] if trial.questions else ())
            for trial in episode.trials
        ]
        yield episode, trials


def _merged_by_training(
    episodes: Sequence[Episode], requests: _Requests
) -> Iterator[tuple[Episode, list[Asked]]]:
    """One episode for each different training, with all the different questions that anyone was asked."""
    groups: dict[Hashable, _SameTraining] = {}
    for episode in episodes:
        shown = tuple([(trial.words, trial.objects) for trial in episode.trials if trial.phase == "training"])
        key = (shown, episode.age_group, tuple(episode.known.items()))
        groups.setdefault(key, _SameTraining(episode)).add_questions(episode, requests)
    return ((group.first, group.trials()) for group in groups.values())


class _SameTraining:
    """The questions of episodes whose training is that of `first`."""

    def __init__(self, first: Episode) -> None:
        self.first = first
        self._asked: dict[tuple[int, Hashable], tuple[Trial, dict[Hashable, tuple[Question, Columns]]]] = {}
        """By the number of training trials before, and what the trial presents; and then by cue."""

    def add_questions(self, episode: Episode, requests: _Requests) -> None:
        trained = 0
        for trial in episode.trials:
            if trial.questions:
                presented = (trial.phase, trial.words, frozenset(trial.objects))
                _, questions = self._asked.setdefault((trained, presented), (trial, {}))
                for question in trial.questions:
                    _, columns = questions.setdefault((question.cue, question.over), (question, {}))
                    requests.add_next(columns)
            if trial.phase == "training":
                trained += 1

    def trials(self) -> list[Asked]:
        tests_after: dict[int, list[Asked]] = {}
        asked_in_training: dict[int, Sequence[tuple[Question, Columns]]] = {}
        for (trained, _), (trial, questions) in self._asked.items():
            if trial.phase == "test":
                tests_after.setdefault(trained, []).append((trial, list(questions.values())))
            else:
                asked_in_training[trained] = list(questions.values())
        training = [trial for trial in self.first.trials if trial.phase == "training"]
        trials: list[Asked] = []
        for trained, trial in enumerate(training):
            trials += tests_after.get(trained, ())
            trials.append((trial, asked_in_training.get(trained, ())))
        return trials + tests_after.get(len(training), [])
