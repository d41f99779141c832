"""Refusals that name their cause: JSON for the player, a page for people."""

import errno

from flask import Blueprint, Response, current_app, jsonify, make_response, render_template, request
from pydantic import ValidationError
from sqlalchemy import exc
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from ..errors import InputError
from ..store.endings import UnfinishedError
from ..store.pools import UNAVAILABLE
from ..store.recording import describe_invalid
from ..store.runs import UnknownRunError
from ..store.studies import UnknownStudyError

blueprint = Blueprint("errors", __name__)


def _refuse(status: int, message: str) -> Response:
    if request.blueprint == "player" or request.is_json:
        return make_response(jsonify(error=message), status)
    return make_response(render_template("error.html", message=message, status=status), status)


@blueprint.before_app_request
def refuse_nul() -> Response | None:
    """PostgreSQL cannot even look for text with a NUL in it."""
    return _refuse(404, "There is nothing at this address.") if "\0" in request.path else None


@blueprint.app_errorhandler(exc.DataError)
def unstorable(error: exc.DataError) -> Response:
    return _refuse(400, "The request holds a character or a number that cannot be stored.")


@blueprint.app_errorhandler(InputError)
def bad_input(error: InputError) -> Response:
    if isinstance(error, UnknownStudyError):
        # The error's own message lists the other studies.
        return _refuse(404, "There is no study at this address. Please check the link.")
    return _refuse({UnknownRunError: 404, UnfinishedError: 409}.get(type(error), 400), str(error))


@blueprint.app_errorhandler(ValidationError)
def malformed(error: ValidationError) -> Response:
    return _refuse(400, describe_invalid(error))


@blueprint.app_errorhandler(HTTPException)
def refused(error: HTTPException) -> Response:
    message = str(error.description)
    if isinstance(error, RequestEntityTooLarge):
        message = f"The request is larger than the limit of {request.max_content_length:,} bytes."
    response = _refuse(error.code or 500, message)
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def unavailable(error: Exception) -> Response:
    current_app.logger.error("The database is unavailable: %s", getattr(error, "orig", error))
    return _try_later("The database is unavailable just now. Please try again.")


for _kind in UNAVAILABLE:
    blueprint.app_errorhandler(_kind)(unavailable)


@blueprint.app_errorhandler(OSError)
def disk_full(error: OSError) -> Response:
    if error.errno not in (errno.ENOSPC, errno.EDQUOT):
        raise error
    current_app.logger.error("The disk is full.")
    return _try_later("The server's disk is full. Please try again later.")


def _try_later(message: str) -> Response:
    response = _refuse(503, message)
    response.headers["Retry-After"] = "2"
    return response
