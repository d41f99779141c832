"""A page to read."""

import re
from collections.abc import Iterator
from typing import Any

from .base import Answer, Block, Draw, Levels, Markdown, Milliseconds, Plan, SimulatedParticipant

WORDS_READ_PER_SECOND = 4


def reading_seconds(html: str) -> float:
    return len(re.sub("<[^>]*>", "", html).split()) / WORDS_READ_PER_SECOND


class Read(Answer):
    rt_ms: Milliseconds


class InstructionsPlan(Plan):
    kind: str = "instructions"
    html: str

    @property
    def step_count(self) -> int:
        return 1

    @property
    def usual_seconds(self) -> float:
        return 2 + reading_seconds(self.html)

    def view(self) -> dict[str, Any]:
        return {"html": self.html}

    def accept(self, step: int, data: dict[str, Any]) -> tuple[Answer, bool]:
        return Read.model_validate(data), True

    def act(self, participant: SimulatedParticipant) -> Iterator[Answer]:
        yield Read(rt_ms=participant.response_ms())


class Instructions(Block):
    """A page to read, with a button to go on."""

    plan_type = InstructionsPlan

    kind: str = "instructions"
    text: Markdown
    """Markdown, or the name of a `.md` file."""

    def plan(self, draw: Draw, assigned: Levels) -> None:
        draw.add(InstructionsPlan(html=self.text))
