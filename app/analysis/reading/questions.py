"""What follows from an episode about each of its questions: its score, and what had gone before."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import polars as pl

from ...episodes import AgeGroup, Episode, Question, Trial
from ...episodes.history import EarlierQuestion, History, kind_of_guess
from ...tables import Table

_CHILDREN = ("children", "child", "kids", "kid")
_ADULTS = ("adults", "adult")
_LEAST_AGE_OF_ADULTS = 13
_ROWS_AT_ONCE = 5_000
_SCHEMA = {
    "episode": pl.Int64,
    "question": pl.Int64,
    "phase": pl.String,
    "correct": pl.Int64,
    "chance": pl.Float64,
    "encounter": pl.Int64,
    "lag": pl.Int64,
    "previous_correct": pl.Int64,
    "previous_guess": pl.String,
    "age_group": pl.String,
}


def question_columns(episodes: Sequence[Episode]) -> pl.DataFrame:
    """A row for every question of these episodes, in order."""
    rows = (row for position, episode in enumerate(episodes) for row in _rows(position, episode))
    parts = [pl.DataFrame(schema=_SCHEMA)]
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        parts.append(pl.DataFrame(list(zip(*some, strict=True)), _SCHEMA, orient="col"))
    return pl.concat(parts, rechunk=True)


def _rows(position: int, episode: Episode) -> Iterator[tuple[Any, ...]]:
    history, asked = History(), 0
    for number, trial in enumerate(episode.trials, 1):
        history.begin(trial, number)
        for question in trial.questions:
            correct, earlier = episode.is_correct(trial, question), history.previous(question)
            word = question.cue if question.over == "objects" else trial.words[-1]
            yield (
                position,
                asked,
                trial.phase,
                _as_digit(correct),
                episode.chance(trial, question),
                history.encounter(word),
                history.lag(word),
                earlier and _as_digit(earlier.correct),
                earlier and _guess(episode, earlier),
                episode.age_group,
            )
            history.record(question, correct)
            asked += 1


def _as_digit(correct: bool | None) -> int | None:
    return None if correct is None else int(correct)


def _guess(episode: Episode, earlier: EarlierQuestion) -> str | None:
    trial, question, correct = earlier
    if question.response is None:
        return None
    cell = question.format.write(question.response, episode.offer(trial, question))
    return kind_of_guess(correct, question.respond, cell)


def questions_of(
    rows: pl.DataFrame, episodes: Sequence[Episode]
) -> Iterable[tuple[Episode, Trial, Question]]:
    """The question that each row points to, with its trial and its episode."""
    asked = {position: list(episodes[position].questions()) for position in rows["episode"].unique()}
    places = rows.select("episode", "question").iter_rows()
    return ((episodes[position], *asked[position][number]) for position, number in places)


def age_groups(table: Table) -> list[AgeGroup]:
    """By the column `age_group` or, where that does not say, by `age_years`. Without either, adults."""
    named = table.texts("age_group", required=False).str.to_lowercase()
    years = table.texts("age_years", required=False).str.replace(",", ".").cast(pl.Float64, strict=False)
    is_young = (years < _LEAST_AGE_OF_ADULTS).fill_null(False) & ~named.is_in(_ADULTS).fill_null(False)
    is_child = named.is_in(_CHILDREN).fill_null(False) | is_young
    return ["children" if each else "adults" for each in is_child]
