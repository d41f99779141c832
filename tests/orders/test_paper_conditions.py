from functools import cache
from itertools import pairwise
from statistics import mean

import pytest

from daxlab.models import find_learner, predict_accuracy
from daxlab.orders import co_occurrences, fresh_order, generate_order, order_statistics
from tests.orders.paper import CONDITIONS, group_sizes, subset_means

each_condition = pytest.mark.parametrize("condition", CONDITIONS)


@cache
def orders(condition):
    """A hundred from each of the two ways to draw one."""
    design = CONDITIONS[condition]
    generated = [generate_order(design, seed) for seed in range(100)]
    return generated + [fresh_order(design, seed, generated[0]) for seed in range(100, 200)]


@each_condition
def test_every_seed_meets_the_papers_design(condition):
    design = CONDITIONS[condition]
    frequencies = [subset.frequency for subset in design.subsets for _ in range(subset.pairs)]
    for order in orders(condition):
        assert {(len(words), words == objects) for words, objects, *_ in order} == {
            (design.pairs_per_trial, True)
        }
        trials = [tuple(t for t, trial in enumerate(order) if pair in trial.words) for pair in range(1, 19)]
        assert [len(own) for own in trials] == frequencies
        assert len(set(trials)) == 18
        assert all(set(one.words).isdisjoint(following.words) for one, following in pairwise(order))
        statistics = order_statistics(order).values()
        assert [pair.group_size for pair in statistics] == group_sizes(design)
        diversities = subset_means(design, [pair.diversity for pair in statistics])
        for subset, diversity in zip(design.subsets, diversities, strict=True):
            assert subset.diversity is None or abs(diversity - subset.diversity) < 0.201


@each_condition
def test_no_pair_tends_to_come_early_or_late(condition):
    middle = (len(orders(condition)[0]) - 1) / 2
    for pair in range(1, 19):
        places = [t for order in orders(condition) for t, trial in enumerate(order) if pair in trial.words]
        assert mean(places) == pytest.approx(middle, abs=1.6)


@each_condition
@pytest.mark.parametrize("end", [0, -1])
def test_each_subset_has_its_share_of_the_first_and_last_trials(condition, end):
    design, drawn = CONDITIONS[condition], orders(condition)
    rates = [mean(pair in order[end].words for order in drawn) for pair in range(1, 19)]
    shares = [subset.frequency / len(drawn[0]) for subset in design.subsets]
    assert subset_means(design, rates) == pytest.approx(shares, abs=0.05)


@each_condition
def test_fresh_orders_owe_nothing_to_the_known_one(condition):
    design, drawn = CONDITIONS[condition], orders(condition)
    assert [fresh_order(design, seed, drawn[1]) for seed in range(100, 120)] == drawn[100:120]
    assert len({frozenset(co_occurrences(order).items()) for order in drawn}) == 200


def test_reaching_a_low_diversity_does_not_glue_pairs_together():
    """Steering alone leaves a pair with its closest companion on 4.6 of its 6 trials; chance, on 3.9."""
    subset = range(7, 13)
    shared = map(co_occurrences, orders("low-cd"))
    closest = [
        max(met[pair, other] for other in subset if other != pair) for met in shared for pair in subset
    ]
    assert mean(closest) < 4.25


def test_rare_pairs_are_learned_better_among_frequent_ones():
    learner, params = find_learner("associative"), {"chi": 0.157, "lambda": 29.9, "alpha": 1.0}
    low, high = (
        mean(mean(predict_accuracy(learner, params, order)[:6]) for order in orders(condition)[:100])
        for condition in ("low-cd", "high-cd")
    )
    assert high > low + 0.15
