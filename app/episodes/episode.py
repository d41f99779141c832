"""Episodes, their trials and the questions on them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from .formats import FORMATS
from .meanings import Meanings
from .names import Names
from .response_format import Offer, Response, ResponseFormat

Phase = Literal["training", "test"]
AgeGroup = Literal["adults", "children"]
Over = Literal["objects", "words"]
Feedback = Literal["none", "right-or-wrong", "answer"]


class Question(NamedTuple):
    """A response that a trial asks for."""

    cue: int
    """The word that is asked about or, in a response over words, the object."""
    respond: str = "choose"
    """The name of its response format."""
    over: Over = "objects"
    """Whether the options are the trial's objects or its words."""
    answer: tuple[int, ...] | None = None
    """The right options, in place of those that the meanings give. Empty if no answer is right."""
    feedback: Feedback = "none"
    """What the person is told afterwards."""
    response: Response | None = None
    """What they did. None if they have not answered, or ran out of time."""

    @property
    def format(self) -> ResponseFormat[Any]:
        return FORMATS[self.respond]

    def is_correct(self, offer: Offer) -> bool | None:
        """None without a response, or without a right answer."""
        if self.response is None or not offer.target:
            return None
        return self.format.is_correct(self.response, offer)


class Trial(NamedTuple):
    """The words heard, in spoken order, the objects shown, and the questions asked, in order."""

    words: tuple[int, ...]
    objects: tuple[int, ...]
    phase: Phase = "training"
    questions: tuple[Question, ...] = ()

    def options(self, question: Question) -> tuple[int, ...]:
        return self.objects if question.over == "objects" else self.words


@dataclass(frozen=True)
class Episode:
    """One person's trials with one vocabulary, in the order in which they met them.

    >>> question = Question(cue=1, response=(2,))
    >>> test = Trial(words=(1,), objects=(1, 2), phase="test", questions=(question,))
    >>> episode = Episode((Trial((1, 2), (1, 2)), test))
    >>> episode.is_correct(test, question), episode.chance(test, question)
    (False, 0.5)
    """

    trials: tuple[Trial, ...]
    meanings: Meanings = field(default_factory=Meanings)
    names: Names = field(default_factory=Names, compare=False)
    age_group: AgeGroup = "adults"
    known: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    """Familiar words, each with the objects that it applies to. Learners may see these, unlike `meanings`."""

    def questions(self) -> Iterator[tuple[Trial, Question]]:
        """Every question in order, each with its trial."""
        return ((trial, question) for trial in self.trials for question in trial.questions)

    def target(self, question: Question) -> tuple[int, ...]:
        """What would be right, whether or not it is offered."""
        if question.answer is not None:
            return question.answer
        if question.over == "words":
            return self.meanings.words_for(question.cue)
        return self.meanings.of(question.cue)

    def offer(self, trial: Trial, question: Question) -> Offer:
        return Offer(trial.options(question), self.target(question), self.names)

    def is_correct(self, trial: Trial, question: Question) -> bool | None:
        """None without a response, or without a right answer."""
        return question.is_correct(self.offer(trial, question))

    def chance(self, trial: Trial, question: Question) -> float | None:
        """The probability that a guess is correct. None without a right answer."""
        offer = self.offer(trial, question)
        return question.format.chance(offer) if offer.target else None


def words_in(trials: Iterable[Trial]) -> tuple[int, ...]:
    return tuple(sorted({word for trial in trials for word in trial.words}))


def objects_in(trials: Iterable[Trial]) -> tuple[int, ...]:
    return tuple(sorted({shown for trial in trials for shown in trial.objects}))
