"""Studies and plans that earlier releases stored."""

import json
import sqlite3
from contextlib import closing
from copy import deepcopy

import pytest

from daxlab.errors import InputError
from daxlab.store.database import data_folder, open_database
from daxlab.store.studies import add_study
from daxlab.studies import as_written, draw_plans, load_study, read_plans, read_study, write_study
from daxlab.tasks.base.participant import SimulatedParticipant
from daxlab.upgrade import FORMAT, upgrade
from tests.store.keep_format import FILES
from tests.store.test_released import EVERY_RELEASE, unpack
from tests.support.studies import learning, study_from

each_release = pytest.mark.parametrize("kept", EVERY_RELEASE, ids=lambda path: path.name)


def stored(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


@each_release
def test_an_unchanged_file_keeps_its_design_and_its_version(kept, tmp_path):
    query = "SELECT number, design, definition, texts FROM versions WHERE study_id = 1 ORDER BY number DESC"
    (number, design, definition, texts), *_ = stored(unpack(kept, data_folder()), query)
    for name, text in (FILES | json.loads(texts)).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    database = open_database()
    version = add_study(database, load_study(str(tmp_path / "tiny.toml")))
    database.close()
    assert version.design == design
    # Where three bundled words were stored trimmed, participants must get the whole ones.
    trimmed = any(block.get("equivalent_files") for block in upgrade(json.loads(definition))["block"])
    assert version.number == number + trimmed


@each_release
def test_a_stored_plan_is_what_its_seed_draws_today(kept, tmp_path):
    query = """SELECT definition, cell, seed, plans FROM runs JOIN versions ON versions.id = version_id
        JOIN plans ON run_id = runs.id WHERE runs.study_id = 1"""
    runs = stored(unpack(kept, tmp_path), query)
    assert runs
    for definition, cell, seed, plans in runs:
        today = draw_plans(read_study(definition), json.loads(cell), seed)
        pairs = [
            (old, new)
            for old, new in zip(read_plans(plans), today, strict=True)
            if old.kind == "word-learning"
        ]
        assert [old for old, _ in pairs] == [new for _, new in pairs] != []


def test_upgrading_is_pure_and_done_once(tmp_path):
    path = unpack(EVERY_RELEASE[0], tmp_path)
    for (text,) in stored(path, "SELECT definition FROM versions UNION SELECT plans FROM plans"):
        original = json.loads(text)
        before, upgraded = deepcopy(original), upgrade(original)
        assert (original, upgrade(upgraded), upgraded["format"]) == (before, upgraded, FORMAT)
    with pytest.raises(InputError, match="newer daxlab"):
        upgrade({"format": FORMAT + 1})


def test_what_a_release_works_out_by_itself_makes_no_new_version():
    study = study_from(learning()).study
    other = json.loads(write_study(study))
    other["minutes"] += 1
    other["block"][0]["conditions"]["small"]["known_order"].reverse()
    assert as_written(read_study(json.dumps(other))) == as_written(study)
    assert read_study(json.dumps(other)).design == study.design
    other["block"][0]["rounds"] = 2
    assert as_written(read_study(json.dumps(other))) != as_written(study)


def test_a_key_that_a_later_release_adds_leaves_the_design_as_it_is():
    block = study_from(learning()).study.block[0]

    class Later(type(block)):
        added: int = 3

    assert Later.model_validate_json(block.model_dump_json()).as_designed() == block.as_designed()


def test_a_choice_that_an_older_player_sends_or_stored_is_read():
    plan = study_from(learning()).study.block[0].example_plan("small")
    log = plan.simulate(SimulatedParticipant(0))
    older = {"position": log.events[-1].data["response"], "hidden": None, "rt_ms": 5.0}
    assert plan.accept(plan.step_count - 1, older)[0].response == older["position"]
    assert plan.episode(
        log._replace(events=[*log.events[:-1], log.events[-1]._replace(data=older)])
    ) == plan.episode(log)
