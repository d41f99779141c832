"""Error lines from a real server name nobody."""

import socket
import sys

from tests.support.studies import COMMENTS, write_study

# The server, with a bug inside Flask's reach and one outside it. Each quotes the request.
FAULTY = """
import daxlab.web
from daxlab.cli import main
from flask import request

def create_app(database, create=daxlab.web.create_app):
    app = create(database)

    @app.get("/r/<token>/bug")
    def bug(token):
        try:
            {}[token]
        except KeyError as error:
            raise ValueError(request.url) from error

    def broken(environ, start_response, wsgi=app.wsgi_app):
        if "outside" in environ["PATH_INFO"]:
            raise LookupError(environ["RAW_URI"])
        return wsgi(environ, start_response)

    app.wsgi_app = broken
    return app

daxlab.web.create_app = create_app
main()
"""


def test_errors_say_what_failed_and_where_but_not_for_whom(serve, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    study = write_study(tmp_path, COMMENTS)
    server = serve(study, "--no-test-links", "--workers", 1, command=(sys.executable, tmp_path / "faulty.py"))
    for start, status in [
        ("GET /r/runsecret/bug?PROLIFIC_PID=person0001 HTTP/1.1", b"500"),
        ("GET /r/runsecret/outside?PROLIFIC_PID=person0001 HTTP/1.1", b"500"),
        ("GET /r/runsecret?PROLIFIC_PID= person0001 HTTP/1.1", b"400"),
        ("GET / HTTP/1.1\r\nperson0001", b"400"),
        # Left to itself, gunicorn believes this header from its own machine.
        ("GET /s/tiny HTTP/1.1\r\nSCRIPT_NAME: /s", b"200"),
    ]:
        with socket.create_connection(("127.0.0.1", server.port), 30, ("127.0.0.77", 0)) as connection:
            connection.sendall(f"{start}\r\nHost: localhost\r\n\r\n".encode())
            assert connection.makefile("rb").readline().split()[1] == status

    log = server.output + server.errors
    assert [secret for secret in ("runsecret", "person0001", "127.0.0.77", "token=") if secret in log] == []
    for wanted in (
        "GET /r/<token>/bug",
        "in bug",
        "KeyError",
        "ValueError",
        "LookupError",
        "Invalid request",
    ):
        assert wanted in log
