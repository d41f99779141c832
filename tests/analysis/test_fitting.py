import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy import stats

import daxlab
from daxlab import load_data
from daxlab.analysis.fitting import FitOptions, Sample, fit_learner, fit_models, fit_samples, likelihoods
from daxlab.analysis.fitting.estimate import estimate
from daxlab.analysis.fitting.levenberg_marquardt import refit_all
from daxlab.analysis.fitting.loss import Loss
from daxlab.analysis.fitting.objective import Objective
from daxlab.analysis.fitting.scoring import terms_of
from daxlab.analysis.fitting.search import local_search
from daxlab.episodes import words_in
from daxlab.errors import InputError
from daxlab.models import PAPER_LEARNERS, Parameter, find_learner, predict_accuracy
from tests.analysis.exports import write_export, write_table
from tests.models.samples import RAGGED, random_order
from tests.reference_data import DATA, needs_reference_data

POOLED = FitOptions(hierarchical=False)
TRUTH = {"chi": 0.1, "alpha": 0.95}


def fits(data, *models, **options):
    return fit_models(data, models, FitOptions(**options))[0].fits


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return load_data(write_export(tmp_path_factory.mktemp("export"), find_learner("familiarity"), TRUTH, 40))


@pytest.mark.slow
@needs_reference_data
def test_one_unlucky_simulation_does_not_decide_every_resample():
    folder = DATA / "kachergis2017"
    real = load_data(folder / "exp3-responses.csv", folder / "orders")
    best, other = fits(real, "associative", "propose-but-verify", bootstrap=500, hierarchical=False)
    scores = {fit.model: (fit.log_likelihood, fit.wins) for fit in (best, other)}
    assert scores["propose-but-verify"] == (pytest.approx(-2177.9, abs=0.6), pytest.approx(0.56, abs=0.06))


@needs_reference_data
def test_reaches_the_known_optima_on_experiment_3():
    folder = DATA / "kachergis2017"
    real = load_data(folder / "exp3-responses.csv", folder / "orders")
    for case in json.loads((folder / "expected.json").read_text())["best_fits_to_exp3"]:
        for seed in range(3):
            (fit,) = fits(real, case["model"], likelihood=case["likelihood"], hierarchical=False, seed=seed)
            assert fit.params.keys() == case["params"].keys()
            assert fit.log_likelihood == pytest.approx(case["log_likelihood"], abs=0.02)
            assert fit.bic == pytest.approx(-2 * fit.log_likelihood + len(fit.params) * np.log(3240))


@needs_reference_data
def test_scores_the_benchmark_as_a_separate_implementation_does():
    items = load_data(DATA / "benchmark" / "items.csv", DATA / "benchmark" / "orders")
    scores = [fit.sse for fit in fits(items, "associative", "co-occurrence")]
    assert scores == pytest.approx([19.3, 31.8], abs=0.1)


@pytest.mark.parametrize(
    "name",
    ["associative", "incremental", "rescorla-wagner", "guess-weigh-watch", "pursuit", "propose-but-verify"],
)
def test_recovers_a_learners_parameters_from_item_means(name, tmp_path):
    learner, orders = find_learner(name), (random_order(12, 24, 3), random_order(6, 18, 2), RAGGED)
    shares = np.resize([0.45, 0.3, 0.55, 0.4], len(learner.parameters))
    truth = {each.name: float(each.at(share)) for each, share in zip(learner.parameters, shares, strict=True)}
    rows = []
    for number, order in enumerate(orders):
        lines = (
            " | ".join(" ".join(map(str, side)) for side in (each.words, each.objects)) for each in order
        )
        (tmp_path / f"{number}.txt").write_text("\n".join(lines))
        rows += [
            (number, *item)
            for item in zip(words_in(order), predict_accuracy(learner, truth, order), strict=True)
        ]
    items = load_data(write_table(tmp_path / "items.csv", "condition,word,accuracy", rows), tmp_path)
    (fit,) = fits(items, name, people=8000)
    assert fit.params == pytest.approx(truth, rel=0.15 if learner.rule.simulated else 0.01)


