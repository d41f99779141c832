"""Finding a table among a file's rows: its header, and the cells under it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ..errors import InputError
from ..wording import column_name, some_of

_MOST_TITLE_LINES = 50
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")

Rows = Iterator[tuple[int, Sequence[str]]]
Layouts = Sequence[Collection[str]]
Wanted = Callable[[str], bool]
"""Whether to read the column with this name."""


class Unreadable(list[str]):
    """In the place of a row's cells, the reason why it has none."""


class MissingColumnsError(InputError):
    pass


class Record(NamedTuple):
    """A row's filled cells as trimmed text, by their columns."""

    line: int
    cells: dict[str, str]


class Found(NamedTuple):
    """A table's header in snake case, and its rows, which are as wide as that and can be read once."""

    name: str
    header: list[str]
    rows: Rows

    def records(self) -> Iterator[Record]:
        """The rows that are not empty."""
        for line, cells in self.rows:
            trimmed = zip(self.header, map(str.strip, cells), strict=True)
            if filled := {column: cell for column, cell in trimmed if column and cell}:
                yield Record(line, filled)


class _Candidate(NamedTuple):
    """A row that may have been meant as the header. The likeliest has most of a layout, then most cells."""

    share_found: float = 0
    width: int = 0
    line: int = 1
    missing: Sequence[str] = ()
    headings: Sequence[str] = ()


def find_table(name: str, readings: Iterable[Rows], layouts: Layouts) -> Found:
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
                    return _with_titles_checked(_under(name, line, header, rows), above)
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


def _with_titles_checked(found: Found, above: list[tuple[int, Sequence[str]]]) -> Found:
    """Sorting a sheet together with its header leaves rows above it, with numbers in the same columns."""
    if not above or not (first := next(found.records(), None)):
        return found
    in_order = [first.cells.get(column, "") for column in found.header]
    numbers = [bool(_NUMBER.fullmatch(cell)) for cell in in_order]
    for line, cells in above:
        if any(numbers) and numbers == [bool(_NUMBER.fullmatch(cell.strip())) for cell in cells]:
            raise InputError(f"{found.name}, line {line}: this row is above the header. Move the header up.")
    return found._replace(rows=chain([(first.line, in_order)], found.rows))


def _under(name: str, header_line: int, header: list[str], rows: Rows) -> Found:
    named = [column for column in header if column]
    if repeated := next((column for column, times in Counter(named).items() if times > 1), None):
        raise InputError(f"{name}, line {header_line}: there are two columns called '{repeated}'.")
    return Found(name, header, _of_width(name, len(header), rows))


def _of_width(name: str, width: int, rows: Rows) -> Rows:
    for line, cells in rows:
        if isinstance(cells, Unreadable):
            raise InputError(cells[0])
        if len(cells) == width:
            yield line, cells
        elif any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"{name}, line {line}: there are {len(cells)} cells under {width} headings. "
                "Put quotation marks around a cell that holds the separator."
            )
        else:
            yield line, [*cells[:width], *[""] * (width - len(cells))]
