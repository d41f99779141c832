"""Simulated participants' trials on the two sides of a planned contrast, and its true size among them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..models.learner import Floats
from ..planned import PlannedAnalysis
from ..tasks.base import ACCURACY
from .predictions import Predictions

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

_LEAST_IN_THE_TEST = 40
# As a share of the effect. It moves the sample that is needed by 3%, as does the error of 4,000 experiments.
_WANTED_ERROR = 0.015


class TrueMeans(NamedTuple):
    """The two sides' means, as shares, and the Monte Carlo standard error of their difference."""

    compare: float
    against: float
    error: float

    @property
    def difference(self) -> float:
        return self.compare - self.against


class _Cell(NamedTuple):
    """One trial of one participant. The defaults are those of padding, which counts for nothing."""

    is_compared: bool = False
    is_against: bool = False
    is_screened: bool = False
    block: int = 0
    is_predicted: bool = True
    is_simulated: bool = False
    mean: float = 0.5
    probability: float = 0.5
    chance: float = 0.5


def _cells(participant: Predictions, analysis: PlannedAnalysis, at_chance: bool) -> list[_Cell]:
    assert analysis.compare
    screened = set(map(id, participant.main(ACCURACY.name))) if at_chance else set()
    cells = []
    for each in participant.trials:
        columns, is_measured = each.trial.columns, each.trial.measure == analysis.measure
        is_compared = is_measured and analysis.compare.matches(columns)
        is_against = is_measured and analysis.against is not None and analysis.against.matches(columns)
        is_screened = id(each) in screened
        if is_compared or is_against or is_screened:
            cell = _Cell(
                is_compared=is_compared,
                is_against=is_against,
                is_screened=is_screened,
                block=each.trial.block,
                is_predicted=each.model is not None or not (is_compared or is_against),
                is_simulated=each.simulated is not None,
                mean=each.mean,
                probability=each.mean if each.simulated is None else each.simulated,
                chance=each.chance,
            )
            cells.append(cell)
    return cells


class Contrast:
    """Its arrays have a row for each participant and a column for each trial that bears on the test.

    Those are the trials of the two sides and, if `at_chance`, the ones by which participants are screened.
    `mean` is the model's expected score. Responses are drawn from `probability`, which is the same except on
    simulated trials: there it starts as the simulated score, so that one response still depends on another.
    """

    def __init__(
        self, participants: Sequence[Predictions], analysis: PlannedAnalysis, at_chance: bool
    ) -> None:
        self.analysis = analysis
        self.enrolment = np.array([each.enrolment for each in participants])
        rows = [_cells(each, analysis, at_chance) for each in participants]
        table = np.full((len(rows), max(1, *map(len, rows)), len(_Cell())), _Cell(), float)
        for padded, row in zip(table, rows, strict=True):
            if row:
                padded[: len(row)] = row
        column = dict(zip(_Cell._fields, np.moveaxis(table, 2, 0).copy(), strict=True))
        self.is_compared, self.is_against = column["is_compared"] > 0, column["is_against"] > 0
        self.is_screened, self.block = column["is_screened"] > 0, column["block"].astype(np.intp)
        self.is_simulated = column["is_simulated"] > 0
        self.has_model = bool(column["is_predicted"].all())
        self.mean, self.probability, self.chance = column["mean"], column["probability"], column["chance"]

    def sides(
        self, scores: Floats | Flags, who: Indices | slice, kept: Flags | None = None
    ) -> tuple[Floats, Floats]:
        """These participants' mean scores on each side, or NaN. Without `against`, the second is chance."""

        def mean(values: Floats | Flags, side: Flags) -> Floats:
            counted = side[who] if kept is None else side[who] & kept
            with np.errstate(invalid="ignore"):
                means: Floats = np.einsum("pt->p", values * counted, dtype=float) / counted.sum(axis=1)
            return means

        if self.analysis.against:
            return mean(scores, self.is_compared), mean(scores, self.is_against)
        return mean(scores, self.is_compared), mean(self.chance[who], self.is_compared)

    def _in_the_test(self, scores: Floats) -> tuple[Floats, Floats]:
        """Each participant's mean on each side, or NaN where the test does not count it."""
        first, second = self.sides(scores, slice(None))
        if self.analysis.test != "welch":
            first[np.isnan(second)] = np.nan
            second[np.isnan(first)] = np.nan
        return first, second

    def true_means(self, scores: Floats) -> TrueMeans:
        first, second = self._in_the_test(scores)
        if np.isnan(first).all() or np.isnan(second).all():
            raise InputError(f"None of {len(scores)} simulated participants had the planned test's trials.")
        compare, against = float(np.nanmean(first)), float(np.nanmean(second))
        # Each participant's part in the difference. Those of one enrolment are summed, as they are related.
        parts = np.nan_to_num(first - compare) / _count(first) - np.nan_to_num(second - against) / _count(
            second
        )
        return TrueMeans(compare, against, float(np.linalg.norm(np.bincount(self.enrolment, parts))))

    @property
    def fewest_on_a_side(self) -> int:
        return min(map(_count, self._in_the_test(self.mean)))

    def participants_needed(self, effect_is_given: bool) -> float:
        """To have enough on each side and, where the effect is the model's, to know it well."""
        # With simulated scores, their spread between participants must be estimated too.
        if not self.fewest_on_a_side or self.is_simulated.any():
            return math.inf
        means = self.true_means(self.mean)
        excess = 0 if effect_is_given else means.error / (_WANTED_ERROR * abs(means.difference) + 1e-9)
        return len(self.mean) * max(_LEAST_IN_THE_TEST / self.fewest_on_a_side, excess**2)

    def set_effect(self, effect: float) -> bool:
        """Moves the `compare` trials towards chance, or else towards 0 or 1, until the difference is exact
        among these very participants. False if it is out of reach."""
        now = self.true_means(self.probability)
        wanted = now.against + effect
        if abs(wanted - now.compare) < 1e-12:
            return True
        for end in (self.chance, float(wanted > now.compare)):
            moved = np.where(self.is_compared, end, self.probability)
            furthest = self.true_means(moved).compare - now.compare
            if furthest and 0 <= (share := (wanted - now.compare) / furthest) <= 1 + 1e-9:
                self.probability = self.probability + min(share, 1) * (moved - self.probability)
                return True
        return False


def _count(means: Floats) -> int:
    return int(np.count_nonzero(~np.isnan(means)))
