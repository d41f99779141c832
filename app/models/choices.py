"""A learner's probability of choosing each option of each question."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from .learner import Learner
from .particle_filter import filter_particles
from .rule import ExactFilter, Floats, Rule, Workload
from .schedule import Indices, PackedEpisodes

SIMULATIONS = 256
_FEW_EPISODES = 16
_MANY_SIMULATIONS = 1024
_PARTS_FOR_THREADS = 8

_exact_columns: WeakKeyDictionary[PackedEpisodes, dict[ExactFilter, NDArray[np.bool_]]] = WeakKeyDictionary()


def choice_probabilities(
    learner: Learner,
    packed: PackedEpisodes,
    values: Floats,
    lapse: Floats | float = 0.0,
    simulations: int = SIMULATIONS,
    seed: int = 0,
    *,
    exponent_sd: Floats | float = 0.0,
    add_lapse: bool = True,
) -> Floats:
    """A row for each row of `values`, and `packed.column_count` columns: index them by `packed.columns`.

    Args:
        learner: Whose choices.
        packed: The questions, from `pack`. If it was given the responses, each probability is conditional on
            all that the person had seen, done and been told before.
        values: A row for each set of parameters, with a column for each of `learner.parameters`.
        lapse: The probability of an even guess in place of the learner's choice: one, or one for each row.
        simulations: How many simulations, or particles, stand for a simulated learner. Every row meets the
            same random numbers, so that differences between rows are not noise.
        seed: Of those random numbers.
        exponent_sd: Above 0, the mean over people whose log choice exponents have this standard deviation.
            A simulated learner always predicts the median person.
        add_lapse: If False, the result is the learner's own choice, for the caller to add the lapse to.
            A filter still allows for lapses in the earlier responses.

    >>> from daxlab.episodes import Episode, Question, Trial
    >>> from daxlab.models import find_learner, pack
    >>> test = Trial((1,), (1, 3), "test", (Question(1),))
    >>> packed, learner = pack([Episode((Trial((1, 2), (1, 2)), test))]), find_learner("co-occurrence")
    >>> choice_probabilities(learner, packed, learner.values({})[None], lapse=0.2)[:, packed.columns]
    array([[0.9, 0.1]])
    """
    rule, lapses = learner.rule, np.full(len(values), lapse, float)
    if not rule.simulated:
        everyone = np.arange(len(packed.arrays.episodes), dtype=np.uint32)
        probabilities = _computed(
            rule, packed, everyone, values, lapses, np.full(len(values), exponent_sd, float)
        )
    elif packed.given_responses:
        probabilities = _filtered(rule, packed, values, lapses, simulations, seed)
    else:
        probabilities = _mean_of_simulations(rule, packed, values, lapses, simulations, seed)
    if add_lapse and lapses.any():
        probabilities += lapses[:, None] * (1 / packed.option_counts - probabilities)
    return probabilities


def _filtered(
    rule: Rule, packed: PackedEpisodes, values: Floats, lapses: Floats, particles: int, seed: int
) -> Floats:
    """By the rule's exact filter as far as that goes in each episode, and after that by particles."""
    everyone = np.arange(len(packed.arrays.episodes), dtype=np.uint32)
    exact = _where_exact(rule, packed)
    exact_so_far, episodes = np.concatenate([[0], exact.cumsum()]), packed.arrays.episodes
    exact_counts = exact_so_far[episodes["end_column"]] - exact_so_far[episodes["first_column"]]
    inexact = everyone[exact_counts < episodes["end_column"] - episodes["first_column"]]
    probabilities = filter_particles(rule, packed, inexact, values, lapses, particles, seed)
    if rule.exact and exact.any():
        filtered = _computed(rule.exact.rule, packed, everyone[exact_counts > 0], values, lapses, 0 * lapses)
        np.copyto(probabilities, filtered, where=exact)
    return probabilities


def is_exact(learner: Learner, packed: PackedEpisodes) -> bool:
    """Whether `choice_probabilities` is free of Monte Carlo error, whatever its seed."""
    rule = learner.rule
    return not rule.simulated or (packed.given_responses and bool(_where_exact(rule, packed).all()))


def _where_exact(rule: Rule, packed: PackedEpisodes) -> NDArray[np.bool_]:
    """For each column, whether the rule's exact filter gives it."""
    if rule.exact is None:
        return np.zeros(packed.column_count, bool)
    found = _exact_columns.setdefault(packed, {})
    if rule.exact not in found:
        exact = np.zeros(packed.column_count, bool)
        for episode, row in zip(packed.episodes, packed.arrays.episodes, strict=True):
            if count := rule.exact.exact_questions(episode):
                last = packed.arrays.questions[row["first_question"] + count - 1]
                exact[row["first_column"] : last["end_column"]] = True
        found[rule.exact] = exact
    return found[rule.exact]


def _computed(
    rule: Rule, packed: PackedEpisodes, episodes: Indices, values: Floats, lapses: Floats, spreads: Floats
) -> Floats:
    """A deterministic rule, with a row of values in each lane."""
    batches = -(-len(values) // rule.width)
    row_of_lane = np.arange(batches * rule.width).reshape(batches, rule.width) % len(values)
    work = Workload(
        values=np.ascontiguousarray(values[row_of_lane].transpose(0, 2, 1), float),
        lapse=lapses[row_of_lane],
        exponent_sd=spreads[row_of_lane],
        episodes=episodes,
        seeds=np.zeros((batches, len(episodes)), np.uint64),
        sums=np.zeros((batches, packed.column_count, rule.width)),
        drew=np.zeros(len(episodes), bool),
    )
    rule.run(packed.arrays, work)
    return work.sums.transpose(0, 2, 1).reshape(batches * rule.width, packed.column_count)[: len(values)]


def _mean_of_simulations(
    rule: Rule, packed: PackedEpisodes, values: Floats, lapses: Floats, simulations: int, seed: int
) -> Floats:
    """A simulated rule, with a simulation in each lane."""
    rows, episodes = len(values), len(packed.arrays.episodes)
    # One long run is split in the same way for any number of threads, which therefore give the same result.
    is_one_long_run = rows == 1 and simulations >= _MANY_SIMULATIONS and episodes < _FEW_EPISODES
    parts = _PARTS_FOR_THREADS if is_one_long_run else 1
    seeds = np.random.default_rng(seed).integers(2**64, size=(parts, episodes), dtype=np.uint64)
    work = Workload.of_simulations(
        rule,
        values=values.repeat(parts, axis=0),
        lapses=lapses.repeat(parts),
        episodes=np.arange(episodes, dtype=np.uint32),
        seeds=np.tile(seeds, (rows, 1)),
        columns=range(packed.column_count),
    )._replace(repeats=-(-simulations // (parts * rule.width)))
    rule.run(packed.arrays, work)
    lanes = min(simulations, rule.width)
    sums = work.sums.reshape(rows, parts, packed.column_count, rule.width)[..., :lanes]
    means: Floats = np.einsum("rpcl->rc", sums) / (parts * work.repeats * lanes)
    return means
