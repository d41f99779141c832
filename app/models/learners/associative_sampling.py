"""`associative`, but each word attends to just one object, drawn by the same weights."""

from typing import NamedTuple

from ..driver import CompiledRule, Outcome, Scene, makes_memory
from ..lane_math import Random, compiled, draw
from ..lanes import LaneArray, Lanes, in_any_lane, maximum, vector, where
from ..learner import Learner
from ..schedule import Indices
from . import _associations as associations
from . import _guesses as guesses
from ._decay import alpha_parameter, unit


class Memory(NamedTuple):
    links: associations.Memory
    trials_begun: LaneArray
    kept: LaneArray
    """By place in the trial: the guess that a response left, which stands in for the sample."""


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(associations.start(words, objects), vector(1), vector(words))


@compiled
def _begin_trial(memory: Memory, params: tuple[Lanes, ...], scene: Scene) -> None:
    """Set attention once a trial, whether a question or the learning comes first."""
    _, lambda_, alpha = params
    if in_any_lane(memory.trials_begun[0] <= scene.number):
        memory.trials_begun[0] = scene.number + 1
        associations.weigh_uncertainty(memory.links, scene, lambda_, alpha)


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    """In training its choice is its sample."""
    samples = guesses.asks_for_proposal(scene)
    if samples:
        _begin_trial(memory, params, scene)
    for j in range(len(offered)):
        attention = memory.links.objects.attention[j] if samples else 1.0
        weights[j] = attention * associations.strength_of(memory.links, word, offered[j])


@compiled
def observe(
    memory: Memory, params: tuple[Lanes, ...], scene: Scene, outcome: Outcome, random: Random
) -> None:
    if not scene.is_test and scene.place < len(scene.words):
        memory.kept[scene.place] = guesses.any_kept(outcome, random)


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    _begin_trial(memory, params, scene)
    links, chi = memory.links, params[0]
    total: Lanes = 0.0
    for i in range(len(scene.words)):
        if guesses.was_answered(scene, i):
            links.picks[i] = -1.0
            for j in range(len(scene.objects)):
                links.picks[i] = where(memory.kept[i] == scene.objects[j] + 1.0, j, links.picks[i])
            memory.kept[i] = 0.0
        else:
            for j in range(len(scene.objects)):
                links.weights[j] = (
                    links.objects.attention[j] * links.strength[scene.words[i], scene.objects[j]]
                )
            links.picks[i] = draw(links.weights, len(scene.objects), random)
        for j in range(len(scene.objects)):
            total += where(links.picks[i] == j, associations.weight(links, scene, i, j, True), 0.0)
    each, budget = 1.0 / maximum(total, 1e-300), chi * unit(links)
    for i in range(len(scene.words)):
        for j in range(len(scene.objects)):
            share = where(links.picks[i] == j, associations.weight(links, scene, i, j, True) * each, 0.0)
            associations.strengthen(links, scene.words[i], scene.objects[j], share * budget)


LEARNER = Learner(
    name="associative-sampling",
    summary="Each word samples one object by familiarity and uncertainty, and only those pairings gain.",
    source="Kachergis & Frank, model comparison",
    parameters=(
        associations.chi_parameter(0.1315),
        associations.lambda_parameter(11.48),
        alpha_parameter(0.9883),
    ),
    rule=CompiledRule(start, learn, answer, simulated=True, observe=observe),
)
