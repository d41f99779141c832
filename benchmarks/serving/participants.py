"""What a whole participant costs each server, and how many each can take."""

import asyncio
from collections.abc import Mapping
from time import perf_counter

from .client import Connection
from .contestants import BareFlask, Daxlab, PsiTurk
from .processes import WORKERS, Server
from .table import Line

Contestant = Daxlab | PsiTurk | BareFlask
# Enough that each worker has read the study and compiled its templates and statements.
WARMING_ROUNDS = 3
ROUNDS = 8
DOWNLOADS_A_ROUND = 3
# A server that stalls in a crowd may do better with a few at once, so its better figure counts.
AT_ONCE = (4, 32)


async def _take_part(contestant: Contestant, server: Server, people: int = 1) -> None:
    async def one() -> None:
        with Connection(server.port) as browser:
            await contestant.take_part(browser)

    await asyncio.gather(*(one() for _ in range(people)))


async def _download(contestant: Contestant, server: Server, people: int) -> None:
    for _ in range(people):
        with Connection(server.port) as browser:
            for path in contestant.downloads:
                await browser.request("GET", path)


async def cpu_per_participant(servers: Mapping[Contestant, Server]) -> list[Line]:
    """One participant at a time, so that no commit is shared. The servers take turns."""
    for contestant, server in servers.items():
        for _ in range(WARMING_ROUNDS):
            await _take_part(contestant, server, 2 * WORKERS)
            await asyncio.gather(*(_download(contestant, server, 1) for _ in range(2 * WORKERS)))
    saving = {contestant.name: 0.0 for contestant in servers}
    downloading = saving.copy()
    for _ in range(ROUNDS):
        for contestant, server in servers.items():
            before = server.cpu_seconds()
            await _take_part(contestant, server)
            between = server.cpu_seconds()
            await _download(contestant, server, DOWNLOADS_A_ROUND)
            saving[contestant.name] += (between - before) / ROUNDS
            downloading[contestant.name] += (server.cpu_seconds() - between) / ROUNDS / DOWNLOADS_A_ROUND
    whole = {name: saving[name] + downloading[name] for name in saving}
    lines = []
    for work, cpu in (("Server CPU per participant", saving), ("The same with its downloads", whole)):
        ours = cpu.pop(Daxlab.name)
        for (peer, theirs), most in zip(cpu.items(), (0.2, 2), strict=True):
            lines.append(Line(work, f"{ours:.2f} s", f"{peer} {theirs:.2f} s", ours / theirs, at_most=most))
    return lines


async def saturated(servers: Mapping[Contestant, Server]) -> list[Line]:
    rates: dict[str, float] = {}
    for people in AT_ONCE:
        for contestant, server in servers.items():
            started = perf_counter()
            await _take_part(contestant, server, people)
            rates[contestant.name] = max(rates.get(contestant.name, 0), people / (perf_counter() - started))
    ours, theirs = rates[Daxlab.name], rates[PsiTurk.name]
    work = "Participants per second, saturated"
    return [Line(work, f"{ours:.2f}", f"psiTurk {theirs:.2f}", ours / theirs, at_least=3)]
