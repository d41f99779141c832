"""A block as the study file declares it, and how it is drawn for one participant."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Annotated, ClassVar, NamedTuple, Self, TypeVar

from pydantic import AfterValidator

from ...settings import Settings
from .plan import Plan
from .study_files import Item, Media


def _safe_name(name: str) -> str:
    # Names become file names, links and cells of spreadsheets.
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise ValueError(f"'{name}' cannot be a name. Use up to 64 letters, digits, dots, '-' and '_'.")
    return name


Name = Annotated[str, AfterValidator(_safe_name)]
Levels = Mapping[str, str]
T = TypeVar("T")
S = TypeVar("S", Media, Item)


class Factor(NamedTuple):
    """Something that enrolment balances between participants."""

    name: str
    levels: Sequence[str]


class Need(NamedTuple):
    """The most stimuli that one participant can use up from the folder under `key`."""

    key: str
    stimuli: Sequence[Media | Item]
    most: int


@dataclass
class Draw:
    """The state of one participant's plan while it is drawn, block by block."""

    random: Random
    levels: Levels
    plans: list[Plan] = field(default_factory=list)
    used: set[str] = field(default_factory=set)

    def take(self, stimuli: Sequence[S], how_many: int) -> list[S]:
        """Stimuli that this participant has not met."""
        taken = self.random.sample([each for each in stimuli if each.file not in self.used], how_many)
        self.used.update(each.file for each in taken)
        return taken

    def shuffled(self, things: Sequence[T]) -> tuple[T, ...]:
        return tuple(sorted(things, key=lambda _: self.random.random()))

    def add(self, plan: Plan) -> None:
        number = 1 + sum(earlier.kind == plan.kind for earlier in self.plans)
        self.plans.append(plan.model_copy(update={"number": number}))


class Block(Settings):
    plan_type: ClassVar[type[Plan]]
    strings: ClassVar[Mapping[str, str]] = {}
    # Changing a task changes the study's design. So does changing any block that only some arms get.
    is_task: ClassVar[bool] = False

    kind: str
    only_for: dict[Name, Name] = {}  # noqa: RUF012
    """Give the block only to participants at these levels of the `[between]` factors. Such a block is
    part of the design, texts included."""

    def with_factors(self, between: Mapping[str, Sequence[str]]) -> Self:
        """The block once it knows the study's between-participant factors. `prepared` comes next."""
        return self

    def prepared(self) -> Self:
        """The block after the checks and searches that are too slow to repeat at each enrolment."""
        return self

    def as_designed(self) -> str:
        """What two versions must share to be pooled. Defaults are left out, so a new key changes nothing."""
        return self.kind + self.model_dump_json(exclude_defaults=True)

    def level_tables(self) -> list[tuple[tuple[str, ...], Levels]]:
        """Tables inside the block that name factors, each with the keys that lead to it."""
        return []

    def factors(self, levels: Levels) -> list[Factor]:
        return []

    def needs(self, levels: Levels) -> list[Need]:
        return []

    def plan_count(self, levels: Levels) -> int:
        """How many plans `plan` adds for a participant at these levels."""
        return 1

    @abstractmethod
    def plan(self, draw: Draw, assigned: Levels) -> None:
        """Add this block's plans to `draw`. `assigned` has a level for each of its own factors."""
