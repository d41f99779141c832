"""Programs that a browser under test needs beside it."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

PULSEAUDIO = shutil.which("pulseaudio")


@contextmanager
def running(command, home, is_ready, **environment):
    """Runs a program, from the time that it is ready."""
    environment |= {"PATH": os.environ["PATH"], "HOME": home, "XDG_RUNTIME_DIR": home}
    with subprocess.Popen(command, env=environment) as process:
        try:
            deadline = time.monotonic() + 120
            while not is_ready():
                assert process.poll() is None, f"{command[0]} did not start."
                assert time.monotonic() < deadline, f"{command[0]} hangs."
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


def is_written(path):
    return path.exists() and path.stat().st_size > 0


@contextmanager
def null_sink(home):
    """A sound device that plays to nowhere, without which the audio clock does not start."""
    address = home / "sink"
    modules = [
        "module-null-sink norewinds=1",
        f"module-native-protocol-unix socket={address} auth-anonymous=1",
    ]
    options = ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes", "--log-level=error"]
    with running(
        [PULSEAUDIO, *options, *(f"--load={module}" for module in modules)], home, address.is_socket
    ):
        yield {"PULSE_SERVER": f"unix:{address}"}
