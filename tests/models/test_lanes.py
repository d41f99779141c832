import numpy as np
import pytest
from numba import njit

from daxlab.models.lane_math import exp, log, uniform
from daxlab.models.lanes import WIDTH, as_lanes


@njit
def apply_all(positive, exponents, state, draws):
    count = len(positive)
    logs, exps, drawn = as_lanes(positive, (count,)), as_lanes(exponents, (count,)), as_lanes(draws, (count,))
    for row in range(count):
        logs[row], exps[row], drawn[row] = log(logs[row]), exp(exps[row]), uniform(state)


def test_logarithms_exponentials_and_draws():
    random = np.random.default_rng(0)
    exponents = np.concatenate(
        [random.uniform(-700, 700, (10_000, WIDTH)), random.normal(size=(10_000, WIDTH))]
    )
    logs, exps, draws = np.exp(exponents), exponents.copy(), np.empty_like(exponents)
    apply_all(logs, exps, np.ones(1, np.uint64), draws)
    np.testing.assert_allclose(logs, exponents, rtol=1e-14, atol=1e-14)
    np.testing.assert_allclose(exps, np.exp(exponents), rtol=1e-12)
    assert (np.sort(draws * WIDTH).astype(int) == range(WIDTH)).all()
    for lane in draws.T:
        in_a_row = np.histogram2d(lane[:-1], lane[1:], 4, [(0, 1)] * 2)[0]
        assert in_a_row / len(lane) == pytest.approx(1 / 16, abs=0.007)
