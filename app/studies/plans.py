"""A participant's whole plan: drawn from a cell and a seed, and stored as JSON."""

from collections.abc import Sequence
from random import Random

from pydantic import TypeAdapter

from ..tasks import AnyPlan
from ..tasks.base import Draw, Plan
from .assignment import assigned_blocks
from .shares import Cell
from .study import Study

_PLANS = TypeAdapter(list[AnyPlan])


def draw_plans(study: Study, cell: Cell, seed: int) -> list[Plan]:
    draw = Draw(Random(seed), {name: cell[name] for name in study.between})
    for block, assigned in assigned_blocks(study, cell):
        block.plan(draw, assigned)
    return draw.plans


def write_plans(plans: Sequence[Plan]) -> str:
    return _PLANS.dump_json(list(plans)).decode()


def read_plans(stored: str) -> list[Plan]:
    return _PLANS.validate_json(stored)
