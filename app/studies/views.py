"""What a study's results can show, from the trials that its participants can get."""

from collections import defaultdict
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from ..tasks import MEASURES
from ..tasks.base import Levels, Measure, ScoredTrial, Split
from .assignment import AGE
from .breakdowns import ENCOUNTER, OUTCOMES, PREVIOUS, SCORE, USUAL, Level
from .replication import published_trials
from .scoring import level_of, mean_scores, possible_trials, values_in
from .study import Study

# A tag with more values than this names items, and is no factor to plot.
MOST_LEVELS = 100
MOST_ARMS_APART = 6


# A measure, condition, split and level. Published and predicted means are the same in every arm.
PublishedCell = tuple[str, str, Split, Level]


class Key(NamedTuple):
    """What one mean is over."""

    measure: str
    condition: str
    arm: Split
    split: Split
    level: Level


def arm_of(study: Study, cell: Levels, measure: str, by: str = USUAL) -> Split:
    """The cell's levels of the between-participant factors and its age, but for the one that is plotted.

    A plot by some factor pools the arms if there are too many to compare side by side.
    """
    if by != USUAL and prod(map(len, study.between.values())) > MOST_ARMS_APART:
        cell = {AGE: cell[AGE]} if AGE in cell else {}
    plotted = MEASURES[measure].level if by == USUAL else by
    return tuple((name, cell[name]) for name in (*study.between, AGE) if name in cell and name != plotted)


class Views:
    """It draws example plans, so keep one for each version of a study."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.cells: dict[Key, tuple[int, int] | None] = {}
        """Those of the usual plots, each with what it asks of the informative speaker, if anything."""
        self._values: dict[str, dict[Level, None]] = defaultdict(dict)
        self._chances: dict[str, set[float]] = defaultdict(set)
        for levels in study.arms():
            for trial in possible_trials(study, levels):
                for name in ("confidence", PREVIOUS, *study.tag_names):
                    self._values[name] |= dict.fromkeys(values_in(trial.columns.get(name)))
                if trial.chance is not None:
                    self._chances[trial.measure].add(trial.chance)
                    self.cells |= dict.fromkeys(self._keys(trial, levels), trial.extensions)
        self.published: dict[PublishedCell, float] = {
            (score.measure, score.condition, score.split, score.level): score.value
            for score in mean_scores(published_trials(study))
        }

    def _keys(self, trial: ScoredTrial, levels: Levels) -> Iterator[Key]:
        for age in self.study.children.ages if self.study.children else [None]:
            cell = levels if age is None else {**levels, AGE: str(age)}
            level = age if MEASURES[trial.measure].level == AGE else level_of(trial)
            arm = arm_of(self.study, cell, trial.measure)
            yield Key(trial.measure, trial.columns["condition"], arm, trial.split, level)

    @property
    def outcomes(self) -> list[str]:
        tables = (block.plan_type.scored_table() for block in self.study.block)
        timed = any(column.name == "rt_ms" for table in tables if table for column in table.columns)
        offered = {SCORE: self.cells, "rt_ms": timed, "confidence": self._values["confidence"]}
        return [name for name in OUTCOMES if offered[name]]

    @property
    def factors(self) -> list[str]:
        """What the outcomes can be plotted along, beside the usual level."""
        study = self.study
        curves = [ENCOUNTER, PREVIOUS] if self._values[PREVIOUS] else []
        tags = [name for name in study.tag_names if 1 < len(self._values[name]) <= MOST_LEVELS]
        by_age = study.children and any(measure.level != AGE for measure in study.measures.values())
        names = [*curves, *tags, *study.between, *([AGE] if by_age else []), *study.question_names]
        return list(dict.fromkeys(names)) if study.measures else []

    def chance_of(self, measure: Measure) -> float | None:
        """None unless all its trials share one above 0."""
        chances = self._chances[measure.name]
        return (min(chances) or None) if len(chances) == 1 else None

    def levels_of(self, factor: str) -> list[Level]:
        """In the order in which the study lists them, if it does."""
        if factor in self.study.between:
            return list(self.study.between[factor])
        if question := self.study.questions.get(factor):
            return list(question.levels)
        return list(self._values[PREVIOUS]) if factor == PREVIOUS else []
