import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy import stats

from daxlab.analysis.old_fitting import likelihoods
from daxlab.analysis.old_fitting.comparing import fit_models
from daxlab.analysis.old_fitting.descent import descend
from daxlab.analysis.old_fitting.estimate import estimate, score
from daxlab.analysis.old_fitting.fit_result import FitOptions
from daxlab.analysis.old_fitting.objective import Objective
from daxlab.analysis.reading.data import Data, load_data
from daxlab.episodes import objects_in, words_in
from daxlab.errors import InputError
from daxlab.models import PAPER_LEARNERS, Parameter, find_learner, learner_names, predict_accuracy
from tests.analysis.exports import write_export, write_table
from tests.models.samples import RAGGED, random_order
from tests.reference_data import DATA, needs_reference_data

TRUTH = {"chi": 0.1, "alpha": 0.95}


def fits(data, *models, **options):
    return fit_models(data, models, FitOptions(**options))[0].fits


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return load_data(write_export(tmp_path_factory.mktemp("export"), find_learner("familiarity"), TRUTH, 40))


@needs_reference_data
def test_one_unlucky_crowd_does_not_decide_every_resample():
    folder = DATA / "kachergis2017"
    real = load_data(folder / "exp3-responses.csv", folder / "orders")
    best, _ = fits(real, "associative", "propose-but-verify", bootstrap=500, hierarchical=False)
    assert (best.model, best.wins) == ("propose-but-verify", pytest.approx(0.56, abs=0.05))


@needs_reference_data
def test_reaches_the_known_optima_on_experiment_3():
    folder = DATA / "kachergis2017"
    real = load_data(folder / "exp3-responses.csv", folder / "orders")
    for case in json.loads((folder / "expected.json").read_text())["best_fits_to_exp3"]:
        for seed in range(2):
            (fit,) = fits(real, case["model"], likelihood=case["likelihood"], hierarchical=False, seed=seed)
            assert fit.log_likelihood == pytest.approx(case["log_likelihood"], abs=0.02)
            assert fit.bic == pytest.approx(-2 * fit.log_likelihood + len(fit.params) * np.log(3240))
    simulated = [
        fits(real, "propose-but-verify", hierarchical=False, seed=seed)[0].log_likelihood for seed in range(2)
    ]
    assert abs(simulated[0] - simulated[1]) < 1


@needs_reference_data
def test_scores_the_benchmark_as_a_separate_implementation_does():
    items = load_data(DATA / "benchmark" / "items.csv", DATA / "benchmark" / "orders")
    scores = [fit.sse for fit in fits(items, "associative", "co-occurrence")]
    assert scores == pytest.approx([19.3, 31.8], abs=0.1)


@pytest.mark.parametrize("name", learner_names())
def test_recovers_each_learners_parameters_from_item_means(name, tmp_path):
    learner, orders = find_learner(name), (random_order(12, 24, 3), random_order(6, 18, 2), RAGGED)
    shares = np.array([0.45, 0.3, 0.55, 0.4] * 3)[: len(learner.parameters)]
    truth = {each.name: float(each.at(share)) for each, share in zip(learner.parameters, shares, strict=True)}
    rows = [
        (str(number), word, list(objects_in(order)), number, len(order), accuracy)
        for number, order in enumerate(orders)
        for word, accuracy in zip(words_in(order), predict_accuracy(learner, truth, order), strict=True)
    ]
    items = pl.DataFrame(
        rows, ["condition", "word", "choices", "order", "trials_seen", "accuracy"], orient="row"
    )
    (fit,) = fits(Data(tmp_path, orders, items=items), name, people=8000)
    assert fit.params == pytest.approx(truth, rel=0.15 if learner.rule.simulated else 0.01)


@pytest.mark.parametrize("name", PAPER_LEARNERS)
def test_recovers_the_learner_behind_people_with_their_own_orders(name, tmp_path):
    own = load_data(write_export(tmp_path, find_learner(name), {}, 6, own_orders=True))
    assert len(own.orders) == 24
    assert fits(own, *PAPER_LEARNERS, likelihood="choice", people=1024)[0].model == name


def test_a_small_crowd_does_not_lower_the_score(tmp_path):
    learner = find_learner("guess-and-test")
    own = load_data(write_export(tmp_path, learner, {}, 20, own_orders=True))
    objective = likelihoods.of_responses(learner, own.responses, own.orders, "accuracy", "none")
    point = np.array([0.008, 0.32])
    exact = score(objective, point, 0, 8192).total
    plain = np.mean([objective.losses(128, seed)(point[None]) for seed in range(60)])
    corrected = np.mean([score(objective, point, seed, 128).total for seed in range(60)])
    assert plain > exact + 2
    assert corrected == pytest.approx(exact, abs=1)


def test_a_search_that_starts_on_a_sample_ends_at_the_optimum_of_all(tmp_path):
    learner = find_learner("guess-and-test")
    own = load_data(write_export(tmp_path, learner, {"forget": 0.1, "replace": 0.5}, 40, own_orders=True))
    objective = likelihoods.of_responses(learner, own.responses, own.orders, "accuracy", "none")
    points = [
        estimate(each, 0, lambda _: None).point for each in (objective, replace(objective, sample=None))
    ]
    sampled, whole = objective.losses(4096, 1)(np.array(points))
    assert sampled == pytest.approx(whole, abs=0.7)


