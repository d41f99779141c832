"""Backups. One is a single SQLite file, whichever database it came from, and restores into either."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import psycopg
from sqlalchemy import URL, Connection, MetaData, Table, delete, func, literal, select
from sqlalchemy.exc import DBAPIError

from ..errors import InputError
from .copying import copy_table
from .database import Database, open_database
from .schema import migrate
from .scratch import scratch_folder
from .tables import Run, Secret

# Unlike a copy of the bytes, this includes the write-ahead log and leaves out what was erased.
_COPY_TO_FILE = "VACUUM INTO ?"


class Contents(NamedTuple):
    place: str
    runs: int


def back_up(database: Database, out: Path) -> Contents:
    """Write one moment's state to a new file, without holding up anyone who is saving."""
    if out.exists():
        raise InputError(f"{out} exists already, and a backup never replaces a file. Choose another name.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(out.parent) as scratch, _failing_as("No backup was made"):
        path = scratch / "backup.sqlite"
        path.touch(mode=0o600)
        if database.is_sqlite:
            with database.engine.connect() as connection:
                connection.exec_driver_sql(_COPY_TO_FILE, (str(path),))
        with _opened(path) as backup, backup.transaction() as target:
            if not database.is_sqlite:
                with database.reading() as source:
                    _copy(source.connection(), target, _tables(target))
            contents = _contents(target, str(out))
        with closing(sqlite3.connect(path)) as connection:
            # So that it stays one file, and opens from a disk that cannot be written to.
            connection.execute("PRAGMA journal_mode=DELETE")
        with path.open("rb+") as written:
            os.fsync(written.fileno())
        path.rename(out)
    return contents


def restore(file: Path) -> Contents:
    """Fill the database that the environment names, wholly or not at all. It must hold nothing yet.

    A database that is being served always holds a study, so nothing changes under a running server.
    """
    with scratch_folder() as scratch:
        # An older backup is migrated as a copy, and itself stays as it is.
        path = scratch / "backup.sqlite"
        with _failing_as(f"{file} cannot be read as a daxlab backup"):
            _copy_file(file, path)
        with _failing_as("Nothing was restored"), _opened(path) as backup, backup.reading() as source:
            database, tables = open_database(), _tables(source.connection())
            try:
                with database.transaction() as target:
                    # A server that starts now waits for the lock that this takes.
                    migrate(target)
                    _refuse_data(database, target, tables)
                    _copy(source.connection(), target, tables)
                    return _contents(target, str(database.place))
            finally:
                database.close()


@contextmanager
def _failing_as(problem: str) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error, psycopg.Error) as error:
        raise InputError(f"{problem}: {getattr(error, 'orig', error)}.") from None


def _copy_file(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(f"{source.absolute().as_uri()}?mode=ro", uri=True)) as connection:
        connection.execute("SELECT version_num, key FROM alembic_version, secret").fetchall()
        connection.execute(_COPY_TO_FILE, [str(target)])


@contextmanager
def _opened(path: Path) -> Iterator[Database]:
    database = Database(URL.create("sqlite", database=str(path)))
    try:
        database.set_up()
        yield database
    finally:
        database.close()


def _tables(backup: Connection) -> list[Table]:
    """Whatever the migrations made, each after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(backup)
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]


def _refuse_data(database: Database, connection: Connection, tables: list[Table]) -> None:
    kept = (table for table in tables if table.name != Secret.__tablename__)
    if any(connection.scalar(select(literal(1)).select_from(table).limit(1)) for table in kept):
        fresh = "DAXLAB_HOME to a new folder" if database.is_sqlite else "DATABASE_URL to a new database"
        raise InputError(
            f"{database.place} holds data already, and a restore never overwrites any. "
            f"Set {fresh}, restore again, and serve from there."
        )


def _copy(source: Connection, target: Connection, tables: list[Table]) -> None:
    target.execute(delete(Secret))
    for table in tables:
        copy_table(table, source, target)


def _contents(connection: Connection, place: str) -> Contents:
    return Contents(place, connection.scalars(select(func.count(Run.id))).one())
