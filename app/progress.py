"""How long work says what it is doing."""

from collections.abc import Callable

Progress = Callable[[str, float, float], None]
"""Told what is being worked on, how much is done, and of how much."""


def quietly(label: str, done: float, total: float) -> None:
    """Progress that nobody watches."""
