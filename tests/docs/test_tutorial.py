"""The tutorial's commands, run in order."""

import re
import shlex
from pathlib import Path

import pytest

from daxlab.store.database import open_database
from daxlab.web import create_app
from tests.support.studies import read_tables
from tests.support.visitor import Visitor

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text(encoding="utf-8")


def edit_as_told(lines):
    study, consent = Path("bootstrap.toml"), Path("bootstrap-consent.md")
    for line in lines:
        assert f"# {line}" in study.read_text()
        study.write_text(study.read_text().replace(f"# {line}", line))
    consent.write_text(re.sub(r"\[\[.*?\]\]", "ours", consent.read_text()))


@pytest.mark.thorough
def test_the_tutorial(daxlab, serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", TUTORIAL, re.M | re.S):
        if language == "toml":
            edit_as_told(code.splitlines())
            continue
        for _, command, *arguments in map(shlex.split, code.splitlines()):
            if command == "serve":
                printed = serve(*arguments).output
                assert "bootstrap, version 1, draft" in printed
                assert "Take part" not in printed
                continue
            daxlab(command, *arguments)
            if command == "study":
                client = create_app(open_database()).test_client()
                for person in "abc":
                    Visitor(client, f"/s/bootstrap?PROLIFIC_PID={person}").enrol().finish()

    assert len(read_tables("rehearsal")["responses"]) == 12 * 3 * 18
    assert [row["recruiter"] for row in read_tables("data")["participants"]] == ["prolific"] * 3
    assert "Planned analysis" in Path("report.html").read_text(encoding="utf-8")
    assert Path("power.png").exists()
