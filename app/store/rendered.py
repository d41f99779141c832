"""A run's rows as lines of CSV, kept from when it ends so that an export need only copy them.

The means behind the console's further plots are kept with them.

What is kept is used only while its key fits. Otherwise the rows come from the log, by the same code.
"""

import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json
from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, update
from sqlalchemy.orm import Session

from ..studies import Summary
from ..studies.breakdowns import Breakdowns
from ..studies.scoring import participant_factors
from ..tasks import TABLES
from ..tasks.base import Column, Plan, Row, Table
from .csv_lines import csv_lines
from .database import Database
from .masking import find_ids, hide, ids_of
from .pools import UNAVAILABLE
from .records import RunRecord, read_records, run_batches
from .tables import RenderedRun, Run, StoredEvent

Item = TypeVar("Item")


def _fingerprint() -> str:
    package = Path(__file__).parent.parent
    parts = ("episodes", "orders", "tasks", "studies", "store")
    sources = sorted(path for part in parts for path in (package / part).rglob("*.py"))
    return sha256(b"\0".join([sys.version.encode(), *map(Path.read_bytes, sources)])).hexdigest()[:32]


# Taken on import, so that a server which outlives an upgrade does not sign its rows as the new code's.
CODE = _fingerprint()


class Stretch(NamedTuple, Generic[Item]):
    """Consecutive rows that share their table, their within factors and tags, and a reason for exclusion."""

    table: str
    levels: dict[str, str]
    tags: dict[str, str]
    exclusion: str
    rows: list[Item]


class Rendered(BaseModel, Generic[Item]):
    """Without what can change later: the researcher's exclusion, and other versions' factors and tags."""

    summary: Summary
    device: dict[str, Any]
    stretches: list[Stretch[Item]]
    typed_ids: list[str]
    """Ids and completion codes that were typed into the rows, which now hide them."""
    breakdowns: str = ""
    """`Breakdowns` as JSON, which an export need not parse."""


# Rows in the form in which they are written: as lines of CSV, or as cells of a workbook.
Form = Callable[[Sequence[Column], Iterable[Row]], list[Item]]
_KEPT = Rendered[str]


def as_cells(columns: Sequence[Column], rows: Iterable[Row]) -> list[Row]:
    return list(rows)


def render_as(form: Form[Item], record: RunRecord) -> Rendered[Item]:
    known = {*ids_of(record.run), *record.study.recruiters.prolific.codes.values()}
    for later in record.later_sessions:
        known |= {*ids_of(later), *record.study.recruiters_in(later.number).prolific.codes.values()}
    stretches: list[Stretch[Item]] = []
    typed_ids: dict[str, None] = {}
    for plan, tables in record.blocks:
        for name, rows in tables.items():
            table = TABLES[name]
            width = len(table.columns)
            if found := _ids_by_cell(plan, table, rows, known):
                typed_ids |= dict.fromkeys(each for ids in found.values() for each in ids)
                rows = [_without_ids(table, row, found) for row in rows]
            for ending, alike in groupby(rows, itemgetter(slice(width, None))):
                tags, *reason = ending if table.has_tags else ({}, *ending)
                written = form(table.columns, [row[:width] for row in alike])
                stretches.append(Stretch(name, plan.levels, tags, "".join(reason), written))
    return Rendered.model_construct(
        summary=record.summary, device=record.first_device, stretches=stretches, typed_ids=list(typed_ids)
    )


def _ids_by_cell(plan: Plan, table: Table, rows: Sequence[Row], known: set[str]) -> dict[str, list[str]]:
    places = [place for place, column in enumerate(table.columns) if column.free_text]
    cells = dict.fromkeys(str(row[place]) for row in rows for place in places)
    if not find_ids("\n".join(cells), known):
        return {}
    found = {cell: ids for cell in cells if (ids := find_ids(cell, known))}
    # What the plan holds, such as a picture's name or an option, was not typed.
    return {cell: ids for cell, ids in found.items() if to_json(cell).decode() not in plan.model_dump_json()}


def _without_ids(table: Table, row: Row, found: dict[str, list[str]]) -> Row:
    cells = list(row)
    for place, column in enumerate(table.columns):
        if column.free_text and (cell := str(row[place])) in found:
            cells[place] = hide(cell, found[cell])
    return tuple(cells)


def render(record: RunRecord) -> Rendered[str]:
    """The run as it is kept."""
    factors = participant_factors(record.study, record.cell, record.blocks)
    rendered = render_as(csv_lines, record)
    rendered.breakdowns = Breakdowns.of(record.study, record.trials, factors).model_dump_json()
    return rendered


def _key(run: Run, events: int) -> str:
    # The log only grows, so its length tells one state of it from another.
    state = (events, run.loads, run.status, run.ended_at, run.resumed_by_id, run.withdrawal_requested_at)
    return f"{CODE} {state}"


def _packed(rendered: Rendered[str]) -> bytes:
    return zlib.compress(rendered.model_dump_json().encode(), 1)


def keep_rendered(session: Session, record: RunRecord) -> None:
    key, content = _key(record.run, record.event_count), _packed(render(record))
    connection = session.connection()
    connection.execute(delete(RenderedRun).filter_by(run_id=record.run.id))
    connection.execute(insert(RenderedRun), {"run_id": record.run.id, "key": key, "content": content})


def read_rendered(
    database: Database, session: Session, *conditions: ColumnElement[bool]
) -> Iterator[tuple[Run, Rendered[str]]]:
    """The runs that meet the conditions, oldest first. Rows that older code kept are renewed on the way."""
    events = select(func.count()).where(StoredEvent.run_id == Run.id).scalar_subquery()
    kept = select(Run, events, RenderedRun.key, RenderedRun.content).order_by(Run.id)
    renewing = True
    for ids in run_batches(session, *conditions):
        # Told the ids only once, PostgreSQL walks the kept rows from their start for every batch.
        joined = kept.outerjoin(RenderedRun, (RenderedRun.run_id == Run.id) & RenderedRun.run_id.in_(ids))
        found = [
            (run, _key(run, logged), kept_key, content)
            for run, logged, kept_key, content in session.execute(joined.where(Run.id.in_(ids)))
        ]
        unfit = [run.id for run, key, kept_key, _ in found if key != kept_key]
        records, renewals = read_records(database, session, Run.id.in_(unfit)), []
        for run, key, kept_key, content in found:
            if key == kept_key:
                yield run, _KEPT.model_validate_json(zlib.decompress(content))
                continue
            rendered = render(next(records))
            if kept_key and renewing:
                renewals.append({"run": run.id, "seen": kept_key, "key": key, "content": _packed(rendered)})
            yield run, rendered
        if renewals:
            renewing = _renew(database, renewals)


def _renew(database: Database, renewals: list[dict[str, Any]]) -> bool:
    """Only what is still as the export saw it, so that nothing undoes an erasure or a late event."""
    unchanged = (RenderedRun.run_id == bindparam("run"), RenderedRun.key == bindparam("seen"))
    try:
        with database.transaction() as connection:
            connection.execute(update(RenderedRun).where(*unchanged), renewals)
    except UNAVAILABLE:
        # A database that is full, busy or read-only can still be exported.
        return False
    return True
