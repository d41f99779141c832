"""A real server: `daxlab serve`, under gunicorn, on loopback."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from urllib.request import urlopen


class Server:
    def __init__(self, *arguments, port=0, command=(sys.executable, "-m", "daxlab"), **options):
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, "serve", "--port", str(port), *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            start_new_session=True,
            **options,
        )
        self.output = ""
        for line in self.process.stdout:
            self.output += line
            if started := re.match(r"Serving at (\S+:(\d+))\.", line):
                self.url, self.port = started[1], int(started[2])
                urlopen(f"{self.url}/healthz", timeout=30).close()
                return
        raise AssertionError(f"The server did not start: {self.errors}")

    @property
    def errors(self):
        self._errors.seek(0)
        return self._errors.read()

    def test_link(self, study, speed=40):
        return re.search(rf"Test run: +(\S+/s/{study}\?token=\S+)", self.output)[1] + f"&speed={speed}"

    def stop(self, how=signal.SIGKILL):
        """Signals the server and its workers, and waits for it."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, how)
        self.process.stdout.close()
        return self.process.wait(30)
