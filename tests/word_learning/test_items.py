"""Which stimuli the roles get, and which talker or exemplar each showing gets."""

from collections import defaultdict

import pytest

from daxlab.errors import InputError
from daxlab.tasks.base.participant import SimulatedParticipant
from tests.word_learning.designs import TEST, drawn, load, stage, trial_rows

FAMILIAR = '{ words = "bundled:familiar-words", objects = "bundled:familiar" }'


def rows_of(plan):
    return trial_rows(plan, plan.simulate(SimulatedParticipant(0)))


def test_roles_are_tied_by_name_tied_to_a_file_or_dealt_within_a_tag():
    loaded = load(
        'objects = "bundled:shapes"',
        f"items = [{FAMILIAR},",
        '{ names = "mip", objects = "bundled:shapes/red-circle", tags.sort = "own" },',
        '{ names = "a b", object_tags.colour = "blue" }]',
        stage("shuffle_objects = false"),
        trials="words,objects\nball,ball mip a b c\nmip,mip\n",
    )
    dealt = set()
    for seed in range(12):
        (plan,) = drawn(loaded, seed)
        first, second = rows_of(plan)
        ball, mip, a, b, c = first.object_stimuli.split("|")
        assert (first.word_stimulus, ball, mip, a[:4], b[:4]) == (
            "ball",
            "ball",
            "red-circle",
            "blue",
            "blue",
        )
        assert c not in (mip, a, b)
        assert (first.known, first.tags, second.tags) == ("ball: ball", {}, {"sort": "own"})
        dealt.add((a, c, second.word_stimulus))
    assert len(dealt) == 12


def test_written_words_in_any_script():
    texts = ["мип", "किताब", "טוב"]
    loaded = load(
        f'items = [{{ names = "a b कि", text = {texts} }}]', stage(), trials="words,objects\na b कि c,a\n"
    )
    (plan,) = drawn(loaded)
    words = [plan.view()["stimuli"][place] for place in plan.view()["steps"][0]["words"]]
    assert sorted(word["text"] for word in words if "file" not in word) == sorted(texts)
    assert [list(word) for word in words if "file" in word] == [["file"]]
    assert {row.word_stimulus for row in rows_of(plan) if row.word != "c"} == set(texts)


def test_held_out_variants_are_for_tests_and_the_others_take_turns():
    loaded = load(
        'words = "bundled:minimal-pairs"\nobjects = "bundled:exemplars"',
        "held_out = { talkers = 1, exemplars = 2 }",
        "[[block.stage]]\npairs = 6\nfrequency = 6\npairs_per_trial = 1",
        "extra_objects_per_trial = 1\nextra_gap = 0",
        TEST,
    )
    (plan,) = drawn(loaded)
    talkers, exemplars, named = defaultdict(list), defaultdict(set), defaultdict(set)
    for row in rows_of(plan):
        talkers[row.word, row.phase].append(row.talker)
        for shown, exemplar in zip(row.objects.split(), row.exemplars.split("|"), strict=True):
            exemplars[shown, row.phase].add(exemplar)
            named[shown, row.phase] |= {exemplar} if shown == row.word else set()
    for word in "123456":
        heard, [tested] = talkers[word, "training"], talkers[word, "test"]
        assert [heard.count(talker) for talker in set(heard) - {tested}] == [3, 3]
        assert (len(named[word, "training"]), len(exemplars[word, "test"])) == (6, 2)
        assert exemplars[word, "training"].isdisjoint(exemplars[word, "test"])


def test_a_talker_that_training_asks_for_is_never_the_one_held_out():
    block = 'words = "bundled:minimal-pairs"\nheld_out.talkers = 1'
    table = "words,objects\n" + "".join(f"{n},{n}\n{n}:cori,{n}\n" for n in range(1, 7))
    (plan,) = drawn(load(block, stage('talkers = "john"'), TEST, trials=table))
    assert {row.talker for row in rows_of(plan) if row.phase == "test"} == {"linda"}
    with pytest.raises(InputError, match="Training asks for cori, john, linda, which leaves too few talkers"):
        load(block, stage('talkers = ["john", "linda"]'), TEST, trials=table)


def test_a_stage_or_a_cell_names_its_variants_and_only_those_are_downloaded():
    folders = 'words = "bundled:minimal-pairs"\nobjects = "bundled:exemplars"'
    keys = 'talkers = "john"\nexemplars = 3\nshuffle_objects = false'
    (plan,) = drawn(load(folders, stage(keys), trials="words,objects\na,a b\na:cori,a:7 b\n"))
    assert [(row.talker, row.exemplars) for row in rows_of(plan)] == [("john", "3|3"), ("cori", "7|3")]
    assert len(plan.view()["files"]) == 5


def test_a_watched_trial_lets_its_prompt_and_its_video_end():
    keys = "timing = { lead_ms = 0, gap_ms = 0 }\n"
    table = "words,objects,spoken_prompt\na,ball,\na,a,bundled:children-learning/hello\n"
    (plan,) = drawn(
        load('items = [{ objects = "bundled:videos/ball/1", names = "ball" }]', stage(keys), trials=table)
    )
    video, prompted = plan.view()["steps"]
    assert video["ms"] == 3000
    assert 1000 < prompted["onsets_ms"][0] == prompted["ms"] - 1000
    assert prompted["say"] in plan.view()["files"]


def test_a_block_for_children_brings_its_speech_and_its_toy():
    (plan,) = drawn(load("for_children = true", stage(), TEST, trials="words,objects\na b,a b\n"))
    view = plan.view()
    assert {view["speech"]["choose"], view["character"]["talk"]} < set(view["files"])
    assert (view["children"], plan.episode().age_group) == (True, "children")


def test_a_name_that_is_nearly_a_tied_one_is_pointed_out():
    loaded = load(f"items = [{FAMILIAR}]", stage(), trials="words,objects\nbanana,bananna mip\n")
    assert (
        "'bananna' is dealt one of the objects at random. If 'banana' is meant, correct it." in loaded.notes()
    )
