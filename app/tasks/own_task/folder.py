"""A task's folder, stored as stimuli and a manifest that lists them by their paths."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from unicodedata import normalize

from pydantic import BeforeValidator, ValidationInfo

from ...errors import InputError
from ...files import as_text, read_bytes
from ...materials import Stimulus
from ...materials.web_files import TASK_FILE, TASK_MANIFEST, WEB_TYPES
from ...settings import Holds, SettingError, under

MOST_FILES = 5000
MOST_MEGABYTES, MOST_MEGABYTES_EACH = 200, 50

_OTHER_SITE = rb"""(?:https?:)?//[\w-]+\.[^\s"'<>)`\\]{1,300}"""
# A place on the author's own computer, or at the top of the site that the page was written for.
_FULL_PATH = rb"""(?<=["'])(?:file:/|[a-z]:[\\/]|/\w)[^"'<>\r\n]{1,300}"""
# The ways in which a page, a style sheet or a script loads a file. A link loads nothing.
_LOADS = re.compile(
    rb"(?:\b(?:src|poster)\s*=|<link\b[^>]{0,300}?\bhref\s*=|url\(|@import|\bimport\b\s*\(?|\}\s*from"
    rb"|\bfetch\(|\bstimulus\s*:)\s*[\"']?(%b|%b)" % (_OTHER_SITE, _FULL_PATH),
    re.IGNORECASE,
)
_SAVES = re.compile(rb"initJsPsych|jatos\.|daxlab\.finish")
_CODE = (".html", ".htm", ".css", ".js", ".mjs")
_TEXT = (*_CODE, ".json", ".csv", ".tsv")


class Folder(NamedTuple):
    manifest: str
    """The digest of the stored list of its files."""
    pages: list[str]
    can_finish: bool
    """Whether any script has one of the calls by which a task ends."""
    outside_files: list[tuple[str, str]]
    """Each file that would load something from outside the folder, and that thing's address."""


def _load(typed: Any, info: ValidationInfo) -> Any:
    if info.context is None:
        return typed
    if not isinstance(typed, str) or "\0" in typed:
        raise SettingError("Give this as text, in quotes.")
    with under():
        contents = _web_files(info.context.path(typed), typed)
        _check_files(contents, typed)
    stored = {path: Stimulus(path, content, TASK_FILE) for path, content in contents.items()}
    listing = json.dumps({path: each.digest for path, each in stored.items()})
    manifest = Stimulus(typed, listing.encode(), TASK_MANIFEST)
    info.context.keep_all([*stored.values(), manifest])
    code = {path: content for path, content in contents.items() if path.lower().endswith(_CODE)}
    outside = (
        (path, address.decode(errors="replace")) for path in code for address in _LOADS.findall(code[path])
    )
    return Folder(
        manifest=manifest.digest,
        pages=[path for path in contents if path.lower().endswith((".html", ".htm"))],
        can_finish=any(map(_SAVES.search, code.values())),
        outside_files=list(dict.fromkeys(outside)),
    )


def _check_files(contents: dict[str, bytes], typed: str) -> None:
    """Text is served as UTF-8 whatever a page declares, and files are found in any letter case."""
    spellings: dict[str, str] = {}
    for path, content in contents.items():
        if path.lower().endswith(_TEXT):
            as_text(f"{typed}/{path}", content, "Save the file as UTF-8.")
        if (first := spellings.setdefault(path.lower(), path)) != path:
            raise InputError(f"'{typed}' holds both {first} and {path}. Rename one, or remove it.")


def _web_files(folder: Path, typed: str) -> dict[str, bytes]:
    """Everything that a browser could use. Hidden files, and links that lead elsewhere, stay private."""
    if not folder.is_dir():
        raise InputError(f"'{typed}' is a file. Name the folder that it is in, and give the file as `page`.")
    contents, size = {}, 0
    for path in folder.rglob("*"):
        inside = path.relative_to(folder)
        is_hidden = any(part.startswith(".") for part in inside.parts)
        if is_hidden or path.suffix.lower() not in WEB_TYPES or not path.is_file() or path.is_symlink():
            continue
        contents[normalize("NFC", inside.as_posix())] = content = read_bytes(path, MOST_MEGABYTES_EACH)
        size += len(content)
        if len(contents) > MOST_FILES or size > MOST_MEGABYTES * 1e6:
            raise InputError(
                f"'{typed}' is past the limit of {MOST_FILES:,} files and {MOST_MEGABYTES} MB. "
                "Keep only what the task loads."
            )
    return dict(sorted(contents.items()))


TaskFolder = Annotated[Folder, BeforeValidator(_load), Holds.FOLDER]
