"""Model and parameter recovery: whether a study's data would tell learners apart, and give back their
parameters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from ..analysis.fitting import Fit, FitOptions, Sample, fit_samples
from ..errors import InputError
from ..models import DEFAULT_LEARNER, ITEM_PREDICTOR, PAPER_LEARNERS, Learner, learner_names, pack
from ..models.learner import Floats
from ..progress import Progress
from ..simulation import Differences
from ..studies import Study
from ..wording import count
from .candidates import Candidate, candidate_models, notes_on_children
from .enrolment import Enrolled, simulate_enrolment
from .power import MOST_PARTICIPANTS
from .predictor import Predictor

RELIABILITY = 0.8
"""The share of its own data sets that a learner must win to count as recovered."""

USUAL_PARTICIPANTS = 60
_PARAMETERS_WITHIN = 0.2
_ACCURACY_WITHIN = 0.15
_DISTINCT_STEPS = 1200


class Recovered(NamedTuple):
    """`correlation` is of true with fitted values on the parameter's search scale, if both vary."""

    model: str
    parameter: str
    logarithmic: bool
    correlation: float | None
    median_error: float
    true: list[float]
    fitted: list[float]


@dataclass(frozen=True)
class Recovery:
    """`confusion` has a row per generating learner: the share of its data sets that each one wins by BIC."""

    study: str
    participants: int
    distinct_plans: int
    data_sets: int
    likelihood: str
    pooled: bool
    models: list[str]
    confusion: list[list[float]]
    parameters: list[Recovered]
    notes: list[str]


def recover_learners(
    study: Study,
    *,
    models: Sequence[str | Learner],
    params: Mapping[str, float] | None,
    participants: int | None,
    data_sets: int,
    fit_options: FitOptions,
    differences: Differences | None,
    seed: int,
    progress: Progress,
) -> Recovery:
    """Each learner generates `data_sets` experiments, at parameters around `params` or its defaults."""
    planned = study.analysis.participants if study.analysis else study.target_sample
    size = participants or planned or USUAL_PARTICIPANTS
    if not (1 <= size <= MOST_PARTICIPANTS and data_sets >= 3):
        raise InputError(f"Recovery takes 1 to {MOST_PARTICIPANTS:,} participants, and 3 data sets or more.")
    enrolments, random = _distinct_enrolments(study, size, seed), np.random.default_rng(seed)
    candidates = candidate_models(_named(models, fit_options), params or {})

    confusion, recovered = [], []
    for row, generator in enumerate(candidates):
        points = _plausible_points(generator, enrolments, data_sets, random)
        samples: list[Sample] = []
        for point in points:
            progress(f"Simulating {generator.learner.name}", len(samples), data_sets)
            samples.append(simulate_sample(generator.predictor(point, differences), enrolments, size, random))
        fits = [fit_samples(each.learner, samples, fit_options, progress=progress) for each in candidates]
        winners = np.argmin([[fit.bic for fit in of_learner] for of_learner in fits], axis=0)
        confusion.append((np.bincount(winners, minlength=len(candidates)) / data_sets).tolist())
        recovered += _recovered(generator, points, fits[row])
    return Recovery(
        study=study.name,
        participants=size,
        distinct_plans=len(enrolments),
        data_sets=data_sets,
        likelihood=fit_options.chosen_likelihood,
        pooled=fit_options.pooled,
        models=[each.learner.name for each in candidates],
        confusion=confusion,
        parameters=recovered,
        notes=notes_on_children(study, candidates, params or {}),
    )


def simulate_sample(
    predictor: Predictor, enrolments: Sequence[Enrolled], size: int, random: np.random.Generator
) -> Sample:
    """So many different participants, who take these plans in turn."""
    seeds = random.integers(2**48, size=size).tolist()
    return Sample.of(
        [predictor.answered_episodes(each, seed) for each, seed in zip(cycle(enrolments), seeds)]
    )


def _named(models: Sequence[str | Learner], fit_options: FitOptions) -> list[str | Learner]:
    """As for `fit`: "all" is every built-in learner, and none is the paper's three and a predictor."""
    if not models:
        return [*PAPER_LEARNERS, DEFAULT_LEARNER if fit_options.scores_each_choice else ITEM_PREDICTOR]
    return [each for model in models for each in (learner_names() if model == "all" else [model])]


def _distinct_enrolments(study: Study, size: int, seed: int) -> list[Enrolled]:
    """The first few, who have the conditions in the same shares as the whole sample.

    The rest repeat their plans, which lets a fit work out each training only once.
    """
    first = list(islice(simulate_enrolment(study, seed), min(size, max(60, 2 * len(list(study.arms()))))))
    learning = [
        [plan for plan, episode in zip(each.plans, each.episodes, strict=True) if episode] for each in first
    ]
    if not any(learning):
        raise InputError(
            f"The first {count(len(first), 'participant')} of {study.name} would get no word-learning block, "
            "so there are no learners to tell apart."
        )
    tallies = [
        Counter((*study.levels_in(each.cell).values(), plan.condition_name) for plan in plans)
        for each, plans in zip(first, learning, strict=True)
    ]
    cells = sorted(set().union(*tallies))
    so_far = np.cumsum([[tally[cell] for cell in cells] for tally in tallies], axis=0)
    steps = np.cumsum([sum(plan.step_count for plan in plans) for plans in learning])
    with_every_cell, with_enough_steps = (
        int(so_far.all(axis=1).argmax()),
        int(steps.searchsorted(_DISTINCT_STEPS)),
    )
    least = min(max(with_every_cell, with_enough_steps), len(first) - 1)
    shares = so_far / np.arange(1, len(first) + 1)[:, None]
    unevenness = np.abs(shares - shares[-1]).max(axis=1)[least : 2 * least + 2].round(2)
    return first[: least + unevenness.argmin() + 1]


def _plausible_points(
    candidate: Candidate, enrolments: Sequence[Enrolled], how_many: int, random: np.random.Generator
) -> Floats:
    """Parameters near the chosen ones, preferring those that leave accuracy near theirs too."""
    points = np.vstack([candidate.centre, candidate.points_near(random, 3 * how_many, _PARAMETERS_WITHIN)])
    episodes = [episode for each in enrolments for episode in each.episodes if episode]
    right = [episode.offer(*asked).right_options for episode in episodes for asked in episode.questions()]
    if not any(right):
        return points[1 : how_many + 1]
    probabilities = candidate.choice_probabilities(
        pack(episodes, wanted=right), points, simulations=64, seed=int(random.integers(2**63))
    )
    accuracy = probabilities.sum(axis=1) / sum(map(bool, right))
    departure = np.maximum(np.abs(accuracy[1:] - accuracy[0]), _ACCURACY_WITHIN)
    nearest: Floats = points[1 + departure.argsort(kind="stable")[:how_many]]
    return nearest


def _recovered(candidate: Candidate, points: Floats, fits: Sequence[Fit]) -> list[Recovered]:
    recovered = []
    for parameter, true_shares in zip(candidate.learner.parameters, points.T, strict=True):
        true, fitted = parameter.at(true_shares), np.array([fit.params[parameter.name] for fit in fits])
        varies = np.ptp(fitted) > 0
        recovered.append(
            Recovered(
                model=candidate.learner.name,
                parameter=parameter.name,
                logarithmic=parameter.scale == "log",
                correlation=float(np.corrcoef(true_shares, parameter.share_of(fitted))[0, 1])
                if varies
                else None,
                median_error=float(np.median(np.abs(fitted - true))),
                true=true.tolist(),
                fitted=fitted.tolist(),
            )
        )
    return recovered
