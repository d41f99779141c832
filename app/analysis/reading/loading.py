"""Loading what a command calls DATA: exports, or anyone's single tables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from ...episodes import Episode
from ...errors import InputError
from ...memory import collector_paused
from ...planned import Selection
from ...tables import Table, column_name, read_table, tables_in
from ...wording import some_of, suggestion
from . import training_table
from .data import Data, as_one
from .exclusions import Exclusions, Wanted, because, only_for_accuracy, reasons_by_participant, runs_in
from .layouts import LAYOUTS, Headers, Reader, check_item_means, is_own, kind_of, own_columns, with_blocks
from .responses_table import read_item_means, read_responses
from .selecting import matching, selection_of
from .speaker_tables import read_bets, read_choices, unusable_bets
from .trials_table import asks, check_spellings, read_trials

_NO_ANSWER = "no answer"


@collector_paused()
def load_data(
    paths: Path | Sequence[Path],
    orders: Path | None = None,
    *,
    version: str | None = None,
    pool_designs: bool = False,
    mode: str | None = None,
    columns: Mapping[str, str] | None = None,
    where: Mapping[str, Any] | None = None,
) -> Data:
    """Exports or tables, as one.

    Args:
        paths: each an export in any format, or one table.
        orders: a folder with `<condition>.txt`, for tests that do not come with their training.
        version, pool_designs, mode: which of an export's runs are `Wanted`.
        columns: the file's own header for any of daxlab's columns, as in {"participant": "Subject"}.
        where: the value, or list of values, that a row needs in each column. Other responses stay in the
            episodes, as history.

    >>> load_data([Path("ours"), Path("theirs.csv")]).responses  # doctest: +SKIP
    """
    paths = [paths] if isinstance(paths, Path) else list(paths)
    if not paths:
        raise InputError("Give an export or a table to load.")
    resolved = [path.resolve() for path in paths]
    if twice := [path for path, real in zip(paths, resolved, strict=True) if resolved.count(real) > 1]:
        raise InputError(f"{twice[-1]} is given twice, which would count its participants twice.")
    headers, wanted = Headers(columns or {}), Wanted(version, pool_designs, mode)
    sources = [_Source(path, orders, headers) for path in paths]
    headers.check_all_found(paths[0])
    data = as_one([source.read(wanted) for source in sources])
    return _narrowed(data, selection_of(where)) if where else data


class _Source:
    """One export or lone table, with its tables found."""

    def __init__(self, path: Path, orders: Path | None, headers: Headers) -> None:
        self.path, self.orders, self.readers = path, orders, tables_in(path)
        self.tables = _tables(path, self.readers, headers, has_orders=orders is not None)
        if not self.readers and path.stem.lower() in LAYOUTS:
            # One table of an export still has the export's training and participants.
            self.readers = tables_in(path.parent)
        self.headers, reader = headers, self.readers.get("participants")
        participants = headers.read(reader, ["participant"]) if reader else None
        self.training = self._read_training(training_table.ALL_COLUMNS)
        self.participants = _runs(participants, self.tables)
        self.is_export = participants is not None and self.participants is participants
        self.exclusions = Exclusions()

    def read(self, wanted: Wanted) -> Data:
        participants = self.participants
        if wanted.version is not None and not (participants and participants.has("design", "version")):
            raise InputError(f"{self.path} does not record versions; only an export's participants.csv does.")
        if participants:
            self.exclusions = Exclusions(reasons_by_participant(participants, wanted))
        data = Data(
            self.path, participants=participants, training=self._read_training, other_table=self._other_table
        )
        readers = {
            "trials": self._with_trials,
            "responses": self._with_responses,
            "items": self._with_items,
            "bets": self._with_bets,
            "choices": self._with_choices,
        }
        for kind, table in self.tables.items():
            data = readers[kind](data, table)
        self.tables, self.training = {}, None  # The data keep this source, to read its other tables.
        return replace(data, left_out=tuple(self.exclusions.left_out))

    def _read_training(self, columns: Collection[str]) -> Table | None:
        if "training" not in self.readers:
            return None
        return self.headers.read(
            self.readers["training"], training_table.COLUMNS, wanted=columns.__contains__
        )

    def _other_table(self, name: str) -> pl.DataFrame | None:
        if not self.is_export or name not in self.readers:
            return None
        table = self.readers[name](["participant"])
        return table.frame.filter(self.exclusions.reasons(table).is_null())

    def _included(self, kind: str, table: Table) -> Table:
        return self.exclusions.drop(kind, table, self.exclusions.reasons(table))

    def _training_of(self, tests: Table) -> training_table.Training:
        if self.training and tests.has("participant"):
            return training_table.from_training(tests, self.training)
        return training_table.from_order_files(tests, self.orders)

    def _with_ages(self, table: Table) -> Table:
        """An export gives children's ages in participants.csv."""
        if not self.participants or table.has("age_years"):
            return table
        ages = self.participants.texts("age_years", required=False)
        if ages.is_null().all():
            return table
        by_participant = dict(zip(self.participants.texts("participant"), ages, strict=True))
        age = pl.col("participant").replace_strict(by_participant, default=None)
        return Table(table.name, table.frame.with_columns(age_years=age), table.lines)

    def _with_trials(self, data: Data, table: Table) -> Data:
        """A row that is left out stays in its episode as history, unless its whole block is left out."""
        if not table.has("study"):  # An export's names are exact.
            check_spellings(table, "participant")
            check_spellings(table, "word")
        table = table.where(~table.flags("practice", required=False).fill_null(False))
        reasons, questions = self.exclusions.reasons(table), asks(table)
        kept = self.exclusions.drop("trials", table.where(questions), reasons.filter(questions))
        unanswered = kept.texts("response", required=False).is_null()
        kept = self.exclusions.drop("trials", kept, because(unanswered, _NO_ANSWER))
        is_low = only_for_accuracy(reasons)
        is_needed = pl.lit(questions & (reasons.is_null() | is_low)).alias("needed")
        blocks = with_blocks(table).frame.select("participant", "block", is_needed)
        needed = table.where(blocks.select(pl.col("needed").any().over("participant", "block")).to_series())
        if not needed.frame.height:
            return data
        episodes, rows = read_trials(self._with_ages(needed))
        return _with_rows(data, table, episodes, rows.drop_nulls("response"), kept, table.where(is_low))

    def _with_responses(self, data: Data, table: Table) -> Data:
        def unanswered(rows: Table) -> pl.Series:
            return rows.integers("response", required=False).is_null()

        kept = self._included("responses", table)
        kept = self.exclusions.drop("responses", kept, because(unanswered(kept), _NO_ANSWER))
        low = table.where(only_for_accuracy(self.exclusions.reasons(table)))
        low = low.where(~unanswered(low))
        needed = table.where(table.lines.is_in(pl.concat([kept.lines, low.lines]).implode()))
        if not needed.frame.height:
            return data
        episodes, rows = read_responses(self._with_ages(needed), self._training_of(needed))
        return _with_rows(data, table, episodes, rows, kept, low)

    def _with_items(self, data: Data, table: Table) -> Data:
        check_item_means(table := self._included("items", table))
        unanswered = table.numbers("accuracy", 0, 1, required=False).is_null()
        table = self.exclusions.drop("items", table, because(unanswered, _NO_ANSWER))
        if not table.frame.height:
            return data
        episodes, rows = read_item_means(table, self._training_of(table))
        items = rows.with_columns(pl.col("episode") + len(data.episodes))
        return replace(data, episodes=(*data.episodes, *episodes), items=items)

    def _with_bets(self, data: Data, table: Table) -> Data:
        table = self._included("bets", table)
        table = self.exclusions.drop("bets", table, unusable_bets(table))
        return replace(data, bets=read_bets(table)) if table.frame.height else data

    def _with_choices(self, data: Data, table: Table) -> Data:
        table = self._included("choices", table)
        unanswered = table.flags("chose_target", required=False).is_null()
        table = self.exclusions.drop("choices", table, because(unanswered, _NO_ANSWER))
        return replace(data, choices=read_choices(table)) if table.frame.height else data


