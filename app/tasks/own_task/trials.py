"""What a lab's own task saves, and the rows that it comes to."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field
from pydantic_core import from_json

from ..base import Answer, Log, Table, Text, first_answers

MOST_PIECES = 30_000
PIECE_CHARACTERS = 4000


class Piece(Answer):
    """Part of a trial's JSON. A task may save a trial again, as a later `message`, or remove it with none."""

    message: int = Field(ge=0, lt=2**31)
    trial: int = Field(ge=1, lt=2**31)
    part: int = Field(ge=0, lt=MOST_PIECES)
    parts: int = Field(ge=1, le=MOST_PIECES)
    text: str = Field(max_length=PIECE_CHARACTERS, pattern=r"^[^\x00]*$")


class Finished(Answer):
    finished: Literal[True]


TaskName = Annotated[str, "The task's name in the study file."]
Attempt = Annotated[int, "From 1. A reload starts the task afresh, and every attempt is kept."]
TrialNumber = Annotated[int, "The trial's place in that attempt, from 1."]
Value = Text | float | None


class TaskTrial(NamedTuple):
    task: TaskName
    attempt: Attempt
    task_trial: TrialNumber
    task_trial_type: Annotated[Value, "The trial's own `trial_type`, which in jsPsych is its plugin."]
    task_stimulus: Annotated[Value, "Its `stimulus`."]
    task_response: Annotated[Value, "Its `response`."]
    task_rt_ms: Annotated[Value, "Its `rt`."]
    task_correct: Annotated[Value, "Its `correct`, with 1 for true and 0 for false."]
    json: Annotated[Text, "Everything that the task saved for the trial."]
    exclusion: str


class TaskValue(NamedTuple):
    task: TaskName
    attempt: Attempt
    task_trial: TrialNumber
    field: Annotated[Text, "The value's name. A dot leads into an object, as in `response.Q0`."]
    value: Annotated[Value, "A number or text, with 1 for true and 0 for false. A list is given as JSON."]
    exclusion: str


TASK_TRIALS = Table("task_trials", "A row per trial of a lab's own task.", TaskTrial)
TASK_VALUES = Table("task_values", "A row per value that such a trial saved.", TaskValue)


def task_rows(task: str, log: Log) -> tuple[list[TaskTrial], list[TaskValue]]:
    """Only the attempt that finished first is left unmarked for analysis."""
    finished = first_answers(log).get(0)
    trials, values = [], []
    for attempt, (load, saved) in enumerate(sorted(_saved_trials(log).items()), 1):
        exclusion = "" if finished and finished.load == load else "not the attempt that finished the task"
        for number, text in enumerate(saved, 1):
            fields = _fields(text)
            trials.append(
                TaskTrial(
                    task,
                    attempt,
                    number,
                    task_trial_type=_cell(fields.get("trial_type")),
                    task_stimulus=_cell(fields.get("stimulus")),
                    task_response=_cell(fields.get("response")),
                    task_rt_ms=_cell(fields.get("rt")),
                    task_correct=_cell(fields.get("correct")),
                    json=text,
                    exclusion=exclusion,
                )
            )
            values += [TaskValue(task, attempt, number, *pair, exclusion) for pair in _flattened(fields)]
    return trials, values


def _saved_trials(log: Log) -> dict[int, list[str]]:
    """For each page load, the last whole JSON of each trial."""
    messages: dict[tuple[int, int], dict[int, dict[str, Any]]] = defaultdict(dict)
    for event in log.events:
        if not event.done:
            messages[event.load, event.data["message"]][event.data["part"]] = event.data
    latest: dict[int, dict[int, str]] = defaultdict(dict)
    for (load, _), pieces in sorted(messages.items()):
        if 0 in pieces and len(pieces) == pieces[0]["parts"]:
            latest[load][pieces[0]["trial"]] = "".join(pieces[part]["text"] for part in sorted(pieces))
    return {load: [text for _, text in sorted(texts.items()) if text] for load, texts in latest.items()}


def _fields(text: str) -> dict[str, Any]:
    try:
        saved = from_json(text, allow_inf_nan=False)
    except ValueError:
        return {}  # Such as JSON that is nested too deeply. The text itself is still exported.
    return saved if isinstance(saved, dict) else {"value": saved}


def _flattened(fields: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Value]]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}".replace("\0", ""), _cell(value)


def _cell(value: Any) -> Value:
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    return value.replace("\0", "") if isinstance(value, str) else value
