"""A few words at a time are worked on in a buffer, and a clear meaning moves to a lasting lexicon."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..driver import CompiledRule, Outcome, Scene, makes_memory
from ..lane_math import Random, compiled, draw, normal, position_at, uniform
from ..lanes import LaneArray, Lanes, in_any_lane, matrix, maximum, minimum, vector, where
from ..learner import Learner, Parameter
from ..schedule import Indices
from . import _guesses as guesses

RATE = 0.05
RIVAL_WITH_ROOM = RATE * (1 - RATE)
"""What a missing second-best strength counts as while the buffer has room. In a full one it is `RATE`."""
_CLAIMED_BY_LEXICON = 2.0


class Memory(NamedTuple):
    strength: LaneArray
    lexicon: LaneArray
    """1 for each of a word's lasting meanings."""
    meanings: LaneArray
    """How many of those each word has."""
    count: LaneArray
    """For a word in the buffer, 1 more than the times that it was recalled since entering. Otherwise 0."""
    size: LaneArray
    """The buffer's, before rounding."""
    drop_point: LaneArray
    """A uniform number that settles which word is dropped next, so that an answer can foresee it."""
    changed: NDArray[np.bool_]
    """The words whose strengths changed since they were last considered for the lexicon."""
    has_begun: NDArray[np.bool_]
    by_word: LaneArray
    by_position: LaneArray


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(
        strength=matrix(words, objects),
        lexicon=matrix(words, objects),
        meanings=vector(words),
        count=vector(words),
        size=vector(1),
        drop_point=vector(1),
        changed=np.zeros(words, np.bool_),
        has_begun=np.zeros(1, np.bool_),
        by_word=vector(words),
        by_position=vector(objects),
    )


@compiled
def _begin(memory: Memory, params: tuple[Lanes, ...], random: Random) -> None:
    size, size_sd = params
    if not memory.has_begun[0]:
        memory.has_begun[0] = True
        memory.size[0] = size + size_sd * normal(random)


@compiled
def _is_full(memory: Memory) -> Lanes:
    buffered: Lanes = 0.0
    for word in range(len(memory.count)):
        buffered += minimum(memory.count[word], 1.0)
    return (buffered > 0.0) & (buffered + 0.5 > memory.size[0])


@compiled
def _word_to_drop(memory: Memory) -> Lanes:
    """The word that a newcomer would push out, or -1 if there is room."""
    total: Lanes = 0.0
    for word in range(len(memory.count)):
        memory.by_word[word] = where(memory.count[word] > 0.0, 1.0 / memory.count[word], 0.0)
        total += memory.by_word[word]
    drawn = position_at(memory.by_word, len(memory.count), memory.drop_point[0] * total)
    return where(_is_full(memory), drawn, -1.0)


@compiled
def _meanings_among(memory: Memory, word: int, objects: Indices) -> Lanes:
    found: Lanes = 0.0
    for shown in objects:
        found += memory.lexicon[word, shown]
    return found


@compiled
def _mark_least_claimed(memory: Memory, objects: Indices, dropped: Lanes, marks: LaneArray) -> None:
    weakest: Lanes = _CLAIMED_BY_LEXICON
    for j in range(len(objects)):
        claim: Lanes = 0.0
        for word in range(len(memory.count)):
            link = where(dropped == word, 0.0, memory.strength[word, objects[j]])
            claim = maximum(claim, maximum(link, _CLAIMED_BY_LEXICON * memory.lexicon[word, objects[j]]))
        marks[j] = claim
        weakest = minimum(weakest, claim)
    for j in range(len(objects)):
        marks[j] = where(marks[j] == weakest, 1.0, 0.0)


@compiled
def _propose(
    memory: Memory, scene: Scene, word: int, objects: Indices, dropped: Lanes, weights: LaneArray
) -> None:
    """Weigh each present object as the choice for a word that is heard in training."""
    _mark_least_claimed(memory, objects, dropped, weights)
    absent: Lanes = 0.0
    for shown in range(scene.objects_met):
        absent += memory.strength[word, shown]
    recalls_strength = (absent > 0.0) & (memory.meanings[word] == 0.0)
    for shown in objects:
        absent -= memory.strength[word, shown]
    is_settled = _meanings_among(memory, word, objects) > 0.0
    for j in range(len(objects)):
        by_strength = memory.strength[word, objects[j]] + maximum(absent, 0.0) / len(objects)
        recalled = where(recalls_strength, by_strength, 1.0)
        unsettled = where(memory.count[word] > 0.0, recalled, weights[j])
        weights[j] = where(is_settled, memory.lexicon[word, objects[j]], unsettled)


