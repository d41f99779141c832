"""Letting someone back into their run. A recruiter's id may be guessed, so it never gives the secret."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..errors import InputError
from .database import Database
from .runs import find_run, new_token
from .tables import Resumption, Run

MOST_RESUMPTIONS = 500
MOST_EARLIER_SUBMISSIONS = 20


def rejoin(database: Database, run: Run, visit: str, recruiter_ids: dict[str, str]) -> str:
    """The token for the browser with this `visit`: the run's secret if it consented, or else its own."""
    with database.writing() as session:
        run = find_run(session, run.token, lock=True)
        if visit == run.visit:
            take_submission(run, recruiter_ids)
            return run.token
        resumption = session.scalar(select(Resumption).filter_by(visit=visit, run_token=run.token))
        resumption = resumption or _add_resumption(session, run, visit)
        resumption.recruiter_ids = resumption.recruiter_ids | recruiter_ids
        if resumption.finished_here:
            take_submission(run, recruiter_ids)
        if run.status == "started":
            run.resumed_by_id = True
        return resumption.token


def _add_resumption(session: Session, run: Run, visit: str) -> Resumption:
    so_far = session.scalars(select(func.count()).where(Resumption.run_token == run.token)).one()
    if so_far >= MOST_RESUMPTIONS:
        raise InputError(
            f"This run has been reopened by its id {MOST_RESUMPTIONS} times, which is the limit. "
            "Please use the browser in which you began."
        )
    resumption = Resumption(token=new_token(), run_token=run.token, visit=visit, recruiter_ids={})
    session.add(resumption)
    return resumption


def take_submission(run: Run, recruiter_ids: dict[str, str]) -> None:
    """Someone who took the task again has a new submission, which their exit and payment must name."""
    if recruiter_ids.items() <= run.recruiter_ids.items():
        return
    if run.recruiter_ids not in run.earlier_ids and len(run.earlier_ids) < MOST_EARLIER_SUBMISSIONS:
        run.earlier_ids = [*run.earlier_ids, run.recruiter_ids]
    run.recruiter_ids = run.recruiter_ids | recruiter_ids
