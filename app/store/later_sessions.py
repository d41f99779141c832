"""Sessions after the first. A run is its first session, and each later one has a row once it has begun.

All of a run's sessions share its cell, its plan and its log. Each has its own addresses, which play only its
own steps. A simulated run does them all at once.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from sqlalchemy.orm import Session

from ..errors import InputError
from ..studies import Summary
from ..studies.sessions import HOUR_MS
from .database import Database
from .recent import ForRecentRuns
from .returns import resumption_for, take_submission
from .runs import find_run, plans_of
from .studies import study_of
from .tables import LaterSession, Resumption, Run, now

Attendance = Run | LaterSession
"""One session of a run, with its status, its end, its code and its ids at the recruiter."""

SessionState = Literal["early", "due", "missed", "begun"]


class Invitation(NamedTuple):
    """A later session of someone who has finished the one before it."""

    number: int
    opens_at: int
    closes_at: int
    state: SessionState


def attendance_in(run: Run, number: int) -> Attendance | None:
    return run if number == 1 else next((each for each in run.later_sessions if each.number == number), None)


def attendance_at(session: Session, run: Run, token: str) -> Attendance:
    """The session that is played at this address of the run."""
    number = 1 if token == run.token else session.get_one(Resumption, token).session
    return attendance_in(run, number) or run


def delays_in_hours(run: Run) -> dict[int, float]:
    """For each later session that has begun, the time to its start from the end of the one before."""
    attended: list[Attendance] = [run, *run.later_sessions]
    return {
        later.number: round((later.started_at - (earlier.ended_at or 0)) / HOUR_MS, 4)
        for earlier, later in pairwise(attended)
    }


def state_at(moment: int, opens_at: int, closes_at: int) -> SessionState:
    return "early" if moment < opens_at else "due" if moment <= closes_at else "missed"


def invitation_to(database: Database, run: Run, number: int) -> Invitation | None:
    settings = study_of(database, run.version_id).sessions.get(number)
    previous = attendance_in(run, number - 1) if settings and run.mode != "simulated" else None
    if not settings or not previous or previous.status != "finished":
        return None
    opens_at, closes_at = settings.window(previous.ended_at or 0)
    # Someone who is trying the study out need not wait.
    state = state_at(now(), opens_at, closes_at) if run.mode == "live" else "due"
    return Invitation(number, opens_at, closes_at, "begun" if attendance_in(run, number) else state)


def next_invitation(database: Database, run: Run) -> Invitation | None:
    """To the first session that has not ended."""
    if not study_of(database, run.version_id).sessions:
        return None
    return invitation_to(database, run, 2 + sum(each.status != "started" for each in run.later_sessions))


def join_session(database: Database, token: str, number: int, visit: str, ids: dict[str, str]) -> str:
    """The session's address for the browser with this `visit`. `ids` are the recruiter's, from its link."""
    with database.writing() as session:
        run = find_run(session, token, lock=True)
        invitation = invitation_to(database, run, number)
        if not invitation or invitation.state not in ("due", "begun"):
            raise InputError("This session is not open. Please go back, and reload the page.")
        if not (attendance := attendance_in(run, number)):
            correct = Summary.model_validate_json(run.summary or "{}").correct
            attendance = LaterSession(number=number, correct_before=correct, earlier_ids=[])
            attendance.recruiter_ids, attendance.status = run.recruiter_ids | ids, "started"
            run.later_sessions.append(attendance)
        resumption = resumption_for(session, run, visit, number)
        resumption.recruiter_ids = resumption.recruiter_ids | ids
        if visit == run.visit or resumption.finished_here:
            take_submission(attendance, ids)
        elif attendance.status == "started":
            run.resumed_by_id = True
        return resumption.token


@ForRecentRuns
def steps_elsewhere(database: Database, token: str) -> Sequence[frozenset[int]]:
    """For each plan, the steps that belong to another session than the one at this address."""
    plans = plans_of(database, token)
    if all(own == 1 for plan in plans for own in plan.step_sessions()):
        return [frozenset()] * len(plans)
    with database.reading() as session:
        run = find_run(session, token)
        number = attendance_at(session, run, token).number
    return [
        frozenset(
            step for step, own in enumerate(plan.step_sessions()) if own != number and run.mode != "simulated"
        )
        for plan in plans
    ]
