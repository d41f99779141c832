"""The one reader of users' tables: CSV or xlsx as people save them, alone or inside an export."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NoReturn

import polars as pl

from .errors import InputError
from .files import read_bytes

MOST_MEGABYTES = 500
_MOST_TITLE_LINES = 50
_ROWS_AT_ONCE = 20_000
_YES, _NO = ["1", "1.0", "true", "yes", "y"], ["0", "0.0", "false", "no", "n"]
_MISSING = ["na", "n/a", "#n/a", "nan", "null"]
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError)

Rows = Iterator[tuple[int, Sequence[str]]]
Layouts = Sequence[Collection[str]]


@dataclass(frozen=True)
class Table:
    """Cells as trimmed text, null where empty, under headers in snake case; `lines` has each row's line.

    The typed readers name the file, line and column of the first cell that will not do. With
    `required=False` they allow empty cells, and read a column that is absent as empty.
    """

    name: str
    frame: pl.DataFrame
    lines: pl.Series

    def has(self, *columns: str) -> bool:
        return set(columns) <= set(self.frame.columns)

    def where(self, keep: pl.Series) -> "Table":
        return Table(self.name, self.frame.filter(keep), self.lines.filter(keep))

    def fail(self, row: int, problem: str) -> NoReturn:
        raise InputError(f"{self.name}, line {self.lines[row]}: {problem}")

    def texts(self, column: str, required: bool = True) -> pl.Series:
        if not self.has(column):
            if required:
                raise InputError(f"{self.name} has no column '{column}'.")
            return pl.Series(column, [None] * self.frame.height, pl.String)
        cells = self.frame[column]
        if required and cells.has_nulls():
            self.fail(cells.is_null().arg_true()[0], f"{column} is empty.")
        return cells

    def numbers(
        self, column: str, low: float = -1e15, high: float = 1e15, required: bool = True
    ) -> pl.Series:
        """Takes decimal commas, a dollar sign, and percentages where the number is a share of 1."""
        cells = self._values(column, required).str.strip_chars("$ ").str.replace("\u2212", "-")
        grouped = cells.str.contains(r"^-?[1-9]\d{0,2},\d{3}$")
        if high >= 1000 and grouped.sum() == cells.str.contains(",").sum():
            self._refuse(column, grouped, "written so that the comma cannot be read as thousands")
        values = cells.str.replace(",", ".").str.strip_chars_end("% ").cast(pl.Float64, strict=False)
        if high == 1:
            values = (values / 100).zip_with(cells.str.ends_with("%").fill_null(False), values)
        limits = "" if high >= 1e15 else f" from {low:g} to {high:g}"
        usable = values.is_between(low, high).fill_null(False)
        self._refuse(column, cells.is_not_null() & ~usable, f"a number{limits}")
        return values

    def integers(self, column: str, low: int = 1, high: int = 10**9, required: bool = True) -> pl.Series:
        cells = self._values(column, required)
        values = cells.str.replace(r",0{1,2}$", "").cast(pl.Float64, strict=False)
        usable = (values.is_between(low, high) & (values == values.floor())).fill_null(False)
        limit = "" if high >= 10**9 else f" to {high}"
        self._refuse(column, cells.is_not_null() & ~usable, f"a whole number from {low}{limit}")
        return values.cast(pl.Int64)

    def integer_lists(self, column: str, required: bool = True) -> pl.Series:
        cells = self._values(column, required)
        usable = cells.str.contains(r"^[\[(]?0*[1-9][0-9]{0,8}([\s,;]+0*[1-9][0-9]{0,8})*[\])]?$")
        self._refuse(column, ~usable, "pair numbers separated by spaces")
        return cells.str.extract_all(r"[0-9]+").cast(pl.List(pl.Int64))

    def flags(self, column: str, required: bool = True) -> pl.Series:
        cells = self._values(column, required).str.to_lowercase().str.replace(",", ".")
        self._refuse(column, ~cells.is_in(_YES + _NO), "1 or 0")
        return cells.is_in(_YES)

    def _values(self, column: str, required: bool) -> pl.Series:
        cells = self.texts(column, required)
        return cells if required else cells.set(cells.str.to_lowercase().is_in(_MISSING), None)

    def _refuse(self, column: str, wrong: pl.Series, wanted: str) -> None:
        if wrong.any():
            row = wrong.arg_true()[0]
            self.fail(row, f"{column} must be {wanted}, not '{self.frame[column][row][:60]}'.")


def read_table(path: Path, *layouts: Collection[str]) -> Table:
    """The table under the first row that names all the columns of any one of `layouts`."""
    return parse_table(str(path), read_bytes(path, MOST_MEGABYTES), *layouts)


def parse_table(name: str, content: bytes, *layouts: Collection[str]) -> Table:
    if zipfile.is_zipfile(io.BytesIO(content)):
        return _find_table(name, _sheets(name, content).values(), layouts)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: this is not UTF-8. Save it as CSV UTF-8 or xlsx.") from None
    return _find_table(name, (_csv_rows(name, text, separator) for separator in ",;\t"), layouts)


def tables_in(path: Path) -> dict[str, Callable[..., Table]]:
    """A reader, taking layouts, for each table of a folder, zip or workbook. Empty for any other file.

    The keys are the names of the files or sheets in lower case, without their endings.
    """
    if path.is_dir():
        files = [file for file in sorted(path.iterdir(), reverse=True) if _is_table(file.name)]
        return {file.stem.lower(): partial(read_table, file) for file in files}
    if not zipfile.is_zipfile(path):
        return {}
    content = read_bytes(path, MOST_MEGABYTES)
    archive = _archive(str(path), content)
    if "xl/workbook.xml" in archive.namelist():
        return {
            title.lower(): partial(_read_sheet, f"{path}, sheet {title}", rows)
            for title, rows in _sheets(str(path), content).items()
        }
    members = sorted((name for name in archive.namelist() if _is_table(name)), reverse=True)
    members.sort(key=lambda name: -name.count("/"))
    return {PurePosixPath(name).stem.lower(): partial(_read_member, path, archive, name) for name in members}


def _is_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".xlsx"))


def _read_sheet(name: str, rows: Rows, *layouts: Collection[str]) -> Table:
    return _find_table(name, [rows], layouts)


def _read_member(path: Path, archive: zipfile.ZipFile, name: str, *layouts: Collection[str]) -> Table:
    try:
        return parse_table(f"{path}/{name}", archive.read(name), *layouts)
    except _BROKEN_ZIP as error:
        raise InputError(f"{path}/{name} cannot be unpacked: {error}.") from None


def _archive(name: str, content: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except _BROKEN_ZIP as error:
        raise InputError(f"{name} cannot be unpacked: {error}.") from None
    if sum(member.file_size for member in archive.infolist()) > MOST_MEGABYTES * 1_000_000:
        raise InputError(f"{name} unpacks to more than the limit of {MOST_MEGABYTES} MB.")
    return archive


def _sheets(name: str, content: bytes) -> dict[str, Rows]:
    import openpyxl

    _archive(name, content)
    unreadable = InputError(f"{name} is not a readable xlsx workbook. Save it again as xlsx or CSV.")

    # openpyxl raises whatever its XML and zip readers raise.
    def rows(title: str) -> Rows:
        try:
            sheet = workbook[title]
            sheet.reset_dimensions()
            for line, cells in enumerate(sheet.iter_rows(values_only=True), 1):
                yield line, ["" if cell is None else str(cell) for cell in cells]
        except Exception:
            raise unreadable from None

    try:
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except Exception:
        raise unreadable from None
    return {sheet.title: rows(sheet.title) for sheet in workbook.worksheets}


def _csv_rows(name: str, text: str, separator: str) -> Rows:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # Not raised, since a title may hold any quotation marks, and the separator may be the wrong one.
            yield line, _Unreadable([f"{name}, line {line}: {error}. Check the quotation marks."])


class _Unreadable(list[str]):
    """In the place of a row's cells, the reason why it has none."""


