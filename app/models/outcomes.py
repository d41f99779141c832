"""What a learner is told of a response and its feedback, whatever the response's format."""

from collections.abc import Iterable
from typing import NamedTuple

from ..episodes import Episode, Question, Trial
from .schedule import CHOSEN, KEPT, REVEALED, Arrays

_FEEDBACK = {True: 1, False: -1, None: 0}


def chosen_in(trial: Trial, question: Question) -> tuple[int, ...] | None:
    """The options to which the person committed: none for "don't know". None if a learner cannot tell."""
    if question.response is None or not question.format.shows_options:
        return None
    return question.format.chosen(question.response, trial.options(question))


class Marked(NamedTuple):
    """An `Outcome`, in the episode's own numbers."""

    chosen: tuple[int, ...]
    revealed: tuple[int, ...]
    kept: tuple[int, ...]
    feedback: int


def outcome_of(episode: Episode, trial: Trial, question: Question) -> Marked | None:
    """What the person did and was told, if anything. Only here, as feedback, does a right answer get in."""
    chosen = chosen_in(trial, question)
    revealed = episode.offer(trial, question).right_options if question.feedback == "answer" else ()
    if chosen is None and not revealed:
        return None
    correct = episode.is_correct(trial, question) if question.feedback != "none" else None
    kept = revealed or (() if correct is False else chosen or ())
    return Marked(chosen or (), revealed, kept, feedback=_FEEDBACK[correct])


def mark_responses(arrays: Arrays, first_row: int, asked: Iterable[tuple[Episode, Trial, Question]]) -> None:
    """Write the outcomes of the questions in successive rows."""
    is_observed, feedback = arrays.questions["is_observed"], arrays.questions["feedback"]
    first_marks, marks = arrays.questions["first_mark"], arrays.marks
    for row, (episode, trial, question) in enumerate(asked, first_row):
        if not (outcome := outcome_of(episode, trial, question)):
            continue
        is_observed[row], feedback[row] = 1, outcome.feedback
        first, options = int(first_marks[row]), list(dict.fromkeys(trial.options(question)))
        for kind, marked in ((CHOSEN, outcome.chosen), (REVEALED, outcome.revealed), (KEPT, outcome.kept)):
            for option in marked:
                marks[kind, first + options.index(option)] = 1
