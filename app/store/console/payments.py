"""Lists of people to pay. Making one records everyone on it, so that nobody is ever listed twice."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import JSON, Subquery, cast, exists, func, insert, literal, select, type_coerce
from sqlalchemy.orm import Session

from ...errors import InputError
from ...recruiters import RECRUITERS
from ..database import Database
from ..studies import find_study, study_of
from ..tables import Run
from .tables import Payment, PaymentKind, PaymentList


class Due(NamedTuple):
    kind: PaymentKind
    recruiter: str
    people: int
    cents: int


def money(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"


def _unlisted(database: Database, study_id: int, kind: PaymentKind) -> Subquery:
    """Live finishers who have not been listed, whatever their accuracy or exclusion."""
    listed = exists().where(
        Payment.study_id == study_id, Payment.identity == Run.identity, Payment.kind == kind
    )
    summary = type_coerce(Run.summary, JSON) if database.is_sqlite else cast(Run.summary, JSON)
    correct = summary["correct"].as_integer() if kind == "bonus" else literal(0)
    people = select(Run.identity, Run.recruiter, Run.version_id, correct.label("correct"))
    return people.filter_by(study_id=study_id, mode="live", status="finished").where(~listed).subquery()


def _owed(database: Database, kind: PaymentKind, version_id: int, correct: int) -> int | None:
    """Cents, or None for no place on the list. A bonus follows the version that the person took part in."""
    if kind == "approve":
        return 0
    rule = study_of(database, version_id).bonus
    return (round(100 * rule.amount(correct)) or None) if rule else None


def due(database: Database, session: Session, study_id: int, kind: PaymentKind) -> list[Due]:
    """What each recruiter's next list would hold."""
    unlisted = _unlisted(database, study_id, kind).c
    alike = (unlisted.recruiter, unlisted.version_id, unlisted.correct)
    people: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for recruiter, version_id, correct, many in session.execute(
        select(*alike, func.count()).group_by(*alike)
    ):
        if (cents := _owed(database, kind, version_id, correct)) is not None:
            people[recruiter] += many
            total[recruiter] += many * cents
    return [Due(kind, recruiter, people[recruiter], total[recruiter]) for recruiter in sorted(people)]


def make_list(
    database: Database, study: str, kind: PaymentKind, recruiter: str, made_by: str, request_key: str
) -> PaymentList:
    """Asking again with the same key gives the same list."""
    with database.writing() as session:
        stored = find_study(session, study, lock=True)
        asked = {"study_id": stored.id, "kind": kind, "recruiter": recruiter, "request_key": request_key}
        if made := session.scalar(select(PaymentList).filter_by(**asked)):
            return made
        unlisted = _unlisted(database, stored.id, kind)
        people = [
            {"identity": person.identity, "cents": cents}
            for person in session.execute(select(unlisted).filter_by(recruiter=recruiter))
            if (cents := _owed(database, kind, person.version_id, person.correct)) is not None
        ]
        if not people:
            raise InputError("Everyone who is due has been listed already. The lists are below.")
        latest = session.scalar(select(func.max(PaymentList.number)).filter_by(study_id=stored.id)) or 0
        total = sum(person["cents"] for person in people)
        new = PaymentList(**asked, number=latest + 1, people=len(people), cents=total, made_by=made_by)
        session.add(new)
        session.flush()
        shared = {"study_id": stored.id, "kind": kind, "list_id": new.id}
        session.connection().execute(insert(Payment), [shared | person for person in people])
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
    return (*RECRUITERS[made.recruiter].listed_by, *(["amount"] if made.kind == "bonus" else []))


def lines_to_paste(session: Session, made: PaymentList) -> list[str]:
    """Without the people who have since been erased, whose ids are gone."""
    same_person = (Run.identity == Payment.identity) & (Run.study_id == Payment.study_id)
    people = select(Run.recruiter_ids, Run.code, Payment.cents).join(Payment, same_person)
    rows = session.execute(people.where(Payment.list_id == made.id, Run.mode == "live").order_by(Run.id))
    known = (ids | {"code": str(code), "amount": money(cents)} for ids, code, cents in rows)
    fields = line_format(made)
    return [",".join(person.get(field, "") for field in fields) for person in known]
