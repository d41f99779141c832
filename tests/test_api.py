import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import daxlab as package

ROOT = Path(__file__).parents[1]


def test_importing_loads_nothing_until_it_is_used():
    code = "import daxlab, sys; dir(daxlab); print(*{'numpy', 'pydantic', 'sqlalchemy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_every_name_is_offered_and_documented():
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    for name in package.__all__:
        assert getattr(package, name).__name__ == name
        assert name in dir(package)
        assert f"`{name}" in manual
    assert not hasattr(package, "fti")
    assert (ROOT / "examples/mixed_model.R").read_text().split("\n", 1)[1] in manual


def test_the_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(ROOT / "examples/notebook.py"))
    assert names["data"].responses.height == 8 * 4 * 18
    assert {fit.model for fit in names["comparison"].fits} == {"incremental", "co-occurrence"}
    assert names["report"].tables["planned"][0]["difference"] > 0
    assert "srcdoc" in names["report"]._repr_html_()
    assert Path("report.html").read_text(encoding="utf-8") == names["report"].html


def test_functions_agree_with_the_commands(daxlab, tmp_path):
    order = package.design("demo", seed=3, out=tmp_path)["demo"]
    printed = json.loads(daxlab("predict", tmp_path / "demo.txt", "--model", "incremental", "--json").stdout)
    assert package.predict(order, "incremental") == pytest.approx(printed["accuracy"])
    assert package.predict(tmp_path / "demo.txt", "incremental", choices=[(1, [1])]) == [1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: package.load_study("dmeo"), "Did you mean 'demo'"),
        (lambda: package.simulate("demo", 0), "at least 1"),
        (lambda: package.export_study("demo", "out", include="simulted"), "not 'simulted'"),
        (lambda: package.report("no-such-export"), "no-such-export"),
    ],
)
def test_mistakes_raise_input_errors(call, message):
    with pytest.raises(package.InputError, match=message):
        call()


def test_one_or_a_list_will_do(tmp_path):
    package.simulate("demo", 2, seed=1)
    package.export_study("demo", tmp_path, include="simulated")
    fits = package.fit(tmp_path, ["incremental", "co-occurrence"])[0].fits
    assert {fit.model for fit in fits} == {"incremental", "co-occurrence"}
    power = package.power("demo", participants=5, model="incremental", experiments=100)
    assert [sample.participants for sample in power.samples] == [5]
