"""Long work runs as a `daxlab` command of its own, at low priority, so that no participant waits for it."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from pathlib import Path
from typing import IO

from flask import current_app
from werkzeug.exceptions import ServiceUnavailable

from ...errors import InputError
from ...store.console.jobs import MOST_SECONDS
from ...store.database import Database, data_folder
from ...store.scratch import shared_scratch_folder

NICENESS = 10
# An upload or a download holds one of a worker's threads. The rest stay free for participants.
MOST_TRANSFERS = 3


def places(kind: str, how_many: int) -> threading.Semaphore:
    """This worker's bound on commands of one kind."""
    bound: threading.Semaphore = current_app.extensions.setdefault(kind, threading.Semaphore(how_many))
    return bound


def begin_transfer() -> Callable[[], None]:
    """Returns what ends it."""
    if not (place := places("transfers", MOST_TRANSFERS)).acquire(blocking=False):
        raise ServiceUnavailable("The server is busy with other uploads and downloads.", retry_after=5)
    return place.release


class Command:
    """Runs in a `folder` of its own, where it finds the files that it is given. Close it to remove that."""

    def __init__(self, database: Database) -> None:
        self._database, self._log = database, current_app.logger
        self._scratch = ExitStack()
        self.folder, self._folder_holds = self._scratch.enter_context(shared_scratch_folder())
        self._module = ["daxlab"]
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process: subprocess.Popen[bytes] | None = None
        self._timer = threading.Timer(MOST_SECONDS, self._give_up)
        self._timer.daemon, self._too_long = True, False

    def start(self, arguments: Sequence[str]) -> IO[bytes]:
        """Returns its standard output."""
        self._name = arguments[0]
        # -P keeps uploaded files off the import path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", *self._module, *arguments],
            cwd=self.folder,
            env=self._environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            pass_fds=self._folder_holds,
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        if sys.platform != "win32":
            lower = os.getpriority(os.PRIO_PROCESS, 0) + NICENESS
            os.setpriority(os.PRIO_PROCESS, self._process.pid, lower)
        if not self._timer.ident:
            self._timer.start()
        assert self._process.stdout
        return self._process.stdout

    def run(self, arguments: Sequence[str]) -> bytes:
        """Its standard output, once it has succeeded. Another can then run in the same folder."""
        with self.start(arguments) as output:
            printed = output.read()
        self.check()
        return printed

    def in_background(
        self,
        queue: str,
        work: Callable[[], None],
        on_failure: Callable[[str], None],
        meanwhile: AbstractContextManager[None] | None = None,
    ) -> None:
        """Do the `work` in a thread, once this worker's earlier work in the `queue` is done, and then close.

        `on_failure` is given the cause. `meanwhile` is entered for the wait as well as the work.
        """
        place = places(queue, 1)

        def follow() -> None:
            try:
                with meanwhile or nullcontext(), place, closing(self):
                    work()
            except (InputError, OSError) as error:
                # PostgreSQL cannot store a NUL, which a message can quote from an upload.
                on_failure(str(error).replace("\0", ""))

        threading.Thread(target=follow, daemon=True).start()

    def run_as_job(self, job_id: int, arguments: Sequence[str]) -> None:
        """A job goes on if this server stops, and records its own outcome."""
        self._module = ["daxlab.cli._job", str(job_id)]
        self.run(arguments)

    def _environment(self) -> dict[str, str]:
        url = self._database.engine.url
        on_disk = self._database.is_sqlite
        return os.environ | {
            "DAXLAB_HOME": str(Path(str(url.database)).parent if on_disk else data_folder()),
            "DATABASE_URL": "" if on_disk else url.render_as_string(hide_password=False),
            "TMPDIR": str(self.folder),
            "PYTHONIOENCODING": "utf-8",
        }

    def _give_up(self) -> None:
        self._too_long = True
        if self._process:
            self._process.kill()

    def check(self) -> None:
        """Waits for its end, and raises its own message if it failed."""
        assert self._process
        if not (status := self._process.wait()):
            return
        if self._too_long:
            raise InputError(
                f"This took longer than the limit of {MOST_SECONDS / 60:g} minutes, and was stopped."
            )
        self._errors.seek(0)
        printed = "\n" + self._errors.read().decode(errors="replace")
        if "\nError: " in printed:
            raise InputError(printed.partition("\nError: ")[2].strip()[:10_000])
        # Only the traceback's places, since an exception's message can quote someone's data.
        where = [line for line in printed.splitlines() if line.startswith('  File "')]
        self._log.error("`daxlab %s` ended with status %d.\n%s", self._name, status, "\n".join(where))
        raise InputError("This failed unexpectedly. The server's log says where.")

    def close(self) -> None:
        self._timer.cancel()
        if self._process:
            with self._process:
                self._process.kill()
        self._errors.close()
        self._scratch.close()
