import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from daxlab.cli import main

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("1 2\n1 3\n")
    Path("responses.csv").write_text(
        "participant,condition,word,response\np,a,1,1\np,a,2,1\nq,a,3,3\nq,a,1,\n"
    )
    return lambda line, *more: CliRunner().invoke(main, [*line.split(), *more], catch_exceptions=False)


def test_predict(run):
    counting = "predict a.txt --model co-occurrence --param alpha=1"
    assert run(counting).stdout.split()[-4:] == ["3", "0.500", "mean", "0.500"]
    Path("test.csv").write_text("Word;Choices\n1;1 2\n2;\n")
    result = json.loads(run(f"{counting} --choices test.csv --trajectory --json").stdout)
    assert result["accuracy"] == pytest.approx([2 / 3, 1 / 2])
    assert result["trajectory"][0] == pytest.approx([1 / 2, 1 / 2])


@pytest.mark.parametrize("param", ["chi", "chi=much", "=1", "chi=inf"])
def test_a_malformed_parameter_is_refused(run, param):
    result = run(f"predict a.txt --param {param}")
    assert result.exit_code
    assert f"'{param}' is not a name and a number" in result.stderr


def test_fit_keeps_standard_output_for_the_json(run):
    result = run("fit responses.csv --orders . --model co-occurrence --json")
    (fit,) = json.loads(result.stdout)["fits"]
    assert fit.keys() >= {"model", "params", "log_likelihood", "bic", "n", "evaluations", "seconds"}
    assert fit["n"] == 3
    assert "Left out of responses: 1 row from 1 participant (no answer)." in result.stderr


def test_fit_takes_an_own_learner_and_prints_a_table(run):
    own = str(ROOT / "examples" / "own_learner.py")
    output = run("fit responses.csv --orders . --model co-occurrence --bootstrap 5 --model", own).stdout
    assert output.startswith("Responses (n = 3)\n")
    assert "rich-get-richer: 95% bootstrap intervals: bias" in output


def test_an_export_with_bets_too_keeps_fits_for_the_word_learners(run):
    header = "participant,condition,target_extension,other_extension,bet_target,bet_other"
    Path("bets.csv").write_text(f"{header}\np,1v2,1,2,70,30\nq,1v2,1,2,60,40\n")
    result = json.loads(run("fit . --orders . --people 64 --json").stdout)
    assert {fit["model"] for fit in result["fits"]} >= {"associative", "incremental", "propose-but-verify"}
    assert [each["table"] for each in result["comparisons"]] == ["responses", "bets"]
    only_bets = json.loads(run("fit . --orders . --model informative-speaker --json").stdout)
    assert {fit["model"] for fit in only_bets["fits"]} == {"informative-speaker", "literal"}
