"""Trials that follow from what the participant chose."""

import json
from random import Random

import pytest

from daxlab.tasks.base import Log
from daxlab.tasks.base.participant import SimulatedParticipant
from tests.word_learning.designs import TEST, Player, drawn, guessing, load, rightly, stage, trial_rows

ASK = 'respond = "choose"\n'
SAME_AND_SWITCH = """words,objects,answer
mip,new new new,none
tove,x y z,none
mip,chosen(mip) new new,chosen(mip)
tove,unchosen(tove) new new new,unchosen(tove)
"""
CRITERION = ASK + 'feedback = "right-or-wrong"\nrepeat = 4\nuntil_correct = 1'


@pytest.mark.parametrize("seed", range(6))
def test_same_and_switch(seed):
    (plan,) = drawn(load(stage(ASK), trials=SAME_AND_SWITCH), seed)
    for log in (Player(plan, guessing(seed)).log, plan.simulate(SimulatedParticipant(seed))):
        mip, tove, same, switch = trial_rows(plan, log)
        assert (mip.correct, mip.chance, mip.target) == (None, None, "")
        assert set(same.objects.split()) & set(mip.objects.split()) == {mip.response} == {same.target}
        assert set(switch.objects.split()) & set("xyz") == {switch.target} != {tove.response}
        assert switch.correct == (switch.response == switch.target)
    assert (plan.adapts, len(plan.objects)) == (True, 11)


@pytest.mark.parametrize(("keys", "objects"), [("", 4), ("repeat = 2", 6)])
def test_a_spare_object_is_dealt_only_where_one_could_be_shown_twice(keys, objects):
    first = stage(ASK, "first")
    tables = {
        "first": "words,objects,answer\nmip,a b,none",
        "trials": "words,objects,answer\nmip,chosen(mip) c d,none",
    }
    (plan,) = drawn(load(first, stage(ASK + keys), **tables))
    assert len(plan.objects) == objects


def random_table(random):
    """Rows that refer to any earlier choice, and so may bring one object twice."""
    rows, asked = ["words,objects,answer"], []
    for _ in range(14):
        references = [f"{form}({word})" for word in dict.fromkeys(asked) for form in ("chosen", "unchosen")]
        objects = random.sample(references, min(2, len(references))) + random.sample(
            ["1", "2", "3", "new"], 2
        )
        asked.append(random.choice("abc"))
        rows.append(f"{asked[-1]},{' '.join(objects)},{objects[0] if objects[0] != 'new' else 'none'}")
    return "\n".join(rows)


@pytest.mark.parametrize("table_seed", range(8))
def test_the_server_and_the_view_follow_any_branches_alike(table_seed):
    keys = ASK + 'dont_know = true\ntime_limit_ms = 900\nfeedback = "answer"'
    items = 'items = [{ names = "1-3", objects = "bundled:exemplars" }]'
    loaded = load(items, stage(keys), trials=random_table(Random(table_seed)))
    for seed in range(10):
        (plan,), random = drawn(loaded, seed), Random(seed)
        # Told nothing of what was shown, the server must work it out from the responses.
        player = Player(
            plan, lambda *_, r=random: r.choice([1, 2, 1, 2, "unknown", None]), reports_shown=False
        )
        for number, row in enumerate(player.rows):
            roles = [plan.objects[plan.names.number(name)] for name in row.objects.split()]
            exemplars = row.exemplars.split("|") if row.exemplars else [""] * len(roles)
            files = [
                role.variants[role.variant(name)].file for role, name in zip(roles, exemplars, strict=True)
            ]
            assert files == [
                player.view["stimuli"][place]["file"] for place in player.shown[number]["objects"]
            ]
            assert len({role.name for role in roles}) == len(roles)
            assert bool(row.correct) == (number in player.right)