def _snake_case(header: str) -> str:
    return re.sub(r"[\W_]+", "_", header).strip("_").lower()


def _find_table(name: str, readings: Iterable[Rows], layouts: Layouts) -> Table:
    """Each reading is the file under one separator, or one sheet."""
    nearest: tuple[float, int, list[str]] = (0, 1, [])
    for rows in readings:
        for line, cells in islice(rows, _MOST_TITLE_LINES):
            header = [_snake_case(cell) for cell in cells]
            for layout in layouts:
                missing = [column for column in layout if column not in header]
                if not missing:
                    return _table_under(name, line, header, rows)
                if (found := 1 - len(missing) / len(layout)) > nearest[0]:
                    nearest = found, line, missing
    if missing := nearest[2]:
        names = " or ".join(f"'{column}'" for column in missing)
        raise InputError(f"{name}, line {nearest[1]}: the header has no column {names}.")
    wanted = "; or ".join(", ".join(layout) for layout in layouts)
    raise InputError(f"{name} has no header row with the columns {wanted}.")


def _table_under(name: str, header_line: int, header: list[str], rows: Rows) -> Table:
    named = [column for column in header if column]
    if repeated := next((column for column, times in Counter(named).items() if times > 1), None):
        raise InputError(f"{name}, line {header_line}: there are two columns called '{repeated}'.")
    positions = [position for position, column in enumerate(header) if column]
    width, lines = len(header), []

    def cells_of(line: int, cells: Sequence[str]) -> Sequence[str]:
        if isinstance(cells, _Unreadable):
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
