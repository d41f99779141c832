"""Connecting to SQLite or PostgreSQL, with transactions that are on disk when they end."""

import errno
import hmac
import os
import secrets
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Insert, event, make_url, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from ..errors import InputError
from .pools import WAIT_FOR_LOCK_SECONDS, Pools
from .prepared import run_in_sqlite
from .schema import is_current, migrate
from .suspension import postponing_suspension
from .tables import Base, Secret
from .volumes import require_volume
from .writers import BusyError, GroupCommit, Result, Turns

# More than the largest save needs, in the write-ahead log and again in the database.
LEAST_FREE_BYTES = 5_000_000


class UnusableError(InputError):
    """The database could not be opened, or could not be brought up to date."""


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
    except (DBAPIError, BusyError) as error:
        cause = getattr(error, "orig", error)
        raise UnusableError(f"The database at {database.place} cannot be used: {cause}") from None
    return database


class Database:
    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.place = url.database if self.is_sqlite else url.render_as_string(hide_password=True)
        self._pools = Pools(url)
        self.engine = self._pools.first
        self._turns = Turns(Path(str(url.database)).parent, WAIT_FOR_LOCK_SECONDS)
        self._group = GroupCommit(self.transaction)

    def close(self) -> None:
        """Drop the connections. Later work opens new ones."""
        self._pools.close()

    def set_up(self) -> None:
        """Call before any other use. It writes only to a database that is new or of an earlier format."""
        if self.is_sqlite:
            # Alembic alters a table by dropping it, which would also delete the rows that refer to it.
            event.listen(self.engine, "connect", _ignore_foreign_keys, once=True)
        try:
            if not self.is_set_up():
                with self.transaction() as connection:
                    migrate(connection)
                    connection.execute(self.insert_if_new(Secret), {"id": 1, "key": secrets.token_hex(32)})
        finally:
            self.close()

    def is_set_up(self) -> bool:
        with self.reading() as session:
            return is_current(session.connection()) and bool(session.scalar(select(Secret.id)))

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        turn = self._turns.take() if self.is_sqlite else nullcontext()
        connecting = self._pools.sqlite_writer() if self.is_sqlite else self._pools.connect()
        with postponing_suspension(), turn, connecting as connection, connection.begin():
            if self.is_sqlite:
                # A transaction that starts as a reader cannot wait for the write lock later.
                run_in_sqlite(connection, "BEGIN IMMEDIATE")
            yield connection

    def check_writable(self) -> None:
        """Raises what a save would, were it made now."""
        with self.transaction() as connection:
            # SQLite would skip an update of any other column to the value that it has.
            connection.execute(update(Secret).values(id=Secret.id))
        # A small write can still fit into the log when a larger one cannot.
        if self.is_sqlite and shutil.disk_usage(str(self.place)).free < LEAST_FREE_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def clear_log(self) -> None:
        """Rid SQLite's files of what has been deleted: now or, if an export is reading it, once that ends."""
        if self.is_sqlite and not self._truncate_log():
            threading.Thread(target=self._keep_trying_to_truncate, daemon=True).start()

    def _keep_trying_to_truncate(self) -> None:
        time.sleep(1)
        while Path(str(self.place)).exists() and not self._truncate_log():
            time.sleep(1)

    def _truncate_log(self) -> bool:
        with (
            suppress(DBAPIError, BusyError),
            postponing_suspension(),
            self._turns.take(),
            self._pools.connect() as connection,
        ):
            # Saves wait meanwhile, so this must not wait long for readers.
            connection.exec_driver_sql("PRAGMA busy_timeout=20")
            try:
                return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={1000 * WAIT_FOR_LOCK_SECONDS}")
        return False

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
        with self._pools.connect() as connection:
            if self.is_sqlite:
                connection.begin()
                run_in_sqlite(connection, "BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
                # A reader blocks nobody, and an export may wait long for whoever downloads it.
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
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


def _ignore_foreign_keys(connection: sqlite3.Connection, _: Any) -> None:
    connection.execute("PRAGMA foreign_keys=OFF")
