"""Rows as a worksheet's XML, in which text is exactly as typed and never a formula.

XlsxWriter takes a call or two for each cell, and several times as long as all the rest of an export. Here a
column's distinct values are each written once.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import repeat

from ..store.csv_lines import NUMBER, Lines, as_typed
from ..tasks.base import Column, Row

CHARACTERS_IN_A_CELL = 32_767
# Cells have no addresses, so an empty one must keep its place.
_EMPTY = "<c/>"
# What XML forbids or would alter, and an underscore that could be read as the start of an escape.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def cells_of_row(row: Row) -> str:
    return "".join(_text(cell or "") if isinstance(cell, str | None) else _number(str(cell)) for cell in row)


def cells_of_lines(start: Row, lines: Lines, columns: Sequence[Column], end: Row) -> Iterator[str]:
    """Each line's cells, between the same first and last cells."""
    own = [_column(column, *typed) for column, typed in zip(columns, lines.by_column(), strict=True)]
    return map("".join, zip(repeat(cells_of_row(start), lines.rows), *own, repeat(cells_of_row(end))))


def _column(column: Column, types: str, fields: list[str]) -> Iterable[str]:
    def cell(letter: str, field: str) -> str:
        return _number(field) if letter == NUMBER else _text(as_typed(field, column))

    if len(types) > 1:
        return map(cell, types, fields)
    return map({field: cell(types, field) for field in set(fields)}.__getitem__, fields)


def _number(written: str) -> str:
    if not written:
        return _EMPTY
    try:
        # Excel would keep only 15 digits of a larger one.
        fits = abs(float(written)) < 1e15
    except ValueError:
        fits = False
    return f"<c><v>{written}</v></c>" if fits else _text(written)


def _text(text: str) -> str:
    if not text:
        return _EMPTY
    text = text[:CHARACTERS_IN_A_CELL]
    opening = "<t>" if text == text.strip() else '<t xml:space="preserve">'
    text = escape(_TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text), quote=False)
    return f'<c t="inlineStr"><is>{opening}{text}</t></is></c>'
