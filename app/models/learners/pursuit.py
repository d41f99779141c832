"""Each word pursues its strongest object, and remembers the ones that it gave up."""

from typing import NamedTuple

from ..driver import CompiledRule, Outcome, Scene, by_strength, makes_memory
from ..lane_math import Random, compiled, draw
from ..lanes import LaneArray, Lanes, in_any_lane, matrix, maximum, minimum, vector, where
from ..learner import Learner, Parameter
from ..schedule import Indices
from . import _guesses as guesses


class Memory(NamedTuple):
    strength: LaneArray
    strongest_link: LaneArray  # By position in the trial.
    tied: LaneArray


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(matrix(words, objects), vector(objects), vector(objects))


@compiled
def _find_strongest_links(memory: Memory, objects: Indices, words: int) -> None:
    for j in range(len(objects)):
        memory.strongest_link[j] = 0.0
        for word in range(words):
            memory.strongest_link[j] = maximum(memory.strongest_link[j], memory.strength[word, objects[j]])


@compiled
def _mark_least_claimed(memory: Memory, count: int, marks: LaneArray) -> None:
    weakest: Lanes = 2.0
    for j in range(count):
        weakest = minimum(weakest, memory.strongest_link[j])
    for j in range(count):
        marks[j] = where(memory.strongest_link[j] == weakest, 1.0, 0.0)


@compiled
def _mark_strongest(memory: Memory, word: int, objects: int) -> tuple[Lanes, Lanes]:
    """Leaves 1 in `tied` for each of the word's strongest objects. Returns their strength and number."""
    strongest: Lanes = 0.0
    for shown in range(objects):
        strongest = maximum(strongest, memory.strength[word, shown])
    ties: Lanes = 0.0
    for shown in range(objects):
        memory.tied[shown] = where(memory.strength[word, shown] == strongest, 1.0, 0.0)
        ties += memory.tied[shown]
    return strongest, ties


@compiled
def _reward(memory: Memory, word: int, objects: Indices, rewarded: Lanes, gamma: Lanes) -> None:
    for shown in objects:
        gain = gamma * (1.0 - memory.strength[word, shown])
        memory.strength[word, shown] += where(rewarded == shown + 1.0, gain, 0.0)


@compiled
def _weaken(memory: Memory, word: int, objects: int, refuted: Lanes, gamma: Lanes) -> None:
    for shown in range(objects):
        memory.strength[word, shown] *= where(refuted == shown + 1.0, 1.0 - gamma, 1.0)


@compiled
def _start_word(memory: Memory, scene: Scene, word: int, gamma: Lanes, random: Random) -> None:
    _mark_least_claimed(memory, len(scene.objects), memory.tied)
    taken = draw(memory.tied, len(scene.objects), random)
    for j in range(len(scene.objects)):
        memory.strength[word, scene.objects[j]] = where(taken == j, gamma, 0.0)


@compiled
def _pursue(memory: Memory, scene: Scene, word: int, gamma: Lanes, random: Random) -> None:
    _mark_strongest(memory, word, scene.objects_before)
    guess = draw(memory.tied, scene.objects_before, random) + 1.0
    confirmed = guesses.if_among(guess, scene.objects)
    rewarded = where(confirmed > 0.0, guess, guesses.any_of(scene.objects, random))
    _weaken(memory, word, scene.objects_before, guess - confirmed, gamma)
    _reward(memory, word, scene.objects, rewarded, gamma)


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    (gamma,) = params
    if scene.words_met > scene.words_before:
        _find_strongest_links(memory, scene.objects, scene.words_before)
    for place in range(len(scene.words)):
        word = scene.words[place]
        if guesses.was_answered(scene, place):
            continue
        if word >= scene.words_before:
            _start_word(memory, scene, word, gamma, random)
        else:
            _pursue(memory, scene, word, gamma, random)


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    """In training its choice is the object that it would reward."""
    if not guesses.asks_for_proposal(scene):
        by_strength(memory, params, word, offered, weights)
        return
    _find_strongest_links(memory, offered, scene.words_met)
    _mark_least_claimed(memory, len(offered), weights)
    strongest, absent = _mark_strongest(memory, word, scene.objects_met)
    for shown in offered:
        absent -= memory.tied[shown]
    for j in range(len(offered)):
        weights[j] = where(strongest > 0.0, memory.tied[offered[j]] + absent / len(offered), weights[j])


@compiled
def observe(
    memory: Memory, params: tuple[Lanes, ...], scene: Scene, outcome: Outcome, random: Random
) -> None:
    """The object that the person is left with gains. The strongest one shrinks, unless it is that one."""
    if scene.is_test:
        return
    (gamma,) = params
    strongest, ties = _mark_strongest(memory, outcome.word, scene.objects_met)
    guess: Lanes = 0.0
    if in_any_lane((strongest > 0.0) & (ties > 1.0)):
        _weigh_ties_by_response(memory, outcome, scene.objects_met)
        guess = draw(memory.tied, scene.objects_met, random) + 1.0
    else:
        for shown in range(scene.objects_met):
            guess += memory.tied[shown] * (shown + 1.0)
    confirmed = guesses.if_marked(guess, outcome.offered, outcome.kept)
    rewarded = where((confirmed > 0.0) & (strongest > 0.0), guess, guesses.any_kept(outcome, random))
    _weaken(memory, outcome.word, scene.objects_met, guess - confirmed, gamma)
    _reward(memory, outcome.word, outcome.offered, rewarded, gamma)


@compiled
def _weigh_ties_by_response(memory: Memory, outcome: Outcome, objects: int) -> None:
    """Which of its strongest objects the word pursued, given what the person chose."""
    if_absent = guesses.likelihood_of_any(outcome)
    for shown in range(objects):
        memory.tied[shown] *= if_absent
    for shown in outcome.offered:
        memory.tied[shown] *= guesses.likelihood_of_guess(outcome, shown + 1.0) / if_absent


LEARNER = Learner(
    name="pursuit",
    summary="Tests only the strongest object of each word, rewarding it if present and weakening it if not.",
    source="Stevens, Gleitman, Trueswell & Yang (2017)",
    parameters=(Parameter("gamma", 0.001, 1, 0.116, "learning rate", "near-low"),),
    rule=CompiledRule(start, learn, answer, simulated=True, observe=observe),
)
