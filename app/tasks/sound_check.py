"""Proof that the participant hears the words: they pick out a spoken one from written ones."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

from pydantic import Field

from ..settings import SettingError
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
    Media,
    Milliseconds,
    Plan,
    Row,
    SimulatedParticipant,
    Table,
    Words,
    bundled,
)

WORDS_HEARD = 2
FEWEST_OPTIONS, MOST_OPTIONS = 4, 12


class Heard(Answer):
    word: str
    rt_ms: Milliseconds


class SoundCheckPlan(Plan):
    tables = (CHECKS,)

    kind: str = "sound-check"
    spoken: list[Media]
    options: list[str]
    tries: int

    @property
    def step_count(self) -> int:
        return len(self.spoken)

    @property
    def gate(self) -> Gate:
        return Gate(self.tries, "incompatible-device")

    @property
    def usual_seconds(self) -> float:
        return 8 * len(self.spoken)

    def view(self) -> dict[str, Any]:
        return {"files": [word.file for word in self.spoken], "options": self.options}

    def accept(self, step: int, data: dict[str, Any]) -> tuple[Answer, bool]:
        heard = Heard.model_validate(data)
        if heard.word not in self.options:
            raise ValueError("word: this was not one of the options")
        return heard, heard.word == self.spoken[step].name

    def act(self, participant: SimulatedParticipant) -> Iterator[Answer]:
        return (Heard(word=word.name, rt_ms=participant.response_ms()) for word in self.spoken)

    def rows(self, log: Log) -> Iterable[tuple[Table, Sequence[Row]]]:
        attempts = [
            Check("sound", self.number, step + 1, int(done), data["word"], data["rt_ms"])
            for step, done, data, *_ in log.events
        ]
        return [(CHECKS, attempts)]


class SoundCheck(Block):
    """The participant sets the volume, then picks out two spoken words from written ones."""

    plan_type = SoundCheckPlan
    strings = {  # noqa: RUF012
        "sound_title": "Check your sound",
        "sound_count": "Word {word} of {words}",
        "sound_prompt": "Set a comfortable volume, play the word, then choose the one you heard.",
        "sound_play": "Play the word",
        "sound_wrong": "That was not the word. Check your volume and play it again.",
        "sound_trouble": "I cannot hear anything",
        "sound_help": "Turn the volume up, switch off silent mode, and check which speakers or headphones "
        "are in use. If you still hear nothing, this device cannot run the study.",
    }

    kind: str = "sound-check"
    words: Words = bundled("sound-check")
    """A folder of at least 4 spoken words. Each file's name is shown as its written form."""
    labels: dict[str, str] = {}  # noqa: RUF012
    """Other written forms for those names, as in `{ coffee = "café" }`."""
    tries: int = Field(default=3, ge=1, le=10)
    """Wrong answers to one word that end the run as an incompatible device."""

    def prepared(self) -> Self:
        if len(self.words) < FEWEST_OPTIONS:
            raise SettingError(f"Put at least {FEWEST_OPTIONS} words in the folder.", "words")
        names = [word.name for word in self.words]
        for name in self.labels.keys() - names:
            raise SettingError(f"The folder has no such word. {suggestion(name, names)}", "labels", name)
        words = [word._replace(name=self.labels.get(word.name, word.name)) for word in self.words]
        return self.model_copy(update={"words": words})

    def plan(self, draw: Draw, assigned: Levels) -> None:
        offered = draw.random.sample(self.words, min(len(self.words), MOST_OPTIONS))
        options = sorted(word.name for word in offered)
        draw.add(SoundCheckPlan(spoken=offered[:WORDS_HEARD], options=options, tries=self.tries))
