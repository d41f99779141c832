"""Finding who is behind a completion code or a recruiter's id."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...recruiters import RECRUITERS, Outcome
from ...studies import Study
from ..codes import shared_code
from ..database import Database
from ..enrolment import identity_of
from ..tables import Erased, Run
from .payments import lists_naming
from .tables import PaymentList


class Found(NamedTuple):
    """With no `run`, the person was erased."""

    run: Run | None
    lists: Sequence[PaymentList]


def prolific_codes(database: Database, study: Study) -> dict[Outcome, str]:
    own = study.recruiters.prolific.codes
    return {each: own.get(each) or shared_code(database, study.name, each) for each in get_args(Outcome)}


def look_up(database: Database, session: Session, study_id: int, typed: str) -> list[Found]:
    # Someone who writes through Prolific, as to ask for erasure, has their id as an address.
    person = typed.lower().removesuffix("@email.prolific.com")
    identities = [identity_of(database, recruiter, person) for recruiter in RECRUITERS]
    # The study is checked afterwards, so that each of these uses its own index.
    matches = (Run.code == typed.upper(), Run.participant == typed.lower(), Run.identity.in_(identities))
    runs = [run for match in matches for run in session.scalars(select(Run).where(match))]
    erased = select(Erased.identity).where(Erased.study_id == study_id, Erased.identity.in_(identities))
    return [
        *(
            Found(run, lists_naming(session, study_id, run.identity) if run.mode == "live" else [])
            for run in runs
            if run.study_id == study_id
        ),
        *(Found(None, lists_naming(session, study_id, each)) for each in session.scalars(erased).all()),
    ]
