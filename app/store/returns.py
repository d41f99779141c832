"""Letting someone back into their run. A recruiter's id may be guessed, so it never gives the secret."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..errors import InputError
from .database import Database
from .runs import find_run, new_token
from .tables import LaterSession, Resumption, Run

MOST_RESUMPTIONS = 500
MOST_EARLIER_SUBMISSIONS = 20


def rejoin(database: Database, run: Run, visit: str, recruiter_ids: dict[str, str]) -> str:
    """The token for the browser with this `visit`: the run's secret if it consented, or else its own."""
    with database.writing() as session:
        run = find_run(session, run.token, lock=True)
        if visit == run.visit:
            take_submission(run, recruiter_ids)
            return run.token
        resumption = resumption_for(session, run, visit, number=1)
        resumption.recruiter_ids = resumption.recruiter_ids | recruiter_ids
        if resumption.finished_here:
            take_submission(run, recruiter_ids)
        if run.status == "started":
            run.resumed_by_id = True
        return resumption.token


def resumption_for(session: Session, run: Run, visit: str, number: int) -> Resumption:
    """This browser's address for the session of this number, which is made if need be."""
    own = {"visit": visit, "run_token": run.token, "session": number}
    if found := session.scalar(select(Resumption).filter_by(**own)):
        return found
    so_far = session.scalars(select(func.count()).where(Resumption.run_token == run.token)).one()
    if so_far >= MOST_RESUMPTIONS:
        raise InputError(
            f"This run has been reopened by its id {MOST_RESUMPTIONS} times, which is the limit. "
            "Please use the browser in which you began."
        )
    resumption = Resumption(token=new_token(), recruiter_ids={}, **own)
    session.add(resumption)
    return resumption


def take_submission(attendance: Run | LaterSession, recruiter_ids: dict[str, str]) -> None:
    """Someone who took the task again has a new submission, which their exit and payment must name."""
    if recruiter_ids.items() <= attendance.recruiter_ids.items():
        return
    if (
        attendance.recruiter_ids not in attendance.earlier_ids
        and len(attendance.earlier_ids) < MOST_EARLIER_SUBMISSIONS
    ):
        attendance.earlier_ids = [*attendance.earlier_ids, attendance.recruiter_ids]
    attendance.recruiter_ids = attendance.recruiter_ids | recruiter_ids
