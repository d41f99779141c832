"""Adults' bets, against the informative speaker's predictions."""

from collections.abc import Iterator
from math import isfinite

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from ... import published
from ...models.informative_speaker import meaning_probabilities
from ..data import Data
from ..drawing import CHANCE, OBSERVED, PUBLISHED, label, legend
from ..fit_result import FitOptions
from ..fitting import fit_models
from ..statistics.scores import Row, bootstrap_interval, compare, correlation
from .evidence import Evidence
from .learners import fit_row, fits_table
from .papers import BETS_CORRELATION
from .parts import Part, Plot, Table, number


def speaker_fits(evidence: Evidence, only: Data) -> Iterator[Part]:
    if evidence.fits != "none":
        [comparison] = fit_models(only, options=FitOptions(seed=evidence.seed))
        rows = [fit_row(comparison.table, fit) for fit in comparison.fits]
        yield fits_table(
            "The informative speaker against the literal learner, with the lowest BIC first.", rows
        )
        yield from (warning for fit in comparison.fits for warning in fit.warnings)


def bets(evidence: Evidence) -> Iterator[Part]:
    if (trials := evidence.trials.get("bet")) is None:
        return
    conditions = {own["condition"][0]: own for own in trials.partition_by("condition")}
    rows = [_summary(name, own, evidence.seed) for name, own in conditions.items()]
    yield _against_the_model(rows)
    caption = "Bets on the scored feature over the n kept trials, tested against 50 on participants' means."
    paper = f" The paper is {published.FRANK}." * any(name in published.BETS for name in conditions)
    yield Table("bets", caption + paper, rows, 1, {"prediction": "Model"}, ["low", "high"])
    r = correlation(*(pl.Series([row[key] for row in rows]) for key in ("prediction", "mean")))
    if isfinite(r):
        row = {"conditions": len(rows), "r": r, "published": BETS_CORRELATION}
        yield Table("bets_correlation", f"Model and means correlate at r = {number(r)}.", [row])
    if (even := conditions.pop("1v1", None)) is not None and conditions:
        tests = [{"condition": name, **compare(own, even)} for name, own in conditions.items()]
        yield Table(
            "bets_against_1v1", "Each condition against 1v1.", tests, 1, {"against_mean": "Mean in 1v1"}
        )
    yield from speaker_fits(evidence, Data(evidence.data.source, bets=trials))


def _summary(name: str, trials: pl.DataFrame, seed: int) -> Row:
    scenes = trials.group_by("target_extension", "other_extension").len().rows()
    prediction = (
        100 * sum(times * meaning_probabilities(scene)[0] for *scene, times in scenes) / trials.height
    )
    test, (low, high), paper = compare(trials), bootstrap_interval(trials, seed), published.BETS.get(name)
    return {
        "condition": name,
        "prediction": prediction,
        "n": trials.height,
        "mean": trials["score"].mean(),
        "sd": trials["score"].std(),
        "low": low,
        "high": high,
        **{key: test[key] for key in ("t", "df", "p")},
        **{f"published_{key}": paper and getattr(paper, key) for key in ("n", "mean", "sd", "t")},
    }


def _against_the_model(rows: list[Row]) -> Plot:
    x, mean, low, high, paper = (
        np.array([row[key] for row in rows], float)
        for key in ("prediction", "mean", "low", "high", "published_mean")
    )
    every = np.concatenate([x, mean, low, high, paper])
    limits = (min(40, np.nanmin(every) - 4), max(85, np.nanmax(every) + 4))
    figure = Figure(figsize=(3.8, 3.9), layout="constrained")
    axes = figure.add_subplot(xlim=limits, ylim=limits, xlabel="Model's prediction", ylabel="Mean bet")
    axes.axline((50, 50), slope=1, **CHANCE)
    axes.errorbar(x, mean, np.abs([mean - low, high - mean]), ls="none", label="Participants", **OBSERVED)
    if np.isfinite(paper).any():
        axes.plot(x, paper, label="Paper", **PUBLISHED)
    for row in rows:
        axes.annotate(
            label(row["condition"]), (row["prediction"], row["mean"]), (7, -8), textcoords="offset points"
        )
    legend(figure)
    return Plot(
        "bets", "Mean bets, with bootstrapped 95% intervals, against the informative speaker.", figure
    )
