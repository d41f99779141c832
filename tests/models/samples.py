"""Small orders for tests."""

import numpy as np

from daxlab.episodes import Trial
from daxlab.models import choice_probabilities, pack

# Unequal trials, an object that no word names (7), more words than objects, and a late newcomer (6).
RAGGED = tuple(
    Trial(tuple(map(int, words)), tuple(map(int, objects)))
    for words, objects in [
        ("12", "127"),
        ("34", "43"),
        ("135", "51"),
        ("2", "2473"),
        ("145", "451"),
        ("23", "32"),
        ("162", "2617"),
        ("35", "53"),
        ("6412", "461"),
        ("51", "15"),
    ]
)


def random_order(pairs, trials, per_trial, seed=0):
    random = np.random.default_rng(seed)
    drawn = [tuple((random.choice(pairs, per_trial, replace=False) + 1).tolist()) for _ in range(trials)]
    return tuple(Trial(each, each) for each in drawn)


def given_responses(learner, episode, values=None, lapse=0.1, simulations=64):
    """The probability of every option of every question, given the responses before it."""
    packed = pack([episode], given_responses=True)
    values = learner.values({}) if values is None else np.array(values, float)
    return choice_probabilities(learner, packed, values[None], lapse, simulations)[0, packed.columns]
