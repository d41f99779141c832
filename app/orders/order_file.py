"""Order files: a trial a line, as `4 7 16` or, where words and objects differ, `4 7 | 4 7 16`."""

import csv
import re
from pathlib import Path

from ..errors import InputError
from ..files import read_text
from .limits import MOST_MEGABYTES, MOST_PAIRS, MOST_PER_TRIAL, MOST_TRIALS
from .order import Order, Trial

_ENTRY = re.compile(r"""[^\s,;"'|]+""")
_NUMBER = re.compile(r"([0-9]{1,9})(?:\.0*)?")
_TRIAL_COLUMN = re.compile(r"(trials?[ _.]?(number|num|no|nr|index|id)?\.?|index|row|no\.?|)")
_EXAMPLE = "Write a trial a line, as '4 7 16' or as words | objects, '4 7 | 4 7 16'."


def read_order(path: Path) -> Order:
    return parse_order(read_text(path, MOST_MEGABYTES), str(path))


def parse_order(text: str, source: str) -> Order:
    """Read an order from text. `source` names it in error messages."""
    trials: list[Trial] = []
    header = None
    for number, whole_line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = whole_line.partition("#")[0]
        if not _ENTRY.search(line):
            continue
        try:
            if not trials and _is_heading(line):
                header = _Header.of(line)
            elif len(trials) == MOST_TRIALS:
                raise InputError(f"an order has at most {MOST_TRIALS:,} trials.")
            else:
                trials.append(_trial(header.plain(line) if header else line))
        except (InputError, csv.Error) as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    if not trials:
        raise InputError(f"{source} holds no trials. {_EXAMPLE}")
    if _starts_with_trial_numbers(trials):
        raise InputError(
            f"{source}: the first column counts from 1 to {len(trials):,}, so it seems to number the trials. "
            "Delete it, or add a header line that calls it 'trial'."
        )
    return tuple(trials)


def write_order(order: Order, path: Path) -> None:
    lines = (
        " ".join(map(str, words if words == objects else (*words, "|", *objects))) for words, objects in order
    )
    try:
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


class _Header:
    """A header whose columns are not all pairs: trial numbers, or words apart from objects."""

    def __init__(self, line: str) -> None:
        self.separator = next((mark for mark in "\t;," if mark in line), " ")
        self.names = [name.strip().lower() for name in self._cells(line)]
        while self.names and not self.names[-1]:
            self.names.pop()
        self.numbered = len(self.names) > 1 and bool(_TRIAL_COLUMN.fullmatch(self.names[0]))
        self.words, self.objects = (
            [column for column, name in enumerate(self.names) if name.startswith(kind)]
            for kind in ("word", "obj")
        )
        self.split = bool(self.words and self.objects) and "|" not in line

    @classmethod
    def of(cls, line: str) -> "_Header | None":
        header = cls(line)
        is_title = any(_NUMBER.fullmatch(name) for name in header.names[1:2]) or (
            header.separator == " "
            and len(header.names) > 1
            and header.names[1] in ("order", "orders", "list")
        )
        return header if header.split or (header.numbered and not is_title) else None

    def _cells(self, line: str) -> list[str]:
        spaced = self.separator == " "
        return next(
            csv.reader([line.strip() if spaced else line], delimiter=self.separator, skipinitialspace=True)
        )

    def plain(self, line: str) -> str:
        """The line without its trial number, and with a bar between its words and its objects."""
        cells = self._cells(line)
        if not self.split or "|" in line:
            return " ".join(cells[self.numbered :])
        if any(cell.strip() for cell in cells[len(self.names) :]):
            raise InputError(f"there are more cells than the header has names. {_EXAMPLE}")
        cells += [""] * len(self.names)
        return "|".join(" ".join(cells[column] for column in side) for side in (self.words, self.objects))


def _is_heading(line: str) -> bool:
    """Tell a title or header from a first trial with a typing slip, which must not be skipped."""
    entries = [entry for entry in _ENTRY.findall(line) if entry != "NA"]
    numbers = [entry for entry in entries if not re.search(r"[^\W\d_]", entry) and re.search(r"\d", entry)]
    words = [entry for entry in entries if re.search(r"[^\W\d_]{3}", entry)]
    if not numbers:
        return True
    return bool(words) and (entries[0] not in numbers or len(words) >= len(numbers))


def _trial(line: str) -> Trial:
    if line.count("|") > 1:
        raise InputError(f"there is more than one '|'. {_EXAMPLE}")
    words, bar, objects = line.partition("|")
    if not bar:
        pairs = _numbers(words, "pair")
        return Trial(pairs, pairs)
    return Trial(_numbers(words, "word"), _numbers(objects, "object"))


def _numbers(text: str, kind: str) -> tuple[int, ...]:
    numbers: list[int] = []
    for entry in _ENTRY.findall(text):
        if entry == "NA":  # how R writes the empty cells of a short trial
            continue
        match = _NUMBER.fullmatch(entry)
        if not match or not 1 <= (number := int(match[1])) <= MOST_PAIRS:
            raise InputError(f"'{entry[:30]}' is not a {kind} number from 1 to {MOST_PAIRS:,}. {_EXAMPLE}")
        if number in numbers:
            raise InputError(f"{kind} {number} is on this trial twice. List it once.")
        if len(numbers) == MOST_PER_TRIAL:
            raise InputError(f"a trial has at most {MOST_PER_TRIAL} {kind}s. {_EXAMPLE}")
        numbers.append(number)
    if not numbers:
        raise InputError(f"this trial has no {kind}s. {_EXAMPLE}")
    return tuple(numbers)


def _starts_with_trial_numbers(trials: list[Trial]) -> bool:
    counts_up = all(trial.words[0] == number for number, trial in enumerate(trials, 1))
    others = [pair for trial in trials for pair in trial.words[1:]]
    return counts_up and bool(others) and len(trials) > max(others)
