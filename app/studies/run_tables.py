"""The export's columns that no kind of block declares."""

from typing import Annotated, NamedTuple

from ..tasks.base import Column, Table, Text


class ParticipantRow(NamedTuple):
    study: Annotated[str, "The study's name."]
    version: Annotated[int, "The version of the study that this run used, from 1."]
    design: Annotated[
        str, "Equal for versions in which each arm does the same. Texts that everyone reads may differ."
    ]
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
    tested: Annotated[
        int,
        "Test responses with a right answer. In a block without a test, those in training.",
    ]
    accuracy: Annotated[float | None, "The share of those that were correct."]
    median_rt_ms: Annotated[float | None, "Their median response time."]
    interruptions: Annotated[int, "Training trials that were cut short."]
    missed_attention_checks: Annotated[int, "Attention checks that went unanswered."]
    worst_onset_error_ms: Annotated[float | None, "The largest error in a training trial's picture onset."]
    flags: Annotated[
        str,
        "Signs to review, which exclude nobody: `automation` (the browser says so), `pasted`, "
        "`fast-choices`, `impossibly-fast` (quicker than the training lasts), `several-devices`, "
        "`resumed-by-id` (a browser other than the one that consented resumed it with the recruiter's id), "
        "`asked-to-withdraw` (a request awaits you in the console).",
    ]


class IdentityRow(NamedTuple):
    recruiter: Annotated[str, "`prolific`, `mturk`, `connect`, `sona` or `link`."]
    recruiter_id: Annotated[Text | None, "The person's id at the recruiter."]
    submission_id: Annotated[Text | None, "Prolific's session id, or the assignment id."]
    project_id: Annotated[Text | None, "The recruiter's id for the study, HIT or project."]
    code: Annotated[str | None, "The run's own completion code."]
    typed_ids: Annotated[Text, "Ids and codes that they typed into answers, where those now read `HIDDEN`."]


class SessionRow(NamedTuple):
    session: Annotated[int, "The session, from 1."]
    session_status: Annotated[str, "As a run's `status`, which is that of its first session."]
    session_started_at: Annotated[str, "When it was begun, in UTC."]
    session_ended_at: Annotated[str | None, "When it ended, in UTC."]
    delay_hours: Annotated[float | None, "The time to its start from the end of the session before."]


SESSIONS = Table("sessions", "A row per session that someone began, in a study of several.", SessionRow)
PARTICIPANTS = Table("participants", "A row per run.", ParticipantRow)
IDENTITIES = Table("identities", "A row per run, with the recruiter's ids. Do not share it.", IdentityRow)

# Every table begins with the first, and has the marks after its own columns and the factors.
PARTICIPANT = Column("participant", "daxlab's own pseudonym for the run.", False)
MARKS = (
    Column("excluded", "1 if the row is marked to be left out of analyses, else 0.", False),
    Column("exclusion_reason", "Why: the participant's reasons, then the block's or the trial's.", True),
)
# Every table ends with those of these that it lacks, so that it can be analysed alone.
ABOUT_THE_RUN = (
    *(
        next(column for column in PARTICIPANTS.columns if column.name == name)
        for name in ("mode", "status", "version", "design")
    ),
    Column("on_offer", "1 if the run's design is that of the version on offer at export, else 0.", False),
)


def column_names(*tables: Table) -> set[str]:
    own = (column for table in tables for column in table.columns)
    return {column.name for column in (PARTICIPANT, *own, *MARKS, *ABOUT_THE_RUN)}
