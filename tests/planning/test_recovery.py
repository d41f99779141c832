import json

import numpy as np
import pytest

import daxlab as package
from tests.planning import studies
from tests.support.studies import BETS, write_study


def test_many_participants_give_back_the_learner_and_its_parameters(daxlab, tmp_path):
    words = ("--model", "incremental", "--model", "co-occurrence", "--participants", 100, "--data-sets", 5)
    study = write_study(tmp_path, studies.BETWEEN)
    alike = ("--person-sd", 0, "--block-sd", 0, "--pooled", "--likelihood", "choice")
    found = json.loads(daxlab("recover", study, *words, *alike, "--json", "--out", tmp_path).stdout)
    assert min(np.diag(found["confusion"])) >= 0.8
    best = max(found["parameters"], key=lambda each: each["correlation"])
    assert best["correlation"] > 0.9
    assert best["median_error"] < 0.2 * np.ptp(best["true"])
    assert found["distinct_plans"] % 2 == 0
    assert {"confusion.png", "parameters.png"} <= {path.name for path in tmp_path.iterdir()}


def test_choices_tell_one_guess_from_many_associations(daxlab, tmp_path):
    studies.write_trials_that_follow_choices(tmp_path)
    study = write_study(tmp_path, studies.FOLLOWS_CHOICES)
    words = ("--model", "guess-and-test", "--model", "co-occurrence", "--participants", 40, "--data-sets", 3)
    printed = daxlab("recover", study, *words, "--param", "guess-and-test.replace=0.9").stdout.splitlines()
    assert "Best by BIC, in 3 data sets of 40 participants" in printed[0]
    assert [line.split() for line in printed[3:5]] == [
        ["guess-and-test", "100%", "0%"],
        ["co-occurrence", "0%", "100%"],
    ]


def test_a_learner_with_a_spare_parameter_loses_to_the_one_inside_it(tmp_path):
    """`associative` is `familiarity` when its `lambda` is 0, so it fits as well, and loses only by BIC."""
    study = write_study(tmp_path, studies.NINE_PAIRS)
    found = package.recover(study, "familiarity", "associative", participants=30, data_sets=4, pooled=True)
    assert found.confusion[0][0] >= 0.75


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
