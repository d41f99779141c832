"""Where in a study the unfinished runs are."""

import json
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...studies import Study, draw_plans, read_plans
from ...tasks.base import Block, Levels
from ..database import Database
from ..studies import study_of
from ..tables import Mode, Run, StoredEvent, StoredPlans
from .progress import runs_in, state_of_run

# Packs a block and a step into one number. No block has this many steps.
_STEPS = 100_000


class Stage(NamedTuple):
    """A plan, or one of its stages. `place` sorts in the order of the study file."""

    place: tuple[int, ...]
    title: str


def plan_titles(study: Study, levels: Levels) -> list[str]:
    """What to call each plan of a participant at these levels. A block has the same titles in every arm."""

    def most_plans(block: Block) -> int:
        return max(block.plan_count(arm) for arm in study.arms_with(block))

    titles = []
    for index, block in study.blocks_for(levels):
        alike = {
            place: most_plans(other)
            for place, other in enumerate(study.block)
            if (other.kind, other.only_for) == (block.kind, block.only_for)
        }
        first = 1 + sum(plans for place, plans in alike.items() if place < index)
        kind = block.kind.replace("-", " ").capitalize()
        arm = f" ({', '.join(map(': '.join, block.only_for.items()))})" if block.only_for else ""
        for number in range(first, first + block.plan_count(levels)):
            titles.append(f"{kind} {number}{arm}" if sum(alike.values()) > 1 else f"{kind}{arm}")
    return titles


@lru_cache(maxsize=2000)
def _titles(database: Database, version_id: int, levels: tuple[tuple[str, str], ...]) -> list[str]:
    return plan_titles(study_of(database, version_id), dict(levels))


@lru_cache(maxsize=2000)
def _stages(database: Database, study_id: int, mode: Mode, version_id: int, cell: str) -> list[list[Stage]]:
    """The stage of each step of each plan, which is the same for every seed."""
    alike = (*runs_in(study_id, mode), Run.version_id == version_id, Run.cell == cell)
    with database.reading() as session:
        stored = session.scalar(select(StoredPlans.plans).join(Run).where(*alike).limit(1))
    study = study_of(database, version_id)
    plans = read_plans(stored) if stored else draw_plans(study, json.loads(cell), 0)
    levels = study.levels_in(json.loads(cell))
    titles = _titles(database, version_id, tuple(levels.items()))
    stages = []
    for block, plan, title in zip(study.block_of_each_plan(levels), plans, titles, strict=True):
        names = plan.step_stages()
        by_name = {
            name: Stage((block, plan.number, place), f"{title}, {name}" if name else title)
            for place, name in enumerate(dict.fromkeys(names))
        }
        stages.append([by_name[name] for name in names])
    return stages


def _next_stage(stages: list[list[Stage]], last_done: int | None) -> Stage:
    block, step = divmod(0 if last_done is None else last_done + 1, _STEPS)
    if step >= len(stages[block]):
        block, step = block + 1, 0
    return stages[block][step] if block < len(stages) else Stage((_STEPS,), "After the last answer")


def stopping_places(
    database: Database, session: Session, study_id: int, mode: Mode
) -> dict[str, Counter[str]]:
    """Unfinished runs in each state, by the title of the stage that they have yet to complete."""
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
    stopped = [
        (_next_stage(_stages(database, study_id, mode, version_id, cell), last), state, people)
        for version_id, cell, state, last, people in session.execute(
            select(runs, func.count()).group_by(*runs.c)
        )
    ]
    # By title alone, since one stage has another place in another version.
    places: dict[str, Counter[str]] = defaultdict(Counter)
    for stage, state, people in sorted(stopped):
        places[stage.title][state] += people
    return places
