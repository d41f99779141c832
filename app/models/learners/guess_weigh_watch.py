"""A crowd of three kinds of people, who differ in how they commit to a meaning. See docs/predictor.md.

A commitment is kept as the probability that a person holds it, so nothing is simulated.
"""

import math
from typing import NamedTuple

import numpy as np

from ..driver import CompiledRule, Scene, makes_memory
from ..lane_math import Random, compiled, exp, log
from ..lanes import LaneArray, Lanes, matrix, maximum, vector
from ..learner import Learner, Parameter
from ..schedule import Indices
from ._associations import exponentiate

EXCLUSION = 0.9999  # Short of 1, so that there is still a choice when every object is taken.
USUAL_OBJECTS = 18


class Counts(NamedTuple):
    """What everyone has met. `latest` lists, `latest_size` long, the objects on a word's last trial."""

    heard: Indices
    seen: Indices
    together: Indices
    latest: Indices
    latest_size: Indices
    on_screen: Indices


class Commitments(NamedTuple):
    """Of one kind of people. `log_free` sums `log_unheld` over words, and `free` is its exponential."""

    held: LaneArray
    log_unheld: LaneArray
    log_free: LaneArray
    free: LaneArray


class Memory(NamedTuple):
    counts: Counts
    guessers: Commitments
    weighers: Commitments
    by_position: LaneArray
    appeal: LaneArray


@makes_memory
def start(words: int, objects: int) -> Memory:
    counts = Counts(
        np.zeros(words, np.uint32),
        np.zeros(objects, np.uint32),
        np.zeros((words, objects), np.uint32),
        np.zeros((words, objects), np.uint32),
        np.zeros(words, np.uint32),
        np.zeros(objects, np.uint32),
    )
    guessers = Commitments(matrix(words, objects), matrix(words, objects), vector(objects), vector(objects))
    weighers = Commitments(matrix(words, objects), matrix(words, objects), vector(objects), vector(objects))
    return Memory(counts, guessers, weighers, vector(objects), vector(objects))


@compiled
def _hold(people: Commitments, word: int, shown: int, held: Lanes, log_unheld: Lanes) -> None:
    people.log_free[shown] += log_unheld - people.log_unheld[word, shown]
    people.held[word, shown], people.log_unheld[word, shown] = held, log_unheld


@compiled
def _count_and_refute(memory: Memory, scene: Scene) -> None:
    """A word can only be committed to an object of its last trial, so no whole row is ever read."""
    counts = memory.counts
    for shown in scene.objects:
        counts.seen[shown] += 1
        counts.on_screen[shown] = 1
    for word in scene.words:
        counts.heard[word] += 1
        for position in range(counts.latest_size[word]):
            shown = counts.latest[word, position]
            if not counts.on_screen[shown]:
                _hold(memory.guessers, word, shown, 0.0, 0.0)
                _hold(memory.weighers, word, shown, 0.0, 0.0)
        counts.latest_size[word] = len(scene.objects)
        for position in range(len(scene.objects)):
            counts.latest[word, position] = scene.objects[position]
            counts.together[word, scene.objects[position]] += 1
    for shown in scene.objects:
        counts.on_screen[shown] = 0


@compiled
def _either(counts: Counts, word: int, shown: int) -> float:
    """The trials that had the word, the object or both."""
    return float(counts.heard[word]) + float(counts.seen[shown]) - float(counts.together[word, shown])


