"""Nothing that was acknowledged is lost, and nothing is acknowledged that was not stored."""

import json
import random
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
from sqlalchemy import create_engine, event, select
from sqlalchemy.pool import NullPool

from daxlab.simulation.over_http import Browser
from daxlab.store.database import open_database
from daxlab.store.rehearsal import rehearsed_events
from daxlab.store.runs import plans_of
from daxlab.store.studies import add_study
from daxlab.store.tables import Run, StoredEvent
from daxlab.tasks.base import SimulatedParticipant
from daxlab.web import create_app
from tests.support.studies import BETS, COMMENTS, exported, study_from, write_study
from tests.support.visitor import DEVICE, Visitor


def start_run(browser, database):
    address = browser.submit("/s/tiny", {"answer": "agree", "visit": f"{random.getrandbits(128):032x}"})
    load = browser.post(f"{address}/loads", DEVICE)["load"]
    events = rehearsed_events(plans_of(database, address[3:]), SimulatedParticipant(0), load)
    return address, [each.model_dump() for each in events]


def test_sqlite_commits_reach_the_disk():
    with open_database().engine.connect() as connection:
        pragmas = [
            connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")
        ]
    assert pragmas == ["wal", 2]


@pytest.mark.parametrize("kills", [3, pytest.param(20, marks=pytest.mark.slow)])
def test_kill_9_under_load_loses_and_doubles_nothing(database, serve, tmp_path, kills):
    study = write_study(tmp_path, BETS)
    server, stop, acknowledged = serve(study), Event(), []

    def take_part():
        with closing(Browser(server.url)) as browser:
            for _ in range(2000):
                address, events = start_run(browser, database)
                for each in events:
                    browser.post(f"{address}/events", {"events": [each]})
                    acknowledged.append((address[3:], each["sequence"], each["data"]))
                browser.post(f"{address}/finish", {})
                if stop.is_set():
                    return

    with ThreadPoolExecutor(8) as pool:
        people = [pool.submit(take_part) for _ in range(8)]
        try:
            for kill in range(kills):
                enough, deadline = len(acknowledged) + 30 + 7 * kill, time.monotonic() + 60
                while len(acknowledged) < enough and time.monotonic() < deadline:
                    time.sleep(0.002)
                server.stop(signal.SIGKILL)
                wait_until_free(server.port)
                server = serve(study, port=server.port)
        finally:
            stop.set()
    for person in people:
        person.result()

    with database.reading() as session:
        stored = session.execute(select(Run.token, StoredEvent.sequence, StoredEvent.data).join(Run)).all()
    assert len(acknowledged) >= 30 * kills
    assert sorted((token, sequence, json.loads(data)) for token, sequence, data in stored) == sorted(
        acknowledged
    )
    assert {row["status"] for row in exported()["participants"]} == {"finished"}


def wait_until_free(port):
    for _ in range(500):
        try:
            socket.create_server(("127.0.0.1", port)).close()
            break
        except OSError:
            time.sleep(0.02)


def test_a_full_database_is_a_retryable_error():
    database = open_database()
    add_study(database, study_from(COMMENTS))
    visitor = Visitor(create_app(database).test_client()).enrol()
    visitor.events[0]["data"]["answers"]["comments"] = "é" * 5000

    # SQLite reports this limit exactly as it does a full disk, once migrations' free pages are gone.
    with closing(sqlite3.connect(database.place)) as connection:
        connection.execute("VACUUM")

    def fill(connection, *_):
        connection.execute("PRAGMA max_page_count=1")

    event.listen(database.engine, "checkout", fill)
    database.close()
    refused = visitor.send(*visitor.events)
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
    assert visitor.post("finish").status_code == 409

    event.remove(database.engine, "checkout", fill)
    database.close()
    visitor.finish()
    assert [row["answer"] for row in exported()["answers"]] == ["é" * 5000]


def test_a_database_that_is_down_is_a_retryable_error(postgres):
    database = open_database()
    add_study(database, study_from(COMMENTS))
    client = create_app(database).test_client()
    visitor = Visitor(client).enrol()
    url = database.engine.url
    admin = create_engine(url.set(database="postgres"), isolation_level="AUTOCOMMIT", poolclass=NullPool)
    with admin.connect() as connection:
        connection.exec_driver_sql(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS false")
        connection.exec_driver_sql(
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{url.database}'"
        )
        requests = [visitor.send(*visitor.events), client.get("/healthz"), Visitor(client).answer_consent()]
        assert [response.status_code for response in requests] == [503] * 3
        connection.exec_driver_sql(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS true")
    visitor.finish()
    assert len(exported()["answers"]) == 1
    database.close()


def test_two_servers_start_at_once_and_serve_one_participant_in_turn(either_database, serve, tmp_path):
    study = write_study(tmp_path, BETS)
    with ThreadPoolExecutor() as pool:
        servers = list(pool.map(lambda _: serve(study, "--workers", 1), range(2)))
        assert (
            servers[0].test_link("tiny").partition("?")[2] == servers[1].test_link("tiny").partition("?")[2]
        )
        browsers = [Browser(server.url) for server in servers]
        address, events = start_run(browsers[0], database := open_database())
        for turn, each in enumerate(events):
            browsers[turn % 2].post(f"{address}/events", {"events": [each]})
        list(pool.map(lambda browser: browser.post(f"{address}/finish", {}), browsers))
    assert browsers[0].get(address) == browsers[1].get(address)
    tables = exported()
    assert [(row["status"], row["version"]) for row in tables["participants"]] == [("finished", "1")]
    assert len(tables["bets"]) == 4
    database.close()


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_serve_stops_cleanly_with_a_connection_open(serve, tmp_path, how):
    # A second worker might still be starting, and would miss the signal.
    server = serve(write_study(tmp_path, BETS), "--workers", 1)
    with closing(Browser(server.url)) as browser:
        browser.get("/healthz")
        assert server.stop(how) == 0
    assert server.errors == ""


def test_serving_imports_no_numerical_stack():
    script = "import sys, wsgi; print({'numba', 'scipy', 'polars', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
