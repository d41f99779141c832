"""Each word holds one guess, which it keeps for as long as it is recalled and confirmed."""

from typing import NamedTuple

from daxlab.models.driver import CompiledRule, Scene, makes_memory
from daxlab.models.lane_math import Random, compiled, position_at, uniform
from daxlab.models.lanes import LaneArray, Lanes, maximum, vector, where
from daxlab.models.learner import Learner, Parameter
from daxlab.models.learners._guesses import if_among
from daxlab.models.schedule import Indices


class Memory(NamedTuple):
    guess: LaneArray
    recall: LaneArray
    free: LaneArray  # 1 for an object that no word holds: by position on a trial, by number at test.


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(vector(words), vector(words), vector(objects))


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    recall, boost = params
    wanting: Lanes = 0.0
    for word in scene.words:
        kept = where(uniform(random) < memory.recall[word], if_among(memory.guess[word], scene.objects), 0.0)
        memory.guess[word] = kept
        memory.recall[word] = where(kept > 0.0, memory.recall[word] + boost, recall)  # Past 1 acts as 1.
        wanting += where(kept > 0.0, 0.0, 1.0)
    free: Lanes = 0.0
    for j in range(len(scene.objects)):
        unheld: Lanes = 1.0
        for word in scene.words:
            unheld = where(memory.guess[word] == scene.objects[j] + 1.0, 0.0, unheld)
        memory.free[j] = unheld
        free += unheld
    # Drawing in turn among the free objects, and a blank for each word too many, is drawing in random order.
    tickets = maximum(free, wanting)
    for word in scene.words:
        guess = memory.guess[word]
        drawn = position_at(memory.free, len(scene.objects), uniform(random) * tickets)
        drawn = where(guess > 0.0, -1.0, drawn)
        tickets -= where(guess > 0.0, 0.0, 1.0)
        for j in range(len(scene.objects)):
            guess = where(drawn == j, scene.objects[j] + 1.0, guess)
            memory.free[j] = where(drawn == j, 0.0, memory.free[j])
        memory.guess[word] = guess


@compiled
def before_test(memory: Memory, params: tuple[Lanes, ...]) -> None:
    for shown in range(len(memory.free)):
        unheld: Lanes = 1.0
        for word in range(len(memory.guess)):
            unheld = where(memory.guess[word] == shown + 1.0, 0.0, unheld)
        memory.free[shown] = unheld


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray
) -> None:
    guess = if_among(memory.guess[word], offered)
    for position in range(len(offered)):
        otherwise = where(guess > 0.0, 0.0, memory.free[offered[position]])
        weights[position] = where(guess == offered[position] + 1.0, 1.0, otherwise)


LEARNER = Learner(
    name="propose-but-verify",
    summary="Keeps one guess a word while it is recalled and confirmed, and otherwise guesses afresh.",
    source="Trueswell, Medina, Hafri & Gleitman (2013)",
    parameters=(
        Parameter("recall", 0, 1, 0.146, "probability of recalling a new guess"),
        Parameter("boost", 0, 1, 0.9, "rise in that probability with each confirmation"),
    ),
    rule=CompiledRule(start, learn, answer, before_test, simulated=True),
)
