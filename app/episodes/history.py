"""What had gone before each trial of an episode: `encounter`, `lag` and `previous_correct`."""

from typing import NamedTuple

from .episode import Question, Trial
from .formats import FORMATS

RIGHT, WRONG, DONT_KNOW = "right", "wrong", "don't know"


def kind_of_guess(correct: int | None, respond: str, cell: str) -> str | None:
    """What `previous_guess` calls a response, given its format and its cell in a table."""
    if correct is None:
        return None
    if correct:
        return RIGHT
    return DONT_KNOW if cell == FORMATS[respond].dont_know_cell else WRONG


class EarlierQuestion(NamedTuple):
    trial: Trial
    question: Question
    correct: bool | None

    @property
    def chosen(self) -> tuple[int, ...]:
        if self.question.response is None:
            return ()
        return self.question.format.chosen(self.question.response, self.trial.options(self.question))


class History:
    """Follows an episode. `begin` each trial, and `record` each of its questions after asking about it.

    >>> history = History()
    >>> for number, words in enumerate([(1, 2), (2, 3), (1, 3)], 1):
    ...     history.begin(Trial(words, words), number)
    >>> history.encounter(1), history.lag(1)
    (2, 2)
    """

    def __init__(self) -> None:
        self._trial = Trial((), ())
        self._heard_on: dict[int, list[int]] = {}
        self._last_question: dict[tuple[str, int], EarlierQuestion] = {}

    def begin(self, trial: Trial, number: int) -> None:
        self._trial = trial
        for word in set(trial.words):
            self._heard_on.setdefault(word, []).append(number)

    def encounter(self, word: int) -> int:
        """The trials with this word so far, the present one included."""
        return len(self._heard_on.get(word, ()))

    def lag(self, word: int) -> int | None:
        """For a word of the present trial, the trials since its last: 1 if that was the one before."""
        numbers = self._heard_on.get(word, ())
        return numbers[-1] - numbers[-2] if len(numbers) > 1 else None

    def previous(self, question: Question) -> EarlierQuestion | None:
        """The last question about the same cue."""
        return self._last_question.get((question.over, question.cue))

    def record(self, question: Question, correct: bool | None) -> None:
        self._last_question[question.over, question.cue] = EarlierQuestion(self._trial, question, correct)
