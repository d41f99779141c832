"""Learners generate data sets on the same few plans, and every learner is fitted to all of them at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..analysis.old_fitting import likelihoods
from ..analysis.old_fitting.descent import descend
from ..analysis.old_fitting.objective import Objective
from ..analysis.old_fitting.search import Step, Visited, refit, scatter
from ..models import Learner
from ..models.learner import Floats
from ..models.schedule import Lesson, pack
from ..progress import Progress, quietly
from ..simulation import Differences
from .entrants import Entrant

_SEARCH_CROWD = 512


class Fitted(NamedTuple):
    """A row for each data set."""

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

    def fit(
        self, field: Sequence[Entrant], counts: Floats, work: float, seed: int, progress: Progress = quietly
    ) -> list[Fitted]:
        """By the likelihood of `daxlab fit`. `work` bounds each search, in compiled training trials."""
        objectives = [
            likelihoods.of_responses(each.learner, self.rows, self.orders, self.likelihood, "none")
            for each in field
        ]
        tallies = [np.array([objective.tally(each) for each in counts]) for objective in objectives]
        crowds = [
            self._crowd(each.learner, _SEARCH_CROWD) if each.learner.rule.simulated else 1 for each in field
        ]
        found = []
        for at, entrant in enumerate(field):

            def step(share: float, at: int = at) -> None:
                progress(f"Fitting {field[at].learner.name}", at + share, len(field))

            found.append(_search(entrant, objectives[at], tallies[at], crowds[at], work, seed, step))
        responses = counts.sum(axis=1)
        penalties = np.outer([len(each.centre) for each in field], np.log(responses))
        bics = 2 * np.array([each.losses for each in found]) + penalties
        if simulated := [at for at, objective in enumerate(objectives) if objective.simulated]:
            close = _close_contests(bics, responses / min(crowds[at] for at in simulated))
            for at in simulated:
                # A larger, fresh crowd, so that neither luck nor noise decides them.
                if len(sets := np.flatnonzero(close[at])):
                    points, which = np.unique(found[at].points[sets], axis=0, return_inverse=True)
                    losses = objectives[at].totals(points, tallies[at], 8 * crowds[at], seed + 1)
                    bics[at, sets] = 2 * losses[which, sets] + penalties[at, sets]
        return [Fitted(each.points, bic) for each, bic in zip(found, bics, strict=True)]


def _search(
    entrant: Entrant, objective: Objective, tallies: Floats, crowd: int, work: float, seed: int, step: Step
) -> Visited:
    random, dimensions = np.random.default_rng(seed), len(entrant.centre)
    size = 8 * int(np.clip(work / objective.trials / max(1, crowd / 8) / 128, 1, 40))
    near, anywhere = entrant.near(random, 2 * size, 0.3), scatter(random, 1, 2 * size - 1, dimensions)[0]
    start = np.vstack([entrant.centre, near, anywhere])
    best = refit(lambda x: objective.totals(x, tallies, crowd, seed), start, random, 12, size, step)
    if dimensions and not objective.simulated and entrant.learner.rule.cost == 1:
        # A shared search alone falls short where parameters are many.
        _, best = descend(objective, best.points, lambda _: None, tallies, tolerance=0.05)
    return best


def _close_contests(bics: Floats, noise: Floats) -> NDArray[np.bool_]:
    """By learner and data set, whether it is one of several that might win but for simulation's noise.

    `noise` is responses per simulated learner: about the bias in a BIC, and a quarter of its variance.
    """
    contenders = bics - bics.min(axis=0) < noise + 6 * 2 * np.sqrt(noise)
    close: NDArray[np.bool_] = contenders & (contenders.sum(axis=0) > 1)
    return close
