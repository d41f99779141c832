"""Links grow by attention and by a person's own choices, fade with time, and compete for objects.

docs/predictor.md gives the equations, and what each mechanism is worth.
"""

import math
from typing import NamedTuple

import numpy as np

from ..driver import CompiledRule, Outcome, Scene, makes_memory
from ..lane_math import Random, compiled, exp, log
from ..lanes import LaneArray, Lanes, maximum, vector
from ..learner import Learner, Parameter, Responding
from ..scene import has_known_name, is_among
from ..schedule import Indices
from ..sparse import sparse_matrix
from ._associations import exponentiate

# An object's links to other words count by this power, so that the strongest of them decides.
CLAIM_POWER = 6


class Mechanisms(NamedTuple):
    """The parameters by name, in the learner's order."""

    exposure: Lanes
    choosing: Lanes
    surprise: Lanes
    saturation: Lanes
    massing: Lanes
    familiarity: Lanes
    blocking: Lanes
    forgetting: Lanes
    refutation: Lanes
    evidence: Lanes
    perseveration: Lanes
    exclusivity: Lanes
    mismatch: Lanes
    elimination: Lanes
    one_to_one: Lanes
    crowding: Lanes
    child: Lanes


class History(NamedTuple):
    """What has happened, whatever the parameters. Trials count from 1, so that 0 is never."""

    heard: Indices
    """By word: its training trials."""
    seen: Indices
    """By object: its training trials."""
    together: Indices
    """By word and object, like the next three: their shared training trials."""
    together_at: Indices
    changed_at: Indices
    heard_when_changed: Indices
    """Decay is worked out only when a link is read, from these two."""
    last_choice: Indices
    """By word: the object, and the trial on which it was chosen."""
    last_choice_at: Indices
    is_unconfirmed: Indices
    """By word: whether that choice was a guess in a test, which no later trial has borne out."""
    rejected: Indices
    rejected_at: Indices
    """By word: the object and the trial of the last choice that feedback showed to be wrong."""
    taken_by: Indices
    """By object: the word for which it was last chosen, the trial, and whether that was in a test."""
    taken_at: Indices
    taken_in_test: Indices
    trained_at: Indices
    """One entry: the last training trial."""


class Memory(NamedTuple):
    history: History
    strength: LaneArray
    claims: LaneArray
    """By object: the sum over words of its links' `_claim`."""
    new_claims: LaneArray
    """Held back until every word of a trial has been attended to."""
    unconfirmed: LaneArray
    """By word: what its last choice gained, if that was in a test and nothing has confirmed it yet."""
    recalled: LaneArray
    """These three are by position among the objects in view, for one word."""
    rivalry: LaneArray
    probabilities: LaneArray
    attention: LaneArray


@makes_memory
def start(words: int, objects: int) -> Memory:
    history = History(
        heard=np.zeros(words, np.uint32),
        seen=np.zeros(objects, np.uint32),
        together=np.zeros((words, objects), np.uint32),
        together_at=np.zeros((words, objects), np.uint32),
        changed_at=np.zeros((words, objects), np.uint32),
        heard_when_changed=np.zeros((words, objects), np.uint32),
        last_choice=np.zeros(words, np.uint32),
        last_choice_at=np.zeros(words, np.uint32),
        is_unconfirmed=np.zeros(words, np.uint32),
        rejected=np.zeros(words, np.uint32),
        rejected_at=np.zeros(words, np.uint32),
        taken_by=np.zeros(objects, np.uint32),
        taken_at=np.zeros(objects, np.uint32),
        taken_in_test=np.zeros(objects, np.uint32),
        trained_at=np.zeros(1, np.uint32),
    )
    return Memory(
        history,
        strength=sparse_matrix(words, objects),
        claims=vector(objects),
        new_claims=vector(objects),
        unconfirmed=vector(words),
        recalled=vector(objects),
        rivalry=vector(objects),
        probabilities=vector(objects),
        attention=vector(objects),
    )


@compiled
def _claim(strength: Lanes) -> Lanes:
    cubed = strength * strength * strength
    return cubed * cubed


@compiled
def _lag(scene: Scene, then: int) -> float:
    return max(1.0, scene.number + 1.0 - then)


@compiled
def _is_taken_on_this_trial(history: History, scene: Scene, word: int, shown: int) -> bool:
    return bool(history.taken_at[shown] == scene.number + 1 and history.taken_by[shown] != word)