@pytest.mark.parametrize("name", PAPER_LEARNERS)
def test_recovers_the_learner_behind_people_with_their_own_orders(name, tmp_path):
    own = load_data(write_export(tmp_path, find_learner(name), {}, 6, own_orders=True))
    assert fits(own, *PAPER_LEARNERS, likelihood="choice", hierarchical=False, people=1024)[0].model == name


def test_few_simulations_do_not_lower_the_score(tmp_path):
    learner = find_learner("guess-and-test")
    own = Sample.from_data(load_data(write_export(tmp_path, learner, {}, 20, own_orders=True)))
    objective, point = likelihoods.of_responses(learner, own, POOLED, "none"), np.array([0.008, 0.32])
    exact = terms_of(objective, point, 0, 8192).by_row.sum()
    plain = np.mean([objective.losses(point[None], 128, seed) for seed in range(30)])
    corrected = np.mean([terms_of(objective, point, seed, 128).by_row.sum() for seed in range(30)])
    assert plain > exact + 2
    assert corrected == pytest.approx(exact, abs=1.5)


def test_a_search_that_starts_on_a_subsample_ends_at_the_optimum_of_all(tmp_path):
    learner = find_learner("familiarity")
    own = Sample.from_data(load_data(write_export(tmp_path, learner, TRUTH, 45, own_orders=True)))
    objective = likelihoods.of_responses(learner, own, POOLED, "none")
    assert objective.subsample(3000).loss.rows.height < objective.loss.rows.height / 2
    from_truth = local_search(objective, objective.point_of(TRUTH))
    assert estimate(objective).visited.losses.min() == pytest.approx(from_truth.losses.min(), abs=0.01)


@pytest.mark.parametrize(("name", "within"), [("familiarity", 0.1), ("guess-and-test", 1)])
def test_many_samples_get_the_fits_that_each_would_get_alone(data, name, within):
    whole, learner = Sample.from_data(data), find_learner(name)
    samples = [whole.where(pl.col("condition") == f"c{block}") for block in range(3)]
    together = fit_samples(learner, samples, POOLED)
    alone = fit_learner(learner, samples[-1], POOLED)
    assert together[-1].bic == pytest.approx(alone.bic, abs=2 * within)
    assert len({fit.log_likelihood for fit in together}) == 3


def test_a_seed_repeats_a_fit(data):
    first, again = (fits(data, "guess-and-test", seed=5, people=512, hierarchical=False)[0] for _ in range(2))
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
    ends = fit.profiles["alpha"].interval
    scores = [daxlab.score(data, fit.model, {"alpha": end}, likelihood="choice", pooled=True) for end in ends]
    low, high = (fit.log_likelihood - score.log_likelihood for score in scores)
    assert ends[1] == 1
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
    (bound,) = fits(load_data(table, tmp_path), "guess-and-test", people=512, hierarchical=False)
    assert "forget" in bound.on_bound
    write_table(table, "participant,condition,word,response", [["p", "a", 2, 1], ["p", "a", 2, 2]] * 100)
    (flat,) = fits(load_data(table, tmp_path), "co-occurrence", hierarchical=False)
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
        fits(data, "literal")
    with pytest.raises(InputError, match="at least two"):
        fits(replace(data, responses=data.responses.filter(participant="p1")), "familiarity", cv=True)
    with pytest.raises(InputError, match="no rows to fit"):
        fits(replace(data, responses=None))


def test_both_local_searches_survive_a_cliff():
    class Cliff(Loss):
        rows, parameters = pl.DataFrame({"row": [0]}), (Parameter("a", 0, 1, 0), Parameter("b", 0, 1, 0))

        def predict(self, values, simulations, seed):
            return values.sum(axis=1, keepdims=True) - 1

        def terms(self, predictions, values):
            return 1e13 * predictions**2

    start = np.array([0.75, 0.75])
    assert refit_all(Objective(Cliff()), start[None], tolerance=1e-6).losses[0] < 1e13 * 0.5**2
    assert local_search(Objective(Cliff()), start).losses.min() <= 1e13 * 0.5**2
