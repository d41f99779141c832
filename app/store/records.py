"""Everything that is stored about a run, read as rows."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic_core import from_json
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ..studies import Cell, Study, Summary, read_plans, summarise
from ..studies.scoring import run_trials
from ..tasks.base import Event, Log, Plan, Rows, ScoredTrial
from .database import Database
from .later_sessions import delays_in_hours
from .studies import study_of
from .tables import LaterSession, PageLoad, Run, StoredEvent, StoredPlans
from .timeline import Load, Logged, in_order

RUNS_AT_ONCE = 50


@dataclass
class RunRecord:
    run: Run
    study: Study
    plans: Sequence[Plan]
    events: dict[int, list[Event]]
    devices: list[dict[str, Any]]
    clock_lag_ms: int = 0
    """Added to an event's `at`, this gives its time by the server's clock."""
    delay_hours: dict[int, float] = field(default_factory=dict)

    def log(self, block: int) -> Log:
        return Log(self.events.get(block, ()), self.run.speed, self.run.age_years, self.delay_hours)

    @property
    def later_sessions(self) -> Sequence[LaterSession]:
        return self.run.later_sessions if self.study.sessions else ()

    @property
    def cell(self) -> Cell:
        cell: Cell = json.loads(self.run.cell)
        return cell

    @property
    def event_count(self) -> int:
        return sum(map(len, self.events.values()))

    @property
    def first_device(self) -> dict[str, Any]:
        return self.devices[0] if self.devices else {}

    @cached_property
    def blocks(self) -> list[tuple[Plan, Rows]]:
        return [(plan, plan.rows_by_table(self.log(index))) for index, plan in enumerate(self.plans)]

    @cached_property
    def trials(self) -> list[ScoredTrial]:
        return run_trials(self.study, self.cell, self.blocks)

    @cached_property
    def summary(self) -> Summary:
        rules = self.study.exclude
        if self.run.mode == "simulated":
            # A model answers a questionnaire at random, which says nothing about it.
            rules = rules.model_copy(update={"answers": {}})
        return summarise(self.blocks, self.trials, rules, self.run.language_exposure, self._flags())

    @property
    def exclusion(self) -> str:
        """Why the whole run is excluded, by the researcher or by the study's rules, or ""."""
        return "; ".join(filter(None, (self.run.exclusion, self.summary.exclusion)))

    def _flags(self) -> list[str]:
        run = self.run
        paced_ms = 1000 * sum(plan.paced_seconds for plan in self.plans) / run.speed
        timed = run.status == "finished" and run.mode == "live" and not self.study.sessions
        raised = {
            "automation": any(device["automated"] for device in self.devices),
            "pasted": any(
                "pasted" in e.data and e.data["pasted"] for each in self.events.values() for e in each
            ),
            "impossibly-fast": timed and (run.ended_at or 0) - run.started_at < 0.95 * paced_ms,
            "several-devices": len({device["browser"] for device in self.devices}) > 1,
            "resumed-by-id": run.resumed_by_id,
            "asked-to-withdraw": run.withdrawal_requested_at is not None,
        }
        return [flag for flag, is_raised in raised.items() if is_raised]


def read_records(
    database: Database, session: Session, *conditions: ColumnElement[bool]
) -> Iterator[RunRecord]:
    """The runs that meet the conditions, oldest first, a few at a time so that memory stays flat."""
    for ids in run_batches(session, *conditions):
        yield from _read_some(database, session, ids)


def run_batches(session: Session, *conditions: ColumnElement[bool]) -> Iterator[Sequence[int]]:
    ids = session.scalars(select(Run.id).where(*conditions).order_by(Run.id)).all()
    return (ids[start : start + RUNS_AT_ONCE] for start in range(0, len(ids), RUNS_AT_ONCE))


def read_record(database: Database, session: Session, run: Run, plans: Sequence[Plan] = ()) -> RunRecord:
    """`plans` are the run's, if the caller has read them already."""
    return next(_read_some(database, session, [run.id], plans))


def _read_some(
    database: Database, session: Session, ids: Sequence[int], known: Sequence[Plan] = ()
) -> Iterator[RunRecord]:
    runs = session.scalars(select(Run).where(Run.id.in_(ids)).order_by(Run.id)).all()
    connection = session.connection()
    stored = select(StoredPlans.run_id, StoredPlans.plans).where(StoredPlans.run_id.in_(ids))
    plans = {} if known else {run_id: text for run_id, text in connection.execute(stored)}  # noqa: C416

    log = StoredEvent
    logged = select(log.run_id, log.block, log.step, log.done, log.data, log.load, log.at, log.received_at)
    logs = defaultdict(list)
    for run_id, block, step, done, data, load, at, received_at in connection.execute(
        logged.where(log.run_id.in_(ids)).order_by(log.run_id, log.load, log.sequence)
    ).all():
        logs[run_id].append(Logged(block, Event(step, done, from_json(data), load, at), received_at))

    loaded = select(PageLoad.run_id, PageLoad.number, PageLoad.loaded_at, PageLoad.device)
    loads: dict[int, dict[int, Load]] = defaultdict(dict)
    for run_id, number, loaded_at, device in connection.execute(
        loaded.where(PageLoad.run_id.in_(ids)).order_by(PageLoad.run_id, PageLoad.number)
    ):
        loads[run_id][number] = Load(loaded_at, device)

    for run in runs:
        events = defaultdict(list)
        ordered = list(in_order(logs[run.id], loads[run.id]))
        for block, event, _ in ordered:
            events[block].append(event)
        lag_ms = min((logged.lag for logged in ordered), default=0)
        study, devices = study_of(database, run.version_id), [load.device for load in loads[run.id].values()]
        delays = delays_in_hours(run) if study.sessions else {}
        yield RunRecord(
            run, study, known or read_plans(plans.get(run.id, "[]")), events, devices, lag_ms, delays
        )
