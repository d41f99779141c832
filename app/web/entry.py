"""The entry link: consent, then enrolment. Opening it stores nothing about a new visitor."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from flask import Blueprint, Response, abort, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field
from sqlalchemy.exc import SQLAlchemyError

from ..recruiters import Arrival
from ..store.enrolment import (
    Applicant,
    Child,
    ClosedError,
    ScreenedOutError,
    check_admission,
    earlier_run,
    enrol,
    rejoin,
)
from ..store.links import mode_of_link
from ..store.runs import UnknownRunError, plans_of
from ..store.studies import current_version, find_study, study_of
from ..store.tables import Run
from ..studies import Study
from .context import database
from .pages import exit_page, exit_page_of, participant_page
from .throttle import Throttle

blueprint = Blueprint("entry", __name__)

ENROLMENTS = Throttle("new participants", 1200)
# A recruiter's id may be guessable, and leads back to a run.
LOOK_UPS = Throttle("links with an id", 3000)
RETURNS = Throttle("returns to earlier runs", 60)


class SignedOptions(BaseModel):
    """What a signed link may also set."""

    speed: float = Field(default=1, ge=1, le=200)
    seed: int | None = Field(default=None, ge=0, lt=2**48)


class Reply(BaseModel):
    answer: Literal["agree", "no-consent", "incompatible-device"]
    visit: str = Field(pattern=r"^\w{32,64}$")


@blueprint.route("/s/<name>", methods=["GET", "POST"])
def enter(name: str) -> ResponseReturnValue:
    with database().reading() as session:
        stored = find_study(session, name)
        study = study_of(database(), current_version(session, stored).id)
        applicant = _applicant(study)
        if applicant.arrival.person:
            LOOK_UPS.count()
        identity = applicant.identity(database())
        try:
            if not (run := earlier_run(session, stored, identity, applicant.mode)):
                check_admission(session, stored, study, identity, applicant.mode)
        except (ScreenedOutError, ClosedError) as refusal:
            return _turn_away(study, applicant.arrival, refusal)
    if run:
        RETURNS.count()
        return _go_back_to(run, applicant.arrival)
    if study.placeholders and applicant.mode == "live" and applicant.arrival.recruiter != "link":
        abort(
            403, "This study's consent form is not complete, so it cannot start. Please tell the researcher."
        )
    if request.method == "POST":
        return _answer_consent(study, applicant)
    recruiter = study.recruiters.in_use()[applicant.arrival.recruiter]
    return participant_page("consent", study, applicant=applicant, recruiter=recruiter)


def _applicant(study: Study) -> Applicant:
    mode = mode_of_link(database(), study.name, request.args.get("token"))
    options = SignedOptions.model_validate({} if mode == "live" else request.args.to_dict())
    query = request.args.to_dict()
    arrival = study.recruiters.arrival(query)
    if arrival.recruiter == "link" and mode == "live" and not study.recruiters.link.admit:
        abort(400, "The link lacks your id. Please open the study from the site that recruited you.")
    recruiter = study.recruiters.in_use()[arrival.recruiter]
    if recruiter.asks_for_id and not arrival.person and request.form.get("answer") == "agree":
        arrival = study.recruiters.arrival(query | {recruiter.person_parameter(): request.form.get("id", "")})
    applicant = Applicant(arrival, mode, options.speed, options.seed)
    if request.method == "POST":
        applicant = replace(applicant, visit=Reply.model_validate(request.form.to_dict()).visit)
    return applicant


def _answer_consent(study: Study, applicant: Applicant) -> ResponseReturnValue:
    answer = Reply.model_validate(request.form.to_dict()).answer
    if answer != "agree":
        return exit_page(study, applicant.arrival, answer)
    if applicant.arrival.preview:
        abort(400, study.wording["preview"])
    if applicant.mode == "live":
        ENROLMENTS.count()
    if study.children:
        filled_in = {key: value for key, value in request.form.items() if value}
        applicant = replace(applicant, child=Child.model_validate(filled_in))
    try:
        run = enrol(database(), study.name, applicant)
    except (ScreenedOutError, ClosedError) as refusal:
        return _turn_away(study, applicant.arrival, refusal)
    return _then_draw_plans(make_response(_go_back_to(run, applicant.arrival)), run)


def _then_draw_plans(response: Response, run: Run) -> Response:
    """Drawing takes longer than enrolling, so it is done while the response travels."""
    store = database()

    @response.call_on_close
    def draw() -> None:
        # The player's first request draws them if this could not.
        with suppress(SQLAlchemyError, UnknownRunError):
            plans_of(store, run.token)

    return response


def _go_back_to(run: Run, arrival: Arrival) -> ResponseReturnValue:
    if run.status != "started":
        return exit_page_of(run, at_secret_address=False)
    rejoin(database(), run, arrival)
    return redirect(url_for("run.page", token=run.token), 303)


def _turn_away(study: Study, arrival: Arrival, refusal: Exception) -> ResponseReturnValue:
    if isinstance(refusal, ClosedError):
        return participant_page("closed", study), 403
    return exit_page(study, arrival, "screened-out")
