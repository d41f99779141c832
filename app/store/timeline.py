"""The order in which a run's events happened, when several tabs or devices logged them."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import merge
from itertools import groupby
from typing import Any, NamedTuple

from ..tasks.base import Event


class Logged(NamedTuple):
    block: int
    event: Event
    received_at: int


class Load(NamedTuple):
    loaded_at: int
    device: dict[str, Any]


def in_order(log: Sequence[Logged], loads: Mapping[int, Load]) -> Iterable[Logged]:
    """`log` is sorted by page load and sequence. Every time comes out by the first device's clock."""
    if not log or log[0].event.load == log[-1].event.load:
        return log
    # How far a device's clock is behind ours, at most. Its quickest save comes nearest.
    behind: dict[str, int] = {}
    for _, event, received_at in log:
        browser = loads[event.load].device["browser"]
        behind[browser] = min(behind.get(browser, received_at - event.at), received_at - event.at)
    first = next(iter(behind.values()))

    def moved(logged: Logged) -> Logged:
        shift = behind[loads[logged.event.load].device["browser"]] - first
        return logged._replace(event=logged.event._replace(at=logged.event.at + shift))

    def happened(logged: Logged) -> int:
        # A clock that was put back cannot place an event before its own page load.
        return max(logged.event.at + first, loads[logged.event.load].loaded_at)

    by_load = groupby(map(moved, log), lambda logged: logged.event.load)
    return merge(*[list(each) for _, each in by_load], key=happened)
