"""The tables. Times are milliseconds since 1970, UTC. Change them together with a migration."""

from time import time
from typing import Any, ClassVar, Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    ForeignKey,
    Index,
    LargeBinary,
    MetaData,
    Text,
    UniqueConstraint,
    false,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

Mode = Literal["live", "test", "simulated"]
StudyStatus = Literal["draft", "open", "paused", "closed"]
RunStatus = Literal["started", "finished", "failed-checks", "incompatible-device"]
Refusal = Literal["declined", "screened-out"]

FOR_EVER = 2**62


def now() -> int:
    return round(time() * 1000)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        bytes: LargeBinary,
        Mode: Text,
        StudyStatus: Text,
        RunStatus: Text,
        Refusal: Text,
        dict[str, str]: JSON,
        dict[str, Any]: JSON,
        list[dict[str, str]]: JSON,
    }


class Secret(Base):
    """One row: the key that signs links and cookies, and hashes recruiters' ids."""

    __tablename__ = "secret"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    key: Mapped[str]


class Address(Base):
    """One row: where the server was last started, for commands that print its links."""

    __tablename__ = "address"
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    url: Mapped[str]


class StoredStudy(Base):
    __tablename__ = "studies"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    status: Mapped[StudyStatus]
    # False while the study has only been simulated, so that serving it still starts it open.
    offered: Mapped[bool]
    version_number: Mapped[int]
    # Whether the version on offer came by upload, and so may have edits that the served file lacks.
    uploaded: Mapped[bool] = mapped_column(server_default=false())
    # The version on offer when the study first opened, whose planned analysis and exclusions count as fixed.
    opened_version: Mapped[int | None]
    opened_at: Mapped[int | None] = mapped_column(BigInteger)
    created_at: Mapped[int] = mapped_column(BigInteger, default=now)


class Version(Base):
    """A study as it was loaded once. Rows here never change."""

    __tablename__ = "versions"
    __table_args__ = (UniqueConstraint("study_id", "number"), UniqueConstraint("study_id", "digest"))

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"))
    number: Mapped[int]
    digest: Mapped[str]
    design: Mapped[str]
    created_at: Mapped[int] = mapped_column(BigInteger, default=now)
    definition: Mapped[str] = mapped_column(deferred=True)
    texts: Mapped[dict[str, str]] = mapped_column(deferred=True)


class StoredStimulus(Base):
    __tablename__ = "stimuli"

    digest: Mapped[str] = mapped_column(primary_key=True)
    media_type: Mapped[str]
    content: Mapped[bytes]


