"""Converting each small file once in a process, however many studies name it."""

from collections.abc import Callable
from functools import lru_cache, wraps
from pathlib import Path

from .stimulus import Stimulus

MOST_FILES = 1024
MOST_BYTES = 100_000

Converter = Callable[[bytes, Path], Stimulus]


def remembered(convert: Converter) -> Converter:
    """The file's content is part of the key, so an edited file is converted again."""
    cached = lru_cache(MOST_FILES)(convert)

    @wraps(convert)
    def converted(content: bytes, path: Path) -> Stimulus:
        return cached(content, path) if len(content) <= MOST_BYTES else convert(content, path)

    return converted
