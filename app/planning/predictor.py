"""A learner with its parameters, which says how well a participant will do on each question of their plans.

Where nothing depends on a participant's responses, the learner's mean is worked out directly, and abilities
can be added to it later. Otherwise the learner is run forwards as that participant, ability and all.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import NamedTuple

from ..episodes import Episode, Question, Trial
from ..models import Learner, choice_probabilities, pack
from ..models.differences import REALISTIC, Differences
from ..simulation import ModelParticipant
from ..tasks.base import Plan, Rows, ScoredTrial
from ..tasks.base.participant import SimulatedParticipant
from .enrolment import Enrolled


class Played(NamedTuple):
    """One participant's way through one plan."""

    plan: Plan
    rows: Rows
    """For `plan.scored_trials`."""
    accuracies: Sequence[float | None]
    """The expected score on each question of the plan's episode. None if only the simulated is known."""
    ran_forwards: bool = False
    """If not, any responses in the rows are only a stand-in's."""
    unpredicted: Collection[int] = ()
    """The questions on which a learner says nothing about people."""

    def expected(self, trial: ScoredTrial) -> ScoredTrial:
        """One of the plan's trials, with the expected score if it is a question that has a right answer."""
        if trial.question is None or trial.chance is None or self.accuracies[trial.question] is None:
            return trial
        return trial._replace(score=self.accuracies[trial.question])


@dataclass(frozen=True)
class Predictor:
    """`differences` of None means the learner's own if it has any, and else the usual abilities."""

    learner: Learner
    params: Mapping[str, float]
    differences: Differences | None = None
    always_forwards: bool = False

    @property
    def _params(self) -> Mapping[str, float]:
        """Abilities that were asked for take the place of the learner's own spreads."""
        spreads = self.learner.response_parameters.keys() - {"lapse"} if self.differences else ()
        return {**self.params, **dict.fromkeys(spreads, 0.0)}

    @property
    def simulations(self) -> int:
        """How many runs of a simulated learner make one participant's expected score."""
        return 64 if self.learner.rule.cost == 1 else 8

    def participant(
        self, enrolled: Enrolled, seed: int, abilities: Iterator[float] | None = None
    ) -> ModelParticipant:
        participant = ModelParticipant(
            seed, self.learner, self._params, self.differences or REALISTIC, abilities
        )
        participant.is_child = enrolled.age_years is not None
        return participant

    def answered_episodes(self, enrolled: Enrolled, seed: int) -> list[Episode]:
        """One participant's data."""
        participant, answered = self.participant(enrolled, seed), []
        for plan, episode in zip(enrolled.plans, enrolled.episodes, strict=True):
            # Only the plan knows what follows from a choice, or what a typed answer is recalled from.
            if episode and (
                plan.adapts or not all(each.format.shows_options for _, each in episode.questions())
            ):
                episode = plan.episode(enrolled.log_of(plan, participant))
            elif episode:
                participant.begin_episode()
                episode = participant.complete(episode)
            if episode:
                answered.append(episode)
        return answered

    def runs_forwards(self, enrolled: Enrolled) -> bool:
        if not (episodes := [each for each in enrolled.episodes if each]):
            return False
        rule = self.learner.rule
        # A simulated learner's mean already allows for its own guesses.
        remembers_choices = rule.observe is not None and not rule.simulated
        has_own_spreads = self.learner.responding_with(self._params).total_exponent_sd > 0
        if self.always_forwards or remembers_choices or has_own_spreads:
            return True
        asked = (each for episode in episodes for each in episode.questions())
        return any(plan.adapts for plan in enrolled.plans) or any(
            trial.phase == "training" or not _is_one_pick(question) for trial, question in asked
        )

    def play(self, batch: Sequence[Enrolled], seed: int) -> list[list[list[Played]]]:
        """For each enrolment, one participant's plans or, if the learner runs forwards, those of two.

        The two have opposite abilities. These antithetic pairs cancel most of the error that abilities would
        leave in a mean.
        """
        random = Random(seed)
        if any(map(self.runs_forwards, batch)):
            return [self._antithetic_pair(enrolled, random) for enrolled in batch]
        means = iter(self._mean_accuracies([each for one in batch for each in one.episodes if each], seed))
        played = []
        for enrolled in batch:
            stand_in = SimulatedParticipant(random.getrandbits(48))
            own = [
                Played(plan, plan.rows_to_score(None, stand_in), next(means) if episode else [])
                for plan, episode in zip(enrolled.plans, enrolled.episodes, strict=True)
            ]
            played.append([own])
        return played

    def _antithetic_pair(self, enrolled: Enrolled, random: Random) -> list[list[Played]]:
        # One that lasts, one for a task without an episode, and one for each plan.
        abilities = [random.gauss() for _ in range(2 + len(enrolled.plans))]
        pair = []
        for sign in (1, -1):
            own = (sign * each for each in abilities)
            participant = self.participant(enrolled, random.getrandbits(48), own)
            pair.append([_run_forwards(enrolled, plan, participant) for plan in enrolled.plans])
        return pair

    def _mean_accuracies(self, episodes: Sequence[Episode], seed: int) -> list[list[float]]:
        """For each question of each episode, the probability of a right pick."""
        right = [[each.offer(*asked).right_options for asked in each.questions()] for each in episodes]
        if not any(right):
            return [[] for _ in episodes]
        packed = pack(episodes, wanted=[options for of_episode in right for options in of_episode])
        probabilities = choice_probabilities(
            self.learner,
            packed,
            self.learner.values(self._params)[None],
            lapse=self.learner.responding_with(self._params).lapse,
            simulations=self.simulations,
            seed=seed,
        )
        in_order = iter(probabilities[0, packed.columns].tolist())
        return [[sum(islice(in_order, len(options))) for options in of_episode] for of_episode in right]


def _run_forwards(enrolled: Enrolled, plan: Plan, participant: ModelParticipant) -> Played:
    log = enrolled.log_of(plan, participant)
    rows = plan.rows_to_score(log, participant)
    if not (episode := plan.episode(log)):
        return Played(plan, rows, [])
    accuracies = [
        accuracy if _is_one_pick(question) else None
        for (_, question), accuracy in zip(episode.questions(), participant.accuracies, strict=True)
    ]
    unpredicted = {
        number for number, asked in enumerate(episode.questions()) if _cannot_fail(episode, *asked)
    }
    return Played(plan, rows, accuracies, ran_forwards=True, unpredicted=unpredicted)


def _cannot_fail(episode: Episode, trial: Trial, question: Question) -> bool:
    """A guess at what a video shows. To a learner the video is one object, and so the only answer."""
    offer = episode.offer(trial, question)
    is_open = not question.format.shows_options and question.over == "objects"
    return is_open and 0 < len(offer.options) == len(offer.right_options)


def _is_one_pick(question: Question) -> bool:
    """Only then is the probability of being right the right options' choice probability."""
    return question.respond == "choose"
