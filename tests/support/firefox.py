"""The stock Firefox under Marionette, with a sound device that plays to nowhere."""

import json
import shutil
import socket
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import mkdtemp

from marionette_driver.addons import Addons
from marionette_driver.errors import JavascriptException
from marionette_driver.marionette import Marionette

from .driven_page import PATIENCE_SECONDS, DrivenPage, DriverError
from .programs import is_written, null_sink, running

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")

PREFERENCES = {
    "marionette.port": 0,
    # Sound needs a click, as it does for participants.
    "media.autoplay.default": 1,
    "media.autoplay.block-webaudio": True,
    # Marionette switches off most background connections, but only once Firefox has started.
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.startup.page": 0,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    # Whatever is left goes to a proxy that never answers.
    "network.proxy.type": 1,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
}


class FrozenError(Exception):
    """Firefox ran no script at all."""


class FirefoxPage(DrivenPage):
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder
        self.goto, self._find = driver.navigate, driver.find_elements

    def add_init_script(self, script):
        """An extension is Marionette's only way to run a script ahead of a page's own."""
        injected = {
            "matches": ["http://127.0.0.1/*"],
            "js": ["s.js"],
            "run_at": "document_start",
            "world": "MAIN",
        }
        manifest = {"manifest_version": 2, "name": "init", "version": "1", "content_scripts": [injected]}
        extension = Path(mkdtemp(dir=self.folder))
        (extension / "manifest.json").write_text(json.dumps(manifest))
        (extension / "s.js").write_text(script)
        Addons(self.driver).install(str(extension), temp=True)

    def _execute(self, script, argument):
        try:
            return self.driver.execute_script(script, [argument], sandbox=None)
        except JavascriptException as error:
            raise DriverError from error
        except TimeoutError as error:
            raise FrozenError from error


@contextmanager
def launch_firefox(folder):
    with ExitStack() as stack:
        dead_end = stack.enter_context(socket.socket())
        dead_end.bind(("127.0.0.1", 0))
        preferences = dict(PREFERENCES)
        for name in ("network.proxy.http", "network.proxy.ssl"):
            preferences[name], preferences[f"{name}_port"] = dead_end.getsockname()
        lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items()]
        (folder / "user.js").write_text("".join(lines))
        sink, port = stack.enter_context(null_sink(folder)), folder / "MarionetteActivePort"
        command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", folder]
        stack.enter_context(running(command, folder, lambda: is_written(port), **sink))
        driver = Marionette("127.0.0.1", int(port.read_text()), socket_timeout=2 * PATIENCE_SECONDS)
        driver.start_session()
        stack.callback(driver.delete_session)
        driver.timeout.implicit = PATIENCE_SECONDS
        driver.set_window_rect(width=1366, height=740)
        yield FirefoxPage(driver, folder)