@compiled
def _unrefuted(memory: Memory, by: Mechanisms, word: int, shown: int) -> Lanes:
    """The link's strength, after the trials that had its word without its object."""
    misses = float(memory.history.heard[word]) - float(memory.history.heard_when_changed[word, shown])
    if misses == 0 or memory.history.changed_at[word, shown] == 0:
        return memory.strength[word, shown]
    return memory.strength[word, shown] * exp(by.refutation * -misses)


@compiled
def _utility(memory: Memory, by: Mechanisms, scene: Scene, word: int, shown: int, position: int) -> Lanes:
    """The log odds of this object for this word. Fills in its `recalled` and `rivalry`."""
    history = memory.history
    memory.recalled[position] = _unrefuted(memory, by, word, shown)
    memory.rivalry[position] = 0.0
    utility: Lanes = 0.0
    if has_known_name(scene, shown) or _is_taken_on_this_trial(history, scene, word, shown):
        utility -= by.elimination
    if history.seen[shown] == 0 and history.taken_at[shown] == 0:
        return utility

    if history.changed_at[word, shown]:
        fading = exp(by.forgetting * -math.log(_lag(scene, history.changed_at[word, shown])))
        utility += by.evidence * memory.recalled[position] * fading
    if history.last_choice_at[word] and history.last_choice[word] == shown:
        utility += by.perseveration * (1 / _lag(scene, history.last_choice_at[word]))
    others = maximum(memory.claims[shown] - _claim(memory.strength[word, shown]), 0.0)
    memory.rivalry[position] = log(1.0 + others) * (1 / CLAIM_POWER)
    utility -= by.exclusivity * memory.rivalry[position]
    utility -= by.mismatch * math.log(1.0 + history.seen[shown] - history.together[word, shown])
    is_given_away = history.taken_in_test[shown] and history.taken_at[shown] > history.trained_at[0]
    if scene.is_test and is_given_away and history.taken_by[shown] != word:
        utility -= by.one_to_one
    return utility


@compiled
def _softmax(values: LaneArray, count: int) -> None:
    exponentiate(values, count)
    total: Lanes = 0.0
    for position in range(count):
        total += values[position]
    scale = 1.0 / total
    for position in range(count):
        values[position] *= scale


