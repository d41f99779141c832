"""Loading what a command calls DATA: an export, or anyone's single table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import polars as pl

from ...errors import InputError
from ...exclusion_rules import bet_exclusion, read_amount
from ...orders import Order
from ...tables import Table, read_table, tables_in
from . import training
from .exclusions import (
    Exclusions,
    LeftOut,
    Wanted,
    because,
    only_for_accuracy,
    reasons_by_participant,
    runs_in,
)
from .layouts import LAYOUTS, Headers, Reader, check_item_means, kind_of

_SIDES = ("target", "other")


@dataclass(frozen=True)
class Data:
    """The rows to analyse; a table that is absent, or has none left, is None.

    Columns not named here stay text, and `line` is each row's line in its file.
    - `responses`: `word`, `response`, `correct`, `round`, `choices` (sorted), `order` (a position in
      `orders`) and `trials_seen` (how much of that order came before the response).
    - `items`: `word`, `accuracy`, `choices`, `order` and `trials_seen`.
    - `bets`: both extensions and both bets.  `choices`: `chose_target`.
    - `low_scorers`: as `responses`, of those whose only reason for exclusion is their accuracy. A test
      against chance needs them.
    - `participants` and `training` are whole, with no row left out, and all text.
    """

    source: Path
    orders: tuple[Order, ...] = ()
    responses: pl.DataFrame | None = None
    items: pl.DataFrame | None = None
    bets: pl.DataFrame | None = None
    choices: pl.DataFrame | None = None
    participants: Table | None = None
    training: Table | None = None
    left_out: tuple[LeftOut, ...] = ()
    low_scorers: pl.DataFrame | None = None

    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        return {kind: rows for kind in LAYOUTS if (rows := getattr(self, kind)) is not None}


def load_data(
    path: Path,
    orders: Path | None = None,
    version: str | None = None,
    pool_designs: bool = False,
    mode: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Data:
    """`version`, `pool_designs` and `mode` say which of an export's runs are `Wanted`.

    `columns` gives the file's own header for any of daxlab's columns, as in {"participant": "Subject"}.
    """
    readers, headers = tables_in(path), Headers(columns or {})
    tables = _tables(path, readers, headers)
    if not readers and path.stem.lower() in LAYOUTS:
        readers = tables_in(path.parent)  # One table of an export still has the export's training and people.
    participants, shown = (
        headers.read(readers[name], layout) if name in readers else None
        for name, layout in (("participants", ["participant"]), ("training", training.COLUMNS))
    )
    headers.check_all_found(path)
    participants = _runs(participants, tables)
    if version is not None and not (participants and participants.has("design", "version")):
        raise InputError(f"{path} does not record versions; only an export's participants.csv does.")
    exclusions = Exclusions(
        reasons_by_participant(participants, Wanted(version, pool_designs, mode)) if participants else {}
    )
    numbered: dict[Order, int] = {}

    def questions(table: Table) -> list[pl.Series]:
        own = table.has("participant")
        seen = (
            training.from_training(table, shown)
            if shown and own
            else training.from_order_files(table, orders)
        )
        return training.question_columns(table, seen, numbered)

    def typed(kind: str, table: Table) -> pl.DataFrame | None:
        if not table.frame.height:
            return None
        return table.frame.with_columns(*_columns(kind, table, questions), _conditions(table), table.lines)

    frames = {}
    for kind, whole in tables.items():
        reasons = exclusions.reasons(whole)
        table = exclusions.drop(kind, whole, reasons)
        if kind == "items":
            check_item_means(table)
        frames[kind] = typed(kind, exclusions.drop(kind, table, _unusable(kind, table)))
        if kind == "responses":
            low = whole.where(only_for_accuracy(reasons))
            frames["low_scorers"] = typed(kind, low.where(_unusable(kind, low).is_null()))
    return Data(
        path,
        tuple(numbered),
        **frames,
        participants=participants,
        training=shown,
        left_out=tuple(exclusions.left_out),
    )


def _tables(path: Path, readers: dict[str, Reader], headers: Headers) -> dict[str, Table]:
    if path.suffix.lower() == ".toml":
        raise InputError(
            f"{path} is a study, not its data. Write those with: daxlab export {path} --out data"
        )
    is_workbook = path.suffix.lower() == ".xlsx"
    if readers.keys() & LAYOUTS.keys() and (not is_workbook or readers.keys() & {"participants", "training"}):
        return {kind: headers.read(readers[kind], LAYOUTS[kind]) for kind in LAYOUTS if kind in readers}
    if path.is_dir() or (readers and not is_workbook):
        names = ", ".join(f"{kind}.csv" for kind in LAYOUTS)
        raise InputError(f"{path} holds none of {names}. Give an export, or the path of one table.")
    table = headers.read(partial(read_table, path), *LAYOUTS.values())
    return {kind_of(table): table}


def _runs(participants: Table | None, tables: dict[str, Table]) -> Table | None:
    """A participants.csv that lacks some of the tables' runs belongs to another export."""
    own = runs_in(tables.values())
    if participants and (not own or set(own.texts("participant")) <= set(participants.texts("participant"))):
        return participants
    return own


