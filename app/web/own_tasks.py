"""The files of a lab's own task, served into a sandbox. Their addresses say nothing about any run."""

import json
import re
from functools import lru_cache
from pathlib import PurePosixPath
from unicodedata import normalize

from flask import Blueprint, Response, abort, current_app, request, url_for

from ..materials.web_files import TASK_MANIFEST, WEB_TYPES
from ..store.database import Database
from ..store.studies import find_stimulus
from .context import database
from .headers import IMMUTABLE

blueprint = Blueprint("own_tasks", __name__, url_prefix="/task/<manifest>")

SANDBOX = "allow-scripts allow-forms allow-modals allow-pointer-lock"
_BRIDGE, _JATOS = ".daxlab.js", "jatos.js"
# A script above the doctype would change how the page is laid out.
_UP_TO_DOCTYPE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:.{0,5000}?<!doctype[^>]{0,300}>)?", re.DOTALL | re.IGNORECASE
)


@blueprint.get("/<path:path>")
def file(manifest: str, path: str) -> Response:
    digests, name = _digests(database(), manifest), PurePosixPath(path)
    if own_script := {_BRIDGE: "bridge.js", _JATOS: "jatos.js"}.get(name.name):
        return current_app.send_static_file(f"own-task/{own_script}")
    digest = digests.get(_comparable(path))
    if not (found := digest and find_stimulus(database(), digest)):
        abort(404, "The task's folder has no such file.")
    _, content = found
    media_type = WEB_TYPES[name.suffix.lower()]
    if media_type == "text/html":
        bridge = f'<script src="{url_for(".file", manifest=manifest, path=_BRIDGE)}"></script>'.encode()
        return Response(
            _UP_TO_DOCTYPE.sub(lambda top: top[0] + bridge, content, count=1), mimetype=media_type
        )
    response = Response(content, mimetype=media_type)
    response.headers["Cache-Control"] = IMMUTABLE
    response.make_conditional(request, accept_ranges=True, complete_length=len(content))
    return response


@blueprint.after_request
def confine(response: Response) -> Response:
    """The page has no origin, so no cookie or storage, and may load nothing but its own folder."""
    manifest = (request.view_args or {}).get("manifest", "")
    own = f"{request.host}{request.script_root}/task/{manifest}/" if manifest.isalnum() else ""
    response.headers["Content-Security-Policy"] = (
        f"sandbox {SANDBOX}; default-src {own} data: blob: 'unsafe-inline' 'unsafe-eval'; "
        f"form-action {own}; base-uri {own}; frame-src 'none'; object-src 'none'"
    )
    # To a page with no origin, even its own sounds come from elsewhere.
    response.headers["Access-Control-Allow-Origin"] = "*"
    response.headers["X-DNS-Prefetch-Control"] = "off"
    return response


def _comparable(path: str) -> str:
    """A page that was written on Windows or a Mac need not spell its files' names as they are stored."""
    return normalize("NFC", path).lower()


@lru_cache(maxsize=32)
def _digests(database: Database, manifest: str) -> dict[str, str]:
    found = find_stimulus(database, manifest) if manifest.isalnum() else None
    if not found or found[0] != TASK_MANIFEST:
        abort(404, "There is no such task.")
    return {_comparable(path): digest for path, digest in json.loads(found[1]).items()}
