"""A rule at compiled speed, and the kernel that takes batches of it through episodes."""

import hashlib
import inspect
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numba.core.errors import NumbaError
from numba.extending import register_jitable
from numba.np.unsafe.ndarray import to_fixed_tuple
from numpy.typing import NDArray

from ..errors import InputError
from ..memory import reuse_freed_arrays
from .compiling import cached, source_digest
from .lane_math import Random, compiled, stream
from .lanes import WIDTH, LaneArray, as_lanes, vector
from .rule import ExactFilter, Saved, Workload
from .scene import NO_OBJECT, UNANSWERED, Outcome, Scene
from .schedule import Arrays, EpisodeRow, Indices
from .snapshots import load, save, size_of
from .trial_loop import Scoring, Steps, Workspace, answer_alone, answer_in_scene, meet_episode

__all__ = [
    "NO_OBJECT",
    "UNANSWERED",
    "CompiledRule",
    "ExactFilter",
    "Outcome",
    "Scene",
    "by_strength",
    "cached",
    "makes_memory",
]

_THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_TRIALS_WORTH_A_THREAD = 5_000
_NOTHING_SAVED = np.zeros((0, 0), np.uint8)


def makes_memory(start: Callable[[int, int], Any]) -> Callable[[int, int], Any]:
    """Marks a rule's `start`, the one step that may make arrays."""
    register_jitable(start)
    return start


@compiled
def by_strength(memory: Any, params: Any, word: int, offered: Indices, weights: LaneArray) -> None:
    for position in range(len(offered)):
        weights[position] = memory.strength[word, offered[position]]


@compiled
def _no_preparation(memory: Any, params: Any) -> None:
    pass


@compiled
def _no_observation(memory: Any, params: Any, scene: Scene, outcome: Outcome, random: Random) -> None:
    pass


@compiled
def _no_name(memory: Any, params: Any, word: int, shown: int, scene: Scene) -> float:
    return 0.0


