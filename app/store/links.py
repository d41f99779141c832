"""The server's address, and the signed links that alone start test and simulated runs."""

from itsdangerous import BadSignature, URLSafeSerializer
from sqlalchemy import select

from ..recruiters import LinkError
from .database import Database
from .tables import Address, Mode


def note_address(database: Database, url: str) -> None:
    with database.writing() as session:
        session.execute(database.insert_if_new(Address), {"id": 1, "url": url})
        session.get_one(Address, 1).url = url


def last_address(database: Database) -> str | None:
    with database.reading() as session:
        return session.scalar(select(Address.url))


def sign_link(database: Database, study: str, mode: Mode) -> str:
    """The value of an entry link's `token`."""
    return _signer(database, study).dumps(mode)


def mode_of_link(database: Database, study: str, token: str | None) -> Mode:
    try:
        mode: Mode = "live" if token is None else _signer(database, study).loads(token)
    except BadSignature:
        raise LinkError("The link's token is not valid for this study on this server.") from None
    return mode


def _signer(database: Database, study: str) -> URLSafeSerializer:
    return URLSafeSerializer(database.secret, salt=f"entry {study}")
