"""The one loop that takes any compiled rule through training and test."""

import hashlib
import inspect
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from numba import njit
from numba.core.errors import NumbaError
from numba.extending import register_jitable
from numba.np.unsafe.ndarray import to_fixed_tuple

from ..errors import InputError
from .lane_math import Random, compiled
from .lanes import WIDTH, LaneArray, as_lanes, vector, where
from .learner import Floats
from .schedule import Indices, Schedule

_THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_TRIALS_WORTH_A_THREAD = 5_000
_MANY_LESSONS = 16
_PARTS_OF_A_CROWD = 8
_signed: Callable[[Any], int] = cast(Any, np.int64)


class Scene(NamedTuple):
    """One trial. Words and objects are numbered as first met, so those from `..._before` on are new."""

    words: Indices
    objects: Indices
    words_before: int
    objects_before: int
    words_met: int
    objects_met: int


@compiled
def by_strength(memory: Any, params: Any, word: int, offered: Indices, weights: LaneArray) -> None:
    for position in range(len(offered)):
        weights[position] = memory.strength[word, offered[position]]


@compiled
def _nothing(memory: Any, params: Any) -> None:
    pass


@dataclass(frozen=True)
class CompiledRule:
    """A rule on lanes. `params` is a tuple in the order of the learner's parameters.

    - `start(words, objects)` returns a fresh memory: a named tuple of `vector`s and `matrix`es.
    - `learn(memory, params, scene, random)` takes in one trial.
    - `before_test(memory, params)` works out what all the questions of one test need.
    - `answer(memory, params, word, offered, weights)` weighs each offered object; all zeros is a guess.
    """

    start: Callable[..., Any]
    learn: Callable[..., None]
    answer: Callable[..., None] = by_strength
    before_test: Callable[..., None] = _nothing
    simulated: bool = False
    cost = 1

    def probabilities(self, schedule: Schedule, values: Floats, people: int, seed: int) -> Floats:
        (sets, count), lessons = values.shape, len(schedule.lessons)
        if not self.simulated:
            padded = np.resize(values, (-(-sets // WIDTH), WIDTH, count)).transpose(0, 2, 1)
            sums = self._run(schedule, padded, np.zeros((len(padded), lessons), np.uint64), 1)
            return sums.transpose(0, 2, 1).reshape(len(padded) * WIDTH, -1)[:sets]
        # A lone crowd is split, so that threads can share it and any number of them gives the same result.
        parts = _PARTS_OF_A_CROWD if sets == 1 and people >= 1024 and lessons < _MANY_LESSONS else 1
        repeats = -(-people // (parts * WIDTH))
        seeds = np.random.default_rng(seed).integers(2**64, size=(parts, lessons), dtype=np.uint64)
        params = values.repeat(parts, axis=0)[:, :, None].repeat(WIDTH, axis=2)
        sums = self._run(schedule, params, np.tile(seeds, (sets, 1)), repeats)
        sums = sums.reshape(sets, parts, -1, WIDTH)[..., : min(people, WIDTH)]
        means: Floats = np.einsum("spql->sq", sums) / (parts * repeats * sums.shape[-1])
        return means

    def _run(self, schedule: Schedule, params: Floats, seeds: Random, repeats: int) -> Floats:
        """Each batch of lanes takes each lesson. Threads get equal runs of those tasks."""
        kernel, params = _kernel(self, params.shape[1]), np.ascontiguousarray(params)
        sums = np.zeros((len(params), len(schedule.scored), WIDTH))
        work = len(params) * repeats * len(schedule.trials)
        threads = max(1, min(_THREADS, seeds.size, work // _TRIALS_WORTH_A_THREAD))

        def run(thread: int) -> None:
            first, end = (seeds.size * at // threads for at in (thread, thread + 1))
            try:
                kernel(*schedule, params, seeds, first, end, repeats, sums)
            except NumbaError as error:
                raise InputError(
                    f"{inspect.getfile(self.learn)}: the rule does not compile. {error}"
                ) from error

        with ThreadPoolExecutor(threads) as pool:
            others = pool.map(run, range(1, threads))
            run(0)
            list(others)
        return sums


@compiled
def _tally(weights: LaneArray, offered: int, scored: Indices, first: int, end: int, sums: LaneArray) -> None:
    total = weights[0]
    for position in range(1, offered):
        total += weights[position]
    for slot in range(first, end):
        sums[slot] += where(total > 0.0, weights[scored[slot]] / total, 1.0 / offered)


@cache
def _kernel(rule: CompiledRule, count: int) -> Callable[..., None]:
    start, learn, answer, before_test = rule.start, rule.learn, rule.answer, rule.before_test

    def drive(
        lessons: Indices,
        trials: Indices,
        questions: Indices,
        members: Indices,
        scored: Indices,
        all_params: Floats,
        seeds: Random,
        first_task: int,
        end_task: int,
        repeats: int,
        all_sums: Floats,
    ) -> None:
        random = np.empty(1, np.uint64)
        for task in range(first_task, end_task):
            batch, lesson = divmod(task, len(lessons))
            params = to_fixed_tuple(as_lanes(all_params[batch], (count,)), count)
            sums = as_lanes(all_sums[batch], (len(scored),))
            random[0] = seeds[batch, lesson]
            words, objects = _signed(lessons[lesson, 0]), _signed(lessons[lesson, 1])
            weights = vector(objects)
            for _ in range(repeats):
                memory = start(words, objects)
                trial = _signed(lessons[lesson, 2])
                words_met = objects_met = 0
                tested = -1
                for question in range(lessons[lesson, 3], lessons[lesson, 4]):
                    while trial < lessons[lesson, 2] + _signed(questions[question, 0]):
                        scene = Scene(
                            members[trials[trial, 0] : trials[trial, 1]],
                            members[trials[trial, 2] : trials[trial, 3]],
                            words_met,
                            objects_met,
                            _signed(trials[trial, 4]),
                            _signed(trials[trial, 5]),
                        )
                        learn(memory, params, scene, random)
                        words_met, objects_met = scene.words_met, scene.objects_met
                        trial += 1
                    if tested != trial:
                        before_test(memory, params)
                        tested = trial
                    offered = members[questions[question, 2] : questions[question, 3]]
                    answer(memory, params, questions[question, 1], offered, weights)
                    first, end = questions[question, 4], questions[question, 5]
                    _tally(weights, len(offered), scored, first, end, sums)

    # Numba files its cache under this name, and would notice a change to this file alone.
    drive.__qualname__ = f"drive_{_digest(rule, count)}"
    return cached(drive)


def cached(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiled on its first call, and kept for later runs if there is anywhere to write."""
    kernel: Any = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):
        kernel.enable_caching()
    return cast(Callable[..., Any], kernel)


def _digest(rule: CompiledRule, count: int) -> str:
    """Of all the source that a kernel can be built from."""
    steps = (rule.start, rule.learn, rule.answer, rule.before_test)
    here = Path(__file__).parent
    shared = [here / f"{name}.py" for name in ("driver", "lane_math", "lanes")] + sorted(
        here.glob("learners/*.py")
    )
    digest = hashlib.sha256(repr([count, *(step.__qualname__ for step in steps)]).encode())
    for path in [*shared, *(Path(inspect.getfile(step)) for step in steps)]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def makes_memory(start: Callable[[int, int], Any]) -> Callable[[int, int], Any]:
    """Marks a rule's `start`, the one step that may make arrays."""
    register_jitable(start)
    return start
