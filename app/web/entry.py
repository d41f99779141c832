"""The entry link: consent, then enrolment. Opening it stores nothing about a new visitor."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from flask import Blueprint, Response, abort, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from ..store.enrolment import (
    Applicant,
    BarredError,
    Child,
    ClosedError,
    check_admission,
    decline,
    earlier_run,
    enrol,
)
from ..store.later_sessions import invitation_to, join_session
from ..store.links import mode_of_link
from ..store.returns import rejoin
from ..store.runs import prepare_plans
from ..store.studies import current_version, find_study, study_of
from ..store.tables import Mode, Run, StoredStudy, Version
from ..studies import Study
from ..studies.sessions import MOST_SESSIONS
from .context import database
from .pages import exit_page, exit_page_of, participant_page, study_at_exit, way_out
from .throttle import Throttle

blueprint = Blueprint("entry", __name__)

ENROLMENTS = Throttle("new participants", 1200)
# A recruiter's id may be guessable, and leads back to a run.
LOOK_UPS = Throttle("links with an id", 3000)
RETURNS = Throttle("returns to earlier runs", 60)
RESUMPTIONS = Throttle("requests to resume a run", 60)


class SignedOptions(BaseModel):
    """What a signed link may also set."""

    speed: float = Field(default=1, ge=1, le=200)
    seed: int | None = Field(default=None, ge=0, lt=2**48)
    version: int | None = Field(default=None, ge=1, lt=2**31)


class Reply(BaseModel):
    answer: Literal["agree", "no-consent", "incompatible-device", "return", "withdraw"]
    visit: str = Field(pattern=r"^\w{32,64}$")


@blueprint.route("/s/<name>", methods=["GET", "POST"])
def enter(name: str) -> ResponseReturnValue:
    with database().reading() as session:
        stored = find_study(session, name)
        mode = mode_of_link(database(), stored.name, request.args.get("token"))
        options = SignedOptions.model_validate({} if mode == "live" else request.args.to_dict())
        chosen_version = _find_version(session, stored, options.version) if options.version else None
        study = study_of(database(), chosen_version or current_version(session, stored).id)
        applicant = _applicant(study, mode, options)
        if applicant.arrival.person:
            LOOK_UPS.count()
        identity = applicant.identity(database())
        try:
            if not (run := earlier_run(session, stored, identity, applicant.mode)):
                check_admission(session, stored, study, identity, applicant)
            refusal = None
        except (BarredError, ClosedError) as error:
            run, refusal = None, error
    if applicant.arrival.person and (number := _later_session_asked_for(study, run)):
        return _come_for_later_session(study, run, number, applicant)
    if refusal:
        return _turn_away(study, applicant, refusal)
    if run:
        return _welcome_back(run, applicant)
    if study.placeholders and applicant.mode == "live" and applicant.arrival.recruiter != "link":
        why = "This study's consent form is not complete, so it cannot start. Please tell the researcher."
        return _closed_page(study, applicant, why)
    if request.method == "POST":
        return _answer_consent(stored, study, applicant, chosen_version)
    return _consent_page(study, applicant)


def _reply() -> Reply:
    return Reply.model_validate(request.form.to_dict())


def _find_version(session: Session, stored: StoredStudy, number: int) -> int:
    found = session.scalar(select(Version.id).filter_by(study_id=stored.id, number=number))
    return found or abort(404, f"This study has no version {number}.")


def _applicant(study: Study, mode: Mode, options: SignedOptions) -> Applicant:
    query = request.args.to_dict()
    arrival = study.recruiters.arrival(query)
    if arrival.recruiter == "link" and mode == "live" and not study.recruiters.link.admit:
        abort(400, "The link lacks your id. Please open the study from the site that recruited you.")
    recruiter = study.recruiters.in_use()[arrival.recruiter]
    if recruiter.asks_for_id and not arrival.person and request.form.get("answer") == "agree":
        arrival = study.recruiters.arrival(query | {recruiter.person_parameter(): request.form.get("id", "")})
    applicant = Applicant(arrival, mode, options.speed, options.seed)
    if mode == "live" and arrival.preview and arrival.person:
        applicant = replace(applicant, mode="test", preview=True)
    return replace(applicant, visit=_reply().visit) if request.method == "POST" else applicant


def _for_memory(applicant: Applicant) -> dict[str, object]:
    """What the page's script needs to keep this browser's key, and to tell whether it has one already."""
    named = applicant.arrival.person is not None
    return {
        "mode": applicant.mode,
        "person": database().keyed_hash("memory", applicant.identity(database())).hex() if named else "",
        # A page that a form asked for is shown only if the browser's key led to no run.
        "asks": applicant.mode == "live" and not named and request.method != "POST",
    }


def _consent_page(study: Study, applicant: Applicant) -> str:
    recruiter, memory = study.recruiters.in_use()[applicant.arrival.recruiter], _for_memory(applicant)
    return participant_page("consent", study, applicant=applicant, recruiter=recruiter, memory=memory)


def _answer_consent(
    stored: StoredStudy, study: Study, applicant: Applicant, version_id: int | None
) -> ResponseReturnValue:
    answer, arrival = _reply().answer, applicant.arrival
    if answer in ("return", "withdraw"):
        return _consent_page(study, applicant)
    if answer == "no-consent" and applicant.mode == "live" and arrival.person:
        ENROLMENTS.count()
        decline(database(), stored.id, applicant.identity(database()))
        return exit_page(study, arrival, "declined")
    if answer != "agree":
        return exit_page(study, arrival, answer)
    if arrival.preview and not arrival.person:
        abort(400, study.wording["preview"])
    if applicant.mode == "live" or applicant.preview:
        ENROLMENTS.count()
    if study.children:
        filled_in = {key: value for key, value in request.form.items() if value}
        applicant = replace(applicant, child=Child.model_validate(filled_in))
    try:
        run = enrol(database(), study.name, applicant, version_id)
    except (BarredError, ClosedError) as refusal:
        return _turn_away(study, applicant, refusal)
    if run.visit != applicant.visit_digest(database()):
        # Another browser agreed with this id a moment earlier.
        return _welcome_back(run, applicant)
    return _then_draw_plans(make_response(redirect(url_for("run.page", token=run.token), 303)), run)


def _then_draw_plans(response: Response, run: Run) -> Response:
    """Drawing takes longer than enrolling, so it is done while the response travels."""
    store = database()

    @response.call_on_close
    def draw() -> None:
        # The player's first request draws them if this could not.
        with suppress(SQLAlchemyError):
            prepare_plans(store, run)

    return response


def _welcome_back(run: Run, applicant: Applicant) -> ResponseReturnValue:
    """Opening the link changes nothing. Its page then posts the browser's key, which decides the address."""
    study, arrival = study_at_exit(run.version_id, run.recruiter, run.mode), applicant.arrival
    visit = applicant.visit_digest(database())
    if visit != run.visit:
        (RESUMPTIONS if request.method == "POST" else RETURNS).count()
    # A link with no id may be another recruiter's than the one that this browser began with.
    recruiter_ids = arrival.parameters if arrival.person else {}
    recruiter = study.recruiters.in_use()[run.recruiter]
    if run.status == "finished" and recruiter.is_another_project(run.recruiter_ids, recruiter_ids):
        return exit_page(study, arrival, "repeated")
    if request.method == "POST":
        token = rejoin(database(), run, visit, recruiter_ids)
        page = "run.withdraw" if _reply().answer == "withdraw" else "run.page"
        return redirect(url_for(page, token=token), 303)
    values = {"applicant": applicant, "memory": _for_memory(applicant)}
    if run.status != "started" and recruiter_ids.items() <= run.recruiter_ids.items():
        return exit_page_of(run, run, arrival, with_code=False, **values)
    return participant_page("returning", study, **values)


