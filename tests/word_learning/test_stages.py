"""Stages, their trials and their questions, from the study file to `trials.csv`."""

from collections import Counter

import pytest

from daxlab.tasks.base import Event, Log
from daxlab.tasks.base.participant import SimulatedParticipant
from tests.word_learning.designs import TEST, Player, drawn, guessing, load, stage, trial_rows

PAIRS = "pairs = 6\nfrequency = 2\npairs_per_trial = 2\n"
LEARN = f"[[block.stage]]\n{PAIRS}"
ABC = "words,objects,list\na,a b,x\nb,b c,x\nc,c a,y\nd,d a,z\n"


def simulated(plan, seed=0):
    return trial_rows(plan, plan.simulate(SimulatedParticipant(seed)))


def test_a_block_without_stages_is_a_training_stage_and_a_test():
    shared = "rounds = 2\nattention_checks = 2\n"
    keys = 'choices = 3\nfoils = "companions"\nconfidence = 4\n'
    short = load(shared, f"[block.test]\n{keys}[block.conditions.main]\n{PAIRS}")
    long = load(shared, LEARN, TEST, keys)
    assert drawn(short, 3) == drawn(long, 3) != drawn(long, 4)


def test_a_table_is_played_in_its_order_with_its_tags_and_history():
    table = (
        "Words,Objects,Respond,Trial type\na b,a b,,first\nc,c a,choose,\na,a c,choose,2\na,a b,choose,2\n"
    )
    (plan,) = drawn(load(stage("shuffle_words = false\nshuffle_objects = false"), trials=table))
    answers = iter([1, 2, 1])
    rows = Player(plan, lambda step, options: next(answers)).rows
    assert [
        (r.trial, r.word, r.objects, r.response, r.target, r.correct, r.encounter, r.lag, r.previous_correct)
        for r in rows
    ] == [
        (1, "a", "a b", "", "a", None, 1, None, None),
        (1, "b", "a b", "", "b", None, 1, None, None),
        (2, "c", "c a", "c", "c", 1, 1, None, None),
        (3, "a", "a c", "c", "a", 0, 2, 2, None),
        (4, "a", "a b", "a", "a", 1, 3, 1, 0),
    ]
    assert [row.tags.get("trial_type") for row in rows] == ["first", "first", None, "2", "2"]
    assert rows[0].word_stimulus == rows[3].word_stimulus != rows[1].word_stimulus


def test_each_repetition_is_shuffled_afresh_and_keeps_marked_rows_together():
    (plan,) = drawn(load(stage('shuffle = true\ntogether = "list"\nrepeat = 12'), trials=ABC))
    rows = simulated(plan)
    orders = {"".join(row.word for row in rows if row.repetition == number) for number in range(1, 13)}
    assert len(orders) > 2
    assert all(sorted(order) == list("abcd") and "ab" in order for order in orders)


def test_conditions_and_factors_pick_rows_and_change_stages():
    table = "condition,size,words,objects\n,,a,a\nlong,,b,b\n,big,c,c\nshort long,small,d,d\n"
    loaded = load(
        "conditions.short = { stage.test.repeat = 0 }",
        "conditions.long.timing.gap_ms = 700",
        "conditions.long.stage.trials = { objects_per_trial = 3, timing.lead_ms = 50 }",
        stage("timing = { lead_ms = 900, gap_ms = 100 }"),
        TEST,
        top='between.size = ["big", "small"]',
        trials=table,
    )
    plans = {plan.condition: plan for plan in drawn(loaded, size="big")}
    short, long = (simulated(plans[name]) for name in ("short", "long"))
    assert [(row.word, row.objects, row.tags) for row in short] == [("a", "a", {}), ("c", "c", {})]
    assert [(row.word, len(row.objects.split())) for row in long[:3]] == [("a", 3), ("b", 3), ("c", 3)]
    assert sorted((row.word, len(row.objects.split())) for row in long[3:]) == [("a", 3), ("b", 3), ("c", 3)]
    assert [plans[name].view()["steps"][0]["ms"] for name in ("short", "long")] == [2000, 1750]
    assert {row.word for plan in drawn(loaded, size="small") for row in simulated(plan)} == set("abd")
    assert loaded.study.block[0].tag_names() == []


