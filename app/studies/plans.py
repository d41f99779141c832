"""A participant's whole plan: drawn from a cell and a seed, and stored as JSON."""

from collections.abc import Sequence
from random import Random

from pydantic import BaseModel
from pydantic_core import from_json

from ..tasks import AnyPlan
from ..tasks.base import Draw, Plan
from ..upgrade import FORMAT, upgrade
from .assignment import assigned_blocks
from .shares import Cell
from .study import Study


class _Stored(BaseModel):
    format: int = FORMAT
    plans: list[AnyPlan]


def draw_plans(study: Study, cell: Cell, seed: int) -> list[Plan]:
    draw = Draw(Random(seed), {name: cell[name] for name in study.between})
    for block, assigned in assigned_blocks(study, cell):
        draw.session = block.session
        block.plan(draw, assigned)
    return draw.plans


def write_plans(plans: Sequence[Plan]) -> str:
    return _Stored(plans=list(plans)).model_dump_json()


def read_plans(stored: str) -> list[Plan]:
    """Whichever release stored them."""
    return _Stored.model_validate(upgrade(from_json(stored))).plans
