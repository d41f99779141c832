"""A draft's life: started from the gallery, previewed, forecast and published."""

import json
from base64 import b64encode
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from ...editing.edits import read_values
from ...editing.gallery import gallery
from ...errors import InputError
from ...store.console.drafts import reading_draft, start_draft
from ...store.console.previews import start_preview
from ...store.console.progress import count_kept
from ...store.studies import set_status
from ..context import database
from .access import STUDY, chosen, explaining, opened, owners_only, researcher, safe_to_repeat
from .commands import Command, begin_transfer
from .messages import UPLOADS, for_the_console

blueprint = Blueprint("drafts", __name__)

DRAFT = f"{STUDY}/edit"


@contextmanager
def _command() -> Iterator[Command]:
    """One that this request waits for, and which so counts as a transfer."""
    with ExitStack() as ending:
        ending.callback(begin_transfer())
        yield ending.enter_context(closing(Command(database())))


def _run(action: str, *options: str, study: str | None = None) -> str:
    with _command() as command:
        return command.run(["draft", action, *options, "--", study or opened().stored.name]).decode()


def checked_draft() -> dict[str, Any]:
    found: dict[str, Any] = json.loads(_run("check"))
    for mistake in found["mistakes"]:
        mistake["message"] = for_the_console(mistake["message"])
    found["notes"] = [for_the_console(note) for note in found.get("notes", [])]
    return found


def _back_to_the_editor(**values: Any) -> ResponseReturnValue:
    return redirect(url_for("console.editor.page", **values), 303)


@blueprint.get("/new")
def choose() -> str:
    return render_template("console/gallery.html", gallery=gallery())


@blueprint.get("/new/<template>/picture")
def picture(template: str) -> Response:
    if template not in gallery() or not gallery()[template].picture.exists():
        abort(404, "The gallery has no such picture.")
    return send_file(gallery()[template].picture, mimetype="image/webp")


@blueprint.route("/new/<template>", methods=["GET", "POST"])
def create(template: str) -> ResponseReturnValue:
    if template not in gallery():
        abort(404, "The gallery has no such study.")
    name = "-".join(request.form.get("name", "").replace("\0", "").split())[:100].strip(".-")
    if request.method == "POST":
        with explaining():
            if not name:
                raise InputError("Please give the study a name.")
            _run("new", f"--like={template}", f"--account={researcher().name}", study=name)
            return _back_to_the_editor(study_name=name)
    page = render_template("console/new_study.html", template=gallery()[template], name=name)
    return page, 400 if request.form else 200


@blueprint.post(f"{DRAFT}/restart")
def restart() -> ResponseReturnValue:
    start_draft(database(), opened().stored.name, researcher().name, again=True)
    return _back_to_the_editor()


def _place(typed: str) -> int | None:
    return int(typed) if typed.isdecimal() and len(typed) < 4 else None


@blueprint.post(f"{DRAFT}/preview")
@safe_to_repeat
def preview() -> ResponseReturnValue:
    block, _, stage = request.form.get("start", "0").partition(" ")
    with explaining():
        number = int(_run("store"))
        token = start_preview(database(), opened().stored.name, number, _place(block) or 0, _place(stage))
        return redirect(url_for("run.page", token=token), 303)
    return _back_to_the_editor()


@blueprint.get(f"{DRAFT}/outlook")
@owners_only
def outlook() -> ResponseReturnValue:
    """What `forecast` or `power` says of the draft."""
    question, name = chosen("of", ("forecast", "power")), opened().stored.name
    assumed = {option: request.args.get(option, type=float) for option in ("effect", "baseline")}
    given = [f"--{option}={value}" for option, value in assumed.items() if value is not None]
    options = ["--out=figures", *given] if question == "power" else []
    with reading_draft(database(), name) as folder:
        values = read_values(folder.study_text)
    if question == "power" and values and "analysis" not in values:
        return render_template("console/outlook.html", question=question, lacks_analysis=True)
    shown: dict[str, Any] = {}
    with _command() as command:
        try:
            command.run(["draft", "copy", "--", name, UPLOADS + name])
            shown["printed"] = command.run([question, *options, UPLOADS + name]).decode()
        except InputError as error:
            shown["problem"] = str(error)
        shown["figures"] = [
            b64encode(path.read_bytes()).decode() for path in command.folder.glob("figures/*.png")
        ]
    return render_template("console/outlook.html", question=question, assumed=assumed, **shown)


@blueprint.get(f"{DRAFT}/publish")
@owners_only
def review() -> ResponseReturnValue:
    with explaining():
        with database().reading() as session:
            finished = count_kept(session, opened().stored.id)
        return render_template("console/publish.html", found=checked_draft(), finished=finished)
    return _back_to_the_editor()


@blueprint.post(f"{DRAFT}/publish")
def publish() -> ResponseReturnValue:
    stored = opened().stored
    with explaining():
        if request.form.get("replacing", type=int) != stored.version_number:
            raise InputError(
                f"Version {stored.version_number} was published meanwhile. Look at the changes again."
            )
        revision = request.form.get("revision", -1, int)
        flash(_run("publish", f"--revision={revision}", f"--account={researcher().name}").strip())
        if "open" in request.form:
            set_status(database(), stored.name, "open")
            return redirect(url_for("console.recruiting.links"), 303)
        return redirect(url_for("console.studies.versions"), 303)
    return redirect(url_for(".review"), 303)
