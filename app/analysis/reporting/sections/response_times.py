"""How long responses to words took, and how sure people were of them."""

from collections.abc import Iterator

import polars as pl

from ...drawing import CHANCE, MOST_PANELS, OBSERVED, panels
from ..parts import Part, Plot, Table
from ..report_data import ReportData
from ..scored_trials import as_number, conditions_of, in_order
from ..statistics.scores import cell_means, pooled_means

_MOST_RATINGS = 11
_ANSWER = pl.col("correct").replace_strict({1: "right", 0: "not right"}, default="no right answer")


def response_times(report: ReportData) -> Iterator[Part]:
    if report.responses is not None:
        yield from _times(_having(report.responses, "rt_ms"))
        yield from _confidence(_having(report.responses, "confidence"))


def _having(responses: pl.DataFrame, column: str) -> pl.DataFrame:
    number = as_number(pl.col(column)) if column in responses.columns else pl.lit(None, pl.Float64)
    return responses.with_columns(number.alias(column)).filter(pl.col(column).is_finite())


def _times(responses: pl.DataFrame) -> Iterator[Table]:
    if responses.is_empty():
        return
    by = ["condition", "phase", "answer"]
    each = responses.with_columns(answer=_ANSWER).group_by(*by, "participant", maintain_order=True)
    medians = each.agg(score=pl.col("rt_ms").median(), chance=pl.lit(0.0))
    cells = (
        cell_means(medians, by).drop("chance").sort(pl.col("phase") == "test", pl.col("answer") != "right")
    )
    caption = "Response times in milliseconds: the mean of participants' medians, with its standard error."
    yield Table("response_times", caption, in_order(cells, conditions=conditions_of(responses)).to_dicts(), 0)


def _confidence(responses: pl.DataFrame) -> Iterator[Part]:
    if responses.is_empty():
        return
    rated = responses.with_columns(score="confidence", answer=_ANSWER)
    cells = cell_means(rated, ["condition", "answer"]).drop("chance").sort(pl.col("answer") != "right")
    caption = "Mean confidence, with standard errors over participants."
    yield Table("confidence", caption, in_order(cells, conditions=conditions_of(responses)).to_dicts())
    responses = responses.drop_nulls("score")
    if responses.is_empty() or responses["confidence"].n_unique() > _MOST_RATINGS:
        return
    cells = in_order(pooled_means(responses, ["condition", "confidence"]), "confidence")
    names, ratings = conditions_of(cells), responses["confidence"].unique().sort()
    figure, all_axes = panels(names, "Confidence", "Accuracy")
    for axes, own in zip(all_axes, cells.partition_by("condition"), strict=False):
        axes.errorbar(own["confidence"], own["mean"], own["se"].to_numpy(), **OBSERVED)
        axes.plot(own["confidence"], own["chance"], **CHANCE)
        axes.set_xticks(ratings, [f"{rating:g}" for rating in ratings])
    caption = "Accuracy at each rating of confidence, with standard errors clustered by participant."
    first = f" The first {MOST_PANELS} conditions are drawn." if len(names) > MOST_PANELS else ""
    yield Plot("confidence", f"{caption} The dotted line is chance.{first}", figure)
    yield Table("accuracy_by_confidence", caption, cells.to_dicts(), on_page=False)
