"""The likelihood of each response, given all that the person had seen and done."""

import json
from dataclasses import replace
from itertools import permutations
from random import Random

import numpy as np
import polars as pl
import pytest
from scipy import stats

from daxlab.analysis.fitting import (
    FitOptions,
    Sample,
    choice_arrays,
    fit_learner,
    predict_choices,
    score_learner,
)
from daxlab.episodes import FORMATS, Episode, Meanings, Question, Trial
from daxlab.errors import InputError
from daxlab.models import choice_probabilities, find_learner, pack
from tests.analysis.participants import guessing_design, simulated, write_trials
from tests.reference_data import DATA, needs_reference_data

FAMILIARITY, DEFAULT = find_learner("familiarity"), find_learner("default")
DIFFERING = {"lapse": 0.1, "exponent_sd": 0.6, "exponent_block_sd": 0.4}
TRUTH = {"chi": 0.3, "alpha": 0.9} | DIFFERING


def ending_with(episode, question):
    return replace(episode, trials=(*episode.trials, Trial((1,), (1, 2, 3), "test", (question,))))


def log_probabilities(learner, participants):
    predicted = predict_choices(learner, Sample.of(participants), DIFFERING, FitOptions(people=64))
    return predicted["log_probability"].to_numpy()


@pytest.mark.parametrize("spreads", [(0.6, 0.4), (0.0, 0.7), (0.7, 0.0), (0.0, 0.0)])
def test_it_is_the_integral_over_the_exponents_that_simulated_people_have(spreads):
    params = TRUTH | dict(zip(("exponent_sd", "exponent_block_sd"), spreads, strict=True))
    [episodes] = simulated(FAMILIARITY, params, 1, blocks=3)
    nodes = np.linspace(-5, 5, 61)
    weights = stats.norm.pdf(nodes) / stats.norm.pdf(nodes).sum()
    exponents, of_blocks = np.exp(spreads[0] * nodes[:, None] + spreads[1] * nodes), []
    for episode in episodes:
        packed, likelihood = pack([episode]), 1
        remaining = iter(
            choice_probabilities(FAMILIARITY, packed, FAMILIARITY.values(params)[None])[0, packed.columns]
        )
        for trial, question in episode.questions():
            powers = {option: next(remaining) ** exponents for option in trial.objects}
            likelihood = likelihood * (
                0.9 * powers[question.response[0]] / sum(powers.values()) + 0.1 / len(powers)
            )
        of_blocks.append(likelihood @ weights)
    found = score_learner(FAMILIARITY, Sample.of([episodes]), params)
    assert found.log_likelihood == pytest.approx(np.log(np.prod(of_blocks, axis=0) @ weights), abs=0.01)


@pytest.mark.parametrize("name", ["default", "familiarity", "guess-and-test"])
@pytest.mark.parametrize(
    ("respond", "responses"),
    [
        ("choose", [(1,), (2,), (3,)]),
        ("rank", list(permutations((1, 2, 3)))),
        ("select", [(), (1,), (2,), (3,), (1, 2), (1, 3), (2, 3), (1, 2, 3)]),
    ],
)
def test_the_probabilities_of_all_possible_responses_sum_to_1(name, respond, responses):
    learner = find_learner(name)
    [(first, second)] = simulated(learner, DIFFERING, 1)
    people = [[first, ending_with(second, Question(1, respond, response=each))] for each in responses]
    last = log_probabilities(learner, people).reshape(len(responses), -1)[:, -1]
    assert np.exp(last).sum() == pytest.approx(1)


def test_a_bets_probability_is_its_formats():
    [(episode,)] = simulated(FAMILIARITY, TRUTH, 1, blocks=1)
    sample = Sample.of([[ending_with(episode, Question(1, "bet", response=(70, 30, 0)))]])
    *_, bet = predict_choices(FAMILIARITY, sample, {"lapse": 0.1}).iter_rows(named=True)
    assert np.exp(bet["log_probability"]) == pytest.approx(
        FORMATS["bet"].probability(bet["probabilities"], (70, 30, 0))
    )


