"""A block as the study file declares it, and how it is drawn for one participant."""

import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

from pydantic import AfterValidator, Field

from ...orders.shuffling import shuffled
from ...published import Replicated
from ...settings import Settings
from .participant import SimulatedParticipant
from .plan import Plan
from .scoring import Measure, ScoredTrial, Split
from .study_files import Item, Media

if TYPE_CHECKING:
    from ..word_learning.ordered_stage import OrderedStage
    from ..word_learning.settings import Condition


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


class AskedQuestion(Protocol):
    """A question about the participant, whose answer can exclude them or serve as a factor."""

    @property
    def wording(self) -> str:
        """Its entry in the codebook."""

    @property
    def is_factor(self) -> bool: ...

    @property
    def levels(self) -> Sequence[str | int]:
        """Every possible answer, in order. Empty if they cannot be listed."""

    def admits(self, value: Any) -> bool: ...


class Replication(NamedTuple):
    """What a block must know of its study, to say how it departs from the paper."""

    paper: Replicated
    excludes_at_chance: bool
    least_language_exposure: int | None
    ages: Sequence[int]
    arms: Sequence[Levels]
    bundled_methods: Callable[[], Collection[str]]
    """Gives the sentences of the Methods of the paper's bundled replication."""


@dataclass
class Draw:
    """The state of one participant's plan while it is drawn, block by block."""

    random: Random
    levels: Levels
    plans: list[Plan] = field(default_factory=list)
    used: set[str] = field(default_factory=set)
    session: int = 1
    """That of the block that is being drawn."""

    def take(self, stimuli: Sequence[S], how_many: int) -> list[S]:
        """Stimuli that this participant has not met."""
        taken = self.random.sample([each for each in stimuli if each.file not in self.used], how_many)
        self.used.update(each.file for each in taken)
        return taken

    def shuffled(self, things: Sequence[T]) -> tuple[T, ...]:
        return tuple(shuffled(things, self.random.random))

    def add(self, plan: Plan) -> None:
        number = 1 + sum(earlier.kind == plan.kind for earlier in self.plans)
        self.plans.append(plan.model_copy(update={"number": number, "session": self.session}))


class Block(Settings):
    # A kind must give `plan_type` and `plan`. The rest has defaults. This is no docstring, because a kind's
    # own is its entry in the reference.
    plan_type: ClassVar[type[Plan]]
    strings: ClassVar[Mapping[str, str]] = {}
    # Changing a task changes the study's design. So does changing any block that only some arms get.
    is_task: ClassVar[bool] = False

    kind: str
    only_for: dict[Name, Name] = {}  # noqa: RUF012
    """Give the block only to participants at these levels of the `[between]` factors. Such a block is
    part of the design, texts included."""
    session: int = Field(default=1, ge=1)
    """The session in which the block comes. Each session plays its own blocks and stages, in order."""

    def sessions(self) -> set[int]:
        """Those in which any of the block is played."""
        return {self.session}

    def with_factors(self, between: Mapping[str, Sequence[str]]) -> Self:
        """The block once it knows the study's between-participant factors. `prepared` comes next."""
        return self

    def prepared(self) -> Self:
        """The block after the checks and searches that are too slow to repeat at each enrolment."""
        return self

    def as_designed(self) -> str:
        """What two versions must share to be pooled. Defaults are left out, so a new key changes nothing."""
        return self.kind + self.model_dump_json(exclude_defaults=True)

    def strings_shown(self) -> Iterable[str]:
        """The keys of the `strings` that this block may show, which a translation needs."""
        return self.strings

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

    # What it scores.

    @property
    def measure(self) -> Measure | None:
        table = self.plan_type.scored_table()
        return table.scoring.measure if table and table.scoring else None

    def condition_names(self) -> list[str]:
        """In the order in which results list them."""
        return [self.kind] if self.measure else []

    def gives_one_condition(self, levels: Levels) -> bool:
        """Whether each participant at these levels gets only one of the conditions."""
        return False

    def possible_trials(self, levels: Levels) -> list[ScoredTrial]:
        """Every sort of scored trial that a participant at these levels could get. Scores mean nothing here.

        A column that is left to chance may hold a tuple or range of the values that it can have.
        """
        factors = self.factors(levels)
        firsts = {factor.name: factor.levels[0] for factor in factors}
        varied = [firsts | {factor.name: level} for factor in factors for level in factor.levels[1:]]
        trials = []
        for assigned in (firsts, *varied) if self.measure else ():
            draw = Draw(Random(0), levels)
            self.plan(draw, assigned)
            for plan in draw.plans:
                trials += plan.scored_trials(plan.rows_by_table(plan.simulate(SimulatedParticipant(0))))
        return trials

    def split_of(self, columns: Mapping[str, Any]) -> Split:
        """The part of its condition that a scored trial is in, where parts must not be averaged together."""
        return ()

    def tag_names(self) -> list[str]:
        """The researcher's own columns, which the block's rows hold as `tags`."""
        return []

    def questions_asked(self) -> Mapping[str, AskedQuestion]:
        return {}

    def designs(self) -> Mapping[str, "Condition"]:
        """The conditions that teach words, which learners can be run on."""
        return {}

    def stage_names(self) -> list[str]:
        """Those that the study file lists, in its order, as a plan's `step_stages` calls them."""
        return []

    def ordered_stages(self) -> list["OrderedStage"]:
        """The stages that play a trial order, which `optimize` can improve on."""
        return []

    # What it says of itself.

    def notes(self) -> Iterable[str]:
        """What `daxlab check` asks the researcher to confirm."""
        return ()

    def methods(self, arms: Sequence[Levels]) -> list[str]:
        """The sentences of its paragraph of Methods, given the arms that get it. A task's default is the
        start of its docstring."""
        summary = (type(self).__doc__ or "").split("\n\n")[0]
        return [" ".join(summary.split())] if self.is_task and summary else []

    def exclusion_rules(self) -> list[str]:
        """What its rows' `exclusion` leaves out, in phrases that can follow "The analysis leaves out"."""
        return []

    def published_trials(self, paper: Replicated, bundled: Sequence[Mapping[str, Any]]) -> list[ScoredTrial]:
        """Those of its possible trials that the paper had too, each with the paper's mean as its score.

        `bundled` are the blocks of this kind in the paper's bundled replication, as its file has them.
        """
        return []

    def departures(self, study: Replication) -> Iterable[str]:
        """How it differs from the procedure of a paper that had this kind of block, in sentences."""
        return ()
