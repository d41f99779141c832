"""Suspended and killed commands, full and read-only disks, and a small PostgreSQL plan."""

import gzip
import os
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Barrier
from zipfile import ZipFile

import pytest
from sqlalchemy import NullPool, create_engine, select, text

from daxlab.store import database as database_module
from daxlab.store.database import data_folder, open_database
from daxlab.store.endings import erase
from daxlab.store.scratch import PREFIX
from daxlab.store.tables import Secret
from daxlab.web import create_app
from tests.export.sample import PROLIFIC, csv_rows, open_study, take_part
from tests.support.studies import COMMENTS
from tests.support.visitor import Visitor

DAXLAB = (sys.executable, "-m", "daxlab")
RELEASED = Path(__file__).parents[1] / "store/released/0002/daxlab.sqlite.gz"
# A command that is in the middle of a write until it reads a line.
WRITER = """
from daxlab.store.database import open_database
from daxlab.store.studies import find_study
with open_database().writing() as session:
    find_study(session, "tiny", lock=True)
    print(flush=True)
    input()
"""
# A command that stops for good when its private copy is half written.
HALF_WAY = """
import time
from daxlab.cli import main
from daxlab.export import TidyStudy
from daxlab.store import backup

def then_wait(work):
    return lambda *arguments: (work(*arguments), print(flush=True), time.sleep(60))

TidyStudy.write_csv, backup._contents = then_wait(TidyStudy.write_csv), then_wait(backup._contents)
main()
"""


@pytest.fixture
def sqlite():
    with closing(open_database()) as database:
        open_study(database, COMMENTS)
        take_part(create_app(database).test_client(), PROLIFIC, comment="private words")
        yield database


