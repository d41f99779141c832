"""The commands that take a study from a new file to fitted data."""

import json
import shutil
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from daxlab.materials import BUNDLED
from daxlab.orders import check_order, read_order
from daxlab.store.database import open_database
from daxlab.store.links import sign_link
from daxlab.studies import bundled_studies, load_study
from tests.support.studies import BETS, bundled, exported, learning, read_tables, write_study


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "model",
    [*bundled_studies(), "examples/yu-smith.toml", "examples/retention/"],
    ids=lambda each: Path(each).name,
)
def test_a_new_study_is_its_model_under_another_name(daxlab, model):
    daxlab("new", "mine", "--from", model)
    # Its trial tables are copies, named after it.
    mine = load_study("mine").study.model_dump_json().replace('"mine-', '"')
    theirs = bundled(model).study.model_copy(update={"name": "mine"}).model_dump_json()
    assert mine == theirs.replace('"trials/', '"')


@pytest.mark.parametrize("example", ["bohn2021", "zipf-es"])
def test_a_copy_of_an_example_needs_no_clone_and_holds_its_own_files(daxlab, example):
    daxlab("new", "lab/mine", "--from", f"examples/{example}")
    assert "lab/mine-files" in [path.as_posix() for path in Path("lab").iterdir()]
    # As if it were uploaded, which refuses any file outside its folder.
    assert (
        load_study("lab/mine", confined=True).stimuli.keys()
        == load_study(f"examples/{example}").stimuli.keys()
    )


def test_a_copy_elsewhere_still_finds_a_betting_items_pictures(daxlab):
    shutil.copytree(BUNDLED / "items/rocket", "ship")
    item = '{ pictures = "ship", noun = "ship", features = ["dish", "wheel"], foils = ["antenna", "window"] }'
    write_study(".", f'[[block]]\nkind = "betting"\nconditions = ["1v2"]\nitems.ship = {item}', name="old")
    daxlab("new", "lab/mine", "--from", "old.toml")
    [item] = load_study("lab/mine.toml").study.block[0].items.values()
    assert (item.pictures, item.noun) == ("../ship", "ship")


def test_a_copy_renames_a_folder_but_not_a_setting_that_is_spelt_like_it(daxlab):
    shutil.copytree(BUNDLED / "sound-check", "words")
    stages = '[{ name = "words", pairs = 12 }, { phase = "test", over = "words", choices = 2 }]'
    write_study(".", f'[[block]]\nkind = "word-learning"\nwords = "words"\nstage = {stages}', name="old")
    daxlab("new", "lab/mine", "--from", "old")
    assert load_study("lab/mine").study.block[0].stage[0].name == "words"


def test_a_long_list_of_parameters_stays_out_of_the_ranking(daxlab):
    daxlab("simulate", "demo", "--participants", 3, "--seed", 1)
    daxlab("export", "demo", "--out", "trials.csv", "--table", "trials", "--include", "simulated")
    lines = daxlab("fit", "trials.csv", "--model", "default").output.splitlines()
    assert any(line.startswith("attend-and-choose ") and line.endswith("(below)") for line in lines)
    assert any(line.startswith("attend-and-choose: exposure=") for line in lines)


def test_the_examples_can_be_found(daxlab):
    assert "examples/retention\n    " in daxlab("new", "--list").output
    assert "Did you mean 'examples/feedback'?" in daxlab("check", "feedback", fails=True).stderr


def test_restoring_a_folder_names_its_newest_backup(daxlab):
    for day in (2, 10, 1):
        Path(f"daxlab-202601{day:02}-000000.sqlite").touch()
    assert "newest backup is daxlab-20260110-000000.sqlite" in daxlab("restore", ".", fails=True).stderr


def test_an_empty_table_of_responses_is_explained(daxlab):
    daxlab("simulate", "examples/trueswell2013", "--participants", 1, "--seed", 1, "--model", "co-occurrence")
    exporting = ("export", "trueswell2013", "--out")
    assert "Use the table of trials" in daxlab(*exporting, "all", "--include", "simulated").output
    daxlab(*exporting, "live")
    assert "--include simulated" in daxlab("fit", "live", fails=True).stderr


def test_new_never_overwrites_and_check_follows_the_consent(daxlab):
    daxlab("new", "mine")
    assert "[[ethics board and reference]]" in daxlab("check", "mine.toml").output
    Path("mine-consent.md").write_text("You may take part.")
    assert "already exists" in daxlab("new", "mine", fails=True).stderr
    checked = daxlab("check", "mine.toml").output
    assert "placeholder" not in checked
    assert "about 33." in checked


