"""The rows of a frame that a `Selection` admits."""

from collections.abc import Mapping
from typing import Any

import polars as pl
from pydantic import ValidationError

from ...errors import InputError
from ...planned import Selection
from ...wording import column_name


def selection_of(values: Mapping[str, Any]) -> Selection:
    """From a value, or a list of values, for each column."""
    try:
        return Selection.model_validate(
            {column_name(name): each for name, each in values.items()}, strict=False
        )
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"Rows cannot be selected by {first['input']!r}: {first['msg']}.") from None


def matching(rows: pl.DataFrame, selection: Selection) -> pl.DataFrame:
    """The selection judges each different combination of its columns once."""
    columns = list(dict.fromkeys(selection.column_for(key, rows.columns) for key in selection.keys))
    if not columns:
        return rows
    if not set(columns) <= set(rows.columns):
        return rows.clear()
    combinations = rows.select(columns).unique()
    admitted = pl.Series(
        [selection.matches(each) for each in combinations.iter_rows(named=True)], dtype=pl.Boolean
    )
    return rows.join(combinations.filter(admitted), columns, how="semi", maintain_order="left")
