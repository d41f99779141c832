"""How often the planned test rejects in whole simulated experiments, by sample size."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np

from ..analysis.reporting.statistics.t_tests import TTest, planned_test
from ..errors import InputError
from ..models import Learner
from ..models.learner import Floats
from ..planned import PlannedAnalysis
from ..progress import Progress
from ..simulation import Differences
from ..studies import Study
from .contrast import Contrast
from .expectations import (
    FITTED_TO_ADULTS,
    Models,
    Scored,
    affordable_people,
    at_baseline,
    draw_until,
    expected_trials,
)
from .population import Population

MOST_PARTICIPANTS = 5000
MOST_PLANS = 1200
_FIRST_PLANS = 120
_TRIALS_AT_ONCE = 1_000_000
_ROUND_SIZES = (4, 6, 8, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 400, 600, 800, 1000, 1500, 2000)


class Sample(NamedTuple):
    """`participants` finish and are kept, out of `recruited`. `error` is the Monte Carlo standard error."""

    participants: int
    power: float
    error: float
    recruited: int
    cost: float | None


@dataclass(frozen=True)
class Power:
    """`needed` is the least sample that reaches `target`, and `needed_range` allows for Monte Carlo error."""

    study: str
    analysis: PlannedAnalysis
    model: str
    means: tuple[float, float]
    effect: float
    effect_error: float
    excluded: float
    minutes: float
    experiments: int
    samples: list[Sample]
    curve: list[Sample]
    target: float
    needed: Sample | None
    needed_range: tuple[int | None, int | None]
    notes: list[str]


def estimate_power(
    study: Study,
    *,
    model: str | Learner | None,
    params: Mapping[str, float] | None,
    effect: float | None,
    baseline: float | None,
    participants: Sequence[int],
    target: float,
    hourly_rate: float | None,
    fee: float | None,
    lost: float,
    experiments: int,
    differences: Differences,
    seed: int,
    progress: Progress,
) -> Power:
    """`effect` replaces the model's difference, with 0 for none, and `baseline` its mean accuracy.

    `lost` is the share of people who are paid but excluded for reasons that no model predicts, such as
    attention checks. `fee` is the recruiter's, as a share of what people are paid.
    """
    plan = _checked(study, participants, target, hourly_rate, fee, lost, experiments)
    assert plan.measure
    says_accuracy = baseline is not None or params or (effect is not None and not plan.against)
    if study.children and plan.measure == "accuracy" and not says_accuracy:
        raise InputError(f"{FITTED_TO_ADULTS} Give the mean accuracy that you expect with --baseline.")
    if baseline is not None and plan.measure != "accuracy":
        raise InputError(f"--baseline is an accuracy in word learning. For a {plan.measure}, give --effect.")
    models, random = Models.chosen(model, params or {}, plan.measure), np.random.default_rng(seed)
    people = _enough_people(study, plan, models, effect is not None, seed, progress)
    if baseline is not None:
        people = at_baseline(people, baseline)
    population = Population(people, plan, study.exclude.at_chance, differences, effect)
    first, second, error = (population.scale * each for each in population.expected())
    notes = _notes(study, plan, lost, first - second if effect is None else None)
    if hourly_rate is not None and fee is None:
        notes.append("The cost is participants' pay alone. Add your recruiter's share of it with --fee.")
    effect = population.effect
    largest = 0 if participants or effect == 0 else _far_enough(population, plan, target, random)
    largest = max(largest, *participants or (plan.participants or 0, 100 if effect == 0 else 20))
    shown = sorted(set(participants)) or _round_sizes(largest, plan.participants)
    sizes = sorted({*np.geomspace(2, largest, 50).round().astype(int).tolist(), *shown})
    shares, at_chance = _rejections(population, plan, sizes, experiments, random, progress)
    kept, pay = (1 - at_chance) * (1 - lost), _pay(study, people, hourly_rate)

    def sample(size: int) -> Sample:
        share, recruited = float(np.interp(size, sizes, shares)), math.ceil(size / kept - 1e-9)
        cost = None if pay is None else round(recruited * pay * (1 + (fee or 0)), 2)
        return Sample(size, share, math.sqrt(share * (1 - share) / experiments), recruited, cost)

    needed = least_size(sizes, shares, target)
    # The sample goes with 1 over the effect squared, and so is twice as loose.
    looseness = 2 * error / abs(first - second) if effect is None else 0
    return Power(
        study.name,
        plan,
        models.name(plan.measure),
        (first, second),
        first - second if effect is None else effect,
        error if effect is None else 0.0,
        1 - kept,
        study.minutes,
        experiments,
        [sample(size) for size in shown],
        [sample(size) for size in sizes],
        target,
        sample(needed) if needed else None,
        _needed_range(sizes, shares, target, experiments, looseness),
        notes,
    )


def _enough_people(
    study: Study, plan: PlannedAnalysis, models: Models, effect_is_given: bool, seed: int, progress: Progress
) -> list[list[Scored]]:
    """Drawing plans is most of the work, so the first few say how many are needed."""
    most, coming = affordable_people(study, models, 200_000, MOST_PLANS), expected_trials(study, models, seed)
    people = draw_until([], min(most, _FIRST_PLANS), coming, progress)
    needed = Contrast(people, plan, False).plans_needed(effect_is_given)
    return draw_until(people, math.ceil(min(most, needed)), coming, progress)


def _checked(
    study: Study,
    sizes: Sequence[int],
    target: float,
    rate: float | None,
    fee: float | None,
    lost: float,
    experiments: int,
) -> PlannedAnalysis:
    if not study.analysis:
        raise InputError(
            f"{study.name} has no planned analysis to find the power of. Add one to its file, such as:\n\n"
            '[analysis]\ncompare = { condition = "one" }\nagainst = { condition = "another" }'
        )
    sizes = sizes or [study.analysis.participants or 2]
    for valid, rule in (
        (
            2 <= min(sizes) <= max(sizes) <= MOST_PARTICIPANTS,
            f"Samples have 2 to {MOST_PARTICIPANTS:,} people",
        ),
        (0 < target < 1, "The target power lies between 0 and 1"),
        (0 <= (rate or 0) < math.inf, "The hourly rate is a number from 0 up"),
        (0 <= (fee or 0) <= 1, "The fee is a share of pay from 0 to 1, so 25% is 0.25"),
        (fee is None or rate is not None, "A fee is a share of pay, so give --hourly-rate too"),
        (0 <= lost < 1, "The share lost is at least 0 and under 1"),
        (experiments >= 1, "At least one experiment is needed"),
    ):
        if not valid:
            raise InputError(f"{rule}.")
    return study.analysis


def least_size(sizes: Sequence[int], shares: Floats, target: float) -> int | None:
    """From which size on the share stays at the target or above, if it ever does."""
    short = np.flatnonzero(shares < target)
    if not len(short):
        return sizes[0]
    if (last := short[-1]) == len(sizes) - 1:
        return None
    return math.ceil(np.interp(target, shares[last : last + 2], sizes[last : last + 2]) - 1e-9)


def _needed_range(
    sizes: Sequence[int], shares: Floats, target: float, experiments: int, looseness: float
) -> tuple[int | None, int | None]:
    """A 95% range, for so few experiments and for a relative standard error of `looseness` besides."""
    margin = 1.96 * math.sqrt(target * (1 - target) / experiments)
    low, needed, high = (least_size(sizes, shares, target + each) for each in (-margin, 0, margin))
    if not (low and needed):
        return low, high
    besides = 1.96 * looseness * needed
    return (
        max(2, round(needed - math.hypot(needed - low, besides))),
        high and round(needed + math.hypot(high - needed, besides)),
    )


def _far_enough(
    population: Population, plan: PlannedAnalysis, target: float, random: np.random.Generator
) -> int:
    """A sample size well past the needed one, by the normal approximation."""
    size, quantile = min(50_000, 4 * _TRIALS_AT_ONCE // population.mean.shape[1]), NormalDist().inv_cdf
    t = _test_of_first(size, plan, *population.experiments(random, 1, size)[:2]).t[0]
    t = {"two-sided": abs(t), "greater": t, "less": -t}[plan.alternative]
    wanted = quantile(1 - plan.alpha / 2) + quantile(max(0.97, (1 + target) / 2))
    roughly = size * (wanted / t) ** 2 + 4 if t > 0 else math.inf
    return next((each for each in _ROUND_SIZES if each >= roughly), _ROUND_SIZES[-1])


def _round_sizes(largest: int, planned: int | None) -> list[int]:
    return sorted({*[size for size in _ROUND_SIZES if size <= largest][-10:], planned or largest})


def _rejections(
    population: Population,
    plan: PlannedAnalysis,
    sizes: Sequence[int],
    experiments: int,
    random: np.random.Generator,
    progress: Progress,
) -> tuple[Floats, float]:
    """The share of rejections after the first so many people, and the share of people excluded."""
    at_once = max(1, _TRIALS_AT_ONCE // (sizes[-1] * population.mean.shape[1]))
    rejections, excluded = np.zeros(len(sizes)), 0
    for done in range(0, experiments, at_once):
        progress("Running experiments", done, experiments)
        first, second, replaced = population.experiments(random, min(at_once, experiments - done), sizes[-1])
        rejections += [(_test_of_first(n, plan, first, second).p < plan.alpha).sum() for n in sizes]
        excluded += replaced
    return rejections / experiments, excluded / (excluded + experiments * sizes[-1])


def _test_of_first(places: int, plan: PlannedAnalysis, first: Floats, second: Floats) -> TTest:
    return planned_test(plan, *(side[:, :places].reshape(len(side), -1) for side in (first, second)))


def _pay(study: Study, people: Sequence[Sequence[Scored]], hourly_rate: float | None) -> float | None:
    if hourly_rate is None:
        return None
    right = fmean(sum(trial.mean for trial in trials if trial.measure == "accuracy") for trials in people)
    return hourly_rate * study.minutes / 60 + (study.bonus.amount(round(right)) if study.bonus else 0)


def _notes(study: Study, plan: PlannedAnalysis, lost: float, predicted: float | None) -> list[str]:
    notes = []
    rules = [name for name in study.exclude.model_dump(exclude_defaults=True) if name != "at_chance"]
    if rules and not lost:
        notes.append(
            f"The cost leaves out people excluded by [exclude] {', '.join(rules)}. Give a share with --lost."
        )
    if plan.least_rt_ms:
        notes.append("No simulated response is quicker than least_rt_ms.")
    if predicted is None:
        return notes
    if abs(predicted) < 1e-9:
        notes.append(
            "The model predicts no difference here. For power, give the one you expect with --effect."
        )
    elif predicted * {"two-sided": 0, "greater": 1, "less": -1}[plan.alternative] < 0:
        notes.append("The model predicts the opposite of the one-sided hypothesis.")
    else:
        notes.append(
            "The effect is a model's. Before you pay, also try the smallest --effect that would matter."
        )
    if plan.against and plan.measure == "accuracy":
        notes.append(
            "Learners see only trial orders and choices, and are blind to timing, stimuli and texts."
        )
    return notes
