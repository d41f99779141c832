import pytest

from daxlab.orders import Design, check_order, parse_order

RING = "1 2\n3 4\n5 1\n2 3\n4 5"
FIVE = {"pairs": 5, "frequency": 2, "pairs_per_trial": 2}
SINGLES = {"pairs": 3, "frequency": 1, "pairs_per_trial": 1, "least_gap": 0}
TWICE = {"frequency": 2}
FOILED = "1 | 1 2\n2 | 2 3\n3 | 3 1\n" * 2 + "1 | 1 3\n2 | 2 1\n3 | 3 2"
ONE_FOIL = {**SINGLES, "frequency": 3, "extra_objects_per_trial": 1}
REPLACED = {**SINGLES, "pairs": 2, "frequency": 3, "foil_rates": [0.3], "foils_replace_object": True}
TWO_GROUPS = {
    "pairs_per_trial": 2,
    "subsets": [{"pairs": 4, "frequency": 2}, {"pairs": 1, "frequency": 2, "group": "b"}],
}


def problems(text, keys):
    return check_order(parse_order(text, "order"), Design(**keys))


def test_a_valid_order_has_no_problems():
    assert problems(RING, {**FIVE, "diversity": 2}) == []
    assert problems(FOILED, {**ONE_FOIL, "foil_encounters": [[1, 2]], "exact_gap": 2}) == []


@pytest.mark.parametrize(
    ("text", "keys", "problem"),
    [
        (RING, {**FIVE, "frequency": [2, 2, 2, 2, 4]}, "Pair 5 appears on 2 trials, not 4."),
        (RING, {**FIVE, "least_gap": 2}, "Pair 1 is on trials 1 and 3, but the least gap is 2."),
        (
            RING,
            {**FIVE, "least_gap": 0, "most_gap": 1},
            "Pair 2 is on trials 1 and 4, but the most gap is 1.",
        ),
        (RING, {**FIVE, "exact_gap": 2}, "Pair 1 is on trials 1 and 3, but the exact gap is 2."),
        (
            RING,
            {"pairs_per_trial": 2, "subsets": [{**TWICE, "pairs": 4}, {**TWICE, "pairs": 1, "least_gap": 2}]},
            "Pair 5 is on trials 3 and 5, but the least gap is 2.",
        ),
        (
            FOILED,
            {**ONE_FOIL, "extra_gap": 1},
            "Pair 2 is on trials 1 and 2, but the least gap is 1 for extras.",
        ),
        (FOILED, {**ONE_FOIL, "most_foil_meetings": 1}, "Word 1 meets object 2 2 times, but the most is 1."),
        (FOILED, {**ONE_FOIL, "foil_rates": [0.3]}, "Word 3 meets its set foil 1 2 times, not 1."),
        (
            FOILED,
            {**ONE_FOIL, "foil_encounters": [[1, 3]]},
            "Word 2 meets its set foil 3 on encounters 1, 2, not 1, 3.",
        ),
        ("1 | 2\n2\n1\n2\n1\n2", REPLACED, "Word 2 meets its set foil 1 0 times, not 1."),
        (RING, {**FIVE, "diversity": 1.7}, "The mean diversity of pairs 1-5 is 2.00, not within 0.2 of 1.7."),
        (RING, {**FIVE, "pairs": 4}, "Trial 3 has number 5, for which the design has no such place."),
        (RING, TWO_GROUPS, "Trial 3 mixes groups: it has pairs 5 and 1."),
        ("1 2 | 1 2 3", FIVE, "Trial 1 has 2 pairs and 1 extra object, not 2 pairs."),
        (
            "1 2\n3 4\n1 2\n3 4",
            {**FIVE, "pairs": 4},
            "Pair 3 and pair 4 are inseparable: they share exactly the same trials.",
        ),
        (
            "1 | 1 4\n2 | 2 5\n3 | 3 5",
            {**SINGLES, "extra_objects_per_trial": 1, "unnamed_objects": 2},
            "Pair 1 and unnamed object 4 are inseparable: they share exactly the same trials.",
        ),
        (
            "1 3 | 1\n2 3 | 2\n3 1 | 3",
            {**SINGLES, "extra_words_per_trial": 1},
            "Extra words do not take equal turns: word 3 has 2 and word 2 has 0.",
        ),
    ],
)
def test_each_broken_rule_is_named(text, keys, problem):
    assert problem in problems(text, keys)


def test_inseparable_pairs_pass_on_request():
    assert problems("1 2\n3 4\n1 2\n3 4", {**FIVE, "pairs": 4, "allow_inseparable": True}) == []
