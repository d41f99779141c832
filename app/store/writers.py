"""SQLite's writers, who go one at a time: taking turns, and sharing the wait for the disk."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection, exc

if sys.platform != "win32":
    import fcntl

Result = TypeVar("Result")


class BusyError(exc.TimeoutError):
    def __init__(self) -> None:
        super().__init__("another program has not let go of it, and may be suspended")


class Turns:
    """SQLite waits for its lock by ever longer sleeps, which starves a busy worker. These wake the waiter.

    Only fairness depends on the lock on the folder, so Windows and network drives can do without.
    """

    def __init__(self, folder: Path, patience_seconds: float) -> None:
        self._folder, self._patience = str(folder), patience_seconds
        self._among_threads = threading.Lock()
        self._waiter: threading.Thread | None = None

    @contextmanager
    def take(self) -> Iterator[None]:
        if not self._among_threads.acquire(timeout=self._patience):
            raise BusyError
        folder = None
        try:
            if sys.platform != "win32":
                self._lock(folder := os.open(self._folder, os.O_RDONLY))
            yield
        finally:
            if folder is not None:
                os.close(folder)
            self._among_threads.release()

    def _lock(self, folder: int) -> None:
        # A waiter that was given up on comes first, so that no more than one is ever left waiting.
        self._join_waiter()
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            # flock has no timeout, so a thread waits in our place. Its duplicate descriptor shares the lock.
            self._waiter = threading.Thread(target=_wait_for_lock, args=[os.dup(folder)], daemon=True)
            self._waiter.start()
            self._join_waiter()
        except OSError:
            pass

    def _join_waiter(self) -> None:
        if self._waiter:
            self._waiter.join(self._patience)
            if self._waiter.is_alive():
                raise BusyError from None


def _wait_for_lock(folder: int) -> None:
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
    finally:
        os.close(folder)


class _Group:
    def __init__(self) -> None:
        self.works: list[Callable[[Connection], Any]] = []
        # Set only after the commit.
        self.results: list[Any] | None = None
        # Held until the group is over. An Event would do the same at many times the cost.
        self.under_way = threading.Lock()
        self.under_way.acquire()


class GroupCommit:
    """The first write to arrive waits for a transaction, and does all that have joined it by then."""

    def __init__(self, transaction: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._transaction = transaction
        self._joining = threading.Lock()
        self._gathering = _Group()

    def run(self, work: Callable[[Connection], Result]) -> Result:
        with self._joining:
            group, place = self._gathering, len(self._gathering.works)
            group.works.append(work)
        if place == 0:
            self._lead(group)
        with group.under_way:
            results = group.results
        if results is None:
            # Nothing was kept. Alone, each write gets its own outcome.
            with self._transaction() as connection:
                return work(connection)
        result: Result = results[place]
        return result

    def _lead(self, group: _Group) -> None:
        try:
            with self._transaction() as connection:
                self._close(group)
                results = [work(connection) for work in group.works]
            group.results = results
        except Exception:
            if len(group.works) == 1:
                raise
        finally:
            self._close(group)
            group.under_way.release()

    def _close(self, group: _Group) -> None:
        with self._joining:
            if self._gathering is group:
                self._gathering = _Group()
