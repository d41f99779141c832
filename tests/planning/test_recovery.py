import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import daxlab as package
from daxlab.models import find_learner
from daxlab.orders import write_order
from daxlab.planning.contest import Contest
from daxlab.planning.entrants import entrants
from daxlab.planning.people import lesson_of, recruits
from daxlab.simulation import REALISTIC
from tests.planning import studies
from tests.support.studies import BETS, study_from, write_study


@pytest.mark.parametrize("likelihood", ["accuracy", "choice"])
def test_the_shared_search_finds_what_fit_finds(tmp_path, likelihood):
    (plan,) = next(recruits(study_from(studies.NINE_PAIRS).study, 0)).learning
    lesson, (entrant,) = lesson_of(plan.steps, every_object=True), entrants(["incremental"], {})
    contest = Contest([[lesson]], likelihood)
    chances = contest.chances(entrant, entrant.centre[None], 0)[0]
    counts = Contest([[lesson]], "choice").data_set(chances, [40], REALISTIC, np.random.default_rng(0))
    assert counts.sum() == 40 * 9
    rows = contest.rows[np.arange(81).repeat(counts[0].astype(int))].select("word", "response")
    rows = rows.with_columns(participant=pl.int_range(360) % 40, condition=pl.lit("nine"))
    rows.write_csv(tmp_path / "responses.csv")
    write_order(lesson.order, tmp_path / "nine.txt")
    data = package.load_data(tmp_path / "responses.csv", tmp_path)
    (fit,) = package.fit(data, "incremental", likelihood=likelihood)[0].fits
    assert contest.fit([entrant], counts, 1e6, 0)[0].bic[0] == pytest.approx(fit.bic, abs=0.3)


def test_many_participants_give_back_the_learner_and_its_parameters(daxlab, tmp_path):
    words = ("--model", "associative", "--model", "incremental", "--participants", 3000, "--data-sets", 10)
    study = write_study(tmp_path, studies.BETWEEN)
    found = json.loads(daxlab("recover", study, *words, "--json", "--out", tmp_path).stdout)
    assert min(np.diag(found["confusion"])) >= 0.8
    assert found["parameters"][0]["parameter"] == "chi"
    assert found["parameters"][0]["correlation"] > 0.8
    assert found["distinct_plans"] % 2 == 0
    assert {"confusion.png", "parameters.png"} <= {path.name for path in tmp_path.iterdir()}


def test_a_simulated_learner_is_recovered_too(daxlab, tmp_path):
    words = (
        "--model",
        "propose-but-verify",
        "--model",
        "co-occurrence",
        "--participants",
        2,
        "--data-sets",
        3,
    )
    printed = daxlab("recover", write_study(tmp_path, studies.NINE_PAIRS), *words).stdout
    assert "3 data sets of 2 participants" in printed
    assert "recall" in printed


def test_a_learner_with_a_spare_parameter_loses_to_the_one_inside_it(tmp_path):
    inner = find_learner("familiarity")
    outer = replace(find_learner("associative"), name="outer")
    study = write_study(tmp_path, studies.NINE_PAIRS)
    found = package.recover(study, inner, outer, participants=10, data_sets=10, person_sd=0, block_sd=0)
    assert found.confusion[0][0] >= 0.8


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        (BETS, [], "no word-learning block"),
        (studies.NINE_PAIRS, ["--out", "recovery.png"], "name a folder"),
        (studies.NINE_PAIRS, ["--model", "all", "--param", "Pursuit.chi=1"], "pursuit has no parameter"),
        (studies.NINE_PAIRS, ["--model", "pursuit", "--model", "Pursuit"], "named twice"),
        (studies.NINE_PAIRS, ["--param", "chi=1"], "as in associative.chi=1"),
        (studies.NINE_PAIRS, ["--param", "asociative.chi=1"], "Did you mean 'associative'"),
    ],
)
def test_refusals(daxlab, tmp_path, text, words, message):
    assert message in daxlab("recover", write_study(tmp_path, text), *words, fails=True).stderr
