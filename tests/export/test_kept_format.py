"""`rendered.FORMAT` changes whenever the rows do, or exports would mix old rows with new.

`python -m tests.export.test_kept_format` records today's rows. It refuses if the number should be raised.
"""

import json
import os
import sys
import zlib
from hashlib import sha256
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from pydantic_core import to_json

from daxlab.store import rendered
from daxlab.store.database import data_folder, open_database
from daxlab.store.records import RunRecord, read_records
from daxlab.store.tables import Run
from daxlab.studies.assignment import assign
from daxlab.studies.plans import draw_plans
from daxlab.tasks import TABLES
from daxlab.tasks.base import Event, SimulatedParticipant
from daxlab.tasks.own_task.block import OwnTaskPlan
from tests.store.test_released import RELEASED, unpack
from tests.support.studies import bundled

RECORDED = Path(__file__).with_name("kept_format.json")
EXAMPLES = Path(__file__).parents[2] / "examples"
# Between them: feedback, practice, picking, branches, tags, talkers, sessions and several ways to respond.
STAGED = (
    "feedback",
    "kachergis2013",
    "mutual-exclusivity",
    "yurovsky2013",
    "medina2011",
    "escudero2016",
    "retention",
)


def stored_runs():
    unpack(RELEASED / "0003", data_folder())
    database = open_database()
    with database.reading() as session:
        for record in read_records(database, session):
            yield f"stored {record.run.id}", record
    database.close()


def record_of(study, cell, plans, events):
    run = Run(cell=json.dumps(cell), mode="test", status="finished", speed=1, started_at=0)
    run.recruiter_ids, run.earlier_ids, run.resumed_by_id = {"id": "person0001"}, [], False
    return RunRecord(run, study, plans, dict(enumerate(events)), [])


def simulated_runs():
    for name in STAGED:
        study = bundled(str(EXAMPLES / name / "study.toml")).study
        plans = draw_plans(study, cell := assign(study, {}, [], Random(1)), seed=1)
        events = [plan.simulate(SimulatedParticipant(1)).events for plan in plans]
        yield name, record_of(study, cell, plans, events)

    saved = '{"trial_type": "survey", "rt": 1.5, "correct": true, "response": {"a": "=person0001", "b": [1]}}'
    piece = {"message": 0, "part": 0, "parts": 1, "trial": 0, "text": saved}
    task = OwnTaskPlan(name="task", manifest="", page="", minutes=1, cell={}, seed=0, input={})
    log = [Event(0, False, piece, 1, 0), Event(0, True, {"finished": True}, 1, 1)]
    yield "own task", record_of(study, cell, [task], [log])


def digest(value):
    return sha256(to_json(value, bytes_mode="hex", serialize_as_any=True)).hexdigest()[:16]


def today():
    runs, tables = {}, set()
    for source in (stored_runs, simulated_runs):
        for name, record in source():
            kept = rendered.render(record)
            content = zlib.decompress(rendered._packed(kept))
            tables |= {stretch.table for stretch in kept.stretches}
            plans = [plan.model_dump_json(exclude_defaults=True) for plan in record.plans]
            given = "stored" if source is stored_runs else digest([plans, record.events])
            runs[name] = {"given": given, "rows": digest(content)}
    assert tables == set(TABLES), "Add a run that has rows in each table."
    # A column that is renamed changes no line, but may change what the lines mean.
    columns = {name: [column.name for column in table.columns] for name, table in TABLES.items()}
    return {"format": rendered.FORMAT, "runs": runs | {"columns": {"given": "", "rows": digest(columns)}}}


def complaint(then, now):
    changed = [
        name
        for name, run in now["runs"].items()
        if (old := then["runs"].get(name)) and old["given"] == run["given"] and old["rows"] != run["rows"]
    ]
    if changed and then["format"] == now["format"]:
        return f"The same plan and log now give other rows ({', '.join(changed)}). Raise rendered.FORMAT."
    return ""


def test_rows_change_only_with_the_format():
    then, now = json.loads(RECORDED.read_text()), today()
    assert not complaint(then, now)
    assert then == now, "Run: python -m tests.export.test_kept_format"


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["DAXLAB_HOME"] = home
        os.environ.pop("DATABASE_URL", None)
        found = today()
    if problem := complaint(json.loads(RECORDED.read_text()), found):
        sys.exit(problem)
    RECORDED.write_text(json.dumps(found, indent=2) + "\n")
