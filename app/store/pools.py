"""Connections, and how long each may wait. PostgreSQL gets few, since a small plan allows 20 in all."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc

WAIT_FOR_LOCK_SECONDS = 15
# Shorter than the wait for a lock, so that whoever waits for a suspended writer outlasts it.
MOST_IDLE_SECONDS_IN_A_WRITE = 10
POSTGRESQL_CONNECTIONS = 4
# The database is full, down, busy or read-only. PostgreSQL reports the last as an internal error.
UNAVAILABLE = (exc.OperationalError, exc.InternalError, exc.TimeoutError)


class Pools:
    """A thread that holds a connection takes its second from a pool apart, and so on.

    With one small pool, threads that each held one and needed another would wait for each other.
    """

    def __init__(self, url: URL) -> None:
        self._url, self._of_thread = url, threading.local()
        self._is_sqlite = url.get_backend_name() == "sqlite"
        self.first = _sqlite(url) if self._is_sqlite else _postgresql(url, POSTGRESQL_CONNECTIONS)
        self._by_number_held = {0: self.first}
        self._spare_writers: list[Connection] = []

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        held: list[Connection] = vars(self._of_thread).setdefault("held", [])
        with self._engine(len(held)).connect() as connection:
            held.append(connection)
            try:
                yield connection
            finally:
                held.remove(connection)

    @contextmanager
    def sqlite_writer(self) -> Iterator[Connection]:
        """For whoever has the turn to write. It stays out of the pool, to spare each save a check-out."""
        spare = self._spare_writers
        try:
            connection = spare.pop()
        except IndexError:
            connection = self.first.connect()
        try:
            yield connection
        except BaseException:
            connection.close()
            raise
        # The pools may have been closed meanwhile.
        if spare is not self._spare_writers:
            connection.close()
        else:
            spare.append(connection)

    def _engine(self, number_held: int) -> Engine:
        if self._is_sqlite:
            return self.first
        known = self._by_number_held.get(number_held)
        return known or self._by_number_held.setdefault(number_held, _postgresql(self._url, 1))

    def close(self) -> None:
        spare, self._spare_writers = self._spare_writers, []
        with suppress(IndexError):
            spare.pop().close()
        for engine in list(self._by_number_held.values()):
            engine.dispose()


def _engine(url: URL, **options: Any) -> Engine:
    # Hidden parameters keep answers and recruiters' ids out of logged errors.
    return create_engine(url, hide_parameters=True, pool_timeout=WAIT_FOR_LOCK_SECONDS, **options)


def _sqlite(url: URL) -> Engine:
    # The connection that was used last has its statements prepared, so it is the first to be used again.
    pool = {"pool_size": 16, "max_overflow": -1, "pool_use_lifo": True}
    engine = _engine(url, connect_args={"timeout": WAIT_FOR_LOCK_SECONDS}, **pool)
    if "immutable" not in url.query:
        event.listen(engine, "connect", _make_durable)
    return engine


def _make_durable(connection: sqlite3.Connection, _: Any) -> None:
    for pragma in (
        "journal_mode=WAL",
        "synchronous=FULL",
        "fullfsync=ON",
        "foreign_keys=ON",
        "secure_delete=ON",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _postgresql(url: URL, connections: int) -> Engine:
    # The second notices a server that vanished without closing its connections.
    patience = {"connect_timeout": 5, "tcp_user_timeout": 1000 * WAIT_FOR_LOCK_SECONDS}
    engine = _engine(url, connect_args=patience, pool_size=connections, max_overflow=0, pool_pre_ping=True)
    event.listen(engine, "connect", _limit_waits)
    return engine


def _limit_waits(connection: Any, _: Any) -> None:
    """As statements, since PgBouncer refuses these as options of the connection."""
    connection.execute(f"SET lock_timeout = '{WAIT_FOR_LOCK_SECONDS}s'")
    connection.execute(f"SET idle_in_transaction_session_timeout = '{MOST_IDLE_SECONDS_IN_A_WRITE}s'")
    connection.commit()
