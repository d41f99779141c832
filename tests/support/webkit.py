"""WebKitGTK, which has Safari's engine, under its WebDriver on a virtual screen."""

import json
import shutil
import socket
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlsplit

from werkzeug import Request, Response
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.serving import make_server

from .driven_page import PATIENCE_SECONDS, DrivenPage, DriverError
from .programs import is_written, null_sink, running

WEBKIT_DRIVER = shutil.which("WebKitWebDriver")
XVFB = shutil.which("Xvfb")


class Remote:
    """A session or an element, at its address in the driver."""

    def __init__(self, port, path):
        self.port, self.path = port, path

    def command(self, name, method="POST", **parameters):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=4 * PATIENCE_SECONDS)
        connection.request(method, self.path + name, json.dumps(parameters) if method == "POST" else None)
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        if response.status != 200:
            raise DriverError(value)
        return value

    def click(self):
        self.command("/click")

    def send_keys(self, text):
        self.command("/value", text=text)


class WebKitPage(DrivenPage):
    """WebDriver cannot run a script ahead of a page's own, so pages come through a proxy that adds one."""

    def __init__(self, session, proxy):
        self.session, self.proxy = session, proxy

    def add_init_script(self, script):
        self.proxy.script += f"{{{script}}}\n"

    def goto(self, link):
        parts = urlsplit(link)
        self.proxy.target = f"http://{parts.netloc}"
        self.session.command("/url", url=parts._replace(netloc=f"127.0.0.1:{self.proxy.port}").geturl())

    def _execute(self, script, argument):
        return self.session.command("/execute/sync", script=script, args=[argument])

    def _find(self, using, value):
        found = self.session.command("/elements", using=using, value=value)
        ids = [id_ for reference in found for id_ in reference.values()]
        return [Remote(self.session.port, f"{self.session.path}/element/{id_}") for id_ in ids]


class ScriptAddingProxy:
    script, target, port = "", None, None

    @Request.application
    def __call__(self, request):
        if request.path == "/init.js":
            return Response(self.script, mimetype="text/javascript")
        forward = ProxyMiddleware(Response(status=404), {}).proxy_to
        options = {"target": self.target, "host": None, "headers": {}, "remove_prefix": False}
        response = Response.from_app(forward(options, request.path, ""), request.environ, buffered=True)
        if response.mimetype == "text/html":
            response.data = response.data.replace(b"<head>", b'<head><script src="/init.js"></script>')
        return response


@contextmanager
def _serving(proxy):
    server = make_server("127.0.0.1", 0, proxy, threaded=True)
    proxy.port = server.port
    Thread(target=server.serve_forever).start()
    try:
        yield proxy
    finally:
        server.shutdown()


@contextmanager
def _virtual_screen(home):
    number = home / "display"
    # Xvfb picks a free display, and writes its number to the descriptor that it is given.
    command = ["sh", "-c", f'exec {XVFB} -displayfd 1 -screen 0 1400x1200x24 -nolisten tcp > "$0"', number]
    with running(command, home, lambda: is_written(number)):
        yield {"DISPLAY": f":{number.read_text().strip()}"}


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def launch_webkit(home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        devices = stack.enter_context(null_sink(home)) | stack.enter_context(_virtual_screen(home))
        command = [WEBKIT_DRIVER, f"--port={port}"]
        stack.enter_context(running(command, home, lambda: _is_listening(port), **devices))
        wanted = {"alwaysMatch": {"timeouts": {"implicit": 1000 * PATIENCE_SECONDS}}}
        opened = Remote(port, "/session").command("", capabilities=wanted)
        session = Remote(port, f"/session/{opened['sessionId']}")
        stack.callback(session.command, "", "DELETE")
        session.command("/window/rect", width=1366, height=740)
        yield WebKitPage(session, stack.enter_context(_serving(ScriptAddingProxy())))
