"""Runs in psiTurk's own environment: its application for gunicorn, and commands to fill and export.

psiTurk's shell is never started, since it calls outside hosts.
"""

import sqlite3
import sys
from datetime import datetime
from pathlib import Path

from psiturk.db import db_session, engine
from psiturk.experiment import app
from psiturk.models import Participant
from psiturk.psiturk_statuses import COMPLETED
from sqlalchemy import event

__all__ = ["app"]

_PRAGMAS = "PRAGMA busy_timeout=15000; PRAGMA synchronous=FULL"
event.listen(engine, "connect", lambda connection, _: connection.executescript(_PRAGMAS))
# psiTurk connects anew for each request. While one connection stays open, closing the others is cheap.
_kept_open = sqlite3.connect(engine.url.database)
_kept_open.execute("PRAGMA journal_mode=WAL")
_kept_open.execute("SELECT count(*) FROM sqlite_master").fetchall()


def fill(participants: int, saved: str) -> None:
    """Add finished participants until there are this many, each with `saved` as their data."""
    finished = {"status": COMPLETED, "mode": "live", "codeversion": "0.0.1", "datastring": saved}
    finished |= {"cond": 0, "counterbalance": 0, "hitid": "hit", "beginhit": datetime.now()}  # noqa: DTZ005
    rows = [
        {
            "uniqueid": f"W{number}:A{number}",
            "workerid": f"W{number}",
            "assignmentid": f"A{number}",
            **finished,
        }
        for number in range(Participant.query.count(), participants)
    ]
    db_session.bulk_insert_mappings(Participant, rows)
    db_session.commit()


def export() -> None:
    """The three files of its `download_datafiles`, from the methods that the command calls."""
    everyone = Participant.query.all()
    for rows_of in (Participant.get_trial_data, Participant.get_event_data, Participant.get_question_data):
        Path(f"{rows_of.__name__}.csv").write_text("".join(map(rows_of, everyone)))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["fill", participants]:
            fill(int(participants), sys.stdin.read())
        case ["export"]:
            export()
