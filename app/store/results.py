"""Means over participants, from the scores that each run's summary holds."""

from collections import defaultdict
from collections.abc import Collection
from math import fsum, sqrt
from typing import NamedTuple

from pydantic_core import from_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from .endings import FOR_EVER
from .progress import runs_in
from .tables import Mode, Run


class Mean(NamedTuple):
    """`level` is a pair's frequency or a child's age. `error` is the standard error, given two people."""

    measure: str
    condition: str
    level: int | None
    people: int
    value: float
    error: float | None


def mean_scores(
    session: Session, study_id: int, mode: Mode, version_ids: Collection[int]
) -> tuple[int, list[Mean]]:
    """How many finished and are not excluded, and their means. Each person counts once in each."""
    kept = (*runs_in(study_id, mode), Run.place_until == FOR_EVER, Run.version_id.in_(version_ids))
    values: dict[tuple[str, str, int | None], list[float]] = defaultdict(list)
    people = 0
    for summary in session.connection().scalars(select(Run.summary).where(*kept)):
        people += 1
        own = defaultdict(list)
        for measure, condition, level, value in from_json(summary or "")["scores"]:
            own[measure, condition, level].append(value)
        for key, each in own.items():
            values[key].append(sum(each) / len(each))
    return people, [Mean(*key, *_mean_and_error(each)) for key, each in values.items()]


def _mean_and_error(values: list[float]) -> tuple[int, float, float | None]:
    people = len(values)
    mean = fsum(values) / people
    squares = fsum([(value - mean) ** 2 for value in values])
    return people, mean, sqrt(squares / (people - 1) / people) if people > 1 else None
