"""`python -m daxlab.cli._watch BASE [STUDY VERSION]...` stores each edit of a draft while `serve` runs.

It is a process of its own because loading a study is slow, and because the server forks.
"""

import signal
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click

from ..errors import InputError
from ..store.database import Database, open_database
from ..store.links import sign_link
from ..store.studies import add_study, add_version_to_simulate, find_study
from ..studies import load_study
from ..studies.loading import find_study_file

SECONDS_BETWEEN_LOOKS = 0.5


class WatchedStudy:
    def __init__(self, database: Database, typed: str, number: int, base: str) -> None:
        self.database, self.typed, self.base = database, typed, base
        self.paths = list(filter(None, [find_study_file(typed)]))
        self.state: object = None
        self.number = number

    def look(self) -> None:
        if (state := _state_of(self.paths)) == self.state:
            return
        self.state = state
        try:
            self._store()
        except InputError as error:
            click.echo(f"\nThe edit is not served, and the version before it still is.\n{error}")

    def _store(self) -> None:
        loaded = load_study(self.typed)
        self.paths, name = list(loaded.paths.values()), loaded.study.name
        version = add_version_to_simulate(self.database, loaded)
        with self.database.reading() as session:
            stored = find_study(session, name)
        # Once a study has opened, no edit reaches its participants by itself.
        if stored.status == "draft" and not stored.uploaded:
            add_study(self.database, loaded, "draft")
        if self.number != version.number:
            token = sign_link(self.database, name, "test")
            link = f"{self.base}/s/{name}?token={token}&version={version.number}"
            click.echo(f"\n{name} has changed, and is version {version.number}.\n  Test run:  {link}")
        self.number = version.number


def _state_of(paths: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    state = {}
    for path in paths:
        for each in (path, *path.rglob("*")):
            with suppress(OSError):  # An editor may replace a file by removing it first.
                state[each] = each.stat().st_mtime_ns, each.stat().st_size
    return state


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    base_address, *studies = sys.argv[1:]
    opened = open_database()
    served = zip(studies[::2], map(int, studies[1::2]), strict=True)
    watched = [WatchedStudy(opened, study, number, base_address) for study, number in served]
    # Its input ends when the server does, however that comes about.
    server = threading.Thread(target=sys.stdin.read, daemon=True)
    server.start()
    while server.is_alive():
        for study in watched:
            study.look()
        server.join(SECONDS_BETWEEN_LOOKS)
