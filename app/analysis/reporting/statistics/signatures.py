"""The patterns in people's choices on which theories of word learning disagree.

They are worked out from the episodes, so they need no tags. A learner that keeps one guess for a word is at
chance after a wrong guess and on a switch trial. One that keeps many associations is above chance on both.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from ....episodes import Episode, Question, Trial
from ....episodes.history import History

SAME, SWITCH, NEW_WORD = "same", "switch", "new word"


class Repeat(NamedTuple):
    """A question on which some of the options, but not all, have come before."""

    episode: int
    question: int
    repeat: str
    """`same` if the last choice for this cue is offered again; else `switch` if options that were passed over
    then are; or `new word` if the word is heard for the first time, beside objects that have been seen."""
    repeated: list[bool]
    """Which of the options those are, in the order shown."""
    chose_repeated: bool


def with_repeats(rows: pl.DataFrame, episodes: Sequence[Episode]) -> pl.DataFrame:
    """The rows that are a `Repeat` with one option chosen. `score` is whether that was a repeated one."""
    found = [each for position in rows["episode"].unique() for each in _repeats(position, episodes[position])]
    types = (pl.Int64, pl.Int64, pl.String, pl.List(pl.Boolean), pl.Float64)
    columns = list(zip(*found, strict=True)) or None
    repeats = pl.DataFrame(columns, dict(zip(Repeat._fields, types, strict=True)), orient="col", strict=False)
    joined = rows.drop("repeat", "repeated", strict=False).join(
        repeats, ["episode", "question"], maintain_order="left"
    )
    return joined.with_columns(score="chose_repeated", chance=pl.col("repeated").list.mean())


def _repeats(position: int, episode: Episode) -> Iterator[Repeat]:
    history, number = History(), 0
    seen: set[int] = set()
    for count, trial in enumerate(episode.trials, 1):
        history.begin(trial, count)
        for question in trial.questions:
            options = trial.options(question)
            kind, earlier = _earlier_options(history, trial, question, seen)
            repeated = [option in earlier for option in options] if earlier else []
            if any(repeated) and not all(repeated) and question.response is not None:
                chosen = question.format.chosen(question.response, options)
                if len(chosen) == 1:
                    yield Repeat(position, number, kind, repeated, chosen[0] in earlier)
            history.record(question, None)
            number += 1
        seen.update(trial.objects)


def _earlier_options(
    history: History, trial: Trial, question: Question, seen: set[int]
) -> tuple[str, set[int]]:
    if last := history.previous(question):
        if not set(last.chosen).isdisjoint(trial.options(question)):
            return SAME, set(last.chosen)
        return SWITCH, set(last.trial.options(last.question)) if last.chosen else set()
    is_new = question.over == "objects" and history.encounter(question.cue) == 1
    return NEW_WORD, seen if is_new else set()


def with_lag_bins(rows: pl.DataFrame) -> pl.DataFrame:
    """Those with a lag. `most_lag` is the next power of two, and `lags` names the bin, as in "5-8"."""
    most = (2 ** pl.col("lag").log(2).round(9).ceil()).cast(pl.Int64)
    low, high = pl.col("lag").min().over("most_lag"), pl.col("lag").max().over("most_lag")
    name = pl.when(low == high).then(low.cast(pl.String)).otherwise(pl.format("{}\N{EN DASH}{}", low, high))
    return rows.filter(pl.col("lag") > 0).with_columns(most_lag=most).with_columns(lags=name)
