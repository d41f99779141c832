"""A check that the participant wears headphones, by sounds that loudspeakers spoil."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from ..wording import count
from .base import (
    CHECKS,
    Answer,
    Block,
    Check,
    Draw,
    Gate,
    Levels,
    Log,
    Milliseconds,
    Plan,
    Row,
    SimulatedParticipant,
    Table,
)

Method = Literal["huggins", "antiphase"]

TRIALS, INTERVALS = 6, 3
# The marks of Milne et al. (2021) and of Woods, Siegel, Traer & McDermott (2017).
PASS_MARKS: dict[Method, int] = {"huggins": 6, "antiphase": 5}


class Listened(Answer):
    """One attempt, with the interval that was chosen on each trial."""

    attempt: int = Field(ge=0)
    intervals: list[Annotated[int, Field(ge=1, le=INTERVALS)]] = Field(min_length=TRIALS, max_length=TRIALS)
    rt_ms: Milliseconds


class HeadphoneCheckPlan(Plan):
    """Each attempt has, for each trial, the interval that is the answer and then the one that is a decoy."""

    tables = (CHECKS,)

    kind: str = "headphone-check"
    method: Method
    required: bool
    attempts: list[list[tuple[int, int]]]

    @property
    def step_count(self) -> int:
        return 1

    @property
    def gate(self) -> Gate | None:
        return Gate(len(self.attempts), "incompatible-device") if self.required else None

    @property
    def usual_seconds(self) -> float:
        return 15 + 8 * TRIALS

    def view(self) -> dict[str, Any]:
        # The player makes the sounds, since a file's mixing, levelling or compression would destroy them.
        return self.model_dump(include={"method", "required", "attempts"})

    def accept(self, step: int, data: dict[str, Any]) -> tuple[Answer, bool]:
        listened = Listened.model_validate(data)
        if listened.attempt >= len(self.attempts):
            raise ValueError(f"attempt: this check has {len(self.attempts)}")
        return listened, self._passes(listened) or not self.required

    def _right_answers(self, listened: Listened) -> int:
        trials = zip(self.attempts[listened.attempt], listened.intervals, strict=True)
        return sum(chosen == answer for (answer, _), chosen in trials)

    def _passes(self, listened: Listened) -> bool:
        return self._right_answers(listened) >= PASS_MARKS[self.method]

    def act(self, participant: SimulatedParticipant) -> Iterator[Answer]:
        yield Listened(attempt=0, intervals=[answer for answer, _ in self.attempts[0]], rt_ms=40_000)

    def rows(self, log: Log) -> Iterable[tuple[Table, Sequence[Row]]]:
        checks = []
        for listened in (Listened.model_validate(event.data) for event in log.events):
            passed, score = int(self._passes(listened)), f"{self._right_answers(listened)} of {TRIALS}"
            checks.append(Check("headphones", self.number, 1, passed, score, listened.rt_ms))
        return [(CHECKS, checks)]


class HeadphoneCheck(Block):
    """Six trials of three sounds, which are easy on headphones and hard on loudspeakers."""

    plan_type = HeadphoneCheckPlan
    strings = {  # noqa: RUF012
        "headphones_title": "Check your headphones",
        "headphones_intro": "Please put on headphones or earphones. On each of six trials you will hear "
        "three sounds, and answer a question about them.",
        "headphones_again": "That did not sound like headphones. Check that they are on both ears and "
        "connected, and that your sound is not set to mono.",
        "headphones_count": "Trial {trial} of {trials}",
        "headphones_huggins": "Which of the three noises hides a faint tone?",
        "headphones_antiphase": "Which of the three tones is the quietest?",
        "headphones_sound": "Sound {number}",
    }

    kind: str = "headphone-check"
    method: Method = "huggins"
    """`huggins` hides a tone in noise (Milne et al. 2021), and needs all six right. `antiphase` asks for the
    quietest tone (Woods, Siegel, Traer & McDermott 2017), and needs five."""
    required: bool = False
    """End the run, as an incompatible device, for those who fail. Some people fail on headphones too, so
    without it the result is only recorded."""
    tries: int = Field(default=2, ge=1, le=5)
    """Attempts at a check that is `required`."""

    def methods(self, arms: Sequence[Levels]) -> list[str]:
        test = {
            "huggins": "a Huggins pitch test (Milne et al. 2021)",
            "antiphase": "an antiphase tone test (Woods, Siegel, Traer & McDermott 2017)",
        }[self.method]
        outcome = "The result was recorded, and kept nobody out."
        if self.required:
            outcome = f"Those who did not pass in {count(self.tries, 'attempt')} could not go on."
        mark = f"{PASS_MARKS[self.method]} of {TRIALS} trials right"
        return [f"Headphones were checked by {test}, passed with {mark}.", outcome]

    def plan(self, draw: Draw, assigned: Levels) -> None:
        def trial() -> tuple[int, int]:
            answer, decoy = draw.random.sample(range(1, INTERVALS + 1), 2)
            return answer, decoy

        attempts = [[trial() for _ in range(TRIALS)] for _ in range(self.tries if self.required else 1)]
        draw.add(HeadphoneCheckPlan(method=self.method, required=self.required, attempts=attempts))
