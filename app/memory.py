"""Keeping the garbage collector and the allocator from work that gains nothing on large data."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making millions of tuples that form no cycles. Searching them for cycles would double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def reuse_freed_arrays() -> None:
    """Stops the C library from handing arrays of a few megabytes back to the system as they are freed.

    A search makes the same ones thousands of times, and fresh pages would take a third of its time. glibc
    keeps any block that is smaller than the largest it has freed, up to 32 MB (see `man mallopt`).
    """
    bytes(31_000_000)
