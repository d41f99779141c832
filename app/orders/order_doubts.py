"""Layouts that would read as a trial a line, but were probably meant otherwise."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import fmean

from .order_text import EXAMPLE, LineError, Lines, numbers_in

# In fewer lines, a pattern is as likely to be chance.
_LEAST_LINES = 5
_LEAST_PARAGRAPHS = 3
_MANY_LINES = 24
_OR_CONFIRM = "If each line is a whole trial as it stands, add the header line 'pairs' or 'words | objects'."

Rows = Sequence[Sequence[int]]


def refuse_doubtful_layout(lines: Lines) -> None:
    """For a file with no header that says what its numbers are."""
    rows = [numbers_in(line) for line in lines.values()]
    if not rows or not all(rows):
        return  # reading the trials will name that line
    _refuse_other_columns(lines, rows)
    if any("|" in line for line in lines.values()):
        return
    for number, line in lines.items():
        if _has_several_lists(line):
            raise LineError(
                number, f"this line seems to hold several lists of numbers. {EXAMPLE} {_OR_CONFIRM}"
            )
    if layout := _split_trials(list(lines), rows):
        raise LineError(min(lines), f"{layout}. {EXAMPLE} {_OR_CONFIRM}")


def _refuse_other_columns(lines: Lines, rows: Rows) -> None:
    has_bars = all("|" in line for line in lines.values())
    for place, column in (("first", 0), ("second", 1), ("last", -1)):
        # A number on both sides of the bar is a pair.
        if min(map(len, rows)) < 2 or (has_bars and all(row.count(row[column]) > 1 for row in rows)):
            continue
        values = [row[column] for row in rows]
        others = (number for row in rows for at, number in enumerate(row) if at != column % len(row))
        is_beyond_the_pairs = len(rows) > 2 and values[-1] > max(others)
        counts = all(now == before + 1 for before, now in pairwise(values))
        if counts and (len(rows) >= _LEAST_LINES or (values[0] == 1 and is_beyond_the_pairs)):
            doubt = f"counts from {values[0]} to {values[-1]:,}, so it seems to number the trials"
            name = "trial"
        elif len(rows) >= _LEAST_LINES and len(set(values)) == 1 and is_beyond_the_pairs:
            doubt, name = f"is always {values[0]}, so it seems to be no pair", "note"
        else:
            continue
        fix = f"Delete it, or add a header line that calls it '{name}'."
        raise LineError(min(lines), f"the {place} column {doubt}. {fix} {_OR_CONFIRM}")


def _has_several_lists(line: str) -> bool:
    """As in MATLAB's '1 2; 3 4', a column each for words and objects, or a thousands' comma."""
    for separator in "\t;,":
        cells = [cell for cell in line.split(separator) if numbers_in(cell)]
        if len(cells) > 1:
            lists = sum(len(numbers_in(cell)) > 1 for cell in cells)
            return lists > 1 or any(re.search(r"\d,\d{3}\b", cell) for cell in cells)
    return False


def _split_trials(line_numbers: list[int], rows: Rows) -> str:
    """How each trial seems to be spread over several lines, if it does."""
    runs = groupby(enumerate(line_numbers), key=lambda place: place[1] - place[0])
    paragraphs = [len(list(run)) for _, run in runs]
    is_number_a_line = min(paragraphs) > 1 and all(len(row) == 1 for row in rows)
    if len(paragraphs) >= _LEAST_PARAGRAPHS and (set(paragraphs) == {2} or is_number_a_line):
        return "each paragraph seems to be one trial"
    if len(rows) >= 4 and _alternates(rows):
        return "words and objects seem to be on alternate lines"
    if len(paragraphs) == 2 and paragraphs[0] == paragraphs[1] > 2:
        halves = list(zip(rows[: paragraphs[0]], rows[paragraphs[0] :], strict=True))
        if _overlap(halves) > 0.6 and any(set(one) != set(other) for one, other in halves):
            return "the words seem to be in one table and their objects in the next"
    return ""


def _alternates(rows: Rows) -> bool:
    """A trial's words and objects share more numbers than two trials do, or always differ in length."""
    couples = list(zip(rows[::2], rows[1::2], strict=False))
    within, between = _overlap(couples), _overlap(zip(rows[1::2], rows[2::2], strict=False))
    surpluses = [len(one) - len(other) for one, other in couples]
    differ_in_length = min(surpluses) > 0 or max(surpluses) < 0
    if within == 1 and between < 1:
        return True
    is_beyond_chance = within - between >= (0.25 if len(rows) >= _MANY_LINES else 0.4)
    return len(rows) >= _LEAST_LINES and within >= 0.5 and (differ_in_length or is_beyond_chance)


def _overlap(couples: Iterable[tuple[Sequence[int], Sequence[int]]]) -> float:
    """The mean share of the shorter row's numbers that are also in the longer."""
    return fmean(len(set(one) & set(other)) / min(len(one), len(other)) for one, other in couples)
