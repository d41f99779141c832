"""Questions on the instructions, which must all be answered correctly to go on."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

from pydantic import Field, model_validator

from ..settings import SettingError, Settings
from ..wording import suggestion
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
from .instructions import InstructionsPlan


class QuizQuestion(Settings):
    prompt: str
    """The question."""
    options: list[str] = Field(min_length=2, max_length=10)
    """The possible answers, which are shuffled for each participant."""
    answer: str
    """The correct option."""

    @model_validator(mode="after")
    def _answer_is_an_option(self) -> Self:
        if self.answer not in self.options:
            hint = suggestion(self.answer, self.options)
            raise SettingError(f"This is not one of the options. {hint}", "answer")
        return self


class Attempt(Answer):
    answers: list[str]
    rt_ms: Milliseconds


class QuizPlan(Plan):
    tables = (CHECKS,)

    kind: str = "quiz"
    instructions: str
    questions: list[QuizQuestion]
    tries: int

    @property
    def step_count(self) -> int:
        return 1

    @property
    def gate(self) -> Gate:
        return Gate(self.tries, "failed-checks")

    @property
    def usual_seconds(self) -> float:
        return 10 * len(self.questions)

    def view(self) -> dict[str, Any]:
        questions = [question.model_dump(exclude={"answer"}) for question in self.questions]
        return {"instructions": self.instructions, "questions": questions}

    def accept(self, step: int, data: dict[str, Any]) -> tuple[Answer, bool]:
        attempt = Attempt.model_validate(data)
        if len(attempt.answers) != len(self.questions):
            raise ValueError(f"answers: the quiz has {len(self.questions)} questions")
        asked = list(zip(attempt.answers, self.questions, strict=True))
        if any(answer not in question.options for answer, question in asked):
            raise ValueError("answers: one of these was not an option")
        return attempt, all(answer == question.answer for answer, question in asked)

    def act(self, participant: SimulatedParticipant) -> Iterator[Answer]:
        yield Attempt(
            answers=[question.answer for question in self.questions], rt_ms=participant.response_ms()
        )

    def rows(self, log: Log) -> Iterable[tuple[Table, Sequence[Row]]]:
        attempts = [
            Check("quiz", self.number, 1, int(done), " | ".join(data["answers"]), data["rt_ms"])
            for _, done, data, *_ in log.events
        ]
        return [(CHECKS, attempts)]


class Quiz(Block):
    """A comprehension quiz, with the instructions so far at hand. The server counts the attempts."""

    plan_type = QuizPlan
    strings = {  # noqa: RUF012
        "quiz_title": "Before you start",
        "quiz_reread": "Read the instructions again",
        "quiz_wrong": "At least one answer is not right. Please read the instructions and try again.",
    }

    kind: str = "quiz"
    questions: list[QuizQuestion] = Field(min_length=1, max_length=20)
    """The questions, all on one page."""
    tries: int = Field(default=2, ge=1, le=10)
    """Failed attempts that end the run as failed checks. Prolific requires at least 2."""

    def plan(self, draw: Draw, assigned: Levels) -> None:
        questions = [
            each.model_copy(update={"options": draw.random.sample(each.options, len(each.options))})
            for each in self.questions
        ]
        read = "".join(plan.html for plan in draw.plans if isinstance(plan, InstructionsPlan))
        draw.add(QuizPlan(instructions=read, questions=questions, tries=self.tries))
