"""What every kind of block is made of."""

from .block import Block, Draw, Factor, Levels, Name, Need
from .mind import Mind
from .plan import (
    Answer,
    Begun,
    Event,
    Gate,
    Log,
    Milliseconds,
    Plan,
    Score,
    first_answers,
    replays,
    was_hidden,
)
from .shelf import Computed, Markdown, Media, OrderFile, Pictures, Shelf, Speech, Strings, Words, bundled
from .tables import CHECKS, Check, Column, Hidden, Replays, Row, Table, Text

__all__ = [
    "CHECKS",
    "Answer",
    "Begun",
    "Block",
    "Check",
    "Column",
    "Computed",
    "Draw",
    "Event",
    "Factor",
    "Gate",
    "Hidden",
    "Levels",
    "Log",
    "Markdown",
    "Media",
    "Milliseconds",
    "Mind",
    "Name",
    "Need",
    "OrderFile",
    "Pictures",
    "Plan",
    "Replays",
    "Row",
    "Score",
    "Shelf",
    "Speech",
    "Strings",
    "Table",
    "Text",
    "Words",
    "bundled",
    "first_answers",
    "replays",
    "was_hidden",
]
