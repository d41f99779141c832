"""A table's cells as numbers, lists and flags, however they were typed."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NoReturn

from ..errors import InputError
from .header import Found, Wanted

# Polars is imported where it is used, so that a server can read a study's tables without it.
if TYPE_CHECKING:
    import polars as pl

# Few enough that they are gone before the garbage collector looks at them twice.
_ROWS_AT_ONCE = 1000
_YES, _NO = ["1", "1.0", "true", "yes", "y"], ["0", "0.0", "false", "no", "n"]
_MISSING = ["na", "n/a", "#n/a", "nan", "null"]


@dataclass(frozen=True)
class Table:
    """Cells as trimmed text, null where empty, under headers in snake case; `lines` has each row's line.

    The typed readers name the file, line and column of the first cell that will not do. With
    `required=False` they allow empty cells, and read a column that is absent as empty.
    """

    name: str
    frame: pl.DataFrame
    lines: pl.Series

    @classmethod
    def of(cls, found: Found, wanted: Wanted = bool) -> Table:
        import polars as pl

        named = {column: at for at, column in enumerate(found.header) if column and wanted(column)}
        parts, lines = [pl.DataFrame(schema=dict.fromkeys(named, pl.String))], []
        while block := list(islice(found.rows, _ROWS_AT_ONCE)):
            lines += [line for line, _ in block]
            columns = list(zip(*(cells for _, cells in block), strict=True))
            parts.append(
                pl.DataFrame([pl.Series(name, columns[at], pl.String) for name, at in named.items()])
            )
        frame = cls.trimmed(pl.concat(parts, rechunk=True))
        return cls.without_blank_rows(found.name, frame, pl.Series(lines, dtype=pl.Int64))

    @staticmethod
    def trimmed(cells: pl.DataFrame) -> pl.DataFrame:
        import polars as pl

        return cells.select(pl.all().str.strip_chars().replace("", None))

    @classmethod
    def without_blank_rows(cls, name: str, frame: pl.DataFrame, lines: pl.Series) -> Table:
        import polars as pl

        table = cls(name, frame, lines.alias("line"))
        return table.where(frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series())

    def has(self, *columns: str) -> bool:
        return set(columns) <= set(self.frame.columns)

    def where(self, keep: pl.Series) -> Table:
        if keep.all(ignore_nulls=False):
            return self
        return Table(self.name, self.frame.filter(keep), self.lines.filter(keep))

    def fail(self, row: int, problem: str) -> NoReturn:
        raise InputError(f"{self.name}, line {self.lines[row]}: {problem}")

    def texts(self, column: str, required: bool = True) -> pl.Series:
        import polars as pl

        if not self.has(column):
            if required:
                raise InputError(f"{self.name} has no column '{column}'.")
            return pl.Series(column, [None] * self.frame.height, pl.String)
        cells = self.frame[column]
        if required and cells.has_nulls():
            self.fail(cells.is_null().arg_true()[0], f"{column} is empty.")
        return cells

    def numbers(
        self, column: str, low: float = -1e15, high: float = 1e15, required: bool = True
    ) -> pl.Series:
        """Takes decimal commas, a dollar sign, and percentages where the number is a share of 1."""
        cells = self.values(column, required).str.strip_chars("$ ").str.replace("\u2212", "-")
        grouped = cells.str.contains(r"^-?[1-9]\d{0,2},\d{3}$")
        if high >= 1000 and grouped.sum() == cells.str.contains(",").sum():
            self._refuse(column, grouped, "written so that the comma cannot be read as thousands")
        values = cells.str.replace(",", ".").str.strip_chars_end("% ").cast(float, strict=False)
        if high == 1:
            values = (values / 100).zip_with(cells.str.ends_with("%").fill_null(False), values)
        limits = "" if high >= 1e15 else f" from {low:g} to {high:g}"
        usable = values.is_between(low, high).fill_null(False)
        self._refuse(column, cells.is_not_null() & ~usable, f"a number{limits}")
        return values

    def integers(self, column: str, low: int = 1, high: int = 10**9, required: bool = True) -> pl.Series:
        cells = self.values(column, required)
        values = cells.str.replace(r",0{1,2}$", "").cast(float, strict=False)
        usable = (values.is_between(low, high) & (values == values.floor())).fill_null(False)
        limit = "" if high >= 10**9 else f" to {high}"
        self._refuse(column, cells.is_not_null() & ~usable, f"a whole number from {low}{limit}")
        return values.cast(int)

    def integer_lists(self, column: str, required: bool = True) -> pl.Series:
        import polars as pl

        cells = self.values(column, required)
        usable = cells.str.contains(r"^[\[(]?0*[1-9][0-9]{0,8}([\s,;]+0*[1-9][0-9]{0,8})*[\])]?$")
        self._refuse(column, ~usable, "pair numbers separated by spaces")
        return cells.str.extract_all(r"[0-9]+").cast(pl.List(pl.Int64))

    def flags(self, column: str, required: bool = True) -> pl.Series:
        cells = self.values(column, required).str.to_lowercase().str.replace(",", ".")
        self._refuse(column, ~cells.is_in(_YES + _NO), "1 or 0")
        return cells.is_in(_YES)

    def values(self, column: str, required: bool = True) -> pl.Series:
        """As `texts`, but where cells may be empty, so are those that say "NA" or the like."""
        cells = self.texts(column, required)
        return cells if required else cells.set(cells.str.to_lowercase().is_in(_MISSING), None)

    def _refuse(self, column: str, wrong: pl.Series, wanted: str) -> None:
        if wrong.any():
            row = wrong.arg_true()[0]
            self.fail(row, f"{column} must be {wanted}, not '{self.frame[column][row][:60]}'.")
