"""Pages that participants see, in their study's own words."""

from typing import Any, Literal

from flask import render_template

from ..recruiters import Arrival, Exit, Outcome
from ..store.codes import shared_code
from ..store.studies import study_of
from ..store.tables import Run
from ..studies import Study
from ..studies.strings import fill
from .context import database


def participant_page(template: str, study: Study, **values: Any) -> str:
    def say(key: str, **blanks: object) -> str:
        return fill(study.wording[key], **blanks)

    return render_template(f"participant/{template}.html", study=study, say=say, **values)


def exit_page(
    study: Study,
    arrival: Arrival,
    outcome: Outcome | Literal["withdrawn"],
    code: str | None = None,
    token: str | None = None,
) -> str:
    recruiter = study.recruiters.in_use()[arrival.recruiter]
    reported: Outcome = "no-consent" if outcome == "withdrawn" else outcome
    way_out: Exit = recruiter.exit(reported, arrival, code, shared_code(database(), study.name, reported))
    return participant_page(
        "exit", study, outcome=outcome, exit=way_out, recruiter=recruiter.title, token=token
    )


def arrival_of(run: Run) -> Arrival:
    return Arrival(run.recruiter, None, run.recruiter_ids)


def exit_page_of(run: Run, *, at_secret_address: bool) -> str:
    assert run.status != "started"
    outcome: Outcome = "completed" if run.status == "finished" else run.status
    study = study_of(database(), run.version_id)
    return exit_page(study, arrival_of(run), outcome, run.code, run.token if at_secret_address else None)
