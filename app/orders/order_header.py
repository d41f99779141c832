"""Read an order file's columns as its header names them."""

import csv
import re
from collections.abc import Iterable
from itertools import pairwise

from .order_text import ENTRY, EXAMPLE, REMARK, LineError, Lines, numbers_in, whole_number

_NUMBERED = r"s?[ _.-]?\d*"
# What a column holds, by its name. The first match counts.
_KINDS = {
    "trial": r"trials?[ _.]?(number|num|no|nr|index|id)?\.?|index|row|no\.?",
    "pair": rf"(pair|p){_NUMBERED}",
    "word": rf"(word|w|label|sound|audio){_NUMBERED}",
    "object": rf"(object|obj|o|referent|ref|picture|pic|image|img){_NUMBERED}",
    "foil": rf"(foil|distractor){_NUMBERED}",
    "block": r"(block|round)[ _.]?(number|num|no|nr)?",
    "condition": r"condition|cond|participant|subject|list|group|phase|(trial[ _.]?)?type",
    "note": rf"(note|comment){_NUMBERED}",
    "place": r"[a-z]|(v|x|var|col|column|pos|position|slot|item|stim)[ _.]?\d+|left|middle|cent(er|re)|right",
}
_STIMULI = ("pair", "word", "object", "foil")
_NAME_THEM = "Call the columns trial, pair1, pair2 and so on, or word1, object1 and so on, or note."

Rows = dict[int, list[str]]


def names_columns(line: str) -> bool:
    """Whether this is surely a header, and no title."""
    separator = _separator(line)
    names = [name for name in _cells(line.replace("|", separator), separator) if name]
    kinds = [_kind(name) for name in names]
    if sum(map(bool, kinds)) < 2:
        return False
    if separator != " ":
        return True
    # Spaces also part the words of titles such as 'Block A' and 'Word pairs'.
    has_codes = any(name[-1].isdigit() for name in names) or all(len(name) == 1 for name in names)
    has_trials = "trial" in kinds and (len(kinds) > 2 or "pair" in kinds)
    return all(kinds) and (has_codes or has_trials or set(kinds) == {"word", "object"})


def under_header(line_number: int, header: str, lines: Lines) -> tuple[Lines, bool]:
    """The trials without their other columns, and whether the header said what their numbers are."""
    entries = [_kind(entry) for entry in ENTRY.findall(header)]
    if entries == ["pair"]:
        return lines, True
    has_bars = "|" in header or any("|" in line for line in lines.values())
    if has_bars and names_columns(header) and {"word", "object"} <= set(entries):
        return _either_side_of_bar(line_number, header, lines), True

    separator = _separator(header)
    names = _cells(header, separator)
    if not any(separator in line for line in lines.values()):
        separator = _separator(next(iter(lines.values())))  # the header was typed in afterwards
    rows = {number: _cells(line, separator) for number, line in lines.items()}
    if not (names_columns(header) or _fits_as_header(names, rows, _separator(header) == separator != " ")):
        return lines, False
    # R writes no name over its row numbers.
    if (
        _counts_from_one(rows)
        and _kind(names[0]) != "trial"
        and {len(row) for row in rows.values()} == {len(names) + 1}
    ):
        names.insert(0, "")
    kinds = _column_kinds(line_number, names, rows)
    _refuse_second_order(names, kinds, rows)
    _refuse_miscount(names, kinds, rows)
    trials = {number: _trial(number, cells, kinds, separator) for number, cells in rows.items()}
    return trials, "place" not in kinds


def _kind(name: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, name.lower())), "")


def _separator(header: str) -> str:
    return next((mark for mark in "\t;," if mark in header), " ")


