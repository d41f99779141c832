"""Letting a participant in: once only, into the least-filled cell."""

import json
import secrets
from dataclasses import dataclass, field
from random import Random

from pydantic import BaseModel, Field
from sqlalchemy import Select, Text, bindparam, exists, func, select
from sqlalchemy.orm import Session

from ..recruiters import Arrival
from ..studies import Cell, Study, assign
from .codes import readable_code
from .database import Database
from .studies import current_version, find_study, study_of
from .tables import Erased, Mode, Run, StoredStudy, now


class ClosedError(Exception):
    """The study takes no new live participants."""


class ScreenedOutError(Exception):
    """This person may not take part."""


class Child(BaseModel):
    age_years: int = Field(ge=0, le=17)
    age_months: int | None = Field(default=None, ge=0, le=11)
    language_exposure: int = Field(ge=0, le=100)


@dataclass(frozen=True)
class Applicant:
    """`visit` stands in for the id of someone who has none, so that a double click enrols them once."""

    arrival: Arrival
    mode: Mode = "live"
    speed: float = 1
    seed: int | None = None
    child: Child | None = None
    visit: str = field(default_factory=secrets.token_hex)

    def identity(self, database: Database) -> str:
        if self.arrival.person is None:
            return database.keyed_hash("visit", self.visit).hex()
        return identity_of(database, self.arrival.recruiter, self.arrival.person)


def identity_of(database: Database, recruiter: str, person: str) -> str:
    return database.keyed_hash("person", recruiter, person.lower()).hex()


def earlier_run(session: Session, study: StoredStudy, identity: str, mode: Mode) -> Run | None:
    return session.scalar(select(Run).filter_by(identity=identity, study_id=study.id, mode=mode))


def _is_barred() -> Select[bool]:
    """Whether a person was erased from this study, or began one that rules it out."""
    person = bindparam("person", type_=Text)
    earlier = select(StoredStudy.id).where(StoredStudy.name.in_(bindparam("not_after")))
    here_or_earlier = (Erased.study_id == bindparam("study")) | Erased.study_id.in_(earlier)
    return select(
        exists().where(Erased.identity == person, here_or_earlier)
        | exists().where(Run.identity == person, Run.mode == "live", Run.study_id.in_(earlier))
    )


_BARRED = _is_barred()


def check_admission(session: Session, stored: StoredStudy, study: Study, identity: str, mode: Mode) -> None:
    """Raises unless a new run may start."""
    if mode != "live":
        return
    if session.scalar(_BARRED, {"person": identity, "study": stored.id, "not_after": study.not_after}):
        raise ScreenedOutError
    if stored.status != "open":
        raise ClosedError


def _count_places() -> Select[str, int]:
    """Hops from cell to cell in the index and counts a range of each, in half the time of a GROUP BY."""
    in_study = (Run.study_id == bindparam("study"), Run.mode == bindparam("mode"))
    first = select(func.min(Run.cell).label("cell")).where(*in_study)
    cells = first.cte(recursive=True)
    following = first.where(Run.cell > cells.c.cell).correlate(cells).scalar_subquery()
    cells = cells.union_all(select(following).where(cells.c.cell.is_not(None)))
    holding = (*in_study, Run.cell == cells.c.cell, Run.place_until > bindparam("now"))
    return select(cells.c.cell, select(func.count()).where(*holding).scalar_subquery())


_PLACES = _count_places()


def filled_cells(session: Session, study_id: int, mode: Mode) -> list[tuple[Cell, int]]:
    """Places taken in each cell, by finishers who are not excluded and by those still within their time."""
    rows = session.execute(_PLACES, {"study": study_id, "mode": mode, "now": now()})
    return [(json.loads(cell), people) for cell, people in rows if people]


def enrol(database: Database, name: str, applicant: Applicant, version_id: int | None = None) -> Run:
    """The applicant's run: the one they already have, or a new one, whose seed and cell fix its plan."""
    seed = secrets.randbits(48) if applicant.seed is None else applicant.seed
    identity, child = applicant.identity(database), applicant.child

    def write(session: Session) -> Run:
        stored = find_study(session, name, lock=True)
        if run := earlier_run(session, stored, identity, applicant.mode):
            return run
        version = version_id or current_version(session, stored).id
        study = study_of(database, version)
        check_admission(session, stored, study, identity, applicant.mode)
        if study.children and (child is None or child.age_years not in study.children.ages):
            raise ScreenedOutError
        given = {"age_years": str(child.age_years)} if child else {}
        cell = assign(study, given, filled_cells(session, stored.id, applicant.mode), Random(f"cell {seed}"))
        run = Run(
            token=secrets.token_urlsafe(24),
            participant=f"p{readable_code(secrets.token_bytes(10)).lower()}",
            study_id=stored.id,
            version_id=version,
            mode=applicant.mode,
            recruiter=applicant.arrival.recruiter,
            identity=identity,
            recruiter_ids=applicant.arrival.parameters,
            cell=json.dumps(cell),
            place_until=now() + round(study.minutes_allowed * 60_000),
            seed=seed,
            speed=applicant.speed,
            **(child.model_dump() if child else {}),
        )
        session.add(run)
        return run

    return database.write_with_others(write)


def rejoin(database: Database, run: Run, arrival: Arrival) -> None:
    """Someone who took the task again has a new assignment, which their exit must name."""
    if not arrival.parameters.items() <= run.recruiter_ids.items():
        with database.writing() as session:
            if current := session.get(Run, run.id):
                current.recruiter_ids = current.recruiter_ids | arrival.parameters
