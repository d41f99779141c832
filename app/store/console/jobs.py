"""The record of the console's background commands, which any worker can then show."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import delete, func, select, update
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from ...errors import InputError
from ..database import Database
from ..tables import now
from .accounts import lock_accounts
from .tables import Job, JobState

MOST_JOBS_EACH = 2
MOST_JOBS = 50
MOST_SECONDS = 15 * 60
HEARTBEAT_SECONDS = 10
# A job that has not been heard of for this long was stopped.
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
    # PostgreSQL cannot store a NUL, which a message can quote from an upload.
    _set(database, job_id, state=state, output=output.replace("\0", "")[:10_000], seen_at=now())


def abandon_job(database: Database, job_id: int) -> None:
    """Says at once what its silence would say in a minute."""
    _set(database, job_id, seen_at=now() - SILENCE_MS)


def _set(database: Database, job_id: int, **values: object) -> None:
    with database.transaction() as connection:
        connection.execute(update(Job).filter_by(id=job_id).values(values))


def find_job(session: Session, account_id: int, job_id: int) -> Job | None:
    return session.scalar(select(Job).filter_by(id=job_id, account_id=account_id))


def was_interrupted(job: Job) -> bool:
    return job.state in ("waiting", "running") and job.seen_at <= now() - SILENCE_MS


@contextmanager
def heartbeat(database: Database, job_id: int) -> Iterator[None]:
    """Keeps saying that the job is alive."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            with suppress(SQLAlchemyError):
                _set(database, job_id, seen_at=now())

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
