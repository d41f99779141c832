"""The compiled loop in which a learner meets an episode: it answers, sees the outcome, and learns."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .lane_math import Random, compiled, exp, log
from .lanes import LaneArray, Lanes, in_any_lane, maximum, where
from .rule import NORMAL_NODES, NORMAL_WEIGHTS
from .scene import NO_OBJECT, UNANSWERED, Outcome, Scene, is_known, known_size
from .schedule import ANSWER, END_TRIAL, Arrays, Indices

Step = Callable[..., None]
_FAINTEST = 1e-300


class Steps(NamedTuple):
    """A `CompiledRule`, as compiled code can hold it."""

    learn: Step
    before_test: Step
    answer: Step
    call_answer: Step
    """`answer_alone` or `answer_in_scene`."""
    name: Step
    observe: Step
    has_name: bool
    learns_in_tests: bool
    uses_known: bool


class Workspace(NamedTuple):
    """What the loop keeps beside the rule's memory."""

    probabilities: LaneArray
    """Of the options of the latest question."""
    weights: LaneArray
    chosen: NDArray[np.int64]
    random: Random


class Scoring(NamedTuple):
    """How choice probabilities are recorded. `sums` starts at `first_column`."""

    sums: LaneArray
    first_column: int
    lapse: Lanes
    exponent_sd: Lanes


@compiled
def meet_episode(
    steps: Steps,
    memory: Any,
    params: Any,
    arrays: Arrays,
    episode: Any,
    events: range,
    space: Workspace,
    scoring: Scoring,
) -> None:
    trained_since_answering = True
    for index in events:
        event = arrays.events[index]
        trial = arrays.trials[event.trial]
        if event.kind == END_TRIAL:
            scene = _scene(arrays, episode, trial, space, 0, False)
            if steps.learns_in_tests or not scene.is_test:
                steps.learn(memory, params, scene, space.random)
                trained_since_answering = True
            for place in range(len(scene.words) + 1):
                space.chosen[place] = UNANSWERED
            continue
        question = arrays.questions[event.question]
        if event.kind == ANSWER:
            if trained_since_answering:
                steps.before_test(memory, params)
                trained_since_answering = False
            _answer(steps, memory, params, arrays, episode, trial, question, space)
            _score(arrays, question, space, scoring)
        elif question.is_observed:
            _observe(steps, memory, params, arrays, episode, trial, question, space, scoring.lapse)
            trained_since_answering |= not trial.is_test


@compiled
def _scene(arrays: Arrays, episode: Any, trial: Any, space: Workspace, place: int, over_words: bool) -> Scene:
    return Scene(
        words=arrays.members[trial.first_word : trial.end_word],
        objects=arrays.members[trial.first_object : trial.end_object],
        words_before=np.int64(trial.words_before),  # type: ignore[arg-type]
        objects_before=np.int64(trial.objects_before),  # type: ignore[arg-type]
        words_met=np.int64(trial.words_met),  # type: ignore[arg-type]
        objects_met=np.int64(trial.objects_met),  # type: ignore[arg-type]
        number=np.int64(trial.number),  # type: ignore[arg-type]
        is_test=trial.is_test == 1,
        is_child=episode.is_child == 1,
        place=np.int64(place),  # type: ignore[arg-type]
        over_words=bool(over_words),
        chosen=space.chosen[: trial.end_word - trial.first_word],
        known_starts=arrays.known_starts[episode.first_known : episode.end_known],
        known_members=arrays.known_objects,
    )


@compiled
def _answer(
    steps: Steps,
    memory: Any,
    params: Any,
    arrays: Arrays,
    episode: Any,
    trial: Any,
    question: Any,
    space: Workspace,
) -> None:
    """Leaves the choice probability of each option in `space.probabilities`."""
    options = arrays.members[question.first_option : question.end_option]
    objects = arrays.members[question.first_object : question.end_object]
    over_words = question.over_words == 1
    if over_words and steps.has_name:
        scene = _scene(arrays, episode, trial, space, 0, True)
        steps.name(memory, params, question.cue, options, space.probabilities, scene)
    else:
        # By Bayes' rule, a word is offered for an object as often as it would lead to that object.
        weights = space.weights if over_words else space.probabilities
        for position in range(len(options) if over_words else 1):
            word = options[position] if over_words else np.uint32(question.cue)
            scene = _scene(
                arrays, episode, trial, space, position if over_words else question.place, over_words
            )
            if known_size(scene, word) and not steps.uses_known:
                for j in range(len(objects)):
                    weights[j] = 1.0 if is_known(scene, word, objects[j]) else 0.0
            else:
                steps.call_answer(steps.answer, memory, params, word, objects, weights, scene)
            if over_words:
                normalise(weights, len(objects))
                space.probabilities[position] = weights[0]  # The cue is the first of these objects.
    normalise(space.probabilities, len(options))


