"""The tables inside a word-learning block."""

from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from ...orders import Design
from ...settings import Settings
from ..base import Computed, Name, OrderFile, StoredOrder

MOST_CHOICES = 40


class Timing(Settings):
    lead_ms: int = Field(default=2000, ge=0, le=60_000)
    """Silence between the objects' appearance and the first word."""
    word_ms: int = Field(default=1000, ge=100, le=60_000)
    """Each word's slot. A longer recording is refused."""
    gap_ms: int = Field(default=2000, ge=0, le=60_000)
    """Silence after each word's slot, the last included."""
    blank_ms: int = Field(default=0, ge=0, le=60_000)
    """An empty screen between trials."""

    @field_validator("lead_ms", "gap_ms", "blank_ms")
    @classmethod
    def _refuse_seconds(cls, ms: int, info: ValidationInfo) -> int:
        if info.context is not None and 0 < ms <= 10:
            raise ValueError(f"This is in milliseconds. Write {ms * 1000} for {ms} s, or 0 for none.")
        return ms

    def word_onsets_ms(self, words: int) -> list[int]:
        return [self.lead_ms + place * (self.word_ms + self.gap_ms) for place in range(words)]

    def trial_ms(self, words: int) -> int:
        return self.lead_ms + words * (self.word_ms + self.gap_ms) + self.blank_ms


class WordTest(Settings):
    choices: int | None = Field(default=None, ge=2, le=MOST_CHOICES)
    """Objects offered on each test trial, the word's own included. Without it, all of them."""
    foils: Literal["random", "companions", "strangers", "same-frequency"] = "random"
    """Which other objects are offered: any, those seen most often with the word, those never seen with it,
    or those shown as often as its own. Where too few qualify, the rest are drawn at random."""
    confidence: int | None = Field(default=None, ge=2, le=10)
    """Points of a confidence scale to show after each choice. Without it, none."""


class Condition(Design):
    order_file: OrderFile | None = None
    """Your own trial order, in place of the keys that describe one."""
    # Not stored: the order itself shows which they are.
    unpaired_words: list[int] = Field(default=[], exclude=True)
    """The words that `order_file` is meant never to present with their own object, such as fillers. One
    whose object is on no trial at all is left out of the test."""
    levels: dict[Name, Name] = {}  # noqa: RUF012
    """The condition's level of each factor, exported as columns. A factor that is listed under `[between]`
    limits the condition to participants at that level; any other varies within participants."""
    timing: Timing = Timing()
    """Keys of the block's `timing` that differ in this condition."""
    test: WordTest = WordTest()
    """Keys of the block's `test` that differ in this condition."""
    rounds: int | None = Field(default=None, ge=1, le=20)
    """The condition's own number of rounds."""
    known_order: Computed[StoredOrder] = ()
