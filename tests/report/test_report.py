import json
import re
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

import daxlab
from daxlab import InputError
from daxlab import report as package_report
from daxlab.analysis.reporting.sections import learners
from daxlab.analysis.reporting.sections.regressions import general_model
from daxlab.analysis.reporting.statistics.mixed import fit_mixed
from daxlab.formula import parse_formula
from daxlab.simulation import REALISTIC
from tests.support.accessibility import assert_accessible
from tests.support.studies import BETS, learning, write_study

FACTORS = """
[between]
Task-framing = ["game", "test"]
[analysis]
compare.levels.Task-framing = "game"
against.levels.Task-framing = "test"
[[block]]
kind = "word-learning"
rounds = 2
test = { choices = 3 }
conditions.a = { pairs = 6, frequency = 2, pairs_per_trial = 2, levels = { load = "low" } }
conditions.b = { pairs = 8, frequency = [2, 2, 2, 2, 4, 4, 4, 4], pairs_per_trial = 2, levels.load = "high" }
"""


def simulated(folder, study, people, out="export"):
    daxlab.simulate(study, people, seed=1, model="incremental")
    daxlab.export_study(study, folder / out, include=["simulated"])
    return folder / out


def edit(path, **columns):
    pl.read_csv(path, infer_schema=False).with_columns(**columns).write_csv(path)


def test_one_participant_in_a_zip_gets_a_page_and_figure_files(daxlab, tmp_path):
    export = simulated(tmp_path, write_study(tmp_path, learning(), BETS), 1, "export.zip")
    stale = tmp_path / "r-figures/figure-choices.svg"
    stale.parent.mkdir()
    stale.touch()
    result = daxlab("report", export, "--out", tmp_path / "r.html", "--json", "--fits", "none")
    printed = json.loads(result.stdout, parse_constant=pytest.fail)
    assert "rests on 1 simulated participant." in printed["notices"][0]
    assert [(row["n"], row["se"]) for row in printed["accuracy"]] == [(1, None)]
    assert "needs at least 5 participants" in result.stderr
    assert "Analysing...\nDrawing the figures..." in result.stderr
    assert "each word had 1 s followed by 2 s" in (page := (tmp_path / "r.html").read_text())
    assert not re.search(r">[^<]*\b(nan|None)\b[^<]*<", page)
    assert sorted(path.name for path in stale.parent.iterdir()) == [
        f"figure-{name}.{kind}"
        for name in ("accuracy", "bets", "co-occurrences-1")
        for kind in ("pdf", "svg")
    ]
    assert b"Simulated data" in (stale.parent / "figure-bets.svg").read_bytes()


def test_rounds_factors_and_three_alternatives(tmp_path, monkeypatch):
    monkeypatch.setattr(learners, "QUICK_SIZE", 150)
    export = simulated(tmp_path, write_study(tmp_path, FACTORS), 8)
    report = daxlab.report(export)
    tables, rows = report.tables, pl.read_csv(export / "responses.csv")
    assert [row["chance"] for row in tables["accuracy"]] == pytest.approx([1 / 3] * 6)
    assert tables["accuracy"][1]["mean"] == pytest.approx(
        rows.filter(condition="a", round=2)["correct"].mean()
    )
    [plan] = tables["planned"]
    assert (plan["test"], plan["n"]) == ("welch", 8)
    assert plan["mean"] == pytest.approx(rows.filter(pl.col("Task-framing") == "game")["correct"].mean())
    assert [row["test"] for row in tables["t_tests"][:2]] == ["welch", "paired"]
    assert "round" in [row["term"] for row in tables["mixed_models"]]
    assert [row["position"] for row in tables["positions"]] == [1, 2]
    assert "a random 3 of the 8 participants and ranked on 5 others" in " ".join(report.notices)
    assert {row["n"] for row in tables["fits"]} == {3 * 28}
    held_out = [row["held_out_ln_l"] for row in tables["fits"]]
    assert held_out == sorted(held_out, reverse=True)
    assert {"rounds", "learners", "trajectories", "items"} <= report.figures.keys()
    assert "2 rounds of training and test" in report.html


