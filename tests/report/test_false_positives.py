"""A quick version of benchmarks/false_positives.py, and the faults that it guards against."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

import daxlab
from daxlab.analysis.reporting.sections.accuracy_tests import accuracy_tests
from daxlab.analysis.reporting.sections.planned import planned_analysis
from daxlab.analysis.reporting.statistics.scores import compare, trend
from daxlab.analysis.reporting.statistics.t_tests import holm
from tests.report.null_experiments import Null, experiment, p_values, pool_of, rejection_rates
from tests.support.studies import BETS, learning, write_study

TWINS = learning(conditions=("uniform-3", "uniform-4"))
AGAINST_CHANCE = '[exclude]\nat_chance = true\n[analysis]\ncompare.condition = "small"\n'


def assert_holds_its_error_rate(rates, experiments):
    allowed = stats.binom.ppf(0.998, experiments, 0.05) / experiments
    assert rates
    assert {table: each for table, each in rates.items() if max(each) > allowed} == {}


@pytest.mark.parametrize(
    ("study", "people", "null"),
    [
        ("kachergis2017-exp1", 8, Null(excludes_at_chance=True)),
        ("kachergis2017-exp3", 8, Null()),
        ("frank2014-exp1", 8, Null()),
        ("frank2014-exp4", 20, Null()),
    ],
)
@pytest.mark.thorough
def test_no_table_rejects_a_true_null_too_often(tmp_path, study, people, null):
    pool = pool_of(study, 24, tmp_path)
    assert_holds_its_error_rate(rejection_rates(pool, people, null, 60, seed=0), 60)


@pytest.mark.thorough
def test_a_papers_names_select_nothing(tmp_path):
    pool = pool_of(write_study(tmp_path, TWINS), 24, tmp_path / "export")
    report = daxlab.report(pool, fits="none")
    assert "(condition | participant)" in report.html
    assert "Kachergis" not in report.html
    assert_holds_its_error_rate(rejection_rates(pool, 24, Null(), 100, seed=0), 100)


@pytest.mark.thorough
def test_the_quirks_of_shared_items_are_no_effect_of_condition(tmp_path):
    pool = pool_of(write_study(tmp_path, learning("same_order = true", ("a", "b"))), 48, tmp_path / "export")
    assert_holds_its_error_rate(rejection_rates(pool, 48, Null(item_sd=1.5), 80, seed=0), 80)


def test_guessers_are_not_above_chance_once_the_unlucky_are_excluded(tmp_path):
    pool = pool_of(write_study(tmp_path, AGAINST_CHANCE, learning()), 48, tmp_path / "export")
    rates = rejection_rates(
        pool, 30, Null(None, excludes_at_chance=True), 100, 0, [planned_analysis, accuracy_tests]
    )
    assert rates.keys() >= {"planned", "chance_tests"}
    assert_holds_its_error_rate(rates, 100)


def test_an_exports_tests_against_chance_have_those_whom_its_rule_excluded(tmp_path):
    study = write_study(tmp_path, AGAINST_CHANCE, learning())
    daxlab.simulate(study, 20, seed=0, model="guess-and-test", params={"replace": 0})
    daxlab.export_study(study, tmp_path / "export", include=["simulated"])
    tables = daxlab.report(tmp_path / "export", fits="none").tables
    everyone = pl.read_csv(tmp_path / "export/responses.csv")["correct"].mean()
    assert tables["accuracy"][0]["n"] < 15
    for [test] in (tables["planned"], tables["chance_tests"]):
        assert (test["n"], test["mean"]) == (20, pytest.approx(everyone))


def test_the_benchmark_sees_every_p_value_of_a_report(tmp_path):
    study = write_study(tmp_path, 'replicates = "frank2014-exp1"', TWINS, BETS)
    data = experiment(pool_of(study, 8, tmp_path / "export"), 8, Null(), np.random.default_rng(0))
    tables = daxlab.report(data, fits="none").tables
    offered = [row["p"] for rows in tables.values() for row in rows if row.get("p") is not None]
    seen = [p for family in p_values(data).values() for p in family.values()]
    assert len(offered) > 10
    assert sorted(seen) == pytest.approx(sorted(offered))


def test_holms_correction():
    assert holm([0.01, 0.04, np.nan, 0.03, 0.9]) == pytest.approx(
        [0.04, 0.09, np.nan, 0.09, 0.9], nan_ok=True
    )


def test_the_test_over_items_is_clarks_quasi_f():
    random = np.random.default_rng(0)
    scores = random.normal(size=(10, 1)) + random.normal(size=(1, 8)) + random.normal(size=(10, 8))
    people, items = np.indices(scores.shape).reshape(2, -1).astype(str)
    trials = pl.DataFrame({"participant": people, "shared_item": items, "score": scores.ravel()})
    by_person, by_item = 8 * scores.mean(axis=1).var(ddof=1), 10 * scores.mean(axis=0).var(ddof=1)
    residual = ((scores - scores.mean(axis=0) - scores.mean(axis=1)[:, None] + scores.mean()) ** 2).sum() / 63
    test = compare(trials.with_columns(chance=0.0, item_set=1))
    assert test["t"] == pytest.approx(scores.mean() / np.sqrt((by_person + by_item - residual) / 80))


def test_a_trend_is_net_of_conditions_and_needs_them_counterbalanced():
    rows = [
        (f"p{person}", condition, place, person + 0.3 * (condition == "a") + 0.1 * place)
        for person, conditions in enumerate(["ab", "ab", "ab", "ba", "ba"])
        for place, condition in enumerate(conditions)
    ]
    trials = pl.DataFrame(rows, ["participant", "condition", "position", "score"], orient="row")
    assert trend(trials, "position")["difference"] == pytest.approx(0.1)
    assert trend(trials.head(6), "position") is None


def test_a_few_unlucky_guessers_are_not_surely_below_chance(tmp_path):
    (tmp_path / "c.txt").write_text("\n".join(f"{word} {word + 9}" for word in range(9, 0, -1)))
    rows = [
        f"p{who},c,{word},{word if who + word == 1 else word % 18 + 1}"
        for who in range(4)
        for word in range(1, 19)
    ]
    (tmp_path / "r.csv").write_text("\n".join(["participant,condition,word,response", *rows]))
    [test] = daxlab.report(daxlab.load_data(tmp_path / "r.csv", tmp_path), fits="none").tables["chance_tests"]
    assert test["t"] == pytest.approx((1 / 72 - 1 / 18) / np.sqrt(17 / 18**2 / 72))
