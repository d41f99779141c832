"""The search's one source of randomness."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Uniform = Callable[[], float]
"""`Random(seed).random`: the only method whose results Python keeps the same from version to version."""

T = TypeVar("T")


def shuffled(things: Iterable[T], random: Uniform) -> list[T]:
    return sorted(things, key=lambda _: random())
