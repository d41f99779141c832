"""What fitted learners predict for rows that point into episodes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ....episodes import Episode, Question, Trial
from ....models import Learner, choice_probabilities, find_learner
from ...fitting import Fit, FitOptions, Sample, fit_learner, score_learner
from ...reading.questions import questions_of
from .pairs import training_before, training_of

_SIMULATED_QUESTIONS = 360_000
_ORDERS_IN_A_COURSE = 3
_POINTS_IN_A_COURSE = 40


def sample_of(rows: pl.DataFrame, episodes: Sequence[Episode]) -> Sample:
    """With only these rows' episodes. The rows are sorted as a sample needs them, and `row` undoes that."""
    used = rows["episode"].unique().sort()
    ordered = rows.with_row_index("row").sort("episode", "question")
    renumbered = ordered.with_columns(pl.col("episode").rank("dense").cast(pl.Int64) - 1)
    return Sample([episodes[position] for position in used], renumbered)


def with_mean_accuracy(
    rows: pl.DataFrame, episodes: Sequence[Episode], fits: Sequence[Fit], seed: int
) -> pl.DataFrame:
    """A column `model N` for the Nth fit: how often people like its learner would be right on each row.

    The learner is told their earlier responses only if they responded in training.
    """
    sample = sample_of(rows, episodes)
    right = [episode.offer(trial, question).right_options for episode, trial, question in sample.questions()]
    row_of_column = np.repeat(np.arange(len(right)), list(map(len, right)))
    simulations = max(64, _SIMULATED_QUESTIONS // max(rows.height, 180))
    packings = {}
    for at, fit in enumerate(fits):
        learner = find_learner(fit.model)
        if (is_told := learner.rule.follows_responses and sample.responds_in_training) not in packings:
            packings[is_told] = sample.pack(right, is_told)
        packed, responding = packings[is_told], learner.responding_with(fit.params)
        [probabilities] = choice_probabilities(
            learner,
            packed,
            learner.values(fit.params)[None],
            responding.lapse,
            simulations,
            seed,
            exponent_sd=responding.total_exponent_sd,
        )
        accuracy = np.empty(rows.height)
        accuracy[sample.rows["row"]] = np.bincount(row_of_column, probabilities[packed.columns], len(right))
        rows = rows.with_columns(pl.Series(f"model {at}", accuracy))
    return rows


def tested_throughout(rows: pl.DataFrame, episodes: Sequence[Episode]) -> tuple[pl.DataFrame, list[Episode]]:
    """A few episodes of each condition, as if their test had come at many points in training.

    The rows have `condition`, `frequency` and `trials_before`.
    """
    few = rows.filter(pl.col("order").rank("dense").over("condition") <= _ORDERS_IN_A_COURSE)
    few = few.filter(pl.col("episode") == pl.col("episode").first().over("condition", "order"))
    few = few.unique(["episode", "word"], keep="first", maintain_order=True)
    probed: list[Episode] = []
    places = []
    for of_condition in few.partition_by("condition"):
        asked = of_condition.select("episode", "question").iter_rows()
        length = min(training_before(episodes[position])[number] for position, number in asked)
        stops = sorted(range(length, -1, -(length // _POINTS_IN_A_COURSE + 1)))
        for own in of_condition.partition_by("episode"):
            episode = episodes[own["episode"][0]]
            test = [
                Trial((question.cue,), trial.objects, "test", (Question(question.cue),))
                for _, trial, question in questions_of(own, episodes)
            ]
            training, trials = training_of(episode), []
            for start, stop in zip([0, *stops], stops, strict=False):
                trials += [*training[start:stop], *test]
            points = pl.DataFrame({"trials_before": stops}).join(
                own.select("condition", "frequency"), how="cross", maintain_order="left_right"
            )
            places.append(points.with_columns(episode=len(probed), question=pl.int_range(pl.len())))
            probed.append(replace(episode, trials=tuple(trials)))
    return pl.concat(places), probed


def some_participants(responses: pl.DataFrame, how_many: int, seed: int) -> pl.Expr:
    """Picks the rows of so many random participants. With the same seed, a larger number includes them."""
    everyone = responses["participant"].unique().sort().to_numpy()
    return pl.col("participant").is_in(np.random.default_rng(seed).permutation(everyone)[:how_many].tolist())


def split_half(learner: Learner, fit: Fit, sample: Sample, seed: int) -> float:
    """The log-likelihood of each random half of the participants, under a fit to the other half.

    Each of those fits goes downhill from `fit`, which is to everyone.
    """
    half = some_participants(sample.rows, sample.rows["participant"].n_unique() // 2, seed)
    halves, options = [sample.where(half), sample.where(~half)], FitOptions(seed=seed)
    total = 0.0
    for trained, tested in (halves, halves[::-1]):
        params = fit_learner(learner, trained, options, start=fit.params).params
        total += score_learner(learner, tested, params, options).log_likelihood
    return total
