"""No word is left unlearnable or untested without the researcher's knowledge."""

from itertools import product

import pytest
from click.testing import CliRunner

from daxlab.cli import main
from daxlab.errors import InputError
from daxlab.orders import (
    Design,
    check_order,
    co_occurrences,
    fresh_order,
    generate_order,
    neighbouring_order,
    parse_order,
)
from daxlab.studies import load_study

WITH_EXTRAS = [
    {"pairs_per_trial": 1, "extra_objects_per_trial": 1, "frequency": 2},
    {"pairs_per_trial": 1, "extra_objects_per_trial": 3, "frequency": 3},
    {"pairs_per_trial": 1, "extra_objects_per_trial": 3, "frequency": 3, "unnamed_objects": 8},
    {"pairs_per_trial": 2, "extra_words_per_trial": 2, "frequency": 3},
    {"pairs_per_trial": 2, "extra_words_per_trial": 1, "extra_objects_per_trial": 1, "frequency": 2},
]
FILLER = "1 2 9 | 1 2\n2 3 | 2 3\n3 1 9 | 3 1\n"


def unlearnable(order):
    met = co_occurrences(order)
    return [word for (word, shown), times in met.items() if shown != word and times >= met[word, word]]


@pytest.mark.parametrize("keys", WITH_EXTRAS, ids=str)
def test_every_word_meets_its_own_object_most_however_the_order_is_drawn(keys):
    design = Design(**keys)
    known = walked = generate_order(design, 0)
    for seed in range(10):
        walked = neighbouring_order(design, seed, walked, steps=30)
        for order in (generate_order(design, seed), fresh_order(design, seed, known), walked):
            assert unlearnable(order) == []
    assert co_occurrences(walked) != co_occurrences(known)


def test_the_checker_finds_exactly_the_unlearnable_words():
    found = 0
    for keys, seed in product(WITH_EXTRAS, range(5)):
        order = generate_order(Design(**keys, allow_inseparable=True), seed)
        faults = [fault for fault in check_order(order, Design(**keys)) if "cannot be learned" in fault]
        assert {int(fault.split()[1]) for fault in faults} == set(unlearnable(order))
        found += len(faults)
    assert found > 20


def test_too_few_foils_are_refused_by_arithmetic():
    design = Design(frequency=2, pairs_per_trial=1, extra_objects_per_trial=3, unnamed_objects=5, least_gap=0)
    with pytest.raises(InputError, match="frequency 2 has one of them on all its trials"):
        generate_order(design, 0)


def test_a_stored_design_that_cannot_keep_the_rule_still_gives_people_their_own_orders():
    keys = {"pairs": 4, "frequency": 2, "pairs_per_trial": 1, "extra_objects_per_trial": 2, "least_gap": 0}
    stored = generate_order(Design(**keys, allow_inseparable=True), 0)
    assert len({fresh_order(Design(**keys), seed, stored) for seed in range(4)}) == 4


def study_with(folder, order, keys=""):
    (folder / "order.txt").write_text(order)
    (folder / "mine.toml").write_text(
        'title = "Mine"\nconsent = "Do you agree?"\n'
        f'[[block]]\nkind = "word-learning"\n[block.conditions.only]\norder_file = "order.txt"\n{keys}'
    )
    return str(folder / "mine.toml")


def check(folder, order, keys=""):
    return CliRunner().invoke(main, ["check", study_with(folder, order, keys)])


@pytest.mark.parametrize(
    ("order", "keys", "message"),
    [
        (FILLER, "", "Word 9, first heard on trial 1, never comes with object 9, so it would be trained but"),
        (FILLER + "1 | 1 9", "", "tested but cannot be learned. Correct the order or, if it is meant, add"),
        (FILLER, "unpaired_words = [9, 2]", "Word 2 does come with its own object"),
    ],
)
def test_a_word_without_its_object_fails_the_check(tmp_path, order, keys, message):
    result = check(tmp_path, order, keys)
    assert result.exit_code == 1
    assert message in result.output


def test_a_declared_filler_passes_and_is_described_as_untested(tmp_path):
    assert "heard but not tested: 9." in check(tmp_path, FILLER, "unpaired_words = [9]").output
    methods = " ".join(load_study(str(tmp_path / "mine.toml")).study.block[0].methods([{}]))
    assert "for 3 words (each on 2 trials). Training also had 1 word that named no object" in methods
    assert "heard each tested word once" in methods


def test_check_names_a_foil_that_is_on_every_trial_of_a_word(tmp_path):
    result = check(tmp_path, "1 | 1 3\n2 | 2 3\n1 | 1 3\n2 | 2 1\n")
    assert result.exit_code == 0
    assert "at least as well as their own: word 1 (object 3)." in result.output


def test_a_frequent_pair_is_no_foil_for_a_rare_one():
    design = Design(frequency=[2, 3, 1], pairs_per_trial=2, least_gap=0)
    assert check_order(parse_order("1 2\n1 2\n2 3", "order"), design) == []
