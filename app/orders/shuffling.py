"""The search's one source of randomness."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

Uniform = Callable[[], float]
"""`Random(seed).random`: the only method whose results Python keeps the same from version to version."""

T = TypeVar("T")


def shuffled(things: Iterable[T], random: Uniform) -> list[T]:
    # The key is `lambda _: random()`, without a call into Python for each thing.
    return sorted(things, key=partial(next, iter(random, None)))
