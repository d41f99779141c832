"""How a kind of block says what its trials score.

Accuracy, the bonus, the at-chance rule, the console's plots, `[analysis]`, `power` and the report all work
from scored trials, so none of them needs to know which kind of block the trials came from.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# The part of a condition that a mean is over, as in (("round", "2"),). It is empty for the whole.
Split = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Measure:
    """What is averaged over a participant's trials."""

    name: str
    """What `[analysis] measure` calls it."""
    meaning: str
    """As it reads in a sentence."""
    title: str
    """As the heading of a plot."""
    label: str
    """As the label of an axis."""
    scale: int = 1
    """The highest score."""
    level: str | None = None
    """The column of whole numbers along which a condition's means are plotted, where trials have it."""
    excluded_unit: str = "block"
    """What the kind's own exclusion rules leave out."""


ACCURACY = Measure("accuracy", "accuracy", title="Accuracy", label="Proportion correct", level="frequency")


@dataclass(frozen=True)
class Scoring:
    """Which columns of a table make its rows scored trials."""

    measure: Measure = ACCURACY
    score: str = "correct"
    chance: str | float = "chance"
    """What a guess scores on average: a number, or a column. It is 0 if the table has no such column."""
    only: Mapping[str, Any] = field(default_factory=dict)
    """A row is scored only if it has these values."""


class ScoredTrial(NamedTuple):
    """One response. Its `score` and `chance` are in the measure's units, and None without a right answer."""

    measure: str
    score: float | None
    chance: float | None
    columns: dict[str, Any]
    """As in the export, with tags. There is always a `condition` and a `phase`."""
    exclusion: str = ""
    question: int | None = None
    """For a learner to predict: an index into the questions of the plan's episode."""
    extensions: tuple[int, int] | None = None
    """For the informative speaker to predict: how many things have the scored feature, and the other."""
    block: int = 0
    """An index into the participant's plans."""
    split: Split = ()


class Score(NamedTuple):
    """One participant's mean in one cell of the console's plots."""

    measure: str
    condition: str
    level: int | None
    value: float
    split: Split = ()