@compiled
def _reinforce(
    memory: Memory, scene: Scene, word: int, objects: Indices, guess: Lanes, dropped: Lanes, random: Random
) -> None:
    """Unless the lexicon has the word's meaning here, the word is in the buffer and its guess gains."""
    is_unsettled = _meanings_among(memory, word, objects) == 0.0
    dropped = where(is_unsettled & (memory.count[word] == 0.0), dropped, -1.0)
    for other in range(len(memory.count)):
        if in_any_lane(dropped == other):
            stays = where(dropped == other, 0.0, 1.0)
            memory.count[other] *= stays
            for shown in range(scene.objects_met):
                memory.strength[other, shown] *= stays
    memory.drop_point[0] = uniform(random)
    memory.count[word] += where(is_unsettled, 1.0, 0.0)
    for shown in objects:
        gain = RATE * (1.0 - memory.strength[word, shown])
        memory.strength[word, shown] += where(is_unsettled & (guess == shown + 1.0), gain, 0.0)
    memory.changed[word] = True


@compiled
def _add_to_lexicon(memory: Memory, scene: Scene) -> None:
    """Each word whose best strength is over twice its second best gains that meaning."""
    missing_rival = where(_is_full(memory), RATE, RIVAL_WITH_ROOM)
    for word in range(len(memory.count)):
        if not memory.changed[word]:
            continue
        best: Lanes = 0.0
        second: Lanes = 0.0
        for shown in range(scene.objects_met):
            second = maximum(second, minimum(best, memory.strength[word, shown]))
            best = maximum(best, memory.strength[word, shown])
        is_clear = best > 2.0 * where(second > 0.0, second, missing_rival)
        memory.changed[word] = in_any_lane(is_clear)
        for shown in range(scene.objects_met if memory.changed[word] else 0):
            moves = where(is_clear & (memory.strength[word, shown] == best), 1.0, 0.0)
            memory.meanings[word] += moves
            memory.lexicon[word, shown] = maximum(memory.lexicon[word, shown], moves)
            memory.strength[word, shown] *= 1.0 - moves


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    _begin(memory, params, random)
    for place in range(len(scene.words)):
        if guesses.was_answered(scene, place):
            continue
        word, dropped = scene.words[place], _word_to_drop(memory)
        _propose(memory, scene, word, scene.objects, dropped, memory.by_position)
        position = draw(memory.by_position, len(scene.objects), random)
        guess: Lanes = 0.0
        for j in range(len(scene.objects)):
            guess = where(position >= j, scene.objects[j] + 1.0, guess)
        _reinforce(memory, scene, word, scene.objects, guess, dropped, random)
    _add_to_lexicon(memory, scene)


@compiled
def observe(
    memory: Memory, params: tuple[Lanes, ...], scene: Scene, outcome: Outcome, random: Random
) -> None:
    if not scene.is_test:
        _begin(memory, params, random)
        guess = guesses.any_kept(outcome, random)
        _reinforce(memory, scene, outcome.word, outcome.offered, guess, _word_to_drop(memory), random)


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    if guesses.asks_for_proposal(scene):
        _propose(memory, scene, word, offered, _word_to_drop(memory), weights)
        return
    is_settled = _meanings_among(memory, word, offered) > 0.0
    for j in range(len(offered)):
        weights[j] = where(is_settled, memory.lexicon[word, offered[j]], memory.strength[word, offered[j]])


LEARNER = Learner(
    name="memory-bound",
    summary="Works on a few words at a time, and moves a meaning that stands out to a lasting lexicon.",
    source="Yue, LaTourrette, Yang & Trueswell (2025)",
    parameters=(
        Parameter("size", 1, 30, 7, "mean number of words that the buffer holds"),
        Parameter("size_sd", 0, 10, 1, "standard deviation of that number between people", "near-low"),
    ),
    rule=CompiledRule(start, learn, answer, simulated=True, observe=observe),
)
