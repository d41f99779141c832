"""Prolific's demographics as a table, whose columns are whatever the researcher's file had."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from ..store.console.demographics import NOTE, Cells
from ..store.masking import PaymentSecrets, ids_of
from ..store.tables import Run
from ..tasks.base import Column, Row, Table

DEMOGRAPHICS = "demographics"


@dataclass(frozen=True, eq=False, kw_only=True)
class Demographics(Table):
    by_run: Mapping[int, Cells]
    factors: Collection[str]

    @cached_property
    def _keys(self) -> list[str]:
        return list(dict.fromkeys(key for cells in self.by_run.values() for key in cells))

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        note, other = "Why cells are empty: `consent revoked` or `data expired`.", "As in Prolific's file."
        return tuple(
            Column(f"prolific_{key}" if key in self.factors else key, note if key == NOTE else other, True)
            for key in self._keys
        )

    def row_of(self, run: Run, secrets: PaymentSecrets) -> Row:
        """Ids are hidden here too, since the study or the run may have gained some since the join."""
        cells, ids = self.by_run[run.id], ids_of(run)
        return tuple(_typed(secrets.hide_with_ids(cells.get(key, ""), ids)) for key in self._keys)


def demographics_table(by_run: Mapping[int, Cells], factors: Collection[str]) -> Demographics:
    return Demographics(
        DEMOGRAPHICS,
        "A row per run that Prolific's demographics were joined to.",
        tuple,
        by_run=by_run,
        factors=factors,
    )


def _typed(cell: str) -> str | Decimal:
    """So that a negative number is not escaped as a formula, and a workbook can average ages."""
    is_number = re.fullmatch(r"-[0-9]+(\.[0-9]+)?|(0|[1-9][0-9]{0,11})(\.[0-9]{1,3})?", cell)
    return Decimal(cell) if is_number else cell
