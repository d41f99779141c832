"""Each `daxlab` command in the manual is run as it is shown. The tutorial has a test of its own."""

import re
import shlex
import sys
from pathlib import Path

import click
import polars as pl
import pytest

import daxlab as api
from daxlab.cli import main
from daxlab.store.database import open_database
from daxlab.store.studies import add_study, set_status
from daxlab.studies import load_study
from daxlab.web import create_app
from tests.docs.pages import PAGES, code_blocks
from tests.support.studies import learning, write_study
from tests.support.visitor import Visitor

# A file of this name stands in for the bundled study, on which planning would take minutes.
BUNDLED = "kachergis2017-exp3"
SMALL = ("analysis = { compare.condition = 'small', participants = 8 }", learning("same_order = true"))


def commands_on(page):
    blocks = code_blocks(page, "sh") + code_blocks(page, "")
    lines = (line for code in blocks for line in code.replace("\\\n", "").splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("daxlab ")]


def take_part(study):
    set_status(database := open_database(), study, "open")
    client = create_app(database).test_client()
    for _ in range(6):
        Visitor(client, f"/s/{study}").enrol().finish()
    database.close()


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """A folder with the studies and files that the manual's commands name."""
    monkeypatch.chdir(tmp_path)
    for name in (BUNDLED, "my-study"):
        add_study(database := open_database(), load_study(str(write_study(".", *SMALL, name=name))))
        database.close()
        take_part(name)
    for out, table in (("export", None), ("export.zip", None), ("responses.csv", "responses")):
        api.export_study(BUNDLED, out, table=table)
    tags = {"interval": pl.col("trial") % 3 + 1, "trial_type": pl.format("type{}", pl.col("trial") % 2)}
    pl.read_csv("export/trials.csv").with_columns(**tags).write_csv("trials.csv")
    write_study(".", *SMALL, name="study")
    Path("examples").symlink_to(PAGES[0].parent / "examples")
    api.design(BUNDLED, out="design")
    Path("order.txt").write_bytes(Path("design/small.txt").read_bytes())
    Path("test.csv").write_text("word,choices\n1,1 2 3\n")
    Path("palabras.txt").write_text("bosa\n")
    Path("script.toml").write_text('hello = "Hello!"\n')


@pytest.mark.usefixtures("lab")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if commands_on(page) and page.stem != "tutorial"],
    ids=lambda page: page.name,
)
@pytest.mark.thorough
def test_a_pages_commands_run(daxlab, serve, monkeypatch, page):
    for command, *arguments in commands_on(page):
        arguments = [each.replace("/var/lib/daxlab/", "") for each in arguments]
        if "--orders" in arguments:
            Path("design").rename(arguments[arguments.index("--orders") + 1])
        if command == "restore":
            monkeypatch.setenv("DAXLAB_HOME", "restored")
            arguments = list(Path("backups").iterdir())
        if command == "serve":
            serve(*arguments)
            take_part(Path(arguments[0]).stem)
        elif command == "stimuli" and arguments[0] in ("words", "speak"):
            # A voice would be downloaded, so these are run only as far as asking for the speech extra.
            monkeypatch.setitem(sys.modules, "piper", None)
            assert "[speech]" in daxlab(command, *arguments, fails=True).stderr
        else:
            assert daxlab(command, *arguments).output


@pytest.mark.usefixtures("lab")
@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=page.name)
        for page in PAGES
        for code in code_blocks(page, "python")
        if re.match("(import|from) daxlab", code)
    ],
)
def test_python_in_the_manual_runs(code):
    exec(code, {})
    assert [file for file in re.findall(r'"(\w+\.\w+)"', code) if not Path(file).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_in_the_text_exist_with_their_options(page):
    for shown in re.findall(r"`daxlab ([a-z][^`]*)`", page.read_text(encoding="utf-8")):
        command, words = main, shown.split()
        while isinstance(command, click.Group) and words:
            command = command.get_command(click.Context(command), words.pop(0))
        assert command, shown
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known, shown
