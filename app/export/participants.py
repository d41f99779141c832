"""The tables that have a row per run."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, NamedTuple

from ..store.tables import Run, Version
from ..studies import Study, Summary, describe_cell
from ..tasks.base import Table, Text


class ParticipantRow(NamedTuple):
    study: Annotated[str, "The study's name."]
    version: Annotated[int, "The version of the study that this run used, from 1."]
    design: Annotated[str, "Equal for versions whose tasks are the same, whatever their texts."]
    mode: Annotated[str, "`live`, `test` or `simulated`."]
    status: Annotated[str, "`finished`, `started` (not finished), `failed-checks` or `incompatible-device`."]
    recruiter: Annotated[str, "`prolific`, `mturk`, `connect`, `sona` or `link`."]
    assignment: Annotated[str, "The cell: each balanced factor and its level."]
    seed: Annotated[int, "The seed from which the plan was drawn."]
    speed: Annotated[float, "How many times faster than real time the run was played. 1 for live runs."]
    started_at: Annotated[str, "When consent was given, in UTC."]
    ended_at: Annotated[str | None, "When the run ended, in UTC."]
    minutes: Annotated[float | None, "Minutes from consent to the end."]
    age_years: Annotated[int | None, "A child's age in whole years."]
    age_months: Annotated[int | None, "And months, if given."]
    language_exposure: Annotated[int | None, "Percentage of the time that a child hears the language."]
    device: Annotated[str | None, "`computer`, `tablet`, `phone` or `simulated`, at the first page load."]
    browser: Annotated[Text | None, "The browser's user agent."]
    screen: Annotated[str | None, "The screen's width and height in CSS pixels."]
    page_loads: Annotated[int, "Times the study's page was loaded. Above 1 means reloads or other tabs."]
    tested: Annotated[int, "Test trials answered."]
    accuracy: Annotated[float | None, "The share of those that were correct."]
    median_rt_ms: Annotated[float | None, "Their median response time."]
    interruptions: Annotated[int, "Training trials that were cut short."]
    missed_attention_checks: Annotated[int, "Attention checks that went unanswered."]
    worst_onset_error_ms: Annotated[float | None, "The largest error in a training trial's picture onset."]
    flags: Annotated[
        str,
        "Signs to review, which exclude nobody: `automation` (the browser says so), `pasted`, "
        "`fast-choices`, `impossibly-fast` (quicker than the training lasts), `several-devices`.",
    ]


class IdentityRow(NamedTuple):
    recruiter: Annotated[str, "`prolific`, `mturk`, `connect`, `sona` or `link`."]
    recruiter_id: Annotated[Text | None, "The person's id at the recruiter."]
    submission_id: Annotated[Text | None, "Prolific's session id, or the assignment id."]
    project_id: Annotated[Text | None, "The recruiter's id for the study, HIT or project."]
    code: Annotated[str | None, "The run's own completion code."]


PARTICIPANTS = Table("participants", "A row per run.", ParticipantRow)
IDENTITIES = Table("identities", "A row per run, with the recruiter's ids. Do not share it.", IdentityRow)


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


def identity_row(study: Study, run: Run) -> IdentityRow:
    ids = run.recruiter_ids
    return IdentityRow(
        recruiter=run.recruiter,
        recruiter_id=ids.get(study.recruiters.in_use()[run.recruiter].person_parameter()),
        submission_id=ids.get("SESSION_ID") or ids.get("assignmentId"),
        project_id=ids.get("STUDY_ID") or ids.get("hitId") or ids.get("projectId"),
        code=run.code,
    )
