"""CPU time of each console page with 2,000 and 20,000 participants: `python benchmarks/console.py`.

A hundred runs of Experiment 3 are played and then copied. A fifth of them stop part of the way.
"""

import os
import re
import tempfile
import time
from statistics import median

from sqlalchemy import insert, literal, select

from daxlab.recruiters import Arrival
from daxlab.store.console.accounts import add_account
from daxlab.store.database import Database, open_database
from daxlab.store.endings import finish
from daxlab.store.enrolment import Applicant, enrol
from daxlab.store.recording import DeviceReport, open_page, record
from daxlab.store.rehearsal import rehearsed_events
from daxlab.store.runs import plans_of
from daxlab.store.studies import add_study
from daxlab.store.tables import Run, StoredEvent
from daxlab.studies import LoadedStudy, load_study
from daxlab.studies.study import Bonus
from daxlab.tasks.base import SimulatedParticipant
from daxlab.web import create_app

STUDY, PLAYED = "kachergis2017-exp3", 100
CSRF = r'name="csrf_token" value="([^"]+)"'
DEVICE = DeviceReport(kind="computer", browser="", width=1440, height=900, automated=False)


def play(database: Database) -> list[Run]:
    runs = []
    for number in range(PLAYED):
        arrival = Arrival("prolific", f"id{number}", {"PROLIFIC_PID": f"id{number}"})
        runs.append(run := enrol(database, STUDY, Applicant(arrival)))
        open_page(database, run.token, DEVICE)
        events = list(rehearsed_events(plans_of(database, run.token), SimulatedParticipant(number), 1))
        record(database, run.token, events if number % 5 else events[: 2 * number + 1])
        if number % 5:
            finish(database, run.token)
    return runs


def copy_runs(database: Database, copies: range) -> None:
    """Only unfinished runs' events are copied, since no page of totals reads the others'."""
    runs, events = Run.__table__.c, StoredEvent.__table__.c
    unfinished = select(Run.id).where(Run.id <= PLAYED, Run.status == "started")
    with database.transaction() as connection:
        for copy in copies:
            own = {
                name: runs[name] + literal(f"-{copy}")
                for name in ("token", "participant", "identity", "code")
            }
            own["id"] = runs.id + copy * PLAYED
            copied = select(*(own.get(each.name, each) for each in runs)).where(runs.id <= PLAYED)
            connection.execute(insert(Run).from_select(runs.keys(), copied))
            logged = select(events.run_id + copy * PLAYED, *list(events)[1:]).where(
                events.run_id.in_(unfinished)
            )
            connection.execute(insert(StoredEvent).from_select(events.keys(), logged))


def main() -> None:
    database, loaded = open_database(), load_study(STUDY)
    study = loaded.study.model_copy(update={"bonus": Bonus(per_correct=0.02)})
    add_study(database, LoadedStudy(study, loaded.stimuli, loaded.texts, loaded.paths))
    someone = play(database)[1].participant
    client, link = (
        create_app(database).test_client(),
        f"/console/welcome?token={add_account(database, 'ada')}",
    )
    csrf = re.findall(CSRF, client.get(link).text)[0]
    client.post(link, data={"csrf_token": csrf, "password": "a benchmark", "again": "a benchmark"})
    pages = ("", "/results", "/participants", "/participants?show=flagged", f"/participants/{someone}")
    for copies in (range(1, 20), range(20, 200)):
        copy_runs(database, copies)
        print(f"{copies.stop * PLAYED:,} participants: first, then median of 5, in ms of CPU")
        for page in (*pages, "/try", "/links", "/payments", "/data", "/versions"):
            times = []
            for _ in range(6):
                start = time.process_time()
                assert client.get(f"/console/studies/{STUDY}{page}").status_code == 200
                times.append(1000 * (time.process_time() - start))
            print(f"  {page or '/':32} {times[0]:6.0f} {median(times[1:]):6.0f}")
        start = time.process_time()
        csrf = re.findall(CSRF, client.get("/console").text)[0]
        form = {"csrf_token": csrf, "kind": "bonus", "recruiter": "prolific"}
        assert (
            "is new"
            in client.post(f"/console/studies/{STUDY}/payments", data=form, follow_redirects=True).text
        )
        print(f"  {'making and showing a bonus list':32} {1000 * (time.process_time() - start):6.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DAXLAB_HOME=home, DATABASE_URL="")
        main()
