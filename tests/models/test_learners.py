import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.episodes import Episode, Question, Trial, objects_in, words_in
from daxlab.errors import InputError
from daxlab.models import (
    choice_probabilities,
    driver,
    find_learner,
    learner_names,
    pack,
    predict_accuracy,
    simulate_responses,
    trajectory,
)
from daxlab.orders import read_order
from tests.models import reference
from tests.models.samples import RAGGED, random_order
from tests.reference_data import DATA, needs_reference_data

every_learner = pytest.mark.parametrize("learner", [*map(find_learner, learner_names())], ids=learner_names())


def with_test(order):
    words = words_in(order)
    return Episode((*order, Trial(words, objects_in(order), "test", tuple(map(Question, words)))))


def all_choices(learner, order, values, people=40_000):
    packed = pack([with_test(order)])
    found = choice_probabilities(learner, packed, np.array(values), simulations=people, seed=3)
    return found[:, packed.columns].reshape(len(values), len(words_in(order)), -1)


def values_at(learner, shares):
    shares = np.array(shares, float)
    return np.column_stack([each.at(shares[:, axis]) for axis, each in enumerate(learner.parameters)])


@pytest.mark.parametrize(
    "name", [name for name in learner_names() if hasattr(reference, name.replace("-", "_"))]
)
def test_agrees_with_its_plain_transcription(name):
    learner = find_learner(name)
    simulated = learner.rule.simulated
    shares = np.random.default_rng(0).uniform(0.15, 0.75, (1 if simulated else 11, len(learner.parameters)))
    values = values_at(learner, shares)
    for ours, row in zip(all_choices(learner, RAGGED, values), values, strict=True):
        plain = reference.choice_probabilities(learner.name, RAGGED, row, 2500 if simulated else None)
        assert ours == pytest.approx(plain, abs=0.035 if simulated else 1e-8)


def test_pairs_that_are_met_late_or_long_left_out_follow_the_plain_rule():
    learner = find_learner("associative")
    order = (*random_order(4, 10, 2), *random_order(2, 700, 2), *random_order(7, 12, 2))
    values = learner.values({"alpha": 0.5, "lambda": 0.5})
    plain = reference.choice_probabilities("associative", order, values)
    assert all_choices(learner, order, [values])[0] == pytest.approx(plain, abs=1e-8)


@pytest.mark.parametrize("name", ["associative", "co-occurrence", "rescorla-wagner"])
def test_lazy_decay_is_exact_across_a_rescaling(name):
    learner, order = find_learner(name), random_order(6, 1500, 2)
    values = learner.values({"alpha": 0.5, **({"lambda": 0.5} if name == "associative" else {})})
    for trials in (667, 1500):  # The first rescaling comes on trial 665.
        plain = reference.choice_probabilities(name, order[:trials], values)
        assert all_choices(learner, order[:trials], [values])[0] == pytest.approx(plain, abs=1e-8)


@every_learner
def test_stays_finite_at_the_corners_of_its_bounds(learner):
    corners = values_at(learner, np.random.default_rng(0).integers(2, size=(64, len(learner.parameters))))
    corners = np.unique(corners, axis=0)
    long_forgotten = (Trial((30, 31), (30, 31)), *random_order(8, 2500, 5), Trial((30, 1), (30, 1)))
    for order in (RAGGED, long_forgotten, (Trial((1,), (1,)),)):
        chances = all_choices(learner, order, corners, people=8)
        assert chances.min() >= 0
        assert chances.sum(axis=2) == pytest.approx(1)


@every_learner
@settings(derandomize=True, max_examples=10, deadline=None)
@given(numbers=st.permutations(range(1, 30)), seed=st.integers(0, 99))
def test_renumbering_pairs_changes_nothing(learner, numbers, seed):
    order = RAGGED + random_order(7, 6, 3, seed)
    renumbered = tuple(
        Trial(*(tuple(numbers[pair] for pair in side) for side in trial[:2])) for trial in order
    )
    before = dict(zip(words_in(order), predict_accuracy(learner, {}, order), strict=True))
    after = dict(zip(words_in(renumbered), predict_accuracy(learner, {}, renumbered), strict=True))
    assert {word: after[numbers[word]] for word in before} == pytest.approx(before, abs=1e-12)


@every_learner
def test_position_within_a_trial_changes_nothing(learner):
    step = 1 if learner.name == "memory-bound" else -1  # It takes words in spoken order.
    mirrored = tuple(Trial(trial.words[::step], trial.objects[::-1]) for trial in RAGGED)
    assert predict_accuracy(learner, {}, mirrored) == pytest.approx(
        predict_accuracy(learner, {}, RAGGED), abs=0.02 if learner.rule.simulated else 1e-9
    )


