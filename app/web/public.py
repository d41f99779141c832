"""What anyone may fetch: stimuli by their opaque names, and the server's health."""

from flask import Blueprint, Response, abort, render_template

from ..store.studies import find_stimulus
from .context import database

blueprint = Blueprint("public", __name__)


@blueprint.get("/")
def home() -> str:
    return render_template("home.html")


@blueprint.get("/media/<file>")
def stimulus(file: str) -> Response:
    found = find_stimulus(database(), file.partition(".")[0])
    # A study's other files are stored beside its stimuli, and are not public.
    if not found or not found[0].startswith(("audio/", "image/", "video/")):
        abort(404, "There is no such sound or picture.")
    media_type, content = found
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable",
        "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    }
    return Response(content, mimetype=media_type, headers=headers)


@blueprint.get("/healthz")
def health() -> dict[str, str]:
    database().check_writable()
    return {"status": "ok"}
