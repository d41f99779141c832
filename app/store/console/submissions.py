"""The form that each browser sent last, and the reply to it, which any worker can then repeat."""

from sqlalchemy import delete, or_, select, update

from ..database import Database
from ..tables import now
from .tables import Submission

# Long enough for the second half of a double click to bring a large upload.
KEPT_MS = 30 * 60_000


def claim_submission(database: Database, key: str, browser: str) -> bool:
    """Whether the caller is the first to bring this form, and so the one to act on it."""
    # After another form, the same one is meant anew: pause, open, and pause again from an earlier page.
    superseded = (Submission.browser == browser) & (Submission.key != key) & Submission.reply.is_not(None)
    with database.transaction() as connection:
        connection.execute(delete(Submission).where(or_(superseded, Submission.created_at < now() - KEPT_MS)))
        new = database.insert_if_new(Submission).values(key=key, browser=browser)
        return connection.scalar(new.returning(Submission.key)) is not None


def find_submission(database: Database, key: str) -> Submission | None:
    with database.reading() as session:
        return session.scalar(select(Submission).filter_by(key=key))


def keep_reply(database: Database, key: str, reply: str) -> None:
    with database.transaction() as connection:
        connection.execute(update(Submission).filter_by(key=key).values(reply=reply))


def forget_submission(database: Database, key: str) -> None:
    with database.transaction() as connection:
        connection.execute(delete(Submission).filter_by(key=key))
