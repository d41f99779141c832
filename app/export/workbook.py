"""A workbook for Excel, in which text is exactly as typed and never a formula."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from ..tasks.base import Row
from .codebook import CONVENTIONS, questions
from .folder import study_files
from .tidy import TidyStudy

ROWS_IN_A_SHEET = 1_048_576
# What XML forbids or would alter, and an underscore that could be read as the start of an escape.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
# A cell holds 32,767 characters. No cut falls beside a space, which a reader would trim.
_CELL_OF_TEXT = re.compile(r".{1,30000}(?<! )(?! )")


class _VerbatimSheet(Worksheet):  # type: ignore[misc]
    @staticmethod
    def _escape_control_characters(text: str) -> str:
        """XlsxWriter's own alters text in which two escapes overlap, such as `_x0041_x0042_`."""
        return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


class _Sheets:
    """One table, which goes on in `name 2`, `name 3` and so on when a sheet is full."""

    def __init__(self, book: Workbook, name: str, header: Sequence[str], widths: Sequence[int] = ()) -> None:
        self._book, self._name, self._header = book, name, header
        self._widths = widths or [max(12, len(title) + 3) for title in header]
        self._number = 0
        self._start_sheet()

    def _start_sheet(self) -> None:
        self._number += 1
        name = f"{self._name} {self._number}" if self._number > 1 else self._name
        self._sheet = self._book.add_worksheet(name, _VerbatimSheet)
        self._sheet.freeze_panes(1, 1)
        bold = self._book.add_format({"bold": True})
        for place, (title, width) in enumerate(zip(self._header, self._widths, strict=True)):
            self._sheet.set_column(place, place, width)
            self._sheet.write_string(0, place, title, bold)
        self._line = 1

    def write(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if self._line == ROWS_IN_A_SHEET:
                self._start_sheet()
            line, text, number = self._line, self._sheet.write_string, self._sheet.write_number
            for place, cell in enumerate(row):
                if cell is None or cell == "":
                    continue
                if isinstance(cell, str):
                    text(line, place, cell)
                elif abs(cell) >= 10**15:
                    # Excel would keep only 15 of its digits.
                    text(line, place, str(cell))
                else:
                    number(line, place, cell)
            self._line += 1


def write_workbook(tidy: TidyStudy, path: Path) -> Counter[str]:
    """Rows wait in files beside `path`, and not in memory."""
    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    columns = {name: tidy.columns(tidy.tables[name]) for name in tidy.chosen}
    sheets = {name: _Sheets(book, name, [column.name for column in each]) for name, each in columns.items()}
    counts = Counter(dict.fromkeys(sheets, 0))
    for name, rows in tidy.rows():
        sheets[name].write(rows)
        counts[name] += len(rows)
    codebook = _Sheets(book, "codebook", ["table", "column", "meaning"], [14, 28, 110])
    codebook.write([(None, None, CONVENTIONS)])
    for name, each in columns.items():
        codebook.write([(name, None, tidy.tables[name].meaning)])
        codebook.write((name, column.name, column.meaning) for column in each)
    codebook.write(("answers", f"question {name}", wording) for name, wording in questions(tidy))
    _Sheets(book, "study", ["file", "text"], [34, 110]).write(
        (file, part)
        for file, text in study_files(tidy, "study").items()
        if file.endswith(".json")
        for part in _CELL_OF_TEXT.findall(text)
    )
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None
    return counts
