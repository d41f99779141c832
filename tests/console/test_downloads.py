import csv
import io
import os
import re
import zipfile
from contextlib import closing

import pytest
from sqlalchemy import update

from daxlab.errors import InputError
from daxlab.store.console.jobs import add_job
from daxlab.store.console.members import grant
from daxlab.store.console.tables import Job
from daxlab.store.links import sign_link
from daxlab.store.studies import add_study
from daxlab.web.console import commands
from tests.console.researcher import STUDY, TINY, Researcher, database_of, prolific_link, take_part, text_of
from tests.support.studies import exported, study_from

DATA = f"{TINY}/data"


def test_a_download_has_ids_only_when_asked(app, owner):
    take_part(app, prolific_link(1))
    for query, with_ids in (("", False), ("&identities=on", True)):
        with owner.get(f"{DATA}/export?format=csv{query}") as response:
            archive = zipfile.ZipFile(io.BytesIO(response.data))
        assert "responses.csv" in archive.namelist()
        assert any(b"person001" in archive.read(name) for name in archive.namelist()) == with_ids
    refused = owner.get(f"{DATA}/export?format=psych-ds&identities=on", follow_redirects=True)
    assert "Psych-DS is for sharing, and never has" in text_of(refused)


def test_the_report_is_made_by_commands_and_shown_in_a_sandbox(app, database, owner):
    take_part(app, prolific_link(1))
    take_part(app, f"/s/tiny?token={sign_link(database, 'tiny', 'test')}")
    page = owner.get(f"{DATA}/report?runs=test")
    assert "rests on 1 test run." in page.text
    assert page.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
    assert "Methods" in page.text
    assert "person001" not in page.text
    names = zipfile.ZipFile(io.BytesIO(owner.get(f"{DATA}/report?figures=1").data)).namelist()
    assert {name.rpartition(".")[2] for name in names} >= {"html", "svg", "pdf"}


def test_a_token_reads_one_studys_tables_until_it_is_revoked(app, database, owner):
    take_part(app, prolific_link(1))
    take_part(app, f"/s/tiny?token={sign_link(database, 'tiny', 'test')}")
    add_study(database, study_from(*STUDY, name="other"))
    reader, script = Researcher(app, "bo", "read-only"), app.test_client()
    made = [each.post(f"{DATA}/tokens") for each in (owner, reader)]
    address, readers = (re.search(r"read\.csv\(&#34;(.*?)&#34;", page.text)[1] for page in made)
    with script.get(f"{readers}&include=test&identities=on") as response:
        assert list(csv.DictReader(io.StringIO(response.text))) == exported()["trials"]
        assert "Set-Cookie" not in response.headers
    assert address.partition("=")[2] not in owner.get(DATA).text
    assert script.get(address.replace("trials", "identities")).status_code == 404
    assert script.get(address.replace("tiny", "other")).status_code == 403
    digest = re.search(r'name="digest" value="(\w+)"', made[0].text)[1]
    reader.post(f"{DATA}/tokens/revoke", digest=digest)
    assert digest in owner.get(DATA).text
    owner.post(f"{DATA}/tokens/revoke", digest=digest)
    grant(database, "bo", "tiny", None)
    assert [script.get(each).status_code for each in (address, readers)] == [403, 403]


def test_transfers_never_take_all_of_a_workers_threads(owner, monkeypatch):
    monkeypatch.setattr(commands, "MOST_TRANSFERS", 1)
    with owner.get(f"{DATA}/tables/bets.csv"):
        busy = owner.get(f"{DATA}/tables/bets.csv")
        assert owner.post("/console/upload").status_code == 503
    assert (busy.status_code, busy.headers["Retry-After"]) == (503, "5")
    assert [owner.post("/console/upload").status_code for _ in range(2)] == [200, 200]


def test_an_export_that_fails_half_way_does_not_end_like_a_whole_one(owner, monkeypatch):
    monkeypatch.setattr("daxlab.web.console.downloads.CHUNK_BYTES", 1)
    start = commands.Command.start

    def end_as_if_killed(command, arguments):
        output = start(command, arguments)
        command._process.wait()
        command._process.returncode = -9
        return output

    monkeypatch.setattr(commands.Command, "start", end_as_if_killed)
    with owner.get(f"{DATA}/tables/bets.csv") as response, pytest.raises(InputError, match="unexpectedly"):
        response.get_data()


def test_a_command_is_niced_and_stopped_at_its_time_limit(app, monkeypatch):
    monkeypatch.setattr(commands, "MOST_SECONDS", 0.3)
    with app.app_context(), closing(commands.Command(database_of(app))) as command:
        command.start(["simulate", "tiny", "--participants=100000"])
        ours = os.getpriority(os.PRIO_PROCESS, 0)
        assert os.getpriority(os.PRIO_PROCESS, command._process.pid) == min(ours + 10, 19)
        with pytest.raises(InputError, match="longer than the limit"):
            command.check()
    assert not command.folder.exists()


def test_jobs_are_bounded_and_one_that_died_with_its_server_says_so(app, database, owner):
    for _ in range(2):
        add_job(database, Job(account_id=1, title="Simulating", onward="/console"))
    assert "2 jobs under way" in owner.post(f"{TINY}/simulate", participants=1).text
    with database.transaction() as connection:
        connection.execute(update(Job).values(seen_at=Job.seen_at - 61_000))
    assert "The server stopped before this had started" in owner.get("/console/jobs/1").text
    add_job(database, Job(account_id=1, title="Simulating", onward="/console"))


def test_the_console_simulates_only_bundled_learners_in_bounded_numbers(owner):
    assert owner.post(f"{TINY}/simulate", participants=5, model="own.py").status_code == 400
    for typed in ("0", "2001", "many"):
        assert "Choose from 1 to 2,000" in owner.post(f"{TINY}/simulate", participants=typed).text
