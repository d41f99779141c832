"""Which rows analysis leaves out, and why."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from ...errors import InputError
from ...tables import Table
from ...wording import count, suggestion

# Without a choice, the first that has anyone to analyse.
MODES = ("live", "simulated", "test")
_RUN_COLUMNS = ("participant", "mode", "status", "version", "design")
_OTHER_MODE, _OTHER_DESIGN = "a run of another mode", "has a different design"
_ADVICE = {
    _OTHER_MODE: "--mode chooses which.",
    _OTHER_DESIGN: "--version chooses the design, and --pool-designs takes them all.",
}


class Wanted(NamedTuple):
    """Which of an export's runs to analyse: by default one mode's, in the design on offer."""

    version: str | None = None
    pool_designs: bool = False
    mode: str | None = None


@dataclass(frozen=True)
class LeftOut:
    table: str
    reason: str
    rows: int
    participants: int

    def __str__(self) -> str:
        """For the command line, with the options that would change it."""
        rows, people = count(self.rows, "row"), count(self.participants, "participant")
        options = "".join(f" {advice}" for phrase, advice in _ADVICE.items() if phrase in self.reason)
        return f"Left out of {self.table}: {rows} from {people} ({self.reason}).{options}"


@dataclass
class Exclusions:
    """Finds the rows to leave out, and keeps count. `people` has a reason for each participant."""

    people: dict[str, str] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)

    def reasons(self, table: Table) -> pl.Series:
        """For the rows of those people, and the rows that the table itself marks as excluded."""
        marked = _marked(table)
        theirs = table.texts("participant", required=False).replace_strict(
            self.people, default=None, return_dtype=pl.String
        )
        # A row's own mark lists its block's reasons too, so it shows whether accuracy was the only one.
        return because(only_for_accuracy(theirs), marked).fill_null(theirs).fill_null(marked)

    def drop(self, kind: str, table: Table, reasons: pl.Series) -> Table:
        """Drop each row that has a reason."""
        dropped = pl.DataFrame({"reason": reasons, "who": table.texts("participant", required=False)})
        tally = dropped.drop_nulls("reason").group_by("reason", maintain_order=True)
        self.left_out += [LeftOut(kind, *row) for row in tally.agg(pl.len(), pl.col("who").n_unique()).rows()]
        return table.where(reasons.is_null())


def because(applies: pl.Series, reason: str | pl.Series) -> pl.Series:
    reasons = pl.when(pl.lit(applies)).then(pl.lit(reason))
    return pl.select(reasons).to_series()


def only_for_accuracy(reasons: pl.Series) -> pl.Series:
    """Whether each row's one reason is its participant's score, by daxlab's rule or in anyone's words."""
    return reasons.cast(pl.String).str.contains(r"(?i)^[^;]*\b(chance|accuracy)\b[^;]*$").fill_null(False)


def _marked(table: Table) -> pl.Series:
    reasons = table.texts("exclusion_reason", required=False).fill_null("marked as excluded")
    return because(table.flags("excluded", required=False), reasons)


def runs_in(tables: Iterable[Table]) -> Table | None:
    """A row per run, from exported tables that have been parted from their participants.csv."""
    if not (exported := [table for table in tables if table.has(*_RUN_COLUMNS)]):
        return None
    columns = (*_RUN_COLUMNS, "on_offer")
    frame = pl.concat(pl.DataFrame([t.texts(name, required=False) for name in columns]) for t in exported)
    runs = Table(exported[0].name, frame, pl.concat(table.lines for table in exported))
    return runs.where(frame["participant"].is_first_distinct())


def reasons_by_participant(participants: Table, wanted: Wanted) -> dict[str, str]:
    """Unfinished runs, excluded people, and runs of another mode or design."""
    status, marked = participants.texts("status", required=False).str.to_lowercase(), _marked(participants)
    # Accuracy comes last, so that it is the reason only for those who would otherwise be analysed.
    reasons = because(status != "finished", "unfinished").fill_null(
        because(~only_for_accuracy(marked), marked)
    )
    filters = [_of_other_modes]
    if participants.has("design", "version") and not wanted.pool_designs:
        # A version that was asked for narrows the runs from which the mode is chosen.
        filters.insert(0 if wanted.version else 1, _of_other_designs)
    for others in filters:
        if reasons.has_nulls():
            reasons = reasons.fill_null(others(participants, wanted, reasons.is_null()))
    people = participants.texts("participant")
    return {who: why for who, why in zip(people, reasons.fill_null(marked), strict=True) if why}


def _of_other_modes(participants: Table, wanted: Wanted, usable: pl.Series) -> pl.Series:
    modes = participants.texts("mode", required=False).str.to_lowercase()
    present = [mode for mode in MODES if mode in modes.filter(usable)]
    if wanted.mode not in (None, "all", *present):
        raise InputError(f"{participants.name} has no {wanted.mode} run that finished and is not excluded.")
    chosen = wanted.mode or next(iter(present), "all")
    others = modes.is_in([mode for mode in MODES if chosen not in (mode, "all")])
    return because(others, f"{_OTHER_MODE} than {chosen}")


def _of_other_designs(participants: Table, wanted: Wanted, usable: pl.Series) -> pl.Series:
    designs, versions = participants.texts("design"), participants.texts("version")
    if wanted.version is None:
        chosen, why = _default_run(participants, usable)
    elif wanted.version in versions:
        chosen, why = (versions == wanted.version).arg_true()[0], "as asked"
    else:
        hint = suggestion(wanted.version, versions.unique(maintain_order=True))
        raise InputError(f"{participants.name} has no version {wanted.version}. {hint}")
    reasons = (
        "version " + versions + f" {_OTHER_DESIGN} from version {versions[chosen]}, which is analysed {why}"
    )
    return because(designs != designs[chosen], reasons)


def _default_run(participants: Table, usable: pl.Series) -> tuple[int, str]:
    """A run in the design on offer or, if nobody has finished that, in the design that was run last."""
    on_offer = participants.flags("on_offer", required=False).fill_null(False).to_list()
    started = participants.texts("started_at", required=False).str.to_datetime(
        "%Y-%m-%dT%H:%M:%SZ", strict=False
    )
    seconds = started.dt.epoch("s").fill_null(0).to_list()
    numbers = participants.texts("version").cast(pl.Int64, strict=False).fill_null(0).to_list()
    chosen = max(usable.arg_true(), key=lambda row: (on_offer[row], seconds[row], numbers[row]))
    return chosen, "as the design on offer" if on_offer[chosen] else "as the last design that anyone finished"
