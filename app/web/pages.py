"""Pages that participants see, in their study's own words."""

from typing import Any, Literal, NamedTuple

from flask import render_template

from ..recruiters import Arrival, Exit, Outcome
from ..store.codes import shared_code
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


def study_at_exit(version_id: int, recruiter: str, mode: Mode = "live") -> Study:
    """A run's version with today's recruiters, so that a corrected code reaches those who have begun."""
    study = study_of(database(), version_id)
    with database().reading() as session:
        offered = current_version(session, find_study(session, study.name))
    today = study_of(database(), offered.id).recruiters
    tries_out_an_edit = mode != "live" and version_id > offered.id
    if tries_out_an_edit or recruiter not in today.in_use():
        return study
    return study.model_copy(update={"recruiters": today})


def way_out(study: Study, arrival: Arrival, outcome: Outcome, own_code: str | None = None) -> WayOut:
    recruiter, code = (
        study.recruiters.in_use()[arrival.recruiter],
        shared_code(database(), study.name, outcome),
    )
    return WayOut(recruiter.title, recruiter.exit(outcome, arrival, own_code, code))


def exit_page(study: Study, arrival: Arrival, ending: Ending, code: str | None = None, **values: Any) -> str:
    match ending:
        case "declined" | "withdrawn" | "repeated":
            outcome: Outcome = "no-consent"
        case _:
            outcome = ending
    leaving = way_out(study, arrival, outcome, code)
    return participant_page("exit", study, outcome=ending, way_out=leaving, **values)


def exit_page_of(run: Run, arrival: Arrival, *, with_code: bool, **values: Any) -> str:
    assert run.status != "started"
    outcome: Outcome = "completed" if run.status == "finished" else run.status
    study = study_at_exit(run.version_id, run.recruiter, run.mode)
    return exit_page(study, arrival, outcome, run.code if with_code else None, **values)
