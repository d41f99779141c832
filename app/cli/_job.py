"""`python -m daxlab.cli._job ID ARGUMENTS` runs `daxlab ARGUMENTS` as one of the console's jobs.

It may outlive the server that started it, so it records its own outcome and keeps its own time limit.
"""

import io
import os
import signal
import sys
import threading
from contextlib import redirect_stdout

import click

from ..store.console.jobs import MOST_SECONDS, abandon_job, heartbeat, update_job
from ..store.database import open_database
from . import main


def run_job(job_id: int, arguments: list[str]) -> None:
    database, printed = open_database(create=False), io.StringIO()
    try:
        with heartbeat(database, job_id), redirect_stdout(printed):
            main.main(arguments, "daxlab", standalone_mode=False)
    except click.ClickException as error:
        update_job(database, job_id, "failed", error.format_message())
    except click.Abort:
        abandon_job(database, job_id)
    else:
        update_job(database, job_id, "done", printed.getvalue())


if __name__ == "__main__":
    job, *words = sys.argv[1:]
    # Being told to stop is handled like Ctrl+C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A server that is still there stops the job a little sooner, and says why.
    limit = threading.Timer(MOST_SECONDS + 10, os.kill, (os.getpid(), signal.SIGTERM))
    limit.daemon = True
    limit.start()
    run_job(int(job), words)
