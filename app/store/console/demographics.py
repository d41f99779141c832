"""Prolific's demographic export, joined to our runs and kept without its ids."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import ColumnElement, delete, func, insert, select
from sqlalchemy.orm import Session

from ...errors import InputError
from ...studies.run_tables import PARTICIPANTS, column_names
from ...tasks.base import Column
from ..csv_lines import LINE_END, csv_lines
from ..database import Database
from ..studies import find_study
from ..tables import Run
from .tables import Demographics

if TYPE_CHECKING:
    from ...tables import Table

KEY = "submission_id"
NOTE = "withheld"
_IDENTIFYING = (KEY, "participant_id", "study_id", "completion_code", "entered_code")
# A shorter text could be part of an answer by chance.
_SHORTEST_ID = 6
_RUNS_AT_ONCE = 500

Cells = dict[str, str]


class Joined(NamedTuple):
    rows: int
    joined: int
    revoked: int


def join_demographics(database: Database, study: str, table: "Table") -> Joined:
    """A person's row replaces their earlier one, except where Prolific's copy has expired since."""
    rows = _by_submission(table)
    with database.reading() as session:
        study_id = find_study(session, study).id
        ours = select(Run.id, Run.recruiter_ids).filter_by(
            study_id=study_id, mode="live", recruiter="prolific"
        )
        runs = session.execute(ours).all()
        earlier = {
            each.run_id: each.cells for each in session.scalars(select(Demographics).where(_of(study_id)))
        }
    by_person = {row["participant_id"].lower(): row for row in rows.values() if "participant_id" in row}
    matched = {
        run_id: row
        for run_id, ids in runs
        if (row := rows.get(ids.get("SESSION_ID", "").lower()) or by_person.get(ids["PROLIFIC_PID"].lower()))
    }
    if not matched:
        raise InputError(f"None of the submissions in {table.name} is a live Prolific run of {study}.")
    names = _safe_columns(table.frame.columns, list(matched.values()))
    cells = {run_id: _kept(row, names, earlier.get(run_id, {})) for run_id, row in matched.items()}
    _store(database, cells)
    return Joined(len(rows), len(cells), sum(each[NOTE] == "consent revoked" for each in cells.values()))


def _of(study_id: int) -> ColumnElement[bool]:
    return Demographics.run_id.in_(select(Run.id).filter_by(study_id=study_id))


def _by_submission(table: "Table") -> dict[str, Cells]:
    rows: dict[str, Cells] = {}
    for place, (key, row) in enumerate(zip(table.texts(KEY), table.frame.iter_rows(named=True), strict=True)):
        filled = {column: cell for column, cell in row.items() if cell}
        if rows.setdefault(key.lower(), filled) != filled and not _withheld(key):
            table.fail(place, "this submission is in the file twice, with different values.")
    return rows


def _withheld(cell: str) -> bool:
    return cell.upper() in ("CONSENT_REVOKED", "DATA_EXPIRED")


def _safe_columns(columns: list[str], rows: list[Cells]) -> dict[str, str]:
    """Our name for each column that repeats nobody's id, so that none clashes with participants.csv."""
    kept = [column for column in columns if column not in _IDENTIFYING]
    for row in rows:
        own = (row.get(key, "").lower() for key in (KEY, "participant_id"))
        ids = [each for each in own if len(each) >= _SHORTEST_ID and not _withheld(each)]
        kept = [column for column in kept if not any(each in row.get(column, "").lower() for each in ids)]
    ours = {*column_names(PARTICIPANTS), NOTE}
    return {column: f"prolific_{column}" if column in ours else column for column in kept}


def _kept(row: Cells, names: dict[str, str], earlier: Cells) -> Cells:
    if "CONSENT_REVOKED" in map(str.upper, row.values()) or earlier.get(NOTE) == "consent revoked":
        return {NOTE: "consent revoked"}
    cells = {name: row.get(column, "") for column, name in names.items()}
    expired = {name: earlier.get(name, "") for name, cell in cells.items() if _withheld(cell)}
    return {NOTE: "" if all(expired.values()) else "data expired", **cells, **expired}


def _store(database: Database, cells: dict[int, Cells]) -> None:
    """A few at a time, so that participants' saves do not wait."""
    ids = list(cells)
    for start in range(0, len(ids), _RUNS_AT_ONCE):
        some = ids[start : start + _RUNS_AT_ONCE]
        with database.transaction() as connection:
            connection.execute(delete(Demographics).where(Demographics.run_id.in_(some)))
            if present := connection.scalars(select(Run.id).where(Run.id.in_(some))).all():
                connection.execute(insert(Demographics), [{"run_id": i, "cells": cells[i]} for i in present])


def count_demographics(session: Session, study_id: int) -> int:
    return session.scalars(select(func.count(Demographics.run_id)).where(_of(study_id))).one()


def demographic_lines(session: Session, study_id: int) -> Iterator[str]:
    """CSV with a row per joined run, under our own pseudonym."""
    joined = select(Run.participant, Demographics.cells).join(Demographics).where(Run.study_id == study_id)
    people = session.execute(joined.order_by(Run.id)).all()
    names = list(dict.fromkeys(name for _, cells in people for name in cells))
    header = ("participant", *names)
    rows = [(person, *(_typed(cells.get(name, "")) for name in names)) for person, cells in people]
    for line in csv_lines([Column(name, "", True) for name in header], [header, *rows]):
        yield line + LINE_END


def _typed(cell: str) -> str | Decimal:
    """A negative number is no formula."""
    return Decimal(cell) if re.fullmatch(r"-[0-9]+(\.[0-9]+)?", cell) else cell
