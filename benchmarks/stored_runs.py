"""Fills the database that DAXLAB_HOME or DATABASE_URL names with finished runs, quickly.

    python benchmarks/stored_runs.py 5000

A few dozen model participants go through enrolment, recording and finishing. The rest are copies of them,
each under its own names, with everything that is stored for a run. Export them with `--include simulated`.
"""

import argparse
import secrets
from itertools import cycle, islice

from sqlalchemy import Connection, insert, literal, select

from daxlab.models import DEFAULT_LEARNER, find_learner
from daxlab.simulation import ModelParticipant, simulate_into_store
from daxlab.store.database import Database, open_database
from daxlab.store.studies import add_study
from daxlab.store.tables import Base, Run
from daxlab.studies import load_study

STUDY = "kachergis2017-exp3"
ORIGINALS = 48
COPIES_AT_ONCE = 200


def fill(database: Database, participants: int, study: str = STUDY, seed: int = 0) -> None:
    version = add_study(database, load_study(study))
    simulated = min(participants, ORIGINALS)
    models = ModelParticipant.many(simulated, seed, find_learner(DEFAULT_LEARNER), {})
    for _ in simulate_into_store(database, version.id, models):
        pass
    with database.engine.connect() as connection:
        latest = select(Run).filter_by(version_id=version.id).order_by(Run.id.desc()).limit(simulated)
        originals = [dict(run) for run in connection.execute(latest).mappings()]
    to_copy = islice(cycle(originals), participants - simulated)
    while some := list(islice(to_copy, COPIES_AT_ONCE)):
        with database.transaction() as connection:
            for run in some:
                _copy(connection, run)


def _copy(connection: Connection, run: dict[str, object]) -> None:
    row = {name: value for name, value in run.items() if name != "id"}
    row |= {
        "token": secrets.token_urlsafe(24),
        "participant": f"p{secrets.token_hex(7)}",
        "identity": secrets.token_hex(32),
        "code": f"D{secrets.token_hex(5).upper()}",
    }
    copy_id = connection.scalar(insert(Run).returning(Run.id), row)
    for table in Base.metadata.sorted_tables:
        if "run_id" in table.primary_key.columns:
            values = [literal(copy_id) if column.name == "run_id" else column for column in table.columns]
            rows = select(*values).where(table.c.run_id == run["id"])
            connection.execute(insert(table).from_select(table.columns.keys(), rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("participants", type=int)
    parser.add_argument("--study", default=STUDY)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    opened = open_database()
    fill(opened, arguments.participants, arguments.study, arguments.seed)
    print(f"Added {arguments.participants:,} finished runs of {arguments.study} to {opened.place}")
