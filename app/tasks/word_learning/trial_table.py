"""Reading a stage's trial table. It happens once, when the study loads; the rows are stored with it."""

import re
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import Any, NoReturn, get_args

from pydantic import BaseModel, ConfigDict

from ...episodes import FORMATS, Feedback, Over, Phase
from ...errors import InputError
from ...files import read_bytes
from ...orders.limits import MOST_MEGABYTES, MOST_TRIALS
from ...tables import MISSING, is_workbook, parse_records
from ...wording import column_name, suggestion
from ..base import Levels
from ..base.study_files import BUNDLED, Media, StudyFiles
from .cells import NONE, Entry, read_entries

MOST_CHOICES = 40
MOST_TAGS = 50
MOST_CELL_CHARACTERS = 1000
WAYS_TO_RESPOND = (NONE, *FORMATS)
# The columns that are one of a few words, and change the stage's key of the same name for their row.
_KEYS: dict[str, Collection[str]] = {
    "phase": get_args(Phase),
    "respond": WAYS_TO_RESPOND,
    "over": get_args(Over),
    "feedback": get_args(Feedback),
}
_LISTS = ("words", "objects", "answer", "above", "cue")
_DECIMAL = re.compile(r"[0-9]+\.(?!0$)[0-9]+")
COLUMNS = (*_LISTS, *_KEYS, "condition", "prompt", "spoken_prompt")


class TableRow(BaseModel):
    """One trial as it was written. None leaves a matter to the stage, or to the meanings."""

    model_config = ConfigDict(frozen=True)

    line: int = 0
    words: tuple[Entry, ...] = ()
    objects: tuple[Entry, ...] = ()
    answer: tuple[Entry, ...] | None = None
    above: tuple[Entry, ...] = ()
    cue: Entry | None = None
    conditions: tuple[str, ...] = ()
    levels: dict[str, tuple[str, ...]] = {}
    phase: Phase | None = None
    respond: str | None = None
    over: Over | None = None
    feedback: Feedback | None = None
    prompt: str | None = None
    spoken_prompt: Media | None = None
    tags: dict[str, str] = {}

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.words + self.objects + self.above + (self.answer or ())

    def is_for(self, condition: str, levels: Levels) -> bool:
        return condition in (self.conditions or [condition]) and all(
            levels.get(factor) in own for factor, own in self.levels.items()
        )


class TrialTable(BaseModel):
    model_config = ConfigDict(frozen=True)

    file: str
    rows: tuple[TableRow, ...]

    @property
    def tag_names(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row.tags))

    def fail(self, row: TableRow, problem: str) -> NoReturn:
        raise InputError(f"{self.file}, row {row.line}: {problem}")

    def with_factors(
        self, conditions: Collection[str], factors: Mapping[str, Collection[str]]
    ) -> "TrialTable":
        """The table with its columns that are named after factors taken as levels, and no longer as tags."""
        by_column = {column_name(factor): factor for factor in factors}
        rows = []
        for row in self.rows:
            levels = {by_column[tag]: levels_in(cell) for tag, cell in row.tags.items() if tag in by_column}
            for name in row.conditions:
                if name not in conditions:
                    fix = "Or add it under the block's `conditions`."
                    self.fail(row, f"There is no condition '{name}'. {suggestion(name, conditions)} {fix}")
            for factor, own in levels.items():
                for level in own:
                    if level not in factors[factor]:
                        hint = suggestion(level, factors[factor])
                        self.fail(row, f"'{level}' is not a level of {factor}. {hint}")
            tags = {tag: cell for tag, cell in row.tags.items() if tag not in by_column}
            rows.append(row.model_copy(update={"levels": levels, "tags": tags}))
        return self.model_copy(update={"rows": tuple(rows)})


