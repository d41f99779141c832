"""Each word pursues its strongest object, and remembers the ones that it gave up."""

from typing import NamedTuple

from ..driver import CompiledRule, Scene, makes_memory
from ..lane_math import Random, compiled, draw
from ..lanes import LaneArray, Lanes, matrix, maximum, minimum, vector, where
from ..learner import Learner, Parameter
from ._guesses import any_of, if_among


class Memory(NamedTuple):
    strength: LaneArray
    strongest_link: LaneArray  # By position in the trial, as it was before the trial.
    tied: LaneArray


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(matrix(words, objects), vector(objects), vector(objects))


@compiled
def _start_word(memory: Memory, scene: Scene, word: int, gamma: Lanes, random: Random) -> None:
    weakest: Lanes = 2.0
    for j in range(len(scene.objects)):
        weakest = minimum(weakest, memory.strongest_link[j])
    for j in range(len(scene.objects)):
        memory.tied[j] = where(memory.strongest_link[j] == weakest, 1.0, 0.0)
    taken = draw(memory.tied, len(scene.objects), random)
    for j in range(len(scene.objects)):
        memory.strength[word, scene.objects[j]] = where(taken == j, gamma, 0.0)


@compiled
def _pursue(memory: Memory, scene: Scene, word: int, gamma: Lanes, random: Random) -> None:
    strongest: Lanes = 0.0
    for shown in range(scene.objects_before):
        strongest = maximum(strongest, memory.strength[word, shown])
    for shown in range(scene.objects_before):
        memory.tied[shown] = where(memory.strength[word, shown] == strongest, 1.0, 0.0)
    guess = draw(memory.tied, scene.objects_before, random) + 1.0
    confirmed = if_among(guess, scene.objects)
    refuted, rewarded = guess - confirmed, where(confirmed > 0.0, guess, any_of(scene.objects, random))
    for shown in range(scene.objects_before):
        memory.strength[word, shown] *= where(refuted == shown + 1.0, 1.0 - gamma, 1.0)
    for shown in scene.objects:
        gain = gamma * (1.0 - memory.strength[word, shown])
        memory.strength[word, shown] += where(rewarded == shown + 1.0, gain, 0.0)


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    (gamma,) = params
    for j in range(len(scene.objects) if scene.words_met > scene.words_before else 0):
        memory.strongest_link[j] = 0.0
        for word in range(scene.words_before):
            memory.strongest_link[j] = maximum(
                memory.strongest_link[j], memory.strength[word, scene.objects[j]]
            )
    for word in scene.words:
        if word >= scene.words_before:
            _start_word(memory, scene, word, gamma, random)
        else:
            _pursue(memory, scene, word, gamma, random)


LEARNER = Learner(
    name="pursuit",
    summary="Tests only the strongest object of each word, rewarding it if present and weakening it if not.",
    source="Stevens, Gleitman, Trueswell & Yang (2017)",
    parameters=(Parameter("gamma", 0.001, 1, 0.116, "learning rate", "near-low"),),
    rule=CompiledRule(start, learn, simulated=True),
)
