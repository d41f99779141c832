"""Running the application: under gunicorn, or waitress on Windows."""

import socket
import sys

from flask import Flask

from ..errors import InputError

THREADS_PER_WORKER = 8
GUNICORN_SETTINGS = {
    "worker_class": "gthread",
    "threads": THREADS_PER_WORKER,
    "worker_connections": 4000,
    # Longer than a training trial, so that a participant keeps one connection.
    "keepalive": 30,
    "graceful_timeout": 5,
    # gunicorn would believe forwarding headers from this machine. Those are for proxy.py to judge.
    "forwarded_allow_ips": "",
    "loglevel": "warning",
    "control_socket_disable": True,
}


def listen(host: str, port: int) -> socket.socket:
    """Binding first gives a clear error, and the real port where 0 was asked for."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
        ) from None


def run_server(app: Flask, listener: socket.socket, workers: int) -> None:
    if sys.platform == "win32":
        import waitress

        waitress.serve(app, sockets=[listener], threads=workers * THREADS_PER_WORKER)
        return

    from gunicorn.app.base import BaseApplication

    settings = GUNICORN_SETTINGS | {"bind": f"fd://{listener.detach()}", "workers": workers}

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for key, value in settings.items():
                self.cfg.set(key, value)

        def load(self) -> Flask:
            return app

    Server().run()
