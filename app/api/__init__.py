"""What the commands do, as functions for notebooks. `daxlab` loads each on first use.

In the order of a study's life: `designing` loads it, `predicting`, `sizing` and `planning` say what it will
find, `simulating` tries it out, and `exporting` writes its tables. `loading` reads those for `fitting` and
`reporting`. Only the functions that `daxlab/__init__.py` lists are public.
"""

from collections.abc import Iterable
from os import PathLike
from typing import Any

Place = str | PathLike[str]


def each_of(*given: object) -> list[Any]:
    """People pass one where several are allowed, and a list where they are given one by one."""
    lists = (each if isinstance(each, Iterable) and not isinstance(each, str) else [each] for each in given)
    return [item for each in lists for item in each]
