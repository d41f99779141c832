"""Which edits make a new version, and which a new design."""

import gzip
import json
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest
from sqlalchemy import select

from daxlab.store.database import data_folder, open_database
from daxlab.store.studies import add_study
from daxlab.store.tables import StoredStudy, Version
from tests.support.studies import BETS, COMMENTS, READING, learning, study_from

ARMS = '[between]\nwarning = ["told", "untold"]\n'


def reading(arm, text="You will be tested."):
    return f'[[block]]\nkind = "instructions"\nonly_for = {{ warning = "{arm}" }}\ntext = "{text}"\n'


TOLD, UNTOLD = reading("told"), reading("untold", "Just watch.")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((TOLD, BETS), (reading("untold"), BETS)),
        ((TOLD, BETS), (BETS,)),
        ((TOLD, BETS), (BETS, TOLD)),
        ((TOLD, BETS), (reading("told", "You will not be tested."), BETS)),
        ((TOLD, UNTOLD, BETS), (reading("told", "Just watch."), reading("untold"), BETS)),
        ((COMMENTS, BETS), (COMMENTS + 'only_for = { warning = "told" }', BETS)),
    ],
)
def test_changing_what_differs_between_arms_is_a_new_design(before, after):
    assert study_from(ARMS, *before).study.design != study_from(ARMS, *after).study.design


@pytest.mark.parametrize(
    "after",
    [
        (READING.replace("Welcome", "Hello"), TOLD, UNTOLD, BETS),
        (TOLD, UNTOLD, BETS, COMMENTS),
        (READING, UNTOLD, TOLD, BETS),
    ],
)
def test_edits_that_leave_the_arms_as_they_were_keep_the_design(after):
    before = study_from(ARMS, READING, TOLD, UNTOLD, BETS)
    assert before.study.design == study_from(ARMS, *after).study.design


@pytest.mark.parametrize("uploaded", [False, True])
def test_a_key_that_an_upgrade_added_makes_no_new_version(database, uploaded):
    loaded = study_from(learning(), BETS)
    add_study(database, loaded)
    with database.writing() as session:
        version = session.scalars(select(Version)).one()
        older = json.loads(version.definition)
        del older["not_after"], older["block"][0]["attention_checks"]
        version.definition = json.dumps(older)
        version.digest = sha256(version.definition.encode()).hexdigest()
        session.scalars(select(StoredStudy)).one().uploaded = uploaded
    assert add_study(database, loaded).number == 1
    assert add_study(database, study_from(learning(), BETS, COMMENTS)).number == 2


def test_versions_that_were_stored_under_one_design_with_swapped_arms_are_parted():
    released = Path(__file__).parent / "released" / "0002" / "daxlab.sqlite.gz"
    (path := data_folder() / "daxlab.sqlite").write_bytes(gzip.decompress(released.read_bytes()))
    edits = [
        (TOLD, BETS),
        (reading("untold"), BETS),
        (READING, TOLD, BETS),
        (reading("untold"), BETS, COMMENTS),
    ]
    with closing(sqlite3.connect(path)) as connection, connection:
        for number, blocks in enumerate(edits, 101):
            connection.execute(
                "INSERT INTO versions (study_id, number, digest, design, created_at, definition, texts) "
                "VALUES (1, :number, :number, 'shared', 0, :definition, '{}')",
                {"number": number, "definition": study_from(ARMS, *blocks).study.model_dump_json()},
            )
    with (database := open_database()).reading() as session:
        designs = session.scalars(
            select(Version.design).where(Version.number > 100).order_by(Version.number)
        ).all()
    assert designs[0] == designs[2] == "shared" != designs[1] == designs[3]
    assert add_study(database, study_from(ARMS, READING, reading("untold"), BETS)).design == designs[1]
    database.close()
