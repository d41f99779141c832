"""Order files: a trial a line, as `4 7 16` or, where words and objects differ, `4 7 | 4 7 16`."""

from pathlib import Path

from ..episodes import Trial
from ..errors import InputError
from ..files import read_text
from .limits import MOST_MEGABYTES, MOST_PAIRS, MOST_PER_TRIAL
from .order import Order
from .order_doubts import refuse_doubtful_layout
from .order_lines import trial_lines
from .order_text import ENTRY, EXAMPLE, REMARK, LineError, whole_number


def read_order(path: Path) -> Order:
    return parse_order(read_text(path, MOST_MEGABYTES), str(path))


def parse_order(text: str, source: str) -> Order:
    """Read an order from text. `source` names it in error messages."""
    try:
        trials = tuple(_trial_on_line(number, line) for number, line in trial_lines(text).items())
    except LineError as error:
        raise InputError(f"{source}, {error}") from None
    if not trials:
        raise InputError(f"{source} holds no trials. {EXAMPLE}")
    return trials


def write_order(order: Order, path: Path) -> None:
    lines = [
        " ".join(map(str, words if words == objects else (*words, "|", *objects)))
        for words, objects, *_ in order
    ]
    try:
        refuse_doubtful_layout(dict(enumerate(lines, 1)))
    except LineError:
        lines.insert(0, "words | objects")
    try:
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def _trial_on_line(number: int, line: str) -> Trial:
    try:
        return _trial(line)
    except InputError as error:
        raise LineError(number, str(error)) from None


def _trial(line: str) -> Trial:
    if line.count("|") > 1:
        raise InputError(f"there is more than one '|'. {EXAMPLE}")
    words, bar, objects = line.partition("|")
    if not bar:
        pairs = _numbers(words, "pair")
        return Trial(pairs, pairs)
    return Trial(_numbers(words, "word"), _numbers(objects, "object"))


def _numbers(text: str, kind: str) -> tuple[int, ...]:
    numbers: list[int] = []
    for entry in ENTRY.findall(text):
        if entry == "NA":  # how R writes the empty cells of a short trial
            continue
        number = whole_number(entry, otherwise=0)
        if not 1 <= number <= MOST_PAIRS:
            problem = f"'{entry[:30]}' is not a whole number from 1 to {MOST_PAIRS:,}."
            raise InputError(f"{problem} {EXAMPLE} {REMARK}")
        if number in numbers:
            raise InputError(f"{kind} {number} is on this trial twice. {EXAMPLE}")
        if len(numbers) == MOST_PER_TRIAL:
            raise InputError(f"a trial has at most {MOST_PER_TRIAL} {kind}s. {EXAMPLE}")
        numbers.append(number)
    if not numbers:
        raise InputError(f"this trial has no {kind}s. {EXAMPLE}")
    return tuple(numbers)
