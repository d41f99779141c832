"""The tables behind the console. Change them together with a migration."""

from typing import Literal

from sqlalchemy import BigInteger, ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ..tables import Base, now

Role = Literal["owner", "read-only"]
Purpose = Literal["invitation", "session", "download"]
PaymentKind = Literal["approve", "bonus"]
JobState = Literal["waiting", "running", "done", "failed"]


class Account(Base):
    __tablename__ = "accounts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    # None until its one-time link has been used.
    password_hash: Mapped[str | None]


class Member(Base):
    __tablename__ = "members"

    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id", ondelete="CASCADE"), primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"), primary_key=True, index=True)
    role: Mapped[Role] = mapped_column(Text)


class Pass(Base):
    """The hash of a secret that someone holds. An invitation with no account makes the first one."""

    __tablename__ = "passes"

    digest: Mapped[str] = mapped_column(primary_key=True)
    purpose: Mapped[Purpose] = mapped_column(Text)
    account_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id", ondelete="CASCADE"))
    study_id: Mapped[int | None] = mapped_column(ForeignKey("studies.id"))
    created_at: Mapped[int] = mapped_column(BigInteger, default=now)
    until: Mapped[int] = mapped_column(BigInteger)


class SignInTries(Base):
    """Under the keyed hash of the name as typed, so that a refusal does not say which accounts exist."""

    __tablename__ = "sign_in_tries"

    name_hash: Mapped[str] = mapped_column(primary_key=True)
    tries: Mapped[int]
    until: Mapped[int] = mapped_column(BigInteger)


class Submission(Base):
    """The form that a browser last sent to the console, so that sending it again repeats only the reply."""

    __tablename__ = "submissions"

    key: Mapped[str] = mapped_column(primary_key=True)
    browser: Mapped[str]
    # None while the form is being dealt with.
    reply: Mapped[str | None]
    created_at: Mapped[int] = mapped_column(BigInteger, default=now)


class PaymentList(Base):
    __tablename__ = "payment_lists"
    __table_args__ = (UniqueConstraint("study_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"))
    number: Mapped[int]
    kind: Mapped[PaymentKind] = mapped_column(Text)
    recruiter: Mapped[str]
    # The recruiter's id for its own study, where it pays by study.
    project: Mapped[str] = mapped_column(server_default="")
    session: Mapped[int] = mapped_column(server_default="1")
    people: Mapped[int]
    cents: Mapped[int] = mapped_column(BigInteger)
    made_by: Mapped[str]
    # Empty in new lists. Older ones were told from a double click by it.
    request_key: Mapped[str] = mapped_column(default="")
    created_at: Mapped[int] = mapped_column(BigInteger, default=now)


class Payment(Base):
    """Someone who has been listed. It holds only the keyed hash of their id, and so outlasts an erasure."""

    __tablename__ = "payments"

    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"), primary_key=True)
    identity: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[PaymentKind] = mapped_column(Text, primary_key=True)
    session: Mapped[int] = mapped_column(primary_key=True, server_default="1")
    list_id: Mapped[int] = mapped_column(ForeignKey("payment_lists.id"), index=True)
    cents: Mapped[int] = mapped_column(BigInteger)


class Demographics(Base):
    __tablename__ = "demographics"

    run_id: Mapped[int] = mapped_column(
        ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True, autoincrement=False
    )
    cells: Mapped[dict[str, str]]


class Job(Base):
    """A command that the console runs in the background. Its worker renews `seen_at` until it ends."""

    __tablename__ = "jobs"

    id: Mapped[int] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id", ondelete="CASCADE"))
    study_id: Mapped[int | None] = mapped_column(ForeignKey("studies.id"))
    title: Mapped[str]
    # The console's address to go on to.
    onward: Mapped[str]
    state: Mapped[JobState] = mapped_column(Text, default="waiting")
    # What the command printed: its result if it is done, and the cause if it failed.
    output: Mapped[str] = mapped_column(default="")
    created_at: Mapped[int] = mapped_column(BigInteger, default=now)
    seen_at: Mapped[int] = mapped_column(BigInteger, default=now)


class Forecast(Base):
    """What `daxlab forecast` printed for a version, or why it failed. It holds for one release."""

    __tablename__ = "forecasts"

    version_id: Mapped[int] = mapped_column(
        ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True, autoincrement=False
    )
    release: Mapped[str]
    state: Mapped[JobState] = mapped_column(Text)
    output: Mapped[str]
    begun_at: Mapped[int] = mapped_column(BigInteger)
