"""The list of an account's studies, and each study's status and versions."""

from itertools import pairwise, starmap
from typing import get_args

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ...store.console import uploads
from ...store.console.drafts import has_unpublished_edits
from ...store.console.members import studies_of
from ...store.console.progress import count_kept
from ...store.studies import current_version, find_study, set_status, study_of, versions_of
from ...store.tables import StudyStatus
from ...studies import Study
from ..context import database
from .access import STUDY, chosen, explaining, opened, researcher, takes_a_file
from .jobs import start_job

blueprint = Blueprint("studies", __name__)


@blueprint.context_processor
def upload_limit() -> dict[str, int]:
    return {"most_megabytes": uploads.MOST_MEGABYTES}


@blueprint.get("")
def home() -> str:
    listed = []
    with database().reading() as session:
        for name, role in studies_of(session, researcher().account_id).items():
            stored = find_study(session, name)
            study = study_of(database(), current_version(session, stored).id)
            listed.append((stored, study, role, count_kept(session, stored.id)))
    return render_template("console/studies.html", studies=listed)


@blueprint.get("/")
def home_with_slash() -> ResponseReturnValue:
    return redirect(url_for(".home"))


@blueprint.post("/upload")
@takes_a_file
def add_study() -> ResponseReturnValue:
    with explaining():
        arguments = ["upload", f"--account={researcher().name}"]
        return start_job("Adding a study", arguments, url_for(".home"), with_file=True)
    return redirect(url_for(".home"), 303)


@blueprint.get(f"{STUDY}/versions")
def versions() -> str:
    study_id = opened().stored.id
    with database().reading() as session:
        every = versions_of(session, study_id)
    changes = [[], *starmap(Study.keys_unlike, pairwise(study_of(database(), each.id) for each in every))]
    return render_template("console/versions.html", versions=zip(every, changes, strict=True))


@blueprint.post(f"{STUDY}/versions")
@takes_a_file
def add_version() -> ResponseReturnValue:
    with explaining():
        arguments = ["upload", f"--account={researcher().name}", f"--version-of={opened().stored.name}"]
        return start_job("Adding a version", arguments, url_for(".versions"), with_file=True)
    return redirect(url_for(".versions"), 303)


@blueprint.post(f"{STUDY}/status")
def change_status() -> ResponseReturnValue:
    status = chosen("status", get_args(StudyStatus))
    opens_first = (opened().stored.status, status) == ("draft", "open")
    if opens_first and has_unpublished_edits(database(), opened().stored.id):
        flash("The study is not open yet: participants would not get your edits until you publish them.")
        return redirect(url_for("console.drafts.review", open=1), 303)
    set_status(database(), opened().stored.name, status)
    inside = "" if status == "open" else " People who have started can still finish."
    flash(f"The study is {'a ' if status == 'draft' else ''}{status}.{inside}")
    return redirect(url_for("console.watching.progress"), 303)
