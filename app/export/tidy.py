"""A study's runs as rows, whatever they are then written to."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import IO

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..errors import InputError
from ..planned import factor_column
from ..store.console.demographics import demographics_of
from ..store.csv_lines import LINE_END, Lines, csv_lines
from ..store.database import Database
from ..store.masking import PaymentSecrets, ids_of
from ..store.rendered import Rendered, Stretch, read_rendered
from ..store.studies import count_erased, current_version, find_study, study_of, versions_of
from ..store.tables import Erased, Mode, Run
from ..studies.run_tables import ABOUT_THE_RUN, IDENTITIES, MARKS, PARTICIPANT, PARTICIPANTS, SESSIONS
from ..tasks.base import Column, Row, Table
from ..wording import column_name, suggestion
from .demographics import DEMOGRAPHICS, demographics_table
from .participants import identity_row, participant_row, session_rows


class TidyStudy:
    """Reads through one snapshot, so that the tables agree while participants are still saving.

    It has the tables, factors and tags of every version. With `table`, only that one is `chosen`.
    """

    def __init__(
        self,
        database: Database,
        session: Session,
        name: str,
        modes: Sequence[Mode] = ("live",),
        *,
        identities: bool = False,
        demographics: bool = False,
        table: str | None = None,
    ) -> None:
        self._database, self._session = database, session
        self.stored = find_study(session, name)
        self.erased = count_erased(session, self.stored.id)
        self.secrets = PaymentSecrets(database, session, self.stored)
        self._runs = (Run.study_id == self.stored.id, Run.mode.in_(modes))
        versions = versions_of(session, self.stored.id)
        self.versions = {version: study_of(database, version.id) for version in versions}
        self._by_id = {version.id: (version, study) for version, study in self.versions.items()}
        self.on_offer = current_version(session, self.stored)
        studies = self.versions.values()
        factors = dict.fromkeys(name for study in studies for name in study.factor_names)
        self._factors = list(factors)
        self._tags = list(dict.fromkeys(name for study in studies for name in study.tag_names))
        of_blocks = (table for study in studies for block in study.block for table in block.plan_type.tables)
        of_sessions = [SESSIONS] if any(study.sessions for study in studies) else []
        every = (PARTICIPANTS, *of_sessions, *of_blocks, *([IDENTITIES] if identities else []))
        self.tables = {table.name: table for table in every}
        self._demographics = None
        if demographics:
            if not (joined := demographics_of(session, self.stored.id)):
                raise InputError(
                    f"{name} has no demographics. Join them with: daxlab demographics {name} FILE"
                )
            self.tables[DEMOGRAPHICS] = self._demographics = demographics_table(joined, factors)
        self.chosen = list(self.tables) if table is None else [self._known(table)]
        self._lacking = {
            name: [column for column in ABOUT_THE_RUN if column not in each.columns]
            for name, each in self.tables.items()
        }

    def _known(self, typed: str) -> str:
        table = typed.lower().removesuffix(".csv")
        if table in self.tables:
            return table
        if table == IDENTITIES.name:
            raise InputError("That table has the recruiters' ids. Add --identities to ask for them.")
        if table == DEMOGRAPHICS:
            raise InputError("Add --demographics to ask for that table.")
        raise InputError(f"{self.stored.name} has no table '{typed}'. {suggestion(table, self.tables)}")

    def columns(self, table: Table) -> list[Column]:
        return [PARTICIPANT, *table.columns, *self._last_columns(table)]

    def _last_columns(self, table: Table) -> list[Column]:
        """Those that are not the table's own: tags, factors, marks, and facts about the run."""
        tags = self._tags if table.has_tags else []
        taken = {*tags, *(column.name for column in table.columns)}
        return [
            *(
                Column(name, f"The tag `{name}`, from the study's trial tables or items.", True)
                for name in tags
            ),
            *(
                Column(
                    factor_column(column_name(name), taken) if column_name(name) in taken else name,
                    f"The level of the factor `{name}`.",
                    False,
                )
                for name in self._factors
            ),
            *MARKS,
            *self._lacking[table.name],
        ]

    def write_csv(self, streams: Mapping[str, IO[bytes]]) -> Counter[str]:
        """Write each chosen table to its stream, and count its rows."""
        counts = Counter(dict.fromkeys(self.chosen, 0))
        last_columns = {name: self._last_columns(self.tables[name]) for name in self.chosen}
        for name in self.chosen:
            header = tuple(column.name for column in self.columns(self.tables[name]))
            streams[name].write((csv_lines((), [header])[0] + LINE_END).encode())

        @lru_cache(maxsize=1024)
        def line_end(table: str, ending: Row) -> bytes:
            return f",{csv_lines(last_columns[table], [ending])[0]}{LINE_END}".encode()

        for participant, name, lines, ending in self.stretches():
            streams[name].write(lines.between(f"{participant},".encode(), line_end(name, ending)))
            counts[name] += lines.rows
        return counts

    def stretches(self) -> Iterator[tuple[str, str, Lines, Row]]:
        """The participant, table and lines of each chosen stretch, and the cells with which its rows end."""
        for run, rendered in read_rendered(self._database, self._session, *self._runs):
            cell = json.loads(run.cell)
            of_run = filter(None, (run.exclusion, rendered.summary.exclusion))
            reasons = [self.secrets.hide_with_ids(reason, ids_of(run)) for reason in of_run]
            version, _ = self._by_id[run.version_id]
            about = {
                "mode": run.mode,
                "status": run.status,
                "version": version.number,
                "design": version.design,
                "on_offer": int(version.design == self.on_offer.design),
            }
            own_rows = [
                Stretch(name, {}, {}, "", Lines.of(self.tables[name].columns, [row]))
                for name, row in self._rows_about(run, rendered)
            ]
            participant = run.participant
            facts = {name: [about[column.name] for column in self._lacking[name]] for name in self.chosen}
            for name, within, tags, own_reason, lines in own_rows + rendered.stretches:
                if name in facts:
                    reason = "; ".join([*reasons, own_reason] if own_reason else reasons)
                    tagged = map(tags.get, self._tags) if self.tables[name].has_tags else ()
                    levels = map((cell | within).get, self._factors)
                    ending = (*tagged, *levels, int(bool(reason)), reason, *facts[name])
                    yield participant, name, lines, ending

    def _rows_about(self, run: Run, rendered: Rendered) -> Iterator[tuple[str, Row]]:
        """In the chosen tables that no block declares."""
        version, study = self._by_id[run.version_id]
        if PARTICIPANTS.name in self.chosen:
            yield PARTICIPANTS.name, participant_row(study, version, run, rendered.summary, rendered.device)
        if SESSIONS.name in self.chosen:
            yield from ((SESSIONS.name, row) for row in session_rows(run))
        if IDENTITIES.name in self.chosen:
            yield IDENTITIES.name, identity_row(study, run, rendered.typed_ids)
        if self._demographics and run.id in self._demographics.by_run:
            yield DEMOGRAPHICS, self._demographics.row_of(run, self.secrets)

    def strangers(self, participants: set[str]) -> int:
        """How many of these pseudonyms this database neither holds nor has erased."""
        known = self._session.scalars(select(Run.participant).filter_by(study_id=self.stored.id))
        lacking = {
            self._database.keyed_hash("participant", each).hex() for each in participants.difference(known)
        }
        erased = self._session.scalars(select(Erased.participant).filter_by(study_id=self.stored.id))
        return len(lacking.difference(erased))
