"""The `[analysis]` table of a study file: the one test that the study is run for."""

from typing import Any, Literal

from pydantic import Field, field_validator

from .settings import Settings

Measure = Literal["accuracy", "bet", "choice"]
Test = Literal["paired", "welch", "one-sample"]
Alternative = Literal["two-sided", "greater", "less"]

BLOCK_KINDS: dict[Measure, str] = {"accuracy": "word-learning", "bet": "betting", "choice": "pointing"}


class Selection(Settings):
    """The trials that make one side of a contrast. Each key narrows it, and a list means any of them."""

    condition: list[str] = []  # noqa: RUF012
    """A condition's name, or a list of them."""
    frequency: list[int] = []  # noqa: RUF012
    """Only pairs that appear on this many trials of a round."""
    group_size: list[int] = []  # noqa: RUF012
    """Only pairs whose group has this many pairs."""
    round: list[int] = []  # noqa: RUF012
    """Only this round's test."""
    age_years: list[int] = []  # noqa: RUF012
    """Only children of this age."""
    levels: dict[str, str] = {}  # noqa: RUF012
    """Only these levels of the study's factors, as in `{ pace = "fast" }`."""

    @field_validator("condition", "frequency", "group_size", "round", "age_years", mode="before")
    @classmethod
    def _one_or_several(cls, value: Any) -> Any:
        return value if isinstance(value, list) else [value]

    @property
    def columns(self) -> dict[str, list[Any]]:
        """The values that it admits in each column of the export that it narrows."""
        own = {key: values for key, values in self if key != "levels" and values}
        return own | {factor: [level] for factor, level in self.levels.items()}

    def __str__(self) -> str:
        parts = [
            ("" if column == "condition" else f"{column.removesuffix('_years').replace('_', ' ')} ")
            + " or ".join(map(str, values))
            for column, values in self.columns.items()
        ]
        return ", ".join(parts) or "all trials"


class PlannedAnalysis(Settings):
    measure: Measure | None = None
    """What is averaged for each person: `accuracy`, the `bet` on the scored feature, or a child's `choice`
    of the unique feature on inference trials. Needed only in a study with several kinds of task."""
    compare: Selection
    """The trials of interest, as in `{ condition = "high-cd", frequency = 3 }`."""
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
