"""The kinds of block. Every module here but `base` declares one, and is found without being listed.

Other packages import only `base` and the registries below, and ask a block or plan for what they need.
"""

import pkgutil
from importlib import import_module
from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny, ValidationInfo

from ..settings import SettingError
from ..wording import suggestion
from .base import Block, Measure, Plan, Table

for _module in pkgutil.iter_modules(__path__):
    import_module(f".{_module.name}", __name__)

KINDS: dict[str, type[Block]] = {kind.model_fields["kind"].default: kind for kind in Block.__subclasses__()}
TABLES: dict[str, Table] = {table.name: table for kind in KINDS.values() for table in kind.plan_type.tables}
SCORED_TABLES = [table for kind in KINDS.values() if (table := kind.plan_type.scored_table())]
MEASURES: dict[str, Measure] = {
    table.scoring.measure.name: table.scoring.measure for table in SCORED_TABLES if table.scoring
}


def _block_of_its_kind(table: Any, info: ValidationInfo) -> Any:
    if not isinstance(table, dict):
        raise SettingError("Start each block with a [[block]] line.")
    kind = str(table.get("kind", ""))
    if kind not in KINDS:
        problem = f"There is no kind of block called '{kind}'." if kind else "The block needs a kind."
        raise SettingError(f"{problem} {suggestion(kind, KINDS)}", "kind")
    return KINDS[kind].model_validate(table, context=info.context)


def _plan_of_its_kind(stored: Any) -> Any:
    return KINDS[stored["kind"]].plan_type.model_validate(stored) if isinstance(stored, dict) else stored


AnyBlock = Annotated[SerializeAsAny[Block], BeforeValidator(_block_of_its_kind)]
AnyPlan = Annotated[SerializeAsAny[Plan], BeforeValidator(_plan_of_its_kind)]
