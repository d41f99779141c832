"""Servers under one gunicorn configuration, and commands, with what they cost. Needs Linux's /proc."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from daxlab.web.server import GUNICORN_SETTINGS, listen

WORKERS = 2
HERE = Path(__file__).parent


class Server(NamedTuple):
    port: int
    pid: int

    def _workers(self) -> list[Path]:
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
        return [Path("/proc", pid) for pid in children]

    def cpu_seconds(self) -> float:
        """User and system time of the workers."""
        fields = [(worker / "stat").read_text().rpartition(")")[2].split() for worker in self._workers()]
        return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        """The peak memory of the largest worker."""
        peaks = [
            (worker / "status").read_text().partition("VmHWM:")[2].split()[0] for worker in self._workers()
        ]
        return max(map(int, peaks)) / 1000


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


class Site(NamedTuple):
    """An application with its data: the interpreter, folder and variables that its processes get."""

    folder: Path
    python: str = sys.executable
    variables: Mapping[str, str] = {}

    def start(self, *arguments: str, **options: object) -> subprocess.Popen[str]:
        inherited = {key: value for key, value in os.environ.items() if key in ("PATH", "LANG")}
        path = f"{HERE}:{HERE.parent.parent}"
        env = inherited | {"HOME": str(self.folder), "PYTHONPATH": path, **self.variables}
        return subprocess.Popen([self.python, *arguments], cwd=self.folder, env=env, text=True, **options)

    def run(self, *arguments: str, given: str = "", niceness: int = 0) -> Cost:
        # A child's peak memory starts from its parent's, so a small process stands between them.
        started = perf_counter()
        process = self.start(
            "-c",
            _MEASURED,
            str(niceness),
            self.python,
            *arguments,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        printed = process.communicate(given)[0]
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, arguments)
        return Cost(perf_counter() - started, *map(float, printed.split()))

    @contextmanager
    def under_gunicorn(self, app: str) -> Iterator[Server]:
        settings = self.folder / "gunicorn.conf.py"
        # daxlab's worker cannot be imported in another environment.
        chosen = GUNICORN_SETTINGS | ({} if self.python == sys.executable else {"worker_class": "gthread"})
        settings.write_text("".join(f"{key} = {value!r}\n" for key, value in chosen.items()))
        with listen("127.0.0.1", 0) as listener:
            port, fd = listener.getsockname()[1], listener.fileno()
            arguments = ("-m", "gunicorn", f"--bind=fd://{fd}", f"--workers={WORKERS}", app)
            process = self.start(*arguments, pass_fds=[fd])
        with _stopping(process):
            yield Server(port, process.pid)

    @contextmanager
    def daxlab_serve(self, study: str) -> Iterator[Server]:
        arguments = ("-m", "daxlab", "serve", study, "--port=0", f"--workers={WORKERS}")
        with _stopping(process := self.start(*arguments, stdout=subprocess.PIPE)):
            ports = (found[1] for line in process.stdout if (found := re.match(r"Serving at .*:(\d+)", line)))
            yield Server(int(next(ports)), process.pid)


@contextmanager
def _stopping(process: subprocess.Popen[str]) -> Iterator[None]:
    with process:
        try:
            yield
        finally:
            process.terminate()


_MEASURED = """
import os, resource, subprocess, sys
os.nice(int(sys.argv[1]))
subprocess.run(sys.argv[2:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1000)
"""
