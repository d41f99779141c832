"""What a sheet shows but its cells do not hold, which openpyxl's streaming reader passes over."""

import re
from collections.abc import Iterator

from .header import Rows, Unreadable

_MERGED = re.compile(rb'<mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
# A script saves a formula without its result. Empty text, which is a result, has the type `str`.
_NO_RESULT = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"(?: [st]="(?!str)\w*")*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def as_shown(name: str, xml: bytes, rows: Rows) -> Rows:
    """A cell merged down over several rows belongs to each, since an empty one has its own meaning."""
    without_result = {int(line): column.decode() for column, line in _NO_RESULT.findall(xml)}
    last_lines = {(first, place): last for place, first, last in _merged(xml)}
    carried: dict[int, tuple[str, int]] = {}
    for line, held in rows:
        if column := without_result.get(line):
            problem = f"{name}: the formula in {column}{line} was saved without its result."
            yield line, Unreadable([f"{problem} Open the workbook in a spreadsheet program, and save it."])
            continue
        carried = {place: (cell, last) for place, (cell, last) in carried.items() if line <= last}
        cells = [*held, *[""] * (max(carried, default=-1) + 1 - len(held))]
        is_blank = not any(held)
        for place, cell in enumerate(cells):
            if place in carried and not is_blank:
                cells[place] = carried[place][0]
            elif last := last_lines.get((line, place)):
                carried[place] = cell, last
        yield line, cells


def _merged(xml: bytes) -> Iterator[tuple[int, int, int]]:
    """Each merged cell's first column, from 0, and its first and last lines."""
    from openpyxl.utils import column_index_from_string

    for column, first, last in _MERGED.findall(xml):
        yield column_index_from_string(column.decode()) - 1, int(first), int(last)
