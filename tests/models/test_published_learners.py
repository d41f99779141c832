"""The newer learners against their papers."""

import csv
from collections import defaultdict
from dataclasses import replace
from itertools import groupby, product
from operator import itemgetter
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize

from daxlab.episodes import FORMATS, Episode, Question, Trial
from daxlab.models import choice_probabilities, find_learner, pack
from daxlab.models.informative_speaker import listener, speaker
from daxlab.orders import read_order
from tests.models.samples import given_responses
from tests.reference_data import DATA, needs_reference_data


@pytest.fixture(scope="module")
def second_trials():
    """Of Yurovsky & Frank's Experiment 1: the kept objects, packed, and whether each was chosen."""
    trials, wanted, right = defaultdict(list), [], []
    with (DATA / "trials/yurovsky2015.csv").open() as table:
        for row in csv.DictReader(table):
            if row["experiment"] == "1":
                word, objects = int(row["word"]), tuple(map(int, row["objects"].split()))
                question = Question(word, response=(int(row["response"]),))
                trials[row["participant"]].append(Trial((word,), objects, row["phase"], (question,)))
                wanted.append([int(target) for target in row["target"].split()])
                right += [target == row["response"] for target in row["target"].split()]
    return pack((Episode(tuple(each)) for each in trials.values()), wanted, given_responses=True), right


@needs_reference_data
@pytest.mark.parametrize(
    ("sigma", "expected", "log_likelihood"),
    [(None, (0.567, 1.62, 0.168), -4840.0), (1, (1, 0.921, 0.171), -5314.8), (0, (0, 1.77, 0.102), -5911.7)],
    ids=["integrated", "single referent", "accumulation"],
)
def test_integrated_fits_as_published(second_trials, sigma, expected, log_likelihood):
    packed, right = second_trials

    def loss_and_gradient(values):
        rows = values + 1e-7 * np.eye(4, 3, -1)
        kept = choice_probabilities(find_learner("integrated"), packed, rows)[:, packed.columns]
        losses = -np.log(np.where(right, kept, 1 - kept) + 1e-9).mean(axis=1)
        return losses[0], (losses[1:] - losses[0]) / 1e-7

    bounds = [(0.5, 1) if sigma is None else (sigma, sigma), (0.1, 0.99 if sigma else 1.99), (0, 1)]
    start = [0.55 if sigma is None else sigma, 0.8, 0.3]
    fit = minimize(loss_and_gradient, start, jac=True, bounds=bounds, method="SLSQP", tol=1e-9)
    assert -fit.fun * len(right) == pytest.approx(log_likelihood, abs=0.5)
    assert fit.x == pytest.approx(expected, abs=0.01)


@needs_reference_data
def test_memory_bound_scores_as_its_authors_code_does():
    order, random = read_order(DATA / "kachergis2017/orders/high-cd.txt"), Random(0)
    words = tuple(range(1, 19))
    test = Trial(words, words, "test", tuple(map(Question, words)))
    episodes = [
        Episode((*(t._replace(words=tuple(random.sample(t.words, len(t.words)))) for t in order), test))
        for _ in range(100)
    ]
    packed = pack(episodes, [(word,) for word in words] * len(episodes))
    values = np.array([[4, 0], [7, 0], [11, 0]])
    accuracy = choice_probabilities(find_learner("memory-bound"), packed, values, simulations=64).mean(axis=1)
    assert accuracy == pytest.approx([0.169, 0.357, 0.606], abs=0.015)


def test_three_examples_narrow_a_word_more_than_one_does():
    dalmatians, dogs, animals = (1, 2, 3, 4), (1, 2, 3, 4, 5, 6, 7, 8), tuple(range(1, 17))
    test = Trial((50,), (4, 5, 9, 17), "test", (Question(50, "select"),))
    blank = Episode((), known={31: dalmatians, 32: dogs, 33: animals, 34: (17, 18)})
    for examples, posterior in [((1,), [4, 2, 1]), ((1, 2, 3), [64, 8, 1]), ((1, 6, 7), [0, 8, 1])]:
        episode = replace(blank, trials=(Trial((50,), examples), test))
        found = given_responses(find_learner("size-principle"), episode, lapse=0)
        _, dog, animal = np.divide(posterior, sum(posterior))
        only_the_dalmatian = FORMATS["select"].probability(found, 1)
        assert found / found.max() == pytest.approx([1, dog + animal, animal, 0])
        assert only_the_dalmatian == pytest.approx((1 - dog - animal) * (1 - animal))


@pytest.mark.parametrize(("exponent", "salience"), [(1, 0), (2, 0.7)])
def test_the_informative_speaker_plays_a_reference_game(exponent, salience):
    blue, green, square, circle = range(11, 15)
    scene, objects = [{blue, square}, {blue, circle}, {green, square}], (1, 2, 3)
    known = {blue: (1, 2, 4), green: (3,), square: (1, 3), circle: (2,)}
    trials = (
        Trial((blue, circle), objects, "test", (Question(2, "bet", "words"),)),
        Trial((99,), objects, "test", (Question(99, "bet"),)),
        Trial((blue,), objects, "test", (Question(blue, "bet"),)),
    )
    found = given_responses(
        find_learner("informative-speaker"), Episode(trials, known=known), (exponent, salience), 0
    )
    said, prior, meant = np.split(found, [2, 5])
    assert said == pytest.approx(list(speaker(scene, 1, exponent).values()))
    assert prior / prior[0] == pytest.approx(np.exp(salience * np.array([0, 0.5, 0.5])))
    assert meant == pytest.approx(listener(scene, blue, exponent, prior))


@needs_reference_data
def test_propose_but_verify_beats_repeating_the_last_choice():
    """On the choices that Kachergis & Yu's participants made during training, with both fitted on a grid."""
    with (DATA / "trials/kachergis-yu.csv").open() as table:
        rows = [row for row in csv.DictReader(table) if row["phase"] == "training" and row["response"]]
    trials, last, repeating = defaultdict(list), {}, []
    for (participant, _), heard in groupby(rows, itemgetter("participant", "trial")):
        questions = []
        for row in heard:
            word, objects = int(row["word"]), tuple(map(int, row["objects"].split()))
            response = () if row["response"] == "unknown" else (int(row["response"]),)
            questions.append(Question(word, response=response))
            if response:
                earlier = last.get((participant, word))
                repeating.append(earlier == response[0] if earlier in objects else 1 / 4)
                last[participant, word] = response[0]
        words = tuple(question.cue for question in questions)
        trials[participant].append(Trial(words, objects, "training", tuple(questions)))
    episodes = [Episode(tuple(each)) for each in trials.values()]
    packed = pack(
        episodes, [q.response for each in episodes for _, q in each.questions()], given_responses=True
    )
    grid = np.array(list(product([0.2, 0.4, 0.6, 0.8], repeat=3)))
    ours = choice_probabilities(find_learner("propose-but-verify"), packed, grid[:, :2], lapse=grid[:, 2])
    lapses = np.linspace(0.01, 0.99, 99)[:, None]
    rival = np.log((1 - lapses) * repeating + lapses / 4).sum(axis=1).max()
    best = np.log(ours[:, packed.columns]).sum(axis=1).max()
    assert best > rival + 100
