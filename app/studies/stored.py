"""A study as it is stored: in a version's definition, and in an export's `resolved.json`."""

from typing import Any, get_args

from pydantic import BaseModel
from pydantic_core import from_json

from ..tasks.base import Computed
from ..upgrade import upgrade
from .study import Study

_, _COMPUTED = get_args(Computed)


def write_study(study: Study) -> str:
    return study.model_dump_json()


def read_study(stored: str | bytes) -> Study:
    """Whichever release stored it."""
    return Study.model_validate(upgrade(from_json(stored)))


def as_written(study: Study) -> str:
    """Equal for two studies that come from the same files, whichever releases read them.

    A key that an older release lacked has its default in both. What daxlab works out by itself, such as a
    trial order or the study's length, is left out, because another release may work it out differently.
    """
    return study.model_dump_json(exclude=_computed_keys(study))


def _computed_keys(value: Any) -> dict[Any, Any]:
    """In the nested form that Pydantic's `exclude` takes."""
    own = {}
    parts: dict[Any, Any]
    if isinstance(value, BaseModel):
        fields = type(value).model_fields
        own = {name: True for name, field in fields.items() if _COMPUTED in field.metadata}
        parts = {name: getattr(value, name) for name in fields}
    elif isinstance(value, list | dict):
        parts = dict(enumerate(value)) if isinstance(value, list) else value
    else:
        return {}
    return {key: inner for key, part in parts.items() if (inner := _computed_keys(part))} | own
