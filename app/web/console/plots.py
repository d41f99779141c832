"""What the results page plots: a study's means beside the predicted and the published ones."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ... import published
from ...orders import order_statistics
from ...store.console.forecasts import Predicted
from ...store.console.results import Key, Mean, arm_of
from ...studies import Study
from ...studies.replication import published_accuracy
from ...studies.splits import Splits
from ...tasks.base.plan import Split
from ...tasks.betting import Betting
from ...tasks.pointing import Pointing
from ...tasks.word_learning import WordLearning

_TASKS: dict[str, type[WordLearning | Betting | Pointing]] = {
    "accuracy": WordLearning,
    "bet": Betting,
    "choice": Pointing,
}


class Point(NamedTuple):
    """`level` is a frequency, an age, or a bet's prediction. `labels` are its arm and its split."""

    condition: str
    labels: dict[str, str]
    level: float | None
    mean: Mean | None
    published: float | None
    predicted: float | None


class Plot(NamedTuple):
    """`unlike_paper` are the conditions of a replication that have no published value."""

    measure: str
    points: list[Point]
    model: str | None
    paper: published.Paper | None
    unlike_paper: list[str]

    @property
    def label_names(self) -> list[str]:
        return list(dict.fromkeys(name for point in self.points for name in point.labels))

    @property
    def has_published(self) -> bool:
        return any(point.published is not None for point in self.points)

    def series(self) -> dict[tuple[str, ...], list[Point]]:
        """Points that belong together, under the lines of their caption. Bets have conditions as points."""
        series = defaultdict(list)
        for point in self.points:
            caption = [f"{name.replace('_', ' ')}: {value}" for name, value in point.labels.items()]
            series[tuple(caption if self.measure == "bet" else [point.condition, *caption])].append(point)
        return series


class _Planned(NamedTuple):
    """One condition of one block, and the published means of each split of it at each level."""

    block: int
    condition: str
    published: dict[tuple[Split, int | None], float]


def plots_of(study: Study, means: dict[Key, Mean], predicted: Sequence[Predicted]) -> list[Plot]:
    """With no data yet, a plot still has the predicted and published values of the study's conditions."""
    splits, plots = Splits(study), []
    paper = published.PAPERS[study.replicates] if study.replicates else None
    for measure in _TASKS:
        planned = list(_planned(study, splits, measure))
        expected = [each for each in predicted if each.measure == measure]
        own = {key: mean for key, mean in means.items() if key.measure == measure}
        if points := _points(study, splits, measure, planned, expected, own):
            unlike = list(dict.fromkeys(each.condition for each in planned if paper and not each.published))
            plots.append(Plot(measure, points, expected[0].model if expected else None, paper, unlike))
    return plots


def _planned(study: Study, splits: Splits, measure: str) -> Iterator[_Planned]:
    for index, block in enumerate(study.block):
        if isinstance(block, _TASKS[measure]):
            for name in block.conditions:
                yield _Planned(index, name, _published_means(study, splits, index, name))


def _published_means(
    study: Study, splits: Splits, index: int, name: str
) -> dict[tuple[Split, int | None], float]:
    if not study.replicates:
        return {}
    block = study.block[index]
    if isinstance(block, WordLearning):
        pairs = order_statistics(block.conditions[name].known_order)
        return {
            (splits.of(index, name, word=word), pairs[word].frequency): accuracy
            for word, accuracy in published_accuracy(study.replicates, block.conditions[name]).items()
        }
    # The other tasks' conditions are not named by the researcher: each stands for one design.
    if name not in published.PAPERS[study.replicates].conditions:
        return {}
    if isinstance(block, Betting):
        return {(splits.of(index, name), None): published.BETS[name].mean}
    ages = study.children.ages if study.children else []
    counts = published.CHOICES[name]
    return {(splits.of(index, name), age): counts[age].share for age in ages if age in counts}


def _points(
    study: Study,
    splits: Splits,
    measure: str,
    planned: list[_Planned],
    predicted: list[Predicted],
    means: dict[Key, Mean],
) -> list[Point]:
    expected = {(each.condition, each.split, each.level): each.value for each in predicted}
    papers = {(each.condition, *place): mean for each in planned for place, mean in each.published.items()}
    keys = set(means)
    for block, condition, _ in planned:
        whole, arms = splits.of(block, condition), list(_arms_with(study, measure, block, condition))
        bets = [(condition, whole, None)] if measure == "bet" else []
        for name, split, level in (*expected, *papers, *bets):
            if name == condition and split[: len(whole)] == whole:
                keys.update(Key(measure, name, arm, split, level) for arm in arms)
    conditions = [each.condition for each in planned]

    def place(key: Key) -> tuple[object, ...]:
        arm = [study.between.get(factor, [level]).index(level) for factor, level in key.arm]
        numbers = [[int(each) for each in re.findall(r"\d+", text)] for _, text in (*key.arm, *key.split)]
        return conditions.index(key.condition), arm, numbers, key.level or 0

    points = []
    for key in sorted(keys, key=place):
        mean_of = (key.condition, key.split, key.level)
        points.append(
            Point(
                condition=key.condition,
                labels=dict((*key.arm, *key.split)),
                level=_predicted_bet(key.condition) if measure == "bet" else key.level,
                mean=means.get(key),
                published=papers.get(mean_of),
                predicted=None if measure == "bet" else expected.get(mean_of),
            )
        )
    return points


def _arms_with(study: Study, measure: str, index: int, condition: str) -> Iterator[Split]:
    """The arms that can get this condition of this block."""
    block = study.block[index]
    required = {**block.only_for}
    if isinstance(block, WordLearning):
        required |= block.conditions[condition].levels
    ages = [{"age_years": str(age)} for age in study.children.ages] if study.children else [{}]
    for levels in study.arms():
        if all(levels.get(factor, level) == level for factor, level in required.items()):
            yield from (arm_of(study, {**levels, **age}, measure) for age in ages)


def _predicted_bet(condition: str) -> float:
    """The informative speaker's: each feature in proportion to 1 over the drawings that have it."""
    scored, other = map(int, condition.split("v"))
    return 100 * other / (scored + other)
