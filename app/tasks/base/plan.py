"""A block as drawn for one participant: its steps, and what their events mean."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from .mind import Mind
from .tables import Row, Table

Milliseconds = Annotated[float, Field(ge=0, le=1e11)]


class Answer(BaseModel):
    """What the browser reports about one step."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Begun(Answer):
    """A step's sound has begun. It is saved even with no answer, so that a replay shows on any device."""

    begun: Literal[True]


class Event(NamedTuple):
    """A stored answer. `at` is in milliseconds, on one clock for the whole run."""

    step: int
    done: bool
    data: dict[str, Any]
    load: int
    at: int


class Log(NamedTuple):
    """A block's events in the order in which they happened, with what is known of the run."""

    events: Sequence[Event]
    speed: float = 1
    age_years: int | None = None


class Gate(NamedTuple):
    """Failing one step this many times ends the run with `outcome`."""

    tries: int
    outcome: Literal["failed-checks", "incompatible-device"]


# Which share of a condition a mean is over, as in (("round", "2"),). It is empty for the whole.
Split = tuple[tuple[str, str], ...]


class Score(NamedTuple):
    """One participant's mean in one cell of the console's plots."""

    measure: str
    condition: str
    level: int | None
    value: float
    split: Split = ()


def first_answers(log: Log) -> dict[int, Event]:
    """The event that counts for each step: the first that completed it."""
    return {event.step: event for event in reversed(log.events) if event.done}


def replays(log: Log) -> dict[int, int]:
    """How often each step that reported `Begun` was begun again before its first answer."""
    begun: Counter[int] = Counter()
    answered = set()
    for event in log.events:
        if event.done:
            answered.add(event.step)
        elif "begun" in event.data and event.step not in answered:
            begun[event.step] += 1
    return {step: times - 1 for step, times in begun.items()}


def was_hidden(answer: Event) -> int | None:
    hidden = answer.data.get("hidden")
    return None if hidden is None else int(hidden)


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True)
    tables: ClassVar[tuple[Table, ...]] = ()

    kind: str
    number: int = 1
    levels: dict[str, str] = {}

    @property
    @abstractmethod
    def step_count(self) -> int: ...

    @property
    def gate(self) -> Gate | None:
        return None

    @property
    def paced_seconds(self) -> float:
        """How long the steps that nobody can hurry take."""
        return 0

    @property
    @abstractmethod
    def usual_seconds(self) -> float: ...

    @abstractmethod
    def view(self) -> dict[str, Any]:
        """What the player is sent, which never says what is correct. Files under `files` are preloaded."""

    @property
    def needs_progress(self) -> bool:
        """Whether a new page must know more of the earlier pages' events than which steps are done."""
        return False

    def progress(self, log: Log) -> dict[str, Any]:
        """That knowledge, for the player. Under `waits`, it may give the time at which each wait began."""
        return {}

    @abstractmethod
    def accept(self, step: int, data: dict[str, Any]) -> tuple[Answer, bool]:
        """The validated answer, and whether it completes the step. Raises ValueError for a bad one."""

    @abstractmethod
    def act(self, mind: Mind) -> Iterator[Answer]:
        """A simulated participant's answer to each step in turn."""

    def rows(self, log: Log) -> Iterable[tuple[Table, Sequence[Row]]]:
        return ()

    def scores(self, rows: dict[str, Sequence[Any]]) -> Iterable[Score]:
        """Means over this block's `rows`, leaving out those that are excluded."""
        return ()
