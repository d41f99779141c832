"""On the authors' own data, the report gives the papers' numbers and lme4's."""

import json

import pytest

import daxlab
from daxlab import published
from tests.reference_data import DATA, needs_reference_data

pytestmark = needs_reference_data
KACHERGIS = DATA / "kachergis2017"


def tables(path, *papers):
    return daxlab.report(
        daxlab.load_data(path, KACHERGIS / "orders"), fits="none", as_published=papers
    ).tables


def test_the_betting_table(daxlab, tmp_path):
    out = tmp_path / "bets.html"
    words = ("--out", out, "--json", "--as-published", "frank2014-exp1")
    printed = json.loads(daxlab("report", DATA / "frank2014/exp1-bets.csv", *words).stdout)
    assert [row["published_n"] for row in printed["bets"]] == [194, 190, 194, 189]
    digits = {"prediction": 1, "n": 0, "mean": 1, "sd": 1, "t": 2}
    assert {
        row["condition"]: [round(row[key], n) for key, n in digits.items()] for row in printed["bets"]
    } == {
        "1v1": [50.0, 194, 50.2, 14.1, 0.21],
        "1v2": [66.7, 190, 66.8, 23.1, 10.01],
        "1v3": [75.0, 194, 70.3, 27.7, 10.19],
        "2v3": [60.0, 189, 56.7, 19.8, 4.65],
    }
    assert round(printed["bets_correlation"][0]["r"], 2) == 0.98
    assert printed["fits"][0]["model"] == "informative-speaker"
    for row in printed["bets"]:
        assert row["high"] - row["low"] == pytest.approx(3.92 * row["sd"] / row["n"] ** 0.5, rel=0.1)


def test_the_childrens_counts():
    found = tables(DATA / "frank2014/exp2-4-choices.csv", *(f"frank2014-exp{number}" for number in (2, 3, 4)))
    assert {
        (row["condition"], row["age_years"]): (row["chose_target"], row["trials"]) for row in found["choices"]
    } == {(name, age): counts for name, ages in published.CHOICES.items() for age, counts in ages.items()}
    assert len({row["model"] for row in found["mixed_models"] if "as published" in row["model"]}) == 3


def test_experiment_1_after_the_papers_exclusion():
    found = tables(KACHERGIS / "exp1-responses.csv", "kachergis2017-exp1")
    assert [row["participants"] for row in found["exclusions"]] == [3]
    assert [round(row["mean"], 2) for row in found["accuracy"]] == [0.35, 0.47, 0.39, 0.38, 0.41]
    [test] = [row for row in found["t_tests"] if row["among"] == "two-subsets"]
    assert (test["test"], test["n"], round(test["t_over_participants"], 2)) == ("paired", 30, 3.08)
    assert max(row["n"] for row in found["chance_tests"]) == 33
    after = [
        row for row in found["mixed_models"] if row["model"] == "accuracy as published" and row["published"]
    ]
    assert [round(row["estimate"], 2) for row in after] == [0.17, -0.28]


@pytest.mark.parametrize(
    ("experiment", "model"),
    [("exp1", "accuracy as published, before exclusion"), ("exp3", "accuracy as published")],
)
def test_mixed_models_agree_with_lme4(experiment, model):
    lme4 = json.loads((KACHERGIS / "lme4.json").read_text())[experiment]
    found = tables(KACHERGIS / f"{experiment}-responses.csv", f"kachergis2017-{experiment}")["mixed_models"]
    rows = [row for row in found if row["model"] == model]
    assert [row["estimate"] for row in rows] == pytest.approx(list(lme4["estimate"].values()), abs=0.01)
    assert [row["se"] for row in rows] == pytest.approx(list(lme4["std_error"].values()), abs=0.01)
    assert rows[0]["log_likelihood"] == pytest.approx(lme4["log_likelihood"], abs=0.01)


def test_a_term_that_the_public_data_lack_is_dropped():
    found = tables(KACHERGIS / "exp2-responses.csv", "kachergis2017-exp2")
    terms = [row["term"] for row in found["mixed_models"] if row["model"] == "accuracy as published"]
    assert terms == ["intercept", "group size"]
    assert [row["published"] for row in found["accuracy"]] == [0.34, 0.47, 0.43]


def test_unless_asked_a_lone_table_gets_nothing_from_the_paper():
    found = tables(KACHERGIS / "exp1-responses.csv")
    assert "exclusions" not in found
    assert {row["published"] for row in found["accuracy"]} == {None}
    assert {row["model"] for row in found["mixed_models"]} == {"accuracy"}


def test_yurovsky_and_franks_table_1():
    formula = (
        "correct ~ log2(referents) * trial_type + log2(interval) * trial_type + offset(logit(chance)) "
        "+ (trial_type | participant)"
    )
    found = daxlab.report(
        DATA / "trials/yurovsky2015.csv", fits="none", formula=formula, as_published="yurovsky2015-exp1"
    ).tables
    rows = [row for row in found["formula"] if row["model"] == "experiment 1"]
    estimates = [4.306, 0.166, -2.160, -0.681, -0.681, 0.536]
    assert [row["estimate"] for row in rows] == pytest.approx(estimates, abs=0.01)
    assert [row["se"] for row in rows] == pytest.approx([0.284, 0.100, 0.299, 0.070, 0.110, 0.073], abs=0.01)
    assert (rows[0]["n"], round(rows[0]["log_likelihood"], 1)) == (9568, -4584.4)
    as_published = [row for row in found["mixed_models"] if "as published" in row["model"]]
    assert [row["published"] for row in as_published] == estimates
    assert [round(row["mean"], 3) for row in found["published_means"]] == [0.846, 0.508]
    assert [round(row["mean"], 3) for row in found["same_and_switch"][1:]] == [0.508, 0.212]


def test_kachergis_and_yus_accuracy_after_each_kind_of_guess():
    found = daxlab.report(DATA / "trials/kachergis-yu.csv", fits="none").tables["previous_guess"]
    assert [round(row["mean"], 3) for row in found if row["phase"] == "training"] == [0.598, 0.282, 0.227]


def test_benitezs_means_and_their_interaction():
    found = daxlab.report(DATA / "trials/benitez2020.csv", fits="none").tables
    assert {(row["within"], row["level"]): round(row["mean"], 3) for row in found["factors_crossed"]} == {
        ("adults", "massed"): 0.858,
        ("adults", "interleaved"): 0.679,
        ("adults", "unstructured"): 0.604,
        ("children", "massed"): 0.650,
        ("children", "interleaved"): 0.622,
        ("children", "unstructured"): 0.548,
    }
    [test] = found["interactions"]
    assert (test["interaction"], test["p"] < 0.05) == ("age_group \N{MULTIPLICATION SIGN} treatment", True)
