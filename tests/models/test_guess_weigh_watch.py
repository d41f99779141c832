import pytest

import daxlab
from daxlab.episodes import Trial
from daxlab.models import ITEM_PREDICTOR, find_learner, predict_accuracy
from tests.analysis.exports import write_export
from tests.models.samples import RAGGED, random_order
from tests.models.test_learners import all_choices
from tests.reference_data import DATA, needs_reference_data

LEARNER = find_learner("guess-weigh-watch")
DEFAULTS = LEARNER.values({})[None]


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


def test_its_fit_has_intervals_and_says_what_the_design_cannot_show(tmp_path):
    data = daxlab.load_data(write_export(tmp_path, LEARNER, {}, 30))
    held = {
        each.name: each.default for each in LEARNER.parameters if each.name in ("clarity", "foothold", "load")
    }
    options = {"likelihood": "choice", "pooled": True}
    (fit,) = daxlab.fit(data, LEARNER, params=held, profile=True, bootstrap=20, **options)[0].fits
    low, high = fit.profiles["overlap"].interval
    assert low < fit.params["overlap"] < high
    (at_the_edge,) = daxlab.fit(data, LEARNER, params=held | {"overlap": high}, **options)[0].fits
    assert 1.92 < fit.log_likelihood - at_the_edge.log_likelihood < 3
    assert fit.intervals["overlap"][1] - fit.intervals["overlap"][0] == pytest.approx(high - low, rel=0.6)
    # Every trial has three words, so `guess` and `weigh` can make up for any `crowding`.
    assert "crowding" in fit.not_identified


@needs_reference_data
def test_its_defaults_are_the_best_fit_to_the_benchmark():
    data = daxlab.load_data(DATA / "benchmark" / "items.csv", DATA / "benchmark" / "orders")
    (fit,) = daxlab.fit(data, ITEM_PREDICTOR)[0].fits
    assert fit.sse == pytest.approx(10.105, abs=0.005)
    assert list(fit.params.values()) == pytest.approx(DEFAULTS[0], rel=0.03)
