"""What the associative family shares: a decaying matrix, with running sums for its entropies."""

from typing import NamedTuple

from ..driver import Scene, makes_memory
from ..lane_math import LN2, compiled, exp, log
from ..lanes import LaneArray, Lanes, matrix, maximum, vector
from ..learner import Parameter
from ..schedule import Indices
from ._decay import decay, unit

FIRST_STRENGTH = 0.01
_FAINTEST = 1e-250


def chi_parameter(default: float) -> Parameter:
    return Parameter("chi", 0.001, 20, default, "strength handed out on each trial", "log")


def lambda_parameter(default: float, cue: str = "uncertain") -> Parameter:
    return Parameter("lambda", 0, 60, default, f"pull of attention to {cue} words and objects", "near-low")


class Margin(NamedTuple):
    """Of the rows or of the columns. `attention` is by position in the trial."""

    total: LaneArray
    x_log_x: LaneArray
    appearances: LaneArray
    attention: LaneArray


class Memory(NamedTuple):
    strength: LaneArray
    x_log_x: LaneArray
    growth: LaneArray
    words: Margin
    objects: Margin
    weights: LaneArray
    picks: LaneArray


@makes_memory
def start(words: int, objects: int) -> Memory:
    rows = Margin(vector(words), vector(words), vector(words), vector(words))
    columns = Margin(vector(objects), vector(objects), vector(objects), vector(objects))
    strength, x_log_x = matrix(words, objects), matrix(words, objects)
    return Memory(strength, x_log_x, vector(1), rows, columns, vector(objects), vector(words))


@compiled
def _add(memory: Memory, word: int, shown: int, gain: Lanes, x_log_x: Lanes) -> None:
    change = x_log_x - memory.x_log_x[word, shown]
    memory.strength[word, shown] += gain
    memory.x_log_x[word, shown] = x_log_x
    memory.words.total[word] += gain
    memory.words.x_log_x[word] += change
    memory.objects.total[shown] += gain
    memory.objects.x_log_x[shown] += change


@compiled
def strengthen(memory: Memory, word: int, shown: int, gain: Lanes) -> None:
    strength = memory.strength[word, shown] + gain
    _add(memory, word, shown, gain, strength * log(strength))


@compiled
def meet(memory: Memory, scene: Scene) -> None:
    """Start each cell whose word and object have now both been met."""
    if scene.words_met == scene.words_before and scene.objects_met == scene.objects_before:
        return
    first = FIRST_STRENGTH * unit(memory)
    x_log_x = first * log(first)
    for word in range(scene.words_met):
        for shown in range(scene.objects_before if word < scene.words_before else 0, scene.objects_met):
            _add(memory, word, shown, first, x_log_x)


@compiled
def forget(memory: Memory, scene: Scene, alpha: Lanes) -> None:
    if not decay(memory, alpha):
        return
    for shown in range(scene.objects_met):
        memory.objects.total[shown] = memory.objects.x_log_x[shown] = 0.0
    for word in range(scene.words_met):
        memory.words.total[word] = memory.words.x_log_x[word] = 0.0
        for shown in range(scene.objects_met):
            left = maximum(memory.strength[word, shown], _FAINTEST)
            memory.strength[word, shown] = memory.x_log_x[word, shown] = 0.0
            strengthen(memory, word, shown, left)


@compiled
def exponentiate(attention: LaneArray, count: int) -> None:
    largest = attention[0]
    for position in range(1, count):
        largest = maximum(largest, attention[position])
    for position in range(count):
        attention[position] = exp(attention[position] - largest)


@compiled
def _attend_to_uncertainty(margin: Margin, present: Indices, lambda_: Lanes) -> None:
    """Attention in proportion to exp(lambda * entropy in bits)."""
    for position in range(len(present)):
        total = maximum(margin.total[present[position]], _FAINTEST)
        entropy = log(total) - margin.x_log_x[present[position]] / total
        margin.attention[position] = lambda_ * (1 / LN2) * entropy
    exponentiate(margin.attention, len(present))


@compiled
def weigh_uncertainty(memory: Memory, scene: Scene, lambda_: Lanes, alpha: Lanes) -> None:
    """A trial up to its gains: meet what is new, set attention by entropy, and decay."""
    meet(memory, scene)
    _attend_to_uncertainty(memory.words, scene.words, lambda_)
    _attend_to_uncertainty(memory.objects, scene.objects, lambda_)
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
