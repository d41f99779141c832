"""Each word holds one guess until it is forgotten or its object is missing."""

from typing import NamedTuple

from ..driver import CompiledRule, Scene, makes_memory
from ..lane_math import Random, compiled, uniform
from ..lanes import LaneArray, Lanes, vector, where
from ..learner import Learner, Parameter
from ..schedule import Indices
from ._guesses import any_of, if_among


class Memory(NamedTuple):
    guess: LaneArray


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(vector(words))


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    forget, replace = params
    for word in scene.words:
        kept = where(uniform(random) < forget, 0.0, if_among(memory.guess[word], scene.objects))
        fresh = where(uniform(random) < replace, any_of(scene.objects, random), 0.0)
        memory.guess[word] = where(kept > 0.0, kept, fresh)


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray
) -> None:
    for position in range(len(offered)):
        weights[position] = where(memory.guess[word] == offered[position] + 1.0, 1.0, 0.0)


LEARNER = Learner(
    name="guess-and-test",
    summary="Keeps one guess a word until it is forgotten or contradicted, then may guess again.",
    source="Medina, Snedeker, Trueswell & Gleitman (2011)",
    parameters=(
        Parameter("forget", 0, 1, 0.008, "probability of forgetting a guess when its word is heard"),
        Parameter("replace", 0, 1, 0.32, "probability that a word without a guess takes one"),
    ),
    rule=CompiledRule(start, learn, answer, simulated=True),
)