def _conditions(table: Table) -> pl.Series:
    """Spellings that differ only in letter case become the first of them."""
    condition = pl.col("condition")
    return (
        table.texts("condition")
        .to_frame()
        .select(condition.first().over(condition.str.to_lowercase()))
        .to_series()
    )


def _bets(table: Table) -> list[pl.Series]:
    """Read as the betting block reads what people type."""
    columns = [table.values(f"bet_{side}", required=False).fill_null("") for side in _SIDES]
    return [pl.Series(typed.name, list(map(cache(read_amount), typed)), pl.Float64) for typed in columns]


def _unusable(kind: str, table: Table) -> pl.Series:
    if kind == "bets":
        bets = pl.DataFrame(_bets(table)).rows()
        counts = pl.DataFrame([table.numbers(f"count_{side}", required=False) for side in _SIDES]).rows()
        extensions = pl.DataFrame([table.integers(f"{side}_extension") for side in _SIDES]).rows()
        asked = table.has("count_target", "count_other")
        reasons = [
            bet_exclusion(bet, counted if asked else None, true_counts) or None
            for bet, counted, true_counts in zip(bets, counts, extensions, strict=True)
        ]
        return pl.Series(reasons, dtype=pl.String)
    if kind == "choices":
        return because(table.flags("chose_target", required=False).is_null(), "no answer")
    answers = (
        table.integers("response", required=False)
        if kind == "responses"
        else table.numbers("accuracy", 0, 1, required=False)
    )
    return because(answers.is_null(), "no answer")


def _columns(kind: str, table: Table, questions: Callable[[Table], list[pl.Series]]) -> list[pl.Series]:
    if kind == "items":
        return [*questions(table), table.numbers("accuracy", 0, 1)]
    people = table.texts("participant")
    if kind == "bets":
        extensions = [table.integers(f"{side}_extension") for side in _SIDES]
        return [people, *extensions, *_bets(table)]
    if kind == "choices":
        return [
            people,
            table.texts("trial_type").str.to_lowercase(),
            table.flags("chose_target").cast(pl.Int64),
        ]
    word, choices, *order = questions(table)
    response = table.integers("response")
    offered = pl.select(pl.lit(choices).list.contains(pl.lit(response))).to_series()
    if not offered.all():
        row = (~offered).arg_true()[0]
        table.fail(
            row,
            f"response {response[row]} was not offered; the choices were {' '.join(map(str, choices[row]))}.",
        )
    correct = (response == word).cast(pl.Int64).alias("correct")
    _check_scoring(table, correct)
    return [people, word, choices, *order, response, correct, training.rounds(table)]


def _check_scoring(table: Table, correct: pl.Series) -> None:
    """A table's own scoring shows if its responses are something else, such as places on the screen."""
    for column in ("correct", "accuracy"):
        given = table.texts(column, required=False)
        # A column with other values, such as a person's mean, is no scoring of rows.
        if given.drop_nulls().is_in(["0", "1"]).all() and (differs := given != correct.cast(pl.String)).any():
            row = differs.arg_true()[0]
            table.fail(
                row,
                f"{column} is {given[row]}, but the word is {table.frame['word'][row]} and the response "
                f"{table.frame['response'][row]}. Both must be pair numbers, so that word n names object n.",
            )
