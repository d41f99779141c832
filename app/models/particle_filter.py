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

from .compiling import cached
from .lane_math import compiled, exp, log
from .lanes import WIDTH, LaneArray, Lanes, as_lanes, sum_of_lanes, vector, where
from .rule import Floats, Rule, Workload
from .schedule import CHOSEN, Arrays, Indices, PackedEpisodes, Records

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
    arrays, batches = packed.arrays, -(-particles // WIDTH) * WIDTH // rule.width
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
            _weigh(arrays, some, _on_lanes(work.sums), work.first_column, lapses[row], filtered)
    return probabilities


def _in_parts(rows: Records, episodes: Indices, particles: int) -> Iterator[Indices]:
    """Runs of episodes whose particles' probabilities fit in the processor's cache."""
    parts = (rows["first_column"][episodes].astype(np.int64) * particles // _MOST_NUMBERS_AT_ONCE).tolist()
    for _, places in groupby(range(len(episodes)), parts.__getitem__):
        yield episodes[list(places)]


def _on_lanes(sums: Floats) -> Floats:
    """By batch, column and lane. A plain rule has one particle a batch, which are put eight together."""
    batches, columns, width = sums.shape
    if width == WIDTH:
        return sums
    return np.ascontiguousarray(sums.reshape(batches // WIDTH, WIDTH, columns).transpose(0, 2, 1))


@compiled
def _reweigh(weights: LaneArray, likelihoods: LaneArray) -> float:
    """Bayes' rule. Returns the effective number of particles. What none could have done is passed over."""
    sums: Lanes = 0.0
    for batch in range(len(weights)):
        sums += weights[batch] * likelihoods[batch]
    total = sum_of_lanes(sums)
    squares: Lanes = 0.0
    for batch in range(len(weights)):
        if total > 0:
            weights[batch] *= likelihoods[batch] / total
        squares += weights[batch] * weights[batch]
    return float(1 / sum_of_lanes(squares))


@compiled
def _temper(weights: LaneArray) -> None:
    """Halve the log weights, so that a word's oldest responses count for least."""
    sums: Lanes = 0.0
    for batch in range(len(weights)):
        weights[batch] = where(weights[batch] > 1e-300, exp(0.5 * log(weights[batch])), 0.0)
        sums += weights[batch]
    for batch in range(len(weights)):
        weights[batch] /= sum_of_lanes(sums)


@compiled
def _cue_of(question: Any) -> int:
    """A number for each word, and a different one for each object, that is asked about."""
    return int(2 * question.cue + question.over_words)


@cached
def _weigh(
    arrays: Arrays, episodes: Indices, sums: Floats, first_column: int, lapse: float, filtered: Floats
) -> None:
    """Fill in these episodes' columns of `filtered`. `sums` is by batch, column and lane."""
    batches, particles = len(sums), len(sums) * WIDTH
    by_particle, likelihoods = as_lanes(sums, (batches, sums.shape[1])), vector(batches)
    for number in episodes:
        episode = arrays.episodes[number]
        cues = 2 * np.int64(max(episode.words, episode.objects))
        weights = as_lanes(np.full((cues + 1) * particles, 1 / particles), (cues + 1, batches))
        joint, is_localised = weights[cues], particles < ENOUGH_PARTICLES
        for question in arrays.questions[episode.first_question : episode.end_question]:
            own = weights[_cue_of(question)]
            _predict(
                arrays,
                question,
                by_particle,
                first_column,
                lapse,
                own if is_localised else joint,
                likelihoods,
                filtered,
            )
            if _reweigh(own, likelihoods) < min(ENOUGH_PARTICLES, _LEAST_EFFECTIVE_SHARE * particles):
                _temper(own)
            if not is_localised:
                is_localised = _reweigh(joint, likelihoods) < ENOUGH_PARTICLES


@compiled
def _predict(
    arrays: Arrays,
    question: Any,
    by_particle: LaneArray,
    first_column: int,
    lapse: float,
    weights: LaneArray,
    likelihoods: LaneArray,
    filtered: Floats,
) -> None:
    """Fill in a question's columns of `filtered`, and each particle's likelihood of its response."""
    for batch in range(len(weights)):
        likelihoods[batch] = 0.0
    for column in range(np.int64(question.first_column), np.int64(question.end_column)):
        mean: Lanes = 0.0
        for batch in range(len(weights)):
            mean += weights[batch] * by_particle[batch, column - first_column]
        filtered[column] = sum_of_lanes(mean)
        if arrays.marks[CHOSEN, question.first_mark + arrays.column_options[column]]:
            for batch in range(len(weights)):
                probability = by_particle[batch, column - first_column]
                likelihoods[batch] += (1 - lapse) * probability + lapse / question.options
