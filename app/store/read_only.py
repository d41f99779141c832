"""Opening the database to export or back it up, which must work when its disk is full or read-only."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from sqlalchemy import URL

from ..errors import InputError
from .database import Database, UnusableError, configured_url, open_database
from .scratch import scratch_folder


@contextmanager
def open_to_read() -> Iterator[Database]:
    with ExitStack() as stack:
        try:
            database = stack.enter_context(closing(open_database(create=False)))
        except UnusableError:
            if (url := configured_url()).drivername != "sqlite":
                raise
            database = stack.enter_context(_without_writing(Path(str(url.database))))
        yield database


@contextmanager
def _without_writing(file: Path) -> Iterator[Database]:
    """Even to read, SQLite makes files beside the database, unless it is told that nothing can change."""
    before, log = file.stat(), Path(f"{file}-wal")
    logs = [log] if log.exists() and log.stat().st_size else []
    unchanging = URL.create(
        "sqlite", database=file.as_uri(), query={"uri": "true", "mode": "ro", "immutable": "1"}
    )
    with ExitStack() as stack:
        database = stack.enter_context(closing(Database(unchanging)))
        if logs or not database.is_set_up():
            # Only a copy can take in the write-ahead log, or be migrated.
            scratch = stack.enter_context(scratch_folder())
            for each in (file, *logs):
                shutil.copyfile(each, scratch / each.name)
            copy = URL.create("sqlite", database=str(scratch / file.name))
            database = stack.enter_context(closing(Database(copy)))
            database.set_up()
        yield database
    if file.stat().st_mtime_ns != before.st_mtime_ns:
        raise InputError(f"{file} changed while it was being read. Discard what was written, and try again.")
