"""Which rows analysis leaves out, and why."""

from dataclasses import dataclass, field

import polars as pl

from ..errors import InputError
from ..tables import Table
from ..wording import count, suggestion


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


def reasons_by_participant(participants: Table, version: str | None, pool_designs: bool) -> dict[str, str]:
    """Unfinished runs, excluded people, another design's people, and try-outs beside live participants."""
    status, mode = (
        participants.texts(name, required=False).str.to_lowercase() for name in ("status", "mode")
    )
    reasons = because(status != "finished", "unfinished").fill_null(_marked(participants))
    live, unreal = mode == "live", mode.is_in(["test", "simulated"])
    if participants.has("design", "version") and not pool_designs and reasons.has_nulls():
        usable = reasons.is_null()
        candidates = usable & live if (usable & live).any() else usable
        reasons = reasons.fill_null(_of_other_designs(participants, version, candidates))
    if (reasons.is_null() & live).any():
        reasons = reasons.fill_null(because(unreal, "a test or simulated run beside live ones"))
    return {who: why for who, why in zip(participants.texts("participant"), reasons, strict=True) if why}


def _of_other_designs(participants: Table, version: str | None, candidates: pl.Series) -> pl.Series:
    """Other than the design of `version`, or else that of the candidates' newest version."""
    designs, versions = participants.texts("design"), participants.texts("version")
    if version is None:
        numbers = versions.cast(pl.Int64, strict=False).fill_null(0).to_list()
        chosen = max(candidates.arg_true(), key=lambda row: (numbers[row], row))
    elif version in versions:
        chosen = (versions == version).arg_true()[0]
    else:
        known = versions.unique(maintain_order=True)
        raise InputError(f"{participants.name} has no version {version}. {suggestion(version, known)}")
    reason = f"a different design from version {versions[chosen]}; --pool-designs includes them"
    return because(designs != designs[chosen], reason)
