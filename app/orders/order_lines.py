"""Find the trials in an order file among its comments, titles, header and other columns."""

import csv
import re
from itertools import pairwise

from ..errors import InputError
from .limits import MOST_TRIALS

ENTRY = re.compile(r"""[^\s,;"'|]+""")
EXAMPLE = "Write a trial a line, as '4 7 16' or as words | objects, '4 7 | 4 7 16'."

_LONGEST_LINE = 5_000
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]{3,6}[!?]).*")  # a spreadsheet's #REF! is a fault, not a comment
# 2.000 could mean two thousand. NumPy and MATLAB write 2 as 2.0000000e+00, or with six zeros for '%f'.
_NUMBER = re.compile(r"\d{1,9}(?:\.(?:0{1,2}|0{4,}))?|\d(?:\.\d+)?[eE][-+]?\d{1,3}")
_MISSING = ("nan", "n/a", "inf", "infinity", "null", "none")
_TRIAL_NAME = re.compile(r"trials?[ _.]?(number|num|no|nr|index|id)?\.?|index|row|no\.?|")
_COLUMN_NAME = re.compile(r"(pair|word|obj|block|condition|note)(?:ect)?s?[ _.]?\d*")

Lines = dict[int, str]


def trial_lines(text: str, source: str) -> Lines:
    """Each trial's text by line number, with nothing but its numbers, separators and perhaps a bar."""
    lines: Lines = {}
    header = ""
    for number, whole_line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = _COMMENT.sub("", whole_line)
        if len(line) > _LONGEST_LINE:
            raise InputError(f"{source}, line {number}: this line is too long for one trial. {EXAMPLE}")
        if not ENTRY.search(line):
            continue
        if len(lines) == MOST_TRIALS or number > 5 * MOST_TRIALS:
            raise InputError(f"{source}, line {number}: an order has at most {MOST_TRIALS:,} trials.")
        if not lines and _is_heading(line):
            header = line if any(map(str.isalpha, line)) else header  # a rule under the header is not one
        else:
            lines[number] = line
    if not lines:
        raise InputError(f"{source} holds no trials. {EXAMPLE}")
    if header:
        lines = _under_header(header, lines, source)
    _refuse_unnamed_trial_numbers(lines, source)
    return lines


def whole_number(entry: str, otherwise: int) -> int:
    return int(float(entry)) if _NUMBER.fullmatch(entry) and float(entry).is_integer() else otherwise


def _is_heading(line: str) -> bool:
    """Tell a title or header from a first trial with a typing slip, which must not be skipped."""
    entries = [entry for entry in ENTRY.findall(line) if entry != "NA"]
    if not any(entry[0].isdigit() for entry in entries):
        return not any(re.match(r"#|[-+.]\d", entry) for entry in entries)
    words = [entry for entry in entries if entry[0].isalpha() and entry.lower() not in _MISSING]
    numbers = [entry for entry in entries if _NUMBER.fullmatch(entry)]
    return any(len(word) > 2 for word in words) and len(words) >= len(numbers)


def _cells(line: str, separator: str) -> list[str]:
    text = " ".join(line.split()) if separator == " " else line
    return [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]


def _under_header(header: str, lines: Lines, source: str) -> Lines:
    separator = next((mark for mark in "\t;," if mark in header), " ")
    names = _cells(header.lower(), separator)
    rows = {number: _cells(line, separator) for number, line in lines.items()}
    kinds = [match[1] if (match := _COLUMN_NAME.fullmatch(name)) else "" for name in names]
    all_known = all(kind or _TRIAL_NAME.fullmatch(name) for kind, name in zip(kinds, names, strict=True))
    # Spaces also part the words of a title, such as 'Trials of the first block'.
    is_table = sum(map(bool, names)) > 1 and (all_known or separator != " ")

    if is_table and "condition" in names:
        _refuse_two_conditions(rows, names.index("condition"), source)

    numbered = len(names) > 1 and bool(_TRIAL_NAME.fullmatch(names[0]))
    if numbered and (slip := _first_miscount(rows)):
        if is_table and names[0]:
            raise InputError(f"{source}, line {slip}: the column '{names[0]}' must count upwards. {EXAMPLE}")
        numbered = False

    by_kind = all_known or kinds.count("pair") > 1 or {"word", "obj"} <= set(kinds)
    words, objects = (
        [i for i, kind in enumerate(kinds) if kind in (side, "pair")] for side in ("word", "obj")
    )
    if not (is_table and by_kind and words and objects) or "|" in header:
        return {number: " ".join(cells[1:]) for number, cells in rows.items()} if numbered else lines
    sides = [words] if words == objects else [words, objects]
    return {number: _pick(cells, sides, names, f"{source}, line {number}") for number, cells in rows.items()}


def _refuse_two_conditions(rows: dict[int, list[str]], column: int, source: str) -> None:
    named = [(line, cells[column].lower()) for line, cells in rows.items() if any(cells[column : column + 1])]
    for (_, before), (line, now) in pairwise(named):
        if now != before:
            raise InputError(
                f"{source}, line {line}: a second condition starts here. Give each condition a file of "
                "its own, or delete that column if this is all one order."
            )


def _pick(cells: list[str], sides: list[list[int]], names: list[str], place: str) -> str:
    named = max(column for column, name in enumerate(names) if name) + 1
    if any(cells[named:]):
        if sides[0] != [named - 1] or len(sides) > 1:
            raise InputError(f"{place}: there are more cells than the header has names. {EXAMPLE}")
        return " ".join(cells[named - 1 :])  # one heading, 'pairs', over all the rest
    return "|".join(" ".join(cells[column] for column in side if column < len(cells)) for side in sides)


def _first_miscount(rows: dict[int, list[str]]) -> int | None:
    """The first line whose first cell is not a number above the one before."""
    counts = [(line, whole_number(cells[0], otherwise=-1)) for line, cells in rows.items()]
    return next((line for (_, before), (line, now) in pairwise([(0, -1), *counts]) if now <= before), None)


def _refuse_unnamed_trial_numbers(lines: Lines, source: str) -> None:
    highest = 0
    for trial, line in enumerate(lines.values(), 1):
        entries = ENTRY.findall(line)
        if not entries or whole_number(entries[0], otherwise=0) != trial:
            return
        highest = max([highest, *(whole_number(entry, otherwise=0) for entry in entries[1:])])
    if 0 < highest < len(lines):
        raise InputError(
            f"{source}: the first column counts from 1 to {len(lines):,}, so it seems to number the trials. "
            "Delete it, or add a header line that calls it 'trial'."
        )
