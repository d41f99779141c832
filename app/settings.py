"""The base of every table in a study file."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from .errors import InputError
from .wording import suggestion


class SettingError(ValueError):
    """A mistake in a study file, with the keys that lead to it from the table that found it."""

    def __init__(self, message: str, *keys: str | int) -> None:
        super().__init__(message)
        self.keys = keys


class UnknownKeyError(SettingError):
    pass


class Holds(StrEnum):
    """In a key's annotation, tells the console's editor what its type does not."""

    FOLDER = "folder"
    TRIAL_TABLE = "trial-table"
    STAGES = "stages"


@contextmanager
def under(*keys: str | int, prefix: str = "") -> Iterator[None]:
    """Blame these keys of the study file for whatever input is refused inside. `prefix` opens the message."""
    try:
        yield
    except SettingError as error:
        raise SettingError(f"{prefix}{error}", *keys, *error.keys) from None
    except InputError as error:
        raise SettingError(f"{prefix}{error}", *keys) from None


class Settings(BaseModel):
    """Each field's docstring is its entry in the reference, so write it for researchers."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        if isinstance(table, dict):
            for key in table:
                if key not in cls.model_fields:
                    known = [name for name, field in cls.model_fields.items() if field.description]
                    raise UnknownKeyError(f"There is no such key. {suggestion(key, known)}", key)
        return table
