"""A simulated learner's choice probabilities given the person's earlier responses, by a particle filter.

Each particle is a simulation that is shown the person's own choices, and is weighted by the probability that
it gave them (sequential importance sampling). A prediction is the particles' weighted mean.

A test of 18 words would leave all the weight on one particle, and resampling would not help, since a test
makes no new states. So the weights are localised: once the weights of all the responses leave too few
effective particles, each word is predicted from the weights of its own responses alone. With enough particles
that never happens, and the filter tends to the exact one.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
from numba.extending import register_jitable

from .compiling import cached
from .rule import Floats, Rule, Workload
from .schedule import CHOSEN, Indices, PackedEpisodes, Records

ENOUGH_PARTICLES = 1000
"""With fewer effective particles, other words' responses add more noise to a prediction than information."""
_LEAST_EFFECTIVE_SHARE = 1 / 8
_MOST_NUMBERS_AT_ONCE = 500_000


def filter_particles(
    rule: Rule,
    packed: PackedEpisodes,
    episodes: Indices,
    values: Floats,
    lapses: Floats,
    particles: int,
    seed: int,
) -> Floats:
    """A row for each row of `values`. Only the columns of these `episodes` are filled in."""
    arrays, batches = packed.arrays, -(-particles // rule.width)
    probabilities = np.zeros((len(values), packed.column_count))
    if not len(episodes):
        return probabilities
    seeds = np.random.default_rng(seed).integers(2**64, size=(len(arrays.episodes), batches), dtype=np.uint64)

    def run(row: int, some: Indices, batch_count: int) -> Workload:
        work = Workload.of_simulations(
            rule,
            values=values[[row] * batch_count],
            lapses=lapses[[row] * batch_count],
            episodes=some,
            seeds=seeds[some, :batch_count].T,
            columns=range(arrays.episodes[some[0]]["first_column"], arrays.episodes[some[-1]]["end_column"]),
        )
        rule.run(arrays, work)
        return work

    for row, filtered in enumerate(probabilities):
        # Where the person's choices leave nothing to draw, all particles are alike and one will do.
        scout = run(row, episodes, 1)
        filtered[scout.first_column : scout.first_column + scout.sums.shape[1]] = scout.sums[0, :, 0]
        for some in _in_parts(arrays.episodes, episodes[scout.drew], batches * rule.width):
            work = run(row, some, batches)
            for episode in arrays.episodes[some]:
                _weigh(
                    arrays.questions[episode["first_question"] : episode["end_question"]],
                    arrays.column_options,
                    arrays.marks[CHOSEN],
                    work.sums,
                    work.first_column,
                    lapses[row],
                    filtered,
                )
    return probabilities


def _in_parts(rows: Records, episodes: Indices, particles: int) -> Iterator[Indices]:
    """Runs of episodes whose particles' probabilities fit in the processor's cache."""
    parts = (rows["first_column"][episodes].astype(np.int64) * particles // _MOST_NUMBERS_AT_ONCE).tolist()
    for _, places in groupby(range(len(episodes)), parts.__getitem__):
        yield episodes[list(places)]


@register_jitable  # type: ignore[untyped-decorator]
def _reweigh(weights: Floats, likelihoods: Floats) -> float:
    """Bayes' rule. Returns the effective number of particles. What none could have done is passed over."""
    total = 0.0
    for particle in range(len(weights)):
        total += weights[particle] * likelihoods[particle]
    squares = 0.0
    for particle in range(len(weights)):
        if total > 0:
            weights[particle] *= likelihoods[particle] / total
        squares += weights[particle] ** 2
    return 1 / squares


@register_jitable  # type: ignore[untyped-decorator]
def _temper(weights: Floats) -> None:
    """Halve the log weights, so that a word's oldest responses count for least."""
    total = 0.0
    for particle in range(len(weights)):
        weights[particle] = np.sqrt(weights[particle])
        total += weights[particle]
    for particle in range(len(weights)):
        weights[particle] /= total


@register_jitable  # type: ignore[untyped-decorator]
def _cue_of(question: Any) -> int:
    """A number for each word, and a different one for each object, that is asked about."""
    return int(2 * question.cue + question.over_words)


@cached
def _weigh(
    questions: Records,
    column_options: Indices,
    chosen: Indices,
    by_particle: Floats,
    first_column: int,
    lapse: float,
    filtered: Floats,
) -> None:
    """Fill in one episode's columns of `filtered`. `by_particle` is by batch, column and lane."""
    batches, _, lanes = by_particle.shape
    particles, cues = batches * lanes, 0
    for question in questions:
        cues = max(cues, _cue_of(question) + 1)
    joint, likelihoods = np.full(particles, 1 / particles), np.empty(particles)
    local = np.full((cues, particles), 1 / particles)
    is_localised = particles < ENOUGH_PARTICLES
    for question in questions:
        own = local[_cue_of(question)]
        weights = own if is_localised else joint
        guess = lapse / max(question.options, 1)
        likelihoods[:] = 0
        for column in range(question.first_column, question.end_column):
            was_chosen, mean = chosen[question.first_mark + column_options[column]], 0.0
            for batch in range(batches):
                for lane in range(lanes):
                    probability = by_particle[batch, column - first_column, lane]
                    mean += weights[batch * lanes + lane] * probability
                    likelihoods[batch * lanes + lane] += was_chosen * ((1 - lapse) * probability + guess)
            filtered[column] = mean
        if _reweigh(own, likelihoods) < min(ENOUGH_PARTICLES, _LEAST_EFFECTIVE_SHARE * particles):
            _temper(own)
        if not is_localised:
            is_localised = _reweigh(joint, likelihoods) < ENOUGH_PARTICLES
