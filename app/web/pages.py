"""Pages that participants see, in their study's own words."""

from typing import Any, Literal, NamedTuple

from flask import render_template

from ..recruiters import Arrival, Exit, Outcome
from ..store.codes import shared_code
from ..store.later_sessions import Attendance, next_invitation
from ..store.studies import current_version, find_study, study_of
from ..store.tables import Mode, Run
from ..studies import Study
from ..studies.strings import fill
from .context import database

# Each has its own words. To the recruiter, all but an `Outcome` are someone who left without taking part.
Ending = Outcome | Literal["declined", "withdrawn", "repeated"]


class WayOut(NamedTuple):
    recruiter: str
    exit: Exit


def participant_page(template: str, study: Study, **values: Any) -> str:
    def say(key: str, **blanks: object) -> str:
        return fill(study.wording[key], **blanks)

    return render_template(f"participant/{template}.html", study=study, say=say, **values)


def study_at_exit(version_id: int, recruiter: str, mode: Mode = "live", number: int = 1) -> Study:
    """A run's version with today's recruiters for this session, so that a corrected code reaches everyone."""
    study = study_of(database(), version_id)
    with database().reading() as session:
        offered = current_version(session, find_study(session, study.name))
    today = study_of(database(), offered.id)
    tries_out_an_edit = mode != "live" and version_id > offered.id
    if tries_out_an_edit or recruiter not in today.recruiters.in_use() or number not in (1, *today.sessions):
        today = study
    return study.model_copy(update={"recruiters": today.recruiters_in(number)})


def way_out(
    study: Study, arrival: Arrival, outcome: Outcome, own_code: str | None = None, number: int = 1
) -> WayOut:
    recruiter, code = (
        study.recruiters.in_use()[arrival.recruiter],
        shared_code(database(), study.name, outcome, number),
    )
    return WayOut(recruiter.title, recruiter.exit(outcome, arrival, own_code, code))


def exit_page(
    study: Study, arrival: Arrival, ending: Ending, code: str | None = None, number: int = 1, **values: Any
) -> str:
    match ending:
        case "declined" | "withdrawn" | "repeated":
            outcome: Outcome = "no-consent"
        case _:
            outcome = ending
    leaving = way_out(study, arrival, outcome, code, number)
    return participant_page("exit", study, outcome=ending, way_out=leaving, **values)


def exit_page_of(
    run: Run, attendance: Attendance, arrival: Arrival, *, with_code: bool, **values: Any
) -> str:
    """The end of one of the run's sessions, which says when the next one is."""
    assert attendance.status != "started"
    outcome: Outcome = "completed" if attendance.status == "finished" else attendance.status
    study = study_at_exit(run.version_id, run.recruiter, run.mode, attendance.number)
    if study.sessions:
        with database().reading() as session:
            invitation = next_invitation(database(), session.get_one(Run, run.id))
        values |= {"invitation": invitation, "starts_here": starts_from_its_exit(run)}
    return exit_page(
        study, arrival, outcome, attendance.code if with_code else None, attendance.number, **values
    )


def starts_from_its_exit(run: Run) -> bool:
    """Otherwise the next session is begun by the recruiter's link, without whose ids it could not be paid."""
    return run.mode != "live" or not run.recruiter_ids or run.recruiter == "link"
