"""Telling a researcher where their study file is wrong."""

import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError

from ..errors import InputError
from ..settings import SettingError, Settings, UnknownKeyError
from ..tasks import KINDS
from ..tasks.base import Block
from .study import Study

MOST_SHOWN = 8
MOST_PLACES_SUGGESTED = 3
MOST_LINES_TRIED = 200
Keys = tuple[str | int, ...]
MISSING = "This key is required. Add it."
_ADVICE = {
    "missing": MISSING,
    "string_type": "Give this as text, in quotes.",
    "int_parsing": "Give a whole number, with no unit.",
    "int_from_float": "Give a whole number.",
    "float_parsing": "Give a number, with no unit.",
    "bool_parsing": "Give true or false.",
    "list_type": "Give a list in square brackets, or a [[table]] for each entry.",
    "tuple_type": "Give a list in square brackets.",
    "dict_type": "Give a table, such as { key = value }.",
    "model_type": "Give a table, such as { key = value }.",
}


class Mistake(NamedTuple):
    keys: Keys
    message: str


class StudyError(InputError):
    """A study file's mistakes, as one message and one by one."""

    def __init__(self, mistakes: Sequence[Mistake], path: Path, source: str) -> None:
        super().__init__(describe(mistakes, path, source))
        self.mistakes = list(mistakes)


def mistakes_in(error: ValidationError) -> list[Mistake]:
    mistakes = []
    for each in error.errors():
        cause = each.get("ctx", {}).get("error")
        keys = tuple(key for key in each["loc"] if key != "[key]")
        if isinstance(cause, SettingError):
            keys += cause.keys
        message = str(cause) if cause else _ADVICE.get(each["type"], f"{each['msg']}.")
        if each["type"] in ("too_short", "too_long"):
            least, most = each["ctx"].get("min_length"), each["ctx"].get("max_length")
            message = f"Give at least {least}." if least else f"Give at most {most}."
        if isinstance(cause, UnknownKeyError):
            message += _where_it_belongs(cause.keys[-1])
        mistakes.append(Mistake(keys, message.replace("Input should", "This should")))
    return mistakes


def _where_it_belongs(key: str | int) -> str:
    """TOML gives a key to the table above it, so one that is added at the end of a file goes astray."""
    paths = sorted((path for path, table in _tables(Study, ()) if key in table.model_fields), key=len)
    places = dict.fromkeys(
        f"under {'.'.join(path)}" if path else "at the top of the file, before any [table]"
        for path in paths[:MOST_PLACES_SUGGESTED]
    )
    return f" A key of this name goes {', or '.join(places)}." if places else ""


def _tables(annotation: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], type[Settings]]]:
    for inner in KINDS.values() if annotation is Block else get_args(annotation):
        yield from _tables(inner, path)
    if type(annotation) is type(Settings) and issubclass(annotation, Settings):
        yield path, annotation
        for name, field in annotation.model_fields.items():
            yield from _tables(field.annotation, (*path, name))


def describe(mistakes: Sequence[Mistake], path: Path, source: str) -> str:
    lines = []
    for keys, message in mistakes[:MOST_SHOWN]:
        line = _line_of(keys, source.split("\n"))
        key = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")
        lines.append(
            ", ".join(filter(None, (str(path), f"line {line}" if line else "", key))) + f": {message}"
        )
    if len(mistakes) > MOST_SHOWN:
        lines.append(f"… and {len(mistakes) - MOST_SHOWN} more.")
    return "\n".join(lines)


def _line_of(keys: Keys, lines: list[str]) -> int | None:
    """Where the key, or else the nearest table around it, begins.

    tomllib keeps no positions, so this is the last line with the key's name before which it is undefined.
    """
    whole = tomllib.loads("\n".join(lines))
    while keys:
        if _defines(whole, keys):
            name = next(key for key in reversed(keys) if isinstance(key, str))
            candidates = [number for number, line in enumerate(lines) if name in line.partition("#")[0]]
            for number in reversed(candidates[:MOST_LINES_TRIED]):
                try:
                    if not _defines(tomllib.loads("\n".join(lines[:number])), keys):
                        return number + 1
                except tomllib.TOMLDecodeError:
                    continue
        keys = keys[:-1]
    return None


def _defines(table: Any, keys: Keys) -> bool:
    for key in keys:
        if key not in (
            range(len(table)) if isinstance(table, list) else table if isinstance(table, dict) else ()
        ):
            return False
        table = table[key]
    return True
