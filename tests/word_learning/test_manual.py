"""The designs in docs/stages.md load, and `design` shows them."""

import re
from pathlib import Path

import pytest

from daxlab.studies import load_study
from tests.docs.pages import code_blocks
from tests.support.studies import read_tables, write_study

PAGE = (Path(__file__).parents[2] / "docs/stages.md").read_text(encoding="utf-8")
DESIGNS = code_blocks("docs/stages.md", "toml")


def written(folder, text):
    for name, rows in re.findall(r"^`([\w-]+\.csv)`.*:\n\n```csv\n([^`]*)```", PAGE, re.M):
        (folder / name).write_text(rows, encoding="utf-8")
    path = write_study(folder, text)
    if text.startswith("title"):
        path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("text", DESIGNS, ids=len)
def test_a_design_in_the_manual_loads_without_doubts(tmp_path, text):
    loaded = load_study(str(written(tmp_path, text)))
    assert (len(loaded.study.block[0].stage), list(loaded.notes())) == (text.count("[[block.stage]]"), [])


def test_design_shows_each_conditions_stages_and_writes_an_example(tmp_path, daxlab):
    printed = daxlab("design", written(tmp_path, DESIGNS[-1]), "--out", tmp_path / "out").output
    assert re.search(r"told +learn +choose +3 +3 +3 +3 ", printed)
    assert not re.search(r"untold +warm-up", printed)
    tables = read_tables(tmp_path / "out")
    assert [row["word"] for row in tables["untold-example"]] == ["a", "c"]
    assert {row["condition"] for row in tables["pair-statistics"]} == {"told"}
    assert (tmp_path / "out/untold-example.png").exists()
