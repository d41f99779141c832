"""Prolific's demographic export, joined to our runs and kept without its ids."""

from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import ColumnElement, delete, func, insert, select
from sqlalchemy.orm import Session

from ...errors import InputError
from ...studies.run_tables import PARTICIPANTS, column_names
from ..database import Database
from ..masking import HIDDEN, PaymentSecrets, ids_of
from ..studies import find_study
from ..tables import Run
from .tables import Demographics

if TYPE_CHECKING:
    from ...tables import Table

KEY = "submission_id"
NOTE = "withheld"
_PERSON = ("participant_id", "prolific_pid")
_IDENTIFYING = (KEY, *_PERSON, "study_id", "completion_code", "entered_code")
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
        stored = find_study(session, study)
        runs = session.scalars(
            select(Run).filter_by(study_id=stored.id, mode="live", recruiter="prolific")
        ).all()
        earlier, secrets = demographics_of(session, stored.id), PaymentSecrets(database, session, stored)
    by_person = {row[key].lower(): row for row in rows.values() for key in _PERSON if key in row}
    matched = {run: row for run in runs if (row := _row_of(run, rows, by_person))}
    if not matched:
        raise InputError(f"None of the submissions in {table.name} is a live Prolific run of {study}.")
    masked = {run.id: _masked(row, run, secrets) for run, row in matched.items()}
    names = _safe_columns(table.frame.columns, list(masked.values()))
    cells = {run_id: _kept(row, names, earlier.get(run_id, {})) for run_id, row in masked.items()}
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


def _row_of(run: Run, by_submission: dict[str, Cells], by_person: dict[str, Cells]) -> Cells | None:
    ids = run.recruiter_ids
    return by_submission.get(ids.get("SESSION_ID", "").lower()) or by_person.get(ids["PROLIFIC_PID"].lower())


def _masked(row: Cells, run: Run, secrets: PaymentSecrets) -> Cells:
    in_file = (row[key] for key in _IDENTIFYING if key in row and not _withheld(row[key]))
    ids = {*ids_of(run), *in_file}
    return {column: secrets.hide_with_ids(cell, ids) for column, cell in row.items()}


def _safe_columns(columns: list[str], rows: list[Cells]) -> dict[str, str]:
    """Our name for each column that holds more than ids, so that none clashes with participants.csv."""

    def holds_only_ids(column: str) -> bool:
        cells = [row[column] for row in rows if column in row and not _withheld(row[column])]
        return column in _IDENTIFYING or (bool(cells) and all(HIDDEN in cell for cell in cells))

    kept = [column for column in columns if not holds_only_ids(column)]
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
    # What an earlier file held of someone who has revoked their consent since.
    database.clear_log()


def count_demographics(session: Session, study_id: int) -> int:
    return session.scalars(select(func.count(Demographics.run_id)).where(_of(study_id))).one()


def demographics_of(session: Session, study_id: int) -> dict[int, Cells]:
    """By each joined run's id."""
    joined = select(Demographics.run_id, Demographics.cells).where(_of(study_id))
    return {run_id: cells for run_id, cells in session.execute(joined.order_by(Demographics.run_id))}  # noqa: C416
