"""The independent units of a table, over which fits are resampled, cross-validated and compared.

They are its participants, or its conditions for item means. Within a single one of those, they are its rows.
"""

from typing import Literal

import numpy as np
import polars as pl

from ...errors import InputError
from ...models.learner import Floats
from .loss import Integers, numbered

FOLDS = 5

Variation = Literal["none", "people", "blocks"]
"""What may differ in ability: nothing, people, or people and each one's blocks."""


def variation_in(rows: pl.DataFrame) -> Variation:
    """As much as the rows can show: it takes several people, and several responses or blocks from some."""
    people = rows["participant"].n_unique() if "participant" in rows.columns else 0
    if people < 2 or people == rows.height:
        return "none"
    return "blocks" if "episode" in rows.columns and rows["episode"].n_unique() > people else "people"


def usual_unit(rows: pl.DataFrame) -> str:
    return "participant" if "participant" in rows.columns else "condition"


def units_of(rows: pl.DataFrame, unit: str, purpose: str) -> Integers:
    """Each row's unit, numbered from 0."""
    if unit not in rows.columns or rows[unit].n_unique() < 2:
        raise InputError(f"{purpose} over {unit}s needs at least two of them.")
    return numbered(rows[unit])


def independent_units(rows: pl.DataFrame) -> Integers:
    names = rows[usual_unit(rows)]
    return numbered(names) if names.n_unique() > 1 else np.arange(rows.height)


def summed_by(names: pl.Series, row_values: Floats) -> dict[str, float]:
    sums = np.bincount(numbered(names), row_values).tolist()
    return dict(zip(names.unique().sort().cast(pl.String), sums, strict=True))


def summed_by_unit(rows: pl.DataFrame, row_values: Floats) -> dict[str, float]:
    names = rows[usual_unit(rows)]
    return summed_by(names if names.n_unique() > 1 else pl.Series(np.arange(rows.height)), row_values)


def folds(rows: pl.DataFrame, unit: str, seed: int) -> Integers:
    """Each row's fold: by the table's `fold` column if it has one, else a random split of the units."""
    if unit == usual_unit(rows) and "fold" in rows.columns and rows["fold"].count():
        return _given_folds(rows, unit)
    units = units_of(rows, unit, "Cross-validation")
    shuffled: Integers = np.random.default_rng(seed).permutation(units.max() + 1)
    return shuffled[units] % FOLDS


def _given_folds(rows: pl.DataFrame, unit: str) -> Integers:
    if rows["fold"].has_nulls():
        without = rows.filter(pl.col("fold").is_null())[unit][0]
        raise InputError(f"{unit.capitalize()} {without} has no fold. Give every row one, or none.")
    if unit == "participant" and len(split := rows.filter(pl.col("fold").n_unique().over(unit) > 1)):
        raise InputError(
            f"Participant {split[unit][0]} is in several folds, and so would help to predict themselves. "
            "Give all of a participant's rows the same fold."
        )
    return units_of(rows, "fold", "Cross-validation")
