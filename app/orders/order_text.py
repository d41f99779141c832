"""What the readers of an order file's lines, header and numbers share."""

import re

from ..errors import InputError

ENTRY = re.compile(r"""[^\s,;"'|]+""")
# 2.000 could mean two thousand. NumPy and MATLAB write 2 as 2.0000000e+00, or with six zeros for '%f'.
NUMBER = re.compile(r"\d{1,9}(?:\.(?:0{1,2}|0{4,}))?|\d(?:\.\d+)?[eE][-+]?\d{1,3}")
EXAMPLE = "Write a trial a line, as '4 7 16' or as words | objects, '4 7 | 4 7 16'."
REMARK = "Start any remark with '#'."

Lines = dict[int, str]
"""Text by line number."""


class LineError(InputError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


def whole_number(entry: str, otherwise: int) -> int:
    return int(float(entry)) if NUMBER.fullmatch(entry) and float(entry).is_integer() else otherwise


def numbers_in(text: str) -> list[int]:
    return [number for entry in ENTRY.findall(text) if (number := whole_number(entry, otherwise=-1)) >= 0]
