import json
from itertools import cycle, islice
from statistics import fmean

import numpy as np
import pytest
from scipy import stats

import daxlab as package
from daxlab import InputError, published
from daxlab.models import find_learner
from daxlab.planning import power
from daxlab.planning.contrast import Contrast
from daxlab.planning.enrolment import simulate_enrolment
from daxlab.planning.population import Population
from daxlab.planning.predictions import Models, Prediction, Predictions, predict_participants
from daxlab.simulation import REALISTIC, ModelParticipant
from daxlab.studies import load_study
from daxlab.studies.scoring import run_trials
from daxlab.tasks.base import ScoredTrial
from tests.planning import studies
from tests.support.designs import source
from tests.support.studies import BETS, READING, learning, study_from, write_study

SAME_AGAINST_SWITCH = '[analysis]\ncompare = { trial_type = "same" }\nagainst = { trial_type = "switch" }\n'


def population(study, model=None, size=200):
    models = Models.for_measure(study.analysis.measure, model)
    participants = list(islice(predict_participants(study, models, 0), size))
    return Population(participants, study.analysis, study.exclude.at_chance, REALISTIC, None)


def acted_out(study, model, how_many):
    """The scored trials of participants who play their plans as `daxlab simulate` has them do."""
    enrolments = cycle(list(islice(simulate_enrolment(study, 5), 60)))
    for participant in ModelParticipant.many(how_many, 0, find_learner(model), {}, REALISTIC):
        enrolled = next(enrolments)
        blocks = [(plan, plan.rows_by_table(plan.simulate(participant))) for plan in enrolled.plans]
        yield run_trials(study, enrolled.cell, blocks)


def mean_of(trials, column, value):
    return fmean(each.score for each in trials if each.columns[column] == value and each.score is not None)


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
    study = study_from("[exclude]\nat_chance = true\n", studies.FREQUENCIES).study
    kept = [each for each in acted_out(study, "co-occurrence", 800) if fmean(t.score for t in each) > 1 / 8]
    gains = [mean_of(each, "frequency", 4) - mean_of(each, "frequency", 2) for each in kept]
    first, second, replaced = population(study, "co-occurrence").experiments(
        np.random.default_rng(0), 1, 20_000
    )
    assert replaced / (replaced + 20_000) == pytest.approx(1 - len(kept) / 800, abs=0.035)
    assert len(kept) < 730
    assert (first - second).mean() == pytest.approx(np.mean(gains), abs=0.03)
    assert (first - second).std() == pytest.approx(np.std(gains), abs=0.025)


def test_trials_that_follow_choices_have_the_power_that_whole_simulations_give(tmp_path, monkeypatch):
    monkeypatch.setattr(power, "LARGEST_POPULATION", 300)
    studies.write_trials_that_follow_choices(tmp_path)
    path = write_study(tmp_path, SAME_AGAINST_SWITCH, studies.FOLLOWS_CHOICES)
    simulated = acted_out(load_study(str(path)).study, "default", 400)
    gains = [
        mean_of(each, "trial_type", "same") - mean_of(each, "trial_type", "switch") for each in simulated
    ]
    resampled = np.random.default_rng(0).choice(gains, (2000, 10))
    found = package.power(path, participants=10, experiments=2000)
    assert found.effect == pytest.approx(np.mean(gains), abs=0.05)
    assert found.effect > 0.15
    assert found.samples[0].power == pytest.approx(
        (stats.ttest_1samp(resampled, 0, axis=1).pvalue < 0.05).mean(), abs=0.1
    )


def test_resampled_participants_reject_at_the_nominal_rate_without_an_effect(tmp_path):
    found = package.power(
        write_study(tmp_path, studies.BETWEEN), effect=0, participants=400, experiments=2000
    )
    assert found.samples[0].power == pytest.approx(0.05, abs=0.015)


def answered_by(folder, respond, over):
    stages = f"""
    [[block]]
    kind = "word-learning"
    stage = [
      {{ pairs = 4, frequency = 6, pairs_per_trial = 2, least_gap = 0 }},
      {{ phase = "test", respond = "{respond}", over = "{over}" }},
    ]
    """
    return write_study(folder, '[analysis]\ncompare = { condition = "main" }', stages)


@pytest.mark.parametrize(
    ("respond", "over"), [("select", "objects"), ("rank", "words"), ("bet", "objects"), ("type", "words")]
)
def test_a_learner_beats_chance_in_other_response_formats(tmp_path, respond, over):
    study = answered_by(tmp_path, respond, over)
    found = package.power(study, model="incremental", participants=20, experiments=100)
    assert found.means[0] > found.means[1] + 0.1


def test_a_task_that_no_model_knows_takes_a_baseline():
    study = source("medina2011")
    with pytest.raises(InputError, match=r"No model knows this task.*--baseline"):
        package.power(study, model="co-occurrence")
    found = package.power(
        study, model="co-occurrence", baseline=0.3, effect=0.1, participants=20, experiments=100
    )
    assert (found.model, found.means) == ("no model", pytest.approx((0.4, 0.3)))


def test_a_factor_that_no_learner_sees_needs_an_effect(tmp_path):
    question = """
    [[block]]
    kind = "questionnaire"
    questions.bilingual = { prompt = "Are you bilingual?", options = ["Yes", "No"] }
    """
    analysis = '[analysis]\ncompare = { bilingual = "Yes" }\nagainst = { bilingual = "No" }'
    study = write_study(tmp_path, analysis, learning(), question)
    notes = " ".join(package.power(study, experiments=100).notes)
    assert "predicts no difference" in notes
    assert "answer bilingual at random" in notes
    found = package.power(study, effect=0.2, baseline=0.5, participants=[20, 200], experiments=200)
    assert found.effect == 0.2
    assert found.samples[0].power < 0.7 < 0.95 < found.samples[1].power


@pytest.mark.parametrize("condition", published.BETS)
def test_bets_have_the_published_spread_and_losses(condition):
    people = population(study_from(f'[analysis]\ncompare = {{ condition = "{condition}" }}\n', BETS).study)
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
    study = study_from(studies.TWO_OF_THREE).study
    first, second, _ = population(study, size=72).experiments(np.random.default_rng(0), 50, 30)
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


def test_plans_are_drawn_until_the_effect_is_known_well():
    def needed(gains, effect_is_given=False):
        def predicted(frequency, mean):
            trial = ScoredTrial("accuracy", 1, 0.125, {"frequency": frequency})
            return Prediction(trial, "a model", mean, 0.125)

        participants = [
            Predictions(number, (), [predicted(2, 0.4), predicted(4, 0.4 + gain)])
            for number, gain in enumerate(gains)
        ]
        analysis = study_from(studies.FREQUENCIES).study.analysis
        return Contrast(participants, analysis, at_chance=False).participants_needed(effect_is_given)

    assert needed([0.16, 0.24] * 30) == pytest.approx((0.04 / 0.003) ** 2)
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
        (studies.ONE_BET, ["--baseline", 0.6], "For a bet, give --effect"),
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
    assert (
        "no task with right answers" in daxlab("forecast", write_study(tmp_path, READING), fails=True).stderr
    )
