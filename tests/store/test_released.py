"""Stored data outlives the code. Each folder in `released/` was written by a release of its format."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import select

from daxlab.errors import InputError
from daxlab.store.database import data_folder, open_database
from daxlab.store.studies import add_study
from daxlab.store.tables import Base, Run
from daxlab.web import create_app
from daxlab.web.console import forecasts
from tests.console.researcher import TINY, Browser, prolific_link, rows_of, text_of
from tests.console.test_payments import lines_of, make
from tests.store.keep_format import CHILD, FORMAT, RELEASED
from tests.support.studies import BETS, exported, read_tables, study_from
from tests.support.visitor import Visitor

EVERY_RELEASE = sorted(RELEASED.glob("[0-9]*"))
WITH_CONSOLE = [kept for kept in EVERY_RELEASE if (kept / "console.json").exists()]


def unpack(kept, folder):
    (path := folder / "daxlab.sqlite").write_bytes(gzip.decompress((kept / "daxlab.sqlite.gz").read_bytes()))
    return path


def stored_rows(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'alembic_version'"
        return {
            name: [dict(row) for row in connection.execute(f"SELECT * FROM {name}")]
            for (name,) in connection.execute(tables).fetchall()
        }


def assert_unchanged(then, now):
    """Tables and columns may be added, but every earlier row and value stays."""
    for table, rows in then.items():
        assert len(now[table]) == len(rows), table
        for old, new in zip(rows, now[table], strict=True):
            assert {column: new[column] for column in old} == old, table


def test_the_migrations_make_exactly_the_tables(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_database_from_a_later_release_is_left_alone(database):
    with database.transaction() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer daxlab"):
        open_database()


def test_todays_format_is_kept():
    assert (RELEASED / FORMAT).is_dir(), "Run: python -m tests.store.keep_format"


@pytest.mark.parametrize("kept", EVERY_RELEASE, ids=lambda path: path.name)
def test_a_released_database_exports_the_same_rows_and_carries_on(kept):
    path = unpack(kept, data_folder())
    stored = stored_rows(path)
    open_database().close()
    assert_unchanged(stored, stored_rows(path))

    then = read_tables(kept)
    assert len(then) >= 8
    assert all(then.values())
    assert_unchanged(then, exported(identities=True, demographics="demographics" in then))

    database = open_database()
    visitor = Visitor(create_app(database).test_client())
    with database.reading() as session:
        visitor.token = session.scalars(select(Run.token).filter_by(status="started")).one()
    visitor.address = f"/r/{visitor.token}"
    visitor.load_page()
    done = [block["done"] for block in visitor.opened["blocks"]]
    assert any(done)
    visitor.events = [event for event in visitor.events if event["step"] not in done[event["block"]]]
    assert 'data-outcome="completed"' in visitor.finish()
    assert {row["status"] for row in exported()["participants"]} == {"finished"}
    assert 'id="code"' in Visitor(visitor.client).enrol(**CHILD).finish()


@pytest.mark.parametrize("kept", WITH_CONSOLE, ids=lambda path: path.name)
def test_a_released_console_carries_on(kept, either_database, daxlab, tmp_path, monkeypatch):
    # The download token was valid for a year from when the database was written.
    monkeypatch.setattr("daxlab.store.console.passes.now", lambda: 0)
    daxlab("restore", unpack(kept, tmp_path))
    app, handed_out = create_app(database := open_database()), json.loads((kept / "console.json").read_text())
    ada, bo, client = Browser(app), Browser(app), app.test_client()
    ada.sign_in("ada")
    bo.sign_in("bo")
    assert [(row[0], row[-1]) for row in rows_of(ada.get("/console"), "Studies")][:2] == [
        ("tiny", "Owner"),
        ("uploaded", "Owner"),
    ]
    assert (bo.get(TINY).status_code, bo.get(f"{TINY}/payments").status_code) == (200, 403)
    monkeypatch.setattr(forecasts, "_compute", lambda database, version, command, *_: command.close())
    people = [f"participants/{row['participant']}" for row in read_tables(kept)["participants"]]
    for page in ("results", "participants", "links", "payments", "data", "versions", *people):
        assert ada.get(f"{TINY}/{page}").status_code == 200, page
    assert client.get(handed_out["download"]).text.startswith("participant,")

    assert [lines_of(ada.get(f"{TINY}/payments/{number}")) for number in (1, 2)] == handed_out["lists"]
    assert "2 participants who withdrew or whom you erased" in text_of(ada.get(TINY))
    for erased in (3, 4):
        (found,) = rows_of(ada.post(f"{TINY}/payments/look-up", codes=f"person00{erased}"), "What was found")
        assert found[1:] == ["Withdrew or was erased", "List 1 (approve), List 2 (bonus)"]
        assert "You have withdrawn" in Visitor(client, prolific_link(erased)).answer_consent(**CHILD).text
    assert 'data-outcome="completed"' in Visitor(client, prolific_link(5)).come_back().finish()
    assert lines_of(make(ada)) == ["person005", "person006"]

    ada.post("/console/studies/uploaded/status", status="open")
    visitor = Visitor(client, "/s/uploaded").enrol()
    pictures = [file for file in visitor.opened["blocks"][0]["view"]["files"] if file.endswith(".svg")]
    assert [client.get(f"/media/{file}").text.count("circle") for file in pictures] == [1] * 6
    assert 'id="code"' in visitor.finish()
    database.close()


def test_a_migration_that_rebuilds_a_table_keeps_the_rows_that_refer_to_it(monkeypatch):
    def rebuild_runs(connection):
        with Operations(MigrationContext.configure(connection)).batch_alter_table("runs", recreate="always"):
            pass

    add_study(database := open_database(), study_from(BETS))
    visitor = Visitor(create_app(database).test_client()).enrol()
    visitor.save(*visitor.events)
    monkeypatch.setattr("daxlab.store.database.migrate", rebuild_runs)
    assert len(exported()["bets"]) == 4
    with open_database().engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1
