"""Analyses of responses in training, on people whose way of choosing is known."""

import numpy as np
import polars as pl
import pytest

import daxlab
from daxlab.analysis.fitting import FitOptions, Sample, fit_learner
from daxlab.analysis.reporting.report_data import ReportOptions, prepare
from daxlab.analysis.reporting.sections.theories import favoured, signatures
from daxlab.models import find_learner
from tests.report.null_experiments import guessing_in_training, trial_by_trial_rates
from tests.report.test_false_positives import assert_holds_its_error_rate


def test_guessers_show_no_signature_and_differing_people_no_effect_of_a_factor(tmp_path):
    rates = trial_by_trial_rates(12, 12, 0, tmp_path)
    assert rates.keys() >= {"previous_guess", "same_and_switch", "factor_tests", "interactions"}
    assert_holds_its_error_rate(rates, 12)


def test_people_who_keep_one_guess_are_told_from_those_who_count(tmp_path):
    rows = guessing_in_training(20, np.random.default_rng(0)).to_dicts()
    kept = {}
    for row in rows:
        key = row["participant"], row["word"]
        if kept.get(key) in row["objects"].split():
            row["response"] = kept[key]
        kept[key] = row["response"]
    pl.DataFrame(rows).write_csv(tmp_path / "t.csv")
    data = daxlab.load_data(tmp_path / "t.csv")
    tables = daxlab.report(data, fits="none").tables
    right, wrong = tables["previous_guess"]
    assert (right["mean"], right["p"] < 0.001) == (1, True)
    assert wrong["mean"] < wrong["chance"]
    same, switch = tables["same_and_switch"][:2]
    assert (same["mean"], switch["mean"]) == (1, pytest.approx(switch["chance"], abs=3 * switch["se"]))
    curve = [row["mean"] for row in tables["encounters"] if row["condition"] == "a-x"]
    assert curve == sorted(curve)

    options = FitOptions(hierarchical=False, likelihood="choice")
    fits = [
        fit_learner(find_learner(name), Sample.from_data(data), options)
        for name in ("guess-and-test", "co-occurrence")
    ]
    _, table = signatures(prepare(data, ReportOptions()).responses, data.episodes, fits, seed=0)
    [same] = [row for row in table.rows if row["level"] == "same"]
    assert same["observed"] == 1
    assert same["guess-and-test"] > 0.9 > 0.6 > same["co-occurrence"]
    assert [row["participants"] for row in next(favoured(fits)).rows] == [20, 0]


def test_a_number_with_many_values_is_cut_at_its_quartiles_and_free_text_is_no_factor(tmp_path):
    rows = guessing_in_training(12, np.random.default_rng(0))
    rows.with_columns(age=pl.col("participant") + 20, note=pl.format("n{}", "participant")).write_csv(
        tmp_path / "t.csv"
    )
    factors = pl.DataFrame(daxlab.report(tmp_path / "t.csv", fits="none").tables["factors"])
    assert factors.filter(factor="age").select("level", "n").rows() == [
        (f"{low} to {low + 2}", 3) for low in (20, 23, 26, 29)
    ]
    assert "note" not in factors["factor"]
