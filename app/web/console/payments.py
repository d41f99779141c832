"""Payment lists, and looking up completion codes."""

import re
from typing import get_args

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ...recruiters import RECRUITERS
from ...store.console import payments
from ...store.console.lookup import look_up, outcomes_by_code
from ...store.console.tables import PaymentKind, PaymentList
from ...store.enrolment import readmit
from ...store.tables import now
from ...studies.sessions import MOST_SESSIONS
from ..context import database
from .access import STUDY, chosen, explaining, opened, owners_only, researcher

blueprint = Blueprint("payments", __name__, url_prefix=f"{STUDY}/payments")

KINDS = get_args(PaymentKind)
DOUBLE_CLICK_MS = 10_000
MOST_LOOKED_UP = 200


@blueprint.context_processor
def names() -> dict[str, object]:
    return {"recruiters": RECRUITERS, "most_looked_up": MOST_LOOKED_UP}


@blueprint.get("")
@owners_only
def overview() -> str:
    study_id = opened().stored.id
    with database().reading() as reading:
        due = [each for kind in KINDS for each in payments.due(database(), reading, study_id, kind)]
        lists = payments.payment_lists(reading, study_id)
    return render_template("console/payments.html", due=due, lists=lists)


@blueprint.post("")
def make_list() -> ResponseReturnValue:
    kind, recruiter = chosen("kind", KINDS), chosen("recruiter", RECRUITERS)
    with explaining():
        study, project = opened().stored.name, request.form.get("project")
        number = min(request.form.get("session", 1, int), MOST_SESSIONS)
        made = payments.make_list(
            database(), study, kind, recruiter, researcher().name, project, max(1, number)
        )
        session["new_list"] = made.id
        return redirect(url_for(".one_list", number=made.number), 303)
    return redirect(url_for(".overview"), 303)


@blueprint.get("/<int(max=2147483647):number>")
@owners_only
def one_list(number: int) -> str:
    """A list is shown as new only once, to whoever made it."""
    with database().reading() as reading:
        if not (
            made := reading.scalar(select(PaymentList).filter_by(study_id=opened().stored.id, number=number))
        ):
            abort(404, "This study has no such list.")
        lines = payments.lines_to_paste(reading, made)
    # A repeat of the form sets `new_list` again, however much later it comes.
    is_new = session.pop("new_list", None) == made.id and now() - made.created_at < DOUBLE_CLICK_MS
    shown = {"lines": lines, "fields": payments.line_format(made), "is_new": is_new}
    return render_template("console/payment_list.html", made=made, **shown)


@blueprint.post("/look-up")
def look_up_codes() -> ResponseReturnValue:
    """Posted, so that no recruiter's id is ever part of an address."""
    typed = re.findall(r"[^\s,;\"']+", request.form.get("codes", ""))
    if not 1 <= len(typed) <= MOST_LOOKED_UP:
        flash(f"Paste from 1 to {MOST_LOOKED_UP} codes or ids.", "problem")
        return redirect(url_for(".overview"), 303)
    with database().reading() as reading:
        shared = outcomes_by_code(database(), reading, opened().stored.id)
        found = list(zip(typed, look_up(database(), reading, opened().stored.id, typed), strict=True))
    repeated = [each.upper() for each in typed]
    return render_template("console/look_up.html", found=found, shared=shared, every=repeated)


@blueprint.post("/readmit")
def readmit_one() -> ResponseReturnValue:
    readmit(database(), opened().stored.id, request.form.get("identity", ""))
    flash("They can open their link and answer the consent page again.")
    return redirect(url_for(".overview"), 303)
