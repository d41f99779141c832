"""Finding a table among a file's rows: its header, and the cells under it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import polars as pl

from ..errors import InputError
from ..wording import column_name, some_of
from .cells import Table

_MOST_TITLE_LINES = 50
# Few enough that they are gone before the garbage collector looks at them twice.
_ROWS_AT_ONCE = 1000
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")

Rows = Iterator[tuple[int, Sequence[str]]]
Layouts = Sequence[Collection[str]]


class Unreadable(list[str]):
    """In the place of a row's cells, the reason why it has none."""


class MissingColumnsError(InputError):
    pass


class _Candidate(NamedTuple):
    """A row that may have been meant as the header. The likeliest has most of a layout, then most cells."""

    share_found: float = 0
    width: int = 0
    line: int = 1
    missing: Sequence[str] = ()
    headings: Sequence[str] = ()


def find_table(name: str, readings: Iterable[Rows], layouts: Layouts) -> Table:
    """Each reading is the file under one separator, or one sheet."""
    nearest = _Candidate()
    for rows in readings:
        above: list[tuple[int, Sequence[str]]] = []
        for line, cells in islice(rows, _MOST_TITLE_LINES):
            header = [column_name(cell) for cell in cells]
            headings = [] if isinstance(cells, Unreadable) else [c.strip()[:40] for c in cells if c.strip()]
            for layout in layouts:
                missing = [column for column in layout if column not in header]
                if not missing:
                    table = _table_under(name, line, header, rows)
                    _check_titles(table, header, above)
                    return table
                candidate = _Candidate(1 - len(missing) / len(layout), len(headings), line, missing, headings)
                if candidate[:2] > nearest[:2]:
                    nearest = candidate
            above.append((line, cells))
    if nearest.share_found:
        names = " or ".join(f"'{column}'" for column in nearest.missing)
        problem = f"{name}, line {nearest.line}: the header has no column {names}. It has"
    else:
        wanted = "; or ".join(dict.fromkeys(", ".join(layout) for layout in layouts))
        problem = f"{name} has no header row with the columns {wanted}. Line {nearest.line} has"
    raise MissingColumnsError(f"{problem}: {some_of(nearest.headings, 40) or 'nothing'}.")


def _check_titles(table: Table, header: list[str], above: list[tuple[int, Sequence[str]]]) -> None:
    """Sorting a sheet together with its header leaves rows above it, with numbers in the same columns."""
    for line, cells in above if table.frame.height else ():
        if len(cells) == len(header):
            first = table.frame.row(0, named=True)
            own = [bool(_NUMBER.fullmatch(cell.strip())) for cell in cells]
            if any(own) and own == [bool(_NUMBER.fullmatch(first.get(column) or "")) for column in header]:
                raise InputError(
                    f"{table.name}, line {line}: this row is above the header. Move the header up."
                )


def _table_under(name: str, header_line: int, header: list[str], rows: Rows) -> Table:
    named = [column for column in header if column]
    if repeated := next((column for column, times in Counter(named).items() if times > 1), None):
        raise InputError(f"{name}, line {header_line}: there are two columns called '{repeated}'.")
    positions = [position for position, column in enumerate(header) if column]
    width, lines = len(header), []

    def cells_of(line: int, cells: Sequence[str]) -> Sequence[str]:
        if isinstance(cells, Unreadable):
            raise InputError(cells[0])
        lines.append(line)
        if len(cells) == width:
            return cells
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"{name}, line {line}: there are {len(cells)} cells under {width} headings. "
                "Put quotation marks around a cell that holds the separator."
            )
        return [*cells[:width], *[""] * (width - len(cells))]

    parts = [pl.DataFrame(schema=dict.fromkeys(named, pl.String))]
    while block := [cells_of(*row) for row in islice(rows, _ROWS_AT_ONCE)]:
        columns = list(zip(*block, strict=True))
        parts.append(pl.DataFrame([pl.Series(header[at], columns[at], pl.String) for at in positions]))
    frame = pl.concat(parts, rechunk=True).select(pl.all().str.strip_chars().replace("", None))
    table = Table(name, frame, pl.Series("line", lines, pl.Int64))
    return table.where(frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series())
