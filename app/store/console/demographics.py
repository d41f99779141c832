"""Prolific's demographic export, joined to our runs and kept without its ids."""

from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import ColumnElement, delete, func, insert, select
from sqlalchemy.orm import Session

from ...errors import InputError
from ...studies.run_tables import PARTICIPANTS, column_names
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
    """`unmatched` are lines of the file, and `lacking` the pseudonyms of finishers who have no row."""

    joined: int
    revoked: int
    unmatched: list[int]
    lacking: list[str]


def join_demographics(database: Database, study: str, table: "Table") -> Joined:
    """A person's row replaces their earlier one, except where Prolific's copy has expired since."""
    rows = _by_submission(table)
    with database.reading() as session:
        study_id = find_study(session, study).id
        ours = select(Run.id, Run.recruiter_ids, Run.participant, Run.status).filter_by(
            study_id=study_id, mode="live", recruiter="prolific"
        )
        runs = session.execute(ours).all()
        earlier = demographics_of(session, study_id)
    by_person = {row["participant_id"].lower(): row for row in rows.values() if "participant_id" in row}
    matched = {
        run_id: row
        for run_id, ids, *_ in runs
        if (row := rows.get(ids.get("SESSION_ID", "").lower()) or by_person.get(ids["PROLIFIC_PID"].lower()))
    }
    if not matched:
        raise InputError(f"None of the submissions in {table.name} is a live Prolific run of {study}.")
    names = _safe_columns(table.frame.columns, list(matched.values()))
    cells = {run_id: _kept(row, names, earlier.get(run_id, {})) for run_id, row in matched.items()}
    _store(database, cells)
    used, known = {row[KEY].lower() for row in matched.values()}, cells.keys() | earlier.keys()
    return Joined(
        len(cells),
        sum(each[NOTE] == "consent revoked" for each in cells.values()),
        [line for line, key in zip(table.lines, table.texts(KEY), strict=True) if key.lower() not in used],
        [run.participant for run in runs if run.status == "finished" and run.id not in known],
    )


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


def demographics_of(session: Session, study_id: int) -> dict[int, Cells]:
    """By each joined run's id."""
    joined = select(Demographics.run_id, Demographics.cells).where(_of(study_id))
    return {run_id: cells for run_id, cells in session.execute(joined.order_by(Demographics.run_id))}  # noqa: C416
