"""Finding a run by the token in one of its addresses, with its plan."""

import json
import secrets
from functools import lru_cache

from sqlalchemy import BindParameter, ColumnElement, bindparam, func, select
from sqlalchemy.orm import Session

from ..errors import InputError
from ..studies import draw_plans, read_plans, write_plans
from ..tasks.base import Plan
from .database import Database
from .studies import study_of
from .tables import Resumption, Run, StoredPlans


class UnknownRunError(InputError):
    def __init__(self) -> None:
        super().__init__("There is no run at this address. It was withdrawn, or the link is incomplete.")


def new_token() -> str:
    return secrets.token_urlsafe(24)


def at_address(token: BindParameter[str]) -> ColumnElement[bool]:
    """Holds for the run whose secret this is, or one of whose resumptions has it."""
    resumed = select(Resumption.run_token).where(Resumption.token == token).scalar_subquery()
    return Run.token == func.coalesce(resumed, token)


_FIND = select(Run).where(at_address(bindparam("token")))
_FIND_AND_LOCK = _FIND.with_for_update()


def find_run(session: Session, token: str, *, lock: bool = False) -> Run:
    if run := session.scalar(_FIND_AND_LOCK if lock else _FIND, {"token": token}):
        return run
    raise UnknownRunError


@lru_cache(maxsize=1500)
def plans_of(database: Database, token: str) -> list[Plan]:
    """The stored plan, which is drawn and stored first if need be. Plans never change."""
    with database.reading() as session:
        run = find_run(session, token)
        if stored := session.get(StoredPlans, run.id):
            return read_plans(stored.plans)
    plans = draw_plans(study_of(database, run.version_id), json.loads(run.cell), run.seed)
    row = {"run_id": run.id, "plans": write_plans(plans)}
    insert = database.insert_if_new(StoredPlans).returning(StoredPlans.run_id)
    inserted = database.commit_with_others(lambda connection: connection.scalar(insert, row))
    return plans if inserted else plans_of(database, token)