@pytest.mark.parametrize("name", ["default", "associative", "guess-and-test"])
@pytest.mark.parametrize("seed", range(3))
def test_no_later_response_right_answer_or_renaming_changes_a_probability(name, seed):
    learner, random = find_learner(name), Random(seed)
    [episodes] = simulated(learner, DIFFERING, 1, seed=seed)
    whole = log_probabilities(learner, [episodes])

    cut = replace(episodes[1], trials=episodes[1].trials[: random.randrange(1, 12)])
    shortened = log_probabilities(learner, [[episodes[0], cut]])
    assert shortened == pytest.approx(whole[: len(shortened)], abs=1e-9)

    other_meanings = Meanings({word: (random.randint(1, 6),) for word in range(1, 7)})
    misnamed = [replace(each, meanings=other_meanings) for each in episodes]
    assert log_probabilities(learner, [misnamed]).tolist() == whole.tolist()

    words, objects = (dict(enumerate(random.sample(range(1, 40), 6), 1)) for _ in range(2))

    def renamed(trial):
        questions = (
            Question(words[each.cue], response=(objects[each.response[0]],)) for each in trial.questions
        )
        return Trial(
            tuple(map(words.get, trial.words)),
            tuple(map(objects.get, trial.objects)),
            trial.phase,
            (*questions,),
        )

    anew = [Episode(tuple(map(renamed, each.trials))) for each in episodes]
    assert log_probabilities(learner, [anew]) == pytest.approx(whole, abs=1e-9)


def test_a_persons_score_is_the_sum_of_their_choices_whoever_else_is_scored(monkeypatch):
    people = simulated(DEFAULT, {}, 7)
    together = score_learner(DEFAULT, Sample.of(people))
    monkeypatch.setattr(choice_arrays, "_ROWS_IN_A_PART", 100)
    predicted = predict_choices(DEFAULT, Sample.of(people), {})
    assert dict(
        predicted.group_by("participant").agg(pl.col("log_probability").sum()).rows()
    ) == pytest.approx(together.by_participant)
    assert predicted["probabilities"].list.sum().to_numpy() == pytest.approx(1)
    assert score_learner(DEFAULT, Sample.of(people[4:5])).log_likelihood == pytest.approx(
        together.by_participant["5"]
    )


def test_dont_know_and_typed_answers_are_history_and_are_not_scored():
    def person(*first_response):
        asked = Trial((1,), (1, 2), questions=first_response)
        return Sample.of([[Episode((asked, Trial((1,), (1, 3), "test", (Question(1, response=(1,)),))))]])

    unknown, typed = person(Question(1, response=())), person(Question(1, "type", response="dog"))
    assert [score_learner(DEFAULT, each).n for each in (unknown, typed)] == [1, 1]
    assert predict_choices(DEFAULT, unknown, {})["log_probability"].is_null().to_list() == [True, False]
    chose = person(Question(1, response=(1,))).where(pl.col("question") == 1)
    assert score_learner(DEFAULT, chose).log_likelihood > score_learner(DEFAULT, unknown).log_likelihood
    with pytest.raises(InputError, match="no response to score"):
        score_learner(DEFAULT, unknown.where(pl.col("question") == 0))


def test_accuracy_scores_only_the_questions_where_one_pick_is_right_or_wrong():
    questions = (
        Question(1, response=(2,)),
        Question(1, answer=(1, 2), response=(2,)),
        Question(1, answer=(), response=(2,)),
        Question(1, "select", response=(1,)),
    )
    sample = Sample.of([[Episode((Trial((9,), (9,)), Trial((1,), (1, 2, 3), "test", questions)))]])
    score = score_learner(FAMILIARITY, sample, options=FitOptions(hierarchical=False))
    assert (score.n, score.log_likelihood) == (2, pytest.approx(2 * np.log(2 / 3)))


def test_standard_errors_match_how_far_the_estimates_fall_from_the_truth():
    """A quick version of benchmarks/coverage.py."""
    z_scores = []
    for seed in range(6):
        fit = fit_learner(FAMILIARITY, Sample.of(simulated(FAMILIARITY, TRUTH, 60, seed=seed)), start=TRUTH)
        z_scores += [(fit.params[name] - TRUTH[name]) / error for name, error in fit.standard_errors.items()]
    assert len(z_scores) > 20
    assert 0.65 < np.sqrt(np.mean(np.square(z_scores))) < 1.45


def test_a_fit_has_intervals_a_held_out_score_and_the_score_of_its_parameters():
    sample = Sample.of(simulated(FAMILIARITY, TRUTH, 40))
    options = FitOptions(fixed={"alpha": 0.9, "exponent_block_sd": 0.4}, profile=True, bootstrap=20, cv=True)
    fit = fit_learner(FAMILIARITY, sample, options, start={"lapse": 0.3, "exponent_sd": 0.3})
    assert (fit.params["alpha"], fit.fixed) == (0.9, ["alpha", "exponent_block_sd"])
    assert fit.bic == pytest.approx(-2 * fit.log_likelihood + 3 * np.log(fit.n))
    assert fit.log_likelihood - 12 < fit.cv_log_likelihood < fit.log_likelihood
    assert sum(fit.by_participant.values()) == pytest.approx(fit.cv_log_likelihood)
    assert score_learner(FAMILIARITY, sample, fit.params).log_likelihood == pytest.approx(fit.log_likelihood)
    for name in ("chi", "lapse", "exponent_sd"):
        for low, high in (fit.intervals[name], fit.profiles[name].interval):
            assert low < TRUTH[name] < high


