"""Power against sample size, the confusion matrix, and true against fitted parameters."""

from math import ceil
from pathlib import Path
from textwrap import fill

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter

from ..analysis.drawing import ACCENT, CHANCE, QUIET, label, styled
from .power import Power
from .recovery import Recovery

_ACROSS = 4


@styled()
def save(figure: Figure, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)


@styled()
def power_figure(power: Power) -> Figure:
    figure = Figure(figsize=(6, 4), dpi=200, layout="constrained")
    sizes, shares, errors = np.array([(each.participants, each.power, each.error) for each in power.curve]).T
    analysis, last = power.analysis, power.curve[-1]
    title = f"{analysis.compare} against {analysis.against or 'chance'}"
    title += f"\ntrue difference {power.effect:.3g}, {power.model}"
    axes = figure.add_subplot(
        xlim=(0, sizes[-1]), ylim=(0, 1.02 if power.effect else max(0.2, shares.max() + 0.05))
    )
    axes.set(
        xlabel="Participants who finish and are kept", ylabel="Power" if power.effect else "False positives"
    )
    axes.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10], integer=True))
    axes.set_title("\n".join(fill(line, 85) for line in title.splitlines()))
    band = (shares - 1.96 * errors, shares + 1.96 * errors)
    axes.fill_between(sizes, *band, color=ACCENT, alpha=0.25, lw=0, label="95% Monte Carlo interval")
    axes.plot(sizes, shares, color=ACCENT)
    line = power.target if power.effect else analysis.alpha
    axes.axhline(line, label=f"{'Target' if power.effect else 'Nominal rate'}, {100 * line:g}%", **CHANCE)
    if needed := power.needed:
        axes.plot(
            needed.participants, needed.power, "o", color=ACCENT, label=f"{needed.participants:,} needed"
        )
    if last.cost:
        each = last.cost / last.participants
        costs = axes.secondary_xaxis("top", functions=(lambda n: n * each, lambda cost: cost / each))  # type: ignore[operator]
        costs.set_xlabel("Cost")
        costs.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.legend(loc="best")
    return figure


@styled()
def confusion_figure(recovery: Recovery) -> Figure:
    names, side = [label(name) for name in recovery.models], 2.6 + 0.5 * len(recovery.models)
    figure = Figure(figsize=(side + 0.4, side), dpi=200, layout="constrained")
    axes = figure.add_subplot(xlabel="Best by BIC", ylabel="Generated the data")
    axes.set_title(f"{recovery.data_sets} data sets each, of {recovery.participants:,} participants")
    axes.imshow(recovery.confusion, cmap="Blues", vmin=0, vmax=1)
    axes.set_xticks(range(len(names)), names, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), names)
    axes.spines[:].set_visible(False)
    for (row, column), share in np.ndenumerate(recovery.confusion):
        axes.text(
            column, row, f"{share:.0%}", ha="center", va="center", color="white" if share > 0.55 else "black"
        )
    return figure


@styled()
def parameters_figure(recovery: Recovery) -> Figure:
    across = max(1, min(_ACROSS, len(recovery.parameters)))
    down = max(1, ceil(len(recovery.parameters) / across))
    figure = Figure(figsize=(0.4 + 2.2 * across, 0.3 + 2.2 * down), dpi=150, layout="constrained")
    figure.supxlabel("True value")
    figure.supylabel("Fitted value")
    for place, each in enumerate(recovery.parameters, 1):
        axes = figure.add_subplot(down, across, place)
        agreement = "" if each.correlation is None else f", r = {each.correlation:.2f}"
        axes.set_title(f"{label(each.model)}\n{label(each.parameter)}{agreement}")
        ends = [min(each.true), max(each.true)]
        axes.plot(ends, ends, color=QUIET, lw=0.8)
        axes.plot(each.true, each.fitted, "o", color=ACCENT, alpha=0.6, mew=0)
        if each.logarithmic:
            axes.set(xscale="log", yscale="log")
            for axis, values in ((axes.xaxis, each.true), (axes.yaxis, each.fitted)):
                axis.set_major_locator(LogLocator(subs=(1, 3) if max(values) < 300 * min(values) else (1,)))
                axis.set_major_formatter(StrMethodFormatter("{x:g}"))
                axis.set_minor_locator(NullLocator())
    return figure
