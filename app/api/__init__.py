"""What the commands do, as functions for notebooks. `daxlab` loads each on first use."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

Place = str | PathLike[str]


def each_of(*given: object) -> list[Any]:
    """People pass one where several are allowed, and a list where they are given one by one."""
    lists = (each if isinstance(each, Iterable) and not isinstance(each, str) else [each] for each in given)
    return [item for each in lists for item in each]
