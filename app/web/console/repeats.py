"""A form that is sent twice, as by a double click, acts once and gets the same reply both times.

A browser shows only the second reply. So the first one's redirect is kept, with what it put in the session.
"""

import json
import time
from contextlib import suppress
from hashlib import file_digest

from flask import Response, abort, g, redirect, request, session
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import SQLAlchemyError

from ...store.console.submissions import claim_submission, find_submission, forget_submission, keep_reply
from ..context import database
from .access import is_marked

MOST_WAIT_SECONDS = 30
# What signs a browser in is never stored.
_SECRET_ENTRIES = ("_user_id", "_fresh", "csrf_token")


def answer_a_repeat() -> ResponseReturnValue | None:
    """None if the form is new. A repeat waits until the first has its reply."""
    if "form_key" not in request.form or is_marked("safe_to_repeat"):
        return None
    key, browser = _submission_key(), database().keyed_hash("browser", session["csrf_token"]).hex()
    deadline = time.monotonic() + MOST_WAIT_SECONDS
    while True:
        first = find_submission(database(), key)
        if first and first.reply:
            location, entries = json.loads(first.reply)
            session.update(entries)
            return redirect(location, 303)
        if not first and claim_submission(database(), key, browser):
            g.submission_key = key
            return None
        if time.monotonic() > deadline:
            abort(409, "This form was already sent. Check whether it worked before you try again.")
        time.sleep(0.05)


def _submission_key() -> str:
    """`form_key` differs for each showing of a form. With other answers or another file, it is a new one."""
    parts = [request.full_path, json.dumps(list(request.form.lists()))]
    for upload in request.files.values():
        parts += [upload.filename or "", file_digest(upload.stream, "sha256").hexdigest()]  # type: ignore[call-overload]
        upload.stream.seek(0)
    return database().keyed_hash("submission", *parts).hex()


def remember_the_reply(response: Response) -> Response:
    """A reply that is a page has changed nothing, as with a look-up or a refusal, and may be made again."""
    if key := g.pop("submission_key", None):
        # The form has had its effect, which a failure here must not deny.
        with suppress(SQLAlchemyError):
            if response.status_code == 303:
                entries = {name: value for name, value in session.items() if name not in _SECRET_ENTRIES}
                keep_reply(database(), key, json.dumps([response.location, entries]))
            else:
                forget_submission(database(), key)
    return response
