"""A block as drawn for one participant: its steps, and what their events mean."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from ...episodes import Episode
from .participant import SimulatedParticipant
from .scoring import ScoredTrial, Scoring
from .tables import Row, Rows, Table

Milliseconds = Annotated[float, Field(ge=0, le=1e11)]
_MOST_EVENTS_PER_STEP = 5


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
    delay_hours: Mapping[int, float] = {}
    """For each later session that has begun, the time to its start from the end of the one before."""


class Gate(NamedTuple):
    """Failing one step this many times ends the run with `outcome`."""

    tries: int
    outcome: Literal["failed-checks", "incompatible-device"]


class Onset(NamedTuple):
    """How well one showing of a timed trial kept to its schedule."""

    error_ms: float | None
    """None if the showing was cut short."""
    latency_ms: float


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
    """A kind must give the abstract methods. The defaults of the others suit a block with simple trials."""

    model_config = ConfigDict(frozen=True)
    tables: ClassVar[tuple[Table, ...]] = ()

    kind: str
    number: int = 1
    session: int = 1
    levels: dict[str, str] = {}

    @property
    @abstractmethod
    def step_count(self) -> int: ...

    @property
    def most_events(self) -> int:
        """How many events the block may log, with every replay."""
        return _MOST_EVENTS_PER_STEP * self.step_count

    @property
    def condition_name(self) -> str:
        """The kind's `condition` field, if it has one."""
        return getattr(self, "condition", "")

    def step_sessions(self) -> list[int]:
        return [self.session] * self.step_count

    def step_stages(self) -> list[str]:
        """The stage of each step, by which drop-outs are counted. "" is the block as a whole."""
        return [""] * self.step_count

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
    def act(self, participant: SimulatedParticipant) -> Iterator[Answer]:
        """A simulated participant's answer to each step in turn."""

    def simulate(self, participant: SimulatedParticipant) -> Log:
        """The log that a simulated participant would leave."""
        answers = enumerate(self.act(participant))
        return Log([Event(step, True, answer.model_dump(), load=1, at=0) for step, answer in answers])

    def rows(self, log: Log) -> Iterable[tuple[Table, Sequence[Row]]]:
        """The rows that the log adds to each of the kind's `tables`."""
        return ()

    def rows_by_table(self, log: Log) -> Rows:
        return {table.name: rows for table, rows in self.rows(log)}

    def rows_to_score(self, log: Log | None, stand_in: SimulatedParticipant) -> Rows:
        """What planning passes to `scored_trials`. Without a log, the responses do not matter.

        It asks this of a thousand plans, so a kind may leave out other rows and the responses, to be quick.
        """
        return self.rows_by_table(log or self.simulate(stand_in))

    @classmethod
    @cache
    def scored_table(cls) -> Table | None:
        """The table that declares its `scoring`, or else the first with a `correct` column."""
        declared = [table for table in cls.tables if table.scoring]
        implied = [
            replace(table, scoring=Scoring())
            for table in cls.tables
            if any(column.name == "correct" for column in table.columns)
        ]
        return next(iter(declared + implied), None)

    def scored_trials(self, rows: Rows) -> list[ScoredTrial]:
        """The responses among this plan's `rows` that are scored, excluded ones too."""
        table = self.scored_table()
        if not table or not (scoring := table.scoring):
            return []
        trials = []
        for row in rows.get(table.name, ()):
            columns = {"condition": self.kind, "phase": "test", **row._asdict()}
            columns |= columns.pop("tags", {})
            exclusion = columns.pop("exclusion", "")
            if scoring.only.items() <= columns.items():
                chance = columns.get(scoring.chance, 0) if isinstance(scoring.chance, str) else scoring.chance
                trials.append(
                    ScoredTrial(scoring.measure.name, columns[scoring.score], chance, columns, exclusion)
                )
        return trials

    def episode(self, log: Log | None = None) -> Episode | None:
        """What a learner would meet: as planned or, given the log, as it happened."""
        return None

    @property
    def adapts(self) -> bool:
        """Whether what is shown depends on what the participant does."""
        return False

    def answers_given(self, rows: Rows) -> dict[str, Any]:
        """The participant's answers to the block's `questions_asked`, by name."""
        return {}

    def timed_onsets(self, rows: Rows) -> list[Onset]:
        """One for each showing of a trial that follows the audio clock."""
        return []
