"""What a learner does at test: its accuracy, its course over training, and one person's responses."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..errors import InputError
from ..orders import Order
from .learner import Floats, Learner
from .schedule import Lesson, Question, objects_of, pack, words_of

PEOPLE = 20_000
_MOST_SIMULATED_TRIALS = 20_000_000

Offers = Sequence[tuple[int, Sequence[int]]]
"""Test trials: a word, and the objects offered for it."""


def predict_accuracy(
    learner: Learner,
    params: Mapping[str, float],
    order: Order,
    questions: Offers | None = None,
    seed: int = 0,
) -> list[float]:
    """The probability of a right answer to each question: by default each word, with all objects offered."""
    accuracy: list[float] = _accuracy(learner, params, order, questions, [len(order)], seed)[0].tolist()
    return accuracy


def trajectory(
    learner: Learner,
    params: Mapping[str, float],
    order: Order,
    questions: Offers | None = None,
    seed: int = 0,
) -> Floats:
    """Accuracy had the test come after each trial: a row per trial and a column per question."""
    return _accuracy(learner, params, order, questions, range(1, len(order) + 1), seed)


def simulate_responses(
    learner: Learner,
    params: Mapping[str, float],
    order: Order,
    questions: Offers,
    seed: int,
    personal: Callable[[float, float], float] | None = None,
) -> list[int]:
    """The objects that one simulated person picks. `personal(mean, chance)` is their own accuracy.

    A person whose learner holds all-or-none guesses has odds of 0 or infinity, which no ability would
    move, so with `personal` each answer is drawn from the learner's mean over people instead.
    """
    asked = [Question(len(order), word, offered, offered) for word, offered in _checked(questions)]
    random = np.random.default_rng(seed % 2**64)
    schedule, values = pack([Lesson(order, asked)]), learner.values(params)[None]
    chances = learner.rule.probabilities(
        schedule, values, 256 if personal else 1, int(random.integers(2**63))
    )[0]
    responses, first = [], 0
    for question, point in zip(asked, random.random(len(asked)), strict=True):
        own = chances[first : first + len(question.offered)]
        if personal and question.word in question.offered:
            right = question.offered.index(question.word)
            if 0 < (mean := own[right]) < 1:
                accuracy = personal(mean, 1 / len(own))
                own *= (1 - accuracy) / (1 - mean)
                own[right] = accuracy
        ends = own.cumsum()
        responses.append(question.offered[ends.searchsorted(point * ends[-1], side="right")])
        first += len(question.offered)
    return responses


def _checked(questions: Offers) -> list[tuple[int, tuple[int, ...]]]:
    for word, offered in questions:
        if not len(offered):
            raise InputError(f"No objects are offered for word {word}.")
    return [(word, tuple(dict.fromkeys(offered))) for word, offered in questions]


def _accuracy(
    learner: Learner,
    params: Mapping[str, float],
    order: Order,
    questions: Offers | None,
    stops: Sequence[int],
    seed: int,
) -> Floats:
    objects = objects_of(order)
    offers = _checked([(word, objects) for word in words_of(order)] if questions is None else questions)
    answerable = np.array([word in offered for word, offered in offers], bool)
    asked = [
        Question(stop, word, offered, (word,))
        for stop in stops
        for (word, offered), scored in zip(offers, answerable, strict=True)
        if scored
    ]
    # Weighing twenty objects at test takes about as long as a trial.
    trials = (1 + len(order) + len(asked) * len(objects) // 20) * learner.rule.cost
    people = max(64, min(PEOPLE, _MOST_SIMULATED_TRIALS // trials))
    chances = learner.rule.probabilities(
        pack([Lesson(order, asked)]), learner.values(params)[None], people, seed
    )
    accuracy = np.zeros((len(stops), len(offers)))
    accuracy[:, answerable] = chances.reshape(len(stops), answerable.sum())
    return accuracy
