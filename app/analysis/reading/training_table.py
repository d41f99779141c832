"""The training that came before a table's tests: from order files, or from `training.csv`."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

import polars as pl

from ...episodes import Trial
from ...errors import InputError
from ...orders import Order, order_statistics, read_order
from ...tables import Table
from ...wording import suggestion

MOST_ROUNDS = 100
_LISTS_AT_ONCE = 10_000
COLUMNS = ("participant", "words", "objects")
ALL_COLUMNS = (*COLUMNS, "block", "condition", "round", "trial", "page_load", "planned_onset_ms")

Training = Callable[[int, int], Sequence[Order]]
"""Given a row of the tests and the last round that its block tested, the trials of each of its rounds."""


def rounds(table: Table) -> pl.Series:
    return table.integers("round", high=MOST_ROUNDS, required=False).fill_null(1)


def from_order_files(table: Table, folder: Path | None) -> Training:
    """Everyone in a condition saw `<condition>.txt`, once in each round."""
    if folder is None:
        raise InputError(
            f"{table.name} does not say what people were shown. Give --orders DIR, a folder with a "
            "<condition>.txt for each condition, or give a whole export, which has training.csv."
        )
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder of trial orders.")
    files = {file.stem.lower(): file for file in sorted(folder.iterdir()) if file.suffix.lower() == ".txt"}
    conditions = table.texts("condition").str.to_lowercase()
    orders = {}
    for row in conditions.is_first_distinct().arg_true():
        if (condition := conditions[row]) not in files:
            table.fail(row, f"{folder} has no order '{condition}.txt'. {suggestion(condition, files)}")
        orders[condition] = read_order(files[condition])
    if table.has("word_name", "age_of_exposure"):
        _check_own_orders(table, conditions, orders)
    return lambda row, last_round: [orders[conditions[row]]] * last_round


def _check_own_orders(table: Table, conditions: pl.Series, orders: dict[str, Order]) -> None:
    """An exported table says when each word first came, which shows if these were the real orders."""
    pairs = {condition: order_statistics(order) for condition, order in orders.items()}
    ages = table.integers("age_of_exposure", required=False)
    for row, (condition, word, age) in enumerate(zip(conditions, table.integers("word"), ages, strict=True)):
        if age and word in pairs[condition] and pairs[condition][word].age_of_exposure != age:
            table.fail(
                row,
                f"this participant saw another trial order than {condition}.txt. Leave out --orders and give "
                "the whole export, whose training.csv has each person's own.",
            )


def from_training(table: Table, training: Table) -> Training:
    """Each participant saw their own rows of `training`, replays and cut-off trials included."""
    block = "block" if table.has("block") and training.has("block") else "condition"
    objects = pair_lists(training, "objects")
    trials = list(map(cache(Trial), pair_lists(training, "words"), objects))
    shown = _in_order_seen(training, block, objects).group_by("participant", block).all()
    blocks = {(who, name): (rows, trial_rounds) for who, name, rows, trial_rounds in shown.iter_rows()}
    places, file = _places(table, block), training.name

    def of_block(row: int, last_round: int) -> list[Order]:
        who, name, _ = places.row(row)
        if (who, name) not in blocks:
            table.fail(row, f"{file} has no trials for participant {who} in {block} {name}.")
        rows, trial_rounds = blocks[who, name]
        by_round: list[Order] = [()] * max(last_round, trial_rounds[-1])
        for number, members in groupby(zip(trial_rounds, rows, strict=True), lambda member: member[0]):
            by_round[number - 1] = tuple(trials[index] for _, index in members)
        return by_round

    return of_block


def _in_order_seen(training: Table, block: str, objects: Sequence[tuple[int, ...]]) -> pl.DataFrame:
    """Each row's index and place, sorted as it was seen, however the file has been sorted since."""
    numbered = training.has("trial")
    times = {
        "page_load": training.integers("page_load", required=False),
        "trial": training.integers("trial", low=0, required=numbered),
        "onset": training.numbers("planned_onset_ms", required=False),
    }
    rows = _places(training, block).with_row_index().with_columns(**times)
    if numbered and rows.drop("index").is_duplicated().any():
        # A replay has the number of its trial, but shows nothing that the trial did not.
        numbers: dict[tuple[int, ...], int] = {(): 0}
        shown = rows.with_columns(
            objects=pl.Series([numbers.setdefault(each, len(numbers)) for each in objects])
        )
        distinct = shown.filter(pl.col("objects") > 0).unique(shown.columns[1:], maintain_order=True)
        if len(clashes := distinct.filter(~pl.struct(rows.columns[1:]).is_first_distinct())):
            training.fail(
                clashes["index"][0],
                f"participant {clashes['participant'][0]} has two different trials numbered "
                f"{clashes['trial'][0]}. Tell them apart with a `round` or `block` column.",
            )
    return rows.sort("round", *times, maintain_order=True).drop(*times)


def _places(table: Table, block: str) -> pl.DataFrame:
    return pl.DataFrame([table.texts("participant"), table.texts(block).str.to_lowercase(), rounds(table)])


def pair_lists(table: Table, column: str) -> list[tuple[int, ...]]:
    """Each cell's numbers, sorted. A text that comes many times is parsed once, and equal lists are one."""
    texts = table.texts(column, required=False)
    firsts = Table(table.name, texts.to_frame(), table.lines).where(texts.is_first_distinct())
    known: dict[tuple[int, ...], tuple[int, ...]] = {}
    parsed: list[tuple[int, ...]] = []
    for first in range(0, firsts.frame.height, _LISTS_AT_ONCE):
        some = slice(first, first + _LISTS_AT_ONCE)
        lists = Table(table.name, firsts.frame[some], firsts.lines[some]).integer_lists(
            column, required=False
        )
        # Polars' own sort of so many short lists takes ten times as long.
        tuples = [tuple(sorted(numbers or ())) for numbers in lists.to_list()]
        parsed += map(known.setdefault, tuples, tuples)
    distinct = firsts.frame[column].fill_null("")
    places = texts.fill_null("").replace_strict(distinct, range(len(parsed)), return_dtype=pl.UInt32)
    return [parsed[place] for place in places.to_list()]
