"""Whatever a study file says, it is refused when it loads, or every participant can take it to the end."""

import json
from random import Random

from daxlab.errors import InputError
from daxlab.tasks.base.participant import SimulatedParticipant
from tests.word_learning.designs import drawn, load

FOLDERS = 'words = "bundled:minimal-pairs"\nobjects = "bundled:exemplars"'
BLOCK_KEYS = [
    "rounds = 2",
    "held_out.exemplars = 1",
    'meanings.1 = "1 2"',
    'items = [{ names = "2 3", text = ["x", "y", "z"] }]',
    "conditions = { a = {}, b = { stage.s0.repeat = 0 } }\nconditions_each = 1",
]
SOURCES = [
    'trials = "{name}.csv"',
    'trials = "{name}.csv"\nobjects_per_trial = 4',
    "pairs = 4\nfrequency = 3\npairs_per_trial = 2\nleast_gap = 0",
    "pairs = 4\nfrequency = 2\npairs_per_trial = 1\nextra_words_per_trial = 1\nleast_gap = 0",
    'phase = "test"',
    'phase = "test"\nwithhold = true\nchoices = 2\nfoils = "strangers"',
]
STAGE_KEYS = [
    'over = "words"',
    'ask = "once"',
    "shuffle = true",
    "confidence = 3\ntime_limit_ms = 900",
    'feedback = "answer"',
    "repeat = 3\nuntil_correct = 0.5",
    "pick = 1",
    "practice = true\nmost_errors = 1",
    'modality = "written"',
    "attention_checks = 1\nwait_seconds = 1",
    'talkers = "john"',
]
ROWS = [
    "1,1 2,,",
    "1 2,1 2,,",
    "2,1:2 2 3,2,",
    "1 2 3,1 2 3,,2",
    "1 2,1,,",
    "1,chosen(1) 2,chosen(1),",
    "1,chosen(1) unchosen(1),,",
    "new,1 new,none,",
    ",1 2,,",
    "1,,,",
]


def random_block(random):
    parts, tables = [FOLDERS, *(keys for keys in BLOCK_KEYS if random.random() < 0.2)], {}
    for name in ("s0", "s1", "s2")[: random.randint(1, 3)]:
        respond = random.choice(["none", "choose", "choose", "choose", "select", "rank", "type", "bet"])
        keys = [keys for keys in STAGE_KEYS if respond != "none" and random.random() < 0.2]
        if "until_correct" in "".join(keys):
            keys = [*(each for each in keys if "feedback" not in each), 'feedback = "right-or-wrong"']
        source = random.choice(SOURCES[: 4 if name == "s0" else None]).format(name=name)
        parts += [f'[[block.stage]]\nname = "{name}"\nrespond = "{respond}"', source, *keys]
        tables[name] = "\n".join(["words,objects,answer,cue", *random.choices(ROWS, k=random.randint(1, 3))])
    return parts, tables


def play(plan, seed):
    json.dumps(plan.view())
    log = plan.simulate(SimulatedParticipant(seed))
    assert [plan.accept(event.step, event.data)[1] for event in log.events] == [True] * plan.step_count
    for so_far in (log, log._replace(events=log.events[: seed + 1])):
        plan.progress(so_far)
        episode, rows = plan.episode(so_far), plan.questions(so_far)
        assert [episode.chance(*each) for each in episode.questions()] == [row.chance for row in rows]
        plan.scored_trials(plan.rows_by_table(so_far))


def test_a_design_is_refused_or_can_be_played():
    played = 0
    for number in range(100):
        parts, tables = random_block(Random(number))
        try:
            loaded = load(*parts, **tables)
        except InputError:
            continue
        played += 1
        assert loaded.study.block[0].methods([{}])
        for seed in range(3):
            play(*drawn(loaded, seed), seed)
    assert 15 < played < 85
