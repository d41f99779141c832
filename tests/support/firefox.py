"""The stock Firefox under Marionette, with a sound device that plays to nowhere."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

from marionette_driver.marionette import Marionette

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PULSEAUDIO = shutil.which("pulseaudio")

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


@contextmanager
def running(command, ready, **environment):
    """Runs a program, with the folder of `ready` as its home, from the time that it makes that file."""
    environment |= {"PATH": os.environ["PATH"], "HOME": ready.parent, "XDG_RUNTIME_DIR": ready.parent}
    with subprocess.Popen(command, env=environment) as process:
        try:
            deadline = time.monotonic() + 120
            while not (ready.is_socket() or (ready.exists() and ready.stat().st_size)):
                assert process.poll() is None, f"{command[0]} did not start."
                assert time.monotonic() < deadline, f"{command[0]} hangs."
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


def null_sink(address):
    """Firefox's audio clock does not start without a device."""
    modules = [
        "module-null-sink norewinds=1",
        f"module-native-protocol-unix socket={address} auth-anonymous=1",
    ]
    options = ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes", "--log-level=error"]
    return running([PULSEAUDIO, *options, *(f"--load={module}" for module in modules)], address)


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
        sink, port = folder / "sink", folder / "MarionetteActivePort"
        stack.enter_context(null_sink(sink))
        command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", folder]
        stack.enter_context(running(command, port, PULSE_SERVER=f"unix:{sink}"))
        driver = Marionette("127.0.0.1", int(port.read_text()))
        driver.start_session()
        stack.callback(driver.delete_session)
        yield driver
