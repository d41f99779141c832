"""Headers that keep pages to themselves."""

from flask import Blueprint, Response, request

from ..recruiters.services import TURK_FRAMES, TURK_HOSTS

blueprint = Blueprint("headers", __name__)

IMMUTABLE = "public, max-age=31536000, immutable"
# A drawing may hold a script, which must not run if someone opens it on its own.
STIMULUS_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"

_OWN_FILES = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; base-uri 'none'"
_PARTICIPANTS = (
    f"{_OWN_FILES}; img-src 'self' blob:; media-src blob:; frame-src 'self'; "
    f"form-action 'self' {' '.join(TURK_HOSTS)}; frame-ancestors {' '.join(TURK_FRAMES)}"
)
_EVERYONE_ELSE = (
    f"{_OWN_FILES}; img-src 'self' data:; media-src 'self'; form-action 'self'; frame-ancestors 'none'"
)
USUAL_HEADERS = {
    "Content-Security-Policy": _EVERYONE_ELSE,
    "Cache-Control": "no-store",
    # A run's address is its secret, and must not reach the recruiter as a referrer.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@blueprint.after_app_request
def protect(response: Response) -> Response:
    if request.blueprint in ("entry", "run"):
        response.headers.setdefault("Content-Security-Policy", _PARTICIPANTS)
    for name, value in USUAL_HEADERS.items():
        if name not in response.headers:
            response.headers[name] = value
    return response