def test_the_export_has_what_the_answering_device_showed():
    (plan,) = drawn(load(stage(ASK), trials=SAME_AND_SWITCH))
    one, other = Player(plan, lambda *_: 1), Player(plan, lambda *_: 2)
    assert one.rows[2].objects != other.rows[2].objects
    mixed = trial_rows(plan, Log([*one.events[:2], *other.events[2:]]))
    assert mixed[2][8:13] == other.rows[2][8:13]


def test_a_reload_is_told_only_the_responses_that_later_trials_follow():
    (plan,) = drawn(load(stage(ASK), trials=SAME_AND_SWITCH))
    assert plan.progress(Player(plan, lambda *_: 2).log) == {
        "responses": {0: 2, 1: 2},
        "skipped": [],
        "waits": {},
    }


@pytest.mark.parametrize(("errors", "repetitions"), [(0, 1), (1, 2), (3, 3), (99, 4)])
def test_a_stage_repeats_until_its_criterion_and_later_trials_follow_the_last_choice(errors, repetitions):
    later = "words,objects,answer\na,chosen(a) new,chosen(a)\n"
    parts = stage(CRITERION), stage(ASK, "later")
    (plan,) = drawn(load(*parts, trials="words,objects\na,a b c\nb,a b c\n", later=later))
    left = iter(range(errors, -99, -1))

    def respond(step, options):
        if "right" not in step:
            return 1
        right = rightly(step, options)
        return right % 3 + 1 if next(left) > 0 else right

    *learning, last = Player(plan, respond, reports_shown=False).rows
    assert [row.repetition for row in learning] == sorted([*range(1, repetitions + 1)] * 2)
    assert last.target == learning[-2].response
    assert plan.paced_seconds == 0


def test_simulated_participants_stop_at_the_criterion():
    (plan,) = drawn(load(stage(CRITERION), trials="words,objects\na,a b\nb,a b\n"))
    lengths = set()
    for seed in range(20):
        rows = trial_rows(plan, plan.simulate(SimulatedParticipant(seed)))
        met = [first.correct and second.correct for first, second in zip(rows[::2], rows[1::2], strict=True)]
        assert not any(met[:-1])
        assert met[-1] or len(met) == 4
        lengths.add(len(met))
    assert len(lengths) > 1


def test_the_participant_picks_what_is_named_next():
    (plan,) = drawn(load(stage("pick = 2\nrepeat = 3"), TEST, trials="words,objects\n1-5,1-5\n"))
    player = Player(plan, lambda step, _: [4, 2] if step["type"] == "pick" else 1, reports_shown=False)
    assert [row.trial for row in player.rows] == [1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8]
    for first, second in zip(player.rows[:6:2], player.rows[1:6:2], strict=True):
        offered = first.picked_from.split()
        assert {first.word, second.word} == set(first.objects.split()) == {offered[1], offered[3]}
    with pytest.raises(ValueError, match="pick 2 objects"):
        plan.accept(0, {"response": [1], "rt_ms": 1})


def test_a_chain_of_choices_grows_no_faster_than_its_trials():
    def size(repeat):
        parts = stage(ASK), stage(f"{ASK}repeat = {repeat}", "chain")
        chain = "words,objects\na,chosen(a) unchosen(a)\n"
        (plan,) = drawn(load(*parts, trials="words,objects\na,a b\n", chain=chain))
        assert len(trial_rows(plan, plan.simulate(SimulatedParticipant(0)))) == repeat + 1
        return len(json.dumps(plan.view())) / repeat

    assert size(1200) < 1.1 * size(120)


def test_a_lag_counts_only_the_trials_that_were_played():
    (plan,) = drawn(load(stage(CRITERION), TEST, "tested = 'b'", trials="words,objects\na,a b\nb,a b\n"))
    player = Player(plan, lambda step, options: rightly(step, options) if "right" in step else 1)
    for rows in (player.rows, plan.questions(player.log)):
        assert [(row.word, row.lag) for row in rows] == [("a", None), ("b", None), ("b", 1)]
