"""The study as it was run, from the JSON that an export holds beside its tables."""

import re
import zipfile
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import polars as pl
from pydantic import BaseModel, ValidationError

from ...errors import InputError
from ...files import read_bytes
from ...orders import Order
from ...planned import PlannedAnalysis
from ...published import Replicated
from ...tables import MOST_MEGABYTES, check_unpacked_size, tables_in
from ...zips import BROKEN_ZIP, packed_files

_FILE = re.compile(r"(?:^|/)(?:study|materials)/(?:version-(\d{1,9})/resolved|history)\.json$")
Model = TypeVar("Model", bound=BaseModel)


class Timing(BaseModel):
    lead_ms: int
    word_ms: int
    gap_ms: int
    blank_ms: int


class WordTest(BaseModel):
    choices: int | None
    foils: str
    confidence: int | None


class Subset(BaseModel):
    group: str


class Condition(BaseModel):
    subsets: list[Subset]
    known_order: Order
    order_file: Any
    levels: dict[str, str]
    timing: Timing
    test: WordTest
    rounds: int


class Block(BaseModel):
    """The keys of any kind of block that the report speaks of."""

    kind: str
    conditions: dict[str, Condition] | list[str] = []
    conditions_each: int | None = None
    same_order: bool = False
    attention_checks: int = 0
    most_repeated_trials: int | None = None
    longest_pause_minutes: float | None = None
    items: Any = {}

    @property
    def designs(self) -> dict[str, Condition]:
        return self.conditions if isinstance(self.conditions, dict) else {}


class Rules(BaseModel):
    at_chance: bool
    most_missed_attention_checks: int | None
    least_language_exposure: int | None
    answers: dict[str, list[str | float]]


class Children(BaseModel):
    ages: list[int]


class Version(BaseModel):
    name: str
    title: str
    language: str
    block: list[Block]
    between: dict[str, list[str]]
    children: Children | None
    exclude: Rules
    analysis: PlannedAnalysis | None = None
    replicates: Replicated | None = None

    @property
    def factors(self) -> list[str]:
        within = (name for block in self.block for each in block.designs.values() for name in each.levels)
        return list(dict.fromkeys([*self.between, *within]))

    @property
    def exclusion_rules(self) -> list[str]:
        """Whom and what it excludes, in words. Two versions have the same rules if these are the same."""
        rules, missed = self.exclude, self.exclude.most_missed_attention_checks
        words = ["people at or below chance in every block"] * rules.at_chance
        if missed is not None:
            words.append(f"people who missed more than {missed} of the attention checks")
        if rules.least_language_exposure:
            words.append(
                f"children who hear the language less than {rules.least_language_exposure}% of the time"
            )
        for question, answers in sorted(rules.answers.items()):
            words.append(f"people who answered {' or '.join(sorted(map(repr, answers)))} to {question}")
        for block in self.block:
            if block.designs:
                words.append(
                    f"blocks with more than {block.most_repeated_trials} repeated training trials or a "
                    f"pause of over {block.longest_pause_minutes:g} minutes"
                )
            elif block.kind == "betting":
                words.append("bets that did not sum to 100 or whose counts were wrong or missing")
        return list(dict.fromkeys(words))


class History(BaseModel):
    opened_version: int | None = None
    opened_at: datetime | None = None
    current_version: int | None = None
    erased: int = 0


@dataclass(frozen=True)
class Record:
    versions: dict[int, Version] = field(default_factory=dict)
    history: History = field(default_factory=History)


def read_record(export: Path) -> Record:
    """Empty unless `export` has the study, or is a table in a folder that has."""
    if export.suffix.lower() == ".xlsx" and (read_sheet := tables_in(export).get("study")):
        parts = read_sheet(["file", "text"]).frame.group_by("file").agg(pl.col("text").str.join())
        files = {f"{export}/{file}": text.encode() for file, text in parts.rows()}
    elif zipfile.is_zipfile(export):
        with zipfile.ZipFile(export) as archive:
            members = _members_of_top_study(archive)
            check_unpacked_size(f"{export}/study", members.values())
            try:
                files = {f"{export}/{name}": archive.read(member) for name, member in members.items()}
            except BROKEN_ZIP as error:
                raise InputError(f"{export} cannot be unpacked: {error}.") from None
    else:
        home = export if export.is_dir() else export.parent
        paths = (path for folder in ("study", "materials") for path in (home / folder).rglob("*.json"))
        files = {
            path.as_posix(): read_bytes(path, MOST_MEGABYTES)
            for path in paths
            if _FILE.search(path.as_posix())
        }
    versions, history = {}, History()
    for name, content in files.items():
        if (found := _FILE.search(name)) and found[1]:
            versions[int(found[1])] = _parsed(Version, name, content)
        elif found:
            history = _parsed(History, name, content)
    return Record(versions, history)


def _members_of_top_study(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """An older export may lie in a folder inside this one."""
    found = [(match, member) for path, member in packed_files(archive) if (match := _FILE.search(str(path)))]
    top = min((match.start() for match, _ in found), default=0)
    return {match.string: member for match, member in found if match.start() == top}


def _parsed(model: type[Model], name: str, content: bytes) -> Model:
    try:
        return model.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "its text"
        raise InputError(
            f"{name} is not as daxlab wrote it ({where}: {first['msg']}). Export again."
        ) from None
