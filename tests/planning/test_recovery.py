import json

import numpy as np
import polars as pl
import pytest

import daxlab as package
from daxlab.orders import write_order
from daxlab.planning.contest import Contest
from daxlab.planning.entrants import entrants
from daxlab.planning.people import lesson_of, recruits
from daxlab.simulation import REALISTIC, Differences
from tests.planning import studies
from tests.support.studies import BETS, study_from, write_study


@pytest.mark.parametrize("likelihood", ["accuracy", "choice"])
def test_the_shared_search_finds_what_fit_finds(tmp_path, likelihood):
    (plan,) = next(recruits(study_from(studies.NINE_PAIRS).study, 0)).learning
    lesson, (entrant,) = lesson_of(plan.episode().trials, every_object=True), entrants(["incremental"], {})
    contest = Contest([[lesson]], likelihood)
    chances = contest.chances(entrant, entrant.centre[None], 0)[0]
    counts = Contest([[lesson]], "choice").data_set(chances, [40], REALISTIC, np.random.default_rng(0))
    assert counts.sum() == 40 * 9
    rows = contest.rows[np.arange(81).repeat(counts[0].astype(int))].select("word", "response")
    rows = rows.with_columns(participant=pl.int_range(360) % 40, condition=pl.lit("nine"))
    rows.write_csv(tmp_path / "responses.csv")
    write_order(lesson.order, tmp_path / "nine.txt")
    data = package.load_data(tmp_path / "responses.csv", tmp_path)
    (fit,) = package.fit(data, "incremental", likelihood=likelihood, pooled=True)[0].fits
    assert contest.fit([entrant], counts, 1e6, 0)[0].bic[0] == pytest.approx(fit.bic, abs=0.3)


def test_many_participants_give_back_the_learner_and_its_parameters(daxlab, tmp_path):
    words = (
        "--model",
        "familiarity",
        "--model",
        "co-occurrence",
        "--participants",
        5000,
        "--data-sets",
        10,
    )
    study = write_study(tmp_path, studies.BETWEEN)
    found = json.loads(
        daxlab("recover", study, *words, "--likelihood", "choice", "--json", "--out", tmp_path).stdout
    )
    assert min(np.diag(found["confusion"])) >= 0.9
    assert [each["parameter"] for each in found["parameters"]] == ["chi", "alpha", "alpha"]
    for each in found["parameters"]:
        assert each["correlation"] > 0.9
        assert each["median_error"] < 0.1 * np.ptp(each["true"])
    assert found["distinct_plans"] % 2 == 0
    assert {"confusion.png", "parameters.png"} <= {path.name for path in tmp_path.iterdir()}


def test_a_simulated_learner_is_recovered_too(tmp_path):
    study = write_study(tmp_path, studies.NINE_PAIRS)
    found = package.recover(
        study, "propose-but-verify", "co-occurrence", participants=400, data_sets=10, likelihood="choice"
    )
    assert min(np.diag(found.confusion)) >= 0.9
    recall = found.parameters[0]
    assert (recall.parameter, recall.correlation > 0.8, recall.median_error < 0.05) == ("recall", True, True)


def test_the_command_prints_both_tables(daxlab, tmp_path):
    words = ("--model", "incremental", "--model", "co-occurrence", "--participants", 2, "--data-sets", 3)
    printed = daxlab("recover", write_study(tmp_path, studies.NINE_PAIRS), *words).stdout
    assert "Best by BIC, in 3 data sets of 2 participants" in printed
    assert "beta" in printed


def test_a_learner_with_a_spare_parameter_loses_to_the_one_inside_it():
    """`associative` is `familiarity` when its `lambda` is 0, so it fits as well, and loses only by BIC."""
    (plan,) = next(recruits(study_from(studies.NINE_PAIRS).study, 0)).learning
    inner, outer = field = entrants(["familiarity", "associative"], {})
    contest, random = (
        Contest([[lesson_of(plan.episode().trials, every_object=True)]], "accuracy"),
        np.random.default_rng(0),
    )
    chances = contest.chances(inner, inner.centre[None], 0)[0]
    counts = np.vstack([contest.data_set(chances, [50], Differences(0, 0), random) for _ in range(10)])
    inner_bics, outer_bics = (each.bic for each in contest.fit(field, counts, 1e6, 0))
    penalty = (len(outer.centre) - len(inner.centre)) * np.log(50 * 9)
    assert (outer_bics - penalty < inner_bics + 0.2).all()
    assert np.mean(inner_bics < outer_bics) >= 0.8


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
