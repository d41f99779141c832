"""Writing a table as CSV in which no text can run as a formula."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

from ..tasks.base import Column, Row

ESCAPING = (
    "Free text that starts with `=`, `+`, `-`, `@`, `'` or white space has a `'` put before it, so that no "
    "spreadsheet runs it as a formula. To get the text as typed, remove one leading `'`."
)


def _needs_escape(cell: object) -> bool:
    return isinstance(cell, str) and cell != "" and (cell[0] in "=+-@'" or cell[0].isspace())


class CsvTable:
    def __init__(self, stream: TextIO, columns: Sequence[Column]) -> None:
        self._writer = csv.writer(stream)
        self._writer.writerow(column.name for column in columns)
        self._free_text = [place for place, column in enumerate(columns) if column.free_text]

    def write(self, rows: Iterable[Row]) -> None:
        self._writer.writerows(map(self._escaped, rows))

    def _escaped(self, row: Row) -> Row:
        for place in self._free_text:
            if _needs_escape(row[place]):
                row = (*row[:place], f"'{row[place]}", *row[place + 1 :])
        return row
