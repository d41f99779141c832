"""The record of the console's background commands, which any worker can then show."""

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from ...errors import InputError
from ..database import Database
from ..tables import now
from .accounts import lock_accounts
from .tables import Job, JobState

MOST_JOBS_EACH = 2
MOST_JOBS = 50
# A job that has not been heard of for this long went down with its server.
SILENCE_MS = 60_000
KEPT_MS = 7 * 86_400_000


def add_job(database: Database, job: Job) -> None:
    under_way = select(func.count(Job.id)).where(
        Job.state.in_(("waiting", "running")), Job.seen_at > now() - SILENCE_MS
    )
    with database.writing() as session:
        lock_accounts(session)
        if session.scalars(under_way.filter_by(account_id=job.account_id)).one() >= MOST_JOBS_EACH:
            raise InputError(f"You have {MOST_JOBS_EACH} jobs under way. Try again when one has ended.")
        if session.scalars(under_way).one() >= MOST_JOBS:
            raise InputError(f"The server has {MOST_JOBS} jobs under way. Try again in a few minutes.")
        session.execute(delete(Job).where(Job.seen_at < now() - KEPT_MS))
        session.add(job)


def update_job(database: Database, job_id: int, state: JobState, output: str = "") -> None:
    with database.transaction() as connection:
        connection.execute(update(Job).filter_by(id=job_id).values(state=state, output=output, seen_at=now()))


def find_job(session: Session, account_id: int, job_id: int) -> Job | None:
    job = session.scalar(select(Job).filter_by(id=job_id, account_id=account_id))
    if job and job.state in ("waiting", "running") and job.seen_at < now() - SILENCE_MS:
        session.expunge(job)
        job.state, job.output = "failed", "The server stopped before this had finished. Please try again."
    return job


def renew_job(database: Database, job_id: int) -> None:
    with database.transaction() as connection:
        connection.execute(update(Job).filter_by(id=job_id).values(seen_at=now()))
