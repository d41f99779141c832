"""Page loads and events: what a browser writes while a run is under way."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from sqlalchemy import Connection, bindparam, func, select
from sqlalchemy.orm import Session

from ..errors import InputError
from ..tasks.base import Plan
from .database import Database, session_on
from .endings import conclude, steps_done
from .later_sessions import attendance_at, steps_elsewhere
from .prepared import Prepared
from .runs import UnknownRunError, at_address, find_run, plans_of
from .tables import LaterSession, PageLoad, Resumption, Run, RunStatus, StoredEvent, now

MOST_PAGE_LOADS = 500
MOST_EVENTS_AT_ONCE = 500
# A run may log this many more than its blocks allow.
SPARE_EVENTS = 1000


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class DeviceReport(Strict):
    kind: Literal["computer", "tablet", "phone", "simulated"]
    browser: str = Field(max_length=500, pattern=r"^[^\x00]*$")
    width: int = Field(ge=0, le=100_000)
    height: int = Field(ge=0, le=100_000)
    automated: bool


class SentEvent(Strict):
    load: int = Field(ge=1, le=MOST_PAGE_LOADS)
    sequence: int = Field(ge=0, lt=2**31)
    block: int = Field(ge=0)
    step: int = Field(ge=0)
    at: int = Field(ge=0, lt=2**53)
    data: dict[str, Any]


class Batch(Strict):
    events: list[SentEvent] = Field(min_length=1, max_length=MOST_EVENTS_AT_ONCE)


class Receipt(NamedTuple):
    """Given only after the commit. `passed` lists the checks, as (block, step), that this batch passed."""

    ended: bool
    latest_load: int
    passed: list[tuple[int, int]]


def describe_invalid(error: ValidationError) -> str:
    first = error.errors()[0]
    field = ".".join(str(key)[:64] for key in first["loc"])
    return f"{field}: {first['msg']}" if field else first["msg"]


def open_page(database: Database, token: str, device: DeviceReport) -> tuple[Run, dict[int, set[int]] | None]:
    """Start a new page load, which displaces any other.

    Returns the run and each block's completed steps, or None for those if the session has ended.
    """

    def write(session: Session) -> tuple[Run, dict[int, set[int]] | None]:
        run = find_run(session, token, lock=True)
        if attendance_at(session, run, token).status != "started":
            return run, None
        if run.loads >= MOST_PAGE_LOADS:
            raise InputError(f"This run has reached the limit of {MOST_PAGE_LOADS} page loads.")
        run.loads += 1
        session.add(PageLoad(run_id=run.id, number=run.loads, device=device.model_dump()))
        return run, steps_done(session, run)

    return database.write_with_others(write)


def tries_left(database: Database, run: Run, plans: Sequence[Plan]) -> list[list[int]]:
    """For each block that is a check, how many tries each of its steps has left."""
    failed: Counter[tuple[int, int]] = Counter()
    if run.loads > 1:
        with database.reading() as session:
            logged = select(StoredEvent.block, StoredEvent.step).filter_by(run_id=run.id, done=False)
            failed.update((block, step) for block, step in session.execute(logged))
    return [
        [plan.gate.tries - failed[block, step] for step in range(plan.step_count)] if plan.gate else []
        for block, plan in enumerate(plans)
    ]


_LAST_OF_LOAD = select(func.max(StoredEvent.sequence)).where(
    StoredEvent.run_id == PageLoad.run_id, StoredEvent.load == PageLoad.number
)
# The log is no longer than this, which unlike a count costs the same at the last trial as at the first.
_MOST_LOGGED = select(func.coalesce(func.sum(_LAST_OF_LOAD.scalar_subquery()), 0) + func.count()).where(
    PageLoad.run_id == Run.id
)
_RUN_STATE = Prepared(
    select(Run.id, Run.status, Run.loads, _MOST_LOGGED.scalar_subquery())
    .where(at_address(bindparam("token")))
    .with_for_update(of=Run)
)
_LATER_STATUS = (
    select(LaterSession.status)
    .join(Run)
    .join(Resumption)
    .where(Resumption.token == bindparam("token"), Resumption.session == LaterSession.number)
)


@lru_cache(maxsize=1)
def _insert_event(database: Database) -> Prepared:
    return Prepared(database.insert_if_new(StoredEvent))


def record(database: Database, token: str, events: Sequence[SentEvent]) -> Receipt:
    """Store all of the events or, if one is refused, none. One that is already stored stays as it is."""
    plans, elsewhere = plans_of(database, token), steps_elsewhere(database, token)
    rows = [_checked(plans, elsewhere, event, place) for place, event in enumerate(events)]

    def write(connection: Connection) -> Receipt:
        if not (state := _RUN_STATE.run(connection, {"token": token})):
            raise UnknownRunError
        run_id, status, loads, most_logged = state[0]
        if any(elsewhere):
            status = connection.scalar(_LATER_STATUS, {"token": token}) or status
        if (latest := max(event.load for event in events)) > loads:
            raise InputError(f"load: this run has had no page load {latest}")
        if most_logged >= SPARE_EVENTS:
            _check_room(connection, run_id, plans, most_logged)
        _insert_event(database).run(connection, *[{**row, "run_id": run_id} for row in rows])
        passed, failure = _judge_checks(connection, run_id, plans, events)
        if failure or status != "started":
            # A late event, from a displaced tab's outbox, can change what an ended run comes to.
            with session_on(connection) as session:
                run = find_run(session, token)
                status = conclude(
                    database, session, run, attendance_at(session, run, token), failure or status
                )
        return Receipt(status != "started", loads, passed)

    return database.commit_with_others(write)


def _check_room(connection: Connection, run_id: int, plans: Sequence[Plan], most_logged: int) -> None:
    limit = SPARE_EVENTS + sum(plan.most_events for plan in plans)
    logged = select(func.count()).where(StoredEvent.run_id == run_id)
    if most_logged >= limit and connection.scalars(logged).one() >= limit:
        raise InputError(f"This run has reached its limit of {limit} events.")


def _checked(
    plans: Sequence[Plan], elsewhere: Sequence[frozenset[int]], event: SentEvent, place: int
) -> dict[str, Any]:
    if event.block >= len(plans):
        raise InputError(f"events.{place}.block: this run's plan has no block {event.block}")
    if event.step >= plans[event.block].step_count:
        raise InputError(f"events.{place}.step: block {event.block} of this run has no step {event.step}")
    if event.step in elsewhere[event.block]:
        raise InputError(f"events.{place}.step: step {event.step} belongs to another session")
    try:
        answer, done = plans[event.block].accept(event.step, event.data)
    except ValueError as error:
        cause = describe_invalid(error) if isinstance(error, ValidationError) else error
        raise InputError(f"events.{place}.data.{cause}") from None
    return {**vars(event), "data": answer.model_dump_json(), "done": done, "received_at": now()}


def _judge_checks(
    connection: Connection, run_id: int, plans: Sequence[Plan], events: Sequence[SentEvent]
) -> tuple[list[tuple[int, int]], RunStatus | None]:
    """Verdicts come from the log, so that resending under a used key cannot try out an answer."""
    passed: list[tuple[int, int]] = []
    failure = None
    for block, step in sorted({(event.block, event.step) for event in events}):
        if gate := plans[block].gate:
            logged = select(StoredEvent.done).filter_by(run_id=run_id, block=block, step=step)
            attempts = connection.scalars(logged).all()
            if attempts.count(False) >= gate.tries:
                failure = gate.outcome
            elif any(attempts):
                passed.append((block, step))
    return passed, failure
