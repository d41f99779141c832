from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.episodes import Trial
from daxlab.orders import check_order, co_occurrences, order_statistics, parse_order, read_order
from tests.orders.paper import CONDITIONS, group_sizes, subset_means
from tests.reference_data import DATA, needs_reference_data


def original(condition):
    return read_order(DATA / "kachergis2017" / "orders" / f"{condition}.txt")


def test_a_small_order_worked_through():
    statistics = order_statistics(parse_order("1 2\n4 5\n1 3\n1 2", "order"))
    assert list(statistics) == [1, 2, 3, 4, 5]
    assert statistics[1] == (3, 3, 2, 1.5, pytest.approx((1 + 1 + 2) / 3), 1)
    assert statistics[3] == (1, 3, 1, 1.0, 2.0, 3)
    assert statistics[5] == (1, 2, 1, 1.0, 1.0, 2)


def test_an_unnamed_object_is_a_companion_but_links_no_groups():
    statistics = order_statistics(parse_order("1 | 1 9\n2 | 2 9", "order"))
    assert statistics == {1: (1, 1, 1, 1.0, 1.0, 1), 2: (1, 1, 1, 1.0, 2.0, 2)}


def test_co_occurrences_count_words_against_objects():
    assert co_occurrences(parse_order("1 | 1 2\n1 2 | 2", "order")) == {(1, 1): 1, (1, 2): 2, (2, 2): 1}


SIDES = st.lists(st.integers(1, 9), min_size=1, max_size=4, unique=True).map(tuple)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.builds(Trial, SIDES, SIDES) | SIDES.map(lambda pairs: Trial(pairs, pairs)), max_size=12))
def test_statistics_follow_their_definitions(order):
    present = [{*words, *objects} for words, objects, *_ in order]
    spoken = {word for trial in order for word in trial.words}
    statistics = order_statistics(tuple(order))
    assert set(statistics) == spoken
    for pair, measured in statistics.items():
        meetings = [
            (t, other) for t, trial in enumerate(present) if pair in trial for other in trial - {pair}
        ]
        so_far = [sum(other in trial for trial in present[: t + 1]) for t, other in meetings]
        diversity = len({other for _, other in meetings})
        group = {pair}
        for trial in present * len(spoken):
            group |= trial & spoken if trial & group else set()
        assert measured == pytest.approx(
            (
                sum(pair in words and pair in objects for words, objects, *_ in order),
                len(group),
                diversity,
                len(meetings) / diversity if diversity else 0,
                mean(so_far or [0]),
                1 + [pair in trial for trial in present].index(True),
            )
        )


@needs_reference_data
@pytest.mark.parametrize(
    ("statistic", "published"),
    [
        ("frequency", [3, 6, 9]),
        ("group_size", [18, 18, 18]),
        ("diversity", [5.0, 8.5, 9.8]),
        ("companion_frequency", [1.2, 1.4, 1.8]),
        ("context_familiarity", [3.7, 4.5, 3.8]),
        ("age_of_exposure", [4.8, 4.2, 4.5]),
    ],
)
def test_the_original_high_cd_order_gives_the_published_statistics(statistic, published):
    values = [getattr(pair, statistic) for pair in order_statistics(original("high-cd")).values()]
    assert [round(value, 1) for value in subset_means(CONDITIONS["high-cd"], values)] == published


@needs_reference_data
@pytest.mark.parametrize("condition", CONDITIONS)
def test_the_originals_have_the_published_groups_and_diversities(condition):
    design, statistics = CONDITIONS[condition], order_statistics(original(condition)).values()
    assert [pair.group_size for pair in statistics] == group_sizes(design)
    measured = subset_means(design, [pair.diversity for pair in statistics])
    for subset, diversity in zip(design.subsets, measured, strict=True):
        assert subset.diversity in (None, round(diversity, 1))


@needs_reference_data
def test_three_originals_break_the_neighbour_rule_and_nothing_else():
    problems = [check_order(original(condition), design) for condition, design in CONDITIONS.items()]
    assert sum(map(bool, problems)) == 3
    assert all("least gap is 1" in problem for found in problems for problem in found)
