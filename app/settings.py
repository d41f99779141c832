"""The base of every table in a study file."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from .wording import suggestion


class Settings(BaseModel):
    """Each field's docstring is its entry in the reference, so write it for researchers."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        if isinstance(table, dict):
            for key in table:
                if key not in cls.model_fields:
                    raise ValueError(f"unknown key '{key}'. {suggestion(key, cls.model_fields)}")
        return table
