"""Who is due for each later session, and how many of each cell have come back."""

import json
from collections import Counter, defaultdict
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from ...recruiters import RECRUITERS
from ...studies import describe_cell
from ..database import Database
from ..later_sessions import Invitation, attendance_in, invitation_to
from ..tables import Mode, Run
from .progress import runs_in

STATES = {
    "early": "Not open yet",
    "due": "Due",
    "started": "Begun",
    "finished": "Finished",
    "left": "Left",
    "missed": "Missed",
}


class Due(NamedTuple):
    participant: str
    recruiter: str
    recruiter_id: str | None
    invitation: Invitation


class Turnout(NamedTuple):
    """One later session, among those who finished the one before it."""

    by_cell: dict[str, Counter[str]]
    """How many are in each of the `STATES`."""
    due: list[Due]
    """Those who can still take part, and those for whom it has yet to open. The soonest to close first."""


def turnouts(
    database: Database, session: Session, study_id: int, mode: Mode, last: int
) -> dict[int, Turnout]:
    found = {number: Turnout(defaultdict(Counter), []) for number in range(2, last + 1)}
    finished = select(Run).where(*runs_in(study_id, mode)).filter_by(status="finished")
    for run in session.scalars(finished.options(selectinload(Run.later_sessions))):
        for number, turnout in found.items():
            if not (invitation := invitation_to(database, run, number)):
                break
            attendance = attendance_in(run, number)
            state = attendance.status if attendance else invitation.state
            turnout.by_cell[describe_cell(json.loads(run.cell))][state if state in STATES else "left"] += 1
            if state in ("early", "due", "started"):
                person = run.recruiter_ids.get(next(iter(RECRUITERS[run.recruiter].parameters)))
                turnout.due.append(Due(run.participant, run.recruiter, person, invitation))
    for turnout in found.values():
        turnout.due.sort(key=lambda each: each.invitation.closes_at)
    return found