def _later_session_asked_for(study: Study, run: Run | None) -> int | None:
    """In a study that has one session, the link's `session` may be anything of the lab's own."""
    sessions = (study_of(database(), run.version_id) if run else study).sessions or study.sessions
    number = request.args.get("session", 1, int)
    return number if sessions and 1 < number <= MOST_SESSIONS else None


def _come_for_later_session(
    study: Study, run: Run | None, number: int, applicant: Applicant
) -> ResponseReturnValue:
    """The study may have paused or closed since: those who began it can still go on."""
    arrival, invitation = applicant.arrival, None
    if run:
        if request.method == "POST" and applicant.visit_digest(database()) != run.visit:
            RESUMPTIONS.count()
        with database().reading() as session:
            invitation = invitation_to(database(), session.get_one(Run, run.id), number)
        study = study_at_exit(run.version_id, run.recruiter, run.mode, number)
    else:
        study = study.model_copy(update={"recruiters": study.recruiters_in(number)})
    if not run or not invitation or invitation.state in ("early", "missed"):
        leaving = way_out(study, arrival, "no-consent", number=number)
        return participant_page("session", study, invitation=invitation, way_out=leaving)
    if request.method == "GET":
        return participant_page("returning", study, applicant=applicant, memory=_for_memory(applicant))
    token = join_session(
        database(), run.token, number, applicant.visit_digest(database()), arrival.parameters
    )
    return redirect(url_for("run.page", token=token), 303)


def _turn_away(study: Study, applicant: Applicant, refusal: BarredError | ClosedError) -> ResponseReturnValue:
    if isinstance(refusal, BarredError):
        return exit_page(study, applicant.arrival, refusal.reason)
    return _closed_page(study, applicant, study.wording["closed"])


def _closed_page(study: Study, applicant: Applicant, why: str) -> ResponseReturnValue:
    leaving, memory = way_out(study, applicant.arrival, "no-consent"), _for_memory(applicant)
    page = participant_page("closed", study, why=why, way_out=leaving, applicant=applicant, memory=memory)
    return page, 403
