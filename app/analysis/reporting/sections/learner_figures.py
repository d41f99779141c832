"""Figures of the learners' predictions, which are in columns `model 0`, `model 1` and so on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib import colormaps
from matplotlib.figure import Figure

from ...drawing import ACCENT, CHANCE, COLOURS, INK, MARKERS, MOST_PANELS, OBSERVED, label, legend, panels
from ..parts import Plot, number
from ..scored_trials import conditions_of, in_order
from ..statistics.scores import cell_means, correlation
from .accuracy import subset_axis

_MODELS = pl.col(r"^model \d+$")
_MOST_COURSES = 4
_MOST_FREQUENCIES = 6
PARTICIPANTS: dict[str, Any] = OBSERVED | {"color": INK, "ls": "none", "label": "participants"}


def of_learner(place: int) -> dict[str, Any]:
    """The style of the learner at this place among their names."""
    return {"color": COLOURS[place], "marker": MARKERS[place], "ms": 3, "lw": 1}


def by_frequency(predicted: pl.DataFrame, names: Sequence[str]) -> Plot:
    by = ["condition", "frequency", "subset_size"]
    cells = predicted.group_by(by, maintain_order=True).agg(
        _MODELS.mean(), mean=pl.col("score").mean(), se=pl.lit(np.nan)
    )
    if "participant" in predicted.columns:
        cells = cells.drop("mean", "se").join(
            cell_means(predicted, by), by, nulls_equal=True, maintain_order="left"
        )
    caption = "The fitted learners' accuracy, and the participants' with standard errors."
    if not cells["condition"].is_duplicated().any():
        return Plot("learners", caption, _by_condition(cells.head(MOST_PANELS), names))
    figure, all_axes = panels(conditions_of(cells), "Frequency of pair", "Accuracy")
    for axes, own in zip(all_axes, in_order(cells, *by[1:]).partition_by("condition"), strict=False):
        places = subset_axis(axes, own)
        for at, name in enumerate(names):
            axes.plot(places, own[f"model {at}"], label=name, **of_learner(at))
        axes.errorbar(places, own["mean"], own["se"].to_numpy(), **PARTICIPANTS)
    legend(figure)
    return Plot("learners", caption, figure)


def _by_condition(cells: pl.DataFrame, names: Sequence[str]) -> Figure:
    places = np.arange(cells.height)
    figure = Figure(figsize=(5.5, 1.4 + 0.45 * cells.height), layout="constrained")
    axes = figure.add_subplot(xlim=(0, 1.02), ylim=(cells.height - 0.2, -0.4), xlabel="Accuracy")
    for at, name in enumerate(names):
        axes.plot(cells[f"model {at}"], places + 0.13 * (at + 1), ls="none", label=name, **of_learner(at))
    axes.errorbar(cells["mean"], places, xerr=cells["se"].to_numpy(), **PARTICIPANTS)
    axes.set_yticks(places, [label(name) for name in cells["condition"]])
    legend(figure)
    return figure


def courses(predicted: pl.DataFrame, names: Sequence[str]) -> Plot:
    conditions = conditions_of(predicted)
    shown = conditions[:_MOST_COURSES]
    predicted = predicted.filter(pl.col("condition").is_in(shown))
    frequencies = predicted["frequency"].unique().sort().to_list()
    spread = np.unique(np.linspace(0, len(frequencies) - 1, _MOST_FREQUENCIES).round().astype(int))
    shades = colormaps["viridis"](np.linspace(0.8, 0.05, len(spread)) if len(spread) > 1 else [0.35])
    means = (
        predicted.group_by("condition", "frequency", "trials_before")
        .agg(_MODELS.mean())
        .sort("trials_before")
    )
    figure = Figure(figsize=(min(7, 2.4 + 1.5 * len(shown)), 0.9 + 1.4 * len(names)), layout="constrained")
    grid = figure.subplots(len(names), len(shown), sharex="col", sharey=True, squeeze=False)
    for (at, across), axes in np.ndenumerate(grid):
        for place, shade in zip(spread, shades, strict=True):
            own = means.filter(condition=shown[across], frequency=frequencies[place])
            axes.plot(
                own["trials_before"],
                own[f"model {at}"],
                color=shade,
                label=f"frequency {frequencies[place]}",
            )
        axes.set(ylim=(0, 1.02), yticks=(0, 0.5, 1), title="" if at else label(shown[across]))
        axes.set(
            xlabel="Training trial" if at == len(names) - 1 else "",
            ylabel="" if across else f"{names[at]}\naccuracy",
        )
    legend(figure)
    some = f" The first {len(shown)} conditions are drawn." if shown != conditions else ""
    return Plot("trajectories", f"Each learner's accuracy had the test come after each trial.{some}", figure)


def against_people(items: pl.DataFrame, names: Sequence[str]) -> Plot:
    figure, all_axes = panels(names, "Learner's accuracy", "Participants' accuracy")
    for at, axes in enumerate(all_axes):
        axes.axline((0, 0), slope=1, **CHANCE)
        axes.plot(
            items[f"model {at}"], items["score"], "o", ms=3, mew=0, alpha=0.65, color=ACCENT, clip_on=False
        )
        axes.set(xlim=(0, 1.02), xticks=(0, 0.5, 1))
        if np.isfinite(r := correlation(items[f"model {at}"], items["score"])):
            axes.text(0.98, 0.04, f"r = {number(r)}", ha="right")
    return Plot("items", "Each item's accuracy for participants against each learner's.", figure)
