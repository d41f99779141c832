"""Connecting to SQLite or PostgreSQL, with transactions that are on disk when they end."""

import hmac
import os
import secrets
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Insert, create_engine, event, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from ..errors import InputError
from .schema import migrate
from .tables import Base, Secret
from .volumes import require_volume
from .writers import GroupCommit, Result, turn_to_write

WAIT_FOR_LOCK_SECONDS = 15


def data_folder() -> Path:
    return Path(os.environ.get("DAXLAB_HOME") or "~/.daxlab").expanduser().absolute()


def configured_url() -> URL:
    if not (typed := os.environ.get("DATABASE_URL")):
        return URL.create("sqlite", database=str(data_folder() / "daxlab.sqlite"))
    try:
        url = make_url(typed)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError("DATABASE_URL should look like postgresql://user:password@host/database.")
    return url.set(drivername="postgresql+psycopg")


def open_database(*, create: bool = True) -> "Database":
    """The database that the environment names, brought up to today's schema."""
    url = configured_url()
    if url.drivername == "sqlite" and os.environ.get("DAXLAB_REQUIRE_VOLUME", "") not in ("", "0"):
        require_volume(data_folder())
    if url.drivername == "sqlite" and not (path := Path(str(url.database))).exists():
        if not create:
            raise InputError(f"There is no data in {path.parent}. Set DAXLAB_HOME to the folder you served.")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
    database = Database(url)
    try:
        database.set_up()
    except DBAPIError as error:
        raise InputError(f"The database at {database.place} cannot be used: {error.orig}") from None
    return database


class Database:
    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.place = url.database if self.is_sqlite else url.render_as_string(hide_password=True)
        patience = {"timeout": WAIT_FOR_LOCK_SECONDS} if self.is_sqlite else {"connect_timeout": 5}
        # Hidden parameters keep answers and recruiters' ids out of logged errors.
        self.engine = create_engine(url, connect_args=patience, pool_size=16, hide_parameters=True)
        self._folder, self._writer = Path(str(url.database)).parent, threading.Lock()
        self._group = GroupCommit(self.transaction)
        if self.is_sqlite:
            event.listen(self.engine, "connect", _make_durable)

    def close(self) -> None:
        """Drop the connections. Later work opens new ones."""
        self.engine.dispose()

    def set_up(self) -> None:
        """Call before any other use."""
        if self.is_sqlite:
            # Alembic alters a table by dropping it, which would also delete the rows that refer to it.
            event.listen(self.engine, "connect", _ignore_foreign_keys, once=True)
        with self.transaction() as connection:
            migrate(connection)
            connection.execute(self.insert_if_new(Secret), {"id": 1, "key": secrets.token_hex(32)})
        self.close()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        if not self.is_sqlite:
            with self.engine.begin() as connection:
                yield connection
            return
        with (
            self._writer,
            self.engine.connect() as connection,
            turn_to_write(self._folder),
            connection.begin(),
        ):
            # A transaction that starts as a reader cannot wait for the write lock later.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def commit_with_others(self, work: Callable[[Connection], Result]) -> Result:
        """The result of `work`, once it is on disk. It may be rolled back and run again, on any thread."""
        if self.is_sqlite:
            return self._group.run(work)
        # PostgreSQL groups commits by itself.
        with self.transaction() as connection:
            return work(connection)

    def write_with_others(self, work: Callable[[Session], Result]) -> Result:
        """`commit_with_others` for work on a session."""

        def in_session(connection: Connection) -> Result:
            with session_on(connection) as session:
                return work(session)

        return self.commit_with_others(in_session)

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with self.transaction() as connection, session_on(connection) as session:
            yield session

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A snapshot, which neither sees nor holds up later writes."""
        with self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            with Session(connection) as session:
                yield session

    def insert_if_new(self, table: type[Base]) -> Insert:
        return _insert_if_new(table, self.is_sqlite)

    @cached_property
    def secret(self) -> str:
        with self.reading() as session:
            return session.scalars(select(Secret.key)).one()

    def keyed_hash(self, *parts: str) -> bytes:
        return hmac.digest(self.secret.encode(), "\0".join(parts).encode(), "sha256")


@contextmanager
def session_on(connection: Connection) -> Iterator[Session]:
    """A session whose changes become part of the connection's transaction."""
    with Session(connection, expire_on_commit=False) as session:
        yield session
        session.flush()


@cache
def _insert_if_new(table: type[Base], is_sqlite: bool) -> Insert:
    return (sqlite.insert if is_sqlite else postgresql.insert)(table).on_conflict_do_nothing()


def _make_durable(connection: sqlite3.Connection, _: Any) -> None:
    for pragma in (
        "journal_mode=WAL",
        "synchronous=FULL",
        "fullfsync=ON",
        "foreign_keys=ON",
        "secure_delete=ON",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _ignore_foreign_keys(connection: sqlite3.Connection, _: Any) -> None:
    connection.execute("PRAGMA foreign_keys=OFF")
