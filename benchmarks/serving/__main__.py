"""daxlab's server beside psiTurk's and a bare Flask insert: `python -m benchmarks.serving`.

Prints a Markdown table. Needs Linux, Python 3.11 for psiTurk, Chromium, and 5 GB in the temporary folder.
"""

import argparse
import asyncio
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import create_engine, make_url

from daxlab.web.server import allow_many_connections

from . import growth, participants
from .contestants import BareFlask, Daxlab, PsiTurk
from .crowd import crowd
from .stalled import stalled
from .starting import starting
from .table import HEADING, Line

PARTS = ("cpu", "saturated", "export", "crowd", "enrolment", "large-export", "stalled", "requests")


def whole_participants(folder: Path, options: argparse.Namespace) -> Iterator[Line]:
    everyone = (
        Daxlab(folder / "daxlab"),
        PsiTurk(folder / "psiturk", options.psiturk),
        BareFlask(folder / "bare"),
    )
    with ExitStack() as stack:
        servers = {each: stack.enter_context(each.serving()) for each in everyone}
        if "cpu" in options.only:
            yield from asyncio.run(participants.cpu_per_participant(servers))
        del servers[everyone[-1]]
        if "saturated" in options.only:
            yield from asyncio.run(participants.saturated(servers))


def filling_up(folder: Path, options: argparse.Namespace) -> Iterator[Line]:
    daxlab, psiturk = Daxlab(folder / "full"), PsiTurk(folder / "psiturk-full", options.psiturk)
    daxlab.fill_to(options.stored)
    if {"export", "large-export"} & set(options.only):
        psiturk.fill_to(options.stored, with_data=True)
        lines, megabytes = growth.export(daxlab, psiturk)
        yield from lines
    if "crowd" in options.only:
        yield from asyncio.run(crowd(daxlab, options.crowd, options.seconds))
    if "enrolment" in options.only:
        daxlab.fill_to(4 * options.stored)
        psiturk.fill_to(4 * options.stored, with_data=False)
        yield from asyncio.run(growth.enrolment_and_saves(Daxlab(folder / "empty"), daxlab, psiturk))
    if "large-export" in options.only:
        daxlab.fill_to(10 * options.stored)
        yield from growth.larger_export(daxlab, megabytes)


@contextmanager
def on_postgres(folder: Path, server: str) -> Iterator[Daxlab]:
    url, name = make_url(server).set(drivername="postgresql+psycopg"), f"daxlab_{secrets.token_hex(6)}"
    with create_engine(url, isolation_level="AUTOCOMMIT").connect() as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield Daxlab(folder / name, url.set(database=name))
        finally:
            admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def measure(folder: Path, options: argparse.Namespace) -> Iterable[Line]:
    if options.postgres:
        with on_postgres(folder, options.postgres) as empty, on_postgres(folder, options.postgres) as full:
            full.fill_to(4 * options.stored)
            yield from asyncio.run(growth.enrolment_and_saves(empty, full))
        return
    if set(PARTS[:2]) & set(options.only):
        yield from whole_participants(folder, options)
    if set(PARTS[2:-2]) & set(options.only):
        yield from filling_up(folder, options)
    if "stalled" in options.only:
        yield from asyncio.run(stalled(Daxlab(folder / "stalled")))
    if "requests" in options.only:
        yield from starting(Daxlab(folder / "starting"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--stored", type=int, default=5000, help="participants in the export")
    parser.add_argument("--crowd", type=int, default=3000, help="participants at once")
    parser.add_argument("--seconds", type=int, default=120, help="how long the crowd stays")
    parser.add_argument("--postgres", metavar="URL", help="time only enrolment and saves, on this server")
    parser.add_argument(
        "--psiturk",
        type=lambda typed: Path(typed).absolute(),
        default=Path.home() / ".cache/daxlab/psiturk",
        help="psiTurk's environment, which is made if need be",
    )
    options = parser.parse_args()
    allow_many_connections()
    print(HEADING)
    with tempfile.TemporaryDirectory(prefix="daxlab-serving-") as folder:
        for line in measure(Path(folder), options):
            print(line, flush=True)


main()
