"""Means over participants, from the scores that each run's summary holds."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import lru_cache
from itertools import groupby
from math import fsum, sqrt
from typing import NamedTuple

from pydantic_core import from_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..database import Database
from ..endings import FOR_EVER
from ..tables import Mode, Run
from .progress import runs_in

_RUNS_TOGETHER = 250
Key = tuple[str, str, int | None]


class Mean(NamedTuple):
    """`level` is a pair's frequency or a child's age. `error` is the standard error, given two people."""

    measure: str
    condition: str
    level: int | None
    people: int
    value: float
    error: float | None


def mean_scores(
    database: Database, session: Session, study_id: int, mode: Mode, version_ids: Collection[int]
) -> tuple[int, list[Mean]]:
    """How many finished and are not excluded, and their means. Each person counts once in each."""
    kept = (*runs_in(study_id, mode), Run.place_until == FOR_EVER, Run.version_id.in_(version_ids))
    rows = session.connection().execute(select(Run.id, Run.summary).where(*kept).order_by(Run.id))
    people = 0
    values: dict[Key, Counter[float]] = defaultdict(Counter)
    for _, some in groupby(rows, lambda row: row[0] // _RUNS_TOGETHER):
        ids, summaries = zip(*some, strict=True)
        people += len(ids)
        for key, each in _scores(database, ids, hash(summaries)).items():
            values[key].update(each)
    return people, [_mean(key, each) for key, each in values.items()]


@lru_cache(maxsize=400)
def _scores(database: Database, run_ids: tuple[int, ...], summaries_hash: int) -> dict[Key, Counter[float]]:
    """How many people have each score. It is read again only when one of these runs has changed."""
    values = defaultdict(list)
    with database.reading() as session:
        for summary in session.scalars(select(Run.summary).where(Run.id.in_(run_ids))):
            own = defaultdict(list)
            for measure, condition, level, value in from_json(summary or "")["scores"]:
                own[measure, condition, level].append(value)
            for key, each in own.items():
                values[key].append(sum(each) / len(each))
    return {key: Counter(each) for key, each in values.items()}


def _mean(key: Key, values: Counter[float]) -> Mean:
    people = values.total()
    mean = fsum(value * many for value, many in values.items()) / people
    squares = fsum((value - mean) ** 2 * many for value, many in values.items())
    return Mean(*key, people, mean, sqrt(squares / (people - 1) / people) if people > 1 else None)
