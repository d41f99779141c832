"""The forward algorithm for `guess-and-test`, whose words are always independent of one another."""

from typing import NamedTuple

from ...episodes import Episode
from ..driver import CompiledRule, ExactFilter, Outcome, Scene, makes_memory
from ..lane_math import Random, compiled
from ..lanes import LaneArray, Lanes, matrix, maximum, vector, where
from ..schedule import Indices
from . import _guesses as guesses


class Memory(NamedTuple):
    held: LaneArray
    """The probability that each word's guess is each object. What is left is that it has none."""
    by_position: LaneArray


@makes_memory
def start(words: int, objects: int) -> Memory:
    return Memory(matrix(words, objects), vector(objects))


@compiled
def _replace_guesses(memory: Memory, word: int, objects: Indices, objects_met: int) -> None:
    """The word's guess is now one of these objects, with the probabilities in `by_position`, or none."""
    for shown in range(objects_met):
        memory.held[word, shown] = 0.0
    for j in range(len(objects)):
        memory.held[word, objects[j]] = memory.by_position[j]


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    forget, replace = params
    for place in range(len(scene.words)):
        if guesses.was_answered(scene, place):
            continue
        word = scene.words[place]
        lost: Lanes = 1.0
        for j in range(len(scene.objects)):
            memory.by_position[j] = (1.0 - forget) * memory.held[word, scene.objects[j]]
            lost -= memory.by_position[j]
        for j in range(len(scene.objects)):
            memory.by_position[j] += maximum(lost, 0.0) * replace / len(scene.objects)
        _replace_guesses(memory, word, scene.objects, scene.objects_met)


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    remembered = 1.0 - params[0] if guesses.asks_for_proposal(scene) else 1.0
    guessing: Lanes = 1.0
    for j in range(len(offered)):
        weights[j] = remembered * memory.held[word, offered[j]]
        guessing -= weights[j]
    for j in range(len(offered)):
        weights[j] += maximum(guessing, 0.0) / len(offered)


@compiled
def observe(
    memory: Memory, params: tuple[Lanes, ...], scene: Scene, outcome: Outcome, random: Random
) -> None:
    forget, replace = params
    word, offered = outcome.word, outcome.offered
    evidence = guesses.likelihood_of_shares(outcome, outcome.probabilities)
    remembered = 1.0 if scene.is_test else 1.0 - forget
    for j in range(len(offered)):  # The probability that it answered with each guess.
        update = guesses.likelihood_of_guess(outcome, offered[j] + 1.0) / evidence
        memory.by_position[j] = (
            remembered * memory.held[word, offered[j]] * where(evidence > 0.0, update, 1.0)
        )
    if scene.is_test:
        update = where(evidence > 0.0, guesses.likelihood_of_any(outcome) / evidence, 1.0)
        for shown in range(scene.objects_met):
            memory.held[word, shown] *= update
        for j in range(len(offered)):
            memory.held[word, offered[j]] = memory.by_position[j]
        return
    lost: Lanes = 1.0
    for j in range(len(offered)):
        memory.by_position[j] *= outcome.kept[j]
        lost -= memory.by_position[j]
    fresh = maximum(lost, 0.0) * replace / max(guesses.count_marked(outcome.kept), 1)
    for j in range(len(offered)):
        memory.by_position[j] += fresh * outcome.kept[j]
    _replace_guesses(memory, word, offered, scene.objects_met)


def exact_questions(episode: Episode) -> int:
    count = 0
    for trial, question in episode.questions():
        if not guesses.is_about_one_word(trial, question):
            break
        count += 1
    return count


FILTER = ExactFilter(CompiledRule(start, learn, answer, observe=observe), exact_questions)
