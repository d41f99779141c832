"""Reading an export or a table for analysis."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Literal

from ..analysis.reading import data as analysis
from ..analysis.reading.data import Data
from . import Place


def load_data(
    path: Place,
    orders: Place | None = None,
    *,
    version: int | None = None,
    pool_designs: bool = False,
    mode: Literal["live", "simulated", "test", "all"] | None = None,
    columns: Mapping[str, str] | None = None,
) -> Data:
    """An export or one table, as Polars data frames without the excluded rows.

    `columns` gives your own header for any of daxlab's columns, as in {"participant": "Subject"}.
    """
    folder, number = None if orders is None else Path(orders), None if version is None else str(version)
    return analysis.load_data(Path(path), folder, number, pool_designs, mode, columns)


def as_data(data: Data | Place) -> Data:
    return load_data(data) if isinstance(data, str | PathLike) else data
