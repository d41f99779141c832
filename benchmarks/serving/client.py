"""A light HTTP client, so that one process can play a thousand browsers. It never retries a failure."""

import asyncio
import re
from time import perf_counter
from typing import NamedTuple

USER_AGENT = (
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
)
JSON, FORM = "application/json", "application/x-www-form-urlencoded"
PATIENCE_SECONDS = 20
_HEADERS = (
    f"User-Agent: {USER_AGENT}\r\nAccept: */*\r\nAccept-Encoding: gzip, deflate, br\r\n"
    "Accept-Language: en-US,en;q=0.9\r\nConnection: keep-alive\r\nSec-Fetch-Site: same-origin\r\n"
)


class RequestError(Exception):
    pass


class Reply(NamedTuple):
    head: str
    body: bytes
    seconds: float


class Connection:
    """One kept-alive connection to a port on loopback, from one of loopback's addresses."""

    def __init__(self, port: int, address: str = "127.0.0.1") -> None:
        self.port, self.address = port, address
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *_: object) -> None:
        if self._streams:
            self._streams[1].close()
            self._streams = None

    async def request(self, method: str, path: str, body: str = "", kind: str = JSON) -> Reply:
        started, content = perf_counter(), body.encode()
        sized = f"Content-Type: {kind}\r\nContent-Length: {len(content)}\r\n" if content else ""
        sent = f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n{_HEADERS}{sized}\r\n"
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                head, received = await self._exchange(sent.encode() + content)
        except (OSError, EOFError) as error:
            raise RequestError(f"{method} {path}: {error!r}") from None
        if head[9] not in "23":
            raise RequestError(f"{method} {path}: {head.splitlines()[0]} {received[:200]!r}")
        return Reply(head, received, perf_counter() - started)

    async def _exchange(self, request: bytes) -> tuple[str, bytes]:
        if not self._streams or self._streams[0].at_eof():
            self.__exit__()
            self._streams = await asyncio.open_connection(
                "127.0.0.1", self.port, limit=2**20, local_addr=(self.address, 0)
            )
        reader, writer = self._streams
        writer.write(request)
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        length = re.search(r"Content-Length: (\d+)", head)
        return head, await reader.readexactly(int(length[1]) if length else 0)
