"""The rows of a CSV file or a sheet, and the tables of a folder, zip or workbook."""

import csv
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..files import as_text, read_bytes
from ..wording import suggestion
from ..zips import BROKEN_ZIP, packed_files
from .as_shown import as_shown
from .cells import Table
from .header import Found, Layouts, MissingColumnsError, Record, Rows, Unreadable, Wanted, find_table
from .plain_csv import SEPARATORS, read_plain
from .slips import tidied

Reader = Callable[..., Table]

MOST_MEGABYTES = 500


def read_table(path: Path, *layouts: Collection[str], wanted: Wanted = bool) -> Table:
    """The table under the first row that names all the columns of any one of `layouts`.

    Only the `wanted` columns are read. In a plain CSV file, only they count towards the limit on size.
    """
    with suppress(OSError):  # `read_bytes` says why.
        if path.is_file():  # A pipe can be read only once.
            with path.open("rb") as file:
                if table := read_plain(str(path), file, layouts, wanted, _share_allowed(path.stat().st_size)):
                    return table
    return parse_table(str(path), read_bytes(path, MOST_MEGABYTES), *layouts, wanted=wanted)


def parse_table(name: str, content: bytes, *layouts: Collection[str], wanted: Wanted = bool) -> Table:
    return Table.of(_find(name, content, layouts), wanted)


def _share_allowed(size: int) -> float:
    return MOST_MEGABYTES * 1_000_000 / max(size, 1)


def parse_records(
    name: str, content: bytes, *layouts: Collection[str], sheet: str | None = None
) -> Iterator[Record]:
    """The same table a row at a time, as plain text. It suits a small one that was made by hand,
    and needs no Polars.

    `sheet` names one of a workbook's, in any letter case.

    >>> list(parse_records("a.csv", b"Title\\nName;Size\\n ball ;", ["name"]))
    [Record(line=3, cells={'name': 'ball'})]
    """
    if sheet is None:
        return tidied(name, _find(name, content, layouts, by_hand=True).records())
    if not is_workbook(content):
        raise InputError(f"{name} is not a workbook, so it has no sheet '{sheet}'.")
    sheets = {title.lower(): rows for title, rows in _sheets(name, content, by_hand=True).items()}
    if sheet.lower() not in sheets:
        raise InputError(f"{name} has no sheet '{sheet}'. {suggestion(sheet, sheets)}")
    found = find_table(f"{name}, sheet {sheet}", [sheets[sheet.lower()]()], layouts)
    return tidied(found.name, found.records())


def is_workbook(content: bytes) -> bool:
    return zipfile.is_zipfile(io.BytesIO(content))


def _find(name: str, content: bytes, layouts: Layouts, by_hand: bool = False) -> Found:
    if is_workbook(content):
        return _only_sheet(name, _sheets(name, content, by_hand), layouts)
    as_text(name, content, "Save it as CSV UTF-8 or xlsx.")
    return find_table(name, (_csv_rows(name, content, separator) for separator in SEPARATORS), layouts)


def tables_in(path: Path) -> dict[str, Reader]:
    """A reader, taking layouts, for each table of a folder, zip or workbook. Empty for any other file.

    The keys are the names of the files or sheets in lower case, without their endings. In a Psych-DS
    data set they are the names of the tasks.
    """
    if path.is_dir():
        files = sorted([*path.iterdir(), *path.glob("data/study-*_data.csv")])
        return _by_title(
            path,
            [(PurePosixPath(file.relative_to(path).as_posix()), partial(read_table, file)) for file in files],
        )
    if not zipfile.is_zipfile(path):
        return {}
    content = read_bytes(path, MOST_MEGABYTES)
    archive = _archive(str(path), content)
    if "xl/workbook.xml" in archive.namelist():
        return {
            title.lower(): partial(_read_sheet, f"{path}, sheet {title}", rows)
            for title, rows in _sheets(str(path), content).items()
        }
    return _by_title(
        path,
        [
            (file, partial(_read_member, f"{path}/{file}", archive, member))
            for file, member in packed_files(archive)
        ],
    )


