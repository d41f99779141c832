"""Folders for unfinished copies of private data, which go even if the process is killed."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl

# Not hidden, so that one which a power cut leaves is seen before its folder is shared.
PREFIX = "daxlab-unfinished-"
# Its input ends when this process does, however that comes about.
_REMOVER = """
import shutil, signal, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sys.stdin.read()
shutil.rmtree(sys.argv[1], ignore_errors=True)
"""


@contextmanager
def scratch_folder(inside: Path | None = None) -> Iterator[Path]:
    """Only its owner can open it. Without `inside`, it is in the system's temporary folder."""
    with shared_scratch_folder(inside) as (folder, _):
        yield folder


@contextmanager
def shared_scratch_folder(inside: Path | None = None) -> Iterator[tuple[Path, list[int]]]:
    """With file descriptors: a child that inherits them keeps the folder, should this process end first."""
    holds = []
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=inside)).absolute()
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        if sys.platform != "win32":
            with suppress(OSError):
                holds.append(stack.enter_context(_in_use(folder)))
                _remove_abandoned(folder.parent)
        # In a session of its own, it is spared by a signal to the whole job.
        remover = [sys.executable, "-I", "-S", "-c", _REMOVER, str(folder)]
        pipe = stack.enter_context(
            subprocess.Popen(remover, stdin=subprocess.PIPE, start_new_session=True)
        ).stdin
        if pipe and sys.platform != "win32":
            holds.append(pipe.fileno())
        # One level down, since a database takes the same kind of lock on the folder that holds it.
        (files := folder / "files").mkdir()
        yield files, holds


@contextmanager
def _in_use(folder: Path) -> Iterator[int]:
    """Raises OSError if it is in use already."""
    opened = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield opened
    finally:
        os.close(opened)


def _remove_abandoned(parent: Path) -> None:
    """What a power cut left. A folder made a moment ago may not be marked as in use yet."""
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - 10:
                with _in_use(folder):
                    shutil.rmtree(folder)