@compiled
def answer_alone(
    answer: Step, memory: Any, params: Any, word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    answer(memory, params, word, offered, weights)


@compiled
def answer_in_scene(
    answer: Step, memory: Any, params: Any, word: int, offered: Indices, weights: LaneArray, scene: Scene
) -> None:
    answer(memory, params, word, offered, weights, scene)


@compiled
def normalise(weights: LaneArray, count: int) -> None:
    """Make the first `count` weights add up to 1. If all are 0, that is an even guess."""
    total: Lanes = 0.0
    for position in range(count):
        total += weights[position]
    each = where(total > _FAINTEST, 1.0 / total, 0.0)
    guess = where(total > _FAINTEST, 0.0, 1.0 / count)
    for position in range(count):
        weights[position] = weights[position] * each + guess


@compiled
def _score(arrays: Arrays, question: Any, space: Workspace, scoring: Scoring) -> None:
    count = question.end_option - question.first_option
    differ = in_any_lane(scoring.exponent_sd > 0.0)
    probabilities = space.weights if differ else space.probabilities
    for node in range(len(NORMAL_NODES) if differ else 1):
        if differ:
            _raise_to(
                exp(scoring.exponent_sd * NORMAL_NODES[node]), space.probabilities, count, probabilities
            )
        share = NORMAL_WEIGHTS[node] if differ else 1.0
        for column in range(question.first_column, question.end_column):
            probability = probabilities[arrays.column_options[column]]
            scoring.sums[column - scoring.first_column] += share * probability


@compiled
def _raise_to(exponent: Lanes, probabilities: LaneArray, count: int, raised: LaneArray) -> None:
    highest: Lanes = 0.0
    for position in range(count):
        highest = maximum(highest, probabilities[position])
    for position in range(count):
        relative = probabilities[position] / highest
        raised[position] = where(relative > _FAINTEST, exp(exponent * log(relative)), 0.0)
    normalise(raised, count)


@compiled
def _observe(
    steps: Steps,
    memory: Any,
    params: Any,
    arrays: Arrays,
    episode: Any,
    trial: Any,
    question: Any,
    space: Workspace,
    lapse: Lanes,
) -> None:
    options = arrays.members[question.first_option : question.end_option]
    over_words = question.over_words == 1
    count = 1 if over_words else len(options)
    offered = arrays.members[question.first_object : question.first_object + count]
    for position in range(len(options) if over_words else 1):
        first = question.first_mark + position
        if over_words and not (arrays.chosen[first] or arrays.revealed[first]):
            continue
        choice, chosen = NO_OBJECT, 0
        for j in range(count):
            if arrays.chosen[first + j]:
                choice, chosen = np.int64(offered[j]), chosen + 1  # type: ignore[assignment]
        outcome = Outcome(
            word=np.int64(options[position] if over_words else question.cue),  # type: ignore[arg-type]
            offered=offered,
            choice=choice if chosen == 1 else NO_OBJECT,
            chosen=arrays.chosen[first : first + count],
            revealed=arrays.revealed[first : first + count],
            kept=arrays.kept[first : first + count],
            feedback=np.int64(question.feedback),  # type: ignore[arg-type]
            probabilities=space.probabilities[position : position + count],
            lapse=lapse,
        )
        scene = _scene(arrays, episode, trial, space, position if over_words else question.place, over_words)
        if steps.uses_known or not known_size(scene, outcome.word):
            steps.observe(memory, params, scene, outcome, space.random)
        space.chosen[scene.place] = outcome.choice
