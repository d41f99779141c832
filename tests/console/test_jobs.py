"""A job whose server stops."""

import subprocess
import sys
import time
from pathlib import Path

import pytest
from sqlalchemy import update

from daxlab.store.console.jobs import add_job
from daxlab.store.console.tables import Job
from tests.console.researcher import text_of
from tests.support.studies import HEADER, READING

# A server that stops as soon as its job has started.
_SERVER = """
import io, os, signal, sys, time
from daxlab.store.database import open_database
from daxlab.web import create_app
from daxlab.web.console.commands import Command
from tests.console.researcher import Browser

started, start = [], Command.start
Command.start = lambda self, words: (start(self, words), started.append(self.folder))[0]
browser = Browser(create_app(open_database()))
browser.sign_in()
browser.post("/console/upload", follow=False, file=(io.BytesIO(sys.argv[1].encode()), "new.toml"))
while not started:
    time.sleep(0.01)
print(started[0], flush=True)
if sys.argv[2] == "killed":
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.parametrize("how", ["ended", "killed"])
def test_a_job_that_outlives_its_server_reports_its_own_end_and_leaves_no_files(owner, how):
    arguments = [sys.executable, "-c", _SERVER, HEADER + READING, how]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        folder = Path(server.stdout.readline().strip())
    assert "Done Added new as a draft" in owner.outcome(owner.get("/console/jobs/1"))
    deadline = time.monotonic() + 10
    while folder.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not folder.exists()


def test_a_job_that_was_killed_is_not_said_to_have_done_nothing(app, database, owner):
    add_job(database, Job(account_id=1, title="Simulating", onward="/console", state="running"))
    with database.transaction() as connection:
        connection.execute(update(Job).values(seen_at=Job.seen_at - 61_000))
    page = text_of(owner.get("/console/jobs/1"))
    assert "This was interrupted" in page
    assert "Some or all of it may be done" in page
