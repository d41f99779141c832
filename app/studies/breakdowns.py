"""One participant's means along everything that the console's results can be broken down by."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean, median
from typing import Any, NamedTuple

from pydantic import BaseModel

from ..tasks.base import ScoredTrial, Split
from .scoring import level_of
from .study import Study

Level = int | float | str | None

SCORE = "score"
# How a participant's trials are averaged. Response times are skewed, so theirs is the median.
OUTCOMES: dict[str, Callable[[list[float]], float]] = {SCORE: fmean, "rt_ms": median, "confidence": fmean}
USUAL = ""
ENCOUNTER, PREVIOUS = "encounter", "previous_guess"
_WHOLE = " whole"


class View(NamedTuple):
    """An outcome, along a column of the trials or along a factor of the participant."""

    outcome: str = SCORE
    by: str = USUAL


class CellMean(NamedTuple):
    measure: str
    condition: str
    level: Level
    value: float
    split: Split = ()
    weight: int = 1
    """How much the participant counts towards the mean over participants."""


class Breakdowns(BaseModel):
    factors: dict[str, Level]
    """The participant's own, such as their answers."""
    means: dict[str, dict[str, list[CellMean]]]
    """By what they are along, and then by outcome."""

    @classmethod
    def of(cls, study: Study, trials: Sequence[ScoredTrial], factors: Mapping[str, Any]) -> "Breakdowns":
        kept = [trial for trial in trials if not trial.exclusion]
        along = (USUAL, _WHOLE, ENCOUNTER, PREVIOUS, *study.tag_names)
        return cls.model_construct(factors=dict(factors), means={by: _means(kept, by) for by in along})

    def in_view(self, view: View) -> list[CellMean]:
        if view.by not in self.factors:
            return self.means.get(view.by, {}).get(view.outcome, [])
        if (level := self.factors[view.by]) is None:
            return []
        return [mean._replace(level=level) for mean in self.means[_WHOLE].get(view.outcome, [])]


def _means(trials: Sequence[ScoredTrial], by: str) -> dict[str, list[CellMean]]:
    # A learning curve runs on through the rounds.
    merged = "round" if by == ENCOUNTER else by
    cells = defaultdict(list)
    for trial in trials:
        level = level_of(trial) if by == USUAL else trial.columns.get(by)
        if level is not None or by in (USUAL, _WHOLE):
            cells[trial.measure, trial.columns["condition"], level, _without(trial.split, merged)].append(
                trial
            )
    means = defaultdict(list)
    for (measure, condition, level, split), alike in cells.items():
        for outcome, average in OUTCOMES.items():
            values = [trial.score if outcome == SCORE else trial.columns.get(outcome) for trial in alike]
            if given := [value for value in values if value is not None]:
                # Where a trial's cell depends on earlier responses, a mean of participants' own means is
                # biased (Miller & Sanjurjo 2018), and one over responses is not.
                weight = len(given) if (outcome, by) == (SCORE, PREVIOUS) else 1
                means[outcome].append(
                    CellMean(measure, condition, level, float(average(given)), split, weight)
                )
    return dict(means)


def _without(split: Split, name: str) -> Split:
    return tuple(part for part in split if part[0] != name) if split else split
