"""A new word names one of the known categories, and examples favour the smallest that holds them all."""

import math
from typing import NamedTuple

import numpy as np

from ..driver import CompiledRule, Scene, makes_memory
from ..lane_math import Random, compiled, exp
from ..lanes import LaneArray, Lanes
from ..learner import Learner, Parameter
from ..scene import is_known, known_size, known_word_count
from ..schedule import Indices


class Memory(NamedTuple):
    examples: Indices
    """1 for each object that was shown with each word in training."""
    example_count: Indices


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(np.zeros((words, objects), np.uint32), np.zeros(words, np.uint32))


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    for word in scene.words:
        for shown in scene.objects:
            if not memory.examples[word, shown]:
                memory.examples[word, shown] = 1
                memory.example_count[word] += 1


@compiled
def _holds_examples(memory: Memory, scene: Scene, category: int, word: int) -> bool:
    for shown in range(scene.objects_met):
        if memory.examples[word, shown] and not is_known(scene, category, shown):
            return False
    return True


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    """Each object's weight is the posterior probability that the word applies to it."""
    sampling, breadth = params
    examples, smallest = memory.example_count[word], 0
    for category in range(known_word_count(scene)):
        size = known_size(scene, category)
        if size and (size < smallest or not smallest) and _holds_examples(memory, scene, category, word):
            smallest = size
    for j in range(len(offered)):
        weights[j] = 0.0 if smallest else memory.examples[word, offered[j]]
    for category in range(known_word_count(scene)):
        size = known_size(scene, category)
        if size and _holds_examples(memory, scene, category, word):
            posterior = exp((breadth - sampling * examples) * math.log(size / smallest))
            for j in range(len(offered)):
                if is_known(scene, category, offered[j]):
                    weights[j] += posterior


LEARNER = Learner(
    name="size-principle",
    summary="Takes a word for a known category, and for a small one the more examples fit in it.",
    source="Xu & Tenenbaum (2007)",
    parameters=(
        Parameter("sampling", 0, 3, 1, "weight of a category's size for each example; 0 is weak sampling"),
        Parameter("breadth", -3, 5, 0, "power of a category's size in its prior"),
    ),
    rule=CompiledRule(start, learn, answer),
)
