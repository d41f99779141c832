"""A run's rows as lines of CSV, kept from when it ends so that an export need only copy them.

The means behind the console's further plots are kept with them.

What is kept is used only while its key fits. Otherwise the rows come from the log, by the same code.
"""

import io
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic_core import to_json
from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, update
from sqlalchemy.orm import Session

from ..memory import collector_paused
from ..studies import Summary
from ..studies.breakdowns import Breakdowns
from ..studies.scoring import participant_factors
from ..tasks import TABLES
from ..tasks.base import Plan, Row, Table
from .csv_lines import Lines
from .database import Database
from .masking import find_ids, hide, ids_of
from .pools import UNAVAILABLE
from .records import RunRecord, read_records, run_batches
from .tables import RenderedRun, Run, StoredEvent

# Raise this whenever the same plan and log would be kept differently. A test fails until you do.
FORMAT = 2


class Stretch(NamedTuple):
    """Consecutive rows that share their table, their within factors and tags, and a reason for exclusion."""

    table: str
    levels: dict[str, str]
    tags: dict[str, str]
    exclusion: str
    lines: Lines


class Rendered(NamedTuple):
    """Without what can change later: the researcher's exclusion, and other versions' factors and tags."""

    summary: Summary
    device: dict[str, Any]
    typed_ids: list[str]
    """Ids and completion codes that were typed into the rows, which now hide them."""
    stretches: list[Stretch]
    breakdowns: bytes
    """`Breakdowns` as JSON, which an export need not parse."""


class _Head(BaseModel):
    """The first line of what is kept. The breakdowns and the lines follow as they are, to be only copied."""

    summary: Summary
    device: dict[str, Any]
    typed_ids: list[str]
    stretches: list[tuple[str, dict[str, str], dict[str, str], str, int, str]]
    sizes: list[int]


def render(record: RunRecord) -> Rendered:
    known = {*ids_of(record.run), *record.study.recruiters.prolific.codes.values()}
    for later in record.later_sessions:
        known |= {*ids_of(later), *record.study.recruiters_in(later.number).prolific.codes.values()}
    stretches: list[Stretch] = []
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
                lines = Lines.of(table.columns, [row[:width] for row in alike])
                stretches.append(Stretch(name, plan.levels, tags, "".join(reason), lines))
    factors = participant_factors(record.study, record.cell, record.blocks)
    breakdowns = to_json(Breakdowns.of(record.study, record.trials, factors))
    return Rendered(record.summary, record.first_device, list(typed_ids), stretches, breakdowns)


def _ids_by_cell(plan: Plan, table: Table, rows: Sequence[Row], known: set[str]) -> dict[str, list[str]]:
    columns = (map(itemgetter(place), rows) for place, each in enumerate(table.columns) if each.free_text)
    if not find_ids("\n".join(str(cell) for cells in columns for cell in set(cells)), known):
        return {}
    places = [place for place, column in enumerate(table.columns) if column.free_text]
    cells = dict.fromkeys(str(row[place]) for row in rows for place in places)
    found = {cell: ids for cell in cells if (ids := find_ids(cell, known))}
    # What the plan holds, such as a picture's name or an option, was not typed.
    return {cell: ids for cell, ids in found.items() if to_json(cell).decode() not in plan.model_dump_json()}


def _without_ids(table: Table, row: Row, found: dict[str, list[str]]) -> Row:
    cells = list(row)
    for place, column in enumerate(table.columns):
        if column.free_text and (cell := str(row[place])) in found:
            cells[place] = hide(cell, found[cell])
    return tuple(cells)


def _key(run: Run, events: int) -> str:
    # The log only grows, so its length tells one state of it from another.
    state = (events, run.loads, run.status, run.ended_at, run.resumed_by_id, run.withdrawal_requested_at)
    return f"{FORMAT} {state}"


def _packed(rendered: Rendered) -> bytes:
    summary, device, typed_ids, stretches, breakdowns = rendered
    parts = [breakdowns, *(each.lines.content for each in stretches)]
    head = _Head.model_construct(
        summary=summary,
        device=device,
        typed_ids=typed_ids,
        stretches=[(*each[:-1], each.lines.rows, each.lines.types) for each in stretches],
        sizes=list(map(len, parts)),
    )
    return zlib.compress(b"".join([to_json(head), b"\n", *parts]), 1)


def _unpacked(content: bytes) -> Rendered:
    stream = io.BytesIO(zlib.decompress(content, bufsize=2**17))
    head = _Head.model_validate_json(stream.readline())
    breakdowns, *contents = map(stream.read, head.sizes)
    stretches = [
        Stretch(table, levels, tags, exclusion, Lines(lines, rows, types))
        for (table, levels, tags, exclusion, rows, types), lines in zip(head.stretches, contents, strict=True)
    ]
    return Rendered(head.summary, head.device, head.typed_ids, stretches, breakdowns)


def keep_rendered(session: Session, record: RunRecord) -> None:
    with collector_paused():
        key, content = _key(record.run, record.event_count), _packed(render(record))
    connection = session.connection()
    connection.execute(delete(RenderedRun).filter_by(run_id=record.run.id))
    connection.execute(insert(RenderedRun), {"run_id": record.run.id, "key": key, "content": content})


def read_rendered(
    database: Database, session: Session, *conditions: ColumnElement[bool]
) -> Iterator[tuple[Run, Rendered]]:
    """The runs that meet the conditions, oldest first. Rows kept in another format are renewed on the way."""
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
                yield run, _unpacked(content)
                continue
            with collector_paused():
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
