"""The files for systemd, containers and Procfile hosts, as far as they run without those."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from daxlab.store import volumes
from daxlab.store.database import open_database
from tests.deployment.proxies import ROOT, program

BIN = Path(sys.executable).parent
PROCFILE = (ROOT / "Procfile").read_text().removeprefix("web: ")
DOCKERFILE = (ROOT / "Dockerfile").read_text()
IMAGE = dict(setting.split("=") for setting in re.search("^ENV (.*)", DOCKERFILE, re.M)[1].split())


def test_systemd_finds_nothing_wrong_with_the_units(tmp_path):
    units = [tmp_path / path.name for path in (ROOT / "deploy").glob("daxlab*.[st]*")]
    assert len(units) == 3
    for unit in units:
        unit.write_text((ROOT / "deploy" / unit.name).read_text().replace("/opt/daxlab/.venv/bin", str(BIN)))
    checked = subprocess.run([program("systemd-analyze"), "verify", *units], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr
    assert "daxlab" not in checked.stderr


def start(command, **settings):
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", **settings, "PORT": "0"}
    command = command.replace("--host 0.0.0.0", "--host 127.0.0.1")
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(["sh", "-c", command], env=environment, **output)


def test_the_procfile_refuses_to_start_without_postgresql():
    with start(PROCFILE) as process:
        assert "DATABASE_URL: must name a PostgreSQL database" in process.communicate(timeout=30)[0]
    assert process.returncode != 0


@pytest.mark.parametrize("file", ["Procfile", "Dockerfile"])
def test_with_postgresql_its_command_serves_and_stops(file, postgres):
    in_image = json.loads(re.search("^CMD (.*)", DOCKERFILE, re.M)[1])[2]
    with start(PROCFILE) if file == "Procfile" else start(in_image, **IMAGE) as process:
        try:
            url = next(
                found[1] for line in process.stdout if (found := re.match(r"Serving at (\S+)\.", line))
            )
            with urlopen(f"{url}/s/demo", timeout=30) as response:
                assert response.status == 200
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0


@pytest.fixture
def mount(tmp_path, monkeypatch):
    """The image's settings, in a container whose data folder has these mounts."""
    for name, value in (IMAGE | {"DAXLAB_HOME": str(tmp_path / "my data")}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(volumes, "MOUNTS", tmp_path / "mountinfo")

    def write(*mounts):
        lines = ["1 0 0:1 / / rw - overlay overlay rw"]
        for source, folder, kind in mounts:
            lines.append(f"2 1 8:1 {source} {tmp_path}/{folder} rw shared:1 - {kind} /dev/sda1 rw")
        volumes.MOUNTS.write_text("\n".join(lines))

    return write


DATA = r"my\040data"
NAMED = ("/var/lib/docker/volumes/daxlab-data/_data", DATA, "ext4")


@pytest.mark.parametrize(
    "mounts",
    [
        [],
        [("/srv", "my", "ext4")],
        [NAMED, ("/", DATA, "tmpfs")],
        [(f"/var/lib/docker/volumes/{'0a' * 32}/_data", DATA, "ext4")],
        [("/var/lib/kubelet/pods/1/volumes/kubernetes.io~empty-dir/data", DATA, "xfs")],
    ],
)
def test_the_image_keeps_no_data_where_it_would_vanish(mount, daxlab, tmp_path, mounts):
    mount(*mounts)
    assert "would vanish" in daxlab("export", "demo", "--out", tmp_path, fails=True).stderr
    assert not (tmp_path / "my data").exists()


@pytest.mark.parametrize("lasting", [NAMED, ("/srv/daxlab", "", "ext4")])
def test_a_named_volume_or_a_folder_of_the_host_will_do(mount, tmp_path, lasting):
    mount(lasting)
    open_database().engine.dispose()
    assert (tmp_path / "my data/daxlab.sqlite").exists()
