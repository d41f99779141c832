"""The top level of a study file."""

import re
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import product, zip_longest
from math import sqrt
from typing import Annotated, Literal

from pydantic import Field

from ..planned import PlannedAnalysis
from ..published import Replicated
from ..recruiters import Recruiters
from ..settings import Settings
from ..tasks import AnyBlock
from ..tasks.base import AskedQuestion, Block, Computed, Levels, Markdown, Measure, Name, Strings
from ..upgrade import FORMAT
from .sessions import MOST_SESSIONS, Session
from .strings import DEFAULT_STRINGS


class Children(Settings):
    ages: list[Annotated[int, Field(ge=0, le=17)]] = Field(min_length=1)
    """The ages, in whole years, that may take part. Assignment is balanced within each."""


class Device(Settings):
    kinds: list[Literal["computer", "tablet", "phone"]] = Field(default=["computer", "tablet"], min_length=1)
    """Which of `computer`, `tablet` and `phone` may take part."""
    least_width: int = Field(default=0, ge=0)
    """The least length of the screen's longer side, in CSS pixels."""
    least_height: int = Field(default=0, ge=0)
    """The least length of its shorter side."""


class Exclusions(Settings):
    at_chance: bool = False
    """Exclude people who are at or below chance in every block that has right answers."""
    most_missed_attention_checks: int | None = Field(default=None, ge=0)
    """Exclude people who miss more attention checks than this."""
    least_language_exposure: int | None = Field(default=None, ge=0, le=100)
    """Exclude children who hear the study's language less than this percentage of the time."""
    answers: dict[Name, list[str | float]] = {}  # noqa: RUF012
    """Exclude people who give one of these answers, as in `{ took-notes = ["Yes"] }`."""

    def in_words(self) -> Iterator[str]:
        if self.at_chance:
            yield "people at or below chance in every block"
        if self.most_missed_attention_checks is not None:
            yield f"people who missed more than {self.most_missed_attention_checks} of the attention checks"
        if self.least_language_exposure:
            yield f"children who hear the language less than {self.least_language_exposure}% of the time"
        for question, answers in sorted(self.answers.items()):
            yield f"people who answered {' or '.join(sorted(map(repr, answers)))} to {question}"


class Bonus(Settings):
    finishing: float = Field(default=0, ge=0)
    """An amount for everyone who finishes, in pounds or dollars."""
    per_correct: float = Field(default=0, ge=0)
    """An amount for each correct test trial or, in a block without a test, each correct response."""
    most: float | None = Field(default=None, ge=0)
    """The largest bonus that one person can earn."""

    def amount(self, correct: int) -> float:
        earned = self.finishing + self.per_correct * correct
        return round(earned if self.most is None else min(earned, self.most), 2)


