"""Rows as lines of CSV in which no text can run as a formula, and the way back to their cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from numbers import Number
from operator import itemgetter
from typing import Any, NamedTuple

from ..tasks.base import Column, Row

LINE_END = "\r\n"
ESCAPING = (
    "Free text that starts with `=`, `+`, `-`, `@`, `'` or white space has a `'` put before it, so that no "
    "spreadsheet runs it as a formula. To get the text as typed, remove one leading `'`."
)
NUMBER, TEXT = "n", "t"
_DECLARED = {"numbers": NUMBER, "text": TEXT}
# UTF-8 never has this byte, whereas a cell may hold any line end.
_BETWEEN_LINES = b"\xff"
_FIELD = re.compile(r'("(?:[^"]++|"")*+"|[^,]*+),')


class _Written(list[str]):
    write = list.append


def csv_lines(columns: Sequence[Column], rows: Iterable[Row]) -> list[str]:
    """A line for each row, without its end."""
    rows = list(rows)
    for place, column in enumerate(columns):
        if column.free_text and (risky := _like_formulas(map(itemgetter(place), rows))):
            rows = [
                (*row[:place], f"'{row[place]}", *row[place + 1 :]) if row[place] in risky else row
                for row in rows
            ]
    lines = _Written()
    csv.writer(lines, lineterminator=LINE_END).writerows(rows)
    return [line.removesuffix(LINE_END) for line in lines]


def _like_formulas(cells: Iterable[Any]) -> set[str]:
    texts = (cell for cell in set(cells) if cell and isinstance(cell, str))
    return {text for text in texts if text[0] in "=+-@'" or text[0].isspace()}


class Lines(NamedTuple):
    """One or more rows, ready to be copied into a CSV file."""

    content: bytes
    rows: int
    types: str
    """What CSV cannot say. For each column, NUMBER or TEXT, or one for each row if it may hold either."""

    @classmethod
    def of(cls, columns: Sequence[Column], rows: Sequence[Row]) -> "Lines":
        content = _BETWEEN_LINES.join(map(str.encode, csv_lines(columns, rows)))
        types = [_DECLARED.get(column.holds) or _types(rows, place) for place, column in enumerate(columns)]
        return cls(content, len(rows), " ".join(types))

    def between(self, start: bytes, end: bytes) -> bytes:
        """Every line, each with this start and this end."""
        return b"".join((start, self.content.replace(_BETWEEN_LINES, end + start), end))

    def by_column(self) -> Iterator[tuple[str, list[str]]]:
        """Each column's types and fields. `as_typed` turns a field into its cell's text."""
        text = self.content.replace(_BETWEEN_LINES, b",").decode()
        fields = _FIELD.findall(f"{text},") if '"' in text else text.split(",")
        types = self.types.split()
        return ((each, fields[place :: len(types)]) for place, each in enumerate(types))


def _types(rows: Sequence[Row], place: int) -> str:
    return "".join(NUMBER if isinstance(row[place], Number) else TEXT for row in rows)


def as_typed(field: str, column: Column) -> str:
    text = field[1:-1].replace('""', '"') if field.startswith('"') else field
    return text.removeprefix("'") if column.free_text else text