def _with_rows(
    data: Data, table: Table, episodes: Sequence[Episode], rows: pl.DataFrame, kept: Table, low: Table
) -> Data:
    """`rows` are shared out between those that are `kept` and those of `low` scorers."""
    responses, low_scorers = (
        _unless_empty(_compact(rows.filter(pl.col("line").is_in(each.lines.implode()))))
        for each in (kept, low)
    )
    return replace(
        data,
        episodes=tuple(episodes),
        responses=responses,
        low_scorers=low_scorers,
        own_columns=tuple(own_columns(table)),
    )


def _compact(rows: pl.DataFrame) -> pl.DataFrame:
    """Many of an export's columns have one value throughout. As a literal, Polars stores that once."""
    texts = rows.select(pl.col(pl.String)) if rows.height else ()
    return rows.with_columns(
        pl.lit(cells[0], pl.String).alias(cells.name) for cells in texts if cells.eq_missing(cells[0]).all()
    )


def _unless_empty(rows: pl.DataFrame) -> pl.DataFrame | None:
    return rows if rows.height else None


def _tables(path: Path, readers: dict[str, Reader], headers: Headers, has_orders: bool) -> dict[str, Table]:
    if path.suffix.lower() == ".toml":
        raise InputError(
            f"{path} is a study, not its data. Write those with: daxlab export {path} --out data"
        )
    is_workbook = path.suffix.lower() == ".xlsx"
    has_tables = bool(readers.keys() & LAYOUTS.keys())
    if is_workbook:  # Anyone's workbook may have a sheet with one of an export's names, but not two.
        is_export = has_tables + len(readers.keys() & {"participants", "training", "study"}) > 1
    else:
        is_export = has_tables or "participants" in readers
    if is_export:
        return _exported_tables(readers, headers)
    if path.is_dir() or (readers and not is_workbook):
        names = ", ".join(f"{kind}.csv" for kind in LAYOUTS)
        raise InputError(f"{path} holds none of {names}. Give an export, or the path of one table.")
    table = headers.read(partial(read_table, path), *LAYOUTS.values())
    return {kind_of(table, has_orders): table}


