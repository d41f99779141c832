"""The manual's spelling block gains everything that a bundled kind has, from its own two files."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.manual import manuals_file
from tests.support.studies import write_study

ROOT = Path(__file__).parents[1]
STUDY = """
bonus = { per_correct = 0.25 }
analysis = { compare = {}, participants = 4 }
[[block]]
kind = "spelling"
trials = 4
items = ["a list", "of its own"]
"""


def use_the_study(path):
    """In a process whose daxlab has the new kind. Participant n spells n of the 4 words rightly."""
    import daxlab
    from daxlab.store.database import open_database
    from daxlab.store.studies import add_study
    from daxlab.studies import load_study
    from daxlab.web import create_app
    from daxlab.web.console import forecasts
    from tests.console.researcher import TINY, Researcher, rows_of
    from tests.console.test_payments import lines_of, make
    from tests.support.studies import read_tables
    from tests.support.visitor import Visitor

    forecasts._compute = lambda *_: None
    add_study(database := open_database(), load_study(path))
    app = create_app(database)
    for right in (1, 2, 3, 4):
        visitor = Visitor(app.test_client()).enrol()
        for event in visitor.events[right:]:
            event["data"]["typed"] = "wrong"
        visitor.finish()
    owner, export = Researcher(app, "ada"), Path(path).parent / "data"
    daxlab.export_study("tiny", export)
    report = daxlab.report(export, export / "report.html", fits="none")
    power = daxlab.power(path, baseline=0.3, participants=[2, 20], experiments=200)
    return {
        "accuracy": [row["accuracy"] for row in read_tables(export)["participants"]],
        "bonus": [line.rpartition(",")[2] for line in lines_of(make(owner, "bonus", "link"))],
        "plot": rows_of(owner.get(f"{TINY}/results"), "Accuracy by condition, numbers"),
        "means": report.tables["other_tasks"],
        "planned": report.tables["planned"],
        "page": (export / "report.html").read_text(encoding="utf-8"),
        "power": [row.power for row in power.samples],
    }


def test_the_spelling_block_gains_accuracy_a_bonus_a_plot_power_and_a_report(tmp_path):
    package = tmp_path / "daxlab"
    shutil.copytree(ROOT / "app", package, ignore=shutil.ignore_patterns("*.nb?"))
    for resources in ("static", "templates", "migrations", "stimuli"):
        (package / resources).symlink_to(ROOT / resources)
    code = manuals_file("app/tasks/spelling.py")
    # A key with a name that betting and word learning use for something else.
    (package / "tasks/spelling.py").write_text(f"{code}\n    items: list[str] = []\n")
    script = "import json, sys, tests.test_new_kind as own; print(json.dumps(own.use_the_study(sys.argv[1])))"
    done = subprocess.run(
        [sys.executable, "-c", script, write_study(tmp_path, STUDY)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    got = json.loads(done.stdout)
    assert got["accuracy"] == ["0.25", "0.5", "0.75", "1.0"]
    assert got["bonus"] == ["0.25", "0.50", "0.75", "1.00"]
    assert got["plot"][0][:4] == ["spelling", "4", "0.62", "0.161"]
    [means], [planned] = got["means"], got["planned"]
    assert (means["mean"], means["se"]) == pytest.approx((0.625, 0.161), abs=1e-3)
    assert planned["t"] == pytest.approx(0.625 / means["se"])
    assert "The participant hears words and spells them." in got["page"]
    assert got["power"][0] < 0.5 < got["power"][1]
