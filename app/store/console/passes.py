"""Secrets that let their holder in: one-time links, sign-ins and download tokens. Only hashes are stored."""

import secrets
from hashlib import sha256

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ..database import Database
from ..tables import now
from .tables import Pass, Purpose

DAYS_VALID: dict[Purpose, int] = {"invitation": 7, "session": 14, "download": 365}


def digest_of(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def issue_pass(
    session: Session, purpose: Purpose, account_id: int | None, study_id: int | None = None, secret: str = ""
) -> str:
    """Returns its secret, which is random unless one is given."""
    session.execute(delete(Pass).where(Pass.until < now()))
    secret, until = secret or secrets.token_urlsafe(24), now() + DAYS_VALID[purpose] * 86_400_000
    session.add(
        Pass(digest=digest_of(secret), purpose=purpose, account_id=account_id, study_id=study_id, until=until)
    )
    return secret


def find_pass(session: Session, purpose: Purpose, secret: str) -> Pass | None:
    valid = select(Pass).filter_by(digest=digest_of(secret), purpose=purpose).where(Pass.until > now())
    return session.scalar(valid)


def download_tokens(session: Session, account_id: int, study_id: int) -> list[Pass]:
    own = select(Pass).filter_by(purpose="download", account_id=account_id, study_id=study_id)
    return list(session.scalars(own.where(Pass.until > now()).order_by(Pass.created_at)))


def revoke_pass(database: Database, account_id: int, digest: str) -> None:
    with database.writing() as session:
        session.execute(delete(Pass).filter_by(account_id=account_id, digest=digest))
