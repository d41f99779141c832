"""A crowd at real pace: half under way, half arriving in a minute, beside an export."""

import asyncio
import gc
import sys
from collections.abc import Iterator
from random import Random
from statistics import quantiles
from time import monotonic

from daxlab.store.tables import StoredEvent
from daxlab.web.console.commands import NICENESS
from daxlab.web.server import GUNICORN_SETTINGS

from .client import Connection, RequestError
from .contestants import Daxlab, Visit
from .processes import Server
from .script import script
from .table import Line

ARRIVAL_SECONDS = 60
CONNECTIONS_FOR_SCRIPTS = 2
# From a single address, so many enrolments in a minute would be refused.
ADDRESSES = 10


class Crowd:
    def __init__(self, daxlab: Daxlab, server: Server) -> None:
        self.daxlab, self.server, self.random = daxlab, server, Random(0)
        self.saves: list[float] = []
        self.enrolments: list[float] = []
        self.errors = self.exports = 0
        self.ends = 0.0

    def _connection(self) -> Connection:
        return Connection(self.server.port, f"127.0.0.{self.random.randint(1, ADDRESSES)}")

    async def under_way(self) -> tuple[Visit, int]:
        """Someone who has saved part of their run already, and their next step."""
        with self._connection() as browser:
            visit, step = Visit(self.daxlab.database, browser), self.random.randrange(1, len(script().steps))
            await visit.enrol()
            await visit.open()
            await visit.save(0, step)
        return visit, step

    async def reconnect(self, visit: Visit, step: int) -> None:
        """Someone under way has a connection, to a worker that has heard from them lately."""
        await visit.save(step - 1, step)

    async def keep_a_seat(self, wait: float, resumed: tuple[Visit, int] | None = None) -> None:
        """Whoever finishes or fails is followed by a newcomer."""
        await asyncio.sleep(wait)
        while monotonic() < self.ends:
            try:
                async with asyncio.TaskGroup() as downloads:
                    await (self._play(*resumed) if resumed else self._arrive(downloads))
            except* RequestError as failed:
                self.errors += len(failed.exceptions)
                print(*failed.exceptions, file=sys.stderr)
                await asyncio.sleep(1)
            resumed = None

    async def _arrive(self, downloads: asyncio.TaskGroup) -> None:
        visit = Visit(self.daxlab.database, self._connection())
        self.enrolments.append(await visit.enrol())
        scripts = (f"/static/{path}" for path in script().scripts)
        for _ in range(CONNECTIONS_FOR_SCRIPTS):
            downloads.create_task(self._download(scripts))
        first, *later = await visit.open()
        for path in first:
            await visit.browser.request("GET", path)
        # Like the player: the later blocks' files, one by one, once the first step is saved.
        downloads.create_task(
            self._download((path for block in later for path in block), script().steps[0].seconds)
        )
        await self._play(visit, 0)

    async def _download(self, paths: Iterator[str], wait: float = 0) -> None:
        await asyncio.sleep(wait)
        with self._connection() as browser:
            for path in paths:
                await browser.request("GET", path)
            # A browser leaves its connections open.
            await asyncio.sleep(min(GUNICORN_SETTINGS["keepalive"], self.ends - monotonic()))

    async def _play(self, visit: Visit, first: int) -> None:
        with visit.browser:
            due = monotonic()
            for step in range(first, len(visit.events)):
                # By the clock, so that a slow server gets no fewer saves.
                due += script().steps[step].seconds
                await asyncio.sleep(min(due, self.ends) - monotonic())
                if due > self.ends:
                    return
                await visit.save(step, step + 1)
                self.saves.append(monotonic() - due)
            await visit.finish()

    def keep_exporting(self) -> None:
        while monotonic() < self.ends:
            self.daxlab.export(NICENESS)
            self.exports += 1


async def crowd(daxlab: Daxlab, people: int, seconds: float) -> list[Line]:
    with daxlab.serving() as server:
        everyone = Crowd(daxlab, server)
        resumed: list[tuple[Visit, int]] = []
        while missing := people // 2 - len(resumed):
            resumed += await asyncio.gather(*(everyone.under_way() for _ in range(min(missing, 10))))
        for start in range(0, len(resumed), 10):
            await asyncio.gather(*(everyone.reconnect(*each) for each in resumed[start : start + 10]))
        stored, cpu = daxlab.count(StoredEvent), server.cpu_seconds()
        # A pause in this process would be counted against the server.
        gc.freeze()
        everyone.ends = monotonic() + seconds
        wait = everyone.random.uniform
        await asyncio.gather(
            asyncio.to_thread(everyone.keep_exporting),
            *(everyone.keep_a_seat(wait(0, 10), each) for each in resumed),
            *(everyone.keep_a_seat(wait(0, ARRIVAL_SECONDS)) for _ in range(people - len(resumed))),
        )
        used = f"{(server.cpu_seconds() - cpu) / seconds:.2f} cores, {server.megabytes():.0f} MB a worker"
    saves, enrolments = everyone.saves, everyone.enrolments
    faults = everyone.errors + abs(daxlab.count(StoredEvent) - stored - len(saves))
    middle, p99 = (1000 * quantiles(saves, n=100)[place] for place in (49, 98))
    work = f"{people:,} at once for {seconds:.0f} s"
    did = f"{len(saves):,} saves, {len(enrolments):,} arrivals, {everyone.exports} exports"
    return [
        Line(f"{work}: errors and lost saves", f"{faults} in {did}", "", faults, at_most=0),
        Line("Their saves at p99, ms", f"{p99:.0f} (median {middle:.0f})", "", p99, at_most=250),
        Line("Their enrolments at p99, ms", f"{1000 * quantiles(enrolments, n=100)[98]:.0f}", "", 0),
        Line("The server meanwhile", used, "", 0),
    ]
