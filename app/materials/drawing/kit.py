"""A box of parts from which tools are assembled."""

from random import Random
from typing import TypeVar

from .fittings import COLLAR, HANDLES, HOUSINGS, JOINTS, KNOBS
from .heads import HEADS
from .shapes import Part, place

Option = TypeVar("Option")


class Kit:
    """The parts for one tool. Angles say which way a part points, clockwise from straight up."""

    def __init__(self, rng: Random, main_head: int, edition: int) -> None:
        self._rng = rng
        self._edition = edition
        self._main_head = HEADS[main_head](rng)
        self._other_head = rng.choice(HEADS[:main_head] + HEADS[main_head + 1 :])(rng)
        self._handle = rng.choice(HANDLES)
        self._knob = rng.choice(KNOBS)
        self._joint = rng.choice(JOINTS)
        self._head_size = 1.0

    def refit(self, rng: Random) -> None:
        """Swap the small fittings and resize the main head: the same kind of tool by another maker."""
        self._knob, self._joint = rng.choice(KNOBS), rng.choice(JOINTS)
        self._head_size = rng.uniform(0.85, 1.25)

    def variant(self, *options: Option) -> Option:
        """Successive editions of a body plan take its options in turn, so that they differ in build."""
        return options[self._edition % len(options)]

    def between(self, low: int, high: int) -> int:
        return self._rng.randint(low, high)

    def head(self, at: complex, angle: float = 0, size: float = 1.2) -> Part:
        return place(self._main_head + COLLAR, at, angle, size * self._head_size)

    def other_head(self, at: complex, angle: float = 0, size: float = 0.85) -> Part:
        return place(self._other_head + COLLAR, at, angle, size)

    def handle(self, at: complex, angle: float = 180) -> Part:
        return place(self._handle + COLLAR, at, angle - 180)

    def knob(self, at: complex, angle: float = 0) -> Part:
        return place(self._knob, at, angle)

    def joint(self, at: complex) -> Part:
        return place(self._joint, at)

    def housing(self, at: complex) -> Part:
        return place(self._rng.choice(HOUSINGS), at)