@compiled
def _commit(
    memory: Memory,
    people: Commitments,
    scene: Scene,
    eagerness: Lanes,
    mismatch: Lanes,
    clarity: Lanes,
    foothold: Lanes,
) -> None:
    counts, log_free, appeal, size = memory.counts, memory.by_position, memory.appeal, len(scene.objects)
    taken: Lanes = 0.0
    for j in range(size):  # Copied, so that all the words of a trial choose at once.
        log_free[j] = people.log_free[scene.objects[j]]
        taken += 1.0 - exp(log_free[j])
    for word in scene.words:
        undecided: Lanes = 1.0
        for j in range(size):
            shown = scene.objects[j]
            apart = _either(counts, word, shown) - float(counts.together[word, shown])
            appeal[j] = log_free[j] - people.log_unheld[word, shown] - mismatch * apart
            undecided -= people.held[word, shown]
        exponentiate(appeal, size)
        total: Lanes = 0.0
        squares: Lanes = 0.0
        for j in range(size):
            total += appeal[j]
            squares += appeal[j] * appeal[j]
        log_odds = eagerness + clarity * (squares / (total * total) - 0.5) + foothold * taken * (1 / size)
        each = maximum(undecided, 0.0) / ((1.0 + exp(0.0 - log_odds)) * total)
        for j in range(size):
            held = people.held[word, scene.objects[j]] + each * appeal[j]
            _hold(people, word, scene.objects[j], held, log(1.0 - EXCLUSION * held))


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    guess, weigh, mismatch, clarity, foothold, crowding, load, _, _ = params
    if len(scene.words) == 0:
        return
    _count_and_refute(memory, scene)
    burden = crowding * math.log(len(scene.words)) + load * math.log(scene.objects_met / USUAL_OBJECTS)
    _commit(memory, memory.guessers, scene, guess - burden, 0.0, clarity, foothold)
    _commit(memory, memory.weighers, scene, weigh - burden, mismatch, clarity, foothold)


@compiled
def before_test(memory: Memory, params: tuple[Lanes, ...]) -> None:
    for shown in range(len(memory.appeal)):
        memory.guessers.free[shown] = exp(memory.guessers.log_free[shown])
        memory.weighers.free[shown] = exp(memory.weighers.log_free[shown])


@compiled
def _add_answers(
    memory: Memory, people: Commitments, word: int, offered: Indices, weights: LaneArray
) -> None:
    """The commitment if it is offered, or else a familiar object that no other word holds."""
    familiar, appeal = memory.by_position, memory.appeal
    total: Lanes = 0.0
    undecided: Lanes = 1.0
    for j in range(len(offered)):
        held = people.held[word, offered[j]]
        appeal[j] = familiar[j] * people.free[offered[j]] / (1.0 - EXCLUSION * held)
        total += appeal[j]
        undecided -= held
    each = maximum(undecided, 0.0) / total
    for j in range(len(offered)):
        weights[j] += people.held[word, offered[j]] + each * appeal[j]


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray
) -> None:
    overlap, repetition = params[7], params[8]
    counts, familiar = memory.counts, memory.by_position
    for j in range(len(offered)):
        together = float(counts.together[word, offered[j]])
        share = together / max(_either(counts, word, offered[j]), 1.0)
        familiar[j] = overlap * share + repetition * together
    exponentiate(familiar, len(offered))
    total: Lanes = 0.0
    for j in range(len(offered)):
        total += familiar[j]
    each = 1.0 / total
    for j in range(len(offered)):  # The watchers have nothing else to go on.
        weights[j] = familiar[j] * each
    _add_answers(memory, memory.guessers, word, offered, weights)
    _add_answers(memory, memory.weighers, word, offered, weights)


LEARNER = Learner(
    name="guess-weigh-watch",
    summary="A third of people guess at meanings, a third weigh the evidence first, and a third only watch.",
    source="daxlab",
    parameters=(
        Parameter("guess", -8, 4, -2.239, "log odds that a guesser commits to a meaning"),
        Parameter("weigh", -10, 2, -5.061, "log odds that a weigher commits to a meaning"),
        Parameter(
            "mismatch", 0, 3, 0.353, "a weigher's doubt for each trial with word or object alone", "near-low"
        ),
        Parameter("clarity", 0, 12, 5.616, "rise in the log odds when one candidate stands out"),
        Parameter("foothold", 0, 30, 16.95, "rise in the log odds when the objects shown have names"),
        Parameter("crowding", 0, 3, 0.345, "fall in the log odds with the words on a trial", "near-low"),
        Parameter("load", 0, 4, 1.749, "fall in the log odds with the objects met so far"),
        Parameter("overlap", 0, 6, 1.666, "pull at test of the share of trials spent together"),
        Parameter("repetition", 0, 1, 0.045, "pull at test of each trial spent together", "near-low"),
    ),
    rule=CompiledRule(start, learn, answer, before_test),
)
