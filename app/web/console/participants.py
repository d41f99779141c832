"""The list of runs and the page of each, where a run is excluded or erased."""

from collections import Counter
from math import ceil
from statistics import median
from typing import NamedTuple

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ...store.console.drop_outs import plan_titles
from ...store.console.payments import lists_naming
from ...store.console.progress import (
    RUNS_PER_PAGE,
    count_by_mode,
    page_of_runs,
    state_of_run,
    withdrawal_requests,
)
from ...store.endings import erase, set_exclusion, set_withdrawal_request
from ...store.records import RunRecord, read_records
from ...store.tables import Run
from ...studies import Summary
from ...studies.scoring import answers_given
from ..context import database
from .access import STUDY, chosen, opened
from .display import STATES
from .payments import MOST_LOOKED_UP

blueprint = Blueprint("participants", __name__, url_prefix=f"{STUDY}/participants")

LONGEST_REASON = 300


class BlockLine(NamedTuple):
    title: str
    condition: str
    done: int
    steps: int
    minutes: float | None
    exclusions: Counter[str]


@blueprint.app_template_global()
def asking_to_withdraw() -> list[Run]:
    """Shown on each of a study's pages, since a request must not wait to be come across."""
    with database().reading() as session:
        return withdrawal_requests(session, opened().stored.id)


@blueprint.get("")
def everyone() -> str:
    study_id, mode = opened().stored.id, opened().mode
    show, search = chosen("show", ["", *STATES, "flagged"]), request.args.get("search", "").strip()
    page = max(1, request.args.get("page", 1, type=int))
    with database().reading() as session:
        total, runs = page_of_runs(session, study_id, mode, show, search, page)
        modes = count_by_mode(session, study_id)
    rows = [(run, state, run.summary and Summary.model_validate_json(run.summary)) for run, state in runs]
    paging = {"total": total, "page": page, "pages": ceil(total / RUNS_PER_PAGE)}
    shown = {"modes": modes, "rows": rows, "show": show, "search": search, "most_looked_up": MOST_LOOKED_UP}
    return render_template("console/participants.html", **shown, **paging)


def _find(participant: str) -> tuple[Run, str]:
    named = select(Run, state_of_run()).filter_by(participant=participant, study_id=opened().stored.id)
    with database().reading() as session:
        if not (found := session.execute(named).first()):
            abort(404, "This study has no such participant. They may have withdrawn or been erased.")
    return found[0], found[1]


@blueprint.get("/<participant>")
def one(participant: str) -> str:
    run, state = _find(participant)
    with database().reading() as session:
        if not (record := next(read_records(database(), session, Run.id == run.id), None)):
            abort(404, "This participant has just withdrawn.")
        return render_template(
            "console/participant.html",
            record=record,
            state=state,
            blocks=_blocks(record),
            timing=_timing(record),
            answers=list(answers_given(record.blocks).items()),
            lists=lists_naming(session, run.study_id, run.identity) if run.mode == "live" else [],
            longest_reason=LONGEST_REASON,
        )


def _blocks(record: RunRecord) -> list[BlockLine]:
    """A block's time runs from the last answer of the one before, by the device's clock."""
    lines: list[BlockLine] = []
    previous, titles = None, plan_titles(record.study, record.study.levels_in(record.cell))
    for index, (plan, tables) in enumerate(record.blocks):
        done = {event.step: event.at for event in reversed(record.events.get(index, [])) if event.done}
        table = plan.scored_table()
        marked = (getattr(row, "exclusion", "") for row in (tables.get(table.name, ()) if table else ()))
        minutes = (max(done.values()) - previous) / 60_000 if done and previous is not None else None
        previous = max(done.values(), default=None)
        title, condition = titles[index], plan.condition_name
        lines.append(
            BlockLine(title, condition, len(done), plan.step_count, minutes, Counter(filter(None, marked)))
        )
    return lines


def _timing(record: RunRecord) -> dict[str, float] | None:
    onsets = [onset for plan, rows in record.blocks for onset in plan.timed_onsets(rows)]
    if not (errors := [onset.error_ms for onset in onsets if onset.error_ms is not None]):
        return None
    latencies = [onset.latency_ms for onset in onsets if onset.error_ms is not None]
    return {"trials": len(errors), "onset_error_ms": median(errors), "latency_ms": median(latencies)}


@blueprint.post("/<participant>/exclusion")
def exclude(participant: str) -> ResponseReturnValue:
    run, _ = _find(participant)
    reason = " ".join(request.form.get("reason", "").split())
    if "undo" in request.form:
        set_exclusion(database(), run.token, "")
        flash(f"Your exclusion of {participant} is taken back.")
    elif 0 < len(reason) <= LONGEST_REASON:
        set_exclusion(database(), run.token, reason)
        flash(f"{participant} is excluded. Their rows stay in the export, marked with the reason.")
    else:
        flash(f"Please give a reason of up to {LONGEST_REASON} characters.", "problem")
    return redirect(url_for(".one", participant=participant), 303)


@blueprint.post("/<participant>/dismissal")
def dismiss_request(participant: str) -> ResponseReturnValue:
    run, _ = _find(participant)
    set_withdrawal_request(database(), run.token, requested=False)
    flash(f"The request is dismissed, and the data of {participant} are kept.")
    return redirect(url_for(".one", participant=participant), 303)


@blueprint.post("/<participant>/erasure")
def erase_one(participant: str) -> ResponseReturnValue:
    run, _ = _find(participant)
    if request.form.get("confirm", "").strip().lower() != participant:
        flash(f"Nothing was erased. To confirm, type {participant}.", "problem")
        return redirect(url_for(".one", participant=participant), 303)
    erase(database(), run.token)
    flash(f"{participant} is erased.")
    return redirect(url_for(".everyone"), 303)
