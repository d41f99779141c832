"""The kinds of table that can be analysed, and telling which kind a file holds."""

from collections.abc import Callable, Collection, Mapping
from itertools import chain
from pathlib import Path

import polars as pl

from ...errors import InputError
from ...tables import MissingColumnsError, Table, column_name
from ...wording import some_of, suggestion

LAYOUTS = {
    "responses": ("participant", "condition", "word", "response"),
    "items": ("condition", "word", "accuracy"),
    "bets": ("participant", "condition", "target_extension", "other_extension", "bet_target", "bet_other"),
    "choices": ("participant", "condition", "trial_type", "chose_target"),
}
_ALSO_READ = (
    "block round trial choices correct rt_ms fold item age_years count_target count_other words objects "
    "page_load excluded exclusion_reason status mode version design"
)
_NAMEABLE = dict.fromkeys([*chain(*LAYOUTS.values()), *_ALSO_READ.split()])
_HOW_TO_NAME = "Say which of yours is which, as in --column participant=Subject."

Reader = Callable[..., Table]


class Headers:
    """Reads tables in which a user's own headers stand for daxlab's columns."""

    def __init__(self, columns: Mapping[str, str]) -> None:
        self._typed = {column_name(ours): theirs for ours, theirs in columns.items()}
        for ours in self._typed:
            if ours not in _NAMEABLE:  # Or a slip would silently leave an optional column unread.
                raise InputError(f"--column cannot name a column '{ours}'. {suggestion(ours, _NAMEABLE)}")
        self._theirs = {ours: column_name(theirs) for ours, theirs in self._typed.items()}
        self._seen: dict[str, None] = {}

    def read(self, reader: Reader, *layouts: Collection[str]) -> Table:
        translated = [[self._theirs.get(column, column) for column in layout] for layout in layouts]
        try:
            table = reader(*translated, *layouts)
        except MissingColumnsError as error:
            raise InputError(f"{error} {_HOW_TO_NAME}") from None
        self._seen.update(dict.fromkeys(table.frame.columns))
        present = {ours: pl.col(theirs) for ours, theirs in self._theirs.items() if table.has(theirs)}
        frame = table.frame.with_columns(**present)
        # A header that stands for another column no longer means what it says.
        repurposed = {self._theirs[ours] for ours in present} - present.keys()
        return Table(table.name, frame.drop(repurposed), table.lines)

    def check_all_found(self, path: Path) -> None:
        for ours, theirs in self._theirs.items():
            if theirs not in self._seen:
                raise InputError(
                    f"{path} has no column '{self._typed[ours]}' to stand for {ours}. "
                    f"Its columns are: {some_of(list(self._seen), 40)}."
                )


def kind_of(table: Table) -> str:
    if kind := next((kind for kind, layout in LAYOUTS.items() if table.has(*layout)), None):
        return kind
    raise InputError(f"{table.name} lacks a column once --column has renamed it. Name another in its place.")


def check_item_means(table: Table) -> None:
    """Trial rows can have the same three headers, and must not be fitted as if each were an item."""
    items = pl.DataFrame([table.texts(name, required=False) for name in ("condition", "word", "choices")])
    accuracies = table.numbers("accuracy", 0, 1, required=False).drop_nulls()
    if items.is_duplicated().any():
        sign = "a word has several rows in one condition"
    elif len(accuracies) and accuracies.is_in([0.0, 1.0]).all():
        sign = "every accuracy is 0 or 1"
    else:
        return
    missing = " and ".join(f"'{name}'" for name in LAYOUTS["responses"] if not table.has(name))
    raise InputError(
        f"{table.name} does not hold item means: {sign}. A row per trial also needs {missing}. "
        f"Its columns are: {some_of(table.frame.columns, 40)}. {_HOW_TO_NAME}"
    )
