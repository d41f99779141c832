"""The `[analysis]` table of a study file: the one test that the study is run for."""

import re
from collections.abc import Container, Mapping
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from .settings import SettingError, Settings
from .wording import column_name

Measure = str
Test = Literal["paired", "welch", "one-sample"]
Alternative = Literal["two-sided", "greater", "less"]

_WHOLE_NUMBER_ENDING = re.compile(r"(?<=\d)\.0$")
Value = str | int | float | bool


def factor_column(name: str, taken: Container[str]) -> str:
    """A factor's column in a table whose own columns are `taken`."""
    return f"factor_{name}" if name in taken else name


def as_level(value: object) -> str:
    """One spelling for a value, whether it comes from a study file, a plan or a table.

    >>> as_level(3.0), as_level("3"), as_level(True), as_level(" Yes")
    ('3', '3', '1', 'yes')
    """
    if isinstance(value, bool):
        value = int(value)
    return _WHOLE_NUMBER_ENDING.sub("", str(value).strip().lower())


class Selection(Settings):
    """The trials that make one side of a contrast. Each key narrows it, and a list means any of them.

    Any tag, factor or question can be a key too, and so can `phase`, `stage`, `encounter`, `lag` and
    `previous_guess`.
    """

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, list[Value]]

    condition: list[str] = []  # noqa: RUF012
    """A condition's name, or a list of them."""
    frequency: list[int] = []  # noqa: RUF012
    """Only pairs that appear on this many trials of a round."""
    group_size: list[int] = []  # noqa: RUF012
    """Only pairs whose group has this many pairs."""
    round: list[int] = []  # noqa: RUF012
    """Only this round."""
    age_years: list[int] = []  # noqa: RUF012
    """Only children of this age."""
    levels: dict[str, str] = {}  # noqa: RUF012
    """Only these levels of the study's factors, as in `{ pace = "fast" }`. A factor, tag or question can also
    be a key of its own, as can `phase`, `stage`, `encounter`, `lag` and `previous_guess`."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        """Refuses none: only the whole study knows its tags. One value stands for a list of one."""
        if not isinstance(table, dict):
            return table
        for key, value in table.items():
            if key != "levels" and key not in cls.model_fields:
                values = value if isinstance(value, list) else [value]
                if not values or not all(isinstance(each, Value) for each in values):
                    raise SettingError("Give a value, or a list of values.", key)
        return {
            key: value if key == "levels" or isinstance(value, list) else [value]
            for key, value in table.items()
        }

    @property
    def keys(self) -> dict[str, list[Any]]:
        """The values that it admits, under the names that the study file uses."""
        own = {key: values for key, values in self if key != "levels" and values}
        return own | {factor: [level] for factor, level in self.levels.items()}

    @property
    def columns(self) -> dict[str, list[Any]]:
        """The values that it admits in each column that it narrows."""
        return {column_name(key): values for key, values in self.keys.items()}

    def column_for(self, key: str, columns: Container[str]) -> str:
        """Which of a table's columns one of its keys is about."""
        name = column_name(key)
        renamed = factor_column(name, taken=[name])
        return renamed if key in self.levels and renamed in columns else name

    @cached_property
    def _wanted(self) -> dict[str, set[str]]:
        return {key: set(map(as_level, values)) for key, values in self.keys.items()}

    def matches(self, columns: Mapping[str, Any]) -> bool:
        """Whether it admits the trial that has these columns.

        >>> Selection(condition="high", lag=[1, 2]).matches({"condition": "High", "lag": 2.0})
        True
        """
        for key, wanted in self._wanted.items():
            value = columns.get(self.column_for(key, columns))
            if value is None or as_level(value) not in wanted:
                return False
        return True

    def __str__(self) -> str:
        parts = [
            ("" if key == "condition" else f"{key.removesuffix('_years').replace('_', ' ')} ")
            + " or ".join(map(str, values))
            for key, values in self.keys.items()
        ]
        return ", ".join(parts) or "all trials"


class PlannedAnalysis(Settings):
    measure: Measure | None = None
    """What is averaged for each person: `accuracy`, the `bet` on the scored feature, or a child's `choice`
    of the unique feature on inference trials. Needed only in a study with several kinds of task."""
    compare: Selection | None = None
    """The trials of interest, as in `{ condition = "high-cd", frequency = 3 }`. Where that would mix
    responses in training with tests, and names no `phase` or `stage`, it means the tests."""
    against: Selection | None = None
    """The trials to compare them with. Without it, chance."""
    test: Test | None = None
    """The t-test: `paired` where people do both sides, `welch` where they do one, and `one-sample` against
    chance. Without it, the one that fits the design."""
    alternative: Alternative = "two-sided"
    """`greater` or `less` for a one-sided test of `compare`."""
    alpha: float = Field(default=0.05, gt=0, le=0.5)
    """The significance level."""
    participants: int | None = Field(default=None, ge=2)
    """The planned number of people who finish and are not excluded. Without it, `target_sample`."""
    least_rt_ms: float = Field(default=0, ge=0)
    """Leave quicker responses out of this test. The rules under `[exclude]` are part of the plan too."""
    formula: str | None = Field(default=None, min_length=1, max_length=1000)
    """A mixed model in lme4's notation, as in `correct ~ trial_type * log2(lag) + (1 | participant)`. It can
    stand beside `compare` or in its place."""
    formula_where: Selection | None = None
    """The trials to fit it to, as in `{ phase = "test" }`. Without it, every response, in training too."""

    @model_validator(mode="after")
    def _says_what_to_test(self) -> Self:
        if self.compare is None and (self.against is not None or self.test or not self.formula):
            raise SettingError(
                "Say which trials to test with `compare`, or give only a `formula`.", "compare"
            )
        if self.formula_where and not self.formula:
            raise SettingError("This needs a `formula`. Narrow a t-test in `compare`.", "formula_where")
        return self
