"""Who was left out, whether scores drift over a session, and how well the browsers kept time."""

from collections.abc import Iterator
from dataclasses import asdict

import polars as pl

from ....wording import count
from ..parts import Part, Table
from ..report_data import ReportData
from ..statistics.scores import Row, cell_means, trend

_POSITIONS = {"accuracy": "block", "bet": "trial", "choice": "trial"}
_ONSETS = ("planned_onset_ms", "observed_onset_ms", "planned_word_onsets_ms", "observed_word_onsets_ms")
_FRAME_MS = 1000 / 60


def exclusions(report: ReportData) -> Iterator[Part]:
    data = report.data
    if data.participants and (by := [c for c in ("version", "mode", "status") if data.participants.has(c)]):
        analysed = pl.col("participant").is_in(report.participant_ids).sum()
        runs = data.participants.frame.group_by(by).agg(runs=pl.len(), analysed=analysed)
        if runs.height:
            ordered = runs.sort(pl.col(by[0]).str.len_chars(), *by)
            erased = report.record.history.erased
            gone = f", except {erased:,} who withdrew or had their data erased" if erased else ""
            yield Table("participants", f"Everyone who consented{gone}.", ordered.to_dicts())
    if data.left_out:
        yield Table("exclusions", "What is left out, and why.", [asdict(each) for each in data.left_out])
    elif data.tables:
        yield "No row is left out."
    flags = (
        report.about_participants("flags")
        .str.split(" ")
        .explode()
        .drop_nulls()
        .value_counts(name="participants")
    )
    if flags.height:
        yield Table(
            "flags",
            "Signs to review among those analysed. They exclude nobody.",
            flags.sort("flags").to_dicts(),
        )


def positions(report: ReportData) -> Iterator[Part]:
    for measure, trials in report.trials.items():
        if (column := _POSITIONS.get(measure, "trial")) not in trials.columns:
            continue
        if column == "block" and (trials["block"] == trials["condition"]).all():
            continue  # The table has no blocks of its own.
        position = pl.col(column).cast(pl.Int64, strict=False)
        placed = trials.with_columns(position=position).drop_nulls("position")
        if placed["position"].n_unique() < 2:
            continue
        means = cell_means(placed, ["position"]).sort("position").drop("chance")
        rows = means.select(pl.lit(measure).alias("measure"), pl.all()).to_dicts()
        caption = f"Mean {measure} by {column}, over all conditions."
        yield Table(
            "positions", caption, rows, headings={"position": column.capitalize()}, hidden=["measure"]
        )
        if slope := trend(placed, "position"):
            caption = f"The change in {measure} per {column}, net of participants and conditions."
            row = {"measure": measure, **slope}
            yield Table("trends", caption, [row], 3, {"difference": "Change"}, ["measure"])


def timing(report: ReportData) -> Iterator[Part]:
    modes = set(report.about_participants("mode"))
    columns = ("participant", "interrupted", *_ONSETS)
    if (
        not report.participant_ids
        or not (training := report.data.training(columns))
        or not training.has(*columns)
    ):
        return
    if modes == {"simulated"}:
        yield "No browser played these simulated runs, so there is no timing to judge."
        return
    if (runs := report.data.participants) and "simulated" in modes:
        played = runs.where(runs.texts("mode") != "simulated").texts("participant")
        training = training.where(training.texts("participant").is_in(set(played)))
    training = report.of_participants(training)
    whole = training.where(~training.flags("interrupted"))
    cut = training.frame.height - whole.frame.height
    yield (
        f"Of {count(training.frame.height, 'training trial')}, {cut:,} ended early. Browsers report the "
        "times below for the others; they cannot see delays in a screen or loudspeaker."
    )
    planned, observed = (
        pl.col(column).str.split(" ").cast(pl.List(pl.Float64), strict=False) for column in _ONSETS[2:]
    )
    words = whole.frame.filter(planned.list.len() == observed.list.len()).select(
        (observed - planned).explode()
    )
    errors = {
        "pictures, against their schedule": whole.numbers(_ONSETS[1]) - whole.numbers(_ONSETS[0]),
        "words, against the pictures": words.to_series(),
    }
    rows = [_onset_errors(what, sizes) for what, ms in errors.items() if len(sizes := ms.drop_nulls().abs())]
    headings = {"percentile_95": "95th percentile", "within_a_frame": "% within 17 ms"}
    if rows:
        yield Table("timing", "Sizes of onset errors, in milliseconds.", rows, 1, headings)


def _onset_errors(what: str, sizes: pl.Series) -> Row:
    return {
        "onsets": what,
        "n": len(sizes),
        "median": sizes.median(),
        "percentile_95": sizes.quantile(0.95),
        "largest": sizes.max(),
        "within_a_frame": 100 * (sizes <= _FRAME_MS).sum() / len(sizes),
    }
