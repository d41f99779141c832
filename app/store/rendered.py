"""A run's rows as lines of CSV, kept from when it ends so that an export need only copy them.

What is kept is used only while its key fits. Otherwise the rows come from the log, by the same code.
"""

import sys
import zlib
from collections.abc import Iterator
from hashlib import sha256
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel
from sqlalchemy import ColumnElement, delete, func, insert, select
from sqlalchemy.orm import Session

from ..studies import Summary
from ..tasks import TABLES
from ..tasks.base import Row
from .csv_lines import csv_lines
from .database import Database
from .records import RunRecord, read_records, run_batches
from .tables import RenderedRun, Run, StoredEvent

Item = TypeVar("Item")


def _fingerprint() -> str:
    package = Path(__file__).parent.parent
    parts = ("orders", "tasks", "studies", "store")
    sources = sorted(path for part in parts for path in (package / part).rglob("*.py"))
    return sha256(b"\0".join([sys.version.encode(), *map(Path.read_bytes, sources)])).hexdigest()[:32]


# Taken on import, so that a server which outlives an upgrade does not sign its rows as the new code's.
CODE = _fingerprint()


class Stretch(NamedTuple, Generic[Item]):
    """Consecutive rows that share their table, their levels of within factors, and a reason for exclusion."""

    table: str
    levels: dict[str, str]
    exclusion: str
    rows: list[Item]


class Rendered(BaseModel):
    """Without what can change later: the researcher's exclusion, and other versions' factors."""

    summary: Summary
    device: dict[str, Any]
    stretches: list[Stretch[str]]


def stretches(record: RunRecord) -> Iterator[Stretch[Row]]:
    for plan, tables in record.blocks:
        for name, rows in tables.items():
            width = len(TABLES[name].columns)
            for reason, alike in groupby(rows, itemgetter(slice(width, None))):
                yield Stretch(name, plan.levels, "".join(reason), [row[:width] for row in alike])


def render(record: RunRecord) -> Rendered:
    lines = [
        Stretch(table, levels, exclusion, csv_lines(TABLES[table].columns, rows))
        for table, levels, exclusion, rows in stretches(record)
    ]
    return Rendered.model_construct(summary=record.summary, device=record.first_device, stretches=lines)


def _key(run: Run, events: int) -> str:
    # The log only grows, so its length tells one state of it from another.
    return f"{CODE} {events} {run.loads} {run.status} {run.ended_at}"


def keep_rendered(session: Session, record: RunRecord) -> None:
    key = _key(record.run, sum(map(len, record.events.values())))
    content = zlib.compress(render(record).model_dump_json().encode(), 1)
    connection = session.connection()
    connection.execute(delete(RenderedRun).filter_by(run_id=record.run.id))
    connection.execute(insert(RenderedRun), {"run_id": record.run.id, "key": key, "content": content})


def read_rendered(
    database: Database, session: Session, *conditions: ColumnElement[bool]
) -> Iterator[tuple[Run, Rendered]]:
    """The runs that meet the conditions, oldest first."""
    events = select(func.count()).where(StoredEvent.run_id == Run.id).scalar_subquery()
    kept = select(Run, events, RenderedRun.key, RenderedRun.content).outerjoin(RenderedRun).order_by(Run.id)
    for ids in run_batches(session, *conditions):
        found = [
            (run, content if key == _key(run, logged) else None)
            for run, logged, key, content in session.execute(kept.where(Run.id.in_(ids)))
        ]
        records = read_records(
            database, session, Run.id.in_([run.id for run, content in found if not content])
        )
        for run, content in found:
            if content:
                yield run, Rendered.model_validate_json(zlib.decompress(content))
            else:
                yield run, render(next(records))
