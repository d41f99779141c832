"""Running the application: under gunicorn, or waitress on Windows."""

import gc
import os
import signal
import socket
import sys
from typing import Any

from flask import Flask

from ..errors import InputError

# Threads mostly wait for the disk, and those that wait together share a commit.
THREADS_PER_WORKER = 16
MOST_CONNECTIONS_PER_WORKER = 4000
# A client who makes no progress for this long is dropped. It outlasts a training trial, so that a
# participant keeps one connection.
IDLE_SECONDS = 30
GUNICORN_SETTINGS = {
    "worker_class": "daxlab.web.worker.Worker",
    "threads": THREADS_PER_WORKER,
    "worker_connections": MOST_CONNECTIONS_PER_WORKER,
    "keepalive": IDLE_SECONDS,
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
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
        ) from None
    # gunicorn sets this too late for whoever connects while it starts: each reply to them would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def allow_many_connections() -> None:
    """A shell's usual limit, 256 or 1,024 open files, would stop a worker in the middle of a crowd."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MOST_CONNECTIONS_PER_WORKER
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < wanted else wanted, hard))


def _leave_quietly(_: Any, worker: Any) -> None:
    """Ctrl+C stops a worker by itself, and gunicorn's own signal would then kill it on its way out."""
    if worker.pid == os.getpid():
        signal.signal(signal.SIGQUIT, signal.SIG_IGN)


def run_server(app: Flask, listener: socket.socket, workers: int) -> None:
    if sys.platform == "win32":
        import waitress

        # Python on Windows can watch 512 sockets. waitress would stop accepting at 100.
        limits = {"connection_limit": 500, "channel_timeout": IDLE_SECONDS}
        waitress.serve(app, sockets=[listener], threads=workers * THREADS_PER_WORKER, **limits)
        return

    from gunicorn.app.base import BaseApplication

    settings = GUNICORN_SETTINGS | {"bind": f"fd://{listener.detach()}", "workers": workers}

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for key, value in settings.items():
                self.cfg.set(key, value)
            self.cfg.set("worker_exit", _leave_quietly)

        def load(self) -> Flask:
            return app

    allow_many_connections()
    # What is loaded by now stays for good, so no collection need pause a worker to look through it.
    gc.freeze()
    Server().run()
