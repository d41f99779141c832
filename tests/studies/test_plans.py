"""What participants are assigned, and the plans that are drawn for them."""

import json
from collections import Counter
from itertools import pairwise
from random import Random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.episodes import Trial
from daxlab.exclusion_rules import read_amount
from daxlab.models import find_learner, predict_accuracy
from daxlab.orders import check_order, co_occurrences, read_order
from daxlab.studies import assign, bundled_studies, draw_plans, load_study, read_plans, write_plans
from daxlab.tasks.word_learning.counterbalance import balanced_latin_square
from tests.reference_data import DATA, needs_reference_data
from tests.support.studies import bundled, learning, study_from, write_study


def cells(study, people, given=None):
    filled = []
    for seed in range(people):
        filled.append((assign(study, given or {}, filled, Random(seed)), 1))
    return [cell for cell, _ in filled]


def plans(loaded, people, kind="word-learning"):
    """Each balanced participant's plans of one kind."""
    drawn = (draw_plans(loaded.study, cell, seed) for seed, cell in enumerate(cells(loaded.study, people)))
    return [[plan for plan in each if plan.kind == kind] for each in drawn]


def trials(plan, phase):
    return [trial for trial in plan.episode().trials if trial.phase == phase]


def order_of(plan):
    return tuple(Trial(tuple(sorted(s.words)), tuple(sorted(s.objects))) for s in trials(plan, "training"))


def is_level(things, kinds):
    counts = Counter(things)
    return len(counts) == kinds and len(set(counts.values())) == 1


@pytest.mark.parametrize("size", range(2, 9))
def test_the_latin_square_balances_position_and_carry_over(size):
    rows = balanced_latin_square(size)
    assert is_level((pair for row in rows for pair in enumerate(row)), size * size)
    assert is_level((pair for row in rows for pair in pairwise(row)), size * (size - 1))


@pytest.mark.parametrize("name", bundled_studies())
def test_a_plan_follows_from_its_seed_and_survives_storage(name):
    study = bundled(name).study
    (cell,) = cells(study, 1)
    assert read_plans(write_plans(draw_plans(study, cell, 5))) == draw_plans(study, cell, 5)
    assert draw_plans(study, cell, 5) != draw_plans(study, cell, 6)


def test_experiment_3():
    loaded = bundled("kachergis2017-exp3")
    people = plans(loaded, 8)
    assert is_level(((plan.number, plan.condition) for each in people for plan in each), 16)
    assert len({order_of(plan) for each in people for plan in each}) == 32
    for blocks in people:
        assert len({file for plan in blocks for file in plan.view()["files"]}) == 144
        for plan in blocks:
            assert check_order(order_of(plan), loaded.study.block[2].conditions[plan.condition]) == []
            assert plan.paced_seconds == 36 * 11
            tests = trials(plan, "test")
            assert sorted(step.words[0] for step in tests) == list(range(1, 19))
            assert {tuple(sorted(step.objects)) for step in tests} == {tuple(range(1, 19))}
            assert len({step.objects for step in tests}) == 18
    training = [step for each in people for plan in each for step in trials(plan, "training")]
    assert fmean(step.words[0] == step.objects[0] for step in training) == pytest.approx(1 / 3, abs=0.05)


def test_generated_orders_show_bootstrapping():
    learner, rare = find_learner("associative"), {"low-cd": [], "high-cd": []}
    for plan in (plan for each in plans(bundled("kachergis2017-exp3"), 20) for plan in each):
        if plan.condition in rare:
            rare[plan.condition] += predict_accuracy(learner, {}, order_of(plan))[:6]
    assert fmean(rare["high-cd"]) > fmean(rare["low-cd"]) + 0.1


def test_the_view_says_nothing_of_the_pairing():
    for (plan,) in plans(study_from(learning()), 3):
        view = plan.view()
        assert view["files"] == sorted(view["files"])
        assert not any(f'"{media.name}' in json.dumps(view) for media in plan.words.values())
        assert {key for step in view["steps"] for key in step} == {
            *("type", "stage", "trial", "words", "objects", "onsets_ms", "ms", "respond", "over")
        }


