"""A gunicorn worker in which no thread waits for a participant's connection.

gevent reads each request and writes each reply, so a stalled or idle client costs only its socket. The
application blocks on the disk and the database, so it runs in real threads, and nothing is monkey-patched.
"""

import errno
import gc
import io
import re
import socket
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar
from wsgiref.types import InputStream, StartResponse, WSGIApplication, WSGIEnvironment

import gevent
import gevent.socket
from gevent.hub import Waiter
from gunicorn.workers.ggevent import GeventWorker
from werkzeug.wsgi import get_content_length

from . import MOST_REQUEST_BYTES

Result = TypeVar("Result")

# A reply goes out in parts of this size. The timeout is for each, so a slow download is not a stalled one.
_PART_BYTES = 2**16
# Enrolling, opening a run and finishing it are mostly Python. More at once would only slow the saves.
_THREADS_FOR_RUNS = 4
# It may follow a proxy's sub-path.
_OF_A_RUN = re.compile(r"/(?:s|r)/[^/]+(/events|/loads|/finish)?$")


class Worker(GeventWorker):  # type: ignore[misc]
    """Drops a client who makes no progress for gunicorn's `keepalive` seconds."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._clients: set[socket.socket] = set()

    def patch(self) -> None:
        listeners: list[Any] = self.sockets  # type: ignore[has-type]
        self.sockets = [gevent.socket.socket(each.FAMILY, fileno=each.sock.detach()) for each in listeners]

    def load_wsgi(self) -> None:
        super().load_wsgi()
        # gunicorn looks up some thirty settings for each request, each by a slow way unless it is found here.
        plain = [name for name in self.cfg.settings if not hasattr(type(self.cfg), name)]
        self.cfg.__dict__.update({name: getattr(self.cfg, name) for name in plain})
        self.wsgi: WSGIApplication = _InThreads(self.wsgi, self.cfg.threads)
        # A full collection looks through every plan in memory, and they form no cycles.
        gc.set_threshold(5000, 10, 100)
        # A thread that holds the database's lock must not wait 5 ms at each query for one that draws a plan.
        sys.setswitchinterval(0.0005)

    def handle(self, listener: socket.socket, client: socket.socket, address: Any) -> None:
        self._clients.add(client)
        try:
            super().handle(listener, client, address)
        finally:
            self._clients.remove(client)

    def handle_request(self, listener: Any, request: Any, client: socket.socket, address: Any) -> None:
        """gunicorn itself times only the wait for a request's headers."""
        client.settimeout(self.cfg.keepalive or None)
        try:
            super().handle_request(listener, request, client, address)
        except TimeoutError:
            raise _lost_connection() from None
        client.settimeout(None)

    def notify(self) -> None:
        """Called each second. A worker that is stopping finishes its replies, but awaits no more requests."""
        super().notify()
        if not self.alive:
            for client in self._clients:
                # Through a plain socket, since gevent's would make the waiting read an error to be logged.
                with suppress(OSError), socket.fromfd(client.fileno(), client.family, client.type) as plain:
                    plain.shutdown(socket.SHUT_RD)


def _lost_connection() -> OSError:
    """gunicorn closes without a reply. To a 400, the player would not send the same events again."""
    return OSError(errno.ECONNRESET, "The client stalled or left")


class _InThreads:
    """Wraps the application. gevent's own thread pool would print exceptions, which can quote a request."""

    def __init__(self, application: WSGIApplication, threads: int) -> None:
        self._application = application
        self._for_saves, self._for_others = ThreadPoolExecutor(threads), ThreadPoolExecutor(threads)
        self._for_runs = ThreadPoolExecutor(min(threads, _THREADS_FOR_RUNS))

    def _threads_for(self, path: str) -> ThreadPoolExecutor:
        """In a crowd it is arrivals that queue, and neither saves nor downloads."""
        if not (found := _OF_A_RUN.search(path)):
            return self._for_others
        return self._for_saves if found[1] == "/events" else self._for_runs

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
        environ["wsgi.input"] = _received(environ)
        threads = self._threads_for(environ["PATH_INFO"])
        loop = gevent.get_hub().loop
        begun: Waiter[_Reply] = Waiter()

        def begin() -> None:
            try:
                reply = _Reply(self._application(environ, start_response))
            except BaseException as error:
                loop.run_callback_threadsafe(begun.throw, error)
                return
            loop.run_callback_threadsafe(begun.switch, reply)
            # Most replies are whole by now. Closing them here saves a second trip to a thread.
            if reply.is_whole:
                reply.close()

        beginning = threads.submit(begin)
        reply = begun.get()

        def next_part() -> bytes:
            return reply.next_part() if reply.is_in_memory else _result(threads.submit(reply.next_part))

        try:
            yield reply.first_part
            while not reply.is_whole and (part := next_part()):
                yield part
        finally:
            if not reply.is_in_memory:
                _result(beginning if reply.is_whole else threads.submit(reply.close))


class _Reply:
    """The application's reply, read a part at a time in its threads."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self.close: Callable[[], None] = getattr(chunks, "close", lambda: None)
        self._chunks, self._unsent = iter(chunks), bytearray()
        # A list has nothing to wait for, and nothing to close.
        self.is_in_memory = type(chunks) is list
        try:
            self.first_part = self.next_part()
        except BaseException:
            self.close()
            raise
        self.is_whole = len(self.first_part) < _PART_BYTES

    def next_part(self) -> bytes:
        while len(self._unsent) < _PART_BYTES and (chunk := next(self._chunks, None)) is not None:
            self._unsent += chunk
        part = bytes(self._unsent[:_PART_BYTES])
        del self._unsent[:_PART_BYTES]
        return part


def _result(future: Future[Result]) -> Result:
    """Other clients are served while this one waits for a thread."""
    if not future.done():
        loop = gevent.get_hub().loop
        done: Waiter[None] = Waiter()
        future.add_done_callback(lambda _: loop.run_callback_threadsafe(done.switch, None))
        done.get()
    return future.result()


def _received(environ: WSGIEnvironment) -> InputStream:
    """The request's body, whole. One too large for a participant is left for the application to ask for."""
    source, length = environ["wsgi.input"], get_content_length(environ)
    if length and length > MOST_REQUEST_BYTES:
        return io.BufferedReader(_Upload(b"", source))
    body = source.read(length or MOST_REQUEST_BYTES + 1)
    if len(body) < (length or 0):
        raise _lost_connection()
    return io.BufferedReader(_Upload(body, source)) if len(body) > MOST_REQUEST_BYTES else io.BytesIO(body)


class _Upload(io.RawIOBase):
    """Lets a thread read a body, though only gevent's thread may touch the socket.

    The console bounds how many threads do so, and the rest of the application refuses such a body unread.
    """

    def __init__(self, start: bytes, rest: InputStream) -> None:
        self._start, self._rest = io.BytesIO(start), rest
        self._loop = gevent.get_hub().loop

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if filled := self._start.readinto(buffer):
            return filled
        more: Future[bytes] = Future()
        self._loop.run_callback_threadsafe(gevent.spawn, self._read, len(buffer), more)
        return io.BytesIO(more.result()).readinto(buffer)

    def _read(self, size: int, more: Future[bytes]) -> None:
        try:
            more.set_result(self._rest.read(size))
        except BaseException as error:
            more.set_exception(error)