@contextmanager
def in_the_middle_of(script, *arguments):
    """A job of its own, as in a shell."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, *arguments], process_group=0, **pipes) as process:
        try:
            assert process.stdout.readline()
            yield process
        finally:
            process.kill()


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def test_ctrl_z_stops_a_command_only_between_writes(database, client):
    open_study(database, COMMENTS)
    with in_the_middle_of(WRITER) as command:
        command.send_signal(signal.SIGTSTP)
        command.stdin.write(b"\n")
        command.stdin.flush()
        assert os.WIFSTOPPED(os.waitpid(command.pid, os.WUNTRACED)[1])
        with ThreadPoolExecutor() as pool:
            try:
                pool.submit(take_part, client).result(timeout=8)
            finally:
                command.send_signal(signal.SIGCONT)
        assert command.wait(30) == 0


def test_a_writer_that_never_lets_go_is_reported_and_stops_no_export(sqlite, daxlab, monkeypatch):
    monkeypatch.setattr(database_module, "WAIT_FOR_LOCK_SECONDS", 0.1)
    client = create_app(open_database()).test_client()
    visitor = Visitor(client).enrol()
    with in_the_middle_of(WRITER):
        assert [client.get("/healthz").status_code, visitor.send(*visitor.events).status_code] == [503, 503]
        assert "private words" in daxlab("export", "tiny", "--out=-", "--table=answers").stdout
        assert "may be suspended" in daxlab("study", "tiny", "--status=paused", fails=True).stderr
    assert soon(lambda: client.get("/healthz").status_code == 200)
    visitor.finish()


def test_postgresql_ends_the_write_of_a_command_that_froze(postgres, monkeypatch):
    with closing(open_database()) as database:
        open_study(database, COMMENTS)
        impatient = f"import daxlab.store.pools as pools\npools.MOST_IDLE_SECONDS_IN_A_WRITE = 1{WRITER}"
        with in_the_middle_of(impatient):
            take_part(create_app(database).test_client())


def test_healthz_really_writes(sqlite):
    client, log = create_app(sqlite).test_client(), Path(f"{sqlite.place}-wal")
    before = log.read_bytes()
    assert client.get("/healthz").json == {"status": "ok"}
    assert log.read_bytes() != before


@pytest.mark.parametrize(
    "arguments",
    [
        ["export", "tiny", "--identities", "--out", "{}"],
        ["export", "tiny", "--identities", "--out", "{}/data.csv", "--table", "identities"],
        ["backup", "{}/backup.sqlite"],
    ],
    ids=["folder", "file", "backup"],
)
def test_a_killed_command_leaves_no_partial_copy(sqlite, tmp_path, arguments):
    with in_the_middle_of(HALF_WAY, *(each.format(tmp_path) for each in arguments)) as command:
        assert any(path.is_file() for path in tmp_path.rglob("*"))
        os.killpg(command.pid, signal.SIGKILL)
    assert soon(lambda: not any(tmp_path.iterdir()))


def test_the_next_command_removes_what_a_power_cut_left_but_not_what_is_in_use(sqlite, daxlab, tmp_path):
    with in_the_middle_of(HALF_WAY, "backup", tmp_path / "first"):
        [in_use], left = tmp_path.iterdir(), tmp_path / f"{PREFIX}left"
        left.mkdir()
        for folder in (in_use, left):
            os.utime(folder, (0, 0))
        daxlab("backup", tmp_path / "second")
        assert set(tmp_path.iterdir()) == {in_use, tmp_path / "second"}


def test_someone_who_withdraws_during_an_export_leaves_the_files_when_it_ends(sqlite):
    def in_the_files():
        # By another process, since closing a file drops every lock that this one has on it.
        return subprocess.run(["grep", "-rq", "last words", data_folder()]).returncode == 0

    visitor = take_part(create_app(sqlite).test_client(), comment="last words")
    with sqlite.reading() as exporting:
        exporting.scalar(select(Secret.id))
        erase(sqlite, visitor.token)
        assert in_the_files()
    assert soon(lambda: not in_the_files())


@pytest.fixture
def on_a_disk(tmp_path):
    """Runs a shell script with a copy of the data folder on a real, small disk that only it can see."""
    if subprocess.run("unshare -rm true", shell=True, capture_output=True).returncode:
        pytest.skip("This system does not let a process mount a disk of its own")
    (disk := tmp_path / "disk").mkdir()

    def run(state, script):
        prepare = {
            "full": f"cat /dev/zero >{disk}/filler 2>/dev/null",
            "read-only": f"mount -o remount,ro {disk}",
        }
        whole = f"""
            mount -t tmpfs -o size=20m none {disk} && cp "$DAXLAB_HOME"/* {disk} || exit
            {prepare[state]}
            export DAXLAB_HOME={disk}
            daxlab() {{ {" ".join(DAXLAB)} "$@"; }}
            {script}"""
        return subprocess.run(
            ["unshare", "-rm", "sh", "-c", whole], cwd=tmp_path, capture_output=True, text=True
        )

    return run


@pytest.mark.parametrize(
    ("state", "left"),
    [("full", "closed"), ("read-only", "closed"), ("read-only", "with a log"), ("full", "by an old release")],
)
def test_export_and_backup_need_not_write_to_the_data_folder(sqlite, on_a_disk, tmp_path, state, left):
    if left == "with a log":
        Path(f"{sqlite.place}-shm").unlink()
    else:
        sqlite.close()
    if left == "by an old release":
        Path(sqlite.place).write_bytes(gzip.decompress(RELEASED.read_bytes()))
    ran = on_a_disk(state, "daxlab export tiny --out data.zip && daxlab backup backup.sqlite")
    assert (ran.returncode, ran.stderr) == (0, "")
    runs = 3 if left == "by an old release" else 1
    with (
        ZipFile(tmp_path / "data.zip") as archive,
        closing(sqlite3.connect(tmp_path / "backup.sqlite")) as copy,
    ):
        assert len(csv_rows(archive.read("participants.csv"))) == runs
        assert copy.execute("SELECT count(*) FROM runs").fetchone() == (runs,)


def test_a_full_disk_gives_no_traceback_and_is_not_healthy(sqlite, on_a_disk):
    sqlite.close()
    health = (
        "from daxlab.store.database import open_database; from daxlab.web import create_app; "
        "print(create_app(open_database()).test_client().get('/healthz').status_code)"
    )
    script = f"""
        daxlab new disk/mine
        daxlab backup disk/backup
        daxlab export tiny --out disk/data.xlsx
        truncate --size=-100K disk/filler
        daxlab serve demo --port 0
        {sys.executable} -c "{health}"
    """
    ran = on_a_disk("full", script)
    assert "Traceback" not in ran.stderr
    assert ran.stderr.count("Error: ") == 4, ran.stderr
    assert ran.stdout.endswith("503\n")


def as_administrator(database, statement):
    url = database.engine.url
    with create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as connection:
        others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        result = connection.execute(text(statement.format(others=others, name=url.database)))
        return result.all() if result.returns_rows else None


def test_a_busy_worker_takes_few_of_postgresqls_connections_even_when_each_thread_needs_two(postgres):
    with closing(open_database()) as database:
        everyone = Barrier(16)

        def nested(_):
            everyone.wait()
            with database.reading() as outer, database.reading() as inner:
                return [each.scalar(text("SELECT 1 FROM pg_sleep(0.02)")) for each in (outer, inner)]

        with ThreadPoolExecutor(16) as threads:
            assert list(threads.map(nested, range(16))) == [[1, 1]] * 16
        assert len(as_administrator(database, "SELECT pid {others}")) <= 5


def test_no_request_fails_after_postgresql_restarts(postgres):
    with closing(open_database()) as database:
        open_study(database, COMMENTS)
        visitor = Visitor(create_app(database).test_client()).enrol()
        assert as_administrator(database, "SELECT pg_terminate_backend(pid, 5000) {others}")
        visitor.finish()


def test_a_postgresql_that_only_reads_is_exported_and_is_not_healthy(postgres, daxlab, tmp_path):
    with closing(open_database()) as database:
        open_study(database, COMMENTS)
        take_part(client := create_app(database).test_client())
        as_administrator(database, "ALTER DATABASE {name} SET default_transaction_read_only = on")
        database.close()
        assert client.get("/healthz").status_code == 503
    assert "participants: 1 row" in daxlab("export", "tiny", "--out", tmp_path / "data").output
    assert "1 run" in daxlab("backup", tmp_path / "backup").output
