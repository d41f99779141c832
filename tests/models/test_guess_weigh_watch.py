import numpy as np
import pytest

from daxlab.analysis.old_fitting import likelihoods, uncertainty, valleys
from daxlab.analysis.old_fitting.descent import descend
from daxlab.analysis.old_fitting.estimate import doubts, estimate
from daxlab.analysis.old_fitting.units import independent_units
from daxlab.analysis.reading.data import load_data
from daxlab.episodes import Trial
from daxlab.models import ITEM_PREDICTOR, find_learner, predict_accuracy
from tests.analysis.exports import write_export
from tests.models.samples import RAGGED, random_order
from tests.models.test_learners import all_choices
from tests.reference_data import DATA, needs_reference_data

LEARNER = find_learner("guess-weigh-watch")
SHARES = np.linspace(0, 1, 1001)
DEFAULTS = LEARNER.values({})[None]


def ignore(share):
    pass


def test_it_does_not_know_that_a_word_names_the_object_with_its_number():
    reversed_objects = tuple(Trial(each.words, tuple(8 - shown for shown in each.objects)) for each in RAGGED)
    assert all_choices(LEARNER, reversed_objects, DEFAULTS)[..., ::-1] == pytest.approx(
        all_choices(LEARNER, RAGGED, DEFAULTS), abs=1e-12
    )


def test_a_known_companion_gives_away_a_new_pair():
    pair, known = (Trial((1, 2), (1, 2)),) * 3, (Trial((1,), (1,)),) * 3
    assert predict_accuracy(LEARNER, {}, pair) == pytest.approx([0.5, 0.5])
    assert predict_accuracy(LEARNER, {}, known + pair)[1] > 0.75


def test_enough_training_teaches_everyone():
    assert min(predict_accuracy(LEARNER, {}, random_order(18, 900, 3))) > 0.99


def test_an_object_that_hundreds_of_words_hold_can_still_be_learned():
    crowded = [Trial((word,), (shown,)) for shown in (1, 2) for word in range(1, 300)]
    order = (*crowded, *[Trial((1,), (1,))] * 5)
    eager = {"guess": 4, "weigh": 2, "overlap": 0, "repetition": 0}
    assert predict_accuracy(LEARNER, eager, order, [(1, [1, 2])]) == pytest.approx([(1 + 1 + 0.5) / 3])


def test_intervals_by_descent_surround_the_optimum(tmp_path):
    data = load_data(write_export(tmp_path, LEARNER, {}, 30))
    objective = likelihoods.of_responses(LEARNER, data.responses, data.orders, "choice", "none")
    found, axis = estimate(objective, 0, ignore), 7
    people = independent_units(data.responses)
    *_, (low, high) = uncertainty.profile(objective, found, axis, people, ignore)
    assert low < found.point[axis] < high
    edge = found.point.copy()
    edge[axis] = high
    _, end = descend(objective, edge[None], ignore, fixed_axis=axis)
    rise = end.losses[0] - found.visited.losses.min()
    assert 1.92 < rise < 3
    resampled = uncertainty.bootstrap(objective, found, people, 20, 0, ignore).ends[axis]
    assert np.ptp(resampled) == pytest.approx(high - low, rel=0.6)


def test_many_own_orders_are_fitted_as_well_through_a_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(valleys, "_ROWS_IN_A_SAMPLE", 500)
    data = load_data(write_export(tmp_path, LEARNER, {}, 18, own_orders=True))
    objective = likelihoods.of_responses(LEARNER, data.responses, data.orders, "choice", "none")
    assert objective.narrowed(500).rows.height < objective.rows.height / 2
    found = estimate(objective, 0, ignore)
    truth = [np.interp(p.default, p.at(SHARES), SHARES) for p in LEARNER.parameters]
    _, from_truth = descend(objective, np.array([truth]), ignore)
    assert found.visited.losses.min() < from_truth.losses[0] + 0.02
    # Every trial has three words, so `guess` and `weigh` can make up for any `crowding`.
    assert "crowding" in doubts(objective, found, 0)[1]


@needs_reference_data
def test_the_default_learner_is_the_best_fit_to_the_benchmark():
    data = load_data(DATA / "benchmark" / "items.csv", DATA / "benchmark" / "orders")
    objective = likelihoods.of_items(find_learner(ITEM_PREDICTOR), data.items, data.orders)
    assert objective.terms(objective.predict(DEFAULTS, 1, 0), DEFAULTS).sum() == pytest.approx(
        10.105, abs=0.005
    )
    found = estimate(objective, 0, ignore)
    assert objective.values_at(found.point[None]) == pytest.approx(DEFAULTS, rel=0.03)
