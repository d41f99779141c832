"""The editor's forms, described as JSON from the declarations that also make the reference."""

import inspect
from collections.abc import Iterator, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BeforeValidator
from pydantic.fields import FieldInfo

from ..settings import Holds, Settings
from ..studies import Study
from ..studies.strings import DEFAULT_STRINGS
from ..tasks import KINDS
from ..tasks.base import Block, Markdown, Strings

Control = dict[str, Any]
"""Its `type` says how static/console/editor/controls.js shows it."""

_SIMPLE = {bool: "flag", int: "number", float: "number", str: "text"}


@cache
def study_form() -> Control:
    # The study is named when it is made, since its links depend on that.
    return _table(Study, without="name")


def file_names_in(
    value: Any, control: Control | None = None, keys: Sequence[str | int] = ()
) -> Iterator[tuple[list[str | int], str]]:
    """Each text in a valid study file's values that may name a file or a folder, after its keys."""
    control = control or study_form()
    if control["type"] == "block":
        control = control["kinds"][value["kind"]]
    if isinstance(value, str):
        # A table, such as `strings`, may be kept in a file of its own.
        if control["type"] in ("file", "markdown", "table"):
            yield list(keys), value
    elif isinstance(value, dict | list):
        fields = {field["key"]: field for field in control.get("fields", ())}
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            if inner := fields.get(key, control.get("of")):
                yield from file_names_in(each, inner, [*keys, key])


def _table(settings: type[Settings], without: str = "") -> Control:
    fields = settings.model_fields
    # A table's own keys, such as a stage's name and trials, come before those that it shares with others.
    keys = (key for each in settings.__mro__ for key in inspect.get_annotations(each) if key in fields)
    documented = {key: fields[key] for key in keys if fields[key].description and key != without}
    return {"type": "table", "fields": [_field(key, field) for key, field in documented.items()]}


def _field(key: str, field: FieldInfo) -> Control:
    has_plain_default = isinstance(field.default, bool | int | float | str)
    # A key whose values are found at run time, as response formats are, lists them as its examples.
    listed = {"type": "choice", "options": field.examples} if field.examples else None
    return {
        "key": key,
        "help": " ".join(str(field.description).split()),
        "required": field.is_required(),
        "default": field.default if has_plain_default else None,
        **(listed or _control(field.annotation, field.metadata)),
    }


def _control(annotation: Any, metadata: Sequence[Any] = ()) -> Control:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _control(parts[0], [*metadata, *parts[1:]])
    holds = next((each for each in metadata if isinstance(each, Holds)), None)
    if annotation is Block:
        kinds = {name: {"help": inspect.getdoc(kind), **_table(kind)} for name, kind in KINDS.items()}
        return {"type": "block", "kinds": kinds}
    if validators := [each for each in metadata if isinstance(each, BeforeValidator)]:
        return _as_typed(validators) | {"holds": holds}
    if holds is Holds.FOLDER:
        return {"type": "file", "holds": holds}
    if origin in (Union, UnionType) and len(given := set(parts) - {NoneType}) == 1:
        return _control(given.pop())
    if origin is Literal:
        return {"type": "choice", "options": parts}
    if origin is list or (origin is tuple and parts[-1] is Ellipsis):
        return {"type": "list", "of": _control(parts[0]), "holds": holds}
    if origin is dict:
        return {"type": "named", "of": _control(parts[1]), "numbered": parts[0] is int}
    if inspect.isclass(annotation) and issubclass(annotation, Settings):
        return _table(annotation)
    return {"type": _SIMPLE.get(annotation, "any")}


def _as_typed(validators: list[BeforeValidator]) -> Control:
    """Such a key is typed as text, and converted while the study loads."""
    if get_args(Markdown)[1] in validators:
        return {"type": "markdown"}
    if get_args(Strings)[1] in validators:
        fields = [{"key": key, "help": text, "type": "text"} for key, text in DEFAULT_STRINGS.items()]
        return {"type": "table", "fields": fields}
    # A validator that reads files is also passed the context that finds them.
    reads_files = any(len(inspect.signature(each.func).parameters) > 1 for each in validators)
    return {"type": "file" if reads_files else "text"}
