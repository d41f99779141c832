"""The trial orders that people saw, where they were tested on trained pairs."""

from collections.abc import Iterator

import polars as pl

from ...drawing import MOST_PANELS, label
from ...heat_map import heat_map
from ..parts import Part, Plot, Table
from ..report_data import ReportData
from ..scored_trials import in_order
from ..statistics.pairs import STATISTICS, training_before, training_of


def orders(report: ReportData) -> Iterator[Part]:
    if "accuracy" not in report.trials:
        return
    if (responses := report.trials["accuracy"].drop_nulls("frequency")).is_empty():
        return
    by = ["condition", "frequency", "subset_size"]
    others = [name for name in STATISTICS if name not in ("frequency", "group_size")]
    means = responses.group_by(by, maintain_order=True).agg(pl.col(others).mean())
    rows = in_order(means, "frequency", "subset_size").rename({"subset_size": "group_size"}).to_dicts()
    yield Table("pair_statistics", "Mean statistics of the tested pairs.", rows, 1)
    for number, own in enumerate(responses.partition_by("condition")[:MOST_PANELS], 1):
        first = own.filter(pl.col("round") == pl.col("round").min())
        name, position, question = first.select("condition", "episode", "question").row(0)
        episode = report.data.episodes[position]
        trials = training_of(episode)[: training_before(episode)[question]]
        if any(trial.words and trial.objects for trial in trials):
            whose = "one participant's order" if first["order"].n_unique() > 1 else "everyone's order"
            caption = f"Co-occurrences in {name}: {whose}."
            yield Plot(f"co-occurrences-{number}", caption, heat_map(trials, label(name, 50)), small=True)