class Study(Settings):
    name: Name
    """The study's name in links and commands. Without it, the file's name, or the folder's for a
    `study.toml`."""
    title: str = Field(min_length=1, max_length=200)
    """The heading that participants see."""
    language: str = Field(default="en", pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$")
    """The language of the texts, as a tag such as `es` or `pt-BR`."""
    direction: Literal["ltr", "rtl"] = "ltr"
    """`rtl` for a language written from right to left."""
    consent: Markdown
    """Markdown, or the name of a `.md` file. While it has a `[[placeholder]]`, recruiters' participants
    are turned away."""
    debrief: Markdown = ""
    """Shown to those who finish: Markdown, or the name of a `.md` file."""
    block: list[AnyBlock] = Field(min_length=1, max_length=100)
    """The participant's path, in order: a `[[block]]` for each."""
    between: dict[Name, Annotated[list[Name], Field(min_length=1, max_length=50)]] = {}  # noqa: RUF012
    """Between-participant factors, each with its list of levels. They are crossed and balanced."""
    sessions: dict[int, Session] = Field(default={}, max_length=MOST_SESSIONS - 1)
    """Sessions after the first, under their numbers from 2. A block or a stage names its `session`."""
    children: Children | None = None
    """Makes this a study for children: a parent consents, and gives age and language exposure."""
    device: Device = Device()
    """What people may take part on."""
    recruiters: Recruiters = Recruiters()
    """Where participants come from."""
    target_sample: int | None = Field(default=None, ge=1)
    """Close the study once every cell has its share of this many live participants who have finished and are
    not excluded."""
    time_limit_minutes: float | None = Field(default=None, gt=0, le=525_600)
    """How long an unfinished run holds its place in the balance. Late finishers are kept. Without it,
    2 + 2t + 2√t for an estimated length of t minutes."""
    not_after: list[Name] = []  # noqa: RUF012
    """Turn away anyone whose recruiter's id began one of these studies on this server."""
    exclude: Exclusions = Exclusions()
    """Rules that mark a participant's rows as excluded and free their place. No row is removed."""
    analysis: PlannedAnalysis | None = None
    """The planned analysis, which is fixed when the study first opens and which the report shows first."""
    replicates: Replicated | None = None
    """The published experiment that this study replicates, such as `kachergis2017-exp1`. Only then do that
    paper's means, model and exclusion rule appear beside its results."""
    bonus: Bonus | None = None
    """The rule for the console's bonus list."""
    strings: Strings = {}  # noqa: RUF012
    """Your own wording for any text that daxlab shows to participants: a table, or the name of a `.toml`
    file that holds one."""
    minutes: Computed[float] = 0
    format: Computed[int] = FORMAT

    @cached_property
    def wording(self) -> dict[str, str]:
        return {**DEFAULT_STRINGS, **self.strings}

    @cached_property
    def placeholders(self) -> list[str]:
        """What the researcher has yet to fill in on the consent page."""
        return list(dict.fromkeys(re.findall(r"\[\[[^\[\]]{1,300}\]\]", self.consent)))

    @property
    def minutes_allowed(self) -> float:
        return self.time_limit_minutes or 2 + 2 * self.minutes + 2 * sqrt(self.minutes)

    @property
    def design(self) -> str:
        """Equal for two versions that can be pooled, because each arm does the same in both.

        That covers the tasks, and whatever only some arms get. A text that everyone reads may differ.
        """
        paths = [[index for index, _ in self.blocks_for(levels)] for levels in self.arms()]
        digests = {
            index: sha256(block.as_designed().encode()).hexdigest()
            for index, block in enumerate(self.block)
            if block.is_task or not all(index in path for path in paths)
        }
        designed = [[digests[index] for index in path if index in digests] for path in paths]
        windows = [(each.after_hours, each.within_hours) for _, each in sorted(self.sessions.items())]
        return "d" + sha256(repr((self.between, designed, *windows)).encode()).hexdigest()[:11]

    @cached_property
    def factor_names(self) -> list[str]:
        """Between- and within-participant factors, which become columns of the export."""
        within = (name for block in self.block for _, levels in block.level_tables() for name in levels)
        return list(dict.fromkeys([*self.between, *within]))

    @cached_property
    def tag_names(self) -> list[str]:
        return list(dict.fromkeys(name for block in self.block for name in block.tag_names()))

    @property
    def questions(self) -> dict[str, AskedQuestion]:
        return {name: question for block in self.block for name, question in block.questions_asked().items()}

    @property
    def question_names(self) -> list[str]:
        """The questions whose answers can serve as factors."""
        return [name for name, question in self.questions.items() if question.is_factor]

    @property
    def measures(self) -> dict[str, Measure]:
        return {measure.name: measure for block in self.block if (measure := block.measure)}

    @property
    def exclusion_rules(self) -> list[str]:
        """Whom and what it excludes, in words. Two versions have the same rules if these are the same."""
        of_blocks = (rule for block in self.block for rule in block.exclusion_rules())
        return list(dict.fromkeys([*self.exclude.in_words(), *of_blocks]))

    def recruiters_in(self, session: int) -> Recruiters:
        later = self.sessions.get(session)
        return later.recruiters_over(self.recruiters) if later else self.recruiters

    def keys_unlike(self, other: "Study") -> list[str]:
        """The top-level keys in which two versions differ, with blocks named by their kinds."""
        own, others = (each.model_dump(mode="json", exclude={"minutes"}) for each in (self, other))
        blocks = zip_longest(own.pop("block"), others.pop("block"))
        changed = [f"{(new or old)['kind']} block" for old, new in blocks if old != new]
        return list(dict.fromkeys([*(key for key in own if own[key] != others[key]), *changed]))

    def arms(self) -> Iterator[Levels]:
        """Every crossing of the between-participant factors."""
        for levels in product(*self.between.values()):
            yield dict(zip(self.between, levels, strict=True))

    def arms_with(self, block: Block) -> list[Levels]:
        return [levels for levels in self.arms() if block.only_for.items() <= levels.items()]

    def blocks_for(self, levels: Levels) -> Iterator[tuple[int, Block]]:
        for index, block in enumerate(self.block):
            if block.only_for.items() <= levels.items():
                yield index, block

    def block_of_each_plan(self, levels: Levels) -> list[int]:
        """For each plan of a participant at these levels, the index of the block that it comes from."""
        return [index for index, block in self.blocks_for(levels) for _ in range(block.plan_count(levels))]

    def levels_in(self, cell: Levels) -> Levels:
        """The arm of a participant in this cell."""
        return {name: cell[name] for name in self.between}