@compiled
def answer(
    memory: Memory, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    by = Mechanisms(*params)
    sharpness = exp(by.crowding * -math.log(max(1, len(scene.words))))
    if scene.is_child:
        sharpness *= by.child
    for position in range(len(offered)):
        weights[position] = sharpness * _utility(memory, by, scene, word, offered[position], position)
    _softmax(weights, len(offered))


@compiled
def _change(memory: Memory, scene: Scene, word: int, shown: int, strength: Lanes, claims: LaneArray) -> None:
    claims[shown] += _claim(strength) - _claim(memory.strength[word, shown])
    memory.strength[word, shown] = strength
    memory.history.changed_at[word, shown] = scene.number + 1
    memory.history.heard_when_changed[word, shown] = memory.history.heard[word]


@compiled
def _withdraw_guess(memory: Memory, scene: Scene, word: int) -> None:
    """Or a wrong guess in a test would strengthen itself each time that the test was repeated."""
    history, shown = memory.history, memory.history.last_choice[word]
    without = maximum(memory.strength[word, shown] - memory.unconfirmed[word], 0.0)
    _change(memory, scene, word, shown, without, memory.claims)
    history.is_unconfirmed[word] = history.last_choice_at[word] = 0


@compiled
def observe(
    memory: Memory, params: tuple[Lanes, ...], scene: Scene, outcome: Outcome, random: Random
) -> None:
    """A choice strengthens its link. Feedback doubles that for the right link, and erases a wrong one."""
    by, history, word = Mechanisms(*params), memory.history, outcome.word
    if history.is_unconfirmed[word]:
        _withdraw_guess(memory, scene, word)
    for position in range(len(outcome.offered)):
        shown = outcome.offered[position]
        if outcome.kept[position]:
            is_confirmed = outcome.revealed[position] > 0 or outcome.feedback > 0
            unexpected = exp(0.0 - by.surprise * outcome.probabilities[position])
            gain = by.choosing * unexpected * (2.0 if is_confirmed else 1.0)
            _change(memory, scene, word, shown, _unrefuted(memory, by, word, shown) + gain, memory.claims)
            history.last_choice[word], history.last_choice_at[word] = shown, scene.number + 1
            history.taken_by[shown], history.taken_at[shown] = word, scene.number + 1
            history.taken_in_test[shown] = scene.is_test
            history.is_unconfirmed[word], memory.unconfirmed[word] = scene.is_test and not is_confirmed, gain
        elif shown == outcome.choice:
            _change(memory, scene, word, shown, 0.0 * by.choosing, memory.claims)
            history.rejected[word], history.rejected_at[word] = shown, scene.number + 1
            if history.last_choice[word] == shown:
                history.last_choice_at[word] = 0


@compiled
def _attend(memory: Memory, by: Mechanisms, scene: Scene, word: int) -> None:
    """Share the word's attention among the objects, once `answer` has worked out their `rivalry`."""
    history, massing = memory.history, by.massing
    if scene.is_child:
        massing *= by.child
    for position in range(len(scene.objects)):
        shown = scene.objects[position]
        pull = by.familiarity * math.log(1.0 + history.seen[shown]) - by.blocking * memory.rivalry[position]
        if history.together[word, shown]:
            pull += massing * (1 / _lag(scene, history.together_at[word, shown]))
        if has_known_name(scene, shown):
            pull -= by.elimination
        memory.attention[position] = pull
    _softmax(memory.attention, len(scene.objects))


@compiled
def learn(memory: Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    by, history = Mechanisms(*params), memory.history
    if len(scene.words) == 0:
        return
    for word in scene.words:
        if history.is_unconfirmed[word] and not is_among(history.last_choice[word], scene.objects):
            _withdraw_guess(memory, scene, word)
        history.is_unconfirmed[word] = 0
    for word in scene.words:
        answer(memory, params, word, scene.objects, memory.probabilities, scene)
        _attend(memory, by, scene, word)
        history.heard[word] += 1
        for position in range(len(scene.objects)):
            shown = scene.objects[position]
            strength = memory.recalled[position] * (1.0 - by.saturation)
            is_rejected = history.rejected_at[word] == scene.number + 1 and history.rejected[word] == shown
            if not (is_rejected or _is_taken_on_this_trial(history, scene, word, shown)):
                unexpected = exp(0.0 - by.surprise * memory.probabilities[position])
                strength += by.exposure * memory.attention[position] * unexpected
            _change(memory, scene, word, shown, strength, memory.new_claims)
            history.together[word, shown] += 1
            history.together_at[word, shown] = scene.number + 1
    for shown in scene.objects:
        history.seen[shown] += 1
        memory.claims[shown] += memory.new_claims[shown]
        memory.new_claims[shown] = 0.0
    history.trained_at[0] = scene.number + 1


LEARNER = Learner(
    name="attend-and-choose",
    summary="Links grow by attention and by one's own choices, fade with time, and compete for objects.",
    source="daxlab",
    parameters=(
        Parameter("exposure", 0, 4, 1.427, "strength that a word shares among the objects in view"),
        Parameter("choosing", 0, 4, 1.234, "strength that a link gains from being chosen"),
        Parameter("surprise", 0, 3, 0.861, "how much less an expected link gains, which rewards spacing"),
        Parameter("saturation", 0, 1, 0.282, "share of a link's old strength that each meeting replaces"),
        Parameter("massing", 0, 8, 0.919, "attention's pull to a pairing that was in view just before"),
        Parameter("familiarity", -2, 3, 0.732, "attention's pull to an object that has been seen often"),
        Parameter("blocking", 0, 60, 6.772, "attention's push from an object with another name", "near-low"),
        Parameter("forgetting", 0, 1.5, 0.094, "power of the lag by which a link's recall falls"),
        Parameter("refutation", 0, 2, 0.049, "decay of a link when its word comes without its object"),
        Parameter("evidence", 0, 12, 1.901, "pull on a choice of a link's recalled strength"),
        Parameter("perseveration", 0, 15, 5.328, "pull of the word's last choice, divided by the lag"),
        Parameter("exclusivity", 0, 15, 2.421, "push from an object that is linked to another word"),
        Parameter("mismatch", 0, 2, 0.321, "push from an object that has come without this word"),
        Parameter("elimination", 0, 25, 8.43, "push from an object just given away, or with a known name"),
        Parameter("one_to_one", 0, 6, 0.944, "push from an object given to another word in this test"),
        Parameter("crowding", 0, 1.5, 0.196, "power of the words on a trial by which all of these weaken"),
        Parameter("child", 0, 2, 0.243, "factor on those pulls and pushes, and on massing, in children"),
    ),
    rule=CompiledRule(start, learn, answer, observe=observe),
    responding=Responding(lapse=0.033, exponent_sd=0.617, exponent_block_sd=0.506),
)