def read_trial_table(files: StudyFiles, typed: str, sheet: str | None) -> TrialTable:
    """The CSV file or workbook that the study file calls `typed`."""
    content = read_bytes(files.path(typed), MOST_MEGABYTES)
    name = f"{typed}, sheet {sheet}" if sheet else typed
    rows: list[TableRow] = []
    for line, cells in parse_records(typed, content, ("words", "objects"), sheet=sheet):
        if len(rows) == MOST_TRIALS:
            raise InputError(f"{name} has more than the limit of {MOST_TRIALS:,} trials.")
        try:
            rows.append(_row(line, cells, files, PurePosixPath(typed).parent))
        except (ValueError, InputError) as error:
            raise InputError(f"{name}, row {line}: {error}") from None
    table = TrialTable(file=name, rows=tuple(rows))
    if not rows:
        raise InputError(f"{name} has no trials. Add a row for each under the header.")
    if len(table.tag_names) > MOST_TAGS:
        raise InputError(f"{name} has more than the limit of {MOST_TAGS} tags.")
    if not is_workbook(content):
        # Exports, and studies that start from this one, get a copy.
        files.texts[typed] = content.decode("utf-8-sig").replace("\r\n", "\n")
    return table


def _row(line: int, cells: dict[str, str], files: StudyFiles, folder: PurePosixPath) -> TableRow:
    for column, cell in cells.items():
        if len(cell) > MOST_CELL_CHARACTERS or "\0" in cell:
            raise ValueError(
                f"{column} must be printable text of at most {MOST_CELL_CHARACTERS:,} characters."
            )
        if cell in MISSING and column in COLUMNS:
            raise ValueError(f"{column} is {cell}, as programs write an empty cell. Leave it empty.")
    if "objects" not in cells and cells.get("words", "").lower() in ("total", "sum"):
        raise ValueError("This looks like a row of totals, and would be played as a trial. Remove it.")
    lists = {column: _entries(column, cells[column]) for column in _LISTS if column in cells}
    if not any(lists.get(column) for column in ("words", "objects", "above")):
        raise ValueError("There are neither words nor objects. Fill them in, or remove the row.")
    cue, *others = lists.pop("cue", ()) or [None]
    if others:
        raise ValueError("cue must be one word or object.")
    keys: dict[str, Any] = {column: _key(column, cells[column]) for column in _KEYS if column in cells}
    if clip := cells.get("spoken_prompt"):
        keys["spoken_prompt"] = files.spoken(clip if clip.startswith(BUNDLED) else str(folder / clip))
    return TableRow(
        line=line,
        cue=cue,
        conditions=levels_in(cells.get("condition", "")),
        prompt=cells.get("prompt"),
        tags={tag_name(column): cell for column, cell in cells.items() if column not in COLUMNS},
        **(keys | lists),
    )


def _key(column: str, cell: str) -> str:
    value = "-".join(cell.lower().split())
    if value not in _KEYS[column]:
        raise ValueError(f"{column} cannot be '{cell[:60]}'. {suggestion(cell, _KEYS[column])}")
    return value


def tag_name(column: str) -> str:
    """People number their rows and blocks, under names that the export uses for its own numbering."""
    name = column_name(column)
    return f"table_{name}" if name in ("trial", "block") else name


def levels_in(cell: str) -> tuple[str, ...]:
    """The conditions, or the levels of a factor, whose row this is."""
    return tuple(cell.replace(",", " ").replace(";", " ").split())


def _entries(column: str, cell: str) -> tuple[Entry, ...]:
    if column == "answer" and cell.lower() == NONE:
        return ()
    if _DECIMAL.fullmatch(cell):
        fix = "Separate names with spaces."
        raise ValueError(f"'{cell}' is a number, as a spreadsheet makes of a list such as 1,2. {fix}")
    entries = read_entries(cell)
    if len(entries) > MOST_CHOICES:
        raise ValueError(f"{column} lists {len(entries)}, but a trial has room for {MOST_CHOICES}.")
    for entry in entries:
        if entry.is_reference and column == "words":
            raise ValueError(f"{entry} is an object, so it cannot be among the words.")
        if entry.form == "new" and column not in ("words", "objects"):
            raise ValueError(f"{column} cannot be `new`, which is another one each time. Give it a name.")
    return entries
