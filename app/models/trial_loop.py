"""The compiled loop in which a learner meets an episode: it answers, sees the outcome, and learns."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from .lane_math import Random, compiled, exp, log
from .lanes import LaneArray, Lanes, in_any_lane, maximum, where
from .rule import NORMAL_NODES, NORMAL_WEIGHTS
from .scene import NO_OBJECT, UNANSWERED, Outcome, Scene, is_known, known_size
from .schedule import ANSWER, CHOSEN, END_TRIAL, KEPT, REVEALED, Arrays, Indices, Marks

Step = Callable[..., Any]
_FAINTEST = 1e-300
_signed: Callable[[Any], int] = cast(Any, np.int64)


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
def meet_episode(  # noqa: C901
    steps: Steps,
    memory: Any,
    params: Any,
    arrays: Arrays,
    episode: Any,
    events: range,
    space: Workspace,
    scoring: Scoring,
) -> None:
    """All calls of the rule are in this one function, since each that holds any is compiled for each rule."""
    trained_since_answering = True
    for index in events:
        event = arrays.events[index]
        scene = _scene(arrays, episode, event, space.chosen)
        if event.kind == END_TRIAL:
            if steps.learns_in_tests or not scene.is_test:
                steps.learn(memory, params, scene, space.random)
                trained_since_answering = True
            for place in range(len(scene.words)):
                space.chosen[place] = UNANSWERED
            continue
        question, word = arrays.questions[event.question], event.word
        objects = arrays.members[question.first_object : question.end_object]
        is_familiar = known_size(scene, word) > 0 and not steps.uses_known
        if event.kind == ANSWER:
            if trained_since_answering:
                steps.before_test(memory, params)
                trained_since_answering = False
            weights = space.weights if scene.over_words else space.probabilities
            is_named = scene.over_words and steps.has_name
            if is_familiar:
                _weigh_by_knowledge(scene, word, objects, weights)
            elif is_named:
                weights[0] = steps.name(memory, params, word, question.cue, scene)
            else:
                steps.call_answer(steps.answer, memory, params, word, objects, weights, scene)
            if not scene.over_words or _is_last_word_weighed(
                question, scene.place, is_named or is_familiar, space
            ):
                _score(question, arrays.column_options, space, scoring)
        elif _has_outcome(question, scene.place, arrays.marks):
            outcome = _outcome(question, event, objects, arrays.marks, space.probabilities, scoring.lapse)
            if not is_familiar:
                steps.observe(memory, params, scene, outcome, space.random)
                trained_since_answering |= not scene.is_test
            if scene.place < len(scene.words):
                space.chosen[scene.place] = outcome.choice


@compiled
def _scene(arrays: Arrays, episode: Any, event: Any, chosen: NDArray[np.int64]) -> Scene:
    trial = arrays.trials[event.trial]
    return Scene(
        words=arrays.members[trial.first_word : trial.end_word],
        objects=arrays.members[trial.first_object : trial.end_object],
        words_before=_signed(trial.words_before),
        objects_before=_signed(trial.objects_before),
        words_met=_signed(trial.words_met),
        objects_met=_signed(trial.objects_met),
        number=_signed(trial.number),
        is_test=trial.is_test == 1,
        is_child=episode.is_child == 1,
        place=_signed(event.place),
        over_words=event.kind != END_TRIAL and arrays.questions[event.question].over_words == 1,
        chosen=chosen[: trial.end_word - trial.first_word],
        known=arrays.known[episode.first_known : episode.end_known],
    )


@compiled
def _weigh_by_knowledge(scene: Scene, word: int, objects: Indices, weights: LaneArray) -> None:
    share = 1.0 / known_size(scene, word)
    for position in range(len(objects)):
        weights[position] = share if is_known(scene, word, objects[position]) else 0.0


@compiled
def _is_last_word_weighed(question: Any, place: int, is_share: bool, space: Workspace) -> bool:
    """By Bayes' rule, a word is given for an object as often as it would lead to that object."""
    if not is_share:
        normalise(space.weights, _signed(question.end_object - question.first_object))
    space.probabilities[place] = space.weights[0]
    return bool(place == question.options - 1)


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
def _score(question: Any, column_options: Indices, space: Workspace, scoring: Scoring) -> None:
    weights = space.probabilities[: question.options]
    wanted = column_options[question.first_column : question.end_column]
    sums = scoring.sums[question.first_column - scoring.first_column :]
    normalise(weights, len(weights))
    if in_any_lane(scoring.exponent_sd > 0.0):
        _add_mean_over_exponents(weights, wanted, scoring.exponent_sd, space.weights, sums)
        return
    for column in range(len(wanted)):
        sums[column] += weights[wanted[column]]


@compiled
def _add_mean_over_exponents(
    probabilities: LaneArray, wanted: Indices, exponent_sd: Lanes, logs: LaneArray, sums: LaneArray
) -> None:
    highest: Lanes = 0.0
    for probability in probabilities:
        highest = maximum(highest, probability)
    for position in range(len(probabilities)):
        relative = probabilities[position] / highest
        logs[position] = where(relative > _FAINTEST, log(relative), -np.inf)
    for node in range(len(NORMAL_NODES)):
        exponent = exp(exponent_sd * NORMAL_NODES[node])
        total: Lanes = 0.0
        for position in range(len(probabilities)):
            total += exp(exponent * logs[position])
        for column in range(len(wanted)):
            sums[column] += exp(exponent * logs[wanted[column]]) * (NORMAL_WEIGHTS[node] / total)


@compiled
def _has_outcome(question: Any, place: int, marks: Marks) -> bool:
    """Over words, only the words that were chosen or revealed have one."""
    mark = question.first_mark + place
    if question.is_observed and question.over_words:
        return bool(marks[CHOSEN, mark] or marks[REVEALED, mark])
    return bool(question.is_observed)


@compiled
def _outcome(
    question: Any, event: Any, objects: Indices, marks: Marks, probabilities: LaneArray, lapse: Lanes
) -> Outcome:
    option, count = (event.place, 1) if question.over_words else (0, question.options)
    first = question.first_mark + option
    chosen = marks[CHOSEN][first : first + count]
    choice, choices = NO_OBJECT, 0
    for position in range(count):
        if chosen[position]:
            choice, choices = _signed(objects[position]), choices + 1
    return Outcome(
        word=_signed(event.word),
        offered=objects[:count],
        choice=choice if choices == 1 else NO_OBJECT,
        chosen=chosen,
        revealed=marks[REVEALED][first : first + count],
        kept=marks[KEPT][first : first + count],
        feedback=_signed(question.feedback),
        probabilities=probabilities[option : option + count],
        lapse=lapse,
    )
