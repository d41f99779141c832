"""The rows of a CSV file or a sheet, and the tables of a folder, zip or workbook."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..files import as_text, read_bytes
from .cells import Table
from .header import Rows, Unreadable, find_table

MOST_MEGABYTES = 500
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError)


def read_table(path: Path, *layouts: Collection[str]) -> Table:
    """The table under the first row that names all the columns of any one of `layouts`."""
    return parse_table(str(path), read_bytes(path, MOST_MEGABYTES), *layouts)


def parse_table(name: str, content: bytes, *layouts: Collection[str]) -> Table:
    if zipfile.is_zipfile(io.BytesIO(content)):
        return find_table(name, _sheets(name, content).values(), layouts)
    as_text(name, content, "Save it as CSV UTF-8 or xlsx.")
    return find_table(name, (_csv_rows(name, content, separator) for separator in ",;\t"), layouts)


def tables_in(path: Path) -> dict[str, Callable[..., Table]]:
    """A reader, taking layouts, for each table of a folder, zip or workbook. Empty for any other file.

    The keys are the names of the files or sheets in lower case, without their endings. In a Psych-DS
    data set they are the names of the tasks.
    """
    if path.is_dir():
        files = [*path.glob("data/study-*_data.csv"), *sorted(path.iterdir(), reverse=True)]
        return {_title(file.name): partial(read_table, file) for file in files if _is_table(file.name)}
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
    return {_title(name): partial(_read_member, path, archive, name) for name in members}


def _title(file: str) -> str:
    return re.sub(r"^study-\w+_task-(\w+)_data$", r"\1", PurePosixPath(file).stem.lower())


def _is_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".xlsx"))


def _read_sheet(name: str, rows: Rows, *layouts: Collection[str]) -> Table:
    return find_table(name, [rows], layouts)


def _read_member(path: Path, archive: zipfile.ZipFile, name: str, *layouts: Collection[str]) -> Table:
    check_unpacked_size(f"{path}/{name}", [archive.getinfo(name)])
    try:
        return parse_table(f"{path}/{name}", archive.read(name), *layouts)
    except _BROKEN_ZIP as error:
        raise InputError(f"{path}/{name} cannot be unpacked: {error}.") from None


def _archive(name: str, content: bytes) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(content))
    except _BROKEN_ZIP as error:
        raise InputError(f"{name} cannot be unpacked: {error}.") from None


def check_unpacked_size(name: str, members: Iterable[zipfile.ZipInfo]) -> None:
    if sum(member.file_size for member in members) > MOST_MEGABYTES * 1_000_000:
        raise InputError(f"{name} unpacks to more than the limit of {MOST_MEGABYTES} MB.")


def _sheets(name: str, content: bytes) -> dict[str, Rows]:
    import openpyxl

    check_unpacked_size(name, _archive(name, content).infolist())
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


def _csv_rows(name: str, content: bytes, separator: str) -> Rows:
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # Not raised, since a title may hold any quotation marks, and the separator may be the wrong one.
            yield line, Unreadable([f"{name}, line {line}: {error}. Check the quotation marks."])
