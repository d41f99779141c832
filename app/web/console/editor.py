"""The editor's page, and the requests by which its script reads and changes a draft."""

import csv
import io
import json
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

from flask import Blueprint, Response, abort, render_template, request, send_file, send_from_directory
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError

from ...editing.edits import Edit, edited, read_values
from ...editing.forms import study_form
from ...editing.gallery import STUDY_FILE
from ...errors import InputError
from ...materials import BUNDLED
from ...materials.web_files import WEB_TYPES
from ...store.console import drafts
from ...store.console.drafts import Folder
from ...store.console.uploads import MOST_MEGABYTES
from ...tables import is_workbook, parse_records
from ..context import database
from ..headers import STIMULUS_POLICY
from .access import STUDY, opened, owners_only, researcher, takes_a_file
from .drafts import checked_draft
from .messages import for_the_console

blueprint = Blueprint("editor", __name__, url_prefix=f"{STUDY}/edit")

MOST_TABLE_BYTES = 500_000


class FileChange(BaseModel):
    """New content for a file, as text or as a table's rows. With neither, the file or folder is removed."""

    path: str
    text: str | None = None
    rows: list[list[str]] | None = None

    def apply(self, folder: Folder) -> None:
        if self.rows is not None:
            csv.writer(table := io.StringIO(), lineterminator="\n").writerows(self.rows)
            folder.write({self.path: table.getvalue().encode()})
        elif self.text is not None:
            folder.write({self.path: self.text.encode()})
        else:
            folder.remove(self.path)


@blueprint.get("")
@owners_only
def page() -> str:
    drafts.start_draft(database(), opened().stored.name, researcher().name)
    with drafts.reading_draft(database(), opened().stored.name) as folder:
        state = _state(folder)
    given = {"form": study_form(), "bundled": _bundled_files(), "draft": state, "megabytes": MOST_MEGABYTES}
    return render_template("console/editor.html", given=given, draft=folder.draft)


@cache
def _bundled_files() -> list[str]:
    paths = (path.relative_to(BUNDLED) for path in BUNDLED.rglob("*") if path.suffix in WEB_TYPES)
    return sorted(f"bundled:{path.as_posix()}" for path in paths)


def _state(folder: Folder) -> dict[str, Any]:
    text = folder.study_text
    # TOML has dates and infinities, which JSON lacks and no key takes.
    values = json.loads(json.dumps(read_values(text), default=str), parse_constant=str)
    return {"revision": folder.draft.revision, "text": text, "values": values, "files": list(folder.sizes())}


def _reply(folder: Folder, **more: str) -> Response:
    """Flask's own JSON is sorted, which would show questions in another order than they are asked."""
    return Response(json.dumps({**more, "draft": _state(folder)}), mimetype="application/json")


def _changed(change: Callable[[Folder], None]) -> ResponseReturnValue:
    """The draft after the change. One that is refused, or meets another's, leaves it as it was."""
    name, revision = opened().stored.name, request.form.get("revision", -1, int)
    key = request.form["key"][:64].replace("\0", "")
    reply, status = {}, 200
    try:
        with drafts.changing_draft(database(), name, researcher().name, revision, key) as folder:
            change(folder)
            return _reply(folder)
    except drafts.RepeatedChangeError:
        pass
    except InputError as error:
        reply = {"problem": for_the_console(str(error))}
        status = 409 if isinstance(error, drafts.ConflictError) else 422
    except ValidationError:
        reply, status = {"problem": "This change could not be read."}, 422
    with drafts.reading_draft(database(), name) as folder:
        return _reply(folder, **reply), status


@blueprint.post("/values")
def change_value() -> ResponseReturnValue:
    def change(folder: Folder) -> None:
        edit = Edit.model_validate_json(request.files["change"].read())
        folder.write({STUDY_FILE: edited(folder.study_text, edit).encode()})

    return _changed(change)


@blueprint.post("/texts")
def change_file() -> ResponseReturnValue:
    return _changed(
        lambda folder: FileChange.model_validate_json(request.files["change"].read()).apply(folder)
    )


@blueprint.post("/uploads")
@takes_a_file
def add_files() -> ResponseReturnValue:
    uploads = request.files.getlist("file")
    return _changed(lambda folder: folder.write({each.filename or "": each.read() for each in uploads}))


@blueprint.get("/check")
@owners_only
def check() -> ResponseReturnValue:
    try:
        return checked_draft()
    except InputError as error:
        return {"mistakes": [{"keys": [], "message": for_the_console(str(error))}]}


@blueprint.get("/files/<path:path>")
@owners_only
def file(path: str) -> Response:
    """Only a sound, a picture or a video is sent as one. Anything else is sent as bytes to be saved."""
    media_type = WEB_TYPES.get(PurePosixPath(path).suffix.lower(), "")
    is_stimulus = media_type.startswith(("audio/", "image/", "video/"))
    if path in _bundled_files():
        response = send_from_directory(BUNDLED, path.removeprefix("bundled:"), mimetype=media_type)
    else:
        with drafts.reading_draft(database(), opened().stored.name) as folder:
            content = None if "\0" in path else folder.read(path)
        if content is None:
            abort(404, "The draft has no such file.")
        response = send_file(
            io.BytesIO(content),
            mimetype=media_type if is_stimulus else "application/octet-stream",
            as_attachment=not is_stimulus,
            download_name=PurePosixPath(path).name,
        )
    response.headers["Content-Security-Policy"] = STIMULUS_POLICY
    return response


@blueprint.get("/rows/<path:path>")
@owners_only
def rows(path: str) -> ResponseReturnValue:
    """A trial table as a study would read it, under its header. Null for a file that is edited as text."""
    with drafts.reading_draft(database(), opened().stored.name) as folder:
        content = None if "\0" in path else folder.read(path)
    if content and len(content) <= MOST_TABLE_BYTES and not is_workbook(content):
        with suppress(InputError):
            records = [each.cells for each in parse_records(path, content, ["words"], ["objects"])]
            header = list(dict.fromkeys(chain(["words", "objects"], *records)))
            return {"rows": [header, *([cells.get(column, "") for column in header] for cells in records)]}
    return {"rows": None}


@blueprint.get("/download")
@owners_only
def download() -> Response:
    name, packed = opened().stored.name, io.BytesIO()
    with drafts.reading_draft(database(), name) as folder, zipfile.ZipFile(packed, "w") as archive:
        for path in folder.sizes():
            archive.writestr(f"{name}/{path}", folder.read(path) or b"")
    packed.seek(0)
    return send_file(packed, as_attachment=True, download_name=f"{name}.zip")
