"""Which rows analysis leaves out, and why."""

from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from ..errors import InputError
from ..tables import Table
from ..wording import count, suggestion

# Without a choice, the first that has anyone to analyse.
MODES = ("live", "simulated", "test")


class Wanted(NamedTuple):
    """Which of an export's runs to analyse: by default one mode's, in its newest design."""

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
        rows, people = count(self.rows, "row"), count(self.participants, "participant")
        return f"Left out of {self.table}: {rows} from {people} ({self.reason})."


@dataclass
class Exclusions:
    """Sifts tables, and keeps count. `people` has a reason for each participant to leave out."""

    people: dict[str, str] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)

    def sift(self, kind: str, table: Table) -> Table:
        """Drop the rows of those people, and the rows that the table itself marks as excluded."""
        theirs = table.texts("participant", required=False).replace_strict(
            self.people, default=None, return_dtype=pl.String
        )
        return self.drop(kind, table, theirs.fill_null(_marked(table)))

    def drop(self, kind: str, table: Table, reasons: pl.Series) -> Table:
        """Drop each row that has a reason."""
        dropped = pl.DataFrame({"reason": reasons, "who": table.texts("participant", required=False)})
        tally = dropped.drop_nulls("reason").group_by("reason", maintain_order=True)
        self.left_out += [LeftOut(kind, *row) for row in tally.agg(pl.len(), pl.col("who").n_unique()).rows()]
        return table.where(reasons.is_null())


def because(applies: pl.Series, reason: str | pl.Series) -> pl.Series:
    reasons = pl.when(pl.lit(applies)).then(pl.lit(reason))
    return pl.select(reasons).to_series()


def _marked(table: Table) -> pl.Series:
    reasons = table.texts("exclusion_reason", required=False).fill_null("marked as excluded")
    return because(table.flags("excluded", required=False), reasons)


def reasons_by_participant(participants: Table, wanted: Wanted) -> dict[str, str]:
    """Unfinished runs, excluded people, and runs of another mode or design."""
    status = participants.texts("status", required=False).str.to_lowercase()
    reasons = because(status != "finished", "unfinished").fill_null(_marked(participants))
    sifts = [_of_other_modes]
    if participants.has("design", "version") and not wanted.pool_designs:
        # A version that was asked for narrows the runs from which the mode is chosen.
        sifts.insert(0 if wanted.version else 1, _of_other_designs)
    for sift in sifts:
        if reasons.has_nulls():
            reasons = reasons.fill_null(sift(participants, wanted, reasons.is_null()))
    return {who: why for who, why in zip(participants.texts("participant"), reasons, strict=True) if why}


def _of_other_modes(participants: Table, wanted: Wanted, usable: pl.Series) -> pl.Series:
    modes = participants.texts("mode", required=False).str.to_lowercase()
    present = [mode for mode in MODES if mode in modes.filter(usable)]
    if wanted.mode not in (None, "all", *present):
        raise InputError(f"{participants.name} has no {wanted.mode} run that finished and is not excluded.")
    chosen = wanted.mode or next(iter(present), "all")
    others = modes.is_in([mode for mode in MODES if chosen not in (mode, "all")])
    return because(others, f"not a {chosen} run; --mode chooses which")


def _of_other_designs(participants: Table, wanted: Wanted, usable: pl.Series) -> pl.Series:
    designs, versions = participants.texts("design"), participants.texts("version")
    if wanted.version is None:
        numbers = versions.cast(pl.Int64, strict=False).fill_null(0).to_list()
        chosen = max(usable.arg_true(), key=lambda row: (numbers[row], row))
    elif wanted.version in versions:
        chosen = (versions == wanted.version).arg_true()[0]
    else:
        hint = suggestion(wanted.version, versions.unique(maintain_order=True))
        raise InputError(f"{participants.name} has no version {wanted.version}. {hint}")
    reason = f"a different design from version {versions[chosen]}; --pool-designs includes them"
    return because(designs != designs[chosen], reason)
