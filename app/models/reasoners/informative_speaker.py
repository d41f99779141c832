"""The informative speaker in a reference game, as speaker and as listener.

`models.informative_speaker` has the same model for one scene, and for a new word's meaning.
"""

import math
from typing import NamedTuple

from ..driver import CompiledRule, Scene, makes_memory
from ..informative_speaker import EXPONENT, NAME
from ..lane_math import Random, compiled, exp
from ..lanes import LaneArray, Lanes, maximum, vector
from ..learner import Learner, Parameter
from ..scene import is_known, known_size, known_word_count
from ..schedule import Indices


class Memory(NamedTuple):
    informativeness: LaneArray
    """Of each known word, among the objects of the present trial."""


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(vector(words))


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    """Each game stands alone."""


@compiled
def _extension(scene: Scene, word: int, objects: Indices) -> int:
    count = 0
    for shown in objects:
        if is_known(scene, word, shown):
            count += 1
    return count


@compiled
def _informativeness(scene: Scene, word: int, objects: Indices, exponent: Lanes) -> Lanes:
    return exp(exponent * -math.log(max(_extension(scene, word, objects), 1)))


@compiled
def name(memory: Memory, params: tuple[Lanes, ...], word: int, shown: int, scene: Scene) -> Lanes:
    """The speaker: a word that is true of the object, and of few others."""
    return _informativeness(scene, word, scene.objects, params[0]) if is_known(scene, word, shown) else 0.0


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    """The listener: the prior, times the probability that the speaker says this word if it is known."""
    exponent, salience = params
    for known in range(known_word_count(scene)):
        memory.informativeness[known] = _informativeness(scene, known, offered, exponent)
    for j in range(len(offered)):
        of_all_words: Lanes = 0.0
        rarity = 0.0
        for known in range(known_word_count(scene)):
            if is_known(scene, known, offered[j]):
                of_all_words += memory.informativeness[known]
                rarity += 1 / _extension(scene, known, offered)
        weights[j] = exp(salience * rarity)
        if is_known(scene, word, offered[j]):
            weights[j] *= memory.informativeness[word] / maximum(of_all_words, 1e-300)
        elif known_size(scene, word):
            weights[j] = 0.0


LEARNER = Learner(
    name=NAME,
    summary="Says the word that picks out fewest objects, and listens as if others did.",
    source="Frank & Goodman (2012, 2014)",
    parameters=(
        EXPONENT,
        Parameter("salience", -5, 5, 0, "rise in an object's log prior for each feature that is its alone"),
    ),
    rule=CompiledRule(start, learn, answer, name=name, uses_known=True),
)
