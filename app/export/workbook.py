"""A workbook for Excel. XlsxWriter makes it with only its headers, and the rows are then put in."""

import io
import re
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range

from ..tasks.base import Row
from .codebook import CONVENTIONS, questions
from .folder import study_files
from .packing import BUFFER_BYTES, zip_entry
from .sheet_rows import cells_of_lines, cells_of_row
from .tidy import TidyStudy

ROWS_IN_A_SHEET = 1_048_576
# No cut falls beside a space, which a reader would trim.
_CELL_OF_TEXT = re.compile(r".{1,30000}(?<! )(?! )")


@dataclass
class _Sheet:
    name: str
    header: Sequence[str]
    widths: Sequence[int]
    file: IO[bytes]
    """The XML of the rows below the header."""
    rows: int = 1


class _Sheets:
    """One table, which goes on in `name 2`, `name 3` and so on when a sheet is full."""

    def __init__(self, book: "_Book", name: str, header: Sequence[str], widths: Sequence[int] = ()) -> None:
        self._book, self._name, self._number = book, name, 1
        self._sheet = book.add(name, header, widths or [max(12, len(title) + 3) for title in header])

    def write_rows(self, rows: Iterable[Row]) -> None:
        self.write(map(cells_of_row, rows))

    def write(self, cells_by_row: Iterable[str]) -> None:
        waiting = list(cells_by_row)
        while waiting:
            if self._sheet.rows == ROWS_IN_A_SHEET:
                self._number += 1
                name = f"{self._name} {self._number}"
                self._sheet = self._book.add(name, self._sheet.header, self._sheet.widths)
            sheet, room = self._sheet, ROWS_IN_A_SHEET - self._sheet.rows
            fitting, waiting = waiting[:room], waiting[room:]
            rows = [f'<row r="{row}">{cells}</row>' for row, cells in enumerate(fitting, sheet.rows + 1)]
            sheet.file.write("".join(rows).encode())
            sheet.rows += len(rows)


class _Book(ExitStack):
    """Rows wait in files without names, which go even if the process is killed."""

    def __init__(self, scratch: Path | None) -> None:
        super().__init__()
        self._scratch = scratch
        self._sheets: list[_Sheet] = []

    def add(self, name: str, header: Sequence[str], widths: Sequence[int]) -> _Sheet:
        file = self.enter_context(TemporaryFile("w+b", BUFFER_BYTES, dir=self._scratch))  # noqa: SIM115
        self._sheets.append(_Sheet(name, header, widths, file))
        return self._sheets[-1]

    def save(self, stream: IO[bytes]) -> None:
        sheets = {f"xl/worksheets/sheet{number}.xml": each for number, each in enumerate(self._sheets, 1)}
        with ZipFile(self._with_only_headers()) as bare, ZipFile(stream, "w") as archive:
            for name in bare.namelist():
                if name in sheets:
                    _fill(archive, name, bare.read(name), sheets[name])
                else:
                    archive.writestr(zip_entry(name), bare.read(name))

    def _with_only_headers(self) -> io.BytesIO:
        content = io.BytesIO()
        with Workbook(content, {"in_memory": True}) as book:
            bold = book.add_format({"bold": True})
            for each in self._sheets:
                sheet = book.add_worksheet(each.name)
                sheet.freeze_panes(1, 1)
                for place, (title, width) in enumerate(zip(each.header, each.widths, strict=True)):
                    sheet.set_column(place, place, width)
                    sheet.write_string(0, place, title, bold)
        return content


def _fill(archive: ZipFile, name: str, bare: bytes, sheet: _Sheet) -> None:
    extent = f'<dimension ref="{xl_range(0, 0, sheet.rows - 1, len(sheet.header) - 1)}"/>'
    head, closing, tail = re.sub(b"<dimension [^>]*>", extent.encode(), bare).partition(b"</sheetData>")
    entry = zip_entry(name)
    entry.file_size = len(bare) + sheet.file.tell()
    sheet.file.seek(0)
    with archive.open(entry, "w") as packed:
        packed.write(head)
        shutil.copyfileobj(sheet.file, packed, BUFFER_BYTES)
        packed.write(closing + tail)


def write_workbook(tidy: TidyStudy, stream: IO[bytes], scratch: Path | None) -> Counter[str]:
    columns = {name: tidy.columns(tidy.tables[name]) for name in tidy.chosen}
    counts = Counter(dict.fromkeys(columns, 0))
    with _Book(scratch) as book:
        sheets = {name: _Sheets(book, name, [column.name for column in columns[name]]) for name in columns}
        for participant, name, lines, ending in tidy.stretches():
            sheets[name].write(cells_of_lines((participant,), lines, tidy.tables[name].columns, ending))
            counts[name] += lines.rows
        codebook = _Sheets(book, "codebook", ["table", "column", "meaning"], [14, 28, 110])
        codebook.write_rows([(None, None, CONVENTIONS)])
        for name, each in columns.items():
            codebook.write_rows([(name, None, tidy.tables[name].meaning)])
            codebook.write_rows((name, column.name, column.meaning) for column in each)
        codebook.write_rows(("answers", f"question {name}", wording) for name, wording in questions(tidy))
        _Sheets(book, "study", ["file", "text"], [34, 110]).write_rows(
            (file, part)
            for file, text in study_files(tidy, "study").items()
            if file.endswith(".json")
            for part in _CELL_OF_TEXT.findall(text)
        )
        book.save(stream)
    return counts
