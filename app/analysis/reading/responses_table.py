"""Tests of numbered pairs, in which word n names object n: a row per response, or per item mean."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import polars as pl

from ...episodes import Episode, Question, Trial, objects_in, words_in
from ...errors import InputError
from ...orders import Order
from ...tables import Table, read_table
from .layouts import conditions, with_blocks
from .questions import age_groups, question_columns
from .training_table import Training, pair_lists, rounds


def read_responses(table: Table, training: Training) -> tuple[list[Episode], pl.DataFrame]:
    """An episode for each block of each participant, and the table's rows in the order of their questions."""
    table = with_blocks(table)
    episodes, rows = _read_tests(table, training, ["participant", "block"], table.integers("response"))
    _check_scoring(table, rows)
    return episodes, rows


def read_item_means(table: Table, training: Training) -> tuple[list[Episode], pl.DataFrame]:
    """An episode for each condition, with an unanswered question for each row."""
    accuracies = pl.DataFrame([table.lines, table.numbers("accuracy", 0, 1)])
    episodes, rows = _read_tests(table, training, [], None)
    return episodes, rows.drop("accuracy").join(accuracies, "line", maintain_order="left")


def _read_tests(
    table: Table, training: Training, keys: Sequence[str], responses: pl.Series | None
) -> tuple[list[Episode], pl.DataFrame]:
    rows = table.frame.with_columns(conditions(table), table.integers("word"), rounds(table), table.lines)
    if responses is not None:
        rows = rows.with_columns(responses)
    words, listed, of_round = rows["word"].to_list(), pair_lists(table, "choices"), rows["round"].to_list()
    chosen = [None] * len(words) if responses is None else responses.to_list()
    place = table.texts("trial", required=False).cast(pl.Float64, strict=False)
    in_order = pl.col("row").sort_by("round", "place", maintain_order=True)
    blocks = rows.select(*keys, "condition", "round", place=place, row=pl.int_range(pl.len()))
    groups = age_groups(table)
    test_trial, vocabulary = cache(_test_trial), cache(_vocabulary)
    episodes, asked_rows = [], []
    for own in blocks.group_by(*keys, "condition", maintain_order=True).agg(in_order)["row"].to_list():
        by_round = tuple(training(own[0], of_round[own[-1]]))
        heard, objects = vocabulary(by_round)
        tests: list[list[Trial]] = [[] for _ in by_round]
        for row in own:
            offered = listed[row] or objects
            _check_test(table, row, words[row], chosen[row], heard, offered)
            tests[of_round[row] - 1].append(test_trial(words[row], offered, chosen[row]))
        trials = chain.from_iterable(chain.from_iterable(zip(by_round, tests, strict=True)))
        episodes.append(Episode(tuple(trials), age_group=groups[own[0]]))
        asked_rows += own
    offers: dict[tuple[int, ...], int] = {}
    asked = [
        offers.setdefault(trial.objects, len(offers)) for each in episodes for trial, _ in each.questions()
    ]
    choices = pl.Series("choices", [list(offer) for offer in offers], pl.List(pl.Int64)).gather(asked)
    worked_out = question_columns(episodes)
    if table.has("age_group"):
        worked_out = worked_out.drop("age_group")
    if asked_rows != list(range(rows.height)):  # An export is in order already, and a copy is large.
        rows = rows[asked_rows]
    return episodes, rows.with_columns(choices, *worked_out)


def _vocabulary(by_round: Sequence[Order]) -> tuple[set[int], tuple[int, ...]]:
    return set(words_in(chain(*by_round))), objects_in(chain(*by_round))


def _test_trial(word: int, offered: tuple[int, ...], chosen: int | None) -> Trial:
    question = Question(word, response=None if chosen is None else (chosen,))
    return Trial((word,), tuple(dict.fromkeys(offered)), "test", (question,))


def _check_test(
    table: Table, row: int, word: int, chosen: int | None, heard: set[int], offered: Sequence[int]
) -> None:
    if word not in heard:
        table.fail(row, f"word {word} is not in the training order.")
    if word not in offered:
        table.fail(row, f"word {word}'s own object is not among those offered.")
    if chosen is not None and chosen not in offered:
        choices = " ".join(map(str, offered))
        table.fail(row, f"response {chosen} was not offered; the choices were {choices}.")


def _check_scoring(table: Table, rows: pl.DataFrame) -> None:
    """A table's own scoring shows if its responses are something else, such as places on the screen."""
    correct = rows["correct"].gather(rows["line"].arg_sort()).cast(pl.String)
    for column in ("correct", "accuracy"):
        given = table.texts(column, required=False)
        # A column with other values, such as a person's mean, is no scoring of rows.
        if given.drop_nulls().is_in(["0", "1"]).all() and (differs := given != correct).any():
            row = differs.arg_true()[0]
            table.fail(
                row,
                f"{column} is {given[row]}, but the word is {table.frame['word'][row]} and the response "
                f"{table.frame['response'][row]}. Both must be pair numbers, so that word n names object n.",
            )


def read_questions(path: Path, order: Order) -> list[tuple[int, list[int]]]:
    """Test trials from a table with `word` and `choices`; an empty `choices` offers every object."""
    table = read_table(path, ["word", "choices"])
    if not table.frame.height:
        raise InputError(f"{path} has no test trials under its header.")
    heard, objects = _vocabulary([order])
    questions = []
    for row, (word, listed) in enumerate(
        zip(table.integers("word"), pair_lists(table, "choices"), strict=True)
    ):
        _check_test(table, row, word, None, heard, listed or objects)
        questions.append((word, sorted(set(listed or objects))))
    return questions
