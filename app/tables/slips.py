"""What typing, pasting and spreadsheets leave in a table that someone made by hand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from unicodedata import normalize

from ..errors import InputError
from ..wording import column_name
from .header import Record

# What R and other programs write for an empty cell. Lower case is left alone, since "na" may be a word.
MISSING = ("NA", "N/A", "#N/A", "NaN", "NULL")
_FORMULA_ERROR = re.compile(r"#(?:[A-ZÄÖÜ¡¿/]+0?[!?]|N/A|NV)|Err:\d{3}")
# Spaces without width beside a word, as pasted from the web, and a workbook's carriage return.
_INVISIBLE = re.compile(r"(?<!\S)[\u200b\u2060\ufeff]+|[\u200b\u2060\ufeff]+(?!\S)|_x000D_")


def tidied(name: str, records: Iterable[Record]) -> Iterator[Record]:
    """With one spelling for text that looks the same, and without a header that was pasted in again."""
    for line, typed in records:
        tidy = (
            (column, normalize("NFC", _INVISIBLE.sub("", cell)).strip()) for column, cell in typed.items()
        )
        cells = {column: cell for column, cell in tidy if cell}
        for column, cell in cells.items():
            if _FORMULA_ERROR.fullmatch(cell):
                raise InputError(f"{name}, line {line}: {column} is {cell}, a formula's error. Correct it.")
        is_header = len(cells) > 1 and all(column_name(cell) == column for column, cell in cells.items())
        if cells and not is_header:
            yield Record(line, cells)


def plain_spelling(cell: str) -> str:
    """Equal for texts that differ only by a slip."""
    return normalize("NFKC", cell).casefold().rstrip(".")


def plain_level(cell: str) -> str:
    """Likewise for a tag, in which "2.0" is "2"."""
    return plain_spelling(re.sub(r"^(\d+)[.,]0$", r"\1", cell))


def nearly(column: str, cell: str, first: str) -> str:
    return f"{column} '{cell}' is nearly '{first}'. Spell them alike, or further apart."


def check_levels(name: str, records: Sequence[Record], columns: Iterable[str]) -> None:
    """A slip such as "Animal" for "animal" would silently make another level."""
    for column in columns:
        spellings: dict[str, str] = {}
        for line, cells in records:
            if not (cell := cells.get(column)):
                continue
            if (first := spellings.setdefault(plain_level(cell), cell)) != cell:
                raise InputError(f"{name}, line {line}: {nearly(column, cell, first)}")
