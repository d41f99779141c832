"""Researchers' accounts. Nobody is given a password: each is chosen through a one-time link."""

import re
from math import ceil

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from ...errors import InputError
from ...wording import count, suggestion
from ..database import Database
from ..tables import Secret, now
from .passes import find_pass, issue_pass
from .tables import Account, Pass, SignInTries

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 200
MOST_TRIES, TRIES_MINUTES = 10, 15


class TooManyTriesError(InputError):
    pass


class SpentLinkError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "This link has been used or has expired. Sign in, or ask whoever runs this server for another."
        )


def lock_accounts(session: Session) -> None:
    """Changes to accounts and their studies take turns."""
    session.execute(select(Secret.id).with_for_update())


def find_account(session: Session, name: str) -> Account:
    if account := session.scalar(select(Account).filter_by(name=name.strip().lower())):
        return account
    names = session.scalars(select(Account.name).order_by(Account.name))
    raise InputError(f"There is no account called '{name}'. {suggestion(name, names)}")


def _new_account(session: Session, typed: str) -> Account:
    name = typed.strip().lower()
    if not re.fullmatch(r"\w[\w.@+-]{0,99}", name):
        raise InputError("An account's name has up to 100 letters, digits and . @ + - _, with no spaces.")
    if session.scalar(select(Account.id).filter_by(name=name)):
        raise InputError(f"There is already an account called '{name}'.")
    session.add(account := Account(name=name))
    session.flush()
    return account


def has_account(database: Database, name: str) -> bool:
    with database.reading() as session:
        return session.scalar(select(Account.id).filter_by(name=name)) is not None


def add_account(database: Database, name: str, secret: str = "") -> str:
    """Returns the secret of its one-time link, which is random unless one is given."""
    with database.writing() as session:
        lock_accounts(session)
        session.execute(delete(Pass).filter_by(account_id=None))
        return issue_pass(session, "invitation", _new_account(session, name).id, secret=secret)


def reset_account(database: Database, name: str) -> str:
    """Ends its password, sign-ins and download tokens, and returns the secret of a new one-time link."""
    with database.writing() as session:
        account = find_account(session, name)
        account.password_hash = None
        session.execute(delete(Pass).filter_by(account_id=account.id))
        return issue_pass(session, "invitation", account.id)


def has_accounts(database: Database) -> bool:
    with database.reading() as session:
        return session.scalar(select(Account.id).limit(1)) is not None


def invite_first_account(database: Database) -> str | None:
    """The secret of a link that makes the first account, unless there is one."""
    with database.writing() as session:
        lock_accounts(session)
        return (
            None if session.scalar(select(Account.id).limit(1)) else issue_pass(session, "invitation", None)
        )


def invited_account(session: Session, secret: str) -> Account | None:
    """None if the link makes the first account."""
    if not (invitation := find_pass(session, "invitation", secret)):
        raise SpentLinkError
    return session.get_one(Account, invitation.account_id) if invitation.account_id else None


def accept_invitation(database: Database, secret: str, name: str, password: str) -> str:
    """Returns the secret of a sign-in. Only the first account chooses its `name`."""
    password_hash = _hashed(password)
    with database.writing() as session:
        lock_accounts(session)
        account = invited_account(session, secret) or _new_account(session, name)
        session.execute(delete(Pass).filter_by(account_id=None))
        return _set_password(database, session, account, password_hash)


def sign_in(database: Database, name: str, password: str) -> str:
    account = _checked(database, name.strip().lower(), password, "The name or the password is wrong.")
    with database.writing() as session:
        _forget_tries(database, session, account.name)
        return issue_pass(session, "session", account.id)


def change_password(database: Database, name: str, current: str, new: str) -> str:
    """Ends all the account's sign-ins, and returns the secret of a new one."""
    password_hash = _hashed(new)
    _checked(database, name, current, "Your current password is wrong.")
    with database.writing() as session:
        return _set_password(database, session, find_account(session, name), password_hash)


def _hashed(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InputError(f"A password needs {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")
    return generate_password_hash(password)


def _set_password(database: Database, session: Session, account: Account, password_hash: str) -> str:
    account.password_hash = password_hash
    session.execute(delete(Pass).where(Pass.account_id == account.id, Pass.purpose != "download"))
    _forget_tries(database, session, account.name)
    return issue_pass(session, "session", account.id)


def _checked(database: Database, name: str, password: str, refusal: str) -> Account:
    _count_try(database, name)
    with database.reading() as session:
        account = session.scalar(select(Account).filter_by(name=name))
    if not account or not account.password_hash:
        # As slow as a real check, so that the delay does not say which names exist.
        generate_password_hash(password)
    elif check_password_hash(account.password_hash, password):
        return account
    raise InputError(refusal)


def _count_try(database: Database, name: str) -> None:
    """Counted before the password is checked, so that tries made at once cannot get past the limit."""
    key = database.keyed_hash("sign-in", name).hex()
    with database.transaction() as connection:
        connection.execute(delete(SignInTries).where(SignInTries.until < now()))
        first = {"name_hash": key, "tries": 0, "until": now() + TRIES_MINUTES * 60_000}
        connection.execute(database.insert_if_new(SignInTries), first)
        counted = update(SignInTries).filter_by(name_hash=key).values(tries=SignInTries.tries + 1)
        found = connection.execute(counted.returning(SignInTries.tries, SignInTries.until)).first()
    if found and found.tries > MOST_TRIES:
        wait = count(max(1, ceil((found.until - now()) / 60_000)), "minute")
        raise TooManyTriesError(f"There have been too many tries for this name. Try again in {wait}.")


def _forget_tries(database: Database, session: Session, name: str) -> None:
    session.execute(delete(SignInTries).filter_by(name_hash=database.keyed_hash("sign-in", name).hex()))
