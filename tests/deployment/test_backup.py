"""Backing up and restoring, from and into each kind of database."""

import os
import secrets
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from threading import Event

import pytest
from sqlalchemy import NullPool, create_engine, make_url, select

from daxlab.store import backup
from daxlab.store.database import open_database
from daxlab.store.endings import erase
from daxlab.store.tables import Base
from daxlab.web import create_app
from tests.conftest import lacking
from tests.export.sample import PROLIFIC, open_study, take_part
from tests.support.studies import COMMENTS, exported
from tests.support.visitor import Visitor


def everything(database):
    with database.engine.connect() as connection:
        return {
            table.name: sorted(map(repr, connection.execute(select(table))))
            for table in Base.metadata.sorted_tables
        }


@pytest.fixture
def move_to(tmp_path, monkeypatch):
    """Points the environment at a new, empty database of this kind."""

    def move(kind):
        monkeypatch.setenv("DAXLAB_HOME", str(tmp_path / "new"))
        monkeypatch.delenv("DATABASE_URL", raising=False)
        if kind == "postgres":
            server = os.environ.get("DAXLAB_TEST_POSTGRES") or lacking("DAXLAB_TEST_POSTGRES is not set")
            url, name = make_url(server).set(drivername="postgresql+psycopg"), f"moved_{secrets.token_hex(6)}"
            admin = stack.enter_context(
                create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect()
            )
            admin.exec_driver_sql(f"CREATE DATABASE {name}")
            stack.callback(admin.exec_driver_sql, f"DROP DATABASE {name} WITH (FORCE)")
            monkeypatch.setenv("DATABASE_URL", url.set(database=name).render_as_string(hide_password=False))

    with ExitStack() as stack:
        yield move


@pytest.mark.parametrize("into", ["sqlite", "postgres"])
def test_everything_comes_back_and_the_study_goes_on(database, client, daxlab, tmp_path, move_to, into):
    open_study(database)
    take_part(client, PROLIFIC, comment="tab\t line\n \\N \x00 ðæks")
    under_way = Visitor(client).enrol()
    under_way.save(*under_way.events[:5])
    daxlab("accounts", "add", "me")
    stored, tables = everything(database), exported(identities=True)
    assert "2 runs" in daxlab("backup", f"{tmp_path}/backups/").output
    [file] = (tmp_path / "backups").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    content = file.read_bytes()

    move_to(into)
    assert "Restored 2 runs" in daxlab("restore", file).output
    restored = open_database()
    assert restored.is_sqlite == (into == "sqlite")
    assert everything(restored) == stored
    assert exported(identities=True) == tables
    assert [path.read_bytes() for path in file.parent.iterdir()] == [content]

    under_way.client = create_app(restored).test_client()
    under_way.finish()
    open_study(restored, COMMENTS)
    take_part(under_way.client)
    assert [row["status"] for row in exported()["participants"]] == ["finished"] * 3
    restored.engine.dispose()


def test_a_backup_taken_while_people_save_is_whole(database, client, tmp_path):
    open_study(database)
    take_part(client)
    enough = Event()

    def keep_arriving():
        while not enough.is_set():
            take_part(client)

    with ThreadPoolExecutor() as pool:
        arriving = pool.submit(keep_arriving)
        try:
            for number in "012":
                backup.back_up(database, tmp_path / number)
        finally:
            enough.set()
        arriving.result()
    for number in "012":
        with closing(sqlite3.connect(tmp_path / number)) as copy:
            assert copy.execute("PRAGMA foreign_key_check").fetchall() == []
            logs = (
                "SELECT count(*) FROM events JOIN runs ON run_id = id WHERE status = 'finished' GROUP BY id"
            )
            assert len(set(copy.execute(logs))) == 1


def test_nothing_is_overwritten(database, client, daxlab, tmp_path):
    open_study(database, COMMENTS)
    file = tmp_path / "backup.sqlite"
    daxlab("backup", file)
    take_part(client)
    content, stored = file.read_bytes(), everything(database)
    assert "exists already" in daxlab("backup", file, fails=True).stderr
    assert "never overwrites" in daxlab("restore", file, fails=True).stderr
    assert (file.read_bytes(), everything(database)) == (content, stored)


def test_what_was_erased_is_not_in_a_backup(database, client, tmp_path):
    open_study(database, COMMENTS)
    take_part(client, comment="kept words")
    erase(database, take_part(client, PROLIFIC, comment="erased words").token)
    backup.back_up(database, tmp_path / "backup")
    content = (tmp_path / "backup").read_bytes()
    assert [text in content for text in (b"kept words", b"erased words", b"person0001")] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("into", ["sqlite", "postgres"])
def test_a_bad_file_restores_nothing(daxlab, tmp_path, move_to, into):
    database, file = open_database(), tmp_path / "backup"
    open_study(database, COMMENTS)
    take_part(create_app(database).test_client())
    backup.back_up(database, file)
    database.close()
    whole = file.read_bytes()
    move_to(into)

    def refusal(content, change=""):
        (bad := tmp_path / "bad").write_bytes(content)
        if change:
            with closing(sqlite3.connect(bad)) as connection:
                connection.executescript(change)
        return daxlab("restore", bad, fails=True).stderr

    for content in (b"", b"participant,word\n" * 50, whole[: len(whole) // 2]):
        assert "cannot be read as a daxlab backup" in refusal(content)
    assert "newer daxlab" in refusal(whole, "UPDATE alembic_version SET version_num = '9999'")
    # This one fails half way through, after its studies have been copied.
    assert "Nothing was restored" in refusal(whole, "UPDATE events SET run_id = 99")
    assert "Restored 1 run " in daxlab("restore", file).output
