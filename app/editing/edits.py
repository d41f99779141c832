"""Changing one thing in a study file's text, and keeping its comments and layout."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import dropwhile, islice
from operator import getitem
from typing import Any, Literal

import tomlkit
from pydantic import BaseModel, Field
from tomlkit.container import OutOfOrderTableProxy
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable, Table

from ..errors import InputError

MOST_DEPTH = 12
_MOST_PLACES_TRIED = 200
_PROBE = "the-key-that-is-being-renamed"
_MARK = "the-key-that-is-being-moved"


class Edit(BaseModel):
    """`set` at the end of a list adds to it. `move` swaps an entry with the next one."""

    action: Literal["set", "remove", "rename", "move"]
    keys: list[str | int] = Field(min_length=1, max_length=MOST_DEPTH)
    value: Any = None
    typed: bool = False
    """Whether the value is text to be read as TOML, if it can be."""


def read_values(source: str) -> dict[str, Any] | None:
    """None if the text is not TOML."""
    try:
        return tomllib.loads(source)
    except (tomllib.TOMLDecodeError, RecursionError):
        return None


def edited(source: str, edit: Edit) -> str:
    """The text with the edit made.

    >>> edited('title = "A"  # short\\n', Edit(action="set", keys=["title"], value="B"))
    'title = "B"  # short\\n'
    """
    if (expected := read_values(source)) is None:
        raise InputError("The study file has a mistake that the forms cannot show. Mend it in the text view.")
    if edit.typed:
        edit = edit.model_copy(
            update={"value": (read_values(f"x = {edit.value}") or {}).get("x", edit.value)}
        )
    try:
        _apply(expected, edit)
    except (LookupError, TypeError, AttributeError):
        raise InputError("The part of the study that this change was for is no longer there.") from None
    # TOML can spell a table in several ways, so each result is read back before it is trusted.
    with suppress(TOMLKitError, LookupError, TypeError, ValueError, RecursionError):
        text = _rewritten(source, edit)
        if _is_as_expected(read_values(text), expected, edit):
            return text
    raise InputError("The forms cannot make this change to the file as it is written. Use the text view.")


def _rewritten(source: str, edit: Edit) -> str:
    if edit.action == "rename":
        return _renamed(source, edit.keys, edit.value)
    document: Any = tomlkit.parse(source.removesuffix("\n") + "\n")
    *path, key = edit.keys
    if edit.action == "move" and isinstance(table := reduce(getitem, path, document), OutOfOrderTableProxy):
        names = list(table)
        return _with_lines_moved(source, path, names[names.index(key) + 1], before=key)
    _apply(document, edit)
    return str(document.as_string())


def _is_as_expected(found: Any, expected: Any, edit: Edit) -> bool:
    if edit.action == "remove":
        return bool(_pruned(found) == _pruned(expected))
    if edit.action == "move":
        # Tables are equal whatever the order of their keys.
        orders = [list(reduce(getitem, edit.keys[:-1], each)) for each in (found, expected)]
        return found == expected and orders[0] == orders[1]
    return bool(found == expected)


def _pruned(value: Any) -> Any:
    """Without empty tables: one that is written with dots goes with its last key."""
    if isinstance(value, dict):
        return {key: kept for key, each in value.items() if (kept := _pruned(each)) != {}}
    return list(map(_pruned, value)) if isinstance(value, list) else value


def _apply(document: Any, edit: Edit) -> None:
    """To plain dicts and lists, or to tomlkit's."""
    *path, key = edit.keys
    parent, value = document, edit.value
    for depth, step in enumerate(path):
        if edit.action == "set" and isinstance(parent, dict) and step not in parent:
            key, value = step, _nested(edit.keys[depth + 1 :], value)
            break
        parent = parent[step]
    if isinstance(key, int) != isinstance(parent, list):
        raise TypeError
    match edit.action:
        case "set":
            _set(parent, key, value)
        case "remove":
            del parent[key]
            if path and isinstance(parent, list) and not parent:
                _apply(document, Edit(action="remove", keys=path))
        case "move":
            _swap_with_next(parent, key)
        case "rename":
            if value != key and value in parent:
                raise InputError(f"There is already one called '{value}'.")
            parent[value] = parent.pop(key)


def _swap_with_next(parent: Any, key: str | int) -> None:
    if isinstance(key, int):
        later = parent[key + 1]
        del parent[key + 1]
        parent.insert(key, later)
        return
    names = list(dropwhile(lambda name: name != key, parent))
    for name in (names[1], key, *names[2:]):
        entry = parent[name]
        del parent[name]
        parent[name] = entry


def _with_lines_moved(source: str, table: Sequence[str | int], name: str | int, before: str | int) -> str:
    """tomlkit cannot reorder entries that are written with dots, as in `conditions.a = ...`."""

    def lines_of(key: str | int) -> list[int]:
        marked = _renamed(source, [*table, key], _MARK).split("\n")
        return [number for number, line in enumerate(marked) if _MARK in line]

    lines, moved, place = source.split("\n"), lines_of(name), lines_of(before)[0]
    rest = [line for number, line in enumerate(lines) if number not in moved]
    return "\n".join([*rest[:place], *(lines[number] for number in moved), *rest[place:]])


def _nested(keys: Sequence[str | int], value: Any) -> Any:
    for key in reversed(keys):
        value = [value] if isinstance(key, int) else {key: value}
    return value


def _set(parent: Any, key: str | int, value: Any) -> None:
    if type(parent) not in (dict, list):
        value = _written(value, parent, key)
    if isinstance(parent, list) and key == len(parent):
        parent.append(value)
    else:
        parent[key] = value


def _renamed(source: str, keys: Sequence[str | int], name: str) -> str:
    """A key may be spelled in several places. Each is found by trying whether it is this one."""
    key = re.escape(str(keys[-1]))
    places = re.finditer(rf"""(?:"{key}"|'{key}'|(?<![\w-]){key})(?=\s*[=.\]])""", source)
    for place in reversed(list(islice(places, _MOST_PLACES_TRIED))):
        before, after = source[: place.start()], source[place.end() :]
        with suppress(LookupError, TypeError):
            table: Any = read_values(before + _PROBE + after)
            for step in keys[:-1]:
                table = table[step]
            if _PROBE in table:
                source = before + tomlkit.key(name).as_string() + after
    return source


def _written(value: Any, parent: Any, key: str | int) -> Any:
    """Blocks and stages get a heading each, and so does a new table of tables, such as a block's questions.
    Any other table is written on its key's line."""
    is_on_a_line = isinstance(parent, Array | InlineTable)
    is_new_in_table = isinstance(parent, Table) and not parent.is_super_table() and key not in parent
    holds_tables = isinstance(value, dict) and set(map(type, value.values())) == {dict}
    if isinstance(parent, AoT) or (is_new_in_table and holds_tables):
        table = tomlkit.table()
        table.update({name: _on_a_line(each) for name, each in value.items()})
        return table.add(tomlkit.nl())
    if key in ("block", "stage") and isinstance(value, list) and not is_on_a_line:
        tables = tomlkit.aot()
        tables.extend(_written(each, tables, 0) for each in value)
        return tables
    if isinstance(value, str) and "\n" in value and not is_on_a_line:
        # A line break straight after the opening quotes would be dropped.
        return tomlkit.string(value, multiline=not value.startswith("\n") and "\r" not in value)
    return _on_a_line(value)


def _on_a_line(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _on_a_line(each) for name, each in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_on_a_line, value))
        return array
    return value
