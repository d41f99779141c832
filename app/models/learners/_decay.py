"""Decay without touching the matrix: gains grow by 1 / alpha a trial instead, and only ratios matter."""

from typing import Any, NamedTuple

from ..driver import makes_memory
from ..lane_math import compiled
from ..lanes import LaneArray, Lanes, in_any_lane, maximum, vector
from ..learner import Parameter
from ..sparse import sparse_matrix, written


class Fading(NamedTuple):
    """The least memory that can decay."""

    strength: LaneArray
    growth: LaneArray


@makes_memory
def start(words: int, objects: int) -> Fading:
    return Fading(sparse_matrix(words, objects), vector(1))


def alpha_parameter(default: float) -> Parameter:
    return Parameter("alpha", 0.5, 1, default, "share of every strength that survives a trial", "near-high")


@compiled
def unit(memory: Any) -> Lanes:
    """What a strength of 1 is stored as just now."""
    return maximum(memory.growth[0], 1.0)


@compiled
def decay(memory: Any, alpha: Lanes) -> bool:
    """Let one trial pass. Says whether the matrix had to be rescaled to keep it finite, which is rare."""
    growth = unit(memory) / alpha
    memory.growth[0] = growth
    if not in_any_lane(growth > 1e200):
        return False
    shrink = 1.0 / growth
    for cell in written(memory.strength):
        memory.strength.cells[cell] *= shrink
    memory.growth[0] = 1.0
    return True
