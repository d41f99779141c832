"""The chosen object gets a share of attention and the others split the rest; each leaves a fading trace.

The paper's model has one word a trial, heard twice. The extension to more is ours: each word of a trial hands
out its own attention, evenly if no choice was made; a new encounter adds to a trace and restarts its fading;
and the traces of several offered objects are recalled as alternatives, scaled down if they exceed certainty.
"""

import math
from typing import NamedTuple

import numpy as np

from ..driver import CompiledRule, Outcome, Scene, makes_memory
from ..lane_math import Random, compiled, exp
from ..lanes import LaneArray, Lanes, matrix, maximum, minimum
from ..learner import Learner, Parameter
from ..schedule import Indices
from ._guesses import count_marked, was_answered


class Memory(NamedTuple):
    attention: LaneArray
    trials_at_last_meeting: Indices
    """Counting that trial, so 0 is never."""


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(matrix(words, objects), np.zeros((words, objects), np.uint32))


@compiled
def _attend(memory: Memory, scene: Scene, word: int, shown: int, share: Lanes) -> None:
    memory.attention[word, shown] += share
    memory.trials_at_last_meeting[word, shown] = scene.number + 1


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    for place in range(len(scene.words)):
        if not was_answered(scene, place):
            for shown in scene.objects:
                _attend(memory, scene, scene.words[place], shown, 1.0 / len(scene.objects))


@compiled
def observe(
    memory: Memory, params: tuple[Lanes, ...], scene: Scene, outcome: Outcome, random: Random
) -> None:
    if scene.is_test:
        return
    offered, kept = len(outcome.offered), count_marked(outcome.kept)
    # What is chosen never gets less than an even share, so `sigma` 0 is the accumulation model.
    favour = maximum(params[0], kept / offered) if kept else 0.0
    for j in range(offered):
        share = favour / kept if outcome.kept[j] else (1.0 - favour) / (offered - kept)
        _attend(memory, scene, outcome.word, outcome.offered[j], share)


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    _, gamma, lambda_ = params
    recalled: Lanes = 0.0
    for j in range(len(offered)):
        weights[j] = 0.0
        met = memory.trials_at_last_meeting[word, offered[j]]
        if met > 0:
            lag = max(scene.number + 1 - met, 1)
            weights[j] = gamma * memory.attention[word, offered[j]] * exp(lambda_ * -math.log(lag))
            recalled += weights[j]
    for j in range(len(offered)):
        weights[j] += (1.0 - minimum(recalled, 1.0)) / len(offered)


LEARNER = Learner(
    name="integrated",
    summary="Remembers the object that it chose best, and the others too; every trace fades with the lag.",
    source="Yurovsky & Frank (2015)",
    parameters=(
        Parameter("sigma", 0, 1, 0.567, "share of attention to the chosen object; at least an even one"),
        Parameter("gamma", 0.01, 10, 1.62, "strength of a fresh trace for each unit of attention", "log"),
        Parameter("lambda", 0, 2, 0.168, "power of the lag by which a trace fades", "near-low"),
    ),
    rule=CompiledRule(start, learn, answer, observe=observe),
)