def test_halves_that_disagree_predict_each_other_badly(tmp_path):
    (tmp_path / "c.txt").write_text("1 2\n2 3\n1 3\n" * 2)
    rows = [f"{who},c,{word},{word if who == 'a' else word % 3 + 1}" for who in "ab" for word in (1, 2, 3)]
    (tmp_path / "r.csv").write_text("\n".join(["participant,condition,word,response", *rows]))
    fits = daxlab.report(daxlab.load_data(tmp_path / "r.csv", tmp_path)).tables["fits"]
    assert all(row["held_out_ln_l"] < row["log_likelihood"] - 1 for row in fits)


def test_nobody_has_finished(tmp_path):
    export = simulated(tmp_path, study := write_study(tmp_path, learning(), BETS), 2)
    edit(export / "participants.csv", status=pl.lit("started"))
    report = daxlab.report(export)
    assert "nothing to analyse yet" in report.html
    assert [(row["runs"], row["analysed"]) for row in report.tables["participants"]] == [(2, 0)]
    daxlab.export_study(study, export)
    assert "nothing to analyse yet" in daxlab.report(export).html


def test_designs_are_pooled_only_when_asked(tmp_path):
    claim = 'replicates = "frank2014-exp1"'
    simulated(tmp_path, write_study(tmp_path, claim, BETS), 2)
    export = simulated(tmp_path, write_study(tmp_path, claim, BETS + 'conditions = ["1v2", "2v2"]'), 3)
    newest = daxlab.report(export, fits="none")
    assert [(row["condition"], row["n"]) for row in newest.tables["bets"]] == [("1v2", 6), ("2v2", 6)]
    assert "The study added 2v2." in [row["departure"] for row in newest.tables["departures"]]
    pooled = daxlab.report(daxlab.load_data(export, pool_designs=True), fits="none")
    assert "2 different designs are pooled" in pooled.warnings[1]
    assert len(pooled.tables["bets"]) == 5


def test_timing_of_test_runs_and_departures(tmp_path):
    study = write_study(
        tmp_path,
        'replicates = "kachergis2017-exp2"',
        learning("timing = { gap_ms = 500 }\ntest.choices = 4", ["uniform-3"]),
    )
    export = simulated(tmp_path, study, 2)
    edit(export / "participants.csv", mode=pl.lit("test"), flags=pl.lit("pasted"))
    edit(
        export / "training.csv",
        observed_onset_ms=pl.col("planned_onset_ms").cast(pl.Float64) + 4 * pl.col("trial").cast(pl.Int64),
        observed_word_onsets_ms=pl.lit("2001 3497"),
        interrupted=pl.col("trial") == "6",
    )
    report = daxlab.report(export, fits="none")
    assert report.warnings == ["These are not real results: this report rests on 2 test runs."]
    keys = ("n", "median", "largest", "within_a_frame")
    assert [[row[key] for key in keys] for row in report.tables["timing"]] == [
        [10, 12, 20, 80],
        [20, 2, 3, 100],
    ]
    assert report.tables["flags"] == [{"flags": "pasted", "participants": 2}]
    departures = " ".join(row["departure"] for row in report.tables["departures"])
    for expected in ("left out low-medium-cd and uniform-4", "pace was not", "offered 4", "groups differed"):
        assert expected in departures


def test_children_get_effects_of_item(tmp_path):
    report = daxlab.report(simulated(tmp_path, "frank2014-exp4", 24), fits="none")
    assert report.tables["planned"][0]["n"] == 16
    assert [row["trials"] for row in report.tables["choices"]] == [16] * 6
    assert "condition * age + (1 | participant) + (1 | item)" in report.html


def test_errors_inside_a_group_are_counted_against_the_offered_foils(tmp_path):
    (tmp_path / "c.txt").write_text("1 2\n3 4\n4 5\n")
    rows = ["a,c,1,2,", "a,c,3,1,", "a,c,2,3,2 3", "a,c,4,4,"]
    (tmp_path / "r.csv").write_text("\n".join(["participant,condition,word,response,choices", *rows]))
    [row] = daxlab.report(daxlab.load_data(tmp_path / "r.csv", tmp_path), fits="none").tables["errors"]
    assert (row["errors"], row["mean"], row["against_mean"]) == (2, 0.5, (1 / 4 + 2 / 4) / 2)


