"""People's episodes, and which of the responses in them are to be scored."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import polars as pl

from ...episodes import Episode, Question, Trial
from ...memory import collector_paused
from ...models import PackedEpisodes, pack
from ..reading.data import Data
from .loss import Flags

_PLACE = ("participant", "episode", "question")

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Sample:
    """`rows` has a row for each response: its `participant`, `episode` and `question`, in that order.

    `episode` is a position in `episodes`, and `question` one in that episode's `questions()`. Any other
    columns, such as `condition` and `fold`, come along. A response without a row is still history.
    """

    episodes: Sequence[Episode]
    rows: pl.DataFrame
    _remembered: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, participants: Sequence[Sequence[Episode]]) -> "Sample":
        """From each participant's episodes, in the order in which they met them.

        >>> test = Trial((1,), (1, 2), "test", (Question(cue=1, response=(2,)),))
        >>> Sample.of([[Episode((Trial((1, 2), (1, 2)), test))]]).rows.rows()
        [('1', 0, 0)]
        """
        digits = len(str(len(participants)))
        owned = [(f"{number:0{digits}}", each) for number, own in enumerate(participants, 1) for each in own]
        places = [
            (participant, position, number)
            for position, (participant, episode) in enumerate(owned)
            for number, (_, question) in enumerate(episode.questions())
            if question.response is not None
        ]
        schema = {"participant": pl.String, "episode": pl.Int64, "question": pl.Int64}
        return cls([episode for _, episode in owned], pl.DataFrame(places, schema, orient="row"))

    @classmethod
    def from_data(cls, data: Data) -> "Sample":
        """Every response to a word in some loaded data."""
        assert data.responses is not None
        return cls(data.episodes, data.responses.sort(_PLACE))

    def where(self, keep: pl.Expr | Flags) -> "Sample":
        """With only some of its rows."""
        return Sample(self.episodes, self.rows.filter(keep))

    def questions(self) -> Iterator[tuple[Episode, Trial, Question]]:
        """Each row's question, with its trial and its episode."""
        for position, numbers in self._questions_by_episode():
            episode = self.episodes[position]
            asked = list(episode.questions())
            for number in numbers:
                yield episode, *asked[number]

    def _questions_by_episode(self) -> list[tuple[int, list[int]]]:
        return self.rows.group_by("episode", maintain_order=True).agg("question").rows()

    def pack(self, wanted: Sequence[tuple[int, ...]], given_responses: bool) -> PackedEpisodes:
        """The episodes, for a learner to predict the `wanted` options of each row."""
        remaining, episodes, of_every_question = iter(wanted), [], []
        for position, numbers in self._questions_by_episode():
            episodes.append(self.episodes[position])
            of_rows = dict(zip(numbers, remaining, strict=False))
            count = sum(len(trial.questions) for trial in episodes[-1].trials)
            of_every_question += [of_rows.get(number, ()) for number in range(count)]
        return pack(episodes, of_every_question, given_responses)

    def remembered(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """For arrays that take a while to make, and serve every learner."""
        if key not in self._remembered:
            with collector_paused():
                self._remembered[key] = work_out()
        result: T = self._remembered[key]
        return result

    @cached_property
    def scorable(self) -> "Sample":
        """Without the responses that have no likelihood, such as "don't know"."""
        has_likelihood = [
            question.response is not None
            and question.format.scored(question.response, trial.options(question)) is not None
            for _, trial, question in self.questions()
        ]
        return self if all(has_likelihood) else self.where(np.array(has_likelihood, bool))

    @cached_property
    def right_or_wrong(self) -> "Sample":
        """The responses for which being right is picking a right option, with `correct` and `chance`.

        That leaves out a question with no right answer, and one that needs several options to be right.
        """
        outcomes = []
        for episode, trial, question in self.scorable.questions():
            offer = episode.offer(trial, question)
            chance = len(offer.right_options) / len(offer.options)
            counts = chance and question.format.is_right_as_a_pick(offer)
            outcomes.append(
                (int(question.format.is_correct(question.response, offer)) if counts else None, chance)
            )
        columns = pl.DataFrame(outcomes, {"correct": pl.Int64, "chance": pl.Float64}, orient="row")
        return Sample(self.episodes, self.scorable.rows.with_columns(columns).drop_nulls("correct"))

    @cached_property
    def responds_in_training(self) -> bool:
        """Whether anyone did more than watch before they were tested."""
        episodes = (self.episodes[position] for position in self.rows["episode"].unique())
        training = (trial for episode in episodes for trial in episode.trials if trial.phase == "training")
        return any(question.response is not None for trial in training for question in trial.questions)
