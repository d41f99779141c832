"""Commands that run in the background, one at a time in each worker, and the page that follows one."""

import re
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from unicodedata import normalize

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...errors import InputError
from ...store.console.jobs import add_job, find_job, heartbeat, update_job, was_interrupted
from ...store.console.tables import Job
from ...store.database import Database
from ...store.tables import StoredStudy
from ..context import database
from .access import open_study, opened, researcher
from .commands import Command
from .messages import UPLOADS

blueprint = Blueprint("jobs", __name__)


def start_job(
    title: str, arguments: Sequence[str], onward: str, *, with_file: bool = False
) -> ResponseReturnValue:
    """Queue `daxlab ARGUMENTS`, and go to the page that shows what it prints and then links to `onward`.

    `with_file` adds the form's file as a last argument.
    """
    study_id = opened().stored.id if "opened" in g else None
    job = Job(account_id=researcher().account_id, study_id=study_id, title=title, onward=onward)
    with ExitStack() as if_refused:
        command = if_refused.enter_context(closing(Command(database())))
        if with_file:
            arguments = [*arguments, _save_upload(command)]
        add_job(database(), job)
        _queue(database(), job.id, command, arguments)
        if_refused.pop_all()
    return redirect(url_for("console.jobs.job", job_id=job.id), 303)


def _save_upload(command: Command) -> str:
    if not (upload := request.files.get("file")):
        raise InputError("Please choose a file.")
    # The name can name a study and appears in messages, so it changes only as far as safety needs.
    name = re.sub(r"[^\w.-]+", "_", normalize("NFC", upload.filename or ""))[-60:].lstrip("._-") or "upload"
    (command.folder / UPLOADS).mkdir()
    upload.save(command.folder / UPLOADS / name)
    return UPLOADS + name


def _queue(database: Database, job_id: int, command: Command, arguments: Sequence[str]) -> None:
    """Once it has started, the job records its own outcome, unless it crashes or takes too long."""
    update = partial(update_job, database, job_id)

    def run() -> None:
        update("running")
        command.run_as_job(job_id, arguments)

    command.in_background("jobs", run, partial(update, "failed"), meanwhile=heartbeat(database, job_id))


@blueprint.get("/jobs/<int(max=2147483647):job_id>")
def job(job_id: int) -> str:
    with database().reading() as session:
        if not (found := find_job(session, researcher().account_id, job_id)):
            abort(404, "You have no such job. Jobs are kept for a week.")
        if found.study_id:
            g.opened = open_study(researcher().account_id, session.get_one(StoredStudy, found.study_id).name)
    return render_template("console/job.html", job=found, interrupted=was_interrupted(found))
