"""A table is read as what it is, however it is headed or sorted, or else refused."""

import json
from pathlib import Path

import polars as pl
import pytest

import daxlab
from daxlab import InputError
from tests.support.studies import learning, write_study

CASES = Path(__file__).parent / "cases"
ORDERS = CASES / "orders"


def test_trial_rows_are_not_fitted_as_item_means():
    with pytest.raises(
        InputError, match=r"needs 'participant' and 'response'.* id, condition, word, selected"
    ):
        daxlab.load_data(CASES / "trial-rows.csv", ORDERS)
    data = daxlab.load_data(
        CASES / "trial-rows.csv", ORDERS, columns={"participant": "id", "response": "selected"}
    )
    assert (data.responses.height, data.items) == (12, None)


def test_one_persons_trials_are_not_item_means_either(tmp_path):
    (tmp_path / "t.csv").write_text("condition,word,accuracy\na,1,1\na,2,0\n")
    with pytest.raises(InputError, match="every accuracy is 0 or 1"):
        daxlab.load_data(tmp_path / "t.csv", ORDERS)


def test_a_refusal_shows_the_files_headers_and_naming_them_is_enough(daxlab):
    fit = ("fit", CASES / "eprime.txt", "--orders", ORDERS, "--model", "co-occurrence", "--json")
    refusal = daxlab(*fit, fails=True).stderr
    assert "It has: Condition, Subject, CorrectAns, Response, RT." in refusal
    assert "--column" in refusal
    named = ("--column", "participant=Subject", "--column", "Word = CorrectAns")
    assert json.loads(daxlab(*fit, *named).stdout)["fits"][0]["n"] == 12
    assert "no column 'Latency'" in daxlab(*fit, *named, "--column", "rt_ms=Latency", fails=True).stderr


def test_a_misspelt_name_for_an_optional_column_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("participant,condition,word,response,Pass\np,a,1,1,2\n")
    assert daxlab.load_data(tmp_path / "t.csv", ORDERS, columns={"round": "Pass"}).responses["round"][0] == 2
    with pytest.raises(InputError, match="Did you mean 'round'"):
        daxlab.load_data(tmp_path / "t.csv", ORDERS, columns={"rounds": "Pass"})


def test_a_named_header_replaces_a_column_that_has_daxlabs_name(tmp_path):
    (tmp_path / "t.csv").write_text("participant,condition,word,response,picked\np,a,1,left,2\n")
    assert (
        daxlab.load_data(tmp_path / "t.csv", ORDERS, columns={"response": "picked"}).responses["response"][0]
        == 2
    )


def test_responses_that_contradict_the_tables_own_scoring_are_refused(tmp_path):
    (tmp_path / "t.csv").write_text("participant,condition,word,response,correct\np,a,1,1,1\np,a,3,2,1\n")
    with pytest.raises(InputError, match="line 3: correct is 1, but the word is 3 and the response 2"):
        daxlab.load_data(tmp_path / "t.csv", ORDERS)


def test_sorting_the_training_changes_nothing(tmp_path):
    study = write_study(tmp_path, learning("rounds = 2", ("one", "two")))
    daxlab.simulate(study, 3, seed=0, model="co-occurrence")
    daxlab.export_study(study, export := tmp_path / "export", include=["simulated"])
    rows = pl.read_csv(export / "training.csv", infer_schema=False)
    replayed = rows.filter(trial="2").with_columns(
        words=pl.lit(None, pl.String), planned_onset_ms=pl.lit("-1")
    )
    rows = pl.concat([rows, replayed])
    rows.write_csv(export / "training.csv")
    expected = daxlab.load_data(export).episodes
    assert [len(trial.words) for trial in expected[0].trials[:3]] == [2, 0, 2]
    for resorted in (rows.sort("objects"), rows.sort("trial"), rows.sample(fraction=1, shuffle=True, seed=0)):
        resorted.write_csv(export / "training.csv")
        assert daxlab.load_data(export).episodes == expected


def test_trial_numbers_that_cannot_give_the_order_are_refused(tmp_path):
    (tmp_path / "responses.csv").write_text("participant,condition,word,response\np,a,1,1\n")
    (tmp_path / "training.csv").write_text(
        "participant,condition,trial,words,objects\np,a,1,1 2,1 2\np,a,1,1 3,1 3\n"
    )
    with pytest.raises(InputError, match="line 3: participant p has two different trials numbered 1"):
        daxlab.load_data(tmp_path)


def test_rows_that_sorting_put_above_the_header_are_not_dropped_as_titles(tmp_path):
    (tmp_path / "t.csv").write_text("Pilot,,,\nann,a,1,1\nparticipant,condition,word,response\nzoe,a,1,2\n")
    with pytest.raises(InputError, match="line 2: this row is above the header"):
        daxlab.load_data(tmp_path / "t.csv", ORDERS)
