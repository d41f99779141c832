"""Keeping the garbage collector and the allocator from work that gains nothing on large data."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making millions of tuples that form no cycles. Searching them for cycles would double the time."""
    if not gc.isenabled():
        # Another thread's pause may end at any moment, and disabling it after that would be for good.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def reuse_freed_arrays() -> None:
    """Stops the C library from handing arrays of a few megabytes back to the system as they are freed.

    A search makes the same ones thousands of times, and fresh pages would take a third of its time. glibc
    keeps any block that is smaller than the largest it has freed, up to 32 MB (see `man mallopt`).
    """
    bytes(31_000_000)
