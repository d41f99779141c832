"""The scored trials of any kind of block whose table the reader does not know, by its own `Scoring`."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from ...planned import Selection
from ...studies import Study
from ...tasks.base import Measure
from ..reading.data import Data
from ..reading.layouts import LAYOUTS
from ..reading.selecting import matching
from .scored_trials import as_number, scored
from .statistics.items import with_named_items


class OtherTask(NamedTuple):
    kind: str
    measure: Measure
    trials: pl.DataFrame


def other_tasks(data: Data, studies: Iterable[Study]) -> list[OtherTask]:
    """Those of these versions of a study that have trials to analyse."""
    tasks = []
    tables = {block.kind: block.plan_type.scored_table() for study in studies for block in study.block}
    for kind, table in tables.items():
        if not table or not (scoring := table.scoring) or table.name in LAYOUTS:
            continue
        if (rows := data.other_table(table.name)) is None:
            continue
        defaults = {"condition": kind, "phase": "test", "chance": 0}
        rows = rows.with_columns(
            pl.lit(value).alias(name) for name, value in defaults.items() if name not in rows
        )
        rows = matching(rows, Selection.model_validate(dict(scoring.only)))
        rows = rows.with_columns(as_number(pl.col(scoring.score))).drop_nulls(scoring.score)
        chance = as_number(
            pl.col(scoring.chance) if isinstance(scoring.chance, str) else pl.lit(scoring.chance)
        )
        if rows.height:
            trials = with_named_items(scored(rows, scoring.score, chance, papers=()))
            tasks.append(OtherTask(kind, scoring.measure, trials))
    return tasks
