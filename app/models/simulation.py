"""A learner run forwards as one person, who makes their own responses and learns from them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from ..episodes import Episode, Offer, Question, Trial
from .learner import Learner
from .numbering import Cursor
from .outcomes import mark_responses
from .packer import Columns, Packer
from .rule import Floats, Saved, Workload
from .schedule import ANSWER

_SIMULATIONS_FOR_A_MEAN = 256
_ROOM_TO_GROW = 2

Personal = Callable[[float, float], float]
"""From people's mean accuracy on a question and its chance level, one person's accuracy."""


class Simulation:
    """One simulated person in one episode.

    Args:
        learner: How they learn.
        params: The learner's parameters, with defaults for the rest. `lapse` and the spreads of the choice
            exponent apply too.
        seed: The same seed is the same person.
        personal: Moves their accuracy away from the learner's, as their ability would.
        ability: Their own part of the log choice exponent, in standard deviations. Pass the same number for
            each of a person's episodes. By default it is drawn.
        ability_in_block: The part that is new in this episode, likewise.

    >>> from daxlab.models import find_learner
    >>> trials = (Trial((1,), (1,)), Trial((1,), (1, 2), "test", (Question(1),)))
    >>> person = Simulation(find_learner("co-occurrence"), {}, seed=0)
    >>> person.complete(Episode(trials)).trials[1].questions[0].response
    (1,)
    """

    def __init__(
        self,
        learner: Learner,
        params: Mapping[str, float],
        seed: int,
        personal: Personal | None = None,
        *,
        ability: float | None = None,
        ability_in_block: float | None = None,
    ) -> None:
        self.random = Random(seed)
        """Draws their responses."""
        self.accuracies: list[float] = []
        """For each response that they have made, the probability of picking a right option."""
        self._rule, self._values, self._personal = learner.rule, learner.values(params), personal
        responding = learner.responding_with(params)
        drawn, in_block = self.random.gauss(), self.random.gauss()
        kept = drawn if ability is None else ability
        in_block = in_block if ability_in_block is None else ability_in_block
        self._lapse = responding.lapse
        self._exponent = math.exp(kept * responding.exponent_sd + in_block * responding.exponent_block_sd)
        # The person is the first simulation. The others show what the learner does on average.
        needs_mean = self._rule.simulated and (personal is not None or self._exponent != 1)
        batches = -(-_SIMULATIONS_FOR_A_MEAN // self._rule.width) if needs_mean else 1
        self._luck_seed = self.random.getrandbits(64)
        self._seeds = np.array([[self.random.getrandbits(64)] for _ in range(batches)], np.uint64)
        self._luck: dict[tuple[str, int], float] = {}
        self._seen: dict[int, None] = {}
        self._done: tuple[Trial, ...] = ()
        self._cursor: Cursor | None = None
        self._saved = Saved()

    def complete(self, episode: Episode) -> Episode:
        """The episode with a response to every question. Responses that it has already are kept.

        Where later trials depend on a response, call this again with those trials added. The person goes on
        from where they were, so only the new trials take time.
        """
        trials = episode.trials[len(self._done) :]
        if self._cursor is None:
            self._cursor = Cursor(episode, trials)
        elif not self._cursor.make_room_for(trials):
            # The same seeds and responses lead to the same memory, now in arrays with room to spare.
            self._cursor, self._saved = Cursor(episode, episode.trials, _ROOM_TO_GROW), Saved()
            self._meet(episode, self._done, self._cursor)
        self._done += self._meet(episode, trials, self._cursor)
        return replace(episode, trials=self._done)

    def _meet(self, episode: Episode, trials: Sequence[Trial], cursor: Cursor) -> tuple[Trial, ...]:
        packer = Packer(given_responses=True)
        asked = [(trial, self._questions_of(trial)) for trial in trials]
        packer.add(episode, asked, cursor)
        arrays, batches = packer.arrays(), len(self._seeds)
        work = Workload.of_simulations(
            self._rule,
            values=self._values[None].repeat(batches, axis=0),
            lapses=np.full(batches, self._lapse),
            episodes=np.zeros(1, np.uint32),
            seeds=self._seeds,
            columns=range(len(arrays.column_options)),
        )
        answers = (arrays.events["kind"] == ANSWER).nonzero()[0]
        answered_at = dict(zip(arrays.events["question"][answers].tolist(), answers.tolist(), strict=True))
        next_event = 0

        def run_until(end: int) -> None:
            nonlocal next_event
            if end > next_event:
                self._rule.run(arrays, work._replace(first_event=next_event, end_event=end), self._saved)
                next_event = end

        observes = self._rule.observe is not None
        if not observes:
            run_until(len(arrays.events))
        completed, index = [], 0
        for trial, questions in asked:
            answered = []
            for question, columns in questions:
                if question.response is None and columns:
                    run_until(answered_at[index] + 1)
                    first = min(columns.values())
                    offer = episode.offer(trial, question)._replace(options=tuple(columns))
                    question = self._respond(question, offer, work.sums[:, first : first + len(columns)])
                elif question.response is None:
                    # With nothing yet to recall, all that they can type is the word itself.
                    offer = episode.offer(trial, question)._replace(options=(question.cue,))
                    question = self._respond(question, offer, np.ones((1, 1, 1)))
                if observes:
                    mark_responses(arrays, index, [(episode, trial, question)])
                answered.append(question)
                index += 1
            completed.append(trial._replace(questions=tuple(answered)) if answered else trial)
        run_until(len(arrays.events))
        return tuple(completed)

    def _questions_of(self, trial: Trial) -> list[tuple[Question, Columns]]:
        """Each with all its options. With none in view, they recall among the objects that they have seen."""
        self._seen |= dict.fromkeys(trial.objects)
        return [(each, dict.fromkeys(trial.options(each) or self._seen, 0)) for each in trial.questions]

    def _respond(self, question: Question, offer: Offer, simulations: Floats) -> Question:
        """`simulations` has choice probabilities by batch, option and lane."""
        own: list[float] = simulations[0, :, 0].tolist()
        if self._personal or self._exponent != 1:
            mean = simulations.mean(axis=(0, 2)).tolist() if self._rule.simulated else own
            is_right = [option in offer.target for option in offer.options]
            personal = self._with_ability(self._with_exponent(mean), is_right)
            own = (
                _coupled(own, mean, personal, self._luck_with(question)) if self._rule.simulated else personal
            )
        with_lapse = [(1 - self._lapse) * each + self._lapse / len(own) for each in own]
        by_option = zip(offer.options, with_lapse, strict=True)
        self.accuracies.append(sum(each for option, each in by_option if option in offer.target))
        return question._replace(response=question.format.draw(with_lapse, offer, self.random))

    def _with_exponent(self, probabilities: list[float]) -> list[float]:
        highest = max(probabilities)
        raised = [(each / highest) ** self._exponent for each in probabilities]
        total = sum(raised)
        return [each / total for each in raised]

    def _with_ability(self, probabilities: list[float], is_right: list[bool]) -> list[float]:
        """The right options get the person's own accuracy, and the errors fall as the learner's do."""
        right = sum(each for each, counts in zip(probabilities, is_right, strict=True) if counts)
        wrong = sum(each for each, counts in zip(probabilities, is_right, strict=True) if not counts)
        if not (self._personal and right > 0 and wrong > 0):
            return probabilities
        accuracy = self._personal(right, sum(is_right) / len(is_right))
        return [
            each * (accuracy / right if counts else (1 - accuracy) / wrong)
            for each, counts in zip(probabilities, is_right, strict=True)
        ]

    def _luck_with(self, question: Question) -> float:
        """A learner that holds guesses keeps its luck with a word from one test to the next."""
        key = (question.over, question.cue)
        if key not in self._luck:
            self._luck[key] = Random(self._luck_seed + len(self._luck)).random()
        return self._luck[key]


def _coupled(own: list[float], mean: list[float], personal: list[float], luck: float) -> list[float]:
    """One simulation's choice probabilities, changed as little as will move their mean to `personal`.

    All-or-none guesses have odds that no ability would move. So an able person knows some words whatever they
    guessed, and a less able one errs on some. This is a maximal coupling, with `luck` as its uniform number.
    """
    gains = [max(new - old, 0) for new, old in zip(personal, mean, strict=True)]
    gained = sum(gains)
    if not gained:
        return own
    kept = [each if luck * old <= new else 0 for each, old, new in zip(own, mean, personal, strict=True)]
    moved = max(1 - sum(kept), 0)
    return [each + moved * gain / gained for each, gain in zip(kept, gains, strict=True)]
