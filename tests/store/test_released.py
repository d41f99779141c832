"""Stored data outlives the code. Run this module with Python to add today's format to `released/`."""

import gzip
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import select

from daxlab.errors import InputError
from daxlab.export import export_study
from daxlab.store.database import data_folder, open_database
from daxlab.store.endings import set_exclusion
from daxlab.store.schema import MIGRATIONS
from daxlab.store.studies import add_study
from daxlab.store.tables import Base, Run
from daxlab.tasks import KINDS
from daxlab.web import create_app
from tests.support.studies import BETS, COMMENTS, QUIZ, READING, exported, learning, read_tables, study_from
from tests.support.visitor import Visitor

RELEASED = Path(__file__).parent / "released"
FORMAT = max(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
CHILD = {"age_years": 4, "language_exposure": 80}


def test_the_migrations_make_exactly_the_tables(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_database_from_a_later_release_is_left_alone(database):
    with database.transaction() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer daxlab"):
        open_database()


def test_todays_format_is_kept():
    assert (RELEASED / FORMAT).is_dir(), "Run: python -m tests.store.test_released"


@pytest.mark.parametrize("kept", sorted(RELEASED.glob("[0-9]*")), ids=lambda path: path.name)
def test_a_released_database_exports_the_same_rows_and_carries_on(kept):
    (data_folder() / "daxlab.sqlite").write_bytes(gzip.decompress((kept / "daxlab.sqlite.gz").read_bytes()))
    now, then = exported(identities=True), read_tables(kept)
    assert len(then) == 8
    for table, rows in then.items():
        assert rows
        assert [{column: row[column] for column in rows[0]} for row in now[table]] == rows

    database = open_database()
    visitor = Visitor(create_app(database).test_client())
    with database.reading() as session:
        visitor.token = session.scalars(select(Run.token).filter_by(status="started")).one()
    visitor.address = f"/r/{visitor.token}"
    assert 'id="code"' in visitor.load_page().finish()
    assert 'id="code"' in Visitor(visitor.client).enrol(**CHILD).finish()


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


def keep_todays_format():
    """Two versions with every kind of block, and a finished, an excluded and an unfinished run."""
    blocks = (
        '[[block]]\nkind = "sound-check"',
        READING,
        QUIZ,
        learning("rounds = 2\nattention_checks = 1\ntest = { choices = 3, confidence = 5 }", "ab"),
        BETS,
        '[[block]]\nkind = "pointing"\nconditions = ["exp3"]',
        COMMENTS,
    )
    database = open_database()
    client = create_app(database).test_client()
    for top in ("children.ages = [4]", 'children.ages = [4]\nbetween.arm = ["a", "b"]'):
        add_study(database, loaded := study_from(top, *blocks))
        assert {block.kind for block in loaded.study.block} == set(KINDS)
        visitor = Visitor(client, f"/s/tiny?PROLIFIC_PID=person{len(top)}&SESSION_ID=s").enrol(**CHILD)
        visitor.events[-1]["data"]["answers"]["comments"] = '=1, "dæks"\nand more'
        visitor.finish()
    set_exclusion(database, visitor.token, "took notes")
    visitor = Visitor(client).enrol(**CHILD)
    visitor.save(*visitor.events[:20])

    (kept := RELEASED / FORMAT).mkdir(parents=True)
    export_study(database, "tiny", data_folder() / "export", identities=True)
    for table in (data_folder() / "export").glob("*.csv"):
        (kept / table.name).write_bytes(table.read_bytes())
    database.close()
    with closing(sqlite3.connect(database.place, isolation_level=None)) as connection:
        # The stimuli are megabytes that no migration needs to read.
        connection.executescript("UPDATE stimuli SET content = substr(content, 1, 16); VACUUM;")
    (kept / "daxlab.sqlite.gz").write_bytes(gzip.compress(Path(database.place).read_bytes()))


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["DAXLAB_HOME"] = home
        os.environ.pop("DATABASE_URL", None)
        keep_todays_format()
