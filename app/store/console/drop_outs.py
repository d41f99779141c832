"""Where in a study the unfinished runs are."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...studies import draw_plans, read_plans
from ...tasks.base import Plan
from ...tasks.word_learning.plan import LearningPlan
from ..database import Database
from ..studies import study_of
from ..tables import Mode, Run, StoredEvent, StoredPlans
from .progress import runs_in, state_of_run

# Packs a block and a step into one number. No block has this many steps.
_STEPS = 100_000


class Stage(NamedTuple):
    """A block, or its training or test. It sorts in the order of the participant's path."""

    block: int
    part: int
    title: str


def block_title(plan: Plan, plans: Sequence[Plan]) -> str:
    several = sum(other.kind == plan.kind for other in plans) > 1
    return plan.kind.replace("-", " ").capitalize() + (f" {plan.number}" if several else "")


@lru_cache(maxsize=2000)
def _stages(database: Database, study_id: int, mode: Mode, version_id: int, cell: str) -> list[list[Stage]]:
    """The stage of each step of each block, which is the same for every seed."""
    alike = (*runs_in(study_id, mode), Run.version_id == version_id, Run.cell == cell)
    with database.reading() as session:
        stored = session.scalar(select(StoredPlans.plans).join(Run).where(*alike).limit(1))
    plans = read_plans(stored) if stored else draw_plans(study_of(database, version_id), json.loads(cell), 0)
    stages = []
    for block, plan in enumerate(plans):
        title = block_title(plan, plans)
        if isinstance(plan, LearningPlan):
            training, test = Stage(block, 0, f"{title}, training"), Stage(block, 1, f"{title}, test")
            stages.append([test if step.type in ("test", "confidence") else training for step in plan.steps])
        else:
            stages.append([Stage(block, 0, title)] * plan.step_count)
    return stages


def _next_stage(stages: list[list[Stage]], last_done: int | None) -> Stage:
    block, step = divmod(0 if last_done is None else last_done + 1, _STEPS)
    if step >= len(stages[block]):
        block, step = block + 1, 0
    return stages[block][step] if block < len(stages) else Stage(_STEPS, 0, "After the last answer")


def stopping_places(
    database: Database, session: Session, study_id: int, mode: Mode
) -> dict[Stage, Counter[str]]:
    """Unfinished runs in each state, by the stage that they have yet to complete."""
    log = StoredEvent
    last_done = (
        select(log.block * _STEPS + log.step)
        .where(log.run_id == Run.id, log.done)
        .order_by(log.load.desc(), log.sequence.desc())
        .limit(1)
        .scalar_subquery()
    )
    unfinished = select(Run.version_id, Run.cell, state_of_run(), last_done.label("last_done"))
    runs = unfinished.where(*runs_in(study_id, mode), Run.status != "finished").subquery()
    places: dict[Stage, Counter[str]] = defaultdict(Counter)
    for version_id, cell, state, last, people in session.execute(
        select(runs, func.count()).group_by(*runs.c)
    ):
        places[_next_stage(_stages(database, study_id, mode, version_id, cell), last)][state] += people
    return dict(sorted(places.items()))