def test_three_of_four_conditions_are_balanced_in_selection_position_and_carry_over():
    people = [
        [p.condition for p in each] for each in plans(study_from(learning("conditions_each = 3", "abcd")), 24)
    ]
    assert is_level(map(frozenset, people[:4]), 4)
    assert is_level((pair for each in people for pair in enumerate(each)), 12)
    assert is_level((pair for each in people for pair in pairwise(each)), 12)


def test_between_and_within_factors():
    loaded = study_from(
        'between.pace = ["fast", "slow"]\n[[block]]\nkind = "word-learning"\ntiming.lead_ms = 500\n',
        *(
            f"[block.conditions.{pace}-{size}]\npairs = {pairs}\nfrequency = 2\npairs_per_trial = 2\n"
            f"timing.gap_ms = {gap}\nlevels = {{ pace = '{pace}', size = '{size}' }}"
            for pace, gap in (("fast", 100), ("slow", 900))
            for size, pairs in (("small", 6), ("large", 8))
        ),
    )
    people = plans(loaded, 8)
    assert is_level((tuple(plan.condition for plan in each) for each in people), 4)
    for first, second in people:
        assert first.levels["pace"] == second.levels["pace"]
        timing = first.stages[0].timing
        assert (timing.lead_ms, timing.gap_ms) == (500, 100 if "fast" in first.condition else 900)
    assert loaded.study.factor_names == ["pace", "size"]


def test_one_order_for_everyone_with_fresh_words():
    people = [plan for (plan,) in plans(study_from(learning("same_order = true")), 4)]
    assert len({order_of(plan) for plan in people}) == 1
    assert len({plan.words[1].name for plan in people}) > 1


@needs_reference_data
@pytest.mark.parametrize("file", ["kachergis2017/orders/uniform-3.txt", "benchmark/orders/asym-204.txt"])
def test_an_original_order_is_used_as_it_is(tmp_path, file):
    block = f"[[block]]\nkind = 'word-learning'\nconditions.own.order_file = '{DATA / file}'"
    ((plan,),) = plans(load_study(str(write_study(tmp_path, block))), 1)
    original = read_order(DATA / file)
    assert order_of(plan) == tuple(Trial(*(tuple(sorted(side)) for side in trial[:2])) for trial in original)
    assert set(trials(plan, "test")[0].objects) == {shown for trial in original for shown in trial.objects}


@pytest.mark.parametrize("rule", ["random", "companions", "strangers", "same-frequency"])
def test_foils_follow_their_rule(rule):
    subsets = "[{ pairs = 9, frequency = 3 }, { pairs = 9, frequency = 5 }]"
    block = f"[[block]]\nkind = 'word-learning'\ntest = {{ choices = 4, foils = '{rule}' }}\n"
    ((plan,),) = plans(study_from(f"{block}conditions.a.subsets = {subsets}"), 1)
    together = Counter(co_occurrences(order_of(plan)))
    for (word,), offered in ((step.words, set(step.objects)) for step in trials(plan, "test")):
        foils, unused = offered - {word}, set(range(1, 19)) - offered
        assert len(foils) == 3 == len(offered) - 1
        if rule == "companions":
            assert min(together[word, foil] for foil in foils) >= max(together[word, o] for o in unused)
        elif rule == "strangers":
            assert not any(together[word, foil] for foil in foils)
        elif rule == "same-frequency":
            assert {foil > 9 for foil in foils} == {word > 9}


def test_attention_checks_leave_the_order_alone():
    ((plain,),) = plans(study_from(learning("same_order = true")), 1)
    ((checked,),) = plans(study_from(learning("same_order = true\nattention_checks = 5")), 1)
    assert order_of(checked) == order_of(plain)
    assert [step.type for step in checked.steps[:11]] == ["watch", "attention"] * 5 + ["watch"]


