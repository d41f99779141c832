"""Reading a large CSV file quickly and a block at a time, if it is as plain as an export's usually is.

Plain means a header on the first line, no quotation marks, and the same number of cells on every line. Any
other file is left to the general reader, which also words every refusal.
"""

from collections.abc import Iterator
from typing import IO

from ..wording import column_name
from .cells import Table
from .header import Layouts, Wanted

SEPARATORS = ",;\t"
_BYTES_AT_ONCE = 2_000_000


def read_plain(
    name: str, file: IO[bytes], layouts: Layouts, wanted: Wanted, share_allowed: float
) -> Table | None:
    """None unless the file is plain, and no more than `share_allowed` of its columns are to be read."""
    import polars as pl

    first_line = file.readline(_BYTES_AT_ONCE)
    separator, header = _header(first_line, layouts)
    read = {column: position for position, column in enumerate(header) if column and wanted(column)}
    if len(header) < 2 or len(read) > share_allowed * len(header):
        return None
    parts = []
    for block in _blocks(file, first_line):
        if not _is_plain(block, separator, len(header)):
            return None
        try:
            cells = pl.read_csv(
                block, separator=separator, columns=list(read.values()), infer_schema=False, quote_char=None
            )
        except (pl.exceptions.PolarsError, OSError):
            return None
        cells.columns = list(read)
        parts.append(Table.trimmed(cells))
    frame = pl.concat(parts, rechunk=False)
    return Table.without_blank_rows(name, frame, pl.int_range(2, frame.height + 2, eager=True))


def _header(line: bytes, layouts: Layouts) -> tuple[str, list[str]]:
    """The separator and the columns. There are none unless this line has a layout's, each once."""
    for separator in SEPARATORS:
        header = [column_name(cell) for cell in line.decode("utf-8-sig", "replace").split(separator)]
        named = [column for column in header if column]
        if len(set(named)) == len(named) and any(set(layout) <= set(named) for layout in layouts):
            return separator, header
    return "", []


def _blocks(file: IO[bytes], first_line: bytes) -> Iterator[bytes]:
    """Whole lines, under the header. Every line ends in a line feed alone."""
    while True:
        lines = file.read(_BYTES_AT_ONCE)
        block = first_line + lines + file.readline(_BYTES_AT_ONCE)
        block = block.replace(b"\r\n", b"\n") if b"\r" in block else block
        is_last = len(lines) < _BYTES_AT_ONCE
        yield block.rstrip(b"\n") + b"\n" if is_last else block
        if is_last:
            return


def _is_plain(block: bytes, separator: str, width: int) -> bool:
    ordinary = bytes(set(range(256)) - set(f'{separator}"\r\n\0'.encode()))
    punctuation, of_a_line = block.translate(None, ordinary), (separator * (width - 1) + "\n").encode()
    if not block.endswith(b"\n") or punctuation != of_a_line * (len(punctuation) // width):
        return False
    try:
        block.decode()
    except UnicodeDecodeError:
        return False
    return True
