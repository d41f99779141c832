"""Letting a participant in: once only, into the cell that needs them most."""

import json
import secrets
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import Select, Text, bindparam, case, delete, exists, select, union
from sqlalchemy.orm import Session

from ..recruiters import Arrival
from ..studies import Study, assign
from ..studies.assignment import AGE, age_is_full
from .codes import readable_code
from .database import Database
from .places import count_places
from .runs import new_token
from .studies import current_version, find_study, study_of
from .tables import Erased, Mode, Refusal, Resumption, Run, StoredStudy, TurnedAway, now


class ClosedError(Exception):
    """The study takes no new live participants."""


class BarredError(Exception):
    """This person may not take part."""

    def __init__(self, reason: Refusal | Literal["withdrawn"]) -> None:
        self.reason = reason


class Child(BaseModel):
    age_years: int = Field(ge=0, le=17)
    age_months: int | None = Field(default=None, ge=0, le=11)
    language_exposure: int = Field(ge=0, le=100)


@dataclass(frozen=True)
class Applicant:
    """`visit` is a key that the browser keeps from consent. It also stands in for a missing id."""

    arrival: Arrival
    mode: Mode = "live"
    speed: float = 1
    seed: int | None = None
    child: Child | None = None
    visit: str = field(default_factory=secrets.token_hex)
    preview: bool = False

    def identity(self, database: Database) -> str:
        if self.arrival.person is None:
            return self.visit_digest(database)
        return identity_of(database, self.arrival.recruiter, self.arrival.person)

    def visit_digest(self, database: Database) -> str:
        return database.keyed_hash("visit", self.visit).hex()


def identity_of(database: Database, recruiter: str, person: str) -> str:
    return database.keyed_hash("person", recruiter, person.lower()).hex()


def _runs_of_person() -> Select[Run]:
    """By their id or, on a link that has none, by their browser's key, whatever link that began with."""
    identity = bindparam("identity", type_=Text)
    tokens = union(
        select(Run.token).where(Run.identity == identity),
        select(Run.token).where(Run.visit == identity),
        select(Resumption.run_token).where(Resumption.visit == identity),
    )
    return select(Run).where(Run.token.in_(tokens))


def _why_barred() -> Select[Refusal | Literal["withdrawn"] | None]:
    """Whether a person was erased from this study, was turned away, or began one that rules it out."""
    person, study = bindparam("person", type_=Text), bindparam("study", type_=TurnedAway.study_id.type)
    earlier = select(StoredStudy.id).where(StoredStudy.name.in_(bindparam("not_after")))
    was_erased = exists().where(Erased.identity == person)
    took_part = exists().where(Run.identity == person, Run.mode == "live", Run.study_id.in_(earlier))
    turned_away = select(TurnedAway.outcome).filter_by(identity=person, study_id=study)
    return select(
        case(
            (was_erased.where(Erased.study_id == study), "withdrawn"),
            (took_part | was_erased.where(Erased.study_id.in_(earlier)), "screened-out"),
            else_=turned_away.scalar_subquery(),
        )
    )


_RUNS_OF_PERSON, _WHY_BARRED = _runs_of_person(), _why_barred()


def earlier_run(session: Session, study: StoredStudy, identity: str, mode: Mode) -> Run | None:
    # The study is checked here, or SQLite would search all of its runs.
    runs = session.scalars(_RUNS_OF_PERSON, {"identity": identity}).all()
    return next((run for run in runs if (run.study_id, run.mode) == (study.id, mode)), None)


def check_admission(
    session: Session, stored: StoredStudy, study: Study, identity: str, applicant: Applicant
) -> None:
    """Raises unless a new run may start."""
    if applicant.preview and (stored.status == "closed" or not stored.offered):
        raise ClosedError
    if applicant.mode != "live":
        return
    asked = {"person": identity, "study": stored.id, "not_after": study.not_after}
    if reason := session.scalar(_WHY_BARRED, asked):
        raise BarredError(reason)
    if stored.status != "open":
        raise ClosedError


def enrol(database: Database, name: str, applicant: Applicant, version_id: int | None = None) -> Run:
    """The applicant's run: the one they already have, or a new one, whose seed and cell fix its plan."""
    seed = secrets.randbits(48) if applicant.seed is None else applicant.seed
    identity, child, is_live = applicant.identity(database), applicant.child, applicant.mode == "live"

    def write(session: Session) -> Run | None:
        stored = find_study(session, name, lock=True)
        if run := earlier_run(session, stored, identity, applicant.mode):
            return run
        version = version_id or current_version(session, stored).id
        study = study_of(database, version)
        check_admission(session, stored, study, identity, applicant)
        held, finishers = count_places(session, stored.id, applicant.mode)
        if study.children and (
            child is None
            or child.age_years not in study.children.ages
            or (is_live and age_is_full(study, child.age_years, finishers))
        ):
            if is_live:
                session.add(TurnedAway(identity=identity, study_id=stored.id, outcome="screened-out"))
            return None
        given = {AGE: str(child.age_years)} if child else {}
        target = study.target_sample if is_live and study.target_sample else 0
        run = Run(
            token=new_token(),
            visit=applicant.visit_digest(database),
            participant=f"p{readable_code(secrets.token_bytes(10)).lower()}",
            study_id=stored.id,
            version_id=version,
            mode=applicant.mode,
            preview=applicant.preview,
            recruiter=applicant.arrival.recruiter,
            identity=identity,
            recruiter_ids=applicant.arrival.parameters,
            cell=json.dumps(assign(study, given, held, Random(f"cell {seed}"), finishers, target)),
            place_until=now() + round(study.minutes_allowed * 60_000),
            seed=seed,
            speed=applicant.speed,
            **(child.model_dump() if child else {}),
        )
        session.add(run)
        return run

    if run := database.write_with_others(write):
        return run
    raise BarredError("screened-out")


def decline(database: Database, study_id: int, identity: str) -> None:
    """Remember a refusal of consent, because the recruiter has been told of it."""
    row = {"identity": identity, "study_id": study_id, "outcome": "declined"}
    with database.transaction() as connection:
        connection.execute(database.insert_if_new(TurnedAway), row)


def readmit(database: Database, study_id: int, identity: str) -> None:
    """Forget that someone was turned away, so that they can answer the consent page again."""
    with database.transaction() as connection:
        connection.execute(delete(TurnedAway).filter_by(identity=identity, study_id=study_id))
