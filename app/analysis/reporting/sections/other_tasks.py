"""Each condition's mean in the kinds of block that have no section of their own."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from ...drawing import CHANCE, OBSERVED, label, legend
from ..other_tasks import OtherTask
from ..parts import Notice, Part, Plot, Table
from ..report_data import ReportData
from ..statistics.scores import cell_means


def other_tasks(report: ReportData) -> Iterator[Part]:
    if report.other_tasks and report.study and report.study.exclude.at_chance:
        yield Notice("People at or below chance are left out, which raises these means and any test of them.")
    for task in report.other_tasks:
        yield from _means(task)


def _means(task: OtherTask) -> Iterator[Part]:
    cells = cell_means(task.trials, ["condition"])
    caption = f"Mean {task.measure.meaning} in the {task.kind} task, with standard errors over participants."
    places = range(cells.height)
    figure = Figure(figsize=(5.5, 1.3 + 0.2 * cells.height), layout="constrained")
    limits = {
        "xlim": (-0.02 * task.measure.scale, 1.02 * task.measure.scale),
        "ylim": (cells.height - 0.4, -0.6),
    }
    axes = figure.add_subplot(xlabel=task.measure.label, **limits)
    axes.errorbar(
        cells["mean"], places, xerr=cells["se"].to_numpy(), ls="none", label="Participants", **OBSERVED
    )
    axes.plot(cells["chance"], places, "|", ms=9, color=CHANCE["color"], label="Chance")
    axes.set_yticks(places, [label(name) for name in cells["condition"]])
    legend(figure)
    yield Plot(f"task-{task.kind}", caption, figure)
    rows = [{"task": task.kind, "measure": task.measure.name} | row for row in cells.to_dicts()]
    yield Table("other_tasks", caption, rows, hidden=["task", "measure"])
