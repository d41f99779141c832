"""Each word holds one guess until it is forgotten or its object is missing."""

from typing import NamedTuple

from ..driver import CompiledRule, Outcome, Scene, makes_memory
from ..lane_math import Random, compiled, uniform
from ..lanes import LaneArray, Lanes, vector, where
from ..learner import Learner, Parameter
from ..schedule import Indices
from . import _guesses as guesses
from ._guess_and_test_filter import FILTER


class Memory(NamedTuple):
    guess: LaneArray


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(vector(words))


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    forget, replace = params
    for place in range(len(scene.words)):
        if guesses.was_answered(scene, place):
            continue
        word = scene.words[place]
        kept = where(uniform(random) < forget, 0.0, guesses.if_among(memory.guess[word], scene.objects))
        fresh = where(uniform(random) < replace, guesses.any_of(scene.objects, random), 0.0)
        memory.guess[word] = where(kept > 0.0, kept, fresh)


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    forget = params[0] if guesses.asks_for_proposal(scene) else 0.0
    for position in range(len(offered)):
        is_guess = memory.guess[word] == offered[position] + 1.0
        weights[position] = where(is_guess, 1.0 - forget, 0.0) + forget / len(offered)


@compiled
def observe(
    memory: Memory, params: tuple[Lanes, ...], scene: Scene, outcome: Outcome, random: Random
) -> None:
    if scene.is_test:
        return
    forget, replace = params
    guess = guesses.if_marked(memory.guess[outcome.word], outcome.offered, outcome.kept)
    remembered = guesses.posterior(
        1.0 - forget, guesses.likelihood_of_guess(outcome, guess), guesses.likelihood_of_any(outcome)
    )
    kept = where(uniform(random) < remembered, guess, 0.0)
    fresh = where(uniform(random) < replace, guesses.any_kept(outcome, random), 0.0)
    memory.guess[outcome.word] = where(kept > 0.0, kept, fresh)


LEARNER = Learner(
    name="guess-and-test",
    summary="Keeps one guess a word until it is forgotten or contradicted, then may guess again.",
    source="Medina, Snedeker, Trueswell & Gleitman (2011)",
    parameters=(
        Parameter("forget", 0, 1, 0.008, "probability of forgetting a guess when its word is heard"),
        Parameter("replace", 0, 1, 0.32, "probability that a word without a guess takes one"),
    ),
    rule=CompiledRule(start, learn, answer, simulated=True, observe=observe, exact=FILTER),
)
