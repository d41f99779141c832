"""What the associative family shares: a decaying matrix, with running sums for its entropies.

A cell starts at a small *first strength* when its word and its object have both been met. Until they share a
trial it is not stored, and is only counted in the sums. Stored strengths grow in place of decay, so its value
is the greater of the first strengths at which its word and its object were met.
"""

import math
from typing import Any, NamedTuple

from ..driver import Scene, makes_memory
from ..lane_math import LN2, compiled, exp, log
from ..lanes import LaneArray, Lanes, maximum, minimum, vector, where
from ..learner import Parameter
from ..schedule import Indices
from ..sparse import sparse_matrix, unfilled, written
from ._decay import decay, unit

FIRST_STRENGTH = 0.01
_FAINTEST = 1e-250
_FADED = 1e-240


def chi_parameter(default: float) -> Parameter:
    return Parameter("chi", 0.001, 20, default, "strength handed out on each trial", "log")


def lambda_parameter(default: float, cue: str = "uncertain") -> Parameter:
    return Parameter("lambda", 0, 60, default, f"pull of attention to {cue} words and objects", "near-low")


class Margin(NamedTuple):
    """Of the rows or of the columns. `attention` is by position in the trial."""

    first: LaneArray
    """0 until it is met."""
    total: LaneArray
    x_log_x: LaneArray
    """Each of these two has a last entry that counts towards all the others."""
    appearances: LaneArray
    attention: LaneArray


class Memory(NamedTuple):
    strength: LaneArray
    x_log_x: LaneArray
    """By position in `strength.cells`."""
    growth: LaneArray
    words: Margin
    objects: Margin
    weights: LaneArray
    picks: LaneArray


@makes_memory
def start(words: int, objects: int) -> Memory:
    rows = Margin(vector(words), vector(words + 1), vector(words + 1), vector(words), vector(words))
    columns = Margin(
        vector(objects), vector(objects + 1), vector(objects + 1), vector(objects), vector(objects)
    )
    strength, x_log_x = sparse_matrix(words, objects), unfilled(words * objects + 1)
    return Memory(strength, x_log_x, vector(1), rows, columns, vector(objects), vector(words))


@compiled
def strength_of(memory: Memory, word: int, shown: int) -> Lanes:
    """Of any cell, stored or not."""
    of_word, of_object = memory.words.first[word], memory.objects.first[shown]
    first = where(minimum(of_word, of_object) > 0.0, maximum(of_word, of_object), 0.0)
    return maximum(memory.strength[word, shown], first)


@compiled
def answer(memory: Memory, params: Any, word: int, offered: Indices, weights: LaneArray) -> None:
    for position in range(len(offered)):
        weights[position] = strength_of(memory, word, offered[position])


@compiled
def strengthen(memory: Memory, word: int, shown: int, gain: Lanes) -> None:
    """A cell of the present trial."""
    cell = memory.strength.positions[word, shown]
    strength = memory.strength.cells[cell] + gain
    x_log_x = strength * log(strength)
    change = x_log_x - memory.x_log_x[cell]
    memory.strength.cells[cell], memory.x_log_x[cell] = strength, x_log_x
    memory.words.total[word] += gain
    memory.words.x_log_x[word] += change
    memory.objects.total[shown] += gain
    memory.objects.x_log_x[shown] += change


@compiled
def meet(memory: Memory, scene: Scene) -> None:
    """Count the cells of new words and objects, and store those of this trial."""
    first = FIRST_STRENGTH * unit(memory)
    for word in range(scene.words_before, scene.words_met):
        _count_new(memory.words, word, memory.objects, scene.objects_before, first)
    for shown in range(scene.objects_before, scene.objects_met):
        _count_new(memory.objects, shown, memory.words, scene.words_met, first)
    for word in scene.words:
        for shown in scene.objects:
            if memory.strength.positions[word, shown] == 0:
                strength = maximum(memory.words.first[word], memory.objects.first[shown])
                memory.strength[word, shown] = strength
                memory.x_log_x[memory.strength.last[0]] = strength * log(strength)


@compiled
def _count_new(margin: Margin, new: int, across: Margin, met_across: int, first: Lanes) -> None:
    """A new row has a cell in every column met so far, and likewise a new column."""
    x_log_x = first * log(first)
    margin.first[new] = first
    margin.total[new] = met_across * first - margin.total[-1]
    margin.x_log_x[new] = met_across * x_log_x - margin.x_log_x[-1]
    across.total[-1] += first
    across.x_log_x[-1] += x_log_x


@compiled
def forget(memory: Memory, scene: Scene, alpha: Lanes) -> None:
    shrink = alpha / unit(memory)
    if not decay(memory, alpha):
        return
    for cell in written(memory.strength):
        left = memory.strength.cells[cell] = maximum(memory.strength.cells[cell], _FAINTEST)
        memory.x_log_x[cell] = left * log(left)
    _rescale(memory.words, scene.words_met, shrink)
    _rescale(memory.objects, scene.objects_met, shrink)


@compiled
def _rescale(margin: Margin, met: int, shrink: Lanes) -> None:
    for at in range(met):
        margin.first[at] = maximum(margin.first[at] * shrink, _FAINTEST)
    for at in range(len(margin.total)):
        margin.x_log_x[at] = shrink * (margin.x_log_x[at] + margin.total[at] * log(shrink))
        margin.total[at] *= shrink


@compiled
def exponentiate(attention: LaneArray, count: int) -> None:
    largest = attention[0]
    for position in range(1, count):
        largest = maximum(largest, attention[position])
    for position in range(count):
        attention[position] = exp(attention[position] - largest)


@compiled
def _attend_to_uncertainty(margin: Margin, present: Indices, met_across: int, lambda_: Lanes) -> None:
    """Attention in proportion to exp(lambda * entropy in bits). What has faded away is wholly uncertain."""
    for position in range(len(present)):
        total = margin.total[present[position]] + margin.total[-1]
        entropy = log(total) - (margin.x_log_x[present[position]] + margin.x_log_x[-1]) / total
        margin.attention[position] = (
            lambda_ * (1 / LN2) * where(total > _FADED, entropy, math.log(met_across))
        )
    exponentiate(margin.attention, len(present))


@compiled
def weigh_uncertainty(memory: Memory, scene: Scene, lambda_: Lanes, alpha: Lanes) -> None:
    """A trial up to its gains: meet what is new, set attention by entropy, and decay."""
    meet(memory, scene)
    _attend_to_uncertainty(memory.words, scene.words, scene.objects_met, lambda_)
    _attend_to_uncertainty(memory.objects, scene.objects, scene.words_met, lambda_)
    forget(memory, scene, alpha)


@compiled
def weight(memory: Memory, scene: Scene, i: int, j: int, familiar: bool) -> Lanes:
    attention = memory.words.attention[i] * memory.objects.attention[j]
    return attention * memory.strength[scene.words[i], scene.objects[j]] if familiar else attention


@compiled
def share_out(memory: Memory, scene: Scene, chi: Lanes, familiar: bool) -> None:
    """Divide chi among the present cells by attention and, if `familiar`, by their strength too."""
    total: Lanes = 0.0
    for i in range(len(scene.words)):
        for j in range(len(scene.objects)):
            total += weight(memory, scene, i, j, familiar)
    each, budget = 1.0 / total, chi * unit(memory)
    for i in range(len(scene.words)):
        for j in range(len(scene.objects)):
            share = weight(memory, scene, i, j, familiar) * each
            strengthen(memory, scene.words[i], scene.objects[j], share * budget)
