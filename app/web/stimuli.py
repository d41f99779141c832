"""Stimuli by their opaque names, one or several to a request. Anyone may fetch them."""

import threading
from collections.abc import Iterable, Iterator, Sequence

from flask import Blueprint, Response, abort, current_app

from ..materials.stimulus import MOST_IN_A_SET
from ..store.database import Database
from ..store.studies import describe_stimuli, find_stimulus
from .context import database
from .headers import IMMUTABLE, STIMULUS_POLICY

blueprint = Blueprint("stimuli", __name__, url_prefix="/media")

MOST_KEPT_BYTES = 32_000_000
# Also in static/player/downloads.js.
LABEL_BYTES = 64

# A study's other files are stored beside its stimuli, and are not public.
_PUBLIC_TYPES = ("audio/", "image/", "video/")
_HEADERS = {
    "Cache-Control": IMMUTABLE,
    "Content-Security-Policy": STIMULUS_POLICY,
}

Stimulus = tuple[str, bytes]
"""Its media type and content."""


class _Kept:
    """The stimuli that were read last, up to `MOST_KEPT_BYTES`."""

    def __init__(self, database: Database) -> None:
        self._database, self._changing = database, threading.Lock()
        self.by_digest: dict[str, Stimulus] = {}
        self._bytes = 0

    def read(self, digest: str) -> Stimulus:
        if kept := self.by_digest.get(digest):
            return kept
        found = find_stimulus(self._database, digest)
        if not found or not found[0].startswith(_PUBLIC_TYPES):
            abort(404, "There is no such sound or picture.")
        with self._changing:
            if digest not in self.by_digest:
                self.by_digest[digest] = found
                self._bytes += len(found[1])
            while self._bytes > MOST_KEPT_BYTES:
                self._bytes -= len(self.by_digest.pop(next(iter(self.by_digest)))[1])
        return found


def _kept() -> _Kept:
    extensions = current_app.extensions
    kept: _Kept = extensions.get("stimuli") or extensions.setdefault("stimuli", _Kept(database()))
    return kept


def _digest(file: str) -> str:
    return file.partition(".")[0]


@blueprint.get("/<file>")
def stimulus(file: str) -> Response:
    media_type, content = _kept().read(_digest(file))
    return Response(content, mimetype=media_type, headers=_HEADERS)


@blueprint.get("/set/<files>")
def stimulus_set(files: str) -> Response:
    """The files, whose names are parted by commas, in turn. Each follows a label with its type and size."""
    digests, kept = list(map(_digest, files.split(","))), _kept()
    if len(digests) > MOST_IN_A_SET or len(set(digests)) < len(digests):
        abort(400, f"A set has at most {MOST_IN_A_SET} files, and each only once.")
    at_hand = [each for each in map(kept.by_digest.get, digests) if each]
    body: Iterable[bytes]
    if len(at_hand) == len(digests):
        body = list(_labelled(at_hand))
        size = sum(map(len, body))
    else:
        # One is read at a time, so that a set of large files takes no more memory than its largest.
        body = _labelled(map(kept.read, digests))
        size = _size_of_set(digests)
    headers = _HEADERS | {"Content-Length": str(size)}
    return Response(body, mimetype="application/octet-stream", headers=headers, direct_passthrough=True)


def _labelled(stimuli: Iterable[Stimulus]) -> Iterator[bytes]:
    for media_type, content in stimuli:
        yield f"{media_type} {len(content)}".encode().ljust(LABEL_BYTES)
        yield content


def _size_of_set(digests: Sequence[str]) -> int:
    found = describe_stimuli(database(), digests)
    sizes = [size for media_type, size in found if media_type.startswith(_PUBLIC_TYPES)]
    if len(sizes) < len(digests):
        abort(404, "There is no such sound or picture.")
    return sum(sizes) + LABEL_BYTES * len(sizes)
