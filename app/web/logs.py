"""Error lines that say what failed and where, and nothing about whom.

A request's path can hold a run's secret and its query a recruiter's id, and an exception's message can quote
either, or an answer. So routes are logged as patterns, and exceptions by their type and traceback.
"""

import logging
import re
from traceback import format_tb

from flask import Flask, has_request_context, request

# How Flask, gunicorn and waitress begin the lines in which they go on to quote a request or its sender.
_ABOUT_A_REQUEST = re.compile(
    "Exception(?= on /| while serving)|Invalid request|Error handling request|Client disconnected"
    "|WSGI app sent body bytes|uncaptured python exception"
)


def keep_logs_private(app: Flask) -> None:
    for logger in (app.logger, logging.getLogger("gunicorn.error"), logging.getLogger("waitress")):
        logger.addFilter(_without_personal_data)


def _without_personal_data(record: logging.LogRecord) -> bool:
    if start := _ABOUT_A_REQUEST.match(str(record.msg)):
        route = f" in {request.method} {request.url_rule}" if has_request_context() else ""
        record.msg, record.args = start[0] + route, None
    if record.exc_info and (error := record.exc_info[1]):
        record.exc_info, record.exc_text = None, _traceback(error)
    return True


def _traceback(last: BaseException) -> str:
    chain: list[BaseException] = []
    error: BaseException | None = last
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return "\nwhich led to\n".join(map(_describe, reversed(chain)))


def _describe(error: BaseException) -> str:
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    cause = f": {error.strerror}" if isinstance(error, OSError) and error.strerror else ""
    return f"Traceback (most recent call last):\n{''.join(format_tb(error.__traceback__))}{kind}{cause}"
