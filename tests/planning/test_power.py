import json
from itertools import islice

import numpy as np
import pytest
from scipy import stats

import daxlab as package
from daxlab import published
from daxlab.models import find_learner
from daxlab.planning.contrast import Contrast
from daxlab.planning.expectations import Models, Scored, expected_trials
from daxlab.planning.people import recruits
from daxlab.planning.population import Population
from daxlab.simulation import REALISTIC, ModelMind
from daxlab.studies import summarise
from daxlab.tasks.base import Event, Log
from tests.planning import studies
from tests.support.studies import BETS, READING, learning, study_from, write_study


def population(*parts):
    study = study_from(*parts).study
    models = Models.chosen(
        "co-occurrence" if study.analysis.measure == "accuracy" else None, {}, study.analysis.measure
    )
    people = list(islice(expected_trials(study, models, 0), 200))
    return Population(people, study.analysis, study.exclude.at_chance, REALISTIC, None)


@pytest.mark.parametrize(
    "text",
    [studies.FREQUENCIES, studies.BETWEEN, studies.TWO_OF_THREE, studies.ONE_BET, None],
    ids=["paired", "between", "two of three", "bets", "children"],
)
def test_with_no_effect_it_rejects_at_the_nominal_rate_even_far_past_the_number_of_plans(tmp_path, text):
    study = write_study(tmp_path, text) if text else "frank2014-exp4"
    model = {"model": "associative"} if text and "word-learning" in text else {}
    found = package.power(study, effect=0, participants=[90, 400], experiments=2000, **model)
    assert [each.power for each in found.samples] == pytest.approx([0.05, 0.05], abs=0.015)
    assert found.needed is None


def test_like_conditions_differ_by_nothing_whatever_orders_were_drawn(tmp_path):
    found = package.power(write_study(tmp_path, studies.TWO_OF_THREE), model="associative", experiments=100)
    assert (found.effect, found.means[0]) == (0, pytest.approx(found.means[1]))
    assert "predicts no difference" in found.notes[0]


def test_scores_and_exclusions_are_those_of_participants_who_act_out_their_plans():
    parts = ("[exclude]\nat_chance = true\n", studies.FREQUENCIES)
    study, gains, excluded = study_from(*parts).study, [], 0
    minds = ModelMind.many(1200, 0, find_learner("co-occurrence"), {}, REALISTIC)
    for person, mind in zip(list(islice(recruits(study, 5), 100)) * 12, minds, strict=True):
        (plan,) = person.plans
        log = Log([Event(step, True, each.model_dump(), 1, step) for step, each in enumerate(plan.act(mind))])
        rows = plan.rows_by_table(log)
        summary = summarise([(plan, rows)], plan.scored_trials(rows), study.exclude)
        scores = {score.level: score.value for score in summary.scores}
        excluded += bool(summary.exclusion)
        gains += [] if summary.exclusion else [scores[4] - scores[2]]
    first, second, replaced = population(*parts).experiments(np.random.default_rng(0), 1, 20_000)
    assert replaced / (replaced + 20_000) == pytest.approx(excluded / 1200, abs=0.03)
    assert excluded > 100
    assert (first - second).mean() == pytest.approx(np.mean(gains), abs=0.03)
    assert (first - second).std() == pytest.approx(np.std(gains), abs=0.02)


@pytest.mark.parametrize("condition", published.BETS)
def test_bets_have_the_published_spread_and_losses(condition):
    people = population(f'[analysis]\ncompare = {{ condition = "{condition}" }}\n', BETS)
    bets, paper = people.experiments(np.random.default_rng(0), 1, 30_000)[0], published.BETS[condition]
    assert (np.nanmean(bets), np.nanstd(bets)) == pytest.approx((paper.prediction, paper.sd), abs=0.5)
    assert np.isnan(bets).mean() == pytest.approx(0.046, abs=0.005)


def test_power_is_near_the_noncentral_t(tmp_path):
    found = package.power(write_study(tmp_path, studies.ONE_BET), effect=5, participants=[100, 200])
    kept, sd = 0.954 * np.array([100, 200]), 16.85  # Between the spreads at 50 and at 60.
    expected = stats.nct.sf(stats.t.ppf(0.975, kept - 1), kept - 1, 5 / sd * kept**0.5)
    assert [each.power for each in found.samples] == pytest.approx(expected, abs=0.025)
    assert found.means == pytest.approx((55, 50))


