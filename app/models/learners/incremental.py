"""The words of a trial compete for each object, by how probable a meaning it already is for them."""

from typing import NamedTuple

from ..driver import CompiledRule, Scene, makes_memory
from ..lane_math import Random, compiled
from ..lanes import LaneArray, Lanes, maximum, vector
from ..learner import Learner, Parameter
from ..schedule import Indices
from ..sparse import sparse_matrix


class Memory(NamedTuple):
    alignment: LaneArray
    word_total: LaneArray
    normaliser: LaneArray  # By position in the trial.
    objects_met: LaneArray


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(sparse_matrix(words, objects), vector(words), vector(words), vector(1))


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    lambda_, beta = params
    memory.objects_met[0] = scene.objects_met
    for i in range(len(scene.words)):
        memory.normaliser[i] = 1.0 / (memory.word_total[scene.words[i]] + lambda_ * beta)
    for shown in scene.objects:
        rivals: Lanes = 0.0
        for i in range(len(scene.words)):
            rivals += (memory.alignment[scene.words[i], shown] + lambda_) * memory.normaliser[i]
        each = 1.0 / rivals
        for i in range(len(scene.words)):
            gain = (memory.alignment[scene.words[i], shown] + lambda_) * memory.normaliser[i] * each
            memory.alignment[scene.words[i], shown] += gain
            memory.word_total[scene.words[i]] += gain


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray
) -> None:
    lambda_, beta = params
    guess = lambda_ * beta / maximum(memory.objects_met[0], len(offered))
    for position in range(len(offered)):
        weights[position] = memory.alignment[word, offered[position]] + guess


LEARNER = Learner(
    name="incremental",
    summary="Aligns each object with the words that most probably mean it, and adds up the alignments.",
    source="Fazly, Alishahi & Stevenson (2010)",
    parameters=(
        Parameter("lambda", 1e-5, 10, 0.16874, "smoothing added to every alignment", "log"),
        Parameter("beta", 1, 10_000, 7.62521, "number of meanings that the learner allows for", "log"),
    ),
    rule=CompiledRule(start, learn, answer),
)