@pytest.mark.parametrize("over", ["objects", "words"])
@pytest.mark.parametrize(
    ("respond", "sent", "written", "correct", "chance"),
    [
        ("choose", 2, "b", 1, 1 / 3),
        ("choose", "unknown", "unknown", 0, 1 / 3),
        ("choose", None, "", None, 1 / 3),
        ("select", [2, 3], "b c", 0, 1 / 8),
        ("rank", [2, 3, 1], "b c a", 1, 1 / 3),
        ("bet", [20, 50, 30], "20 50 30", 1, 1 / 3),
        ("type", " B!", "B!", 1, 0),
    ],
)
def test_every_format_over_objects_and_words(over, respond, sent, written, correct, chance):
    rows = "".join(
        f"{each},objects,b,a b c,\n{each},words,a b c,b,\n"
        for each in ("choose", "select", "rank", "bet", "type")
    )
    keys = "shuffle_words = false\nshuffle_objects = false\n"
    keys += "dont_know = true\ntime_limit_ms = 900\nconfidence = 3"
    spelt = 'items = [{ names = "a b c", words = "bundled:words", text = ["x", "b", "z"] }]'
    (plan,) = drawn(load(spelt, stage(keys), trials=f"respond,over,words,objects,answer\n{rows}"))
    usual = {"choose": 1, "select": [], "rank": [1, 2, 3], "bet": [100, 0, 0], "type": "x"}
    player = Player(plan, lambda step, _: sent if step["respond"] == respond else usual[step["respond"]])
    [row] = [row for row in player.rows if (row.respond, row.over) == (respond, over)]
    assert (row.response, row.correct, row.chance, row.target) == (
        written,
        correct,
        pytest.approx(chance),
        "b",
    )
    assert (row.timed_out, row.confidence, row.cue) == (sent is None, 2, "b" if over == "words" else "")
    for event in plan.simulate(SimulatedParticipant(1)).events:
        assert plan.accept(event.step, event.data)[1]


def test_a_typed_word_is_compared_with_its_written_form():
    (plan,) = drawn(load(LEARN, TEST, 'respond = "type"\nover = "words"\nfeedback = "answer"'))
    questions = [step for step in plan.view()["steps"] if step["type"] == "question"]
    assert {(len(step["words"]), len(step["objects"])) for step in questions} == {(0, 1)}
    rows = Player(plan, lambda step, _: step["right"]["names"][0].upper()).rows
    assert [(row.correct, row.response.lower()) for row in rows[12:]] == [
        (1, row.word_stimulus) for row in rows[12:]
    ]
    assert {row.response for row in simulated(plan)[12:]} <= {each.name for each in plan.words.values()}


def test_a_question_after_each_word_or_one_after_a_sentence():
    table = "words,objects,answer\nthe a b,a b,\n"
    keys = 'respond = "choose"\nshuffle_words = false\n'
    (each,) = drawn(load("meanings.the = []", stage(keys), trials=table))
    assert [(len(step["words"]), step["onsets_ms"]) for step in each.view()["steps"]] == [
        (1, [2000]),
        (1, [0]),
        (1, [0]),
    ]
    assert [row.target for row in simulated(each)] == ["", "a", "b"]
    half = Log(Player(each, guessing(0)).events[:2])
    assert [len(trial.words) for trial in each.episode(half).trials] == [2]
    (once,) = drawn(load(stage(keys + 'ask = "once"'), trials=table))
    assert [step["onsets_ms"] for step in once.view()["steps"]] == [[2000, 5000, 8000]]
    assert [(row.word, row.respond) for row in simulated(once)] == [("the", ""), ("a", ""), ("b", "choose")]


def test_trials_without_a_word():
    (plan,) = drawn(load(stage(), trials="words,objects,above,respond\n,a,speaker,\n,a b,,bet\n"))
    watched, asked = plan.view()["steps"]
    assert (watched["words"], len(watched["above"]), watched["ms"], asked["words"]) == ([], 1, 4000, [])
    rows = simulated(plan)
    assert [(row.word, row.above, row.correct, row.word_stimulus) for row in rows] == [
        ("", "speaker", None, ""),
        ("new-word-1", "", None, ""),
    ]


def test_a_test_offers_every_meaning_or_withholds_the_first():
    table = "words,objects\nbank,river x\nbank,vault y\nx y,x y z\n"
    second = '[[block.stage]]\nname = "again"\nphase = "test"\nwithhold = true\nchoices = 4'
    (plan,) = drawn(load('meanings.bank = "river vault"', stage(), TEST, "choices = 3", second, trials=table))
    asked = {(row.stage, row.word): row for row in plan.questions()}
    assert {"river", "vault"} < set(asked["test", "bank"].objects.split())
    assert asked["test", "bank"].chance == pytest.approx(2 / 3)
    assert (set(asked["again", "bank"].objects.split()), asked["again", "bank"].target) == (
        {*"xyz", "vault"},
        "vault",
    )
    assert "x" not in asked["again", "x"].objects.split()
    assert (asked["again", "x"].target, asked["again", "x"].chance) == ("", None)


def test_generated_stages_share_one_vocabulary_under_their_names():
    late = '[[block.stage]]\nname = "late"\npairs_per_trial = 2\nword_names = "7-12"\nobject_names = "1-6"\n'
    subsets = 'subsets = [{ name = "second", pairs = 6, frequency = 2 }]\n'
    meanings = "\n".join(f"meanings.{6 + number} = {number}" for number in range(1, 7))
    (plan,) = drawn(load(meanings, LEARN, late + subsets, TEST))
    rows = plan.questions()
    assert sorted((int(row.word), int(row.target)) for row in rows) == [
        (n, (n - 1) % 6 + 1) for n in range(1, 13)
    ]
    assert Counter(row.tags.get("subset") for row in rows) == {None: 6, "second": 6}
    assert (len(plan.words), len(plan.objects)) == (12, 6)


