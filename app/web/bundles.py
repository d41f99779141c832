"""A page's scripts or style sheets in one request, joined from their source files as they are now.

The player is written as plain ES modules, and there is no build step. Here each module becomes a function,
which `static/bundle-loader.js` runs when it is first imported.
"""

import json
import posixpath
import re
from graphlib import CycleError, TopologicalSorter
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from flask import Blueprint, Response, abort, request

from .headers import IMMUTABLE

blueprint = Blueprint("bundles", __name__)

STATIC = Path(str(files("daxlab.static")))
# A bundle's name, and the files that it begins with.
BUNDLES = {
    "icon.svg": ["icon.svg"],
    "base.css": ["css/base.css"],
    "player.css": [f"css/{sheet}.css" for sheet in ("player", "questions", "responses", "children")],
    **{
        f"{script}.js": [f"player/{script}.js"]
        for script in ("main", "consent", "returning", "exit", "local-times", "double-clicks")
    },
}
SECONDS_BETWEEN_CHECKS = 0.5

_TYPES = {"svg": "image/svg+xml", "css": "text/css", "js": "text/javascript"}
_LOADER = "bundle-loader.js"
_JSDOC = re.compile(r"/\*\*\s.*?\*/", re.DOTALL)
_IMPORT = re.compile(r"""^import\s+(?:(\{[^}]*\}|\* as \w+)\s+from\s+)?["'](\.[^"']+)["'];?""", re.MULTILINE)
_LATE_IMPORT = re.compile(r"""\bimport\((?=\s*["'`](\.[^"'`]+))""")
_EXPORT = re.compile(
    r"^export (?:\{\};|(?=(?:const|class|function\*?|async function\*?) ([\w$]+)))", re.MULTILINE
)
_LEFT_OVER = re.compile(r"^(?:import|export)\b.*|\bimport(?:\(|\.meta).*", re.MULTILINE)


class UnjoinableError(Exception):
    """A module is written in a way that would not work once it is joined to others."""


class Bundle(NamedTuple):
    content: bytes
    digest: str
    sources: "_Sources"


_made: dict[str, Bundle] = {}


def bundle(name: str) -> Bundle:
    if (made := _made.get(name)) and made.sources.are_unchanged():
        return made
    sources = _Sources()
    text = (
        _linked(BUNDLES[name], sources) if name.endswith(".js") else "".join(map(sources.read, BUNDLES[name]))
    )
    _made[name] = made = Bundle(text.encode(), sha256(text.encode()).hexdigest()[:16], sources)
    return made


@blueprint.app_template_global()
def bundle_url(name: str) -> str:
    return f"{request.script_root}/static/bundles/{bundle(name).digest}/{name}"


@blueprint.get("/static/bundles/<digest>/<name>")
def send(digest: str, name: str) -> Response:
    if name not in BUNDLES:
        abort(404, "There is no such script or style sheet.")
    made = bundle(name)
    # During an upgrade, the page may have come from a server of another release.
    headers = {"Cache-Control": IMMUTABLE if digest == made.digest else "no-store"}
    return Response(made.content, mimetype=_TYPES[name.rpartition(".")[2]], headers=headers)


def _changed_at(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return -1


class _Sources:
    """Notes when each file that is read, and each folder that is searched, had last changed."""

    def __init__(self) -> None:
        self.times: dict[Path, int] = {}
        self._checked_at = monotonic()

    def are_unchanged(self) -> bool:
        if monotonic() - self._checked_at < SECONDS_BETWEEN_CHECKS:
            return True
        if any(_changed_at(path) != at for path, at in self.times.items()):
            return False
        self._checked_at = monotonic()
        return True

    def read(self, name: str) -> str:
        self.times[STATIC / name] = _changed_at(STATIC / name)
        return (STATIC / name).read_text(encoding="utf-8")

    def matching(self, pattern: str) -> list[str]:
        """A blank in a file's name, as in `blocks/${kind}.js`, stands for every file that fits."""
        folder, name = posixpath.split(re.sub(r"\$\{[^}]*\}", "*", pattern))
        self.times[STATIC / folder] = _changed_at(STATIC / folder)
        return sorted(f"{folder}/{path.name}" for path in (STATIC / folder).glob(name))


def _linked(entries: list[str], sources: _Sources) -> str:
    functions: dict[str, str] = {}
    imports: dict[str, list[str]] = {}
    waiting = list(entries)
    while waiting:
        if (name := waiting.pop()) not in functions:
            source = _JSDOC.sub("", sources.read(name))
            functions[name] = _as_function(name, source)
            imports[name] = [_resolved(name, path) for _, path in _IMPORT.findall(source)]
            waiting += imports[name]
            for pattern in _LATE_IMPORT.findall(source):
                waiting += sources.matching(_resolved(name, pattern))
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        raise UnjoinableError(f"These modules import each other: {', '.join(error.args[1])}") from None
    listed = "".join(f"{json.dumps(name)}: {function},\n" for name, function in functions.items())
    return (
        f"{sources.read(_LOADER).replace('export ', '')}\nrunBundle({json.dumps(entries)}, {{\n{listed}}});\n"
    )


def _resolved(importer: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), path))


def _as_function(name: str, source: str) -> str:
    def imported(statement: re.Match[str]) -> str:
        names = re.sub(r"\s+as\s+", ": ", (statement[1] or "{}").removeprefix("* as "))
        return f"const {names} = await $import({json.dumps(statement[2])});"

    exported = ", ".join(filter(None, _EXPORT.findall(source)))
    body = _EXPORT.sub("", _IMPORT.sub(imported, _LATE_IMPORT.sub("$import(", source)))
    if line := _LEFT_OVER.search(body.replace("$import(", "")):
        raise UnjoinableError(
            f"static/{name} has `{line[0]}`. The player's modules import named exports from relative paths, "
            "and export by `export function`, `export class` or `export const`."
        )
    return f"async ($import) => {{\n{body}\nreturn {{ {exported} }};\n}}"
