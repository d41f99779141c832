"""SQLite's writers, who go one at a time: taking turns, and sharing the wait for the disk."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection

if sys.platform != "win32":
    import fcntl

Result = TypeVar("Result")


@contextmanager
def turn_to_write(folder: Path) -> Iterator[None]:
    """SQLite waits for its lock by ever longer sleeps, which starves a busy worker. This wakes the waiter.

    Only fairness depends on it, so Windows and network drives can do without.
    """
    if sys.platform == "win32":
        yield
        return
    opened = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):
            fcntl.flock(opened, fcntl.LOCK_EX)
        yield
    finally:
        os.close(opened)


@dataclass
class _Group:
    works: list[Callable[[Connection], Any]] = field(default_factory=list)
    # Set only after the commit.
    results: list[Any] | None = None
    over: threading.Event = field(default_factory=threading.Event)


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
        group.over.wait()
        if group.results is None:
            # Nothing was kept. Alone, each write gets its own outcome.
            with self._transaction() as connection:
                return work(connection)
        result: Result = group.results[place]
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
            group.over.set()

    def _close(self, group: _Group) -> None:
        with self._joining:
            if self._gathering is group:
                self._gathering = _Group()
