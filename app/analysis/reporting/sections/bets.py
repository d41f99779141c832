"""Adults' bets, against the informative speaker's predictions."""

from collections.abc import Iterator, Sequence
from math import isfinite

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from .... import published
from ....models.informative_speaker import meaning_probabilities
from ...drawing import CHANCE, OBSERVED, PUBLISHED, label, legend
from ...fitting import FitOptions, fit_models
from ...reading.data import Data
from ..parts import Part, Plot, Table, corrected_table, number
from ..report_data import ReportData
from ..statistics.scores import Row, compare, correlation
from .fits_table import fits_table


def speaker_fits(report: ReportData, only: Data) -> Iterator[Part]:
    if report.options.fits != "none":
        [comparison] = fit_models(only, options=FitOptions(seed=report.options.seed))
        caption = "The informative speaker against the literal learner, with the lowest BIC first."
        yield from fits_table(caption, comparison)


def bets(report: ReportData) -> Iterator[Part]:
    if (trials := report.trials.get("bet")) is None:
        return
    tables = list(bet_tests(report))
    rows = tables[0].rows
    yield _against_the_model(rows)
    yield from tables
    r = correlation(*(pl.Series([row[key] for row in rows]) for key in ("prediction", "mean")))
    if isfinite(r):
        correlations = (published.PAPERS[name].correlation for name in report.papers)
        paper = next(filter(None, correlations), None)
        row = {"conditions": len(rows), "r": r, "published": paper}
        yield Table("bets_correlation", f"Model and means correlate at r = {number(r)}.", [row])
    yield from speaker_fits(report, Data(report.data.source, bets=trials))


def bet_tests(report: ReportData) -> Iterator[Table]:
    if (trials := report.trials.get("bet")) is None:
        return
    rows = [_summary(own, report) for own in trials.partition_by("condition")]
    caption = "Bets on the scored feature over the n kept trials, tested against 50 on participants' means."
    if replicated := any(row["published_n"] for row in rows):
        caption += f" The paper is {published.FRANK}."
    yield corrected_table(
        "bets",
        caption,
        rows,
        digits=1,
        headings={"prediction": "Model"},
        hidden=["low", "high"],
        as_published=replicated,
    )
    is_control = (pl.col("target_extension") == 1) & (pl.col("other_extension") == 1)
    control, others = trials.filter(is_control), trials.filter(~is_control)
    if control.height and others.height:
        yield corrected_table(
            "bets_against_1v1",
            "Each condition against 1v1, the scene in which both features are unique.",
            [
                {"condition": own["condition"][0], **compare(own, control)}
                for own in others.partition_by("condition")
            ],
            digits=1,
            headings={"against_mean": "Mean in 1v1"},
        )


def _summary(trials: pl.DataFrame, report: ReportData) -> Row:
    scenes = trials.group_by("target_extension", "other_extension").len().rows()
    prediction = (
        100 * sum(times * meaning_probabilities(scene)[0] for *scene, times in scenes) / trials.height
    )
    name, test = trials["condition"][0], compare(trials)
    paper = published.BETS.get(name) if report.paper_of(name) else None
    return {
        "condition": name,
        "prediction": prediction,
        "n": trials.height,
        "mean": trials["score"].mean(),
        "sd": trials["score"].std(),
        **{end: test["against_mean"] + test[end] for end in ("low", "high")},
        **{key: test[key] for key in ("t", "df", "p", "t_over_participants")},
        **{f"published_{key}": paper and getattr(paper, key) for key in ("n", "mean", "sd", "t")},
    }


def _against_the_model(rows: Sequence[Row]) -> Plot:
    x, mean, low, high, paper = (
        np.array([row[key] for row in rows], float)
        for key in ("prediction", "mean", "low", "high", "published_mean")
    )
    low, high = low.clip(0, 100), high.clip(0, 100)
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
    return Plot("bets", "Mean bets, with 95% intervals, against the informative speaker.", figure)
