"""Order files: a trial a line, as `4 7 16` or, where words and objects differ, `4 7 | 4 7 16`."""

from pathlib import Path

from ..errors import InputError
from ..files import read_text
from .limits import MOST_MEGABYTES, MOST_PAIRS, MOST_PER_TRIAL
from .order import Order, Trial
from .order_lines import ENTRY, EXAMPLE, trial_lines, whole_number


def read_order(path: Path) -> Order:
    return parse_order(read_text(path, MOST_MEGABYTES), str(path))


def parse_order(text: str, source: str) -> Order:
    """Read an order from text. `source` names it in error messages."""
    trials = []
    for number, line in trial_lines(text, source).items():
        try:
            trials.append(_trial(line))
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    return tuple(trials)


def write_order(order: Order, path: Path) -> None:
    lines = (
        " ".join(map(str, words if words == objects else (*words, "|", *objects))) for words, objects in order
    )
    try:
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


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
            raise InputError(
                f"'{entry[:30]}' is not a whole number from 1 to {MOST_PAIRS:,}. {EXAMPLE} "
                "Start any remark with '#'."
            )
        if number in numbers:
            raise InputError(f"{kind} {number} is on this trial twice. List it once.")
        if len(numbers) == MOST_PER_TRIAL:
            raise InputError(f"a trial has at most {MOST_PER_TRIAL} {kind}s. {EXAMPLE}")
        numbers.append(number)
    if not numbers:
        raise InputError(f"this trial has no {kind}s. {EXAMPLE}")
    return tuple(numbers)
