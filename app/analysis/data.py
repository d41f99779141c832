"""Loading what a command calls DATA: an export, or anyone's single table."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ..errors import InputError
from ..orders import Order
from ..tables import Table, read_table, tables_in
from . import training
from .exclusions import Exclusions, LeftOut, Wanted, because, reasons_by_participant

LAYOUTS = {
    "responses": ("participant", "condition", "word", "response"),
    "items": ("condition", "word", "accuracy"),
    "bets": ("participant", "condition", "target_extension", "other_extension", "bet_target", "bet_other"),
    "choices": ("participant", "condition", "trial_type", "chose_target"),
}


@dataclass(frozen=True)
class Data:
    """The rows to analyse; a table that is absent, or has none left, is None.

    Columns not named here stay text, and `line` is each row's line in its file.
    - `responses`: `word`, `response`, `correct`, `round`, `choices` (sorted), `order` (a position in
      `orders`) and `trials_seen` (how much of that order came before the response).
    - `items`: `word`, `accuracy`, `choices`, `order` and `trials_seen`.
    - `bets`: both extensions and both bets.  `choices`: `chose_target`.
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

    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        return {kind: rows for kind in LAYOUTS if (rows := getattr(self, kind)) is not None}


def load_data(
    path: Path,
    orders: Path | None = None,
    version: str | None = None,
    pool_designs: bool = False,
    mode: str | None = None,
) -> Data:
    """The last three say which of an export's runs are `Wanted`."""
    readers = tables_in(path)
    tables = _tables(path, readers)
    if not readers and path.stem.lower() in LAYOUTS:
        readers = tables_in(path.parent)  # One table of an export still has the export's training and people.
    participants = readers["participants"](["participant"]) if "participants" in readers else None
    shown = readers["training"](["participant", "words", "objects"]) if "training" in readers else None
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

    frames = {}
    for kind, whole in tables.items():
        table = exclusions.sift(kind, whole)
        table = exclusions.drop(kind, table, _unusable(kind, table))
        if table.frame.height:
            columns = _columns(kind, table, questions)
            frames[kind] = table.frame.with_columns(*columns, _conditions(table), table.lines)
    return Data(
        path,
        tuple(numbered),
        **frames,
        participants=participants,
        training=shown,
        left_out=tuple(exclusions.left_out),
    )


def _tables(path: Path, readers: dict[str, Callable[..., Table]]) -> dict[str, Table]:
    if path.suffix.lower() == ".toml":
        raise InputError(
            f"{path} is a study, not its data. Write those with: daxlab export {path} --out data"
        )
    is_workbook = path.suffix.lower() == ".xlsx"
    if readers.keys() & LAYOUTS.keys() and (not is_workbook or readers.keys() & {"participants", "training"}):
        return {kind: readers[kind](layout) for kind, layout in LAYOUTS.items() if kind in readers}
    if path.is_dir() or (readers and not is_workbook):
        names = ", ".join(f"{kind}.csv" for kind in LAYOUTS)
        raise InputError(f"{path} holds none of {names}. Give an export, or the path of one table.")
    table = read_table(path, *LAYOUTS.values())
    return {next(kind for kind, layout in LAYOUTS.items() if table.has(*layout)): table}


def _conditions(table: Table) -> pl.Series:
    """Spellings that differ only in letter case become the first of them."""
    condition = pl.col("condition")
    return (
        table.texts("condition")
        .to_frame()
        .select(condition.first().over(condition.str.to_lowercase()))
        .to_series()
    )


def _bet(table: Table, column: str) -> pl.Series:
    return table.numbers(column, required=False).fill_null(0)


def _unusable(kind: str, table: Table) -> pl.Series:
    if kind == "bets":
        target, other = _bet(table, "bet_target"), _bet(table, "bet_other")
        wrong_sum = ((target + other - 100).abs() > 0.02) | (target < 0) | (other < 0)
        reasons = because(wrong_sum, "the bets do not sum to 100")
        for side in ("target", "other") if table.has("count_target", "count_other") else ():
            counted = table.numbers(f"count_{side}", required=False)
            miscounted = counted.ne_missing(table.integers(f"{side}_extension"))
            reasons = reasons.fill_null(because(miscounted, "a count is wrong or blank"))
        return reasons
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
        extensions = [table.integers(f"{side}_extension") for side in ("target", "other")]
        return [people, *extensions, _bet(table, "bet_target"), _bet(table, "bet_other")]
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
    return [people, word, choices, *order, response, correct, training.rounds(table)]
