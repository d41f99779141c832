"""Lists of people to pay. Making one records everyone on it, so that nobody is ever listed twice."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import JSON, cast, exists, func, insert, select, type_coerce
from sqlalchemy.orm import Session

from ..errors import InputError
from .console_tables import Payment, PaymentKind, PaymentList
from .database import Database
from .studies import find_study, study_of
from .tables import Run, Version

# The recruiter's parameters with which each line starts. `code` is the run's own completion code.
_PASTED = {
    "prolific": ("PROLIFIC_PID",),
    "connect": ("participantId",),
    "mturk": ("workerId", "assignmentId", "code"),
    "sona": ("survey_code",),
    "link": ("id", "code"),
}


class Due(NamedTuple):
    identity: str
    cents: int


def money(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"


def due(database: Database, session: Session, study_id: int, kind: PaymentKind) -> dict[str, list[Due]]:
    """Live finishers who have not been listed, by recruiter, whatever their accuracy or exclusion.

    A bonus follows the rule of the version that the person took part in, and is never 0.
    """
    listed = exists().where(
        Payment.study_id == study_id, Payment.identity == Run.identity, Payment.kind == kind
    )
    unlisted = (Run.study_id == study_id, Run.mode == "live", Run.status == "finished", ~listed)
    people, connection = defaultdict(list), session.connection()
    if kind == "approve":
        for recruiter, identity in connection.execute(select(Run.recruiter, Run.identity).where(*unlisted)):
            people[recruiter].append(Due(identity, 0))
        return people
    correct = (type_coerce if database.is_sqlite else cast)(Run.summary, JSON)["correct"].as_integer()
    for version_id in session.scalars(select(Version.id).filter_by(study_id=study_id)).all():
        if rule := study_of(database, version_id).bonus:
            scored = select(Run.recruiter, Run.identity, correct).where(
                *unlisted, Run.version_id == version_id
            )
            for recruiter, identity, score in connection.execute(scored):
                if cents := round(100 * rule.amount(score)):
                    people[recruiter].append(Due(identity, cents))
    return people


def make_list(
    database: Database, study: str, kind: PaymentKind, recruiter: str, made_by: str, request_key: str
) -> PaymentList:
    """Asking again with the same key gives the same list."""
    with database.writing() as session:
        stored = find_study(session, study, lock=True)
        asked = {"study_id": stored.id, "kind": kind, "recruiter": recruiter, "request_key": request_key}
        if made := session.scalar(select(PaymentList).filter_by(**asked)):
            return made
        if not (people := due(database, session, stored.id, kind).get(recruiter)):
            raise InputError("Everyone who is due has been listed already. The lists are below.")
        latest = session.scalar(select(func.max(PaymentList.number)).filter_by(study_id=stored.id)) or 0
        cents = sum(person.cents for person in people)
        new = PaymentList(**asked, number=latest + 1, people=len(people), cents=cents, made_by=made_by)
        session.add(new)
        session.flush()
        shared = {"study_id": stored.id, "kind": kind, "list_id": new.id}
        session.connection().execute(insert(Payment), [shared | person._asdict() for person in people])
    return new


def payment_lists(session: Session, study_id: int) -> Sequence[PaymentList]:
    made = select(PaymentList).filter_by(study_id=study_id)
    return session.scalars(made.order_by(PaymentList.number.desc())).all()


def lists_naming(session: Session, study_id: int, identity: str) -> Sequence[PaymentList]:
    naming = (
        select(PaymentList).join(Payment).where(Payment.study_id == study_id, Payment.identity == identity)
    )
    return session.scalars(naming.order_by(PaymentList.number)).all()


def line_format(made: PaymentList) -> tuple[str, ...]:
    return (*_PASTED[made.recruiter], *(["amount"] if made.kind == "bonus" else []))


def lines_to_paste(session: Session, made: PaymentList) -> list[str]:
    """Without the people who have since been erased, whose ids are gone."""
    same_person = (Run.identity == Payment.identity) & (Run.study_id == Payment.study_id)
    people = select(Run.recruiter_ids, Run.code, Payment.cents).join(Payment, same_person)
    rows = session.execute(people.where(Payment.list_id == made.id, Run.mode == "live").order_by(Run.id))
    known = (ids | {"code": code, "amount": money(cents)} for ids, code, cents in rows)
    fields = line_format(made)
    return [",".join(person.get(field, "") for field in fields) for person in known]