def _cells(line: str, separator: str) -> list[str]:
    text = " ".join(line.split()) if separator == " " else line
    cells = [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return cells


def _column(rows: Rows, index: int) -> Lines:
    """The cells that are not empty."""
    return {
        line: cells[index]
        for line, cells in rows.items()
        if index < len(cells) and cells[index] not in ("", "NA")
    }


def _counts_from_one(rows: Rows) -> bool:
    return [whole_number(cells[0], otherwise=0) for cells in rows.values()] == list(range(1, len(rows) + 1))


def _fits_as_header(names: list[str], rows: Rows, is_delimited: bool) -> bool:
    """Whether unfamiliar names stand one over each column."""
    if sum(map(bool, names)) < 2 or len(names) != max(map(len, rows.values())):
        return False
    return is_delimited or (_kind(names[0]) == "trial" and _counts_from_one(rows))


def _either_side_of_bar(line_number: int, header: str, lines: Lines) -> Lines:
    names = ENTRY.findall(header)
    kinds = [_kind(name) for name in names]
    if kinds[0] == "trial":
        rows = {number: ENTRY.findall(line)[:1] for number, line in lines.items()}
        _refuse_miscount(names[:1], kinds[:1], rows)
        lines = {number: ENTRY.sub("", line, count=1).lstrip(" \t|") for number, line in lines.items()}
        kinds = kinds[1:]
    if set(kinds) != {"word", "object"}:
        raise LineError(line_number, f"lines with a '|' can have only trial, words and objects. {EXAMPLE}")
    if kinds[0] == "object":
        return {number: "|".join(reversed(line.split("|"))) for number, line in lines.items()}
    return lines


def _column_kinds(line_number: int, names: list[str], rows: Rows) -> list[str]:
    """A column of varying numbers is never left out, nor taken for pairs, on a guess."""
    kinds = [_kind(name) for name in names]
    row_numbers = {line: (0, whole_number(cells[0], otherwise=-1)) for line, cells in rows.items()}
    if not names[0] and not _first_miscount(row_numbers):
        kinds[0] = "trial"
    is_named = any(kind in _STIMULI for kind in kinds)
    for index, kind in enumerate(kinds):
        if not kind or (kind == "place" and is_named):
            cells = _column(rows, index).values()
            holds_numbers = any(map(numbers_in, cells)) and all(map(_is_only_numbers, cells))
            is_constant = len(cells) == len(rows) > 2 and len(set(cells)) == 1
            if holds_numbers and not is_constant:
                column = f"the column '{names[index][:30]}'" if names[index] else f"column {index + 1}"
                raise LineError(line_number, f"it is not clear what {column} holds. {_NAME_THEM} {REMARK}")
            kinds[index] = "note"
    named = {"pair", "object"} if "foil" in kinds else {*_STIMULI, "place"}
    if named.isdisjoint(kinds) or ("foil" in kinds and {"pair", "word"}.isdisjoint(kinds)):
        raise LineError(line_number, f"it is not clear which columns hold the pairs. {_NAME_THEM} {REMARK}")
    return ["object" if kind == "foil" else kind for kind in kinds]


def _is_only_numbers(cell: str) -> bool:
    return len(numbers_in(cell)) == len(ENTRY.findall(cell))


def _refuse_second_order(names: list[str], kinds: list[str], rows: Rows) -> None:
    for index in _places(kinds, "condition"):
        for (_, before), (line, now) in pairwise(_column(rows, index).items()):
            if now.lower() != before.lower():
                name = names[index].lower()
                raise LineError(
                    line,
                    f"a second {name} starts here. Give each {name} a file of its own, or delete that "
                    "column if this is all one order.",
                )


def _refuse_miscount(names: list[str], kinds: list[str], rows: Rows) -> None:
    """A file that was sorted, or has a row for each word, would otherwise read as another order."""
    blocks: dict[str, int] = {}
    block = ""
    for index in _places(kinds, "trial"):
        counts = {}
        for line, cells in rows.items():
            block = "".join(cell for at in _places(kinds, "block") for cell in cells[at : at + 1]) or block
            trial = whole_number("".join(cells[index : index + 1]), otherwise=-1)
            counts[line] = (whole_number(block, blocks.setdefault(block, len(blocks))), trial)
        if slip := _first_miscount(counts):
            raise LineError(slip, f"the column '{names[index].lower()}' must count upwards. {EXAMPLE}")


def _first_miscount(counts: dict[int, tuple[int, int]]) -> int | None:
    """The first line whose (block, trial) is missing, or not above the one before."""
    steps = pairwise([(0, (0, -1)), *counts.items()])
    return next((line for (_, before), (line, now) in steps if now[-1] < 0 or now <= before), None)


def _places(kinds: Iterable[str], *wanted: str) -> list[int]:
    return [index for index, kind in enumerate(kinds) if kind in wanted]


def _trial(line: int, cells: list[str], kinds: list[str], separator: str) -> str:
    words, objects = _places(kinds, "word", "pair", "place"), _places(kinds, "object", "pair", "place")
    # Words alone, or objects alone, stand for their pairs.
    sides = [words, objects] if words and objects and words != objects else [words or objects]
    if sides == [[len(kinds) - 1]]:
        return " ".join(cells[len(kinds) - 1 :])  # one heading, such as 'pairs', over all the rest
    if len(cells) > len(kinds):
        raise LineError(line, f"there are more cells than the header has names. {EXAMPLE}")
    if len(cells) < len(kinds) and separator == " " and sides != [list(range(sides[0][0], len(kinds)))]:
        raise LineError(line, "it is not clear which of the header's columns is empty. Write NA in it.")
    return "|".join(" ".join(cells[index] for index in side if index < len(cells)) for side in sides)
