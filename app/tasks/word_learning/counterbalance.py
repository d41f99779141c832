"""Which conditions a participant gets, and in which order."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

MOST_SELECTIONS = 200


def balanced_latin_square(size: int) -> list[list[int]]:
    """Williams's design: each condition takes each position, and follows each other one, equally often."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) % size for place in range(size)]
    rows = [[(condition + shift) % size for condition in first] for shift in range(size)]
    return rows if size % 2 == 0 or size == 1 else rows + [row[::-1] for row in rows]


def selections(names: Sequence[str], each: int) -> list[Sequence[str]]:
    """Sets of `each` conditions in which every condition is equally common: all sets, where they are few."""
    if comb(len(names), each) <= MOST_SELECTIONS:
        return list(combinations(names, each))
    return [[names[(start + step) % len(names)] for step in range(each)] for start in range(len(names))]
