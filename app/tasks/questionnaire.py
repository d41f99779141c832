"""A page of questions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from ..settings import SettingError, Settings
from .base import (
    Answer,
    Block,
    Draw,
    Levels,
    Log,
    Markdown,
    Milliseconds,
    Name,
    Plan,
    Row,
    Rows,
    SimulatedParticipant,
    Table,
    Text,
    first_answers,
)

MOST_CHARACTERS = 5000
Value = str | int | float | None


class Question(Settings):
    prompt: str
    """What is asked."""
    type: Literal["choice", "scale", "number", "text"] = "choice"
    """`choice` and `scale` offer `options`. A scale stores the option's number, from 1."""
    options: list[str] = Field(default=[], max_length=30)
    """The answers on offer, in order. A scale's inner points may have empty labels."""
    least: float | None = None
    """The smallest `number` that is accepted."""
    most: float | None = None
    """The largest `number` that is accepted."""
    required: bool = True
    """Whether the page insists on an answer."""

    @model_validator(mode="after")
    def _keys_suit_the_type(self) -> Self:
        if self.type in ("choice", "scale") and len(self.options) < 2:
            raise SettingError(f"A {self.type} needs two or more options. Or set another `type`.", "options")
        if self.type in ("number", "text") and self.options:
            raise SettingError(f"A {self.type} question has no options. Remove them.", "options")
        if self.type != "number" and (self.least, self.most) != (None, None):
            raise SettingError('Only a question with type = "number" takes `least` and `most`.', "type")
        if self.least is not None and self.most is not None and self.least > self.most:
            raise SettingError("This is smaller than `least`.", "most")
        return self

    def admits(self, value: Value) -> bool:
        if value is None or (self.type == "text" and isinstance(value, str) and not value.strip()):
            return not self.required
        if isinstance(value, str):
            return len(value) <= MOST_CHARACTERS if self.type == "text" else self._offers(value)
        if self.type == "scale":
            return value in range(1, len(self.options) + 1)
        too_small = self.least is not None and value < self.least
        too_large = self.most is not None and value > self.most
        return self.type == "number" and not too_small and not too_large

    def _offers(self, value: str) -> bool:
        return self.type == "choice" and value in self.options

    @property
    def is_factor(self) -> bool:
        return self.type != "text"

    @property
    def levels(self) -> Sequence[str | int]:
        return range(1, len(self.options) + 1) if self.type == "scale" else self.options

    @property
    def wording(self) -> str:
        options = self.options
        if self.type == "scale":
            options = [f"{point} {label}".strip() for point, label in enumerate(options, 1)]
        return " ".join(f"{self.prompt} ({'; '.join(options) or self.type})".split())

    def simulated_answer(self, random: Random) -> Value:
        if self.levels:
            return random.choice(self.levels)
        if self.type == "text":
            return "simulated"
        if self.least is None or self.most is None:
            return next((limit for limit in (self.least, self.most) if limit is not None), 1)
        return min(max(round(random.uniform(self.least, self.most)), self.least), self.most)


class Filled(Answer):
    answers: dict[str, Value]
    pasted: bool = False
    rt_ms: Milliseconds


class AnswerRow(NamedTuple):
    question: Annotated[str, "The question's name in the study file."]
    answer: Annotated[Text | float | None, "The option, scale point, number or text. Empty if skipped."]


ANSWERS = Table("answers", "A row per questionnaire answer.", AnswerRow)


class QuestionnairePlan(Plan):
    tables = (ANSWERS,)

    kind: str = "questionnaire"
    html: str
    questions: dict[str, Question]

    @property
    def step_count(self) -> int:
        return 1

    @property
    def usual_seconds(self) -> float:
        return sum(20 if question.type == "text" else 7 for question in self.questions.values())

    def view(self) -> dict[str, Any]:
        questions = [{"name": name, **question.model_dump()} for name, question in self.questions.items()]
        return {"html": self.html, "questions": questions, "most_characters": MOST_CHARACTERS}

    def accept(self, step: int, data: dict[str, Any]) -> tuple[Answer, bool]:
        filled = Filled.model_validate(data)
        for name in filled.answers.keys() - self.questions.keys():
            raise ValueError(f"answers.{name[:64]}: there is no such question")
        for name, question in self.questions.items():
            if not question.admits(filled.answers.get(name)):
                limit = f" of at most {MOST_CHARACTERS} characters" if question.type == "text" else ""
                raise ValueError(f"answers.{name}: this needs a valid {question.type}{limit}")
        return filled, True

    def act(self, participant: SimulatedParticipant) -> Iterator[Answer]:
        rt_ms = participant.response_ms()
        # A generator of its own, so that adding a question changes no simulated answer in a later block.
        random = Random(rt_ms)
        answers = {name: question.simulated_answer(random) for name, question in self.questions.items()}
        yield Filled(answers=answers, rt_ms=rt_ms)

    def rows(self, log: Log) -> Iterable[tuple[Table, Sequence[Row]]]:
        for event in first_answers(log).values():
            yield ANSWERS, [AnswerRow(name, event.data["answers"].get(name)) for name in self.questions]

    def answers_given(self, rows: Rows) -> dict[str, Any]:
        return dict(rows.get(ANSWERS.name, ()))


class Questionnaire(Block):
    """One page of questions."""

    plan_type = QuestionnairePlan
    strings = {  # noqa: RUF012
        "questions_title": "A few questions",
    }

    kind: str = "questionnaire"
    text: Markdown = ""
    """Markdown to show above the questions, or the name of a `.md` file."""
    questions: dict[Name, Question] = Field(min_length=1, max_length=50)
    """A table for each question, named as it should be in `answers.csv`."""

    def plan(self, draw: Draw, assigned: Levels) -> None:
        draw.add(QuestionnairePlan(html=self.text, questions=self.questions))

    def questions_asked(self) -> Mapping[str, Question]:
        return self.questions
