"""What learners are shown and asked, packed into flat arrays for the driver."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..episodes import Trial
from ..errors import InputError
from ..orders import Order

MOST_CELLS = 10_000_000
_CUT_OFF = Trial((), ())  # Without both a word and an object there is nothing to learn, but time passes.

Indices = NDArray[np.uint32]


class Question(NamedTuple):
    """After so many trials a word is heard. How likely is each of `scored`, among `offered`, to be picked?"""

    after: int
    word: int
    offered: tuple[int, ...]
    scored: tuple[int, ...]


class Lesson(NamedTuple):
    """One fresh learner's training and its questions, the earliest first."""

    order: Order
    questions: Sequence[Question]


class Schedule(NamedTuple):
    """Within a lesson, words and objects are numbered from 0 as they are first met.

    So no learner can tell how the pairs were numbered, and what has been met is always a prefix.
    """

    lessons: Indices  # A row each: words, objects, first trial, first question, end of questions.
    trials: Indices  # Span of words, span of objects, words met, objects met.
    questions: Indices  # Trials before it, word, span of offered objects, span of `scored`.
    members: Indices  # What the spans of words and objects point into.
    scored: Indices  # Positions among the offered objects; the driver gives a probability for each.


def pack(lessons: Iterable[Lesson]) -> Schedule:
    rows: list[tuple[int, ...]] = []
    trials: list[tuple[int, ...]] = []
    questions: list[tuple[int, ...]] = []
    members: list[int] = []
    scored: list[int] = []

    def span(pairs: Iterable[int], numbers: dict[int, int]) -> tuple[int, int]:
        first = len(members)
        members.extend([numbers.setdefault(pair, len(numbers)) for pair in dict.fromkeys(pairs)])
        return first, len(members)

    for order, asked in lessons:
        words: dict[int, int] = {}
        objects: dict[int, int] = {}
        first_trial, first_question = len(trials), len(questions)
        for trial in (trial if trial.words and trial.objects else _CUT_OFF for trial in order):
            trials.append(
                (*span(trial.words, words), *span(trial.objects, objects), len(words), len(objects))
            )
        offers: dict[tuple[int, ...], tuple[tuple[int, int], dict[int, int]]] = {}
        for after, word, offered, wanted in asked:
            if offered not in offers:
                positions = {shown: position for position, shown in enumerate(dict.fromkeys(offered))}
                offers[offered] = span(offered, objects), positions
            offer, positions = offers[offered]
            number = words.setdefault(word, len(words))
            questions.append((min(after, len(order)), number, *offer, len(scored), len(scored) + len(wanted)))
            scored.extend([positions[shown] for shown in wanted])
        if len(words) * len(objects) > MOST_CELLS:
            raise InputError(
                f"An order with {len(words):,} words and {len(objects):,} objects is past the limit of "
                f"{MOST_CELLS:,} word-object combinations."
            )
        rows.append((len(words), len(objects), first_trial, first_question, len(questions)))
    return Schedule(
        np.array(rows, np.uint32).reshape(-1, 5),
        np.array(trials, np.uint32).reshape(-1, 6),
        np.array(questions, np.uint32).reshape(-1, 6),
        np.array(members, np.uint32),
        np.array(scored, np.uint32),
    )
