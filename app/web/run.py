"""The pages at a run's secret address."""

from flask import Blueprint, request

from ..store.endings import erase
from ..store.runs import find_run
from ..store.studies import study_of
from ..store.tables import Run
from .context import database
from .pages import arrival_of, exit_page, exit_page_of, participant_page

blueprint = Blueprint("run", __name__, url_prefix="/r/<token>")


def _run(token: str) -> Run:
    with database().reading() as session:
        return find_run(session, token)


@blueprint.get("")
def page(token: str) -> str:
    run = _run(token)
    if run.status != "started":
        return exit_page_of(run, at_secret_address=True)
    return participant_page("player", study_of(database(), run.version_id), token=token, mode=run.mode)


@blueprint.route("/withdraw", methods=["GET", "POST"])
def withdraw(token: str) -> str:
    run = _run(token)
    study = study_of(database(), run.version_id)
    if request.method != "POST":
        return participant_page("withdraw", study, token=token)
    erase(database(), token)
    return exit_page(study, arrival_of(run), "withdrawn")
