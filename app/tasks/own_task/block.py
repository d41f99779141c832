"""The own-task block of a study file, and its plan."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

from pydantic import Field

from ...settings import SettingError
from ...wording import suggestion
from ..base import Answer, Block, Draw, Levels, Log, Name, Plan, Row, SimulatedParticipant, Table
from .folder import TaskFolder
from .trials import MOST_PIECES, PIECE_CHARACTERS, TASK_TRIALS, TASK_VALUES, Finished, Piece, task_rows


class OwnTaskPlan(Plan):
    tables = (TASK_TRIALS, TASK_VALUES)

    kind: str = "own-task"
    name: str
    manifest: str
    page: str
    minutes: float
    cell: dict[str, str]
    seed: int
    input: dict[str, str | int | float | bool]

    @property
    def step_count(self) -> int:
        return 1

    @property
    def most_events(self) -> int:
        return MOST_PIECES

    @property
    def usual_seconds(self) -> float:
        return 60 * self.minutes

    def view(self) -> dict[str, Any]:
        shown = self.model_dump(include={"manifest", "page", "cell", "seed", "input"})
        return shown | {"piece_characters": PIECE_CHARACTERS}

    def accept(self, step: int, data: dict[str, Any]) -> tuple[Answer, bool]:
        if "finished" in data:
            return Finished.model_validate(data), True
        return Piece.model_validate(data), False

    def act(self, participant: SimulatedParticipant) -> Iterator[Answer]:
        yield Finished(finished=True)

    def rows(self, log: Log) -> Iterable[tuple[Table, Sequence[Row]]]:
        return zip(self.tables, task_rows(self.name, log), strict=True)


class OwnTask(Block):
    """A web page of your own, such as a jsPsych experiment or a page written for JATOS."""

    plan_type = OwnTaskPlan
    is_task = True
    strings = {  # noqa: RUF012
        "own_task_title": "Task",
        "own_task_failed": "This part of the study could not be shown",
    }

    kind: str = "own-task"
    name: Name
    """What the export calls the task."""
    folder: TaskFolder
    """The folder with the page and everything that it loads. Participants can fetch any file in it, so keep
    no data there."""
    page: str = "index.html"
    """The first page, inside that folder."""
    minutes: float = Field(default=5, gt=0, le=600)
    """How long the task takes, for the study's estimated length."""
    input: dict[str, str | int | float | bool] = {}  # noqa: RUF012
    """Values for the page to read, as `daxlab.input` or `jatos.studyJsonInput`."""

    def prepared(self) -> Self:
        if self.page not in self.folder.pages:
            hint = suggestion(self.page, self.folder.pages)
            raise SettingError(f"The folder has no page '{self.page}'. {hint}", "page")
        if not self.folder.can_finish:
            raise SettingError(
                "Nothing in this folder ends the task. It must use jsPsych 7 or 8, or JATOS's calls, or call "
                "daxlab.finish().",
                "folder",
            )
        return self

    def as_designed(self) -> str:
        return json.dumps(
            [self.name, self.only_for, self.session, self.folder.manifest, self.page, self.input]
        )

    def methods(self, arms: Sequence[Levels]) -> list[str]:
        return [f"Participants did the task “{self.name}”, a web page of the study's own."]

    def notes(self) -> Iterator[str]:
        for file, address in self.folder.outside_files:
            yield (
                f"In {self.name}, {file} would load {address}, but a task can load only what is in its "
                "folder. Put a copy there, and name it by its path from the page."
            )

    def plan(self, draw: Draw, assigned: Levels) -> None:
        draw.add(
            OwnTaskPlan(
                name=self.name,
                manifest=self.folder.manifest,
                page=self.page,
                minutes=self.minutes,
                cell=dict(draw.levels),
                seed=draw.random.getrandbits(31),
                input=self.input,
            )
        )
