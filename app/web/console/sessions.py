"""A study's later sessions: their links, who is due, and attrition."""

from collections import Counter

from flask import Blueprint, render_template, url_for

from ...store.console.attendance import STATES, turnouts
from ...store.console.lookup import prolific_codes
from ...store.console.progress import count_by_mode
from ..context import database
from .access import STUDY, opened

blueprint = Blueprint("sessions", __name__, url_prefix=f"{STUDY}/sessions")


@blueprint.get("")
def overview() -> str:
    study, study_id = opened().study, opened().stored.id
    with database().reading() as session:
        found = turnouts(database(), session, study_id, opened().mode, len(study.sessions) + 1)
        modes = count_by_mode(session, study_id)
    return render_template(
        "console/sessions.html",
        turnouts=found,
        totals={number: sum(turnout.by_cell.values(), Counter()) for number, turnout in found.items()},
        codes={number: prolific_codes(database(), study, number) for number in found},
        entry=url_for("entry.enter", name=study.name, _external=True),
        states=STATES,
        headings=["Cell", *(f"#{label}" for label in STATES.values()), "#Attrition"],
        modes=modes,
    )
