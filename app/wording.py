"""Phrases that error messages share, and the spelling of a column's name."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence offering the nearest known name, or all of them when none is near."""
    names = list(known)
    if nearest := get_close_matches(typed.lower(), names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(names)}." if names else "There are none yet."


def listed(items: Iterable[object]) -> str:
    """As in "a, b and c"."""
    words = [str(item) for item in items]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(items: Sequence[object], most: int = 10) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def column_name(header: str) -> str:
    """In snake case, however the header was typed."""
    return re.sub(r"[\W_]+", "_", header).strip("_").lower()
