import json
from dataclasses import replace

import numpy as np
import pytest

import daxlab as package
from daxlab.models import find_learner
from daxlab.orders import check_order, read_order
from daxlab.planning import discrimination
from daxlab.planning.candidates import candidate_models
from daxlab.planning.conditions import generated_stages
from daxlab.planning.utilities import DiscriminationUtility
from tests.planning import studies
from tests.support.studies import BETS, study_from, write_study

QUICK = ("--model", "associative", "--candidates", 200)


@pytest.mark.slow
def test_an_optimized_order_needs_fewer_participants():
    study = "kachergis2017-exp3"
    found = package.optimize(study, "associative", "incremental", conditions=["high-cd"], candidates=1500)
    (best,) = found.conditions
    assert check_order(best.order, generated_stages(package.load_study(study))["high-cd"].design) == []
    assert best.value < best.usual


def test_other_parameters_of_one_learner_are_no_disagreement():
    searched = generated_stages(study_from(studies.NINE_PAIRS).study)["nine"]

    def utility(rival, params):
        random = np.random.default_rng(0)
        of_orders = DiscriminationUtility(searched, candidate_models(["associative", rival], params), random)
        for _ in range(6):
            of_orders.refresh(searched.design.known_order, random)
        return of_orders([searched.design.known_order])[0]

    slower = replace(find_learner("associative"), name="slower")
    assert utility(slower, {"slower.chi": 0.02}) < utility("incremental", {}) / 10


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


def test_each_stage_with_a_design_gets_its_own_order(tmp_path):
    stages = """
    [[block]]
    kind = "word-learning"
    stage = [
      { name = "early", pairs = 6, frequency = 2, pairs_per_trial = 2, respond = "choose" },
      { name = "late", pairs = 6, frequency = 3, pairs_per_trial = 2, least_gap = 0, most_gap = 2 },
      { phase = "test" },
    ]
    """
    found = package.optimize(write_study(tmp_path, stages), "incremental", candidates=40, out=tmp_path)
    assert [len(read_order(tmp_path / f"main.{name}.txt")) for name in ("early", "late")] == [6, 9]
    assert found.conditions[1].replaces == ["pairs", "frequency", "pairs_per_trial", "least_gap", "most_gap"]


def test_a_lead_per_participant_gives_the_wins_of_resampled_experiments():
    random = np.random.default_rng(0)
    leads = random.normal(0.3, 1, 2000)

    wins = discrimination.win_probability(leads, more_parameters=0, responses_each=10, sizes=[2, 10])
    assert wins == pytest.approx(
        [(random.choice(leads, (4000, n)).sum(axis=1) > 0).mean() for n in (2, 10)], abs=0.02
    )


@pytest.mark.filterwarnings("error")
def test_rounds_and_drawn_foils_are_allowed_for(daxlab, tmp_path, monkeypatch):
    monkeypatch.setattr(discrimination, "LARGE_SAMPLE", 24)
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
