"""Fits to right and wrong answers, bets and children's choices, where people differ as they do."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy import stats

import daxlab
from daxlab.analysis.fitting import Sample, predict_choices
from daxlab.analysis.fitting.intervals import agreed
from daxlab.models import Learner, PlainRule, find_learner
from daxlab.models.differences import REALISTIC, Differences
from tests.analysis.exports import write_export, write_table
from tests.models.samples import RAGGED
from tests.reference_data import DATA, needs_reference_data

LEARNER, TRUTH = find_learner("familiarity"), {"chi": 0.1, "alpha": 0.95}
accuracy_fit = partial(daxlab.fit, likelihood="accuracy")
BETS = "participant,condition,target_extension,other_extension,bet_target,bet_other"


def people(folder, count, seed=0, learner=LEARNER, params=TRUTH):
    return daxlab.load_data(write_export(folder, learner, params, count, differences=REALISTIC, seed=seed))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return people(tmp_path_factory.mktemp("export"), 80)


@pytest.mark.parametrize("spreads", [(1.55, 1.0), (0.6, 2.3), (2.0, 0.0)])
def test_the_likelihood_is_the_integral_over_a_simulated_persons_abilities(data, spreads):
    rows = predict_choices(LEARNER, Sample.from_data(data).where(pl.col("participant") == "p3"), TRUTH)
    nodes = np.linspace(-6, 6, 161)
    weights = stats.norm.pdf(nodes) / stats.norm.pdf(nodes).sum()
    own = Differences(*spreads).personal(
        rows["p_correct"].to_numpy()[:, None, None],
        np.array(1 / 18),
        spreads[0] * nodes[:, None] + spreads[1] * nodes,
    )
    each = np.where(rows["correct"].to_numpy()[:, None, None], own, 1 - own)
    expected = np.log((each.reshape(4, 18, 161, 161).prod(axis=1) @ weights).prod(axis=0) @ weights)
    params = TRUTH | {"ability_sd": spreads[0], "block_sd": spreads[1]}
    found = daxlab.score(data, LEARNER, params, likelihood="accuracy").by_participant["p3"]
    assert found == pytest.approx(expected, abs=0.005)


def test_a_fit_recovers_the_learner_and_how_much_people_differ(data):
    (fit,) = accuracy_fit(data, "familiarity", profile=True)[0].fits
    for name, value in (TRUTH | {"ability_sd": 1.55, "block_sd": 1.0}).items():
        low, high = fit.profiles[name].interval
        assert low < value < high < 2.5 * low
    assert daxlab.predict(RAGGED, fit.model, fit.params) == pytest.approx(
        daxlab.predict(RAGGED, LEARNER, TRUTH), abs=0.06
    )
    (pooled,) = accuracy_fit(data, "familiarity", pooled=True)[0].fits
    assert pooled.params.keys() == TRUTH.keys()
    assert pooled.log_likelihood < fit.log_likelihood - 500


def test_each_spread_is_fitted_only_where_the_data_can_show_it(data):
    whole, *groups = accuracy_fit(
        replace(data, responses=data.responses.head(144)), "co-occurrence", by="participant"
    )
    assert [list(each.fits[0].params) for each in (whole, *groups)] == [
        ["alpha", "ability_sd", "block_sd"],
        ["alpha"],
        ["alpha"],
    ]
    one_block = replace(data, responses=data.responses.filter(condition="c0"))
    assert list(accuracy_fit(one_block, "co-occurrence")[0].fits[0].params) == ["alpha", "ability_sd"]


@pytest.mark.parametrize("pooled", [pytest.param(False, marks=pytest.mark.slow), True])
def test_intervals_cover_the_truth_with_few_people(tmp_path, pooled):
    """A quick version of benchmarks/coverage.py. Pooled profiles once held it in two data sets of three."""
    held = []
    for seed in range(12):
        data = people(tmp_path, 8, seed)
        (fit,) = accuracy_fit(data, "familiarity", pooled=pooled, profile=True, bootstrap=50)[0].fits
        intervals = (fit.profiles["chi"].interval, fit.intervals["chi"])
        assert all(low <= fit.params["chi"] <= high for low, high in intervals)
        held.append([low <= TRUTH["chi"] <= high for low, high in intervals])
    assert np.sum(held, axis=0).min() >= 10


@pytest.mark.slow
def test_a_simulated_learners_intervals_hold_its_estimate_and_do_not_depend_on_the_seed(tmp_path):
    data = people(tmp_path, 10, learner=find_learner("propose-but-verify"), params={})
    one_block = replace(data, responses=data.responses.filter(condition="c1"))
    found = [
        accuracy_fit(one_block, "propose-but-verify", bootstrap=200, profile=not seed, seed=seed)[0].fits[0]
        for seed in (0, 3)
    ]
    low, high = found[0].profiles["recall"].interval
    assert low < found[0].params["recall"] < high
    for fit in found:
        assert len(fit.intervals) + sum("bootstrap" in each for each in fit.withheld or ()) == 3
        assert all(low <= fit.params[name] <= high for name, (low, high) in fit.intervals.items())
    both = found[0].intervals.keys() & found[1].intervals.keys()
    assert both
    for name in both:
        first, second = (fit.intervals[name] for fit in found)
        assert first == pytest.approx(second, abs=0.25 * np.ptp(first))


@pytest.mark.parametrize("pooled", [False, True])
def test_a_simulated_learner_needs_no_parameters_for_intervals(pooled):
    def learn(strength, words, objects, random):
        strength[np.ix_(words, objects)] += random.random()

    cases = Path(__file__).parent / "cases"
    columns = {"participant": "id", "response": "selected"}
    data = daxlab.load_data(cases / "trial-rows.csv", cases / "orders", columns=columns)
    learner = Learner(name="fickle", parameters=(), rule=PlainRule(learn, simulated=True))
    [fit] = accuracy_fit(data, learner, pooled=pooled, bootstrap=10, profile=True, people=64)[0].fits
    assert [*(fit.intervals or {})] == [*fit.profiles] == ([] if pooled else ["ability_sd"])


@pytest.mark.parametrize("option", [{"likelihood": "Accuracy"}, {"by": "person"}, {"bootstrap": -1}])
def test_a_misspelt_option_is_refused(data, option):
    with pytest.raises(daxlab.InputError, match=next(iter(option))):
        daxlab.fit(data, "co-occurrence", **option)


def test_an_interval_on_which_seeds_disagree_is_withheld():
    assert agreed(np.array([[0.1, 0.5], [0.12, 0.55], [0.08, 0.52]])) == pytest.approx([0.1, 0.52])
    assert agreed(np.array([[0.1, 0.5], [0.12, 0.9], [0.08, 0.52]])) is None


def test_a_differences_standard_error_is_its_spread_between_experiments(tmp_path):
    gaps, errors = [], []
    for seed in range(16):
        [comparison] = daxlab.fit(people(tmp_path, 12, seed), "familiarity", "co-occurrence", pooled=True)
        [difference] = comparison.differences
        gaps.append(difference.difference * (1 if difference.better == "familiarity" else -1))
        errors.append(difference.se)
        assert difference.too_close or difference.better == "familiarity"
    assert np.mean(errors) == pytest.approx(np.std(gaps), rel=0.35)


def test_the_verdict_names_a_winner_only_if_there_is_one(data):
    twin = replace(LEARNER, name="twin")
    assert accuracy_fit(data, LEARNER, twin)[0].verdict.startswith("Too close to call")
    [clear] = accuracy_fit(data, LEARNER, "co-occurrence", cv=True)
    assert clear.verdict.startswith("familiarity fits best")
    assert clear.differences[0].difference == pytest.approx(
        np.ptp([fit.cv_log_likelihood for fit in clear.fits])
    )


def test_bets_have_a_mean_for_each_person(tmp_path):
    random, scenes = np.random.default_rng(0), {(1, 1): 50, (1, 2): 200 / 3, (1, 3): 75, (2, 3): 60}
    errors = random.normal(0, 6, (150, 1)) + random.normal(0, 3, (150, 4))
    rows = [
        [f"p{person}", "c", *scene, bet + error, 100 - bet - error]
        for person, own in enumerate(errors)
        for (scene, bet), error in zip(scenes.items(), own, strict=True)
    ]
    best = daxlab.fit(write_table(tmp_path / "t.csv", BETS, rows))[0].fits[0]
    assert [best.params[name] for name in ("exponent", "person_sd", "residual_sd")] == pytest.approx(
        [1, 6, 3], rel=0.15
    )
    at_the_truth = stats.multivariate_normal.logpdf(errors, cov=36 + 9 * np.eye(4)).sum()
    assert at_the_truth <= best.log_likelihood < at_the_truth + 6


def write_bets(folder, bets):
    """A row of `bets` for each person, on the scenes 1v1, 1v2 and so on."""
    rows = [
        [f"p{person}", f"1v{other}", 1, other, bet, 100 - bet]
        for person, own in enumerate(bets)
        for other, bet in enumerate(own, 1)
    ]
    return write_table(folder / "t.csv", BETS, rows)


def test_a_spread_leaves_its_bound_when_the_model_misses_the_conditions_means(tmp_path):
    literal = next(
        fit for fit in daxlab.fit(write_bets(tmp_path, [[50, 80, 90]] * 6))[0].fits if fit.model == "literal"
    )
    errors = np.tile([0, 30, 40], (6, 1))
    at_a_guess = stats.multivariate_normal.logpdf(errors, cov=20**2 + 20**2 * np.eye(3)).sum()
    assert at_a_guess <= literal.log_likelihood < at_a_guess + 1


def test_a_held_out_density_may_be_above_1(tmp_path):
    for fit in daxlab.fit(write_bets(tmp_path, [[50, 50, 50]] * 5), cv=True)[0].fits:
        assert fit.cv_log_likelihood == pytest.approx(fit.log_likelihood, abs=0.1)


def test_the_bootstrap_is_not_sure_of_a_spread_that_few_children_put_at_0(tmp_path):
    rows = [
        [f"p{child}", "c", "inference", int(trial < right)]
        for child, right in enumerate([3, 3, 2, 4, 3, 2, 3, 3])
        for trial in range(4)
    ]
    table = write_table(tmp_path / "t.csv", "participant,condition,trial_type,chose_target", rows)
    fit = next(fit for fit in daxlab.fit(table, bootstrap=20)[0].fits if fit.params)
    assert fit.params["ability_sd"] < 0.1
    assert fit.intervals["ability_sd"][1] > 2


def test_children_differ_in_how_well_they_infer(tmp_path):
    random = np.random.default_rng(0)
    own = Differences(2, 0).personal(np.array(0.8), np.array(0.5), random.normal(0, 2, (400, 1)))
    chose = (random.random((400, 12)) < own).astype(int)
    rows = pl.DataFrame({"participant": np.arange(400).repeat(12), "chose_target": chose.ravel()})
    rows.with_columns(condition=pl.lit("c"), trial_type=pl.lit("inference")).write_csv(tmp_path / "t.csv")
    assert daxlab.fit(tmp_path / "t.csv")[0].fits[0].params["ability_sd"] == pytest.approx(2, abs=0.5)


@needs_reference_data
def test_experiment_3_has_no_clear_winner(daxlab):
    folder = DATA / "kachergis2017"
    printed = json.loads(
        daxlab(
            "fit",
            folder / "exp3-responses.csv",
            "--orders",
            folder / "orders",
            "--json",
            "--likelihood",
            "accuracy",
        ).stdout
    )
    scores = {fit["model"]: fit["log_likelihood"] for fit in printed["fits"]}
    assert printed["fits"][0]["model"] == "guess-weigh-watch"
    assert scores.pop("propose-but-verify") == pytest.approx(-1755.4, abs=0.6)
    known = {"guess-weigh-watch": -1723.9, "associative": -1758.2, "incremental": -1773.4}
    assert scores == pytest.approx(known, abs=0.1)
    assert printed["verdict"].startswith("Too close to call")
    assert len(printed["differences"]) == 6


def test_a_profile_of_jagged_ground_holds_a_truth_that_fits_nearly_as_well(tmp_path):
    learner = find_learner("associative")
    (fit,) = accuracy_fit(people(tmp_path, 60, 13, learner, {}), learner, profile=True)[0].fits
    low, high = fit.profiles["lambda"].interval
    assert low < learner.parameters[1].default < high < 2.5 * low
