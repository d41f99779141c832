"""What every kind of block is made of."""

from .block import Block, Draw, Factor, Levels, Name, Need
from .mind import Mind
from .plan import Answer, Event, Gate, Log, Milliseconds, Plan, Score, first_answers
from .shelf import Computed, Markdown, Media, OrderFile, Pictures, Shelf, Speech, Strings, Words, bundled
from .tables import CHECKS, Check, Column, Row, Table, Text

__all__ = [
    "CHECKS",
    "Answer",
    "Block",
    "Check",
    "Column",
    "Computed",
    "Draw",
    "Event",
    "Factor",
    "Gate",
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
]
