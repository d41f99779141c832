"""Means over participants, from the scores that each run's summary holds."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from math import fsum, sqrt
from typing import NamedTuple

from pydantic import TypeAdapter
from pydantic_core import from_json
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ...studies import Cell, Study
from ...studies.splits import Splits
from ...tasks.base.plan import Score, Split
from ..database import Database
from ..records import read_records
from ..studies import study_of
from ..tables import FOR_EVER, Mode, Run
from .designs import Design
from .progress import runs_in, state_of_run

_RUNS_TOGETHER = 250
_SCORES = TypeAdapter(list[Score])


class Key(NamedTuple):
    """What one mean is over. `level` is a pair's frequency or a child's age."""

    measure: str
    condition: str
    arm: Split
    split: Split
    level: int | None


class Mean(NamedTuple):
    """`error` is the standard error, given two people."""

    people: int
    value: float
    error: float | None


def arm_of(study: Study, cell: Cell, measure: str) -> Split:
    """The cell's levels of the between-participant factors, and a child's age unless that is the level."""
    factors = [*study.between] if measure == "choice" else [*study.between, "age_years"]
    return tuple((factor, cell[factor]) for factor in factors if factor in cell)


def _runs_of(design: Design, mode: Mode) -> tuple[ColumnElement[bool], ...]:
    versions = [version.id for version in design.versions]
    return *runs_in(design.newest.study_id, mode), Run.version_id.in_(versions)


def mean_scores(database: Database, session: Session, design: Design, mode: Mode) -> dict[Key, Mean]:
    """Over those who finished and are not excluded. Each person counts once in each mean."""
    kept = select(Run.id, Run.summary).where(*_runs_of(design, mode), Run.place_until == FOR_EVER)
    rows = session.connection().execute(kept.order_by(Run.id))
    values: dict[Key, Counter[float]] = defaultdict(Counter)
    for _, some in groupby(rows, lambda row: row[0] // _RUNS_TOGETHER):
        ids, summaries = zip(*some, strict=True)
        for key, each in _count_scores(database, design.newest.id, ids, hash(summaries)).items():
            values[key].update(each)
    return {key: _mean(each) for key, each in values.items()}


def count_exclusions(session: Session, design: Design, mode: Mode) -> Counter[str]:
    """How many runs each of the study's rules has excluded, by its reason."""
    excluded = select(Run.summary).where(*_runs_of(design, mode), state_of_run() == "excluded")
    reasons = (from_json(summary)["exclusion"] for summary in session.scalars(excluded) if summary)
    return Counter(reason for each in reasons if each for reason in each.split("; "))


@lru_cache(maxsize=400)
def _count_scores(
    database: Database, version_id: int, run_ids: tuple[int, ...], summaries_hash: int
) -> dict[Key, Counter[float]]:
    """How many people have each score. It is read again only when one of these runs has changed."""
    study = study_of(database, version_id)
    values: dict[Key, Counter[float]] = defaultdict(Counter)
    with database.reading() as session:
        for cell, scores in _scores(database, session, study, run_ids):
            own = defaultdict(list)
            for measure, condition, level, value, split in scores:
                own[Key(measure, condition, arm_of(study, cell, measure), split, level)].append(value)
            for key, each in own.items():
                values[key][sum(each) / len(each)] += 1
    return values


def _scores(
    database: Database, session: Session, study: Study, run_ids: tuple[int, ...]
) -> Iterator[tuple[Cell, list[Score]]]:
    """From each run's summary, or from its log if the summary was stored before conditions were split."""
    is_split, from_logs = Splits(study).has_any, []
    for run_id, cell, summary in session.execute(
        select(Run.id, Run.cell, Run.summary).where(Run.id.in_(run_ids))
    ):
        stored = from_json(summary or "")["scores"]
        if is_split and any(len(score) < len(Score._fields) for score in stored):
            from_logs.append(run_id)
        else:
            yield json.loads(cell), _SCORES.validate_python(stored)
    for record in read_records(database, session, Run.id.in_(from_logs)):
        yield record.cell, record.summary.scores


def _mean(values: Counter[float]) -> Mean:
    people = values.total()
    mean = fsum(value * many for value, many in values.items()) / people
    squares = fsum((value - mean) ** 2 * many for value, many in values.items())
    return Mean(people, mean, sqrt(squares / (people - 1) / people) if people > 1 else None)
