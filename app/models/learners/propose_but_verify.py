"""Each word holds one guess, which it keeps for as long as it is recalled and confirmed."""

from typing import NamedTuple

from ..driver import CompiledRule, Outcome, Scene, makes_memory
from ..lane_math import Random, compiled, position_at, uniform
from ..lanes import WIDTH, LaneArray, Lanes, in_lane, maximum, minimum, vector, where
from ..learner import Learner, Parameter
from ..schedule import Indices
from . import _guesses as guesses
from ._propose_but_verify_filter import FILTER, share_among_unchosen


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
    answered = 0
    for place in range(len(scene.words)):
        if guesses.was_answered(scene, place):
            answered += 1
            continue
        word = scene.words[place]
        present = guesses.if_among(memory.guess[word], scene.objects)
        kept = where(uniform(random) < memory.recall[word], present, 0.0)
        memory.guess[word] = kept
        memory.recall[word] = where(kept > 0.0, memory.recall[word] + boost, recall)  # Past 1 acts as 1.
        wanting += where(kept > 0.0, 0.0, 1.0)
    if answered == len(scene.words):
        return
    free: Lanes = 0.0
    for j in range(len(scene.objects)):
        unheld: Lanes = 1.0
        for word in scene.words:
            unheld = where(memory.guess[word] == scene.objects[j] + 1.0, 0.0, unheld)
        memory.free[j] = unheld
        free += unheld
    # Drawing in turn among the free objects, and a blank for each word too many, is drawing in random order.
    tickets = maximum(free, wanting)
    for place in range(len(scene.words)):
        if guesses.was_answered(scene, place):
            continue
        word = scene.words[place]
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
        memory.free[shown] = 1.0
    for guess in memory.guess:
        for lane in range(WIDTH):
            shown = max(int(in_lane(guess, lane)) - 1, 0)
            memory.free[shown] = where(guess == shown + 1.0, 0.0, memory.free[shown])


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    guess = guesses.if_among(memory.guess[word], offered)
    if guesses.asks_for_proposal(scene):
        recalled = where(guess > 0.0, minimum(memory.recall[word], 1.0), 0.0)
        share_among_unchosen(scene, offered, weights)
        for position in range(len(offered)):
            weights[position] *= 1.0 - recalled
            weights[position] += where(guess == offered[position] + 1.0, recalled, 0.0)
    else:
        for position in range(len(offered)):
            otherwise = where(guess > 0.0, 0.0, memory.free[offered[position]])
            weights[position] = where(guess == offered[position] + 1.0, 1.0, otherwise)


@compiled
def observe(
    memory: Memory, params: tuple[Lanes, ...], scene: Scene, outcome: Outcome, random: Random
) -> None:
    """A choice of the guess confirms it, unless it was forgotten and drawn again. Any other replaces it."""
    if scene.is_test:
        return
    recall, boost = params
    word = outcome.word
    guess = guesses.if_marked(memory.guess[word], outcome.offered, outcome.kept)
    share_among_unchosen(scene, outcome.offered, memory.free)
    recalled = guesses.posterior(
        minimum(memory.recall[word], 1.0),
        guesses.likelihood_of_guess(outcome, guess),
        guesses.likelihood_of_shares(outcome, memory.free),
    )
    confirmed = (guess > 0.0) & (uniform(random) < recalled)
    memory.guess[word] = where(confirmed, guess, guesses.any_kept(outcome, random))
    memory.recall[word] = where(confirmed, memory.recall[word] + boost, recall)


LEARNER = Learner(
    name="propose-but-verify",
    summary="Keeps one guess a word while it is recalled and confirmed, and otherwise guesses afresh.",
    source="Trueswell, Medina, Hafri & Gleitman (2013)",
    parameters=(
        Parameter("recall", 0, 1, 0.146, "probability of recalling a new guess"),
        Parameter("boost", 0, 1, 0.9, "rise in that probability with each confirmation"),
    ),
    rule=CompiledRule(start, learn, answer, before_test, simulated=True, observe=observe, exact=FILTER),
)
