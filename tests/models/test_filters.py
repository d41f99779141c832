"""Choice probabilities of simulated learners, given the person's earlier responses."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from daxlab.episodes import Episode, Question, Trial
from daxlab.models import Simulation, choice_probabilities, find_learner, is_exact, pack
from tests.models import brute_force
from tests.models.samples import given_responses, random_order

LAPSE = 0.15
VALUES = {
    "associative-sampling": (0.05, 0, 0.9),
    "guess-and-test": (0.3, 0.6),
    "memory-bound": (2, 0),
    "propose-but-verify": (0.45, 0.25),
    "pursuit": (0.3,),
}


def small_episode(seed, most_words):
    """Training with and without responses, "don't know" and feedback, with tests in the middle and after."""
    random, trials = Random(seed), []
    for phase in ("training", "training", "training", "test", "training", "test", "test"):
        objects = tuple(random.sample(range(1, 5), random.randint(2, 3)))
        words = tuple(random.sample(objects[:2] if seed % 2 else (1, 2), random.randint(1, most_words)))
        questions = [
            Question(
                word,
                feedback=random.choice(["none", "none", "right-or-wrong", "answer"])
                if word in objects
                else "none",
                response=(random.choice(objects),) if random.random() < 0.85 else (),
            )
            for word in words
        ]
        is_asked = phase == "test" or random.random() < 0.6
        trials.append(Trial(words, objects, phase, tuple(questions) if is_asked else ()))
    return Episode(tuple(trials))


def by_particles(learner):
    """Without the exact filter, but with the same compiled kernel."""

    class WithoutFilter:
        exact = None

        def __getattr__(self, name):
            return getattr(learner.rule, name)

    return replace(learner, rule=WithoutFilter())


@pytest.mark.parametrize("name", VALUES)
def test_filters_agree_with_brute_force(name):
    learner, exact_episodes = find_learner(name), 0
    for seed in range(16):
        episode = small_episode(seed, most_words=1 if seed < 8 else 2)
        expected = brute_force.choice_probabilities(name, VALUES[name], LAPSE, episode)
        exact = is_exact(learner, pack([episode], given_responses=True))
        exact_episodes += exact
        ours = given_responses(learner, episode, VALUES[name], LAPSE, simulations=40_000)
        assert ours == pytest.approx(expected, abs=1e-12 if exact else 0.025), seed
        if exact:
            sampled = given_responses(by_particles(learner), episode, VALUES[name], LAPSE, simulations=40_000)
            assert sampled == pytest.approx(expected, abs=0.025), seed
    assert exact_episodes >= {"guess-and-test": 16, "propose-but-verify": 5}.get(name, 0)


def test_a_long_test_leaves_the_particle_filter_close_to_the_exact_one():
    """Weights for all 18 responses together would fall on one particle."""
    learner, words = find_learner("guess-and-test"), tuple(range(1, 19))
    test = tuple(Trial((word,), words, "test", (Question(word),)) for word in words)
    params = {"replace": 0.8, "lapse": LAPSE}
    episodes = [
        Simulation(learner, params, seed).complete(Episode(random_order(18, 27, 4, seed) + test))
        for seed in range(20)
    ]
    packed = pack(
        episodes, [q.response for each in episodes for _, q in each.questions()], given_responses=True
    )
    exact, sampled = (
        np.log(choice_probabilities(each, packed, learner.values(params)[None], LAPSE)).mean()
        for each in (learner, by_particles(learner))
    )
    assert sampled == pytest.approx(exact, abs=0.03)


def test_sixty_responses_to_a_word_leave_the_particle_filter_close_to_the_exact_one():
    learner, random = find_learner("propose-but-verify"), Random(0)
    words = [1, 2] * 60
    trials = tuple(
        Trial((w,), (w, *random.sample(range(3, 7), 2)), "training", (Question(w),)) for w in words
    )
    params = {"recall": 0.4, "boost": 0.05, "lapse": LAPSE}
    episodes = [Simulation(learner, params, seed).complete(Episode(trials)) for seed in range(5)]
    packed = pack(
        episodes, [q.response for each in episodes for _, q in each.questions()], given_responses=True
    )
    assert is_exact(learner, packed)
    exact, sampled = (
        np.log(choice_probabilities(each, packed, learner.values(params)[None], LAPSE)).mean()
        for each in (learner, by_particles(learner))
    )
    assert sampled == pytest.approx(exact, abs=0.01)


def test_every_row_meets_the_same_random_numbers():
    learner, packed = find_learner("propose-but-verify"), pack([small_episode(9, 2)], given_responses=True)
    rows = choice_probabilities(
        by_particles(learner), packed, np.array([[0.3, 0], [0.9, 0], [0.3 + 1e-9, 0]]), LAPSE
    )
    assert rows[0] == pytest.approx(rows[2], abs=1e-6)
    assert rows[0] != pytest.approx(rows[1], abs=1e-3)
