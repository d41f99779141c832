"""What a learner does at test: its accuracy, its course over training, and one person's responses."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..episodes import objects_in, words_in
from ..errors import InputError
from ..orders import Order
from .learner import Floats, Learner
from .schedule import Lesson, Question, pack

PEOPLE = 20_000
_PEOPLE_FOR_A_MEAN = 256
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
    """The probability of a right answer to each question: by default each word, with all objects offered.

    A word whose object the order never shows is not tested, and by default gets NaN.
    """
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

    The seed is the person: with the same seed and a longer order, they go on from where they were.
    """
    asked = [Question(len(order), word, offered, offered) for word, offered in _checked(questions)]
    schedule, values, seed = pack([Lesson(order, asked)]), learner.values(params)[None], seed % 2**64
    own = means = learner.rule.probabilities(schedule, values, 1, seed)[0]
    if personal and learner.rule.simulated:
        means = learner.rule.probabilities(schedule, values, _PEOPLE_FOR_A_MEAN, seed)[0]
    random, responses, first = np.random.default_rng([seed, len(order)]), [], 0
    for _, word, offered, _ in asked:
        span = slice(first, first + len(offered))
        first = span.stop
        weights = own[span]
        if personal and word in offered:
            # A learner that holds guesses keeps its luck with a word from one test to the next.
            luck = (np.random.default_rng([seed, 0, word]) if learner.rule.simulated else random).random()
            weights = _with_ability(weights, means[span], offered.index(word), personal, luck)
        ends = weights.cumsum()
        responses.append(offered[ends.searchsorted(random.random() * ends[-1], side="right")])
    return responses


def _with_ability(
    own: Floats, means: Floats, right: int, personal: Callable[[float, float], float], luck: float
) -> Floats:
    """One person's weights for the offered objects, such that they are right as often as `personal` says.

    All-or-none guesses have odds that no ability would move. So an able person knows some words whatever
    they guessed, and a less able one errs on some, as the learner's errors fall.
    """
    mean, is_right = float(means[right]), np.arange(len(own)) == right
    if not 0 < mean < 1:
        return own
    accuracy = personal(mean, 1 / len(own))
    if luck < (accuracy - mean) / (1 - mean):
        return np.asarray(is_right, float)
    if luck > accuracy / mean:
        return np.where(is_right, 0, own + own[right] * means / (1 - mean))
    return own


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
    objects = objects_in(order)
    offers = _checked([(word, objects) for word in words_in(order)] if questions is None else questions)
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
    accuracy = np.full((len(stops), len(offers)), np.nan if questions is None else 0.0)
    accuracy[:, answerable] = chances.reshape(len(stops), answerable.sum())
    return accuracy
