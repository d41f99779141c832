"""A cache for what a run needs at every save. It grows with a crowd, and shrinks once they have gone."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from time import monotonic
from typing import Generic, TypeVar

from .database import Database

Value = TypeVar("Value")

# A plan of Experiment 3 takes about 150 kB.
MOST_RUNS = 4000
KEPT_SECONDS = 180


class ForRecentRuns(Generic[Value]):
    """Wraps a function of a run's token whose result never changes."""

    def __init__(self, find: Callable[[Database, str], Value]) -> None:
        self._find, self._changing = find, threading.Lock()
        self._by_last_use: OrderedDict[tuple[Database, str], tuple[float, Value]] = OrderedDict()

    def __call__(self, database: Database, token: str) -> Value:
        kept = self._by_last_use.get((database, token))
        return self.keep(database, token, kept[1] if kept else self._find(database, token))

    def keep(self, database: Database, token: str, value: Value) -> Value:
        kept, present = self._by_last_use, monotonic()
        with self._changing:
            kept[database, token] = present, value
            kept.move_to_end((database, token))
            # One at a time, since freeing a crowd's plans at once would hold up a save.
            if len(kept) > MOST_RUNS or next(iter(kept.values()))[0] < present - KEPT_SECONDS:
                kept.popitem(last=False)
        return value

    def forget(self, database: Database, token: str) -> None:
        with self._changing:
            self._by_last_use.pop((database, token), None)
