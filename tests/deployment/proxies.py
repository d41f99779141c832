"""nginx and Caddy on loopback, with the configurations in deploy/ and a certificate of their own."""

import os
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPSConnection
from pathlib import Path

from tests.conftest import lacking

ROOT = Path(__file__).parents[2]
SUB_PATH = "/words"


def program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    return found or lacking(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def edited(file, changes):
    text = (ROOT / "deploy" / file).read_text()
    for old, new in changes.items():
        assert old in text, old
        text = text.replace(old, str(new))
    return text


def nginx(folder, port, upstream):
    site = edited(
        "nginx.conf",
        {
            "127.0.0.1:8000": f"127.0.0.1:{upstream}",
            "listen 80;": f"listen 127.0.0.1:{free_port()};",
            "listen 443": f"listen 127.0.0.1:{port}",
            "listen [::]": "#",
            "/etc/letsencrypt/live/lab.example.org": folder,
            "/var/log/nginx": folder,
            "location / {": f"location {SUB_PATH}/ {{",
        },
    )
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    # As on Debian, a site that names no logs of its own inherits ones that have everything.
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}\n"
        f"http {{ {scratch} access_log access.log;\n{site}}}"
    )
    return [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]


def caddy(folder, port, upstream):
    config = edited(
        "Caddyfile",
        {
            "\tlog {": "\tadmin off\n\tauto_https off\n\tlog {",
            "lab.example.org {": f"https://:{port} {{\n\tbind 127.0.0.1\n\ttls fullchain.pem privkey.pem",
            "reverse_proxy 127.0.0.1:8000": f"reverse_proxy {SUB_PATH}/* 127.0.0.1:{upstream}",
        },
    )
    (folder / "Caddyfile").write_text(config)
    return [program("caddy"), "run"]


@contextmanager
def running(proxy, folder, port, upstream):
    certify = (
        "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout privkey.pem -out fullchain.pem"
    )
    names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [program("openssl"), *f"{certify} {names}".split()], cwd=folder, check=True, capture_output=True
    )
    environment = os.environ | {"XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}
    with (folder / "output.log").open("w") as log:
        process = subprocess.Popen(
            proxy(folder, port, upstream), cwd=folder, env=environment, stdout=log, stderr=log
        )
    try:
        for _ in range(300):
            assert process.poll() is None, (folder / "output.log").read_text()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield
    finally:
        process.terminate()
        process.wait(30)


def fetch(folder, port, path, source="127.0.0.1", **headers):
    trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
    connection = HTTPSConnection("127.0.0.1", port, context=trust, source_address=(source, 0), timeout=30)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.read()
    connection.close()
    return response
