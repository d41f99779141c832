"""The learners, fitted to the responses: how well they do, and how they come to learn."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

import polars as pl

from ....models import find_learner
from ...fitting import Comparison, Fit, FitOptions, Sample, compare, fit_models, score_learner
from ...reading.data import Data
from ..parts import Notice, Part, Table
from ..report_data import ReportData
from ..scored_trials import last_round, scored_words
from ..statistics.pairs import STATISTICS
from ..statistics.predictions import (
    sample_of,
    some_participants,
    split_half,
    tested_throughout,
    with_mean_accuracy,
)
from ..statistics.scores import correlation
from .fits_table import fits_table
from .learner_figures import against_people, by_frequency, courses
from .theories import favoured, signatures

QUICK_SIZE = 3000
"""In trials and responses. Past twice this, a quick report fits random people who have about so many."""
_HELD_OUT_EACH = 6
_LEAST_SAMPLED = 3
_QUICK_PARTICLES = 1024
_ORDERS_PREDICTED = 100
"""In each condition. A quick report's learners are averaged over no more trial orders than this."""
_PLACE = pl.selectors.by_name("participant", "episode", "question", require_all=False)

Fitted = tuple[Sequence[Fit], pl.DataFrame]
"""Fits, the best first, and the responses that ranked them."""


def learners(report: ReportData) -> Iterator[Part]:
    data, words = report.data, report.trials.get("accuracy")
    if report.responses is None and data.items is not None:
        words = scored_words(data.items, "accuracy", data.episodes, report.papers)
    fits: Sequence[Fit] = ()
    if report.options.fits != "none" and report.responses is not None:
        fits = yield from _fits_to_responses(report, report.responses)
    elif report.options.fits != "none" and words is not None:
        comparison = _fitted(report, Data(data.source, data.episodes, items=data.items))
        yield from fits_table("Fits to the items' accuracy, with the lowest BIC first.", comparison)
        fits = comparison.fits
    if words is not None and (pairs := last_round(words).drop_nulls("frequency")).height:
        yield from _by_pair(report, pairs, _by_name(fits))


def _by_name(fits: Sequence[Fit]) -> list[Fit]:
    """So that each learner keeps its colour from one report to the next."""
    return sorted(fits, key=lambda fit: fit.model)


def _fitted(report: ReportData, only: Data, particles: int | None = None) -> Comparison:
    options = FitOptions(seed=report.options.seed, people=particles)
    return fit_models(only, options=options, progress=report.options.progress)[0]


def _fitted_to(report: ReportData, sample: Sample, particles: int | None = None) -> Comparison:
    return _fitted(report, Data(report.data.source, sample.episodes, sample.rows.drop("row")), particles)


