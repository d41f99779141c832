"""A study's runs as rows, whatever they are then written to."""

from collections.abc import Iterator, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..store.database import Database
from ..store.records import RunRecord, read_records
from ..store.studies import find_study, study_of
from ..store.tables import Mode, Run, Version
from ..tasks.base import Column, Row, Table
from .participants import IDENTITIES, PARTICIPANTS, identity_row, participant_row

PARTICIPANT = Column("participant", "daxlab's own pseudonym for the run.", False)
MARKS = (
    Column("excluded", "1 if the row is marked to be left out of analyses, else 0.", False),
    Column("exclusion_reason", "Why: the participant's reasons, then the block's or the trial's.", True),
)


class TidyStudy:
    """Reads through one snapshot, so that the tables agree while participants are still saving."""

    def __init__(
        self,
        database: Database,
        session: Session,
        name: str,
        modes: Sequence[Mode] = ("live",),
        *,
        identities: bool = False,
    ) -> None:
        self._database, self._session, self._modes = database, session, modes
        self.stored = find_study(session, name)
        versions = session.scalars(
            select(Version).filter_by(study_id=self.stored.id).order_by(Version.number)
        )
        self.versions = {version: study_of(database, version.id) for version in versions}
        studies = self.versions.values()
        self.factors = list(dict.fromkeys(name for study in studies for name in study.factor_names))
        of_blocks = (table for study in studies for block in study.block for table in block.plan_type.tables)
        every = (PARTICIPANTS, *of_blocks, *([IDENTITIES] if identities else []))
        self.tables = {table.name: table for table in every}

    def columns(self, table: Table) -> list[Column]:
        factors = [Column(name, f"The level of the factor `{name}`.", False) for name in self.factors]
        return [PARTICIPANT, *table.columns, *factors, *MARKS]

    def rows(self) -> Iterator[tuple[str, list[Row]]]:
        """Each table's name with its next few rows."""
        chosen = (Run.study_id == self.stored.id, Run.mode.in_(self._modes))
        for record in read_records(self._database, self._session, *chosen):
            cell = record.cell
            yield PARTICIPANTS.name, self._framed(record, PARTICIPANTS, [participant_row(record)], cell)
            if IDENTITIES.name in self.tables:
                yield IDENTITIES.name, self._framed(record, IDENTITIES, [identity_row(record)], cell)
            for plan, tables in record.blocks:
                for name, rows in tables.items():
                    yield name, self._framed(record, self.tables[name], rows, cell | plan.levels)

    def _framed(
        self, record: RunRecord, table: Table, rows: Sequence[Row], levels: dict[str, str]
    ) -> list[Row]:
        """The rows between the columns that every table has."""
        participant, whole_run, width = record.run.participant, record.exclusion, len(table.columns)
        factors = [levels.get(name) for name in self.factors]
        framed: list[Row] = []
        for row in rows:
            reason = "; ".join(filter(None, (whole_run, *row[width:])))
            framed.append((participant, *row[:width], *factors, int(bool(reason)), reason))
        return framed
