"""A run's rows in the tables of participants and of identities."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from ..store.later_sessions import Attendance, delays_in_hours
from ..store.tables import Run, Version
from ..studies import Study, Summary, describe_cell
from ..studies.run_tables import IdentityRow, ParticipantRow, SessionRow


def _utc(ms: int) -> str:
    return datetime.fromtimestamp(ms / 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def participant_row(
    study: Study, version: Version, run: Run, summary: Summary, device: dict[str, Any]
) -> ParticipantRow:
    return ParticipantRow(
        study=study.name,
        version=version.number,
        design=version.design,
        mode=run.mode,
        status=run.status,
        recruiter=run.recruiter,
        assignment=describe_cell(json.loads(run.cell)),
        seed=run.seed,
        speed=run.speed,
        started_at=_utc(run.started_at),
        ended_at=_utc(run.ended_at) if run.ended_at else None,
        minutes=round((run.ended_at - run.started_at) / 60_000, 2) if run.ended_at else None,
        age_years=run.age_years,
        age_months=run.age_months,
        language_exposure=run.language_exposure,
        device=device.get("kind"),
        browser=device.get("browser"),
        screen=f"{device['width']}x{device['height']}" if device else None,
        page_loads=run.loads,
        tested=summary.tested,
        accuracy=round(summary.correct / summary.tested, 4) if summary.tested else None,
        median_rt_ms=summary.median_rt_ms,
        interruptions=summary.interruptions,
        missed_attention_checks=summary.missed_attention_checks,
        worst_onset_error_ms=summary.worst_onset_error_ms,
        flags=" ".join(summary.flags),
    )


def session_rows(run: Run) -> Iterator[SessionRow]:
    delays = delays_in_hours(run)
    attended: list[Attendance] = [run, *run.later_sessions]
    for each in attended:
        ended_at = _utc(each.ended_at) if each.ended_at else None
        yield SessionRow(each.number, each.status, _utc(each.started_at), ended_at, delays.get(each.number))


def identity_row(study: Study, run: Run, typed_ids: list[str]) -> IdentityRow:
    recruiter, ids = study.recruiters.in_use()[run.recruiter], run.recruiter_ids
    return IdentityRow(
        recruiter=run.recruiter,
        recruiter_id=ids.get(recruiter.person_parameter()),
        submission_id=ids.get(recruiter.submission_parameter),
        project_id=ids.get(recruiter.project_parameter),
        code=run.code,
        typed_ids=" ".join(typed_ids),
    )
