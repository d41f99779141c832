"""How a simulated participant decides."""

from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

from ...episodes import Episode, Question, Trial

_WEIGHT_OF_A_GUESS = 0.1


class SimulatedParticipant:
    """A plain stand-in that answers test runs. Simulations replace its judgements with a learner's.

    It favours the words and objects that it has met together, and heeds feedback, so as to meet a criterion.
    """

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self._together: Counter[tuple[int, int]] = Counter()
        self._sure: set[tuple[int, int]] = set()
        self._done: tuple[Trial, ...] = ()

    def begin_episode(self) -> None:
        """Start on a new vocabulary."""
        self._together, self._sure, self._done = Counter(), set(), ()

    def complete(self, episode: Episode) -> Episode:
        """The episode with a response to every question.

        Where later trials depend on a response, call this again with those trials added.
        """
        answered = []
        for trial in episode.trials[len(self._done) :]:
            questions = tuple(self._respond(episode, trial, question) for question in trial.questions)
            answered.append(trial._replace(questions=questions))
            if trial.phase == "training":
                self._together.update(product(trial.words, trial.objects))
        self._done += tuple(answered)
        return replace(episode, trials=self._done)

    def _respond(self, episode: Episode, trial: Trial, question: Question) -> Question:
        offer = episode.offer(trial, question)
        if not offer.options:  # A typed answer may be recalled with nothing in view.
            met = dict.fromkeys(shown for word, shown in self._together if word == question.cue)
            offer = offer._replace(options=tuple(met) or (question.cue,))
        pairs = {
            option: (question.cue, option) if question.over == "objects" else (option, question.cue)
            for option in offer.options
        }
        if question.response is None:
            weights = [
                float((word, shown) in self._sure or shown in episode.known.get(word, ()))
                for word, shown in pairs.values()
            ]
            if not any(weights):
                weights = [self._together[pair] ** 2 + _WEIGHT_OF_A_GUESS for pair in pairs.values()]
            total = sum(weights)
            response = question.format.draw([weight / total for weight in weights], offer, self.random)
            question = question._replace(response=response)
        told_right = question.feedback != "none" and episode.is_correct(trial, question)
        if told_right or question.feedback == "answer":
            self._sure.update(pairs[option] for option in offer.right_options)
        return question

    def belief(self, extension: int, other_extension: int) -> float:
        """How likely a word is to mean the first of two features that this many things have."""
        return 0.5

    def response_ms(self) -> float:
        return round(self.random.lognormvariate(7.8, 0.4), 1)
