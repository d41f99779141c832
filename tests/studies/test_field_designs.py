"""The field's designs beyond the one run of each that the browser tests play."""

import re
from collections import Counter

import pytest

from daxlab.studies import bundled_studies, load_study
from tests.support.designs import DESIGNS, EXAMPLES, grouped, picture_of, source
from tests.support.studies import exported

CELLS = {"yurovsky2015-exp1": 32, "yurovsky2015-exp2": 32}


def simulate_and_check(daxlab, name, participants):
    daxlab("simulate", source(name), "--participants", participants, "--seed", 0)
    runs = grouped(exported(name)["trials"], "participant")
    assert len(runs) == participants
    for rows in runs:
        DESIGNS[name](rows)
    return runs


@pytest.mark.parametrize("name", CELLS)
def test_same_and_switch_follow_the_choice_in_every_cell(daxlab, name):
    runs = simulate_and_check(daxlab, name, CELLS[name])
    assert len({(rows[0]["referents"], rows[0]["interval"], rows[0]["first"]) for rows in runs}) == 32


@pytest.mark.parametrize("name", ["yu-smith", "suanda2014", "benitez2020", "medina2011", "frank-goodman2012"])
def test_each_of_three_arms_has_its_design(daxlab, name):
    runs = simulate_and_check(daxlab, name, 9)
    arms = Counter((rows[0]["condition"], rows[0].get("informative_clip")) for rows in runs)
    assert list(arms.values()) == [3, 3, 3]


def test_every_example_is_played_pictured_and_in_the_manual():
    examples = {path.parent.name for path in EXAMPLES.glob("*/study.toml")}
    # These two have browser tests of their own.
    assert examples - set(DESIGNS) == {"retention", "zipf-es"}
    assert [name for name in (*examples, *DESIGNS, *bundled_studies()) if not picture_of(name).exists()] == []
    page = (EXAMPLES.parent / "docs/designs.md").read_text(encoding="utf-8")
    assert set(re.findall(r"!\[A trial of (\S+)\]", page)) == {*DESIGNS, "retention"}


@pytest.mark.slow
@pytest.mark.parametrize("name", DESIGNS)
def test_every_command_works_on_a_design(daxlab, tmp_path, name):
    assert load_study(source(name)).study.title in daxlab("check", source(name)).output
    assert daxlab("design", source(name), "--out", tmp_path / "design").output
    simulate_and_check(daxlab, name, CELLS.get(name, 12))
    assert daxlab("forecast", source(name)).output
    daxlab("export", name, "--include", "simulated", "--out", tmp_path / "export")
    daxlab("report", tmp_path / "export", "--out", tmp_path / "report.html", "--fits", "none", "--no-figures")
    assert "Methods" in (tmp_path / "report.html").read_text(encoding="utf-8")
