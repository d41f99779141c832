import numpy as np
import pytest
from numba import njit

from daxlab.models.lane_math import exp, log, uniform
from daxlab.models.lanes import WIDTH, as_lanes


@njit
def apply_all(positive, exponents, state, draws):
    count = len(positive)
    logs, exps, drawn = as_lanes(positive, (count,)), as_lanes(exponents, (count,)), as_lanes(draws, (count,))
    random = as_lanes(state, (2,))
    for row in range(count):
        logs[row], exps[row], drawn[row] = log(logs[row]), exp(exps[row]), uniform(random)


def test_logarithms_exponentials_and_draws():
    random = np.random.default_rng(0)
    exponents = np.concatenate(
        [random.uniform(-700, 700, (10_000, WIDTH)), random.normal(size=(10_000, WIDTH))]
    )
    logs, exps, draws = np.exp(exponents), exponents.copy(), np.empty_like(exponents)
    apply_all(logs, exps, random.integers(1, 2**64, (2, WIDTH), np.uint64).view(float), draws)
    np.testing.assert_allclose(logs, exponents, rtol=1e-14, atol=1e-14)
    np.testing.assert_allclose(exps, np.exp(exponents), rtol=1e-12)
    assert np.histogram(draws, 10, (0, 1))[0] / draws.size == pytest.approx(0.1, abs=0.003)
    lanes_and_their_next = np.hstack([draws[:-1], draws[1:]]).T
    np.testing.assert_allclose(np.corrcoef(lanes_and_their_next), np.eye(2 * WIDTH), atol=0.03)