def test_assignment_is_balanced_as_at_enrolment():
    first, second, _ = population(studies.TWO_OF_THREE).experiments(np.random.default_rng(0), 50, 30)
    assert set((~np.isnan(first - second)).sum(axis=(1, 2))) <= {9, 10, 11}


def test_the_command_prints_the_sample_its_cost_and_a_figure(daxlab, tmp_path):
    study = write_study(tmp_path, "[bonus]\nfinishing = 1\n", studies.BETWEEN)
    words = ("power", study, "--model", "incremental", "--effect", 0.2, "--hourly-rate", 12, "--lost", 0.2)
    result = daxlab(*words, "--fee", 0.25, "--experiments", 400, "--json", "--out", tmp_path / "figures")
    found = json.loads(result.stdout)
    needed = found["needed"]
    assert needed["power"] == pytest.approx(0.81, abs=0.03)
    assert needed["recruited"] == -(-5 * needed["participants"] // 4)
    assert needed["cost"] == pytest.approx(1.25 * needed["recruited"] * (1 + found["minutes"] / 5), abs=0.01)
    assert "Running experiments" in result.stderr
    assert (tmp_path / "figures/power.png").read_bytes().startswith(b"\x89PNG")
    printed = daxlab(*words, "--experiments", 400).stdout
    assert f"80% power takes {needed['participants']} participants" in printed
    assert "pay alone" in printed
    assert not any("pay alone" in note for note in found["notes"])


def test_plans_are_drawn_until_the_effect_is_known_to_a_hundredth():
    def needed(gains, effect_is_given=False):
        people = [
            [Scored("accuracy", 0, {"frequency": f}, mean, 0.125) for f, mean in ((2, 0.4), (4, 0.4 + gain))]
            for gain in gains
        ]
        return Contrast(people, study_from(studies.FREQUENCIES).study.analysis, False).plans_needed(
            effect_is_given
        )

    assert needed([0.16, 0.24] * 30) == pytest.approx((0.04 / 0.002) ** 2)
    assert needed([0.16, 0.24] * 30, effect_is_given=True) == needed([0.2]) == pytest.approx(40)
    assert needed([-0.04, 0.04] * 30) > 10**6


def test_an_order_file_and_ones_own_learner_will_do(tmp_path):
    (tmp_path / "order.txt").write_text("1 2\n3 4\n1 3\n2 4\n")
    block = '[[block]]\nkind = "word-learning"\nconditions.small.order_file = "order.txt"\n'
    study = write_study(tmp_path, studies.AGAINST_CHANCE, block)
    found = package.power(study, model="examples/own_learner.py", experiments=200)
    expected = np.mean(package.predict(tmp_path / "order.txt", "examples/own_learner.py"))
    assert found.means == pytest.approx((expected, 0.25))


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        (learning(), [], "has no planned analysis"),
        (studies.ONE_BET, ["--model", "associative"], "predicted by informative-speaker"),
        (studies.ONE_BET, ["--param", "laps=0.1"], "Did you mean 'lapse'"),
        (studies.ONE_BET, ["--effect", 70], "from -50 to 50"),
        (studies.ONE_BET, ["--effect", "nan"], "from -50 to 50"),
        (studies.ONE_BET, ["--participants", 1], "2 to 5,000"),
        (studies.ONE_BET, ["--target", 80], "between 0 and 1"),
        (studies.ONE_BET, ["--hourly-rate", 12, "--fee", 33], "25% is 0.25"),
        (studies.ONE_BET, ["--fee", 0.3], "give --hourly-rate too"),
        (studies.ONE_BET, ["--person-sd", -1], "between 0 and 5"),
        (studies.ONE_BET, ["--out", "study.toml"], "Name a .png"),
    ],
)
def test_refusals(daxlab, tmp_path, text, words, message):
    assert message in daxlab("power", write_study(tmp_path, text), *words, fails=True).stderr


def test_forecasts_cover_children_and_refuse_a_study_without_a_task(daxlab, tmp_path):
    means = json.loads(daxlab("forecast", "frank2014-exp4", "--json").stdout)["means"]
    assert [each["level"] for each in means] == [3, 4] * 3
    assert [each["value"] for each in means[::2]] == pytest.approx([2 / 3, 1 / 3, 1 / 2])
    assert "no word-learning" in daxlab("forecast", write_study(tmp_path, READING), fails=True).stderr
