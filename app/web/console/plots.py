"""What the results page plots: a study's means beside the predicted and the published ones."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from ... import published
from ...store.console.forecasts import Predicted
from ...store.console.results import Mean
from ...studies import Study
from ...tasks.betting import Betting
from ...tasks.pointing import Pointing
from ...tasks.word_learning import WordLearning


class Point(NamedTuple):
    """`level` is a frequency, an age, or a bet's prediction."""

    condition: str
    level: float | None
    mean: Mean | None
    published: float | None
    predicted: float | None = None


class Plot(NamedTuple):
    measure: str
    source: str
    points: list[Point]
    model: str | None

    def by_condition(self) -> dict[str, list[Point]]:
        conditions = dict.fromkeys(point.condition for point in self.points)
        return {name: [point for point in self.points if point.condition == name] for name in conditions}


def plots_of(study: Study, means: Sequence[Mean], predicted: Sequence[Predicted]) -> list[Plot]:
    """With no data yet, a plot still has the predicted and published values of the study's conditions."""
    plots = []
    for measure, kind, source in (
        ("accuracy", WordLearning, published.KACHERGIS),
        ("bet", Betting, published.FRANK),
        ("choice", Pointing, published.FRANK),
    ):
        own = [mean for mean in means if mean.measure == measure]
        expected = [each for each in predicted if each.measure == measure]
        planned = [name for block in study.block if isinstance(block, kind) for name in block.conditions]
        conditions = dict.fromkeys(
            [*planned, *(mean.condition for mean in own), *(each.condition for each in expected)]
        )
        if points := [point for name in conditions for point in _points(study, measure, name, own, expected)]:
            plots.append(Plot(measure, source, points, expected[0].model if expected else None))
    return plots


def _points(
    study: Study, measure: str, condition: str, means: Sequence[Mean], predicted: Sequence[Predicted]
) -> Iterator[Point]:
    own = {mean.level: mean for mean in means if mean.condition == condition}
    if measure == "bet":
        paper = published.BETS.get(condition)
        yield Point(condition, _predicted_bet(condition), own.get(None), paper.mean if paper else None)
        return
    papers = _published_shares(study, measure, condition)
    expected = {each.level: each.value for each in predicted if each.condition == condition}
    for level in sorted({level for level in (*own, *expected) if level is not None} | papers.keys()):
        yield Point(condition, level, own.get(level), papers.get(level), expected.get(level))
    if None in own or None in expected:
        yield Point(condition, None, own.get(None), None, expected.get(None))


def _predicted_bet(condition: str) -> float:
    """The informative speaker's: each feature in proportion to 1 over the drawings that have it."""
    scored, other = map(int, condition.split("v"))
    return 100 * other / (scored + other)


def _published_shares(study: Study, measure: str, condition: str) -> dict[int, float]:
    if measure == "choice":
        return {age: counted.share for age, counted in published.CHOICES.get(condition, {}).items()}
    subsets = published.ACCURACY[condition] if _is_as_published(study, condition) else ()
    alike = {each.frequency: [one for one in subsets if one.frequency == each.frequency] for each in subsets}
    return {
        frequency: fmean([each.accuracy for each in some], [each.pairs for each in some])
        for frequency, some in alike.items()
    }


def _is_as_published(study: Study, name: str) -> bool:
    """A variation keeps the paper's names, but its accuracy is not comparable."""
    return name in published.ACCURACY and any(
        condition.test.choices in (None, 18) and published.has_papers_pairs(name, condition.known_order)
        for block in study.block
        if isinstance(block, WordLearning) and (condition := block.conditions.get(name))
    )
