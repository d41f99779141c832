"""Serving behind a proxy. No header from one is believed unless the environment says that there is one."""

import os
import re
from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from ..errors import InputError

_ADDRESS = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?(/[\w~-][\w.~-]*)*", re.A | re.I)


def public_url() -> str | None:
    """DAXLAB_URL as a browser would write it, without a final slash."""
    if not (typed := os.environ.get("DAXLAB_URL", "").strip()):
        return None
    if not _ADDRESS.fullmatch(typed.rstrip("/")):
        example = "https://lab.example.org or https://example.org/words"
        raise InputError(f"DAXLAB_URL is '{typed}'. It should be the address that people open: {example}.")
    url = urlsplit(typed.rstrip("/"))
    host = url.netloc.lower().removesuffix(":443" if url.scheme == "https" else ":80")
    return f"{url.scheme}://{host}{url.path}"


def _proxy_count() -> int:
    typed = os.environ.get("DAXLAB_PROXIES", "").strip() or "0"
    if not re.fullmatch("[0-9]", typed):
        raise InputError(
            f"DAXLAB_PROXIES is '{typed}'. It should be the number of proxies in front, such as 1."
        )
    return int(typed)


def serve_behind_proxy(app: Flask) -> None:
    wsgi: WSGIApplication = app.wsgi_app
    if url := public_url():
        wsgi = _at_address(wsgi, url)
    if proxies := _proxy_count():
        wsgi = ProxyFix(wsgi, x_for=proxies, x_proto=1)
    app.wsgi_app = wsgi  # type: ignore[method-assign, assignment]


def _at_address(wsgi: WSGIApplication, url: str) -> WSGIApplication:
    scheme, host, prefix, _, _ = urlsplit(url)
    fixed = {"wsgi.url_scheme": scheme, "HTTP_HOST": host, "SCRIPT_NAME": prefix}

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        # Some proxies take the sub-path off, and a health check does not know of it.
        if f"{path}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = path.removeprefix(prefix) or "/"
        environ.update(fixed)
        return wsgi(environ, start_response)

    return application
