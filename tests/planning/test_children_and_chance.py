import json

import pytest

import daxlab as package
from daxlab import InputError
from tests.support.studies import learning, write_study

CHILDREN = "[children]\nages = [5, 6]\n"
PLAN = '[analysis]\ncompare.condition = "small"\n'


def test_children_get_a_forecast_below_adults(daxlab, tmp_path):
    means = {}
    for name, who in (("children", CHILDREN), ("adults", "")):
        study = write_study(tmp_path, who, learning("test.choices = 4"), name=name)
        [mean] = json.loads(daxlab("forecast", study, "--json").stdout)["means"]
        means[name] = mean["value"]
    assert 0.25 < means["children"] < means["adults"] - 0.05


def test_a_learner_that_was_fitted_to_adults_says_so(daxlab, tmp_path):
    study = write_study(tmp_path, CHILDREN, PLAN, learning("test.choices = 4"))
    for command, *words in (
        ("power", "--experiments", 100),
        ("recover", "--participants", 2, "--data-sets", 3),
        ("optimize", "--candidates", 20),
    ):
        assert "fitted to adults" in daxlab(command, study, "--model", "co-occurrence", *words).stdout


def test_a_baseline_sets_the_mean_accuracy(tmp_path):
    study = write_study(tmp_path, CHILDREN, PLAN, learning("test.choices = 4"))
    low, high = (
        package.power(study, baseline=each, participants=12, experiments=400) for each in (0.39, 0.88)
    )
    assert low.means == pytest.approx((0.39, 0.25))
    # Six trials at .39 have an SD of .2, so d is 0.7, which 12 people detect 60% of the time.
    assert low.samples[0].power == pytest.approx(0.6, abs=0.08)
    assert high.samples[0].power > 0.95
    with pytest.raises(InputError, match=r"chance, which is 0\.25 here"):
        package.power(study, baseline=0.1)


def test_excluding_people_at_chance_does_not_make_guessers_pass_a_test_against_it(tmp_path):
    study = write_study(tmp_path, "[exclude]\nat_chance = true", PLAN, learning())
    found = package.power(study, effect=0, participants=30, experiments=2000)
    assert found.excluded > 0.5
    assert found.samples[0].power == pytest.approx(0.05, abs=0.02)


def test_power_says_when_a_ceiling_leaves_no_variance_to_test(tmp_path):
    study = write_study(tmp_path, '[analysis]\ncompare = { condition = "small" }\n', learning())
    options = {"model": "co-occurrence", "participants": [4], "experiments": 200}
    for baseline, is_noted in ((0.99, True), (0.6, False)):
        notes = package.power(study, baseline=baseline, **options).notes
        assert any("allow no t-test" in note for note in notes) == is_noted
