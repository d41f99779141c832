"""One participant's saves while many clients have stopped half way through a request, as on bad wifi."""

import asyncio
from itertools import cycle, islice
from statistics import median

from daxlab.web.server import IDLE_SECONDS

from .client import Connection
from .contestants import Daxlab, Visit
from .table import Line

CLIENTS = 500


async def _stall(port: int, sent: str) -> bool:
    """Whether the server drops this client in time."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(sent.encode())
    try:
        await asyncio.wait_for(reader.read(), IDLE_SECONDS + 5)
    except TimeoutError:
        return False
    finally:
        writer.close()
    return True


async def stalled(daxlab: Daxlab) -> list[Line]:
    with daxlab.serving() as server, Connection(server.port) as browser:
        visit = Visit(daxlab.database, browser)
        await visit.enrol()
        await visit.open()
        head = f"POST {visit.address}/events HTTP/1.1\r\nHost: localhost\r\n"
        no_body = f"{head}Content-Type: application/json\r\nContent-Length: 300\r\n\r\n"
        kinds = ("", head, no_body, no_body + '{"events"')
        clients = asyncio.gather(*(_stall(server.port, sent) for sent in islice(cycle(kinds), CLIENTS)))
        await asyncio.sleep(1)
        saves = [1000 * await visit.save(step, step + 1) for step in range(len(visit.events))]
        cpu = server.cpu_seconds()
        kept = (await clients).count(False)
        waiting = server.cpu_seconds() - cpu
    slowest, work = max(saves), f"Slowest of {len(saves)} saves beside {CLIENTS} stalled clients, ms"
    return [
        Line(work, f"{slowest:.0f} (median {median(saves):.0f})", "", slowest, at_most=250),
        Line(f"Those clients still connected after {IDLE_SECONDS + 5} s", str(kept), "", kept, at_most=0),
        Line("Server CPU to wait for them and drop them", f"{waiting:.2f} s", "", 0),
    ]