@pytest.mark.parametrize("score", [pl.lit(1.0), pl.col("x")])
def test_a_mixed_model_without_an_optimum_gives_no_estimates(score):
    trials = pl.DataFrame({"participant": [*"abcdef"] * 4, "x": [0.0] * 12 + [1.0] * 12})
    model = fit_mixed(parse_formula("score ~ x + (1 | participant)"), trials.with_columns(score=score))
    assert (model.terms, model.note[:19]) == ([], "It did not converge")


def test_conditions_are_in_the_mixed_model_unless_a_factor_describes_them():
    trials = pl.DataFrame(
        {"participant": [*"aabb"], "condition": [*"xyxy"], "arm": [*"1122"], "pace": [*"fsfs"]}
    )
    trials = trials.with_columns(frequency=6, round=1, shared_item=pl.lit(None, pl.String))
    assert general_model(trials, ["arm"]).formula.startswith("correct ~ condition * arm + (condition |")
    assert general_model(trials, ["arm", "pace"]).formula.startswith("correct ~ arm * pace + (pace |")


def test_peoples_own_swings_between_many_conditions_are_no_effect_of_condition():
    random, significant = np.random.default_rng(0), []
    for _ in range(20):
        chances = REALISTIC.personal(np.array(0.45), np.array(1 / 18), REALISTIC.abilities(random, 30, 5))
        trials = pl.DataFrame(
            {
                "participant": np.arange(30).repeat(90).astype(str),
                "condition": np.tile(np.arange(5).repeat(18), 30).astype(str),
                "correct": (random.random(2700) < chances.repeat(18)).astype(float),
            }
        ).with_columns(frequency=6, round=1, shared_item=pl.lit(None, pl.String))
        significant += [abs(term["t"]) > 2 for term in general_model(trials, []).fit().tests()[1:]]
    assert len(significant) == 80
    assert np.mean(significant) < 0.15


def test_text_stays_text_on_a_page_that_needs_nothing_else(tmp_path, new_page):
    name = "<b>$x^$ & 日本\x01</b>"
    columns = {"participant": [*"abcd"], "target_extension": 1, "other_extension": 2, "condition": name}
    rows = pl.DataFrame(columns | {"bet_target": [60, 70, 80, 1], "bet_other": [40, 30, 20, 99]})
    reason = "<script>alert(1)</script>"
    rows.with_columns(excluded=pl.col("bet_target") == 1, exclusion_reason=pl.lit(reason)).write_csv(
        tmp_path / "b.csv"
    )
    report = daxlab.report(tmp_path / "b.csv")
    (tmp_path / "figure-1.pdf").touch()
    report.save_figures(tmp_path)
    assert (tmp_path / "figure-1.pdf").exists()
    assert name.replace("\x01", " ") in ElementTree.parse(tmp_path / "figure-bets.svg").getroot().itertext()
    page, policy = new_page(), "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    headers = {"Content-Security-Policy": policy, "Content-Type": "text/html"}
    page.route("**/report", lambda route: route.fulfill(body=report.html, headers=headers))
    page.goto("http://127.0.0.1/report")
    assert page.locator("script, td b").count() == 0
    assert reason in page.inner_text("main")
    assert page.locator("img").evaluate("image => image.naturalWidth") > 0
    assert_accessible(page)


def test_bad_input_is_named(daxlab, tmp_path):
    export = simulated(tmp_path, write_study(tmp_path, BETS), 1)
    assert "Name it FILE.html" in daxlab("report", export, "--out", export / "bets.csv", fails=True).output
    with pytest.raises(InputError, match=r"Name it FILE\.html"):
        package_report(export, tmp_path / "r.pdf")
    (export / "study/version-1/resolved.json").write_text("{}")
    message = daxlab("report", export, "--out", tmp_path / "r.html", fails=True).output
    assert "resolved.json is not as daxlab wrote it" in message