def test_design_writes_orders_that_meet_the_study(daxlab):
    printed = daxlab("design", "kachergis2017-exp1", "--seed", 4, "--out", "orders").output
    for name, condition in bundled("kachergis2017-exp1").study.block[2].conditions.items():
        assert check_order(read_order(Path(f"orders/{name}.txt")), condition) == []
        assert Path(f"orders/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert name in printed
    pairs = read_tables("orders")["pair-statistics"]
    assert Counter(row["frequency"] for row in pairs) == {"3": 15, "6": 6, "9": 15}
    refused = daxlab("design", "kachergis2017-exp1", "--seed", 5, "--out", "orders", fails=True)
    assert "holds another order" in refused.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check demmo", "Did you mean 'demo'?"),
        ("serve demmo", "Did you mean 'demo'?"),
        ("serve demo demo", "Two of these studies are called 'demo'"),
        ("new =sum", "cannot be a name"),
        ("design frank2014-exp1", "no word-learning block"),
        ("export demo --out out", "There is no data in"),
        ("simulate demo --model asociative", "Did you mean 'associative'?"),
        ("simulate demo --model associative --param chy=1", "chi"),
        ("simulate demo --url localhost --token x", "is not a server's address"),
    ],
)
def test_a_refusal_names_its_cause(daxlab, arguments, cause):
    assert cause in daxlab(*arguments.split(), fails=True).stderr


def test_a_busy_port_and_a_bad_database_are_named(daxlab, monkeypatch, tmp_path):
    study = write_study(tmp_path, BETS)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert (
            "Cannot listen on" in daxlab("serve", study, "--port", taken.getsockname()[1], fails=True).stderr
        )
    monkeypatch.setenv("DAXLAB_HOME", str(tmp_path))
    Path("daxlab.sqlite").write_text("This is no database, and must stay as it is. " * 9)
    assert "is not a database" in daxlab("simulate", study, fails=True).stderr
    assert Path("daxlab.sqlite").read_text().startswith("This is no database")
    monkeypatch.setenv("DATABASE_URL", "mysql://me:hunter2@127.0.0.1/lab")
    assert "should look like postgresql://" in daxlab("simulate", study, fails=True).stderr


def test_both_ways_of_simulating_give_the_same_participants(daxlab, serve, tmp_path):
    study = write_study(tmp_path, learning(conditions="ab"), BETS)
    server = serve(study)
    assert server.url.startswith("http://127.0.0.1:")
    daxlab("simulate", study, "--participants", 1, "--seed", 3)
    daxlab("export", study, "--out", "stored", "--include", "simulated")
    token = sign_link(open_database(), "tiny", "test")
    assert (
        "not for simulated runs"
        in daxlab("simulate", study, "--url", server.url, "--token", token, fails=True).stderr
    )
    assert (
        "token is not valid"
        in daxlab("simulate", study, "--url", server.url, "--token", "x", fails=True).stderr
    )

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DAXLAB_HOME", str(tmp_path / "another"))
        daxlab("simulate", study, "--participants", 1, "--seed", 3, "--url", serve(study).url)
        served = exported()
    for table in ("training", "responses", "bets"):
        rows = read_tables("stored")[table]
        assert rows
        assert [row | {"participant": ""} for row in served[table]] == [
            row | {"participant": ""} for row in rows
        ]
    assert exported(modes=["live"])["participants"] == []


@pytest.mark.thorough
def test_a_simulated_experiment_recovers_its_learner(daxlab, serve):
    study = "kachergis2017-exp3"
    generating = [
        "--model",
        "associative",
        "--param",
        "chi=0.1",
        "--param",
        "lambda=2",
        "--param",
        "alpha=0.95",
    ]
    daxlab("simulate", study, "--participants", 16, "--seed", 0, *generating, "--url", serve(study).url)
    daxlab("export", study, "--out", "data", "--include", "simulated")
    rivals = [
        word for name in ("associative", "incremental", "propose-but-verify") for word in ("--model", name)
    ]
    best, *others = json.loads(daxlab("fit", "data", *rivals, "--likelihood", "choice", "--json").stdout)[
        "fits"
    ]
    assert (best["model"], best["n"], len(others)) == ("associative", 16 * 72, 2)
    assert {name: best["params"][name] for name in ("chi", "lambda", "alpha")} == pytest.approx(
        {"chi": 0.1, "lambda": 2, "alpha": 0.95}, rel=0.6
    )


def test_help_imports_nothing_heavy():
    script = "import sys, daxlab.cli as c; c.main(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"flask", "matplotlib", "numba", "numpy", "polars", "pydantic", "sqlalchemy"}
