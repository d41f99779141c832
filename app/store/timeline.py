"""When a run's events happened. Devices' clocks differ and get reset, and a save can be held up.

An event was no earlier than its page load and no later than its arrival, both of which our clock timed.
Within those limits the device's clock is believed, since only it knows what happened while it was offline.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ..tasks.base import Event

# A longer gap between two events may be a clock that was put forward.
LONGEST_BELIEVED_GAP_MS = 30_000
# Saves that are not held up take as long as each other, to within this.
JITTER_MS = 2000


class Logged(NamedTuple):
    block: int
    event: Event
    received_at: int

    @property
    def lag(self) -> int:
        """How far the device's clock is behind ours, plus the time that the save took."""
        return self.received_at - self.event.at


class Load(NamedTuple):
    loaded_at: int
    device: dict[str, Any]


def in_order(log: Sequence[Logged], loads: Mapping[int, Load]) -> Iterable[Logged]:
    """`log` is sorted by page load and sequence. It comes out by time, with every time on one clock."""
    series = list(_steady_series(log))
    if len(series) <= 1:
        return log
    reached = {number: load.loaded_at for number, load in loads.items()}
    # How far each browser's clock may be behind ours. Two devices can have the same browser.
    known_shifts = defaultdict(list)
    for events in series:
        first = events[0].event
        shift = max(min(each.lag for each in events), reached[first.load] - first.at)
        known_shifts[loads[first.load].device["browser"]].append(shift)

    placed = []
    for events in series:
        first = events[0].event
        least = reached[first.load] - first.at
        most = max(least, min(each.lag for each in events))
        if _saved_promptly(events):
            least = max(least, most - JITTER_MS)
        known = known_shifts[loads[first.load].device["browser"]]
        shift = min((each for each in known if least <= each <= most), default=most)
        placed += [each._replace(event=each.event._replace(at=each.event.at + shift)) for each in events]
        reached[first.load] = placed[-1].event.at
    return sorted(placed, key=lambda logged: logged.event.at)


def _steady_series(log: Sequence[Logged]) -> Iterator[Sequence[Logged]]:
    """The log, cut wherever the clock may have changed."""
    start = 0
    for place, (earlier, later) in enumerate(pairwise(each.event for each in log), 1):
        if earlier.load != later.load or not 0 <= later.at - earlier.at <= LONGEST_BELIEVED_GAP_MS:
            yield log[start:place]
            start = place
    yield log[start:]


def _saved_promptly(events: Sequence[Logged]) -> bool:
    """Saves that were held up arrive together. These arrived as far apart as they happened."""
    quickest = min(each.lag for each in events)
    arrivals = [each.received_at for each in events if each.lag - quickest < JITTER_MS]
    return max(arrivals) - min(arrivals) > JITTER_MS
