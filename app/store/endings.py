"""How a run ends, and what can happen to it afterwards."""

import secrets
from collections import defaultdict

from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.orm import Session

from ..errors import InputError
from ..studies import Summary
from .codes import readable_code
from .database import Database
from .later_sessions import Attendance, attendance_at, steps_elsewhere
from .places import still_needed
from .prepared import Prepared
from .records import RunRecord, read_record
from .rendered import keep_rendered
from .returns import take_submission
from .runs import UnknownRunError, find_run, plans_of
from .studies import current_version, find_study, study_of
from .tables import FOR_EVER, Erased, ErasedAddress, Resumption, Run, RunStatus, StoredEvent, now


class UnfinishedError(InputError):
    pass


_DONE = Prepared(
    select(StoredEvent.block, StoredEvent.step).where(
        StoredEvent.run_id == bindparam("run"), StoredEvent.done
    )
)


def steps_done(session: Session, run: Run) -> dict[int, set[int]]:
    done = defaultdict(set)
    for block, step in _DONE.run(session.connection(), {"run": run.id}):
        done[block].add(step)
    return done


def finish(database: Database, token: str) -> None:
    """End the session as finished, if the log holds all its steps. One that has ended stays as it is."""
    plans, elsewhere = plans_of(database, token), steps_elsewhere(database, token)
    with database.reading() as session:
        run = find_run(session, token)
        if attendance_at(session, run, token).status != "started":
            return
        done = steps_done(session, run)
        for block, plan in enumerate(plans):
            if missing := set(range(plan.step_count)) - done[block] - elsewhere[block]:
                raise UnfinishedError(f"Step {min(missing)} of block {block} has not been saved yet.")
        record = read_record(database, session, run, plans)
    # The slow part, which other participants' saves should not wait for.
    _ = record.trials
    with database.writing() as session:
        run = find_run(session, token, lock=True)
        if (attendance := attendance_at(session, run, token)).status != "started":
            return
        if resumption := session.get(Resumption, token):
            resumption.finished_here = True
            take_submission(attendance, resumption.recruiter_ids)
        current = record if _is_current(session, record, run) else None
        conclude(database, session, run, attendance, "finished", current)
        if attendance is run:
            _close_if_full(database, session, run)
    plans_of.forget(database, token)


def _is_current(session: Session, record: RunRecord, run: Run) -> bool:
    """The log only grows, so its length tells whether anything has been saved since the record was read."""
    logged = session.scalar(select(func.count()).select_from(StoredEvent).filter_by(run_id=run.id))
    return (logged, run.loads) == (record.event_count, record.run.loads)


def give_up(database: Database, token: str) -> None:
    with database.writing() as session:
        run = find_run(session, token, lock=True)
        conclude(database, session, run, attendance_at(session, run, token), "incompatible-device")


def conclude(
    database: Database,
    session: Session,
    run: Run,
    attendance: Attendance,
    status: RunStatus,
    record: RunRecord | None = None,
) -> RunStatus:
    """End this session unless it has ended, and bring the run's summary up to date. Returns its status.

    `record` is the run's, if the caller has read it already.
    """
    if attendance.status == "started":
        attendance.status, attendance.ended_at = status, now()
        attendance.code = f"D{readable_code(secrets.token_bytes(9))}" if status == "finished" else None
    record = record or read_record(database, session, run)
    record.run = run
    run.summary = record.summary.model_dump_json()
    keep_rendered(session, record)
    _update_place(database, run)
    return attendance.status


def set_exclusion(database: Database, token: str, reason: str) -> None:
    """Exclude a run for the researcher's own reason, or take that back with an empty one."""
    with database.writing() as session:
        run = find_run(session, token, lock=True)
        run.exclusion = reason
        _update_place(database, run)
        if run.place_until == FOR_EVER:
            _close_if_full(database, session, run)


def set_withdrawal_request(database: Database, token: str, *, requested: bool) -> None:
    """Note or dismiss a request to be erased. It only flags the run, until the researcher confirms it."""
    with database.writing() as session:
        run = find_run(session, token, lock=True)
        run.withdrawal_requested_at = (run.withdrawal_requested_at or now()) if requested else None
        if run.status != "started":
            conclude(database, session, run, run, run.status)


def erase(database: Database, token: str) -> None:
    """Delete the run whose secret this is, with its plan and events. Only keyed hashes stay."""
    with database.writing() as session:
        run = find_run(session, token, lock=True)
        if token != run.token:
            raise UnknownRunError
        for each in (token, *session.scalars(select(Resumption.token).filter_by(run_token=token))):
            digest = _address_digest(database, each)
            session.add(ErasedAddress(digest=digest, version_id=run.version_id, recruiter=run.recruiter))
        if run.mode == "live":
            participant = database.keyed_hash("participant", run.participant).hex()
            session.add(Erased(identity=run.identity, study_id=run.study_id, participant=participant))
        session.execute(delete(Run).filter_by(id=run.id))
    database.clear_log()


def find_erased_address(database: Database, session: Session, token: str) -> ErasedAddress | None:
    return session.get(ErasedAddress, _address_digest(database, token))


def _address_digest(database: Database, token: str) -> str:
    return database.keyed_hash("address", token).hex()


def _update_place(database: Database, run: Run) -> None:
    by_rule = run.summary and Summary.model_validate_json(run.summary).exclusion
    time_limit = run.started_at + round(study_of(database, run.version_id).minutes_allowed * 60_000)
    until = {"started": time_limit, "finished": FOR_EVER}.get(run.status, 0)
    run.place_until = 0 if run.exclusion or by_rule else until


def _close_if_full(database: Database, session: Session, run: Run) -> None:
    study = study_of(database, current_version(session, run.study).id)
    if study.target_sample and run.mode == "live":
        stored = find_study(session, run.study.name, lock=True)
        if not still_needed(session, stored.id, study):
            stored.status = "closed"
