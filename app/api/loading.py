"""Reading exports and tables for analysis."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from ..analysis.reading import loading
from ..analysis.reading.data import Data
from . import Place, each_of


def load_data(
    path: Place | Sequence[Place],
    orders: Place | None = None,
    *,
    version: int | None = None,
    pool_designs: bool = False,
    mode: Literal["live", "simulated", "test", "all"] | None = None,
    columns: Mapping[str, str] | None = None,
    where: Mapping[str, Any] | None = None,
) -> Data:
    """An export or a table, as episodes and Polars data frames without the excluded rows.

    Args:
        path: one, or several that are taken as one.
        orders: a folder with `<condition>.txt`, for a table of responses that lacks their training.
        version: analyses the design of this version, in place of the one on offer.
        pool_designs: analyses all versions, even if their designs differ.
        mode: which runs to analyse. By default the first of these that the data have.
        columns: your own header for any of daxlab's columns, as in {"participant": "Subject"}.
        where: keeps only the rows with this value, or one of this list, in each column.

    >>> daxlab.load_data("trials.csv", where={"experiment": 1}).responses  # doctest: +SKIP
    """
    return loading.load_data(
        [Path(each) for each in each_of(path)],
        None if orders is None else Path(orders),
        version=None if version is None else str(version),
        pool_designs=pool_designs,
        mode=mode,
        columns=columns,
        where=where,
    )


def as_data(data: Data | Place | Sequence[Place]) -> Data:
    return data if isinstance(data, Data) else load_data(data)
