"""The forward algorithm for `propose-but-verify`, for as long as its words are independent of one another.

A word's state is its guess and the probability of recalling it. The filter lists the states that each word
could be in, with their probabilities.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ...episodes import Episode, Question, Trial
from ..driver import CompiledRule, ExactFilter, Outcome, Scene, makes_memory
from ..lane_math import Random, compiled
from ..lanes import WIDTH, LaneArray, Lanes, as_lanes, maximum, minimum, vector, where
from ..outcomes import outcome_of
from ..schedule import Indices
from ..trial_loop import normalise
from . import _guesses as guesses

MOST_STATES = 256


class Memory(NamedTuple):
    states: Indices
    """How many each word has. The next three are by word and state."""
    guess: Indices
    recall: LaneArray
    probability: LaneArray
    shares: LaneArray
    """Of the offered objects, when no guess is recalled."""


@makes_memory
def start(words: int, objects: int) -> Memory:
    shape = (words, MOST_STATES)  # Left unfilled, since few are ever used.
    return Memory(
        states=np.zeros(words, np.uint32),
        guess=np.empty(shape, np.uint32),
        recall=as_lanes(np.empty(words * MOST_STATES * WIDTH), shape),
        probability=as_lanes(np.empty(words * MOST_STATES * WIDTH), shape),
        shares=vector(objects),
    )


@compiled
def share_among_unchosen(scene: Scene, offered: Indices, shares: LaneArray) -> None:
    """A new proposal avoids what was chosen for the trial's other words, if that leaves anything."""
    for j in range(len(offered)):
        shares[j] = 1.0
        for place in range(len(scene.words)):
            if place != scene.place and scene.chosen[place] == offered[j]:
                shares[j] = 0.0
    normalise(shares, len(offered))


@compiled
def _share_among_unheld(memory: Memory, word: int, offered: Indices) -> None:
    """At test it avoids other words' guesses. Any that could be offered is certain, or this is not exact."""
    for j in range(len(offered)):
        memory.shares[j] = 1.0
    for other in range(len(memory.states)):
        if other != word and memory.states[other]:
            position = _position_of(memory.guess[other, 0], offered)
            if position >= 0:
                memory.shares[position] = 0.0
    normalise(memory.shares, len(offered))


@compiled
def _position_of(shown: int, objects: Indices) -> int:
    for position in range(len(objects)):
        if objects[position] == shown:
            return position
    return -1


@compiled
def _add_state(memory: Memory, word: int, guess: int, recall: Lanes, probability: Lanes) -> None:
    state = memory.states[word]
    if state < MOST_STATES:  # By then, the particle filter has taken over.
        memory.guess[word, state] = guess
        memory.recall[word, state] = minimum(recall, 1.0)
        memory.probability[word, state] = probability
        memory.states[word] += 1


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    recall, boost = params
    if len(scene.words) != 1 or guesses.was_answered(scene, 0):
        return
    word = scene.words[0]
    count, memory.states[word] = memory.states[word], 0
    afresh: Lanes = 1.0
    for state in range(count):
        if _position_of(memory.guess[word, state], scene.objects) >= 0:
            confirmed = memory.probability[word, state] * memory.recall[word, state]
            _add_state(memory, word, memory.guess[word, state], memory.recall[word, state] + boost, confirmed)
            afresh -= confirmed
    for shown in scene.objects:
        _add_state(memory, word, shown, recall, maximum(afresh, 0.0) / len(scene.objects))


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    if scene.is_test:
        _share_among_unheld(memory, word, offered)
    else:
        share_among_unchosen(scene, offered, memory.shares)
    for j in range(len(offered)):
        weights[j] = 0.0
    afresh: Lanes = 1.0
    for state in range(memory.states[word]):
        position = _position_of(memory.guess[word, state], offered)
        if position >= 0:
            given = memory.probability[word, state] * (1.0 if scene.is_test else memory.recall[word, state])
            weights[position] += given
            afresh -= given
    for j in range(len(offered)):
        weights[j] += maximum(afresh, 0.0) * memory.shares[j]


@compiled
def observe(
    memory: Memory, params: tuple[Lanes, ...], scene: Scene, outcome: Outcome, random: Random
) -> None:
    recall, boost = params
    word, offered = outcome.word, outcome.offered
    evidence = guesses.likelihood_of_shares(outcome, outcome.probabilities)
    count = memory.states[word]
    if not scene.is_test:
        memory.states[word] = 0
    afresh: Lanes = 1.0
    for state in range(count):
        guess = memory.guess[word, state]
        position = _position_of(guess, offered)
        if position >= 0:
            likelihood = guesses.likelihood_of_guess(outcome, guess + 1.0)
        else:
            likelihood = guesses.likelihood_of_shares(outcome, memory.shares)
        posterior = memory.probability[word, state] * where(evidence > 0.0, likelihood / evidence, 1.0)
        if scene.is_test:
            memory.probability[word, state] = posterior
        elif position >= 0 and outcome.kept[position]:
            confirmed = posterior * memory.recall[word, state]
            _add_state(memory, word, guess, memory.recall[word, state] + boost, confirmed)
            afresh -= confirmed
    for j in range(len(offered)):
        if outcome.kept[j] and not scene.is_test:
            _add_state(
                memory, word, offered[j], recall, maximum(afresh, 0.0) / guesses.count_marked(outcome.kept)
            )


def exact_questions(episode: Episode) -> int:
    """Words depend on one another once several are learned on a trial without a response, or once a test
    offers an object that another word may or may not hold."""
    states: dict[int, Counter[int]] = {}
    count = 0
    for trial in episode.trials:
        unanswered = set(trial.words)
        for question in trial.questions:
            if not guesses.is_about_one_word(trial, question) or _is_entangled(states, trial, question):
                return count
            count += 1
            if trial.phase == "training" and (outcome := outcome_of(episode, trial, question)):
                unanswered.discard(question.cue)
                if question.cue not in episode.known and not _update(states, question.cue, outcome.kept):
                    return count
        learns = trial.phase == "training" and unanswered and trial.objects
        if learns and (len(set(trial.words)) > 1 or not _update(states, trial.words[0], trial.objects)):
            return count
    return count


def _update(states: dict[int, Counter[int]], word: int, candidates: tuple[int, ...]) -> bool:
    """Count the word's states for each object that it may now hold. False if they are too many."""
    before = states.get(word, Counter())
    states[word] = Counter({shown: before[shown] + 1 for shown in candidates})
    return states[word].total() <= MOST_STATES


def _is_entangled(states: dict[int, Counter[int]], trial: Trial, question: Question) -> bool:
    own = states.get(question.cue)
    if trial.phase == "training" or (own and own.keys() <= set(trial.objects)):
        return False
    others = (held for word, held in states.items() if word != question.cue)
    return any(len(held) > 1 and not held.keys().isdisjoint(trial.objects) for held in others)


FILTER = ExactFilter(CompiledRule(start, learn, answer, observe=observe), exact_questions)