def test_the_24_betting_lists():
    people = [plan.scenes for (plan,) in plans(bundled("frank2014-exp1"), 24, "betting")]
    scenes = [scene for each in people for scene in each]
    assert is_level(((s.item, s.condition, s.target.name, s.position) for s in scenes), 96)
    assert is_level(((s.item, s.condition, s.target_side) for s in scenes), 32)
    assert is_level(((s.condition, s.position, s.target_side) for s in scenes), 24)
    assert is_level(((s.item, s.target.name, s.target_side) for s in scenes), 16)
    assert len({tuple(scene.item for scene in each) for each in people}) > 10
    for each in people:
        assert [len({getattr(s, key) for s in each}) for key in ("item", "condition", "word")] == [4, 4, 4]


def test_the_drawings_of_each_betting_condition():
    loaded = bundled("frank2014-exp1")
    others = {"1v1": ["ab", "ab"], "1v2": ["aB", "ab"], "1v3": ["aB", "aB"], "2v3": ["AB", "aB"]}
    for scene in (scene for (plan,) in plans(loaded, 8, "betting") for scene in plan.scenes):
        layers = [{loaded.stimuli[file[:32]].name for file in drawing} for drawing in scene.drawings]
        assert [len(each) for each in layers] == [3, 3, 3]
        worn = ["aA"[scene.target.name in each] + "bB"[scene.other.name in each] for each in layers]
        assert worn.pop(scene.position) == "AB"
        assert sorted(worn) == others[scene.condition]


def test_the_childrens_conditions_and_orders():
    loaded = bundled("frank2014-exp4")
    children = [plan for (plan,) in plans(loaded, 12, "pointing")]
    assert is_level((plan.condition for plan in children[:3]), 3)
    assert is_level(((plan.condition, plan.list_number) for plan in children), 12)
    trials = [toys for plan in children for toys in plan.trials]
    assert is_level(((toys.item, toys.naming_side, toys.test_side) for toys in trials), 32)
    assert is_level(((toys.item, toys.feature) for toys in trials), 16)
    assert len({tuple(toys.item for toys in plan.trials) for plan in children}) == 2
    for plan in children:
        assert is_level(((toys.naming_side, toys.test_side) for toys in plan.trials[1::2]), 4)
        for place, toys in enumerate(plan.trials):
            named, beside = (set(toys.naming[side][1:]) for side in (toys.naming_side, 1 - toys.naming_side))
            assert (len(named), len(beside)) == (1 + place % 2, 1)
            assert named - beside == set(toys.test[toys.test_side][1:])
            asked = {"salience": "another", "disambiguation": f"{toys.item}-test" + "-other" * (place % 2)}
            assert toys.test_sound.name == asked.get(plan.condition, f"{toys.item}-test")


def test_each_age_is_balanced_by_itself():
    study = bundled("frank2014-exp4").study
    threes = [(cell, 5) for cell in cells(study, 2, {"age_years": "3"})]
    fours = {assign(study, {"age_years": "4"}, threes, Random(n))["pointing condition"] for n in range(30)}
    assert len(fours) == 3


@pytest.mark.parametrize(
    ("typed", "amount"),
    [
        *[
            (text, 50)
            for text in ("50", " $50 ", "50$", "$ 50.00", "50%", "50,0", "50 dollars", "\uff15\uff10")
        ],
        *[("33 1/3", 33.333333), ("33⅓", 33.333333), ("66-2/3", 66.666667), ("", 0), (".5", 0.5)],
        *[(text, None) for text in ("fifty", "-5", "1e2", "1/0", "50 50", "nan", "=50")],
    ],
)
def test_bets_as_people_type_them(typed, amount):
    assert read_amount(typed) == amount


@settings(derandomize=True)
@given(st.text("0123456789٣²½ $/.,-e%", max_size=20))
def test_any_typed_bet_is_an_amount_or_none(typed):
    assert (amount := read_amount(typed)) is None or 0 <= amount < 1e21
