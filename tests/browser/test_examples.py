"""Every design played to its end, the other examples, and the worked example of a new kind of block."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from daxlab import materials
from daxlab.store.database import open_database
from daxlab.store.links import sign_link
from daxlab.store.studies import add_study
from daxlab.studies import load_study
from tests.support.designs import DESIGNS, consent_fields, source
from tests.support.participant import Participant
from tests.support.played import assert_export_holds
from tests.support.studies import exported, read_tables, write_study

ROOT = Path(__file__).parents[2]
QUICK = ("yurovsky2015-exp1", "medina2011", "lewis-frank2018", "frank-goodman2012", "bohn2021")


@pytest.fixture
def link_to(_shared_server, _own_data_folder, monkeypatch):
    """Adds a loaded study to the server that the browser tests share, and gives its test link."""
    server, home = _shared_server
    monkeypatch.setenv("DAXLAB_HOME", str(home))
    database = open_database()

    def add(loaded):
        add_study(database, loaded)
        token = sign_link(database, loaded.study.name, "test")
        return f"{server.url}/s/{loaded.study.name}?token={token}&speed=200&seed=1"

    yield add
    database.close()


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in QUICK else pytest.mark.thorough) for name in DESIGNS]
)
def test_a_design_is_played_to_its_end_and_exported_as_it_happened(link_to, new_page, name):
    link = link_to(loaded := load_study(source(name)))
    participant = Participant(new_page()).consent(link, **consent_fields(loaded.study)).go_until()
    DESIGNS[name](assert_export_holds(participant, name))
    assert [run["status"] for run in exported(name)["participants"]] == ["finished"]


def test_a_zipfian_study_in_spanish_with_its_own_pictures(daxlab, serve, new_page):
    folder, page = ROOT / "examples/zipf-es", new_page()
    assert "still in English" not in daxlab("check", folder).output
    names = {each.digest: each.name for each in materials.load_pictures(folder / "imagenes")}
    labels = dict(
        re.findall(r'(\w+) = "(\w+)"', re.search("labels = .*", (folder / "study.toml").read_text())[0])
    )
    heard = materials.load_words(materials.BUNDLED / "sound-check")
    names |= {each.digest: labels.get(each.name, each.name) for each in heard}
    participant = Participant(page, names=names).consent(serve(folder).test_link("zipf-es", 200)).go_until()

    assert (page.get_attribute("html", "lang"), page.inner_text("h1")) == ("es", "Gracias")
    responses = sorted(exported("zipf-es")["responses"], key=lambda row: int(row["word"]))
    frequencies = [int(row["frequency"]) for row in responses]
    assert (len(frequencies), frequencies[:2], frequencies[-1]) == (40, [56, 28], 1)
    assert {len(offered) for _, offered, _ in participant.choices} == {4}


def test_own_betting_items_beside_a_translated_one(serve, new_page, tmp_path):
    (folder := tmp_path / "My Kites").mkdir()
    for place, name in enumerate(["Base", "Tail", "bow", "string", "spot"]):
        layer = Image.new("RGBA", (200, 200))
        ImageDraw.Draw(layer).ellipse((30 * place, 20, 30 * place + 50, 90), (50 * place, 90, 200))
        layer.save(folder / f"{name}.PNG")
    study = write_study(
        tmp_path,
        '[[block]]\nkind = "betting"\nconditions = ["1v2", "2v3"]',
        'items.kite = { pictures = "My Kites", features = ["tail", "bow"], foils = ["string", "spot"] }',
        'items.bear = { noun = "oso", labels = ["tocado", "garrote"] }',
    )
    layers = materials.load_pictures(folder)
    names = {
        each.digest: layer.name.lower()
        for layer in layers
        for each in (layer, materials.crop_to_content(layer))
    }
    page, texts = new_page(), []
    participant = Participant(page, names=names, on_screen=lambda _: texts.append(page.inner_text("main")))
    participant.consent(f"{serve(study).url}/s/tiny").go_until()
    assert sorted((row["item"], row["excluded"]) for row in exported()["bets"]) == [
        ("bear", "0"),
        ("kite", "0"),
    ]
    assert any("the oso in the box" in text and "garrote" in text for text in texts)


def test_a_new_kind_of_block_is_the_two_files_in_the_docs(serve, new_page, tmp_path):
    package = tmp_path / "daxlab"
    shutil.copytree(ROOT / "app", package, ignore=shutil.ignore_patterns("*.nb?"))
    for resources in ("static", "templates", "migrations", "stimuli"):
        shutil.copytree(ROOT / resources, package / resources)
    manual = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    files = re.findall(r"^`((?:app|static)/\S+spelling\S+)`:\n\n```\w+\n(.*?)```", manual, re.M | re.S)
    assert len(files) == 2
    for name, code in files:
        (package / name.removeprefix("app/")).write_text(code)
    study = write_study(tmp_path, '[[block]]\nkind = "spelling"\ntrials = 2')
    options = {"env": os.environ | {"PYTHONPATH": str(tmp_path)}}

    participant = Participant(page := new_page()).consent(f"{serve(study, **options).url}/s/tiny")
    for typed in (participant.last_heard, lambda: "=wrong"):
        participant.go_until("spelling-intro").answer("spelling-intro")
        participant.go_until("spelling")
        page.fill("[name=typed]", typed())
        participant.answer("spelling")
    participant.go_until()
    subprocess.run(
        [sys.executable, "-m", "daxlab", "export", "tiny", "--out", tmp_path / "out"], check=True, **options
    )
    rows = read_tables(tmp_path / "out")["spellings"]
    assert [(row["correct"], row["typed"]) for row in rows] == [("1", rows[0]["word"]), ("0", "'=wrong")]
    assert "What the participant typed." in (tmp_path / "out/codebook.md").read_text()
