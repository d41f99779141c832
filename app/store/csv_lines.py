"""Rows as lines of CSV in which no text can run as a formula."""

import csv
from collections.abc import Iterable, Sequence

from ..tasks.base import Column, Row

LINE_END = "\r\n"
ESCAPING = (
    "Free text that starts with `=`, `+`, `-`, `@`, `'` or white space has a `'` put before it, so that no "
    "spreadsheet runs it as a formula. To get the text as typed, remove one leading `'`."
)


class _Lines(list[str]):
    write = list.append


def csv_lines(columns: Sequence[Column], rows: Iterable[Row]) -> list[str]:
    """A line for each row, without its end."""
    free_text = [place for place, column in enumerate(columns) if column.free_text]

    def escaped(row: Row) -> Row:
        for place in free_text:
            cell = row[place]
            if cell and isinstance(cell, str) and (cell[0] in "=+-@'" or cell[0].isspace()):
                row = (*row[:place], f"'{cell}", *row[place + 1 :])
        return row

    lines = _Lines()
    csv.writer(lines, lineterminator=LINE_END).writerows(map(escaped, rows) if free_text else rows)
    return [line.removesuffix(LINE_END) for line in lines]