def _exported_tables(readers: dict[str, Reader], headers: Headers) -> dict[str, Table]:
    """With either its trials or its responses. The former are by far the larger, so a few columns decide."""
    kinds, tables = [kind for kind in LAYOUTS if kind in readers], {}
    if "trials" in kinds and "responses" in kinds:
        outline = _outline(readers["trials"], headers)
        tables["responses"] = headers.read(readers["responses"], LAYOUTS["responses"])
        kinds.remove("trials" if _says_as_much(tables["responses"], outline) else "responses")
    return {kind: tables.get(kind) or headers.read(readers[kind], LAYOUTS[kind]) for kind in kinds}


def _outline(reader: Reader, headers: Headers) -> Table:
    """Each different row of those columns of the trials that `_says_as_much` looks at."""
    deciding = ("stage", "phase", "condition", "respond", "response")
    trials = headers.read(reader, LAYOUTS["trials"], wanted=lambda name: name in deciding or is_own(name))
    different = (
        trials.frame.lazy()
        .unique([name for name in deciding if trials.has(name)])
        .collect(engine="streaming")
    )
    return Table(trials.name, different, trials.lines.head(different.height))


def _says_as_much(responses: Table, trials: Table) -> bool:
    """Whether a study only trained and then tested. If so `training.csv` is the better record, since it has
    every replay of a trial."""
    stages = set(trials.texts("stage", required=False).drop_nulls().unique())
    tested = set(trials.where(asks(trials)).texts("condition", required=False).unique())
    return (
        stages <= {"training", "test"}
        and tested <= set(responses.texts("condition", required=False).unique())
        and not trials.where(trials.texts("phase", required=False) == "training").frame["response"].count()
        and all(responses.has(name) or name.startswith("factor_") for name in own_columns(trials))
    )


def _runs(participants: Table | None, tables: dict[str, Table]) -> Table | None:
    """A participants.csv that lacks some of the tables' runs belongs to another export."""
    own = runs_in(tables.values())
    if participants and (not own or set(own.texts("participant")) <= set(participants.texts("participant"))):
        return participants
    return own


def _narrowed(data: Data, where: Selection) -> Data:
    present = {name: None for rows in data.tables.values() for name in rows.columns}
    for name in where.columns if present else ():
        if name not in present:
            raise InputError(
                f"{data.source} has no column '{name}' to select by. {suggestion(name, present)}"
            )

    def narrowed(rows: pl.DataFrame | None) -> pl.DataFrame | None:
        return None if rows is None else _unless_empty(matching(rows, where))

    result = replace(
        data,
        responses=narrowed(data.responses),
        items=narrowed(data.items),
        bets=narrowed(data.bets),
        choices=narrowed(data.choices),
        low_scorers=narrowed(data.low_scorers),
    )
    if data.tables and not result.tables:
        name = column_name(next(iter(where.columns)))
        values = {str(each) for rows in data.tables.values() if name in rows.columns for each in rows[name]}
        raise InputError(
            f"No row of {data.source} has {where}. Its {name} can be: {some_of(sorted(values))}."
        )
    return result
