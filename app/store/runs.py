"""Finding a run by the token in one of its addresses, with its plan."""

import json
import secrets
import threading
from functools import lru_cache

from sqlalchemy import BindParameter, ColumnElement, bindparam, func, select
from sqlalchemy.orm import Session

from ..errors import InputError
from ..studies import draw_plans, read_plans, write_plans
from ..tasks.base import Plan
from .database import Database
from .prepared import Prepared
from .recent import ForRecentRuns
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


# Drawing and reading are all Python, so two at once would be no quicker, and would slow the saves.
_making_plans = threading.Lock()


@ForRecentRuns
def plans_of(database: Database, token: str) -> list[Plan]:
    """The stored plan, which is drawn and stored first if need be. Plans never change."""
    with database.reading() as session:
        run = find_run(session, token)
        stored = session.get(StoredPlans, run.id)
    if stored:
        with _making_plans:
            return read_plans(stored.plans)
    return _draw_and_store(database, run) or plans_of(database, token)


def prepare_plans(database: Database, run: Run) -> None:
    """`plans_of` for a run that has just enrolled, and so is unlikely to have any yet."""
    if plans := _draw_and_store(database, run):
        plans_of.keep(database, run.token, plans)


def _draw_and_store(database: Database, run: Run) -> list[Plan] | None:
    """None if another request has stored them first."""
    study = study_of(database, run.version_id)
    with _making_plans:
        plans = draw_plans(study, json.loads(run.cell), run.seed)
    row, insert = {"run_id": run.id, "plans": write_plans(plans)}, _insert_plans(database)
    return plans if database.commit_with_others(lambda connection: insert.run(connection, row)) else None


@lru_cache(maxsize=1)
def _insert_plans(database: Database) -> Prepared:
    return Prepared(database.insert_if_new(StoredPlans).returning(StoredPlans.run_id))
