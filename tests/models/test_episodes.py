"""What holds of every learner on any episode."""

from dataclasses import replace
from itertools import chain, combinations, permutations
from random import Random

import numpy as np
import pytest

from daxlab.episodes import FORMATS, Episode, Meanings, Question, Trial
from daxlab.models import (
    Learner,
    Parameter,
    PlainRule,
    Simulation,
    choice_probabilities,
    find_learner,
    learner_names,
    pack,
    reasoner_names,
)
from tests.models.samples import given_responses


def count(strength, words, objects, gain):
    strength[np.ix_(words, objects)] += 1


def trust(strength, outcome, gain):
    strength[outcome.word, outcome.offered] += gain * outcome.kept


PLAIN = Learner("plain", (Parameter("gain", 0, 9, 3),), PlainRule(count, observe=trust))
LEARNERS = [*map(find_learner, learner_names() + reasoner_names()), PLAIN]
every_learner = pytest.mark.parametrize("learner", LEARNERS, ids=[each.name for each in LEARNERS])


def unanswered_episode(seed, feedback=("none", "none", "right-or-wrong", "answer")):
    """Every format, over objects and words, with known words, new objects and words that were not heard."""
    random, trials = Random(seed), []
    for number in range(12):
        words = tuple(random.sample(range(1, 6), random.randint(1, 3)))
        objects = (*random.sample(range(1, 6), random.randint(1, 2)), 20 + number // 2)
        questions = [
            Question(cue, random.choice(["choose", *FORMATS]), over, feedback=random.choice(feedback))
            for cue, over in [*((word, "objects") for word in (*words, 9)), (objects[0], "words")]
            if random.random() < (0.6 if cue in words and over == "objects" else 0.1)
        ]
        trials.append(
            Trial(words, objects, random.choice(["training", "training", "test"]), tuple(questions))
        )
    return Episode(tuple(trials), known={5: (5, 4), 8: (1, 2, 3, 4)} if seed % 2 else {})


def answered_episode(seed, **options):
    return Simulation(PLAIN, {"lapse": 0.5}, seed).complete(unanswered_episode(seed, **options))


def by_question(episode, probabilities):
    ends = np.cumsum([len(trial.options(question)) for trial, question in episode.questions()])
    return np.split(probabilities, ends[:-1])


def every_response(name, options):
    if name == "select":
        return chain(*(combinations(sorted(options), size) for size in range(len(options) + 1)))
    if name == "bet":
        return [(points, 100 - points) for points in range(101)] if len(options) == 2 else None
    return {"choose": permutations(options, 1), "rank": permutations(options)}.get(name)


@every_learner
def test_the_probabilities_of_all_responses_add_up_to_1(learner):
    for seed in range(4):
        episode = answered_episode(seed)
        found = by_question(episode, given_responses(learner, episode, lapse=0.1 * (seed > 1)))
        for (trial, question), probabilities in zip(episode.questions(), found, strict=True):
            assert probabilities.min() >= 0
            assert probabilities.sum() == pytest.approx(1)
            options, form = trial.options(question), question.format
            if responses := every_response(question.respond, options):
                scored = [form.scored(response, options) for response in responses]
                total = sum(
                    form.probability([probabilities[options.index(o)] for o in each.options], each.detail)
                    for each in scored
                )
                assert total == pytest.approx(1)


@every_learner
def test_no_later_row_changes_a_probability(learner):
    for seed in range(4):
        episode = answered_episode(seed)
        whole = given_responses(learner, episode)
        for index, trial in enumerate(episode.trials):
            for asked, question in enumerate(trial.questions):
                questions = (*trial.questions[:asked], question._replace(response=None, feedback="none"))
                so_far = replace(
                    episode, trials=(*episode.trials[:index], trial._replace(questions=questions))
                )
                found = given_responses(learner, so_far)
                assert found == pytest.approx(whole[: len(found)], abs=1e-9)


@every_learner
def test_no_right_answer_changes_a_probability_unless_feedback_shows_it(learner):
    episode = answered_episode(1, feedback=["none"])
    other = replace(episode, meanings=Meanings({word: (word % 5 + 1, 20) for word in range(1, 6)}))
    assert given_responses(learner, other).tolist() == given_responses(learner, episode).tolist()


@every_learner
def test_no_renaming_changes_a_probability(learner):
    episode = answered_episode(3)

    def renamed(numbers):
        return tuple(100 - number for number in numbers)

    def of_question(question):
        response = question.response if question.respond in ("bet", "type") else renamed(question.response)
        return question._replace(cue=100 - question.cue, response=response)

    other = Episode(
        tuple(
            Trial(
                renamed(trial.words),
                renamed(trial.objects),
                trial.phase,
                tuple(map(of_question, trial.questions)),
            )
            for trial in without_typing(episode).trials
        ),
        known={100 - word: renamed(objects) for word, objects in episode.known.items()},
    )
    assert (
        given_responses(learner, other).tolist() == given_responses(learner, without_typing(episode)).tolist()
    )


def without_typing(episode):
    trials = [
        t._replace(questions=tuple(q for q in t.questions if q.respond != "type")) for t in episode.trials
    ]
    return replace(episode, trials=tuple(trials))


@every_learner
def test_no_screen_position_changes_a_probability(learner):
    episode = answered_episode(1)

    def mirrored(question):
        flips = question.respond == "bet" and question.over == "objects"
        return question._replace(response=question.response[::-1]) if flips else question

    trials = [
        t._replace(objects=t.objects[::-1], questions=tuple(map(mirrored, t.questions)))
        for t in episode.trials
    ]
    before, after = (
        by_question(each, given_responses(learner, each, lapse=0.5, simulations=20_000))
        for each in (episode, replace(episode, trials=tuple(trials)))
    )
    for (_, question), one, other in zip(episode.questions(), before, after, strict=True):
        expected = one[::-1] if question.over == "objects" else one
        assert other == pytest.approx(expected, abs=0.025 if learner.rule.simulated else 1e-9)


@every_learner
def test_a_person_is_the_same_however_the_episode_is_handed_over(learner):
    for seed in range(2):
        episode, person = unanswered_episode(seed), Simulation(learner, {}, seed)
        for trials in range(len(episode.trials) + 1):
            in_parts = person.complete(replace(episode, trials=episode.trials[:trials]))
        assert all(question.response is not None for _, question in in_parts.questions())
        assert in_parts == Simulation(learner, {}, seed).complete(episode)


@pytest.mark.parametrize("name", ["integrated", "propose-but-verify", "memory-bound"])
def test_simulated_people_respond_as_the_likelihood_says(name):
    learner, params = find_learner(name), {"lapse": 0.2} | ({"size": 1} if name == "memory-bound" else {})
    trials = tuple(Trial((word,), (word, 3, 4), "training", (Question(word),)) for word in (1, 1, 2, 1, 1))
    people = [Simulation(learner, params, seed).complete(Episode(trials)) for seed in range(400)]
    first = [each.trials[0].questions[0].response for each in people]
    wanted = [own if trial.words == (1,) else (3,) for own in first for trial in trials]
    packed = pack(people, wanted, given_responses=True)
    predicted = choice_probabilities(learner, packed, learner.values(params)[None], 0.2)[0, packed.columns]
    observed = [
        [t.questions[0].response == own for t in each.trials] for each, own in zip(people, first, strict=True)
    ]
    later = [1, 3, 4]
    assert np.mean(observed, axis=0)[later] == pytest.approx(
        predicted.reshape(-1, 5).mean(axis=0)[later], abs=0.07
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_plain_rule_meets_an_episode_as_a_compiled_one_does(seed):
    plain, compiled = replace(PLAIN, rule=PlainRule(count)), find_learner("co-occurrence")
    for given in (True, False):
        packed = pack([answered_episode(seed)], given_responses=given)
        found = [
            choice_probabilities(each, packed, np.ones((1, 1)), 0.1, exponent_sd=seed / 4)
            for each in (plain, compiled)
        ]
        assert found[0] == pytest.approx(found[1])


def test_episodes_with_one_training_are_run_once_and_give_what_they_would_alone():
    learner, episode = find_learner("associative"), answered_episode(1)
    trials = [t._replace(objects=t.objects[::-1]) if t.phase == "test" else t for t in episode.trials]
    episodes = [episode, replace(episode, trials=tuple(trials)), answered_episode(2)]
    packed = pack(episodes)
    together = choice_probabilities(learner, packed, learner.values({})[None], 0.1)[0, packed.columns]
    assert len(packed.arrays.episodes) == 2
    alone = [given_responses(learner, without_responses(each)) for each in episodes]
    assert together == pytest.approx(np.concatenate(alone))


def without_responses(episode):
    trials = [
        t._replace(questions=tuple(q._replace(response=None) for q in t.questions)) for t in episode.trials
    ]
    return replace(episode, trials=tuple(trials))


@pytest.mark.parametrize(
    ("feedback", "expected"), [("none", [1, 4, 1]), ("right-or-wrong", [1, 1, 1]), ("answer", [4, 1, 1])]
)
def test_a_rule_of_ones_own_sees_the_choice_and_the_feedback(feedback, expected):
    wrong = Trial((1,), (1, 2, 3), "training", (Question(1, feedback=feedback, response=(2,)),))
    episode = Episode((wrong, Trial((1,), (1, 2, 3), "test", (Question(1),))))
    assert given_responses(PLAIN, episode, lapse=0)[3:] == pytest.approx(np.divide(expected, sum(expected)))


def test_a_word_is_given_for_an_object_by_bayes_rule_and_a_known_word_is_known():
    training = (Trial((1, 2), (1, 2)), Trial((1,), (1,)))
    naming = Trial((1, 2, 7), (1,), "test", (Question(1, over="words"),))
    episode = Episode((*training, naming, Trial((7,), (1, 7), "test", (Question(7),))), known={7: (7,)})
    found = given_responses(find_learner("co-occurrence"), episode, [1], lapse=0)
    # The first object has 2/3 of the first word's strength, and 1/2 of the second's.
    assert found == pytest.approx([4 / 7, 3 / 7, 0, 0, 1])


def test_people_whose_exponents_differ_average_the_prediction():
    learner, params = (
        find_learner("co-occurrence"),
        {"alpha": 1, "exponent_sd": 0.9, "exponent_block_sd": 0.6},
    )
    test = Trial((1,), (1, 2), "test", (Question(1),) * 20)
    episode = Episode((Trial((1,), (1, 2)), Trial((1,), (1,)), test))
    people = [Simulation(learner, params, seed).complete(episode) for seed in range(500)]
    scores = np.array([[q.response == (1,) for _, q in each.questions()] for each in people]).mean(axis=1)
    spread = learner.responding_with(params).total_exponent_sd
    [[mean, _]] = choice_probabilities(learner, pack([episode]), np.ones((1, 1)), exponent_sd=spread)
    assert scores.mean() == pytest.approx(mean, abs=0.02)
    assert scores.var() > 2 * mean * (1 - mean) / 20
