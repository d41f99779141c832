"""How often the planned test rejects in whole simulated experiments, by sample size."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np

from ..analysis.reporting.statistics.t_tests import TTest, planned_test
from ..errors import InputError
from ..models import DEFAULT_LEARNER, Learner
from ..models.learner import Floats
from ..planned import PlannedAnalysis
from ..progress import Progress
from ..simulation import REALISTIC, Differences
from ..studies import Study
from ..tasks.base import ACCURACY
from ..wording import column_name
from .contrast import Contrast
from .population import Experiments, Population
from .predictions import (
    Models,
    Predictions,
    affordable_participants,
    at_baseline,
    draw_until,
    predict_participants,
)

MOST_PARTICIPANTS = 5000
LARGEST_POPULATION = 1200
_FIRST_POPULATION = 120
_STEPS = 100_000
_TRIALS_AT_ONCE = 1_000_000
_NOTABLE_SHARE = 0.1
NO_MODEL = "no model"
_ROUND_SIZES = (4, 6, 8, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 400, 600, 800, 1000, 1500, 2000)


class SampleSize(NamedTuple):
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
    samples: list[SampleSize]
    curve: list[SampleSize]
    target: float
    needed: SampleSize | None
    needed_range: tuple[int | None, int | None]
    notes: list[str]


@dataclass(frozen=True)
class PowerOptions:
    """The arguments of `daxlab.power`, which documents them."""

    model: str | Learner | None
    params: Mapping[str, float]
    effect: float | None
    baseline: float | None
    participants: Sequence[int]
    target: float
    hourly_rate: float | None
    fee: float | None
    lost: float
    experiments: int
    differences: Differences | None
    seed: int


def estimate_power(study: Study, options: PowerOptions, progress: Progress) -> Power:
    analysis, random = _checked(study, options), np.random.default_rng(options.seed)
    participants = _simulated_participants(study, analysis, options, progress)
    population = Population(
        participants, analysis, study.exclude.at_chance, options.differences or REALISTIC, options.effect
    )
    truth, scale = population.truth, population.scale

    if options.participants:
        largest = max(options.participants)
    elif truth.difference:
        largest = max(_ample_size(population, options.target, random), analysis.participants or 0, 20)
    else:
        largest = max(analysis.participants or 0, 100)
    shown = sorted(set(options.participants)) or _round_sizes(largest, analysis.participants)
    sizes = sorted({*np.geomspace(2, largest, 50).round().astype(int).tolist(), *shown})
    shares, untestable, at_chance = _rejections(population, sizes, options.experiments, random, progress)
    kept, pay = (1 - at_chance) * (1 - options.lost), _pay(study, participants, options.hourly_rate)

    def with_size(size: int) -> SampleSize:
        share, recruited = float(np.interp(size, sizes, shares)), math.ceil(size / kept - 1e-9)
        cost = None if pay is None else round(recruited * pay * (1 + (options.fee or 0)), 2)
        return SampleSize(size, share, math.sqrt(share * (1 - share) / options.experiments), recruited, cost)

    needed = least_size(sizes, shares, options.target)
    models = (
        each.model for one in participants for each in one.trials if each.trial.measure == analysis.measure
    )
    return Power(
        study=study.name,
        analysis=analysis,
        model=next(filter(None, models), NO_MODEL) if population.has_model else NO_MODEL,
        means=(truth.compare * scale, truth.against * scale),
        effect=truth.difference * scale if options.effect is None else options.effect,
        effect_error=truth.error * scale,
        excluded=1 - kept,
        minutes=study.minutes,
        experiments=options.experiments,
        samples=[with_size(size) for size in shown],
        curve=[with_size(size) for size in sizes],
        target=options.target,
        needed=with_size(needed) if needed else None,
        needed_range=_needed_range(sizes, shares, options, _relative_error_of_size(population)),
        notes=[
            *_notes_on_costs(study, options),
            *_notes_on_effect(study, population, options),
            *_notes_on_ceiling({size: untestable[sizes.index(size)] for size in shown}),
        ],
    )


def _checked(study: Study, options: PowerOptions) -> PlannedAnalysis:
    analysis = study.analysis
    if not analysis or not analysis.compare:
        lack = (
            "plans only a formula, and power is for one contrast" if analysis else "has no planned analysis"
        )
        raise InputError(
            f"{study.name} {lack}. Add the contrast that matters most to its file, such as:\n\n"
            '[analysis]\ncompare = { condition = "one" }\nagainst = { condition = "another" }'
        )
    sizes = options.participants or [analysis.participants or 2]
    for valid, rule in (
        (
            2 <= min(sizes) <= max(sizes) <= MOST_PARTICIPANTS,
            f"Samples have 2 to {MOST_PARTICIPANTS:,} people",
        ),
        (0 < options.target < 1, "The target power lies between 0 and 1"),
        (0 <= (options.hourly_rate or 0) < math.inf, "The hourly rate is a number from 0 up"),
        (0 <= (options.fee or 0) <= 1, "The fee is a share of pay from 0 to 1, so 25% is 0.25"),
        (
            options.fee is None or options.hourly_rate is not None,
            "A fee is a share of pay, so give --hourly-rate too",
        ),
        (0 <= options.lost < 1, "The share lost is at least 0 and under 1"),
        (options.experiments >= 1, "At least one experiment is needed"),
    ):
        if not valid:
            raise InputError(f"{rule}.")
    return analysis


def _selected_columns(analysis: PlannedAnalysis) -> set[str]:
    return {column for side in (analysis.compare, analysis.against) if side for column in side.columns}


def _simulated_participants(
    study: Study, analysis: PlannedAnalysis, options: PowerOptions, progress: Progress
) -> list[Predictions]:
    """Simulating them is most of the work, so the first few say how many are needed."""
    assert analysis.measure
    models = Models.for_measure(
        analysis.measure,
        options.model,
        options.params,
        options.differences,
        always_forwards="previous_correct" in _selected_columns(analysis),
    )
    coming = predict_participants(study, models, options.seed)
    most = affordable_participants(study, models, _STEPS, LARGEST_POPULATION)
    first = draw_until([], min(most, _FIRST_POPULATION), coming, progress)

    contrast = Contrast(first, analysis, at_chance=False)
    has_extensions = any(each.trial.extensions for one in first for each in one.main(analysis.measure))
    if options.baseline is not None and has_extensions:
        raise InputError(f"--baseline is a mean accuracy. For a {analysis.measure}, give --effect.")
    says_accuracy = options.baseline is not None or (options.effect is not None and not analysis.against)
    if not contrast.has_model and not says_accuracy:
        raise InputError("No model knows this task. Give the mean accuracy that you expect with --baseline.")
    needed = contrast.participants_needed(effect_is_given=options.effect is not None)
    participants = draw_until(first, math.ceil(min(most, needed)), coming, progress)
    if options.baseline is None:
        return participants
    return at_baseline(participants, analysis.measure, options.baseline)


def least_size(sizes: Sequence[int], shares: Floats, target: float) -> int | None:
    """From which size on the share stays at the target or above, if it ever does."""
    short = np.flatnonzero(shares < target)
    if not len(short):
        return sizes[0]
    if (last := short[-1]) == len(sizes) - 1:
        return None
    return math.ceil(np.interp(target, shares[last : last + 2], sizes[last : last + 2]) - 1e-9)


def _relative_error_of_size(population: Population) -> float:
    """The sample that is needed goes with the variance between participants, over the effect squared."""
    truth = population.truth
    of_effect = 2 * truth.error / abs(truth.difference) if truth.difference else 0
    of_variance = math.sqrt(2 / population.fewest_on_a_side) if population.is_simulated.any() else 0
    return math.hypot(of_effect, of_variance)


def _needed_range(
    sizes: Sequence[int], shares: Floats, options: PowerOptions, relative_error: float
) -> tuple[int | None, int | None]:
    """A 95% range, for so few experiments and for the error in the population besides."""
    target = options.target
    margin = 1.96 * math.sqrt(target * (1 - target) / options.experiments)
    low, needed, high = (least_size(sizes, shares, target + each) for each in (-margin, 0, margin))
    if not (low and needed):
        return low, high
    besides = 1.96 * relative_error * needed
    return (
        max(2, round(needed - math.hypot(needed - low, besides))),
        round(needed + math.hypot(high - needed, besides)) if high else None,
    )


def _ample_size(population: Population, target: float, random: np.random.Generator) -> int:
    """A sample size well past the needed one, by the normal approximation."""
    analysis, quantile = population.analysis, NormalDist().inv_cdf
    size = min(50_000, 4 * _TRIALS_AT_ONCE // population.mean.shape[1])
    t = _test_of_first(size, analysis, population.experiments(random, 1, size)).t[0]
    t = {"two-sided": abs(t), "greater": t, "less": -t}[analysis.alternative]
    wanted = quantile(1 - analysis.alpha / 2) + quantile(max(0.97, (1 + target) / 2))
    roughly = size * (wanted / t) ** 2 + 4 if t > 0 else math.inf
    return next((each for each in _ROUND_SIZES if each >= roughly), _ROUND_SIZES[-1])


def _round_sizes(largest: int, planned: int | None) -> list[int]:
    return sorted({*[size for size in _ROUND_SIZES if size <= largest][-10:], planned or largest})


def _rejections(
    population: Population, sizes: Sequence[int], total: int, random: np.random.Generator, progress: Progress
) -> tuple[Floats, Floats, float]:
    """In `total` experiments: at each size, the share that reject and the share whose test cannot be run; and
    the share of participants replaced."""
    analysis = population.analysis
    at_once = max(1, _TRIALS_AT_ONCE // (sizes[-1] * population.mean.shape[1]))
    rejections, untestable, replaced = np.zeros(len(sizes)), np.zeros(len(sizes)), 0
    for done in range(0, total, at_once):
        progress("Running experiments", done, total)
        experiments = population.experiments(random, min(at_once, total - done), sizes[-1])
        p_values = np.array([_test_of_first(size, analysis, experiments).p for size in sizes])
        rejections += (p_values < analysis.alpha).sum(axis=1)
        untestable += np.isnan(p_values).sum(axis=1)
        replaced += experiments.replaced
    return rejections / total, untestable / total, replaced / (replaced + total * sizes[-1])


def _test_of_first(places: int, analysis: PlannedAnalysis, experiments: Experiments) -> TTest:
    sides = (experiments.first, experiments.second)
    return planned_test(analysis, *(side[:, :places].reshape(len(side), -1) for side in sides))


def _pay(study: Study, participants: Sequence[Predictions], hourly_rate: float | None) -> float | None:
    if hourly_rate is None:
        return None
    right = fmean(sum(each.mean for each in participant.main(ACCURACY.name)) for participant in participants)
    return hourly_rate * study.minutes / 60 + (study.bonus.amount(round(right)) if study.bonus else 0)


def _notes_on_ceiling(untestable: Mapping[int, float]) -> Iterator[str]:
    """It explains low power for a huge effect."""
    if sizes := [size for size, share in untestable.items() if share >= _NOTABLE_SHARE]:
        yield (
            f"With {max(sizes)} participants, {untestable[max(sizes)]:.0%} of experiments allow no t-test, "
            "and count as not significant. Too few did its trials, or all scored alike, as at ceiling."
        )


def _notes_on_costs(study: Study, options: PowerOptions) -> Iterator[str]:
    rules = [name for name in study.exclude.model_dump(exclude_defaults=True) if name != "at_chance"]
    if rules and not options.lost:
        names = ", ".join(rules)
        yield f"The cost leaves out people excluded by [exclude] {names}. Give a share with --lost."
    if options.hourly_rate is not None and options.fee is None:
        yield "The cost is participants' pay alone. Add your recruiter's share of it with --fee."


def _notes_on_effect(study: Study, population: Population, options: PowerOptions) -> Iterator[str]:
    analysis, difference = population.analysis, population.truth.difference
    questions = {column_name(name) for block in study.block for name in block.questions_asked()}
    if analysis.least_rt_ms:
        yield "No simulated response is quicker than least_rt_ms."
    if analysis.formula:
        yield "This is the power of the planned t-test, and not of the formula."
    if answers := sorted(questions & _selected_columns(analysis)):
        yield f"Simulated participants answer {', '.join(answers)} at random. Unequal groups need more."
    is_for_adults = (
        options.model not in (None, "default", DEFAULT_LEARNER) and analysis.measure == ACCURACY.name
    )
    if study.children and is_for_adults and options.baseline is None and not options.params:
        yield "This learner's defaults were fitted to adults. Give children's mean accuracy with --baseline."
    if options.effect is not None:
        return
    if not difference:
        margin = 3 * population.predicted.error * population.scale
        beyond = f" of more than {margin:.2g}" if margin > 1e-6 else ""
        yield f"The model predicts no difference{beyond} here. Give the one that you expect with --effect."
    elif difference * {"two-sided": 0, "greater": 1, "less": -1}[analysis.alternative] < 0:
        yield "The model predicts the opposite of the one-sided hypothesis."
    elif population.has_model:
        yield "The effect is a model's. Before you pay, also try the smallest --effect that would matter."
    if analysis.against and analysis.measure == ACCURACY.name and population.has_model:
        yield (
            "Learners see trials, choices, feedback and at most whether someone is a child. They are blind "
            "to timing, stimuli, texts, answers and age in years."
        )
