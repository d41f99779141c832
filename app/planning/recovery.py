"""Whether a study's data would tell learners apart, and give back their parameters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..analysis.old_fitting.likelihoods import Likelihood
from ..errors import InputError
from ..models import DEFAULT_LEARNER, PAPER_LEARNERS, Learner, learner_names
from ..models.learner import Floats
from ..progress import Progress
from ..simulation import Differences
from ..studies import Study
from ..tasks.word_learning import WordLearning
from .contest import Contest
from .entrants import Entrant, entrants
from .expectations import adults_notes
from .people import Person, lesson_of, recruits
from .power import MOST_PARTICIPANTS

USUAL_PARTICIPANTS = 60
_REACH = 0.2
_ACCURACY_WITHIN = 0.15
_DISTINCT_STEPS = 1200
_WORK = 30_000_000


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
    likelihood: Likelihood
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
    likelihood: Likelihood,
    differences: Differences,
    seed: int,
    progress: Progress,
) -> Recovery:
    """Each learner generates `data_sets` experiments, at parameters around `params` or its defaults."""
    if not any(isinstance(block, WordLearning) for block in study.block):
        raise InputError(f"{study.name} has no word-learning block, and so no learners to tell apart.")
    planned = study.analysis.participants if study.analysis else study.target_sample
    size = participants or planned or USUAL_PARTICIPANTS
    if not (1 <= size <= MOST_PARTICIPANTS and data_sets >= 3):
        raise InputError(f"Recovery takes 1 to {MOST_PARTICIPANTS:,} participants, and 3 data sets or more.")
    field = entrants(_named(models), params or {})
    people, random = _distinct_people(study, size, seed), np.random.default_rng(seed)
    contest = Contest(
        [[lesson_of(plan.episode().trials, True) for plan in each.learning] for each in people], likelihood
    )
    truths, counts = [], []
    for done, entrant in enumerate(field):
        progress(f"Simulating {entrant.learner.name}", done, len(field))
        points, chances = _plausible(contest, entrant, data_sets, random)
        truths.append(points)
        counts += [contest.data_set(each, [size], differences, random) for each in chances]
    fits = contest.fit(field, np.vstack(counts), _WORK, seed + 1, progress)
    winners = np.argmin([fit.bic for fit in fits], axis=0).reshape(len(field), data_sets)
    recovered = [
        each
        for at, entrant in enumerate(field)
        for each in _recovered(entrant, truths[at], fits[at].points[at * data_sets : (at + 1) * data_sets])
    ]
    confusion = [(np.bincount(row, minlength=len(field)) / data_sets).tolist() for row in winners]
    names = [entrant.learner.name for entrant in field]
    notes = [] if params else adults_notes(study, "Set the learners' parameters to suit children.")
    return Recovery(study.name, size, len(people), data_sets, likelihood, names, confusion, recovered, notes)


def _named(models: Sequence[str | Learner]) -> list[str | Learner]:
    """As for `fit`: "all" is every built-in learner, and none is the paper's three and the best predictor."""
    if not models:
        return list(dict.fromkeys([*PAPER_LEARNERS, DEFAULT_LEARNER]))
    return [each for model in models for each in (learner_names() if model == "all" else [model])]


def _distinct_people(study: Study, size: int, seed: int) -> list[Person]:
    """The first few recruits, who have the conditions in the same shares as the whole sample."""
    people = list(islice(recruits(study, seed), min(size, max(60, 2 * len(list(study.arms()))))))
    tallies = [Counter(plan.condition for plan in person.learning) for person in people]
    if not (names := sorted(set().union(*tallies))):
        raise InputError(f"None of the first {size} participants has a word-learning block. Ask for more.")
    so_far = np.cumsum([[tally[name] for name in names] for tally in tallies], axis=0)
    steps = np.cumsum([sum(plan.step_count for plan in person.learning) for person in people])
    least = min(
        max(int(steps.searchsorted(_DISTINCT_STEPS)), int(so_far.all(axis=1).argmax())), len(people) - 1
    )
    shares = so_far / np.arange(1, len(people) + 1)[:, None]
    unevenness = np.abs(shares - shares[-1]).max(axis=1)[least : 2 * least + 2].round(2)
    return people[: least + unevenness.argmin() + 1]


def _plausible(
    contest: Contest, entrant: Entrant, how_many: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """Parameters near the centre, preferring those that leave accuracy near it too, and their predictions."""
    points = np.vstack([entrant.centre, entrant.near(random, 3 * how_many, _REACH)])
    seed = int(random.integers(2**63))
    accuracy = contest.chances(entrant, points, seed, people=64)[:, contest.right].mean(axis=1)
    beyond = np.maximum(np.abs(accuracy[1:] - accuracy[0]), _ACCURACY_WITHIN)
    chosen = 1 + beyond.argsort(kind="stable")[:how_many]
    return points[chosen], contest.chances(entrant, points[chosen], seed)


def _recovered(entrant: Entrant, true: Floats, fitted: Floats) -> list[Recovered]:
    values, found = entrant.values(true).T, entrant.values(fitted).T
    return [
        Recovered(
            entrant.learner.name,
            parameter.name,
            parameter.scale == "log",
            float(np.corrcoef(true[:, axis], fitted[:, axis])[0, 1]) if np.ptp(fitted[:, axis]) else None,
            float(np.median(np.abs(found[axis] - values[axis]))),
            values[axis].tolist(),
            found[axis].tolist(),
        )
        for axis, parameter in enumerate(entrant.learner.parameters)
    ]
