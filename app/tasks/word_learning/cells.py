"""What may be written in a list of words or objects: names, ranges, `new`, and references to choices."""

import re
from typing import Annotated, Any, Literal, NamedTuple
from unicodedata import normalize

from pydantic import BeforeValidator

from ...orders.limits import MOST_PAIRS

NEW, NONE = "new", "none"
# Exports give these their own meanings.
_RESERVED = re.compile(r"none|unknown|new(-(word-)?\d+)?", re.IGNORECASE)
_NAME = re.compile(r'[^\W_][^\s():;,"=\[\]{}|\x00-\x1f]{0,63}(?<!\.)')
_REFERENCE = re.compile(r"(chosen|unchosen)\((.+)\)", re.IGNORECASE)
_RANGE = re.compile(r"([0-9]{1,9})[-\N{EN DASH}]([0-9]{1,9})")
_PAIR_NUMBER = re.compile(r"([0-9]{1,9})(\.0)?")
# As East Asian keyboards type digits, letters and brackets.
_FULL_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F)}
# As spreadsheets shorten them in English, French, German, Spanish, Italian, Portuguese and Dutch.
_MONTH = (
    "(?i:jan|janv|ene|gen|feb|fev|févr|mar|mars|mär|mrz|mrt|apr|avr|abr|may|mai|mag|mei|jun|juin|giu|jul|juil|"
    r"lug|aug|août|ago|sep|sept|set|oct|okt|ott|out|nov|dec|déc|dez|dic)\.?"
)
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\d{1,2}[/.]\d{1,2}[/.]\d{2,4}\b|\d{1,2}/\d{1,2}$|\d{1,2}月\d{1,2}日"
    rf"|\d{{1,2}}(?:-|/|\. ?){_MONTH}$|(?=[A-Z]){_MONTH}[- ]\d\d$"
)


class Entry(NamedTuple):
    """One member of a list: `dog`, `dog:3`, `new`, `chosen(mip)` or `unchosen(mip)`."""

    form: Literal["name", "new", "chosen", "unchosen"]
    name: str = ""
    """Of the word or object or, in a reference, of the word that the choice was for."""
    variant: str = ""
    """The talker or exemplar, if one is asked for."""

    @property
    def is_reference(self) -> bool:
        return self.form in ("chosen", "unchosen")

    def __str__(self) -> str:
        if self.is_reference:
            return f"{self.form}({self.name})"
        return f"{self.name}:{self.variant}" if self.variant else self.name or NEW


def read_entries(cell: str) -> tuple[Entry, ...]:
    """Raises ValueError, with a sentence that gives the fix.

    >>> [str(entry) for entry in read_entries("1-2, dog:3 Chosen (mip)")]
    ['1', '2', 'dog:3', 'chosen(mip)']
    """
    if _DATE.match(cell):
        fix = "Format the column as text, and type it again."
        raise ValueError(f"'{cell[:20]}' is a date, as a spreadsheet makes of a range such as 1-6. {fix}")
    tidy = re.sub(
        r" \)", ")", re.sub(r" ?\( ?", "(", " ".join(normalize("NFC", cell).translate(_FULL_WIDTH).split()))
    )
    entries: list[Entry] = []
    for typed in filter(None, re.split(r"[ ,;]", tidy)):
        if span := _RANGE.fullmatch(typed):
            first, last = int(span[1]), int(span[2])
            if not 0 <= last - first < MOST_PAIRS:
                raise ValueError(f"'{typed}' is not a range that counts up through at most {MOST_PAIRS:,}.")
            entries += (Entry("name", str(number)) for number in range(first, last + 1))
        else:
            entries.append(_entry(typed))
        if len(entries) > MOST_PAIRS:
            raise ValueError(f"A list has at most {MOST_PAIRS:,} names.")
    return tuple(entries)


def _entry(typed: str) -> Entry:
    if typed.lower() == NEW:
        return Entry("new")
    if reference := _REFERENCE.fullmatch(typed):
        return Entry("chosen" if reference[1].lower() == "chosen" else "unchosen", read_name(reference[2]))
    if "(" in typed or ")" in typed:
        raise ValueError(f"'{typed[:80]}' is not understood. Write chosen(WORD) or unchosen(WORD).")
    name, _, variant = typed.partition(":")
    return Entry("name", read_name(name), variant)


def read_name(typed: Any) -> str:
    """A role's name. A pair number has one spelling, however a spreadsheet wrote it."""
    name = normalize("NFC", str(typed))
    if number := _PAIR_NUMBER.fullmatch(name):
        return str(int(number[1]))
    if _RESERVED.fullmatch(name):
        raise ValueError(f"'{name}' has a meaning of its own, and cannot be a name. Choose another.")
    if not _NAME.fullmatch(name):
        fix = "Start with a letter or digit, and use up to 64 characters, with no brackets or final stop."
        raise ValueError(f"'{name[:80]}' cannot be a name. {fix}")
    return name


def _read_names(typed: Any) -> tuple[str, ...]:
    parts = typed if isinstance(typed, list | tuple) else [typed]
    if not all(type(part) in (str, int) for part in parts):
        raise ValueError('Give names in quotes, as in "mip tove" or "1-6".')
    entries = read_entries(" ".join(map(str, parts)))
    for entry in entries:
        if entry.form != "name" or entry.variant:
            raise ValueError(f"'{entry}' belongs in a trial table. Give plain names here.")
    names = tuple(entry.name for entry in entries)
    if len(set(names)) < len(names):
        raise ValueError("A name is listed twice.")
    return names


RoleName = Annotated[str, BeforeValidator(read_name)]
RoleNames = Annotated[tuple[str, ...], BeforeValidator(_read_names)]
"""A list of names, or one text with spaces between them."""