def test_a_spread_that_the_data_cannot_show_is_held_at_0():
    people = simulated(FAMILIARITY, TRUTH, 4)
    samples = [people, [own[:1] for own in people], people[:1]]
    fits = [fit_learner(FAMILIARITY, Sample.of(each), start=TRUTH) for each in samples]
    assert [fit.fixed for fit in fits] == [[], ["exponent_block_sd"], ["exponent_sd", "exponent_block_sd"]]
    assert [fit.hierarchical for fit in fits] == [True, True, False]


def test_a_particle_filter_finds_its_learner_and_reports_its_error():
    learner, truth = find_learner("propose-but-verify"), {"recall": 0.6, "boost": 0.2, "lapse": 0.15}
    sample = Sample.of(
        simulated(learner, truth, 30, blocks=1, design=lambda seed: guessing_design(seed, watching=True))
    )
    options = FitOptions(fixed={"boost": 0.2, "exponent_sd": 0}, people=1024, cv=True)
    fit = fit_learner(learner, sample, options)
    for name in ("recall", "lapse"):
        assert abs(fit.params[name] - truth[name]) < 3 * fit.standard_errors[name] < 0.5
    assert fit.log_likelihood - 8 < fit.cv_log_likelihood < fit.log_likelihood + 2
    again = [
        score_learner(learner, sample, fit.params, FitOptions(people=1024, seed=seed)) for seed in range(8)
    ]
    spread = np.std([each.log_likelihood for each in again], ddof=1)
    assert spread / 2 < np.mean([each.simulation_error for each in again]) < 4 * spread


def test_the_commands_take_several_tables_a_fold_column_and_held_parameters(daxlab, tmp_path):
    people = simulated(FAMILIARITY, TRUTH, 12)
    tables = [
        write_trials(tmp_path / f"{name}.csv", own, folds=2)
        for name, own in (("a", people[:6]), ("b", people[6:]))
    ]
    score = json.loads(daxlab("score", *tables, "--json").stdout)
    assert (score["model"], score["n"]) == (DEFAULT.name, Sample.of(people).rows.height)
    assert score["log_likelihood"] == pytest.approx(score_learner(DEFAULT, Sample.of(people)).log_likelihood)

    held = {name: value for name, value in TRUTH.items() if name != "lapse"}
    arguments = [
        "--model",
        "familiarity",
        "--cv",
        *(f"--param={name}={value}" for name, value in held.items()),
    ]
    (fit,) = json.loads(daxlab("fit", *tables, *arguments, "--json").stdout)["fits"]
    halves = [Sample.of(people[first::2]) for first in (0, 1)]
    by_hand = sum(
        score_learner(
            FAMILIARITY, tested, fit_learner(FAMILIARITY, trained, FitOptions(fixed=held)).params
        ).log_likelihood
        for trained, tested in (halves, halves[::-1])
    )
    assert fit["cv_log_likelihood"] == pytest.approx(by_hand, abs=0.02)
    assert "chi=0.3(fixed)" in daxlab("fit", *tables, *arguments).stdout


@pytest.mark.parametrize(
    ("fixed", "message"), [({"laps": 0.1}, "Did you mean 'lapse'"), ({"lapse": 2}, "lapse between 0 and 1")]
)
def test_a_bad_parameter_is_refused(fixed, message):
    sample = Sample.of(simulated(FAMILIARITY, TRUTH, 2))
    with pytest.raises(InputError, match=message):
        fit_learner(FAMILIARITY, sample, FitOptions(fixed=fixed))
    with pytest.raises(InputError, match=message):
        score_learner(FAMILIARITY, sample, fixed)


@pytest.mark.parametrize(
    ("fold", "message"),
    [
        (pl.col("episode") % 2, "Participant 1 is in several folds"),
        (pl.when(pl.col("episode") < 2).then(1), "Participant 2 has no fold"),
    ],
)
def test_folds_that_would_flatter_a_learner_are_refused(fold, message):
    sample = Sample.of(simulated(FAMILIARITY, TRUTH, 2))
    with pytest.raises(InputError, match=message):
        fit_learner(
            FAMILIARITY, Sample(sample.episodes, sample.rows.with_columns(fold=fold)), FitOptions(cv=True)
        )


@needs_reference_data
def test_a_learner_that_always_lapses_scores_the_benchmarks_chance(daxlab):
    score = json.loads(
        daxlab("score", DATA / "trials" / "kachergis-yu.csv", "--param", "lapse=1", "--json").stdout
    )
    assert (score["n"], score["log_likelihood"]) == (5238, pytest.approx(-9536, abs=0.5))
