import json
from dataclasses import replace

import numpy as np
import pytest

import daxlab as package
from daxlab.models import find_learner
from daxlab.orders import check_order, read_order
from daxlab.planning.conditions import open_conditions
from daxlab.planning.entrants import entrants
from daxlab.planning.merits import Disagreement
from tests.planning import studies
from tests.support.studies import BETS, study_from, write_study

QUICK = ("--model", "associative", "--candidates", 200)


def test_an_optimized_order_needs_at_most_half_the_participants():
    study = "kachergis2017-exp3"
    found = package.optimize(study, "associative", "incremental", conditions=["high-cd"], candidates=1500)
    (best,) = found.conditions
    assert check_order(best.order, open_conditions(package.load_study(study))["high-cd"]) == []
    assert best.value <= best.usual / 2


def test_other_parameters_of_one_learner_are_no_disagreement():
    condition = open_conditions(study_from(studies.NINE_PAIRS).study)["nine"]

    def merit(rival, params):
        random = np.random.default_rng(0)
        disagreement = Disagreement(condition, entrants(["associative", rival], params), random)
        for _ in range(6):
            disagreement.refresh(condition.known_order, random)
        return disagreement([condition.known_order])[0]

    slower = replace(find_learner("associative"), name="slower")
    assert merit(slower, {"slower.chi": 0.02}) < merit("incremental", {}) / 10


def test_its_files_teach_more_load_in_a_study_and_are_not_overwritten(daxlab, tmp_path):
    study, out = write_study(tmp_path, studies.NINE_PAIRS), tmp_path / "orders"
    (best,) = json.loads(daxlab("optimize", study, *QUICK, "--out", out, "--json").stdout)["conditions"]
    order = read_order(out / "nine.txt")
    assert np.mean(package.predict(order, "associative")) == pytest.approx(best["value"])
    assert best["value"] > max(best["random"])
    block = '[[block]]\nkind = "word-learning"\nconditions.nine.order_file = "orders/nine.txt"\n'
    using = write_study(tmp_path, block, name="using")
    assert package.design(using) == {"nine": order}
    assert "has an order file" in daxlab("optimize", using, fails=True).stderr

    (out / "nine.txt").write_text("1 2\n")
    assert "nine.txt exists" in daxlab("optimize", study, *QUICK, "--out", out, fails=True).stderr
    assert (out / "nine.txt").read_text() == "1 2\n"
    advice = daxlab("optimize", study, *QUICK, "--out", out, "--force").stderr
    assert 'replace pairs, frequency, pairs_per_trial with order_file = "orders/nine.txt"' in advice
    assert read_order(out / "nine.txt") == order


def test_rounds_and_drawn_foils_are_allowed_for(daxlab, tmp_path):
    words = ("--model", "incremental", "--condition", "many")
    printed = daxlab("optimize", write_study(tmp_path, studies.BETWEEN), *QUICK, *words).stdout
    assert [line.split()[0] for line in printed.splitlines()[3:5]] == ["condition", "many"]


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        (BETS, [], "no word-learning block"),
        (studies.NINE_PAIRS, ["--condition", "nein"], "no condition 'nein'"),
        (studies.NINE_PAIRS, ["--model", "a", "--model", "b", "--model", "c"], "or two to tell them apart"),
    ],
)
def test_refusals(daxlab, tmp_path, text, words, message):
    assert message in daxlab("optimize", write_study(tmp_path, text), *words, fails=True).stderr
