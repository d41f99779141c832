from collections import Counter
from hashlib import sha256
from itertools import pairwise, permutations, product

import pytest

from daxlab.orders import (
    Design,
    Trial,
    check_order,
    co_occurrences,
    fresh_order,
    generate_order,
    generator,
    neighbouring_order,
    set_foils,
    subset_names,
)
from tests.orders.paper import CONDITIONS
from tests.orders.spaced_and_foiled import FIELD_DESIGNS

MIXTURES = {
    "massed among free": Design(subsets=[{"pairs": 6, "exact_gap": 0}, {"pairs": 12, "least_gap": 2}]),
    "most gap and diversity": Design(most_gap=8, diversity=8),
    "no pair meets another twice": Design(most_foil_meetings=1),
    "set foils among pairs": Design(
        pairs_per_trial=2, extra_objects_per_trial=1, extra_words_per_trial=1, foil_rates=[0.3], extra_gap=0
    ),
    "groups": Design(
        pairs_per_trial=2,
        subsets=[{"pairs": 6, "least_gap": 0, "most_gap": 4, "group": "a"}, {"pairs": 6, "group": "b"}],
    ),
}


def drawn(name):
    return generate_order(FIELD_DESIGNS[name], seed=0)


def lags(order, word):
    trials = [number for number, trial in enumerate(order) if word in trial.words]
    return {later - earlier for earlier, later in pairwise(trials)}


def meetings(order, word):
    return Counter({shown: times for (heard, shown), times in co_occurrences(order).items() if heard == word})


@pytest.mark.parametrize("name", {**FIELD_DESIGNS, **MIXTURES})
def test_every_way_of_drawing_gives_a_different_valid_order(name, monkeypatch):
    design = {**FIELD_DESIGNS, **MIXTURES}[name]
    known = generate_order(design, 0)
    orders = [known, fresh_order(design, 1, known)]
    monkeypatch.setattr(generator, "_attempt", lambda *_, **__: None)  # as when drawing afresh is too slow
    orders.append(fresh_order(design, 2, known))
    assert len(set(orders)) == 3
    for order in (*orders, neighbouring_order(design, 3, known, steps=5)):
        assert check_order(order, design) == []


def test_massed_and_interleaved_pairs_share_one_order():
    order, names = drawn("massed and interleaved"), subset_names(FIELD_DESIGNS["massed and interleaved"])
    assert {(name, *lags(order, word)) for word, name in names.items()} == {("massed", 1), ("interleaved", 6)}
    assert set().union(*(lags(drawn("all massed"), word) for word in range(1, 9))) == {1, 2}


def test_no_foil_meets_a_word_more_than_the_cap():
    order = drawn("capped foils")
    assert {len(trial.objects) for trial in order} == {5}
    for word in range(1, 13):
        assert meetings(order, word).most_common(1) == [(word, 5)]
        assert sorted(meetings(order, word).values())[-2] == 2


def test_set_foils_come_at_their_rates_and_have_known_numbers():
    assert set_foils(FIELD_DESIGNS["foil rates, 480 trials"])[7] == (8, 1)
    assert meetings(drawn("foil rates, 480 trials"), 7).most_common(3) == [(7, 60), (8, 36), (1, 24)]
    replaced = drawn("replacing foils")
    assert {len(trial.objects) for trial in replaced} == {1}
    assert (meetings(replaced, 1), meetings(replaced, 11)) == ({1: 10}, {11: 6, 12: 2, 9: 1, 10: 1})


def test_a_set_foil_comes_on_its_listed_encounters():
    shown = [13 in trial.objects for trial in drawn("foil encounters") if trial.words == (5,)]
    assert shown == [False, True] * 3


def test_tiny_spaced_designs_get_an_order_whenever_one_exists():
    spacings = [{"exact_gap": 0}, {"exact_gap": 1}, {"exact_gap": 2}, {"most_gap": 2}, {"least_gap": 3}]
    orders = [tuple(Trial((n,), (n,)) for n in each) for each in set(permutations([1, 1, 2, 2, 3, 3]))]
    met = 0
    for first, rest in product(spacings, repeat=2):
        subsets = [{"pairs": 1, "frequency": 2, **first}, {"pairs": 2, "frequency": 2, **rest}]
        design = Design(pairs_per_trial=1, subsets=subsets)
        if valid := [order for order in orders if not check_order(order, design)]:
            assert generate_order(design, 0) in valid
            met += 1
    assert 10 < met < len(spacings) ** 2


def test_a_seed_gives_the_order_that_it_gave_in_earlier_releases():
    extras = Design(pairs_per_trial=2, extra_objects_per_trial=2, extra_words_per_trial=1)
    designs = [*CONDITIONS.values(), extras, Design(least_gap=4)]
    trials = [trial[:2] for design in designs for trial in generate_order(design, 1)]
    assert sha256(repr(trials).encode()).hexdigest()[:12] == "2093b5d78066"