def _by_title(source: Path, files: Sequence[tuple[PurePosixPath, Reader]]) -> dict[str, Reader]:
    """Of tables with one title, the one nearest the top. A folder of older copies is passed over whole."""
    tables = [(file, read) for file, read in files if file.suffix.lower() in (".csv", ".tsv", ".xlsx")]
    top: dict[str, int] = {}
    for file, _ in sorted(tables, key=lambda table: len(table[0].parts)):
        top.setdefault(_title(file), len(file.parts))
    copies = {file.parent for file, _ in tables if len(file.parts) > top[_title(file)]}
    namesakes: dict[str, list[tuple[PurePosixPath, Reader]]] = defaultdict(list)
    for file, read in tables:
        if file.parent not in copies:
            namesakes[_title(file)].append((file, read))
    return {title: partial(_read_the_only, source, found) for title, found in namesakes.items()}


def _title(file: PurePosixPath) -> str:
    return re.sub(r"^study-\w+_task-(\w+)_data$", r"\1", file.stem.lower())


def _read_the_only(
    source: Path, found: list[tuple[PurePosixPath, Reader]], *layouts: Collection[str], wanted: Wanted = bool
) -> Table:
    (file, read), *others = found
    if others:
        raise InputError(f"{source} holds both {file} and {others[0][0]}. Keep only the one that is meant.")
    return read(*layouts, wanted=wanted)


def _only_sheet(name: str, sheets: dict[str, Callable[[], Rows]], layouts: Layouts) -> Found:
    """The first sheet with a layout's columns. A second just like it may hold the rest of the data."""
    first = find_table(name, (rows() for rows in sheets.values()), layouts)
    columns, alike = [column for column in first.header if column], []
    if len(sheets) > 1:
        for title, rows in sheets.items():
            with suppress(MissingColumnsError):
                if next(find_table(f"{name}, sheet {title}", [rows()], [columns]).records(), None):
                    alike.append(title)
    if len(alike) > 1:
        raise InputError(
            f"{name} has the same columns on the sheets '{alike[0]}' and '{alike[1]}'. "
            "Put all the rows on one sheet, or remove the sheet that is not meant."
        )
    return first


def _read_sheet(
    name: str, rows: Callable[[], Rows], *layouts: Collection[str], wanted: Wanted = bool
) -> Table:
    return Table.of(find_table(name, [rows()], layouts), wanted)


def _read_member(
    name: str,
    archive: zipfile.ZipFile,
    member: zipfile.ZipInfo,
    *layouts: Collection[str],
    wanted: Wanted = bool,
) -> Table:
    try:
        with archive.open(member) as file:
            if table := read_plain(name, file, layouts, wanted, _share_allowed(member.file_size)):
                return table
        check_unpacked_size(name, [member])
        return parse_table(name, archive.read(member), *layouts, wanted=wanted)
    except BROKEN_ZIP as error:
        raise InputError(f"{name} cannot be unpacked: {error}.") from None


def _archive(name: str, content: bytes) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(content))
    except BROKEN_ZIP as error:
        raise InputError(f"{name} cannot be unpacked: {error}.") from None


def check_unpacked_size(name: str, members: Iterable[zipfile.ZipInfo]) -> None:
    if sum(member.file_size for member in members) > MOST_MEGABYTES * 1_000_000:
        raise InputError(f"{name} unpacks to more than the limit of {MOST_MEGABYTES} MB.")


def _sheets(name: str, content: bytes, by_hand: bool = False) -> dict[str, Callable[[], Rows]]:
    from openpyxl.reader.excel import ExcelReader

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

    def shown_rows(title: str) -> Rows:
        try:
            xml = reader.archive.read(files[title])
        except BROKEN_ZIP:
            raise unreadable from None
        return as_shown(name, xml, rows(title))

    try:
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
        reader.read()
        workbook, files = reader.wb, {sheet.name: file.target for sheet, file in reader.parser.find_sheets()}
    except Exception:
        raise unreadable from None
    return {
        sheet.title: partial(shown_rows if by_hand else rows, sheet.title) for sheet in workbook.worksheets
    }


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
