"""The earlier form of `SimulatedParticipant`, until every kind of block has moved to that."""

from collections.abc import Sequence

from ...episodes import Episode, Question, Trial
from ...orders import Order
from .participant import SimulatedParticipant


class Mind(SimulatedParticipant):
    _seen: Order = ()
    _trials: tuple[Trial, ...] = ()

    def choose(self, seen: Order, questions: Sequence[tuple[int, Sequence[int]]]) -> list[int]:
        if not (len(seen) > len(self._seen) > 0 and seen[: len(self._seen)] == self._seen):
            self.begin_episode()
            self._seen = self._trials = ()
        tests = [Trial((word,), tuple(offered), "test", (Question(word),)) for word, offered in questions]
        self._trials = self.complete(Episode((*self._trials, *seen[len(self._seen) :], *tests))).trials
        self._seen = seen
        return [trial.questions[0].response[0] for trial in self._trials[len(self._trials) - len(tests) :]]  # type: ignore[index]
