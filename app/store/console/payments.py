"""Lists of people to pay. Making one records everyone on it, so that nobody is ever listed twice."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    JSON,
    ColumnElement,
    Subquery,
    case,
    cast,
    exists,
    func,
    insert,
    literal,
    select,
    type_coerce,
    union_all,
)
from sqlalchemy.orm import Session, aliased

from ...errors import InputError
from ...recruiters import RECRUITERS
from ..database import Database
from ..studies import find_study, study_of
from ..tables import LaterSession, Run
from .tables import Payment, PaymentKind, PaymentList


class Due(NamedTuple):
    kind: PaymentKind
    session: int
    recruiter: str
    project: str
    people: int
    cents: int

    @property
    def most_listed(self) -> int:
        """How many of these people fit on one list."""
        return min(self.people, RECRUITERS[self.recruiter].most_listed.get(self.kind, self.people))


def money(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"


def _unlisted(database: Database, study_id: int, kind: PaymentKind) -> Subquery:
    """Each finished session of a live run that has not been listed, whatever its accuracy or exclusion."""
    summary = type_coerce(Run.summary, JSON) if database.is_sqlite else cast(Run.summary, JSON)
    following = aliased(LaterSession)

    def finished(attendance: type[Run | LaterSession], number: Any, correct_before: Any) -> Any:
        listed = exists().where(
            Payment.study_id == study_id,
            Payment.identity == Run.identity,
            Payment.kind == kind,
            Payment.session == number,
        )
        # The run's summary counts the correct answers of all its sessions.
        is_next = (following.run_id == Run.id, following.number == number + 1)
        by_its_end = select(following.correct_before).where(*is_next).scalar_subquery()
        correct = func.coalesce(by_its_end, summary["correct"].as_integer()) - correct_before
        return select(
            Run.id,
            Run.identity,
            Run.recruiter,
            _project(attendance),
            number.label("session"),
            Run.version_id,
            (correct if kind == "bonus" else literal(0)).label("correct"),
        ).where(Run.study_id == study_id, Run.mode == "live", attendance.status == "finished", ~listed)

    later = finished(LaterSession, LaterSession.number, LaterSession.correct_before).join(Run.later_sessions)
    return union_all(finished(Run, literal(1), 0), later).subquery()


def _project(attendance: type[Run | LaterSession]) -> ColumnElement[str]:
    """The recruiter's id for its own study, where that decides which list someone goes on."""
    projects = {
        name: attendance.recruiter_ids[recruiter.project_parameter].as_string()
        for name, recruiter in RECRUITERS.items()
        if recruiter.pays_by_project
    }
    return func.coalesce(case(projects, value=Run.recruiter), "").label("project")


def _owed(database: Database, kind: PaymentKind, version_id: int, correct: int) -> int | None:
    """Cents, or None for no place on the list. A bonus follows the version that the person took part in."""
    if kind == "approve":
        return 0
    rule = study_of(database, version_id).bonus
    return (round(100 * rule.amount(correct)) or None) if rule else None


def due(database: Database, session: Session, study_id: int, kind: PaymentKind) -> list[Due]:
    """Who is waiting, for each session and recruiter and, where it pays by project, for each project."""
    unlisted = _unlisted(database, study_id, kind).c
    alike = (unlisted.session, unlisted.recruiter, unlisted.project, unlisted.version_id, unlisted.correct)
    people: Counter[tuple[int, str, str]] = Counter()
    total: Counter[tuple[int, str, str]] = Counter()
    for number, recruiter, project, version_id, correct, many in session.execute(
        select(*alike, func.count()).group_by(*alike)
    ):
        if (cents := _owed(database, kind, version_id, correct)) is not None:
            people[number, recruiter, project] += many
            total[number, recruiter, project] += many * cents
    return [Due(kind, *payer, people[payer], total[payer]) for payer in sorted(people)]


def make_list(
    database: Database,
    study: str,
    kind: PaymentKind,
    recruiter: str,
    made_by: str,
    project: str | None = None,
    session_number: int = 1,
) -> PaymentList:
    """For the `project`, or else the one that has waited longest."""
    with database.writing() as session:
        stored = find_study(session, study, lock=True)
        asked = {"study_id": stored.id, "kind": kind, "recruiter": recruiter, "session": session_number}
        in_project = {} if project is None else {"project": project}
        unlisted = _unlisted(database, stored.id, kind)
        oldest_first = (
            select(unlisted)
            .filter_by(recruiter=recruiter, session=session_number, **in_project)
            .order_by(unlisted.c.id)
        )
        waiting = [
            (person, cents)
            for person in session.execute(oldest_first)
            if (cents := _owed(database, kind, person.version_id, person.correct)) is not None
        ]
        if not waiting:
            raise InputError("Everyone who is due has been listed already. The lists are below.")
        asked["project"] = waiting[0][0].project
        people = [
            {"identity": person.identity, "cents": cents}
            for person, cents in waiting
            if person.project == asked["project"]
        ][: RECRUITERS[recruiter].most_listed.get(kind)]
        latest = session.scalar(select(func.max(PaymentList.number)).filter_by(study_id=stored.id)) or 0
        total = sum(person["cents"] for person in people)
        new = PaymentList(**asked, number=latest + 1, people=len(people), cents=total, made_by=made_by)
        session.add(new)
        session.flush()
        shared = {"study_id": stored.id, "kind": kind, "session": session_number, "list_id": new.id}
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
    attendance = Run if made.session == 1 else LaterSession
    people = select(attendance.recruiter_ids, attendance.code, Payment.cents).join_from(
        Run, Payment, same_person
    )
    if made.session > 1:
        people = people.join(Run.later_sessions).where(LaterSession.number == made.session)
    rows = session.execute(people.where(Payment.list_id == made.id, Run.mode == "live").order_by(Run.id))
    known = (ids | {"code": str(code), "amount": money(cents)} for ids, code, cents in rows)
    fields = line_format(made)
    return [",".join(person.get(field, "") for field in fields) for person in known]
