"""What the results page plots: a study's means beside the predicted and the published ones."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from ... import published
from ...store.console.forecasts import Predicted
from ...store.console.results import Mean
from ...studies.assignment import AGE
from ...studies.breakdowns import ENCOUNTER, PREVIOUS, SCORE, USUAL, Level, View
from ...studies.views import Key, PublishedCell, Views
from ...tasks.base import Measure

# What the page calls an outcome, and what its axis says.
_OUTCOMES = {
    "rt_ms": ("Response time", "Response time (s)"),
    "confidence": ("Confidence", "Confidence rating"),
}
_FACTORS = {ENCOUNTER: "Encounter", PREVIOUS: "Previous guess", AGE: "Age", "frequency": "Frequency"}


class Point(NamedTuple):
    """`labels` are its arm and its split. A bet's `level` is its prediction."""

    condition: str
    labels: dict[str, str]
    level: Level
    mean: Mean | None
    published: float | None
    predicted: float | None


@dataclass
class Plot:
    measure: Measure
    view: View
    points: list[Point]
    is_against_prediction: bool = False
    chance: float | None = None
    model: str | None = None
    paper: published.Paper | None = None
    unlike_paper: Sequence[str] = ()
    """The conditions of a replication that have no published value."""

    @property
    def level_name(self) -> str:
        """Empty if no point has a level."""
        if self.is_against_prediction:
            return "Prediction"
        has_levels = any(point.level is not None for point in self.points)
        return factor_title(self.view.by or self.measure.level or "") if has_levels else ""

    @property
    def title(self) -> str:
        what = self.measure.title if self.view.outcome == SCORE else _OUTCOMES[self.view.outcome][0]
        if self.is_against_prediction:
            return f"{what} against prediction"
        if self.view.by == USUAL and self.measure.level == AGE:
            return f"{what} by age"
        return (
            f"{what} by condition and {self.level_name.lower()}"
            if self.level_name
            else f"{what} by condition"
        )

    @property
    def label(self) -> str:
        return self.measure.label if self.view.outcome == SCORE else _OUTCOMES[self.view.outcome][1]

    @property
    def top(self) -> float:
        """Of the axis, which has four equal parts."""
        if self.view.outcome == SCORE:
            return self.measure.scale
        highest = max(point.mean.value + (point.mean.error or 0) for point in self.points if point.mean)
        step = 1000 if self.view.outcome == "rt_ms" else 4
        return step * max(1, ceil(highest / step))

    @property
    def decimals(self) -> int:
        return 0 if self.view.outcome == "rt_ms" else 1 if self.top == 100 else 2

    @property
    def label_names(self) -> list[str]:
        return list(dict.fromkeys(name for point in self.points for name in point.labels))

    @property
    def has_published(self) -> bool:
        return any(point.published is not None for point in self.points)

    @property
    def is_ordered(self) -> bool:
        """Whether the levels are numbers, so that a line may join their means."""
        return all(re.match(r"-?\d", str(point.level)) for point in self.points)

    def series(self) -> dict[tuple[str, ...], list[Point]]:
        """Points that belong together, under the lines of their caption."""
        series = defaultdict(list)
        for point in self.points:
            caption = [f"{name.replace('_', ' ')}: {value}" for name, value in point.labels.items()]
            series[tuple(caption if self.is_against_prediction else [point.condition, *caption])].append(
                point
            )
        return series


def outcome_title(views: Views, outcome: str) -> str:
    if outcome != SCORE:
        return _OUTCOMES[outcome][0]
    titles = [measure.title for measure in views.study.measures.values()]
    return titles[0] if len(titles) == 1 else "Scores"


def factor_title(name: str) -> str:
    return _FACTORS.get(name) or name.replace("_", " ").replace("-", " ").capitalize()


def plots_of(views: Views, view: View, means: dict[Key, Mean], predicted: Sequence[Predicted]) -> list[Plot]:
    """One for each measure. With no data yet, the usual ones still have predicted and published values."""
    plots = []
    for name, measure in views.study.measures.items():
        own = {key: mean for key, mean in means.items() if key.measure == name}
        if view == View():
            plot = _usual_plot(views, measure, own, [each for each in predicted if each.measure == name])
        else:
            points = [_point(key, own[key]) for key in _in_order(views, view, own)]
            plot = Plot(
                measure, view, points, chance=views.chance_of(measure) if view.outcome == SCORE else None
            )
        if plot.points:
            plots.append(plot)
    return plots


def _point(key: Key, mean: Mean | None) -> Point:
    return Point(key.condition, dict((*key.arm, *key.split)), key.level, mean, published=None, predicted=None)


def _usual_plot(views: Views, measure: Measure, means: dict[Key, Mean], predicted: list[Predicted]) -> Plot:
    study = views.study
    expected: dict[PublishedCell, float] = {
        (each.measure, each.condition, each.split, each.level): each.value for each in predicted
    }
    cells = {key: extensions for key, extensions in views.cells.items() if key.measure == measure.name}
    # With no level of its own, what the informative speaker predicts is plotted against that prediction.
    is_against_prediction = measure.level is None and bool(cells) and all(cells.values())
    points = []
    for key in _in_order(views, View(), cells | means):
        cell = (key.measure, key.condition, key.split, key.level)
        point = _point(key, means.get(key))._replace(published=views.published.get(cell))
        if is_against_prediction and (extensions := cells.get(key)):
            scored, other = extensions
            points.append(point._replace(level=measure.scale * other / (scored + other)))
        elif point.mean or point.published is not None or cell in expected:
            points.append(point._replace(predicted=expected.get(cell)))
    paper = published.PAPERS[study.replicates] if study.replicates else None
    with_published = {point.condition for point in points if point.published is not None}
    unlike = [
        key.condition for key in cells if paper and not paper.means and key.condition not in with_published
    ]
    return Plot(
        measure,
        View(),
        points,
        is_against_prediction,
        chance=None if is_against_prediction else views.chance_of(measure),
        model=predicted[0].model if predicted and not is_against_prediction else None,
        paper=paper,
        unlike_paper=list(dict.fromkeys(unlike)),
    )


def _in_order(views: Views, view: View, keys: Collection[Key]) -> list[Key]:
    """As the study lists conditions, arms, stages and answers. Other levels go by number, then by name."""
    study, listed = views.study, views.levels_of(view.by)
    listed_conditions = [name for block in study.block for name in block.condition_names()]
    conditions = list(dict.fromkeys([*listed_conditions, *sorted({key.condition for key in keys})]))
    stages = list(
        dict.fromkeys(part for key in views.cells for part in key.split if part[0] in ("stage", "phase"))
    )

    def place(key: Key) -> tuple[object, ...]:
        arm = [study.between.get(factor, [level]).index(level) for factor, level in key.arm]
        parts = [
            [stages.index(part)] if part in stages else _numbers(part[1]) for part in (*key.arm, *key.split)
        ]
        level = [listed.index(key.level)] if key.level in listed else _numbers(key.level)
        return conditions.index(key.condition), arm, parts, key.split, level, str(key.level)

    return sorted(keys, key=place)


def _numbers(label: Level) -> list[float]:
    return [float(each) for each in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?|\d+", str(label))]
