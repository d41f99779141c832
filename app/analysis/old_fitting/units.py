"""The independent units of a table, over which fits are resampled, cross-validated and compared."""

import numpy as np
import polars as pl

from ...errors import InputError
from .objective import Integers

FOLDS = 5


def usual_unit(rows: pl.DataFrame) -> str:
    return "participant" if "participant" in rows.columns else "condition"


def units_of(rows: pl.DataFrame, unit: str, purpose: str) -> Integers:
    """Each row's unit, numbered from 0."""
    if unit not in rows.columns or rows[unit].n_unique() < 2:
        raise InputError(f"{purpose} over {unit}s needs at least two of them.")
    return rows[unit].rank("dense").to_numpy().astype(np.intp) - 1


def independent_units(rows: pl.DataFrame) -> Integers:
    """Participants, or conditions for item means. Within a single one, they are its rows."""
    unit = usual_unit(rows)
    return units_of(rows, unit, "Comparing") if rows[unit].n_unique() > 1 else np.arange(rows.height)


def folds(rows: pl.DataFrame, unit: str, seed: int) -> Integers:
    """Each row's fold: the `fold` column of item means that have one, else a random split of the units."""
    if unit == usual_unit(rows) == "condition" and "fold" in rows.columns and not rows["fold"].has_nulls():
        return units_of(rows, "fold", "Cross-validation")
    units = units_of(rows, unit, "Cross-validation")
    shuffled: Integers = np.random.default_rng(seed).permutation(units.max() + 1)
    return shuffled[units] % FOLDS