def test_only_feedback_tells_the_browser_an_answer():
    table = "words,objects,feedback,answer\na,a b,,\nb,a b,answer,\nc,a b,answer,none\n"
    (plan,) = drawn(load(stage('respond = "choose"'), trials=table))
    view = plan.view()
    assert ["right" in step for step in view["steps"]] == [False, True, False]
    [right] = view["steps"][1]["right"]["options"]
    assert view["stimuli"][right] == {"file": plan.objects[plan.names.number("b")].variants[""].file}


@pytest.mark.parametrize(("wrong", "reason"), [(0, ""), (1, "1 error in the stage warm")])
def test_practice_is_left_out_and_its_errors_exclude(wrong, reason):
    practice = stage('practice = true\nmost_errors = 0\nrespond = "choose"\nshuffle_objects = false', "warm")
    (plan,) = drawn(load(practice, LEARN, TEST, warm="words,objects\nball,ball cup\n"))
    player = Player(plan, lambda step, options: 1 + wrong)
    assert [row.exclusion for row in player.rows[:2]] == [
        "; ".join(filter(None, (reason, "practice"))),
        reason,
    ]
    assert len(plan.episode(player.log).trials) == len(plan.episode().trials) == 12
    assert len(plan.questions(player.log)) == 6
    assert all(simulated(plan, seed)[0].correct for seed in range(8))


def test_a_wait_is_no_pause_and_survives_a_reload():
    (plan,) = drawn(load(LEARN, TEST, "wait_seconds = 600"))
    assert plan.view()["steps"][6] == {"type": "wait", "stage": 1, "trial": 7, "ms": 600_000}
    assert plan.paced_seconds == 6 * 8 + 600
    events = Player(plan, guessing(0)).events

    def log(waited_ms):
        later = [event._replace(at=event.at + waited_ms) for event in events[6:]]
        return Log([*events[:6], Event(6, False, {"begun": True}, 1, 6), *later])

    assert plan.progress(log(600_000))["waits"] == {6: 6}
    assert [trial_rows(plan, log(ms))[0].exclusion for ms in (660_000, 960_000)] == [
        "",
        "a pause of 6.0 minutes",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"response": "unknown", "rt_ms": 1}, "does not offer"),
        ({"response": None, "rt_ms": None}, "no time limit"),
        ({"response": 1, "rt_ms": None}, "needs its time"),
        ({"response": [1], "rt_ms": 1}, "whole numbers"),
        ({"skipped": True}, "cannot be skipped"),
        ({"response": 1, "rt_ms": 1, "shown": {"words": [99], "objects": []}}, "shown.words"),
    ],
)
def test_a_response_that_the_trial_does_not_allow_is_refused(data, cause):
    (plan,) = drawn(load(LEARN, TEST))
    with pytest.raises(ValueError, match=cause):
        plan.accept(6, data)


def test_a_condition_may_make_a_stages_keys_idle():
    keys = 'respond = "choose"\ndont_know = true\nfeedback = "answer"\nrepeat = 3\nuntil_correct = 1'
    passive = 'conditions.passive.stage.trials = { respond = "none", repeat = 1 }'
    plans = drawn(load("conditions.active = {}", passive, stage(keys), trials=ABC))
    assert {plan.condition: plan.step_count for plan in plans} == {"active": 12, "passive": 4}


def test_columns_that_number_the_rows_or_look_like_keys():
    table = "Trial,Block,words,objects,anwser,time_limit_ms\n1,1,a,a,a,5\n2,1,b,b,,\n"
    loaded = load(stage('shuffle = true\ntogether = "Block"'), trials=table)
    assert [row.tags["table_trial"] for row in simulated(*drawn(loaded))] == ["1", "2"]
    assert [note.partition("only a tag. ")[2][:12] for note in loaded.notes()] == [
        "If 'answer' ",
        "To change th",
    ]


@pytest.mark.parametrize(("keys", "rows"), [("", 6), ("repeat = 2", 0), ("dont_know = true", 0)])
def test_responses_csv_has_only_blocks_of_its_shape(keys, rows):
    (plan,) = drawn(load(LEARN, TEST, keys))
    assert len(plan.rows_by_table(plan.simulate(SimulatedParticipant(0)))["responses"]) == rows


@pytest.mark.parametrize("over", ["objects", "words"])
def test_a_simulated_participant_types_from_the_whole_vocabulary(over):
    (plan,) = drawn(load(stage(), TEST, f'respond = "type"\nover = "{over}"', trials=ABC))
    assert {row.correct for seed in range(5) for row in simulated(plan, seed)[4:]} == {0, 1}
