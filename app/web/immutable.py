"""Responses that never change are kept in memory, and sent again without Flask or the database."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Response

MOST_BYTES = 32_000_000
# What an entry's address and headers can take, so that small files count too.
_BYTES_BESIDE_BODY = 5000


class KeptResponses:
    """Wraps the application. Everything under `prefix` that is found must be public and immutable."""

    def __init__(self, wsgi: WSGIApplication, prefix: str) -> None:
        self._wsgi, self._prefix = wsgi, prefix
        self._kept: dict[str, tuple[list[tuple[str, str]], bytes]] = {}
        self._bytes = 0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if environ["REQUEST_METHOD"] != "GET" or not path.startswith(self._prefix):
            return self._wsgi(environ, start_response)
        if kept := self._kept.get(path):
            start_response("200 OK", list(kept[0]))
            return [kept[1]]
        response = Response.from_app(self._wsgi, environ, buffered=True)
        if response.cache_control.immutable:
            self._keep(path, response)
        return response(environ, start_response)

    def _keep(self, path: str, response: Response) -> None:
        body = response.get_data()
        self._bytes += (size := len(body) + _BYTES_BESIDE_BODY)
        if self._bytes > MOST_BYTES:
            self._kept, self._bytes = {}, size
        self._kept[path] = response.headers.to_wsgi_list(), body
