"""daxlab installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.participant import Participant
from tests.support.studies import exported

ROOT = Path(__file__).parents[2]


def test_every_package_is_listed_for_installing():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent.relative_to(ROOT / "app") for path in (ROOT / "app").rglob("*.py")}
    assert {".".join(("daxlab", *folder.parts)) for folder in folders} <= set(listed)


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_installed_daxlab_serves_the_demo(serve, new_page, tmp_path, source):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if source == "git":
        wanted = f"git+{ROOT.as_uri()}"
    else:
        # A copy, since building writes into the tree.
        skipped = shutil.ignore_patterns(".*", "node_modules", "tests", "*.egg-info", "build")
        shutil.copytree(ROOT, tmp_path / "source", ignore=skipped)
        subprocess.run(
            [*pip, "wheel", "--no-deps", "--no-build-isolation", "./source"], cwd=tmp_path, check=True
        )
        (wanted,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    subprocess.run([*pip, "install", "--no-deps", "--no-compile", "--target", site, wanted], check=True)
    assert not list(site.rglob("*.nb?"))

    # With -S the checkout's editable install is not found, so the copy must be complete.
    search = os.pathsep.join([str(site), *(path for path in sys.path if path.endswith("site-packages"))])
    command = (sys.executable, "-S", site / "bin" / "daxlab")
    server = serve(command=command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": search})
    participant = Participant(new_page()).consent(server.test_link("demo")).go_until()
    assert [row["word_name"] for row in exported("demo")["responses"]] == [
        word for word, *_ in participant.choices
    ]
    assert len(participant.choices) == 6
