import json

import pytest

import daxlab
from daxlab.errors import InputError
from daxlab.export import export_study
from daxlab.store.studies import add_study, set_status
from daxlab.studies import bundled_studies
from tests.support.studies import BETS, READING, bundled, learning, study_from

TWO = learning(conditions=("fast", "slow"))
FAST = 'compare = { condition = "fast" }\n'
CONTRAST = FAST + 'against = { condition = "slow" }\n'
BETWEEN = '[between]\nframing = ["game", "test"]\n'


def planned(keys, *parts):
    return study_from(f"[analysis]\n{keys}", *parts)


@pytest.mark.parametrize("name", bundled_studies())
def test_every_bundled_study_has_a_whole_plan(name):
    plan = bundled(name).study.analysis
    assert None not in (plan.measure, plan.test, plan.participants)


@pytest.mark.parametrize(
    ("keys", "parts", "test"),
    [
        (FAST, [TWO], "one-sample"),
        (CONTRAST, [TWO], "paired"),
        (CONTRAST, [learning("conditions_each = 1", ("fast", "slow"))], "welch"),
        ('compare.levels.framing = "game"\nagainst.levels.framing = "test"', [BETWEEN, BETS], "welch"),
        ("compare.round = 2\nagainst.round = 1", [learning("rounds = 2")], "paired"),
    ],
)
def test_the_test_follows_from_the_design(keys, parts, test):
    assert planned(keys, *parts).study.analysis.test == test


@pytest.mark.parametrize(
    ("keys", "parts", "message"),
    [
        (
            'compare = { condition = "fats" }',
            [TWO],
            "line 4, analysis.compare.condition: .* Did you mean 'fast'",
        ),
        ("compare = { frequency = 3 }", [TWO], "frequency 3. Choose from: 2"),
        ("compare = { frequency = 3 }", [BETS], "These trials have no frequency"),
        ('compare.levels.pace = "x"', [TWO], "compare.levels.pace: No tag, factor, question or column"),
        (FAST + "against = { frequency = 2 }", [TWO], "on both sides"),
        (CONTRAST + 'test = "welch"', [TWO], "The same people do both sides, so the test must be 'paired'"),
        (FAST + 'test = "paired"', [TWO], "Without `against`"),
        (FAST, [TWO, BETS], "Set `measure` to accuracy or bet"),
        (FAST + 'measure = "choice"', [TWO], "No block of this study has this measure"),
        (FAST, [READING], "no block whose responses are scored"),
    ],
)
def test_a_plan_that_the_study_cannot_serve_is_refused(keys, parts, message):
    with pytest.raises(InputError, match=message):
        planned(keys, *parts)


def test_the_first_opening_is_recorded_once(database, tmp_path):
    def history():
        export_study(database, "tiny", tmp_path)
        return json.loads((tmp_path / "study/history.json").read_text())

    add_study(database, planned(FAST, TWO), "draft")
    add_study(database, planned(CONTRAST, TWO))
    assert history() == {"opened_version": None, "opened_at": None, "current_version": 2, "erased": 0}
    set_status(database, "tiny", "open")
    opened = history()
    set_status(database, "tiny", "paused")
    add_study(database, planned(CONTRAST + "alpha = 0.1", TWO))
    set_status(database, "tiny", "open")
    assert opened["opened_version"] == 2
    assert history() == opened | {"current_version": 3}


@pytest.mark.parametrize("either_database", ["sqlite"])
def test_the_report_runs_the_fixed_plan_and_names_what_changed(database, tmp_path):
    def report():
        daxlab.export_study("tiny", tmp_path, include=["simulated"])
        return daxlab.report(tmp_path, fits="none")

    add_study(database, planned('compare.condition = "1v3"\nagainst.condition = "1v1"', BETS))
    daxlab.simulate("tiny", 6, seed=0)
    first = report()
    assert first.sections[0].title == "Planned analysis"
    assert "Neither has changed since." in first.html
    [row] = first.tables["planned"]
    means = {each["condition"]: each["mean"] for each in first.tables["bets"]}
    assert row["difference"] == pytest.approx(means["1v3"] - means["1v1"])

    add_study(database, planned('compare.condition = "1v2"', "[exclude]\nat_chance = true", BETS))
    second = report()
    assert [each["plan"] for each in second.tables["planned"]] == ["fixed", "changed"]
    assert second.tables["planned"][0] == row
    for what in ("planned analysis", "exclusion rules"):
        assert f"The {what} changed after the study opened, in version 2." in " ".join(second.notices)
