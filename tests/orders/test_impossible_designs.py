import pytest
from pydantic import ValidationError

from daxlab.errors import InputError
from daxlab.orders import Design, generate_order

ONE_FOIL = {"pairs_per_trial": 1, "extra_objects_per_trial": 1}


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"pairs": 10, "frequency": 4}, "pairs 1-10 add up to 40.*39 or 42"),
        ({"pairs": 2}, "needs 3 different pairs.*has only 2"),
        ({"pairs": 3, "least_gap": 0}, "would hold them all.*allow_inseparable"),
        ({"pairs": 6}, "same 2 trials must repeat in turn.*least_gap"),
        ({"pairs": 5}, "pairs 1-5 can fill only 1 trial without a repeat"),
        ({"frequency": 1}, "18 pairs with frequency 1 share 6 trials"),
        ({"frequency": [9, 1, 1, 1]}, "Pair 1 must appear 9 times, but its group fills only 4 trials"),
        ({"pairs": 40, "zipf": 1}, "pair 1 to appear 56 times.*111 trials.*0 turns the rule off"),
        ({"diversity": 13}, "13 is out of reach for pairs 1-18.*at most 12"),
        ({"diversity": 1}, "a single trial gives a pair 2 companions"),
        ({"diversity": 2.4}, "below 3, some always appear together"),
        ({"diversity": 8.5, "diversity_tolerance": 0}, "nearest means.*8.444 and 8.556"),
        ({"unnamed_objects": 4}, "cannot show 4 unnamed objects. Raise extra_objects_per_trial"),
        ({"unnamed_objects": 1, "extra_objects_per_trial": 1}, "unnamed_objects must be at least 2"),
        ({"pairs_per_trial": 18, "extra_words_per_trial": 3}, "at most 20 words"),
        ({"pairs": 5_000, "frequency": 20_000}, "the limits are 20,000 and 100,000"),
        ({"subsets": [{"pairs": 5_000}] * 2}, "at most 5,000 pairs"),
        ({"subsets": [{"pairs": 18}], "frequency": 3}, "'frequency' cannot stand beside 'subsets'"),
        ({"subsets": [{"pairs": 12}], "pairs": 18}, "'pairs' is 18, but the subsets have 12 pairs"),
        ({"frequency": [3] * 12, "pairs": 18}, "'pairs' is 18, but 'frequency' lists 12 pairs"),
        ({"frequency": [3] * 12, "zipf": 1}, "With 'zipf', 'frequency' is one number"),
        ({"most_gap": 0}, "most_gap = 0 is below least_gap = 1"),
        ({"most_gap": 3, "exact_gap": 2}, "'exact_gap' cannot stand beside 'most_gap'"),
        ({"subsets": [{"pairs": 18, "exact_gap": 2, "least_gap": 1}]}, "'exact_gap' beside another gap"),
        ({"exact_gap": 0}, "tell apart the 3 pairs of the first trial.*least_gap and most_gap"),
        ({"exact_gap": 3, "pairs_per_trial": 1}, "runs of 4, and 18 pairs do not make whole runs"),
        ({"subsets": [{"pairs": 6, "exact_gap": 6}, {"pairs": 12}]}, "exact_gap = 6 takes 41 trials"),
        ({"pairs": 9, "most_foil_meetings": 1}, "12 places for foils.*8 objects.*most_foil_meetings to 2"),
        ({"foil_rates": [0.5]}, "Set foils need a place"),
        ({"foils_replace_object": True}, "needs set foils"),
        ({**ONE_FOIL, "foil_rates": [0.05]}, "0.05 comes to none of word 1's 6 trials"),
        ({**ONE_FOIL, "foil_rates": [0.7, 0.7]}, "take 8 places, but its 6 trials have 6"),
        ({**ONE_FOIL, "foil_rates": [1]}, "set foil 6 times and its own object 6 times"),
        ({**ONE_FOIL, "foil_encounters": [[1, 7]]}, "different numbers from 1 to 6"),
        ({**ONE_FOIL, "foil_encounters": [[1], [1]]}, "2 foils on encounter 1"),
        ({**ONE_FOIL, "foil_encounters": [[1]], "foil_rates": [0.5]}, "cannot stand beside"),
        ({**ONE_FOIL, "pairs": 2, "foil_rates": [0.2, 0.2]}, "needs 2 set foils, but has only 1 object"),
        ({"foil_rates": [0.5, 0.5], "foils_replace_object": True}, "replace object 1 on all 6 trials"),
    ],
)
def test_the_reason_and_the_fix_are_given(keys, reason):
    with pytest.raises(InputError, match=reason):
        generate_order(Design(**keys), 0)


def test_a_design_that_defeats_the_search_is_told_changes_that_work():
    keys = {"frequency": [3, 3, 2, 1, 1], "pairs_per_trial": 2}
    with pytest.raises(InputError, match=r"an order with least_gap = 0, or with allow_inseparable = true\.$"):
        generate_order(Design(**keys), 0)
    for change in {"least_gap": 0}, {"allow_inseparable": True}:
        assert generate_order(Design(**keys, **change), 0)


@pytest.mark.parametrize("frequency", [0, [], [3, 0], "often", 2.5])
def test_a_bad_frequency_gets_one_message(frequency):
    with pytest.raises(ValidationError, match=r"(?s)1 validation error.*a whole number.*or a list"):
        Design(frequency=frequency)
