"""The pages at a run's address. Only the browser that consented can erase it; any other can only ask."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ..recruiters import Arrival
from ..store.endings import erase, find_erased_address, set_withdrawal_request
from ..store.later_sessions import Attendance, attendance_at, join_session, next_invitation
from ..store.runs import UnknownRunError, find_run
from ..store.studies import study_of
from ..store.tables import Resumption, Run
from .context import database
from .errors import bad_input
from .pages import exit_page, exit_page_of, participant_page, starts_from_its_exit, study_at_exit, way_out

blueprint = Blueprint("run", __name__, url_prefix="/r/<token>")


def _find(token: str) -> tuple[Run, Attendance, Resumption | None]:
    with database().reading() as session:
        run = find_run(session, token)
        resumption = None if token == run.token else session.get_one(Resumption, token)
        return run, attendance_at(session, run, token), resumption


def _is_own(run: Run, resumption: Resumption | None) -> bool:
    """Whether the address is that of the browser that consented."""
    return resumption is None or resumption.visit == run.visit


def _arrival(run: Run, attendance: Attendance, resumption: Resumption | None) -> Arrival:
    here = resumption.recruiter_ids if resumption else {}
    return Arrival(run.recruiter, None, attendance.recruiter_ids | here)


@blueprint.get("")
def page(token: str) -> str:
    run, attendance, resumption = _find(token)
    if attendance.status == "started":
        study = study_of(database(), run.version_id)
        return participant_page("player", study, token=token, mode=run.mode, preview=run.preview)
    took_part_here = _is_own(run, resumption) or bool(resumption and resumption.finished_here)
    arrival = _arrival(run, attendance, resumption)
    return exit_page_of(run, attendance, arrival, with_code=took_part_here, token=token)


@blueprint.post("/next-session")
def next_session(token: str) -> ResponseReturnValue:
    with database().reading() as session:
        run = find_run(session, token)
        invitation = next_invitation(database(), run)
        visit = str(run.visit) if token == run.token else session.get_one(Resumption, token).visit
    if invitation and invitation.state in ("due", "begun") and starts_from_its_exit(run):
        token = join_session(database(), token, invitation.number, visit, {})
    return redirect(url_for(".page", token=token), 303)


@blueprint.route("/withdraw", methods=["GET", "POST"])
def withdraw(token: str) -> ResponseReturnValue:
    run, attendance, resumption = _find(token)
    study = study_at_exit(run.version_id, run.recruiter, run.mode, attendance.number)
    arrival, can_erase = _arrival(run, attendance, resumption), _is_own(run, resumption)
    if request.method == "POST":
        if not can_erase:
            set_withdrawal_request(database(), token, requested=True)
            return redirect(url_for(".withdraw", token=token), 303)
        erase(database(), run.token)
        return exit_page(study, arrival, "withdrawn", number=attendance.number)
    if not can_erase and run.withdrawal_requested_at:
        leaving = (
            way_out(study, arrival, "no-consent", number=attendance.number)
            if attendance.status == "started"
            else None
        )
        return participant_page("withdrawal_requested", study, token=token, way_out=leaving)
    return participant_page("withdraw", study, token=token, can_erase=can_erase)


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
