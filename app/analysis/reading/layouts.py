"""The kinds of table that can be analysed, and telling which kind a file holds."""

from collections.abc import Callable, Collection, Mapping
from itertools import chain
from pathlib import Path

import polars as pl

from ...errors import InputError
from ...tables import MissingColumnsError, Table, column_name
from ...wording import some_of, suggestion

LAYOUTS = {
    "trials": ("participant", "trial", "word", "objects", "response"),
    "responses": ("participant", "condition", "word", "response"),
    "items": ("condition", "word", "accuracy"),
    "bets": ("participant", "condition", "target_extension", "other_extension", "bet_target", "bet_other"),
    "choices": ("participant", "condition", "trial_type", "chose_target"),
}
_ALSO_READ = (
    "block round trial choices correct rt_ms fold item age_years count_target count_other words objects "
    "page_load excluded exclusion_reason status mode version design phase stage session target chance "
    "respond over cue feedback confidence practice encounter lag previous_correct known age_group experiment"
)
# What else an export says of a response or its run. It is there for a formula, but is no factor of a design.
_DESCRIPTIVE = (
    "study recruiter on_offer repetition timed_out word_stimulus talker object_stimuli exemplars above "
    "picked_from word_onset_ms replays hidden word_name object_name response_name frequency group_size "
    "diversity companion_frequency context_familiarity age_of_exposure exposures delay_ms delay_hours "
    "age_months"
)
_OURS = {*LAYOUTS["trials"], *LAYOUTS["items"], *_ALSO_READ.split(), *_DESCRIPTIVE.split()} - {"item"}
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

    def read(self, reader: Reader, *layouts: Collection[str], wanted: Callable[[str], bool] = bool) -> Table:
        translated = [[self._theirs.get(column, column) for column in layout] for layout in layouts]
        try:
            table = reader(
                *translated, *layouts, wanted=lambda name: wanted(name) or name in self._theirs.values()
            )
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


def kind_of(table: Table, has_orders: bool) -> str:
    """A table that comes with order files holds tests alone, whatever other columns it has."""
    kinds = [kind for kind, layout in LAYOUTS.items() if table.has(*layout)]
    if kinds:
        return "responses" if has_orders and "responses" in kinds and not table.has("phase") else kinds[0]
    raise InputError(f"{table.name} lacks a column once --column has renamed it. Name another in its place.")


def own_columns(table: Table) -> list[str]:
    return list(filter(is_own, table.frame.columns))


def is_own(column: str) -> bool:
    """Whether daxlab gives it no meaning."""
    return column not in _OURS


def conditions(table: Table) -> pl.Series:
    """Spellings that differ only in letter case become the first of them. Without the column there is one."""
    if not table.has("condition"):
        return pl.repeat("main", table.frame.height, eager=True).alias("condition")
    condition = pl.col("condition")
    named = table.texts("condition").to_frame()
    return named.select(condition.first().over(condition.str.to_lowercase())).to_series()


def with_blocks(table: Table) -> Table:
    """With a `participant`, `condition` and `block` on every row. Without blocks, a condition is one."""
    condition = conditions(table)
    block = table.texts("block", required=False).fill_null(condition)
    frame = table.frame.with_columns(table.texts("participant"), condition, block)
    return Table(table.name, frame, table.lines)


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
