"""Learners generate data sets on the same few plans, and every learner is fitted to all of them at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from ..analysis import likelihoods
from ..analysis.objective import Objective
from ..analysis.search import Step, refit, scatter
from ..errors import InputError
from ..models import Learner, find_learner
from ..models.learner import Floats
from ..models.schedule import Lesson, pack
from ..simulation import Differences
from ..wording import suggestion

_SHARES = np.linspace(0, 1, 4001)
_NUDGE = 1e-4
_POLISHING_STEPS = 8


class Entrant(NamedTuple):
    """`centre` is its chosen parameters, as a point of the unit cube that searches move in."""

    learner: Learner
    centre: Floats

    def values(self, points: Floats) -> Floats:
        columns = [each.at(points[:, axis]) for axis, each in enumerate(self.learner.parameters)]
        return np.array(columns).reshape(len(columns), len(points)).T

    def near(self, random: np.random.Generator, how_many: int, reach: float) -> Floats:
        low, high = np.maximum(self.centre - reach, 0), np.minimum(self.centre + reach, 1)
        return random.uniform(low, high, (how_many, len(self.centre)))


def entrants(models: Sequence[str | Learner], params: Mapping[str, float]) -> list[Entrant]:
    """Among several learners, a parameter is named as `learner.parameter`."""
    learners = [find_learner(model) if isinstance(model, str) else model for model in models]
    own: dict[str, dict[str, float]] = {learner.name.lower(): {} for learner in learners}
    if len(own) < len(learners):
        raise InputError("The same learner is named twice. Give different ones, or rename your own.")
    for key, value in params.items():
        whose, _, name = key.rpartition(".")
        if not whose and len(own) > 1:
            raise InputError(f"Say whose parameter '{name}' is, as in {learners[0].name}.{name}={value:g}.")
        if (whose := whose or next(iter(own))) not in own:
            raise InputError(f"'{whose}' is not among these learners. {suggestion(whose, own)}")
        own[whose][name] = value
    chosen = []
    for learner in learners:
        values = zip(learner.parameters, learner.values(own[learner.name.lower()]), strict=True)
        chosen.append(Entrant(learner, np.array([np.interp(v, p.at(_SHARES), _SHARES) for p, v in values])))
    return chosen


@dataclass(frozen=True)
class Fitted:
    points: Floats
    bic: Floats


class Contest:
    """`people` holds each one's lessons, scored on every offered object. Further participants repeat them."""

    def __init__(self, people: Sequence[Sequence[Lesson]], likelihood: likelihoods.Likelihood) -> None:
        self.people, self.likelihood = len(people), likelihood
        lessons = [lesson for own in people for lesson in own]
        self.orders, self.schedule = [lesson.order for lesson in lessons], pack(lessons)
        places = [(person, block) for person, own in enumerate(people) for block in range(len(own))]
        asked = [(at, question) for at, lesson in enumerate(lessons) for question in lesson.questions]
        self.person, self.block = np.array([places[at] for at, _ in asked]).T
        self.offered = np.array([len(question.offered) for _, question in asked])
        self.firsts = self.offered.cumsum() - self.offered
        self.right = self.firsts + [question.offered.index(question.word) for _, question in asked]
        # A row for each response that could be given. A data set is a count for each row.
        self.rows = pl.DataFrame(
            [
                (at, after, word, list(offered), shown, int(shown == word))
                for at, (after, word, offered, _) in asked
                for shown in offered
            ],
            ["order", "trials_seen", "word", "choices", "response", "correct"],
            orient="row",
        )

    def _crowd(self, learner: Learner, compiled: int) -> int:
        return compiled if learner.rule.cost == 1 else compiled // 32

    def chances(self, entrant: Entrant, points: Floats, seed: int, people: int = 2048) -> Floats:
        crowd = self._crowd(entrant.learner, people)
        return entrant.learner.rule.probabilities(self.schedule, entrant.values(points), crowd, seed)

    def data_set(
        self, chances: Floats, sizes: Sequence[int], differences: Differences, random: np.random.Generator
    ) -> Floats:
        """The counts of one experiment after each of these numbers of participants."""
        repeats, mean = -(-sizes[-1] // self.people), chances[self.right]
        abilities = differences.abilities(random, repeats * self.people, self.block.max() + 1)
        ability = abilities.reshape(repeats, self.people, -1)[:, self.person, self.block]
        right = random.random(ability.shape) < differences.personal(mean, 1 / self.offered, ability)
        sums = np.vstack([np.zeros(len(mean), int), right.cumsum(axis=0)])
        times = -((self.person - np.array(sizes)[:, None]) // self.people)
        rights = np.take_along_axis(sums, times, axis=0)
        wrong = chances + 1e-12
        wrong[self.right] = 0
        wrong /= np.add.reduceat(wrong, self.firsts).repeat(self.offered)
        counts: Floats = wrong * (times - rights).repeat(self.offered, axis=1)
        if self.likelihood == "choice":  # Otherwise all wrong answers count alike, however they are spread.
            for question, (first, size) in enumerate(zip(self.firsts, self.offered, strict=True)):
                errors = times[:, question] - rights[:, question]
                counts[:, first : first + size] = random.multinomial(errors, wrong[first : first + size])
        counts[:, self.right] = rights
        return counts

    def fit(self, entrant: Entrant, counts: Floats, work: float, seed: int, step: Step) -> Fitted:
        """By the likelihood that `daxlab fit` uses. `work` bounds the search, in compiled training trials."""
        learner, random = entrant.learner, np.random.default_rng(seed)
        objective = likelihoods.of_responses(learner, self.rows, self.orders, self.likelihood, False)
        tallies, dimensions = np.array([objective.tally(each) for each in counts]), len(entrant.centre)
        responses = counts.sum(axis=1)
        crowd = self._crowd(learner, 512) if objective.simulated else 1
        size = 8 * int(np.clip(work / objective.trials / max(1, crowd / 8) / 128, 1, 40))
        start = np.vstack(
            [
                entrant.centre,
                entrant.near(random, 2 * size, 0.3),
                scatter(random, 1, 2 * size - 1, dimensions)[0],
            ]
        )
        best = refit(lambda x: objective.totals(x, tallies, crowd, seed), start, random, 12, size, step)
        points, losses = best.points, best.losses
        if (
            objective.simulated
        ):  # A larger, fresh crowd, so that neither luck nor noise decides a close contest.
            winners, which = np.unique(points, axis=0, return_inverse=True)
            losses = objective.totals(winners, tallies, 8 * crowd, seed + 1)[which, np.arange(len(points))]
        elif dimensions and learner.rule.cost == 1:
            _polish(objective, points, losses, tallies)
        return Fitted(points, 2 * losses + dimensions * np.log(responses))


def _polish(objective: Objective, points: Floats, losses: Floats, tallies: Floats) -> None:
    """Damped Gauss-Newton steps, in place. A shared search alone falls short where parameters are many."""

    def terms(at: Floats) -> Floats:
        values = objective.values_at(at.reshape(-1, at.shape[-1]))
        return objective.terms(objective.predict(values, 1, 0), values).reshape(*at.shape[:-1], -1)

    axes = np.eye(points.shape[1])
    at_once = max(1, 2_000_000 // (tallies.shape[1] * (len(axes) + 1)))
    for first in range(0, len(points), at_once):
        active = np.arange(first, min(first + at_once, len(points)))
        for _ in range(_POLISHING_STEPS):
            here, tally = points[active], tallies[active]
            nudges = np.where(here > 0.5, -_NUDGE, _NUDGE)
            around = terms(np.concatenate([here[:, None], here[:, None] + nudges[:, None] * axes], axis=1))
            slopes = (around[:, 1:] - around[:, :1]) / nudges[..., None]
            gradient = np.einsum("dpo,do->dp", slopes, tally)
            free = ~(((here <= 0) & (gradient > 0)) | ((here >= 1) & (gradient < 0)))
            slopes *= free[..., None]
            curvature = (slopes * tally[:, None]) @ slopes.transpose(0, 2, 1)
            damped = curvature[:, None] + np.array([1.0, 30, 1000])[:, None, None] * axes
            tried = (
                here[:, None] - np.linalg.solve(damped, (gradient * free)[:, None, :, None])[..., 0]
            ).clip(0, 1)
            results = np.einsum("dto,do->dt", terms(tried), tally)
            gain = losses[active] - results.min(axis=1)
            points[active[gain > 0]] = tried[np.arange(len(active)), results.argmin(axis=1)][gain > 0]
            losses[active] -= np.maximum(gain, 0)
            if not len(active := active[gain > 0.1]):
                break
