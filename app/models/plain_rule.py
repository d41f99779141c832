"""A rule in ordinary NumPy: the easy way to write a learner of one's own."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from .learner import Floats
from .schedule import Schedule


@dataclass(frozen=True)
class PlainRule:
    """`learn(strength, words, objects, *params)` changes the word-by-object matrix in place, once a trial.

    The matrix starts at zero; `words` and `objects` are the present rows and columns. At test the learner
    picks in proportion to strength. A `simulated` rule also gets a NumPy generator, as the keyword `random`.
    """

    learn: Callable[..., None]
    simulated: bool = False
    cost = 500

    def probabilities(self, schedule: Schedule, values: Floats, people: int, seed: int) -> Floats:
        people = people if self.simulated else 1
        sums = np.zeros((len(values), len(schedule.scored)))
        for row, params in zip(sums, values.tolist(), strict=True):
            chance = {"random": np.random.default_rng(seed)} if self.simulated else {}
            for _ in range(people):
                self._add_person(schedule, params, chance, row)
        return sums / people

    def _add_person(
        self, schedule: Schedule, params: list[float], chance: dict[str, np.random.Generator], sums: Floats
    ) -> None:
        members = schedule.members.astype(np.intp)
        for words, objects, first_trial, first_question, end in schedule.lessons.tolist():
            strength, seen = np.zeros((words, objects)), 0
            for after, word, offer_from, offer_to, first, last in schedule.questions[
                first_question:end
            ].tolist():
                for a, b, c, d, _, _ in schedule.trials[first_trial + seen : first_trial + after].tolist():
                    if a < b and c < d:
                        self._learn(strength, members[a:b], members[c:d], *params, **chance)
                seen = after
                weights = strength[word, members[offer_from:offer_to]]
                total = weights.sum()
                if not (weights.min() >= 0 and total < np.inf):
                    raise InputError(
                        f"{self.learn.__code__.co_filename}: with parameters {params}, a strength is "
                        "negative or not finite. Narrow the bounds, or clip the strengths."
                    )
                sums[first:last] += (
                    weights[schedule.scored[first:last]] / total if total else 1 / len(weights)
                )

    def _learn(self, *arguments: object, **chance: object) -> None:
        try:
            self.learn(*arguments, **chance)
        except Exception as error:
            raise own_code_error(self.learn.__code__.co_filename, error) from error


def own_code_error(file: str, error: Exception) -> InputError:
    """A failure in a researcher's learner, with the last line of theirs that ran."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
    return InputError(f"{file}{f', line {line}' if line else ''}: {type(error).__name__}: {error}")
