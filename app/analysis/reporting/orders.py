"""The trial orders that people saw."""

from collections.abc import Iterator

import polars as pl

from ..drawing import MOST_PANELS, label
from ..heat_map import heat_map
from .evidence import Evidence, in_order
from .parts import Part, Plot, Table
from .statistics.pairs import STATISTICS


def orders(evidence: Evidence) -> Iterator[Part]:
    if (responses := evidence.trials.get("accuracy")) is None:
        return
    by = ["condition", "frequency", "subset_size"]
    means = responses.group_by(by, maintain_order=True).agg(pl.col(STATISTICS[2:]).mean())
    rows = in_order(means, *by[1:]).rename({"subset_size": "group_size"}).to_dicts()
    yield Table("pair_statistics", "Mean statistics of the tested pairs.", rows, 1)
    for number, own in enumerate(responses.partition_by("condition")[:MOST_PANELS], 1):
        first = own.filter(pl.col("round") == pl.col("round").min())
        name, order, seen = first.select("condition", "order", "trials_seen").row(0)
        trials = evidence.data.orders[order][:seen]
        if any(trial.words and trial.objects for trial in trials):
            whose = "one participant's order" if first["order"].n_unique() > 1 else "everyone's order"
            caption = f"Co-occurrences in {name}: {whose}."
            yield Plot(f"co-occurrences-{number}", caption, heat_map(trials, label(name, 50)), small=True)
