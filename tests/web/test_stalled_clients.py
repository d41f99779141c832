"""Clients who stop half way hold nothing up, and are dropped."""

import json
import os
import socket
import subprocess
import sys
import time
import zlib
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import pytest

from daxlab.store.database import open_database
from daxlab.store.studies import add_study
from daxlab.web import create_app
from daxlab.web.server import THREADS_PER_WORKER, listen
from tests.deployment.proxies import ROOT
from tests.support.studies import BETS, exported, study_from, write_study
from tests.support.visitor import Visitor

# The server with the given patience, a reply too large for a socket's buffers, and a place for uploads.
SERVER = """
import os, zlib
import daxlab.web.server
from daxlab.cli import main
from flask import request

def create_app(database, create=daxlab.web.create_app):
    app = create(database)
    app.add_url_rule("/large", "large", lambda: b"x" * 10_000_000)

    @app.post("/upload")
    def upload():
        request.max_content_length = 10_000_000
        return str(zlib.crc32(request.get_data()))

    return app

daxlab.web.create_app = create_app
daxlab.web.server.GUNICORN_SETTINGS["keepalive"] = int(os.environ["PATIENCE"])
main()
"""
POST = "POST {address}/events HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
STALLS = {
    "says nothing": "",
    "half its headers": POST,
    "no body": POST + "Content-Length: 300\r\n\r\n",
    "half its body": POST + 'Content-Length: 300\r\n\r\n{"events"',
    "half a chunk": POST + "Transfer-Encoding: chunked\r\n\r\nff\r\n{",
    "none of too large a body": POST + "Content-Length: 3000000\r\n\r\n",
    "idle after a reply": "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
    "never closes": "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n",
}
DOWNLOAD = "GET /large HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.fixture
def visitor():
    with closing(open_database()) as database:
        add_study(database, study_from(BETS))
        yield Visitor(create_app(database).test_client()).enrol()


@pytest.fixture
def server_with(serve, tmp_path):
    def start(patience):
        (tmp_path / "server.py").write_text(SERVER)
        command, environment = (sys.executable, tmp_path / "server.py"), {"PATIENCE": str(patience)}
        study = write_study(tmp_path, BETS)
        return serve(study, "--workers", 1, command=command, env=os.environ | environment)

    return start


def having_sent(port, text):
    connection = socket.create_connection(("127.0.0.1", port), 30)
    connection.sendall(text.encode())
    return connection


def until_closed(connection):
    received = bytearray()
    with connection, suppress(ConnectionResetError):
        while more := connection.recv(2**20):
            received += more
    return bytes(received)


def take_part_beside_stalled_clients(port, visitor, stalls):
    with ExitStack() as stack:
        for stall in stalls * (THREADS_PER_WORKER + 1):
            stack.enter_context(having_sent(port, stall.replace("{address}", visitor.address)))
        own = stack.enter_context(closing(HTTPConnection("127.0.0.1", port, timeout=30)))
        for path, body in [*(("events", {"events": [each]}) for each in visitor.events), ("finish", {})]:
            own.request(
                "POST", f"{visitor.address}/{path}", json.dumps(body), {"Content-Type": "application/json"}
            )
            with own.getresponse() as response:
                assert response.status == 200, response.read()
                response.read()
    assert [row["status"] for row in exported()["participants"]] == ["finished"]


def test_saves_go_on_beside_more_stalled_clients_than_threads(visitor, server_with):
    server = server_with(patience=600)
    take_part_beside_stalled_clients(server.port, visitor, [*STALLS.values(), DOWNLOAD])
    assert server.errors == ""


def test_so_they_do_under_ones_own_gunicorn(visitor):
    with listen("127.0.0.1", 0) as listener:
        command = [
            sys.executable,
            "-m",
            "gunicorn",
            f"--bind=fd://{listener.fileno()}",
            "--threads=16",
            "wsgi:app",
        ]
        with subprocess.Popen(command, cwd=ROOT, pass_fds=[listener.fileno()]) as process:
            try:
                take_part_beside_stalled_clients(listener.getsockname()[1], visitor, [STALLS["no body"]])
            finally:
                process.terminate()


def test_stalled_clients_are_dropped_and_no_unsent_event_is_refused(visitor, server_with):
    server = server_with(patience=1)
    stalled = {
        name: having_sent(server.port, stall.replace("{address}", visitor.address))
        for name, stall in STALLS.items()
    }
    stalled["left"] = having_sent(server.port, STALLS["half its body"].replace("{address}", visitor.address))
    stalled["left"].shutdown(socket.SHUT_WR)
    with having_sent(server.port, DOWNLOAD) as not_reading:
        not_reading.recv(1)
        time.sleep(2.5)
        assert len(until_closed(not_reading)) < 10_000_000
    statuses = {name: until_closed(connection)[9:12] for name, connection in stalled.items()}
    replied = {"none of too large a body": b"413", "idle after a reply": b"200", "never closes": b"200"}
    assert statuses == dict.fromkeys(stalled, b"") | replied
    assert server.errors == ""


def test_large_uploads_and_downloads_arrive_whole(server_with):
    content = os.urandom(5_000_000)
    with closing(HTTPConnection("127.0.0.1", server_with(patience=30).port, timeout=30)) as connection:
        for sized_or_chunked in (content, iter([content])):
            connection.request("POST", "/upload", sized_or_chunked)
            assert int(connection.getresponse().read()) == zlib.crc32(content)
        connection.request("GET", "/large")
        assert connection.getresponse().read() == b"x" * 10_000_000
