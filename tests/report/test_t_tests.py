import numpy as np
import pytest
from scipy import stats

from daxlab.analysis.reporting.statistics.t_tests import planned_test, t_test
from tests.support.studies import bundled


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
@pytest.mark.parametrize(
    ("test", "reference"),
    [
        ("paired", stats.ttest_rel),
        ("welch", lambda *sides, **options: stats.ttest_ind(*sides, equal_var=False, **options)),
        ("one-sample", stats.ttest_1samp),
    ],
)
def test_many_experiments_with_gaps_agree_with_scipy(test, reference, alternative):
    random = np.random.default_rng(1)
    first, second = np.where(random.random((2, 8, 20)) < 0.2, np.nan, random.random((2, 8, 20)))
    second = 0.4 if test == "one-sample" else second * 1.3
    expected = reference(first, second, axis=1, nan_policy="omit", alternative=alternative)
    found = t_test(first, second, test, alternative)
    np.testing.assert_allclose(
        [found.t, found.df, found.p], [expected.statistic, expected.df, expected.pvalue]
    )
    if alternative == "two-sided":
        chance = second if test == "one-sample" else 0
        np.testing.assert_allclose(np.add(found.interval(), chance), expected.confidence_interval())


@pytest.mark.parametrize("test", ["paired", "welch", "one-sample"])
@pytest.mark.parametrize("scores", [[], [0.7], [0.1 + 0.2, 0.3, 0.3]])
def test_too_few_or_equal_scores_give_no_result(test, scores):
    assert np.isnan(t_test(scores, [0.1] * len(scores), test).p)


def test_with_no_effect_the_plan_rejects_at_its_own_rate():
    plan = bundled("kachergis2017-exp3").study.analysis
    first, second = np.random.default_rng(2).binomial(6, 0.4, (2, 10_000, plan.participants)) / 6
    assert (planned_test(plan, first, second).p < plan.alpha).mean() == pytest.approx(0.05, abs=0.007)
