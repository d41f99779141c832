"""Find the trials in an order file among its comments, titles and header."""

import re
from itertools import groupby

from .limits import MOST_TRIALS
from .order_doubts import refuse_doubtful_layout
from .order_header import names_columns, under_header
from .order_text import ENTRY, EXAMPLE, NUMBER, REMARK, LineError, Lines

_LONGEST_LINE = 5_000
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]{3,6}[!?]).*")  # a spreadsheet's #REF! is a fault, not a comment
_COMMENTED_HEADER = re.compile(r"#\s*(objects\s*\|\s*words)\s*", re.IGNORECASE)
_MISSING = ("nan", "n/a", "inf", "infinity", "null", "none")


def trial_lines(text: str) -> Lines:
    """Each trial's text by line number, with nothing but its numbers, separators and perhaps a bar."""
    lines = _without_comments(text)
    first_trial = next((number for number, line in lines.items() if not _is_heading(line)), None)
    headings = [number for number in lines if first_trial is None or number < first_trial]
    # A rule of dashes is neither a header nor a trial.
    for number in headings:
        if not any(map(str.isalnum, lines[number])):
            del lines[number]
    headings = [number for number in headings if number in lines]
    # Under a header, a row is a trial however much text it has.
    headers = [number for number in headings if names_columns(lines[number])] or headings
    header = headers[-1] if headers else 0
    trials = {number: line for number, line in lines.items() if number > header}
    if not trials:
        return {}
    if len(trials) > MOST_TRIALS:
        raise LineError(list(trials)[MOST_TRIALS], f"an order has at most {MOST_TRIALS:,} trials.")
    for number in headings:
        if number <= header and _could_be_a_trial(lines[number], trials):
            raise LineError(number, f"this could be a title or a trial. {REMARK} {EXAMPLE}")
    trials, is_described = under_header(header, lines[header], trials) if header else (trials, False)
    if not is_described:
        refuse_doubtful_layout(trials)
    return trials


def _without_comments(text: str) -> Lines:
    lines: Lines = {}
    for number, whole_line in enumerate(text.splitlines(), 1):
        # This one comment changes the meaning of every line below it.
        reversal = None if lines else _COMMENTED_HEADER.fullmatch(whole_line)
        line = reversal[1] if reversal else _COMMENT.sub("", whole_line)
        if len(line) > _LONGEST_LINE:
            raise LineError(number, f"this line is too long for one trial. {EXAMPLE}")
        if ENTRY.search(line):
            if number > 5 * MOST_TRIALS:
                raise LineError(number, f"an order has at most {MOST_TRIALS:,} trials.")
            lines[number] = line
    return lines


def _is_heading(line: str) -> bool:
    """Tell a title or header from a first trial with a typing slip, which must not be skipped."""
    entries = [entry for entry in ENTRY.findall(line) if entry != "NA"]
    if not any(entry[0].isdigit() for entry in entries):
        return bool(entries) and not any(re.match(r"#|[-+.(\[]\d", entry) for entry in entries)
    words = [entry for entry in entries if entry[0].isalpha() and entry.lower() not in _MISSING]
    numbers = [entry for entry in entries if NUMBER.fullmatch(entry)]
    return any(len(word) > 2 for word in words) and len(words) >= len(numbers)


def _could_be_a_trial(heading: str, trials: Lines) -> bool:
    """Whether it has numbers side by side, or starts with one and is no longer than a trial."""
    are_numbers = [bool(NUMBER.fullmatch(entry)) for entry in ENTRY.findall(heading)]
    side_by_side = max((len(list(run)) for is_number, run in groupby(are_numbers) if is_number), default=0)
    width = len(ENTRY.findall(next(iter(trials.values()))))
    return side_by_side >= min(2, width) or (are_numbers[0] and len(are_numbers) <= width)