@every_learner
def test_a_trajectory_is_the_test_after_each_trial(learner):
    questions = [(word, objects_in(RAGGED)) for word in words_in(RAGGED)]
    course = trajectory(learner, {}, RAGGED)
    for trials in (1, 5, len(RAGGED)):
        assert course[trials - 1] == pytest.approx(
            predict_accuracy(learner, {}, RAGGED[:trials], questions),
            abs=0.02 if learner.rule.simulated else 1e-12,
        )


@every_learner
def test_a_trial_cut_off_before_any_word_teaches_nothing(learner):
    def with_gaps(shown):
        return (Trial((), shown), *RAGGED[:3], Trial((), shown), *RAGGED[3:])

    assert predict_accuracy(learner, {}, with_gaps((3, 4))) == predict_accuracy(learner, {}, with_gaps(()))
    if learner.name in ("associative", "incremental", "pursuit"):  # Where no time need pass, nothing changes.
        params = {"alpha": 1} if learner.name == "associative" else {}
        assert predict_accuracy(learner, params, with_gaps((3, 4))) == pytest.approx(
            predict_accuracy(learner, params, RAGGED), abs=1e-12
        )


@pytest.mark.parametrize("name", ["associative", "propose-but-verify"])
@pytest.mark.parametrize("orders", [1, 21])
def test_the_number_of_threads_changes_nothing(name, orders, monkeypatch):
    learner = find_learner(name)
    packed = pack(with_test(random_order(6, 30, 2, seed)) for seed in range(orders))
    values = values_at(learner, np.random.default_rng(0).random((1 if orders == 1 else 20, 3)))
    monkeypatch.setattr(driver, "_TRIALS_WORTH_A_THREAD", 1)
    results = []
    for threads in (1, 5):
        monkeypatch.setattr(driver, "_THREADS", threads)
        results.append(choice_probabilities(learner, packed, values, simulations=1024).tolist())
    assert results[0] == results[1]


def test_fewer_alternatives_share_the_strength_of_those_offered():
    order = (Trial((1, 2), (1, 2)), Trial((1, 3), (1, 3)))
    questions = [(1, [1, 2, 3]), (1, [1, 2]), (2, [2, 3]), (1, [2, 3]), (4, [4, 1])]
    accuracy = predict_accuracy(find_learner("co-occurrence"), {"alpha": 1}, order, questions)
    assert accuracy == pytest.approx([2 / 4, 2 / 3, 1, 0, 1 / 2])


@needs_reference_data
def test_matches_a_separate_implementation_on_the_original_orders():
    folder = DATA / "kachergis2017"
    for case in json.loads((folder / "expected.json").read_text())["accuracy_by_word"]:
        for condition, expected in case["accuracy"].items():
            order = read_order(folder / "orders" / f"{condition}.txt")
            accuracy = predict_accuracy(find_learner(case["model"]), case["params"], order)
            assert accuracy == pytest.approx(expected, abs=case["tolerance"])


@pytest.mark.parametrize("name", ["associative", "propose-but-verify"])
def test_simulated_people_answer_as_predicted(name):
    learner, questions = find_learner(name), [(word, [1, 2, 3, 4, 5, 6]) for word in range(1, 7)]
    answers = np.array([simulate_responses(learner, {}, RAGGED, questions, seed) for seed in range(1500)])
    assert set(answers.flat) <= {1, 2, 3, 4, 5, 6}
    assert (answers == range(1, 7)).mean(axis=0) == pytest.approx(
        predict_accuracy(learner, {}, RAGGED, questions), abs=0.045
    )
    assert simulate_responses(learner, {}, RAGGED, questions, 7) == answers[7].tolist()


def test_a_person_can_have_an_accuracy_of_their_own():
    order, questions = (Trial((1, 2), (1, 2)),), [(1, [1, 2])] * 5000
    answers = simulate_responses(
        find_learner("co-occurrence"),
        {},
        order,
        questions,
        0,
        personal=lambda mean, chance: mean + chance / 2,
    )
    assert answers.count(1) / 5000 == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"lamda": 1}, "no parameter 'lamda'. Did you mean 'lambda'"),
        ({"alpha": 2}, "alpha between 0.5 and 1, not 2"),
        ({"alpha": float("nan")}, "not nan"),
    ],
)
def test_bad_parameters_are_named(params, message):
    with pytest.raises(InputError, match=message):
        predict_accuracy(find_learner("associative"), params, RAGGED)


def test_an_unknown_learner_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'pursuit'"):
        find_learner("persuit")


def test_a_vocabulary_past_the_limit_is_refused():
    order = tuple(Trial((pair,), (pair,)) for pair in range(1, 4001))
    with pytest.raises(InputError, match="4,000 words and 4,000 objects"):
        predict_accuracy(find_learner("associative"), {}, order)
