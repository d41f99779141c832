"""How a kind of block declares the rows it exports. The codebook is made from these declarations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from .scoring import Scoring

Row = tuple[Any, ...]
# One block's rows, by the name of their table.
Rows = dict[str, Sequence[Any]]
# Text that a participant or a researcher chose, which a spreadsheet must not take for a formula.
Text = Annotated[str, "free text"]

Replays = Annotated[
    int | None,
    "Times the trial's sound was begun again before the answer, after a pause, a reload or on another "
    "device. Empty if not recorded, as in simulated runs.",
]
Hidden = Annotated[
    int | None, "1 if the page that took the answer was hidden during the trial. Empty likewise."
]


class Column(NamedTuple):
    name: str
    meaning: str
    free_text: bool
    holds: Literal["numbers", "text", "either"] = "either"


@dataclass(frozen=True)
class Table:
    """`row` is a NamedTuple whose fields are annotated with their meanings.

    It may end with two fields that are not columns of their own. `tags` is a dictionary, with a column for
    each of the block's `tag_names`. `exclusion` is the reason for leaving the row out of analyses, or "".
    """

    name: str
    meaning: str
    row: type[Row]
    scoring: Scoring | None = field(default=None, compare=False)

    @cached_property
    def has_tags(self) -> bool:
        return "tags" in getattr(self.row, "_fields", ())

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        hints = get_type_hints(self.row, include_extras=True)
        return tuple(
            Column(name, hint.__metadata__[-1], _holds_text(hint), _holds(hint))
            for name, hint in hints.items()
            if name not in ("tags", "exclusion")
        )


def _holds_text(hint: Any) -> bool:
    return hint == "free text" or any(_holds_text(part) for part in get_args(hint))


def _holds(hint: Any) -> Literal["numbers", "text", "either"]:
    types = _types_in(hint) - {NoneType}
    return "numbers" if types <= {int, float} else "text" if types == {str} else "either"


def _types_in(hint: Any) -> set[Any]:
    if get_origin(hint) is Annotated:
        return _types_in(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return {each for part in get_args(hint) for each in _types_in(part)}
    return {hint}


class Check(NamedTuple):
    check: Annotated[str, "`sound`, `headphones`, `quiz` or `attention`."]
    block: Annotated[int, "The block's number among the blocks of its kind."]
    trial: Annotated[int, "Which check of that block, from 1."]
    passed: Annotated[int, "1 if this attempt passed, else 0."]
    answer: Annotated[Text, "What was chosen."]
    rt_ms: Annotated[float | None, "Milliseconds to answer. Empty for a missed attention check."]


CHECKS = Table("checks", "A row per attempt at a sound check, quiz or attention check.", Check)
