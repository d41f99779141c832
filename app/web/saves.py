"""A short way round Flask for saves, which are nine requests in ten."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from pydantic_core import to_json

from ..store.database import Database
from ..store.recording import Batch, record
from .headers import USUAL_HEADERS

FAILURE = "daxlab.failure"
"""The key under which a save that failed hands its error on to Flask, which words every refusal."""

_ADDRESS = re.compile(r"/r/([\w-]+)/events", re.ASCII)
_LENGTH = re.compile(r"[0-9]{1,5}")
_HEADERS = [("Content-Type", "application/json"), *USUAL_HEADERS.items()]


def save(database: Database, token: str, body: bytes) -> bytes:
    """The receipt as JSON, once the events are on disk."""
    return to_json(record(database, token, Batch.model_validate_json(body).events)._asdict())


def saving_directly(flask: WSGIApplication, database: Database) -> WSGIApplication:
    """Wraps the application, which still gets a save that is large or of unknown length."""

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        address = environ["REQUEST_METHOD"] == "POST" and _ADDRESS.fullmatch(environ.get("PATH_INFO", ""))
        if not address or not _LENGTH.fullmatch(length := environ.get("CONTENT_LENGTH", "")):
            return flask(environ, start_response)
        try:
            receipt = save(database, address[1], environ["wsgi.input"].read(int(length)))
        except Exception as error:
            return flask(environ | {FAILURE: error}, start_response)
        start_response("200 OK", [*_HEADERS, ("Content-Length", str(len(receipt)))])
        return [receipt]

    return application
