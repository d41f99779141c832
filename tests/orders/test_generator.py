from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.errors import InputError
from daxlab.orders import (
    Design,
    Trial,
    check_order,
    co_occurrences,
    fresh_order,
    generate_order,
    neighbouring_order,
    order_statistics,
)
from daxlab.orders.blueprint import Blueprint
from daxlab.orders.feasibility import refuse_impossible
from tests.orders.paper import CONDITIONS


def frequencies(order):
    return [pair.frequency for pair in order_statistics(order).values()]


def test_the_default_design_is_18_pairs_6_times_and_a_seed_fixes_the_order():
    order = generate_order(Design(), 1)
    assert frequencies(order) == [6] * 18
    assert order == generate_order(Design(), 1) != generate_order(Design(), 2)


def test_frequencies_can_be_listed():
    listed = [1, 2, 3, 4, 2, 3, 4, 1, 2, 2]
    assert frequencies(generate_order(Design(frequency=listed, pairs_per_trial=2), 0)) == listed


@pytest.mark.parametrize("per_trial", [2, 3, 4])
def test_zipfian_frequencies_fall_with_rank(per_trial):
    found = frequencies(generate_order(Design(pairs=40, zipf=1, least_gap=0, pairs_per_trial=per_trial), 0))
    harmonic = sum(1 / rank for rank in range(1, 41))
    assert found == pytest.approx([240 / harmonic / rank for rank in range(1, 41)], abs=0.7)
    assert found == sorted(found, reverse=True)
    assert sum(found) == 240


def test_zipfian_frequencies_fill_whole_trials_and_leave_no_pair_out():
    found = frequencies(generate_order(Design(pairs=50, frequency=4, zipf=1, least_gap=0), 0))
    assert (len(found), sum(found), min(found)) == (50, 201, 1)


def test_unnamed_objects_are_numbered_after_the_pairs_and_take_turns():
    order = generate_order(Design(extra_objects_per_trial=1, unnamed_objects=6), 0)
    extras = Counter(shown for words, objects, *_ in order for shown in objects if shown not in words)
    assert extras == dict.fromkeys(range(19, 25), 6)


@pytest.mark.parametrize(("words", "objects"), [(0, 2), (1, 0), (2, 2)])
def test_words_and_objects_can_differ_in_number(words, objects):
    design = Design(pairs_per_trial=2, extra_words_per_trial=words, extra_objects_per_trial=objects)
    order = generate_order(design, 0)
    assert {(len(trial.words), len(trial.objects)) for trial in order} == {(2 + words, 2 + objects)}
    assert frequencies(order) == [6] * 18


@pytest.mark.parametrize(
    "keys",
    [
        {"least_gap": 4},
        {"least_gap": 5, "allow_inseparable": True},
        {"diversity": 12, "diversity_tolerance": 0},
        {"pairs": 7},
        {
            "pairs": 12,
            "pairs_per_trial": 2,
            "extra_words_per_trial": 1,
            "least_gap": 3,
            "allow_inseparable": True,
        },
        {"extra_objects_per_trial": 2, "unnamed_objects": 6, "least_gap": 2},
        {"pairs": 180, "least_gap": 45},
        {"pairs": 1000, "diversity": 8},
        {"pairs": 1000, "zipf": 1},
    ],
    ids=str,
)
def test_tight_and_large_designs_get_different_valid_orders(keys):
    design = Design(**keys)
    known = generate_order(design, 0)
    drawn = [known, fresh_order(design, 1, known), fresh_order(design, 2, known)]
    assert [check_order(order, design) for order in drawn] == [[], [], []]
    assert len(set(drawn)) == 3


def test_a_design_too_slow_for_enrolment_still_varies_in_structure():
    design = Design(pairs=300, diversity=6)
    known = generate_order(design, 0)
    shapes = {
        tuple(sorted(Counter(co_occurrences(fresh_order(design, seed, known)).values()).items()))
        for seed in range(3)
    }
    assert len(shapes) == 3


@pytest.mark.parametrize("condition", ["three-subsets", "low-cd", "high-cd"])
def test_a_neighbouring_order_is_valid_and_differs_on_two_trials(condition):
    design = CONDITIONS[condition]
    start = order = generate_order(design, 0)
    for seed in range(150):
        before, order = order, neighbouring_order(design, seed, order)
        assert check_order(order, design) == []
        assert sum(old != new for old, new in zip(before, order, strict=True)) == 2
    assert co_occurrences(order) != co_occurrences(start)


@st.composite
def roomy_designs(draw):
    per_trial = draw(st.integers(1, 4))
    subset = st.fixed_dictionaries(
        {
            "pairs": st.integers(3, 5).map(lambda n: (n + 2) * per_trial + 12 - 12 % per_trial),
            "frequency": st.integers(3, 6),
            "group": st.sampled_from("ab"),
        }
    )
    extra_objects = draw(st.integers(0, 2))
    return Design(
        pairs_per_trial=per_trial,
        subsets=draw(st.lists(subset, min_size=1, max_size=3)),
        least_gap=draw(st.integers(0, 2)),
        extra_words_per_trial=draw(st.integers(0, 1)),
        extra_objects_per_trial=extra_objects,
        unnamed_objects=draw(st.sampled_from([0, 9])) if extra_objects else 0,
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(roomy_designs(), st.integers(0, 2**64))
def test_diversities_that_one_order_has_can_be_asked_for(free, seed):
    diversities = iter(pair.diversity for pair in order_statistics(generate_order(free, seed)).values())
    subsets = [
        {
            **subset.model_dump(),
            "diversity": sum(next(diversities) for _ in range(subset.pairs)) / subset.pairs,
        }
        for subset in free.subsets
    ]
    design = Design(**{**free.model_dump(), "subsets": subsets})
    known = generate_order(design, seed + 1)
    for order in (known, fresh_order(design, seed, known), neighbouring_order(design, seed, known, steps=20)):
        assert check_order(order, design) == []


def exists(design, left, trials=()):
    """Try every order."""
    if not any(left):
        return not check_order(tuple(Trial(pairs, pairs) for pairs in trials), design)
    recent = {pair for trial in trials[::-1][: design.least_gap] for pair in trial}
    free = [pair for pair, times in enumerate(left, 1) if times and pair not in recent]
    return any(
        exists(design, [times - (pair in trial) for pair, times in enumerate(left, 1)], (*trials, trial))
        for trial in combinations(free, design.pairs_per_trial)
    )


def test_tiny_designs_get_an_order_whenever_one_exists():
    outcomes = Counter()
    lists = [
        [1, 1, 1],
        [2, 2, 2],
        [3, 2, 1],
        [2, 2, 2, 2],
        [3, 3, 1, 1],
        [2] * 5,
        [3, 2, 2, 2, 1],
        [3, 2, 1] * 2,
    ]
    for listed, per_trial, gap, allow in product(lists, (1, 2, 3), (0, 1, 2), (False, True)):
        design = Design(frequency=listed, pairs_per_trial=per_trial, least_gap=gap, allow_inseparable=allow)
        if sum(listed) % per_trial:
            continue
        try:
            refuse_impossible(Blueprint(design))
        except InputError:
            assert not exists(design, listed), design
            outcomes["refused"] += 1
        else:
            if exists(design, listed):
                assert check_order(generate_order(design, 0), design) == []
                outcomes["met"] += 1
    assert min(outcomes["met"], outcomes["refused"]) > 30
