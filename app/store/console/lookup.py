"""Finding who is behind a completion code or any of a recruiter's ids."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...recruiters import RECRUITERS, Outcome
from ...studies import Study
from ..codes import shared_code
from ..database import Database
from ..enrolment import identity_of
from ..studies import study_of
from ..tables import Erased, LaterSession, Resumption, Run, TurnedAway, Version
from .payments import lists_naming
from .tables import PaymentList


class Found(NamedTuple):
    """With neither a `run` nor a record of being `turned_away`, the person was erased."""

    run: Run | None
    lists: Sequence[PaymentList]
    turned_away: TurnedAway | None = None


def prolific_codes(database: Database, study: Study, session: int = 1) -> dict[Outcome, str]:
    own = study.recruiters_in(session).prolific.codes
    return {
        each: own.get(each) or shared_code(database, study.name, each, session) for each in get_args(Outcome)
    }


def outcomes_by_code(database: Database, session: Session, study_id: int) -> dict[str, str]:
    """What each Prolific code of any version stands for. The codes are in upper case."""
    versions = session.scalars(select(Version.id).filter_by(study_id=study_id).order_by(Version.number)).all()
    return {
        code.upper(): f"{outcome}, session {number}" if study.sessions else outcome
        for study in (study_of(database, version_id) for version_id in versions)
        for number in (1, *study.sessions)
        for outcome, code in prolific_codes(database, study, number).items()
    }


def look_up(database: Database, session: Session, study_id: int, typed: Sequence[str]) -> list[list[Found]]:
    """The matches for each text."""
    submissions = _runs_by_submission(session, study_id)
    return [_matches(database, session, study_id, each, submissions[each.lower()]) for each in typed]


def _runs_by_submission(session: Session, study_id: int) -> dict[str, set[int]]:
    """Every submission or assignment that a run has had, or was resumed with, in lower case."""
    of_runs = select(Run.id, Run.recruiter, Run.recruiter_ids, Run.earlier_ids).filter_by(study_id=study_id)
    resumed = select(Run.id, Run.recruiter, Resumption.recruiter_ids).join(Resumption)
    arrivals = [
        (run_id, recruiter, ids)
        for run_id, recruiter, latest, earlier in session.execute(of_runs)
        for ids in (latest, *earlier)
    ]
    arrivals += session.execute(resumed.where(Run.study_id == study_id))
    runs = defaultdict(set)
    for run_id, recruiter, ids in arrivals:
        if submission := ids.get(RECRUITERS[recruiter].submission_parameter):
            runs[submission.lower()].add(run_id)
    return runs


def _matches(
    database: Database, session: Session, study_id: int, typed: str, run_ids: set[int]
) -> list[Found]:
    # Someone who writes through Prolific, as to ask for erasure, has their id as an address.
    person = typed.lower().removesuffix("@email.prolific.com")
    identities = [identity_of(database, recruiter, person) for recruiter in RECRUITERS]
    # The study is checked afterwards, so that each of these uses its own index.
    matches = (
        Run.code == typed.upper(),
        Run.id.in_(select(LaterSession.run_id).filter_by(code=typed.upper())),
        Run.participant == typed.lower(),
        Run.identity.in_(identities),
        Run.id.in_(run_ids),
    )
    runs = dict.fromkeys(run for match in matches for run in session.scalars(select(Run).where(match)))
    erased = select(Erased.identity).where(Erased.study_id == study_id, Erased.identity.in_(identities))
    refused = select(TurnedAway).where(TurnedAway.study_id == study_id, TurnedAway.identity.in_(identities))
    return [
        *(
            Found(run, lists_naming(session, study_id, run.identity) if run.mode == "live" else [])
            for run in runs
            if run.study_id == study_id
        ),
        *(Found(None, lists_naming(session, study_id, each)) for each in session.scalars(erased).all()),
        *(Found(None, [], each) for each in session.scalars(refused)),
    ]
