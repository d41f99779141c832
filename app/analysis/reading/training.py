"""Matching each tested word with the training that came before it."""

from bisect import bisect_right
from functools import cache
from pathlib import Path

import polars as pl

from ...episodes import Trial, objects_in, words_in
from ...errors import InputError
from ...orders import Order, order_statistics, read_order
from ...tables import Table, read_table
from ...wording import suggestion

MOST_ROUNDS = 100
COLUMNS = ("participant", "words", "objects")

Seen = list[tuple[Order, int]]
"""For each row of a table: its block's whole training, and how many of those trials came before it."""


def rounds(table: Table) -> pl.Series:
    return table.integers("round", high=MOST_ROUNDS, required=False).fill_null(1)


def from_order_files(table: Table, folder: Path | None) -> Seen:
    """Everyone in a condition saw `<condition>.txt`, once in each round."""
    if folder is None:
        raise InputError(
            f"{table.name} does not say what people were shown. Give --orders DIR, a folder with a "
            "<condition>.txt for each condition, or give a whole export, which has training.csv."
        )
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder of trial orders.")
    files = {file.stem.lower(): file for file in sorted(folder.iterdir()) if file.suffix.lower() == ".txt"}
    keys = list(zip(table.texts("condition").str.to_lowercase(), rounds(table), strict=True))
    seen: dict[tuple[str, int], tuple[Order, int]] = {}
    for row, (condition, times) in enumerate(keys):
        if condition not in files:
            table.fail(row, f"{folder} has no order '{condition}.txt'. {suggestion(condition, files)}")
        if (condition, times) not in seen:
            order = read_order(files[condition]) * times
            seen[condition, times] = order, len(order)
    if table.has("word_name", "age_of_exposure"):
        _check_own_orders(table, keys, {key: order for key, (order, _) in seen.items()})
    return [seen[key] for key in keys]


def _check_own_orders(
    table: Table, keys: list[tuple[str, int]], orders: dict[tuple[str, int], Order]
) -> None:
    """An exported table says when each word first came, which shows if these were the real orders."""
    pairs = {key: order_statistics(order) for key, order in orders.items()}
    ages = table.integers("age_of_exposure", required=False)
    for row, (key, word, age) in enumerate(zip(keys, table.integers("word"), ages, strict=True)):
        if age and word in pairs[key] and pairs[key][word].age_of_exposure != age:
            table.fail(
                row,
                f"this participant saw another trial order than {key[0]}.txt. Leave out --orders and give "
                "the whole export, whose training.csv has each person's own.",
            )


def from_training(table: Table, training: Table) -> Seen:
    """Each participant saw their own rows of `training`, replays and cut-off trials included."""
    block = "block" if table.has("block") and training.has("block") else "condition"
    words, objects = (_pair_lists(training, column) for column in ("words", "objects"))
    trials = list(map(cache(Trial), words, objects))
    shown = _in_order_seen(training, block)
    blocks = {
        (who, name): (tuple(trials[row] for row in rows), trial_rounds)
        for who, name, rows, trial_rounds in shown.group_by("participant", block).all().iter_rows()
    }
    seen = []
    for row, (who, name, round_) in enumerate(_places(table, block).iter_rows()):
        if (who, name) not in blocks:
            table.fail(row, f"{training.name} has no trials for participant {who} in {block} {name}.")
        order, trial_rounds = blocks[who, name]
        seen.append((order, bisect_right(trial_rounds, round_)))
    return seen


def _in_order_seen(training: Table, block: str) -> pl.DataFrame:
    """Each row's index and place, sorted as it was seen, however the file has been sorted since."""
    numbered = training.has("trial")
    times = {
        "page_load": training.integers("page_load", required=False),
        "trial": training.integers("trial", low=0, required=numbered),
        "onset": training.numbers("planned_onset_ms", required=False),
    }
    rows = _places(training, block).with_row_index().with_columns(**times)
    if numbered:
        # A replay has the number of its trial, but shows nothing that the trial did not.
        shown = rows.with_columns(
            objects=pl.Series(_pair_lists(training, "objects"), dtype=pl.List(pl.Int64))
        )
        distinct = shown.filter(pl.col("objects").list.len() > 0).unique(
            shown.columns[1:], maintain_order=True
        )
        if len(clashes := distinct.filter(~pl.struct(rows.columns[1:]).is_first_distinct())):
            training.fail(
                clashes["index"][0],
                f"participant {clashes['participant'][0]} has two different trials numbered "
                f"{clashes['trial'][0]}. Tell them apart with a `round` or `block` column.",
            )
    return rows.sort("round", *times, maintain_order=True).drop(*times)


def _places(table: Table, block: str) -> pl.DataFrame:
    return pl.DataFrame([table.texts("participant"), table.texts(block).str.to_lowercase(), rounds(table)])


def _pair_lists(table: Table, column: str) -> list[tuple[int, ...]]:
    """Each cell's numbers, sorted. A text that comes many times is parsed once."""
    texts = table.texts(column, required=False)
    firsts = table.where(texts.is_first_distinct())
    lists = firsts.integer_lists(column, required=False).to_list()
    parsed = {
        text: tuple(sorted(numbers or ()))
        for text, numbers in zip(firsts.texts(column, required=False), lists, strict=True)
    }
    return [parsed[text] for text in texts]


def question_columns(table: Table, seen: Seen, orders: dict[Order, int]) -> list[pl.Series]:
    """`word`, `choices`, `order` and `trials_seen`, checked. Each new order is numbered in `orders`."""
    words = table.integers("word")
    known: dict[int, tuple[int, set[int], tuple[int, ...]]] = {}
    offers: dict[tuple[int, ...], int] = {}
    order_of_row, offer_of_row = [], []
    listed = _pair_lists(table, "choices")
    for row, ((order, _), word, choices) in enumerate(zip(seen, words, listed, strict=True)):
        # By identity, since hashing a whole order for every response would be slow.
        if id(order) not in known:
            known[id(order)] = orders.setdefault(order, len(orders)), set(words_in(order)), objects_in(order)
        number, heard, objects = known[id(order)]
        if word not in heard:
            table.fail(row, f"word {word} is not in the training order.")
        if word not in (offered := choices or objects):
            table.fail(row, f"word {word}'s own object is not among those offered.")
        order_of_row.append(number)
        offer_of_row.append(offers.setdefault(offered, len(offers)))
    distinct = pl.Series("choices", [sorted(set(offered)) for offered in offers], pl.List(pl.Int64))
    return [
        words,
        distinct.gather(offer_of_row),
        pl.Series("order", order_of_row, pl.Int64),
        pl.Series("trials_seen", [trials for _, trials in seen], pl.Int64),
    ]


def read_questions(path: Path, order: Order) -> list[tuple[int, list[int]]]:
    """Test trials from a table with `word` and `choices`; an empty `choices` offers every object."""
    table = read_table(path, ["word", "choices"])
    if not table.frame.height:
        raise InputError(f"{path} has no test trials under its header.")
    words, choices, _, _ = question_columns(table, [(order, len(order))] * table.frame.height, {})
    return list(zip(words, choices.to_list(), strict=True))
