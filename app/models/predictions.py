"""What a learner does at test after a trial order: its accuracy, its course, and one person's responses."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from ..episodes import Episode, Question, Trial, objects_in, words_in
from ..errors import InputError
from ..orders import Order
from .choices import choice_probabilities
from .learner import Floats, Learner
from .outcomes import chosen_in
from .packing import pack
from .simulation import Personal, Simulation

MOST_SIMULATIONS = 20_000
_LEAST_SIMULATIONS = 64
_MOST_SIMULATED_TRIALS = 20_000_000
_OPTIONS_IN_A_TRIALS_TIME = 20

Offers = Sequence[tuple[int, Sequence[int]]]
"""Test trials: a word, and the objects offered for it."""


def predict_accuracy(
    learner: Learner,
    params: Mapping[str, float],
    order: Order,
    questions: Offers | None = None,
    seed: int = 0,
) -> list[float]:
    """The probability of a right answer to each question, as if it were the first after training.

    Args:
        learner: From `find_learner`.
        params: Its parameters, with defaults for those not given.
        order: The training trials. Word n names object n.
        questions: Each a word and the objects offered for it. By default each word, with all the objects;
            a word whose object the order never shows then gets NaN.
        seed: For a simulated learner.

    >>> from daxlab.models import find_learner
    >>> order = (Trial((1, 2), (1, 2)), Trial((1, 3), (1, 3)))
    >>> predict_accuracy(find_learner("co-occurrence"), {"alpha": 1}, order, [(1, [1, 2, 3]), (2, [2, 3])])
    [0.5, 1.0]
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
    """`predict_accuracy` had the test come after each trial: a row per trial and a column per question.

    >>> from daxlab.models import find_learner
    >>> order = (Trial((1, 2), (1, 2)), Trial((1, 3), (1, 3)))
    >>> trajectory(find_learner("co-occurrence"), {"alpha": 1}, order, [(3, [2, 3])]).tolist()
    [[0.5], [1.0]]
    """
    return _accuracy(learner, params, order, questions, range(1, len(order) + 1), seed)


def simulate_responses(
    learner: Learner,
    params: Mapping[str, float],
    order: Order,
    questions: Offers,
    seed: int,
    personal: Personal | None = None,
) -> list[int]:
    """The object that one simulated person picks for each question. `Simulation` takes any episode.

    Args:
        learner, params, order, questions: As for `predict_accuracy`.
        seed: The person: with the same seed and a longer order, they go on from where they were.
        personal: `personal(mean, chance)` is their own accuracy, where people's is `mean`.

    >>> from daxlab.models import find_learner
    >>> simulate_responses(find_learner("co-occurrence"), {}, (Trial((1,), (1,)),), [(1, [1, 2])], seed=0)
    [1]
    """
    person = Simulation(learner, params, seed, personal)
    person.random = Random(f"{seed} after {len(order)} trials")
    episode = person.complete(Episode((*order, *_test_trials(questions))))
    test = episode.trials[len(order) :]
    return [choice for trial in test for choice in chosen_in(trial, trial.questions[0]) or ()]


def _test_trials(questions: Offers) -> list[Trial]:
    for word, offered in questions:
        if not len(offered):
            raise InputError(f"No objects are offered for word {word}.")
    return [Trial((word,), tuple(offered), "test", (Question(word),)) for word, offered in questions]


def _accuracy(
    learner: Learner,
    params: Mapping[str, float],
    order: Order,
    questions: Offers | None,
    stops: Sequence[int],
    seed: int,
) -> Floats:
    """A row for a test after each of `stops` trials."""
    objects = objects_in(order)
    test = _test_trials([(word, objects) for word in words_in(order)] if questions is None else questions)
    is_answerable = [trial.words[0] in trial.objects for trial in test]
    answerable = [trial for trial, can_be_right in zip(test, is_answerable, strict=True) if can_be_right]
    trials: list[Trial] = []
    for start, stop in zip([0, *stops], stops, strict=False):
        trials += [*order[start:stop], *answerable]
    packed = pack([Episode(tuple(trials))], [trial.words for trial in answerable] * len(stops))

    work = 1 + len(order) + len(stops) * len(answerable) * len(objects) // _OPTIONS_IN_A_TRIALS_TIME
    affordable = _MOST_SIMULATED_TRIALS // (work * learner.rule.cost)
    values, responding = learner.values(params), learner.responding_with(params)
    [probabilities] = choice_probabilities(
        learner,
        packed,
        values[None],
        lapse=responding.lapse,
        simulations=max(_LEAST_SIMULATIONS, min(MOST_SIMULATIONS, affordable)),
        seed=seed,
        exponent_sd=responding.total_exponent_sd,
    )
    accuracy = np.full((len(stops), len(test)), np.nan if questions is None else 0.0)
    accuracy[:, np.array(is_answerable, bool)] = probabilities[packed.columns].reshape(
        len(stops), len(answerable)
    )
    return accuracy