def _fits_to_responses(report: ReportData, responses: pl.DataFrame) -> Generator[Part, None, Sequence[Fit]]:
    episodes, seed = report.data.episodes, report.options.seed
    sample = sample_of(responses.select(_PLACE), episodes)
    if sample.scorable.rows.is_empty():
        yield "No learner is fitted, since typed answers and “don't know” have no likelihood."
        return ()
    responses = responses.filter(pl.int_range(pl.len()).is_in(sample.scorable.rows["row"].implode()))
    total = responses.height + sum(len(episode.trials) for episode in sample.episodes)
    participants = responses["participant"].n_unique()
    if report.options.fits == "quick" and participants > _LEAST_SAMPLED and total > 2 * QUICK_SIZE:
        size = max(_LEAST_SAMPLED, participants * QUICK_SIZE // total)
        fits, ranked_on = yield from _fits_to_some(report, responses, size)
    else:
        is_validated = participants > 1 and (report.options.fits == "full" or total <= QUICK_SIZE // 2)
        fits, ranked_on = yield from _fits_to_everyone(report, responses, is_validated=is_validated)
    yield from signatures(ranked_on, episodes, _by_name(fits), seed)
    if ranked_on["participant"].n_unique() > 1:
        yield from favoured(fits)
    return fits


def _fits_to_everyone(
    report: ReportData, responses: pl.DataFrame, *, is_validated: bool
) -> Generator[Part, None, Fitted]:
    sample = sample_of(responses, report.data.episodes)
    comparison = _fitted_to(report, sample)
    caption, scores = "Fits to each choice, with the lowest BIC first.", {}
    if is_validated:
        caption += " The held-out score is of each half of the participants under the other half's fit."
        for done, fit in enumerate(comparison.fits):
            report.options.progress(f"Cross-validating {fit.model}", done, len(comparison.fits))
            held_out = split_half(find_learner(fit.model), fit, sample, report.options.seed)
            scores[fit.model] = {"held_out_ln_l": held_out}
    yield from fits_table(caption, comparison, scores)
    return comparison.fits, responses


def _fits_to_some(report: ReportData, responses: pl.DataFrame, size: int) -> Generator[Part, None, Fitted]:
    """Other people rank the learners, since a small sample's BIC favours whichever has fewest parameters."""
    episodes, seed = report.data.episodes, report.options.seed
    is_fitted = some_participants(responses, size, seed)
    others = responses.filter(some_participants(responses, (1 + _HELD_OUT_EACH) * size, seed) & ~is_fitted)
    held_out, fits = sample_of(others, episodes), []
    options = FitOptions(seed=seed, people=_QUICK_PARTICLES)
    for fit in _fitted_to(report, sample_of(responses.filter(is_fitted), episodes), _QUICK_PARTICLES).fits:
        score = score_learner(find_learner(fit.model), held_out, fit.params, options)
        fits.append(
            replace(
                fit,
                cv_log_likelihood=score.log_likelihood,
                by_participant=score.by_participant,
                simulation_error=score.simulation_error,
            )
        )
    everyone, ranking = (each["participant"].n_unique() for each in (responses, others))
    yield Notice(
        f"To be quick, the learners are fitted to a random {size:,} of the {everyone:,} participants "
        f"and ranked on {ranking:,} others. A report with full fits has everyone."
    )
    comparison = compare(fits)
    yield from fits_table("Fits to each choice, with the best held-out score first.", comparison)
    return comparison.fits, others


def _by_pair(report: ReportData, pairs: pl.DataFrame, fits: Sequence[Fit]) -> Iterator[Part]:
    """Where trained pairs were tested: each learner's accuracy for them, beside people's."""
    episodes, seed, names = report.data.episodes, report.options.seed, [fit.model for fit in fits]
    if fits:
        most = _ORDERS_PREDICTED if report.options.fits == "quick" else pairs.height
        some = pairs.filter(pl.col("order").rank("dense").over("condition") <= most).select(_PLACE)
        predicted = with_mean_accuracy(some, episodes, fits, seed).drop("participant", strict=False)
        pairs = pairs.join(predicted, ["episode", "question"], how="left", maintain_order="left")
        yield by_frequency(pairs, names)
        if (tests := pairs.filter(phase="test")).height:
            yield courses(with_mean_accuracy(*tested_throughout(tests, episodes), fits, seed), names)
    measures = pl.col("score", *STATISTICS, r"^model \d+$")
    items = pairs.group_by("condition", "word", maintain_order=True).agg(measures.mean())
    if fits:
        items = items.drop_nulls("model 0")
        yield against_people(items, names)
    yield from _correlations(items, names)


def _correlations(items: pl.DataFrame, names: Sequence[str]) -> Iterator[Part]:
    sides = {"people": "score"} | {name: f"model {at}" for at, name in enumerate(names)}
    measures = sides | {name.replace("_", " "): name for name in STATISTICS}
    rows = [
        {"measure": name} | {side: correlation(items[column], items[other]) for side, other in sides.items()}
        for name, column in measures.items()
        if name != "people" and items[column].n_unique() > 1
    ]
    if rows and items.height > 2:
        caption = f"Correlations over the {items.height:,} items, each a pair number in a condition."
        yield Table("correlations", caption, rows, headings={name: name for name in names})
