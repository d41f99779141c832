"""Ctrl+Z waits for the end of a write, since a command suspended with the lock would freeze every save."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext


def postponing_suspension() -> AbstractContextManager[None]:
    """Only the main thread can handle signals, and that is where commands write."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        return nullcontext()
    return _postponing()


@contextmanager
def _postponing() -> Iterator[None]:
    asked = []
    # Blocking the signal would not do: another thread would get it, and stop the whole process.
    usual = signal.signal(signal.SIGTSTP, lambda number, _: asked.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTSTP, usual or signal.SIG_DFL)
        if asked:
            os.kill(os.getpid(), signal.SIGTSTP)