@dataclass(frozen=True)
class CompiledRule:
    """A rule on lanes. `params` is a tuple in the order of the learner's parameters.

    On each trial it answers each question and observes its outcome, and then, in training, learns.
    `learners/co_occurrence.py` is the shortest example, and `learners/integrated.py` one that observes.
    """

    start: Callable[..., Any]
    """`start(words, objects)` returns a fresh memory: a named tuple of `vector`s and `matrix`es."""
    learn: Callable[..., None]
    """`learn(memory, params, scene, random)` takes in one trial."""
    answer: Callable[..., None] = by_strength
    """`answer(memory, params, word, offered, weights)` weighs each offered object; all zeros is a guess.
    It may take `scene` as well."""
    before_test: Callable[..., None] = _no_preparation
    """`before_test(memory, params)` works out what questions need, whenever training has gone on."""
    simulated: bool = False
    observe: Callable[..., None] | None = None
    """`observe(memory, params, scene, outcome, random)` takes in a response and feedback, in tests too."""
    name: Callable[..., Any] | None = None
    """`name(memory, params, word, shown, scene)` returns a word's weight as the name of an object, in place
    of Bayes' rule on `answer`."""
    learns_in_tests: bool = False
    """Whether `learn` also follows each test trial whose responses are given."""
    uses_known: bool = False
    """Whether it answers and observes the words that people already knew, which are otherwise done for it."""
    exact: ExactFilter | None = None

    cost = 1
    width = WIDTH

    @property
    def follows_responses(self) -> bool:
        return self.simulated or self.learns_in_tests or self.observe is not None

    def run(self, arrays: Arrays, work: Workload, saved: Saved | None = None) -> None:
        try:
            self._run(arrays, work, saved)
        except NumbaError as error:
            raise InputError(f"{inspect.getfile(self.learn)}: the rule does not compile. {error}") from error

    def _run(self, arrays: Arrays, work: Workload, saved: Saved | None) -> None:
        kernel, tasks = _kernel(self, work.values.shape[1]), work.seeds.size
        if saved is not None:
            resume = saved.state is not None
            if not resume:
                size = kernel(arrays, work._replace(end_event=0), 0, 1, _NOTHING_SAVED, False)
                saved.state = np.empty((tasks, size), np.uint8)
            kernel(arrays, work, 0, tasks, saved.state, resume)
            return
        trials = tasks * work.repeats * len(arrays.trials) // max(len(arrays.episodes), 1)
        threads = max(1, min(_THREADS, tasks, trials // _TRIALS_WORTH_A_THREAD))

        def run_share(thread: int) -> None:
            first, end = tasks * thread // threads, tasks * (thread + 1) // threads
            kernel(arrays, work, first, end, _NOTHING_SAVED, False)

        others = [_pool(os.getpid()).submit(run_share, thread) for thread in range(1, threads)]
        run_share(0)
        for other in others:
            other.result()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(_THREADS)


@cache
def _kernel(rule: CompiledRule, count: int) -> Callable[..., int]:
    reuse_freed_arrays()
    start, learn, answer, before_test = rule.start, rule.learn, rule.answer, rule.before_test
    observe, name = rule.observe or _no_observation, rule.name or _no_name
    call_answer = answer_in_scene if len(inspect.signature(answer).parameters) > 5 else answer_alone
    has_name, learns_in_tests, uses_known = rule.name is not None, rule.learns_in_tests, rule.uses_known

    def drive(
        arrays: Arrays, work: Workload, first_task: int, end_task: int, saved: NDArray[np.uint8], resume: bool
    ) -> int:
        """A task is one batch meeting one episode. Returns the bytes that it takes to save the last one."""
        steps = Steps(
            learn=learn,
            before_test=before_test,
            answer=answer,
            call_answer=call_answer,
            name=name,
            observe=observe,
            has_name=has_name,
            learns_in_tests=learns_in_tests,
            uses_known=uses_known,
        )
        size = 0
        for task in range(first_task, end_task):
            batch, place = divmod(task, len(work.episodes))
            episode = arrays.episodes[work.episodes[place]]
            words, objects = np.int64(episode.words), np.int64(episode.objects)
            events = range(max(episode.first_event, work.first_event), min(episode.end_event, work.end_event))
            params = to_fixed_tuple(as_lanes(work.values[batch], (count,)), count)
            scoring = Scoring(
                sums=as_lanes(work.sums[batch], (work.sums.shape[1],)),
                first_column=work.first_column,
                lapse=as_lanes(work.lapse[batch], (1,))[0],
                exponent_sd=as_lanes(work.exponent_sd[batch], (1,))[0],
            )
            space = Workspace(
                probabilities=vector(max(words, objects)),
                weights=vector(max(words, objects)),
                chosen=np.empty(words, np.int64),
                random=np.empty(1, np.uint64),
            )
            for position in range(len(space.chosen)):
                space.chosen[position] = UNANSWERED
            for repeat in range(work.repeats):
                memory = start(words, objects)
                space.random[0] = seed = stream(work.seeds[batch, place], repeat)
                if resume:
                    load((memory, space), saved[task])
                meet_episode(steps, memory, params, arrays, episode, events, space, scoring)
                if len(saved):
                    save((memory, space), saved[task])
                if space.random[0] != seed:
                    work.drew[place] = True
                size = size_of((memory, space))
        return size

    # Numba files its cache under this name, and by itself would notice a change to this file alone.
    steps = (start, learn, answer, before_test, observe, name)
    identity = [count, has_name, learns_in_tests, uses_known, *(step.__qualname__ for step in steps)]
    sources = source_digest([*steps, drive, EpisodeRow, Workload, size_of.__wrapped__])
    drive.__qualname__ = f"drive_{hashlib.sha256(repr([identity, sources]).encode()).hexdigest()[:16]}"
    return cached(drive)