class Run(Base):
    __tablename__ = "runs"
    __table_args__ = (
        UniqueConstraint("identity", "study_id", "mode"),
        # Covers the count of each cell's places that enrolment makes.
        Index(None, "study_id", "mode", "cell", "place_until"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    # The secret address, which only the browser that consented is given.
    token: Mapped[str] = mapped_column(unique=True)
    # The keyed hash of the key that this browser keeps. None in runs from before browsers kept one.
    visit: Mapped[str | None] = mapped_column(index=True)
    participant: Mapped[str] = mapped_column(unique=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"))
    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"))
    mode: Mapped[Mode]
    # A test run from a recruiter's preview, which needs no signed link and so may not skip ahead.
    preview: Mapped[bool] = mapped_column(server_default=false(), default=False)
    status: Mapped[RunStatus] = mapped_column(default="started")
    recruiter: Mapped[str]
    identity: Mapped[str]
    recruiter_ids: Mapped[dict[str, str]]
    # The ids of submissions that the person gave up before they took the task again.
    earlier_ids: Mapped[list[dict[str, str]]] = mapped_column(server_default="[]", default=list)
    resumed_by_id: Mapped[bool] = mapped_column(server_default=false(), default=False)
    withdrawal_requested_at: Mapped[int | None] = mapped_column(BigInteger, index=True)
    cell: Mapped[str]
    # The run counts towards its cell until then: its time limit, for ever once finished, 0 if excluded.
    place_until: Mapped[int] = mapped_column(BigInteger)
    seed: Mapped[int] = mapped_column(BigInteger)
    speed: Mapped[float]
    age_years: Mapped[int | None]
    age_months: Mapped[int | None]
    language_exposure: Mapped[int | None]
    loads: Mapped[int] = mapped_column(default=0)
    started_at: Mapped[int] = mapped_column(BigInteger, default=now)
    ended_at: Mapped[int | None] = mapped_column(BigInteger)
    code: Mapped[str | None] = mapped_column(index=True)
    # The researcher's own reason. The study's rules give theirs in `summary`, which is set when the run ends.
    exclusion: Mapped[str] = mapped_column(default="")
    summary: Mapped[str | None]

    study: Mapped[StoredStudy] = relationship()
    version: Mapped[Version] = relationship()
    later_sessions: Mapped[list["LaterSession"]] = relationship(order_by="LaterSession.number")

    # Its status, end, code and recruiter's ids are those of its first session.
    number: ClassVar[int] = 1


class Resumption(Base):
    """A further address of a run: for a later session, or for a browser that showed only the person's id."""

    __tablename__ = "resumptions"
    __table_args__ = (UniqueConstraint("visit", "run_token", "session"),)

    token: Mapped[str] = mapped_column(primary_key=True)
    run_token: Mapped[str] = mapped_column(ForeignKey("runs.token", ondelete="CASCADE"), index=True)
    visit: Mapped[str]
    session: Mapped[int] = mapped_column(server_default="1", default=1)
    # From this browser's link. They become the run's only if it is finished here.
    recruiter_ids: Mapped[dict[str, str]]
    finished_here: Mapped[bool] = mapped_column(default=False)


def _run_key() -> Mapped[int]:
    return mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True, autoincrement=False)


class LaterSession(Base):
    """A session after a run's first, from when it is begun. Its columns mean what the run's do."""

    __tablename__ = "later_sessions"
    run_id: Mapped[int] = _run_key()
    number: Mapped[int] = mapped_column(primary_key=True)
    status: Mapped[RunStatus]
    recruiter_ids: Mapped[dict[str, str]]
    earlier_ids: Mapped[list[dict[str, str]]]
    started_at: Mapped[int] = mapped_column(BigInteger, default=now)
    ended_at: Mapped[int | None] = mapped_column(BigInteger)
    code: Mapped[str | None] = mapped_column(index=True)
    # The run's correct answers in the sessions before this, so that each session has a bonus of its own.
    correct_before: Mapped[int]


class StoredPlans(Base):
    """Apart from `runs`, so that scanning and updating runs stays cheap."""

    __tablename__ = "plans"

    run_id: Mapped[int] = _run_key()
    plans: Mapped[str]


class PageLoad(Base):
    __tablename__ = "page_loads"

    run_id: Mapped[int] = _run_key()
    number: Mapped[int] = mapped_column(primary_key=True)
    loaded_at: Mapped[int] = mapped_column(BigInteger, default=now)
    device: Mapped[dict[str, Any]]


class StoredEvent(Base):
    """The append-only log. `at` is by the browser's clock, and `received_at` by ours."""

    __tablename__ = "events"
    __table_args__ = ({"sqlite_with_rowid": False},)

    run_id: Mapped[int] = _run_key()
    load: Mapped[int] = mapped_column(primary_key=True)
    sequence: Mapped[int] = mapped_column(primary_key=True)
    block: Mapped[int]
    step: Mapped[int]
    done: Mapped[bool]
    at: Mapped[int] = mapped_column(BigInteger)
    received_at: Mapped[int] = mapped_column(BigInteger)
    data: Mapped[str]


class RenderedRun(Base):
    """An ended run's rows, ready to export. It can always be made again from the plan and the log."""

    __tablename__ = "rendered_runs"

    run_id: Mapped[int] = _run_key()
    key: Mapped[str]
    content: Mapped[bytes]


class Erased(Base):
    """Someone who withdrew or was erased, known only by the keyed hash of their recruiter's id."""

    __tablename__ = "erased"

    identity: Mapped[str] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"), primary_key=True)
    # The keyed hash of their pseudonym, by which an earlier export is known as this database's own.
    participant: Mapped[str | None]


class ErasedAddress(Base):
    """The keyed hash of an erased run's address, so that it can still say so, and lead to the recruiter."""

    __tablename__ = "erased_addresses"

    digest: Mapped[str] = mapped_column(primary_key=True)
    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id", ondelete="CASCADE"))
    recruiter: Mapped[str]


class TurnedAway(Base):
    """Someone who declined or was not eligible, and may not answer again. Only a keyed hash of their id."""

    __tablename__ = "turned_away"

    identity: Mapped[str] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"), primary_key=True)
    outcome: Mapped[Refusal]
