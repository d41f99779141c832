"""How far a study has got: its runs by state and by cell, and a page of them at a time."""

import json
from collections import Counter, defaultdict
from typing import Literal

from sqlalchemy import ColumnElement, case, delete, func, select
from sqlalchemy.orm import Session

from ...studies import Cell
from ..database import Database
from ..records import run_batches
from ..tables import FOR_EVER, Mode, Run, now

RUNS_PER_PAGE = 50


def state_of_run() -> ColumnElement[str]:
    """`finished` and kept, `excluded`, `in-progress`, `dropped-out`, or the status that ended the run."""
    return case(
        (Run.place_until == FOR_EVER, "finished"),
        (Run.place_until > now(), "in-progress"),
        ((Run.status == "finished") | (Run.exclusion != ""), "excluded"),
        (Run.status == "started", "dropped-out"),
        else_=Run.status,
    ).label("state")


def runs_in(study_id: int, mode: Mode) -> tuple[ColumnElement[bool], ...]:
    return Run.study_id == study_id, Run.mode == mode


def count_by_mode(session: Session, study_id: int) -> Counter[str]:
    counted = select(Run.mode, func.count()).filter_by(study_id=study_id).group_by(Run.mode)
    return Counter({mode: people for mode, people in session.execute(counted)})  # noqa: C416


def count_kept(session: Session, study_id: int) -> int:
    kept = select(func.count(Run.id)).where(*runs_in(study_id, "live"), Run.place_until == FOR_EVER)
    return session.scalars(kept).one()


def withdrawal_requests(session: Session, study_id: int) -> list[Run]:
    """The runs whose requests await the researcher, oldest first."""
    # The study is checked afterwards, so that only the few requests are searched.
    asking = select(Run).where(Run.withdrawal_requested_at > 0).order_by(Run.withdrawal_requested_at)
    return [run for run in session.scalars(asking) if run.study_id == study_id]


def count_by_cell(session: Session, study_id: int, mode: Mode) -> list[tuple[Cell, Counter[str]]]:
    """Each cell that anyone has been put in, with its runs in each state."""
    runs = select(Run.cell, state_of_run()).where(*runs_in(study_id, mode)).subquery()
    cells: dict[str, Counter[str]] = defaultdict(Counter)
    for cell, state, people in session.execute(select(runs, func.count()).group_by(*runs.c)):
        cells[cell][state] = people
    return [(json.loads(cell), states) for cell, states in cells.items()]


def page_of_runs(
    session: Session, study_id: int, mode: Mode, show: str, search: str, page: int
) -> tuple[int, list[tuple[Run, str]]]:
    """How many runs match, and one page of them with their states, newest first.

    `show` is a state, `flagged`, or empty for all.
    """
    matching = select(Run.id).where(*runs_in(study_id, mode))
    if show == "flagged":
        matching = matching.where(Run.summary.contains('"flags":["') | Run.resumed_by_id)
    elif show:
        matching = matching.where(state_of_run() == show)
    if search:
        matching = matching.where(Run.participant.contains(search.lower(), autoescape=True))
    ids = sorted(session.connection().scalars(matching), reverse=True)
    shown = Run.id.in_(ids[(page - 1) * RUNS_PER_PAGE : page * RUNS_PER_PAGE])
    rows = session.execute(select(Run, state_of_run()).where(shown).order_by(Run.id.desc()))
    return len(ids), [(run, state) for run, state in rows]


def delete_rehearsals(database: Database, study_id: int, mode: Literal["test", "simulated"]) -> None:
    """A few at a time, so that participants' saves do not wait."""
    with database.reading() as session:
        batches = list(run_batches(session, *runs_in(study_id, mode)))
    for ids in batches:
        with database.transaction() as connection:
            connection.execute(delete(Run).where(Run.id.in_(ids), *runs_in(study_id, mode)))