def test_a_seed_repeats_a_fit(data):
    first, again = (fits(data, "guess-and-test", seed=5, people=512)[0] for _ in range(2))
    assert replace(first, seconds=0) == replace(again, seconds=0)


def test_intervals_wins_and_cross_validation(data):
    best, other = fits(
        data, "co-occurrence", "familiarity", bootstrap=200, profile=True, cv=True, hierarchical=False
    )
    assert (best.model, best.wins, other.wins) == ("familiarity", 1, 0)
    assert best.log_likelihood - 8 < best.cv_log_likelihood < best.log_likelihood
    for name, value in TRUTH.items():
        (low, high), profiled = best.intervals[name], best.profiles[name].interval
        assert low < value < high
        assert profiled == pytest.approx((low, high), abs=0.3 * (high - low))
    assert best.warnings == []


def test_the_profile_falls_by_at_least_the_chi_squared_amount_unless_it_meets_a_bound(data):
    (fit,) = fits(data, "co-occurrence", likelihood="choice", profile=True, hierarchical=False)
    objective = likelihoods.of_responses(
        find_learner(fit.model), data.responses, data.orders, "choice", "none"
    )
    values = np.array(fit.profiles["alpha"].interval)[:, None]
    losses = objective.terms(objective.predict(values, 1, 0), values) @ objective.tally()
    assert values[1, 0] == 1
    low, high = losses + fit.log_likelihood
    assert stats.chi2.ppf(0.95, 1) / 2 - 0.1 < low < stats.chi2.ppf(0.99, 1) / 2
    assert high < low


def test_groups_are_fitted_alone(data):
    steps = []
    options = FitOptions(by="condition", cv=True, hierarchical=False)
    pooled, *groups = fit_models(
        data, ["familiarity"], options, lambda _, done, total: steps.append(done / total)
    )
    assert [(each.group, each.fits[0].n) for each in groups] == [(f"c{block}", 720) for block in range(4)]
    assert 0 < sum(each.fits[0].log_likelihood for each in groups) - pooled.fits[0].log_likelihood < 10
    assert all(each.fits[0].cv_log_likelihood < each.fits[0].log_likelihood for each in groups)
    assert steps[-1] == 1


def test_says_what_is_on_a_bound_or_not_identified(tmp_path):
    (tmp_path / "a.txt").write_text("1 2\n1 3\n1 4\n")
    table = write_table(tmp_path / "t.csv", "participant,condition,word,response", [["p", "a", 1, 1]] * 200)
    (bound,) = fits(load_data(table, tmp_path), "guess-and-test", people=512)
    assert "forget" in bound.on_bound
    write_table(table, "participant,condition,word,response", [["p", "a", 2, 1], ["p", "a", 2, 2]] * 100)
    (flat,) = fits(load_data(table, tmp_path), "co-occurrence")
    assert flat.not_identified == ["alpha"]


def test_recovers_the_speaker_from_bets(tmp_path):
    bets = {(1, 1): 50, (1, 2): 74, (1, 3): 82, (2, 3): 10 + 80 * 9 / 13}
    rows = [
        [f"p{noise}", "c", *scene, bet + noise, 100 - bet - noise]
        for scene, bet in bets.items()
        for noise in (-1, 1)
    ]
    header = "participant,condition,target_extension,other_extension,bet_target,bet_other"
    speaker, literal = fits(
        load_data(write_table(tmp_path / "t.csv", header, rows)),
        bootstrap=20,
        profile=True,
        hierarchical=False,
    )
    assert speaker.params == pytest.approx({"exponent": 2, "lapse": 0.2}, abs=0.01)
    assert speaker.log_likelihood == pytest.approx(8 * stats.norm.logpdf(1), abs=0.01)
    assert (literal.model, literal.params) == ("literal", {})


def test_childrens_controls_are_predicted_as_controls(tmp_path):
    answers = {"exp2": [1, 1, 1, 0], "disambiguation": [0, 0, 0, 1], "salience": [1, 1]}
    rows = [["p", condition, "inference", chose] for condition, each in answers.items() for chose in each]
    header = "participant,condition,trial_type,chose_target"
    table = write_table(tmp_path / "t.csv", header, [*rows, ["p", "exp2", "filler", 1]])
    scores = {fit.model: fit.log_likelihood for fit in fits(load_data(table))}
    best = 6 * np.log(0.75) + 2 * np.log(0.25) + 2 * np.log(0.5)
    assert scores == pytest.approx({"informative-speaker": best, "literal": 10 * np.log(0.5)}, abs=0.01)


def test_requests_that_the_data_cannot_meet_are_explained(data):
    with pytest.raises(InputError, match="fitted to bets"):
        fits(data, "informative-speaker")
    with pytest.raises(InputError, match="at least two"):
        fits(replace(data, responses=data.responses.filter(participant="p1")), "familiarity", cv=True)
    with pytest.raises(InputError, match="no rows to fit"):
        fits(replace(data, responses=None))


def test_a_descent_survives_a_cliff():
    def terms(predictions, values):
        return 1e13 * predictions**2

    parameters = (Parameter("a", 0, 1, 0), Parameter("b", 0, 1, 0))
    rows, predict = pl.DataFrame({"row": [0]}), lambda values, *_: values.sum(axis=1, keepdims=True) - 1
    cliff = Objective(parameters, rows, predict, terms, np.zeros(1, int), np.ones(1), 1)
    _, bottom = descend(cliff, np.array([[0.75, 0.75]]), lambda _: None)
    assert bottom.losses[0] < 1e13 * 0.5**2
