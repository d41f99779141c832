"""A matrix of lanes that stores only the cells that have been written, side by side.

Of a large vocabulary's cells, few ever meet on a trial. Stored in rows, they would lie a page apart, and
clearing the rest would take far longer than learning does.
"""

# Numba's extension API has no type annotations.
# mypy: allow-untyped-decorators

import operator
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload, register_jitable

from .lane_math import STEP_OPTIONS, compiled
from .lanes import WIDTH, LaneArray, Lanes, as_lanes
from .schedule import Indices


class _Sparse(NamedTuple):
    positions: Indices
    """By row and column: the cell's position in `cells`. Unwritten ones share position 0, which holds 0."""
    cells: LaneArray
    last: Indices
    """One entry: the last position in use."""


@register_jitable
def unfilled(length: int) -> LaneArray:
    """Lanes that hold anything until they are written. The system finds memory only for those that are."""
    return as_lanes(np.empty(length * WIDTH), (length,))


@register_jitable
def sparse_matrix(rows: int, columns: int) -> LaneArray:
    """Zeros, read and written as `[row, column]`. It suits a rule that touches only each trial's cells."""
    cells = unfilled(rows * columns + 1)
    cells[0] = 0.0
    return _Sparse(np.zeros((rows, columns), np.uint32), cells, np.zeros(1, np.uint32))


@compiled
def written(matrix: LaneArray) -> range:
    """The positions in `matrix.cells` that are in use."""
    return range(1, matrix.last[0] + 1)


def _is_sparse(kind: Any) -> bool:
    return getattr(kind, "instance_class", None) is _Sparse


@overload(operator.getitem, jit_options=STEP_OPTIONS)
def _get(matrix: Any, place: Any) -> Any:
    def get(matrix: Any, place: Any) -> Lanes:
        return matrix.cells[matrix.positions[place]]

    return get if _is_sparse(matrix) else None


@overload(operator.setitem, jit_options=STEP_OPTIONS)
def _set(matrix: Any, place: Any, value: Any) -> Any:
    def put(matrix: Any, place: Any, value: Any) -> None:
        if matrix.positions[place] == 0:
            matrix.last[0] += 1
            matrix.positions[place] = matrix.last[0]
        matrix.cells[matrix.positions[place]] = value

    return put if _is_sparse(matrix) else None
