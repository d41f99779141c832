"""The pages at a run's address. Only its secret one can erase it; one that was reached by id can only ask."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ..recruiters import Arrival
from ..store.endings import erase, find_erased_address, set_withdrawal_request
from ..store.runs import UnknownRunError, find_run
from ..store.studies import study_of
from ..store.tables import Resumption, Run
from .context import database
from .errors import bad_input
from .pages import exit_page, exit_page_of, participant_page, study_at_exit, way_out

blueprint = Blueprint("run", __name__, url_prefix="/r/<token>")


def _find(token: str) -> tuple[Run, Resumption | None]:
    with database().reading() as session:
        run = find_run(session, token)
        return run, None if token == run.token else session.get_one(Resumption, token)


def _arrival(run: Run, resumption: Resumption | None) -> Arrival:
    return Arrival(run.recruiter, None, run.recruiter_ids | (resumption.recruiter_ids if resumption else {}))


@blueprint.get("")
def page(token: str) -> str:
    run, resumption = _find(token)
    if run.status == "started":
        study = study_of(database(), run.version_id)
        return participant_page("player", study, token=token, mode=run.mode, preview=run.preview)
    took_part_here = resumption is None or resumption.finished_here
    return exit_page_of(run, _arrival(run, resumption), with_code=took_part_here, token=token)


@blueprint.route("/withdraw", methods=["GET", "POST"])
def withdraw(token: str) -> ResponseReturnValue:
    run, resumption = _find(token)
    study, arrival = study_at_exit(run.version_id, run.recruiter, run.mode), _arrival(run, resumption)
    if request.method == "POST":
        if resumption:
            set_withdrawal_request(database(), token, requested=True)
            return redirect(url_for(".withdraw", token=token), 303)
        erase(database(), token)
        return exit_page(study, arrival, "withdrawn")
    if resumption and run.withdrawal_requested_at:
        leaving = way_out(study, arrival, "no-consent") if run.status == "started" else None
        return participant_page("withdrawal_requested", study, token=token, way_out=leaving)
    return participant_page("withdraw", study, token=token, can_erase=not resumption)


@blueprint.errorhandler(UnknownRunError)
def erased(error: UnknownRunError) -> ResponseReturnValue:
    """A second click on Withdraw, Back, a reload and another tab all end where the first click did."""
    with database().reading() as session:
        address = find_erased_address(database(), session, (request.view_args or {})["token"])
    if not address:
        return bad_input(error)
    study = study_at_exit(address.version_id, address.recruiter)
    page = exit_page(study, Arrival(address.recruiter, None, {}), "withdrawn")
    return page, 200 if request.method == "POST" else 410
