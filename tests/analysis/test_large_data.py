"""The short cuts that fits take on large data lead to the same place."""

import numpy as np
import polars as pl
import pytest

from daxlab.analysis.fitting.estimate import estimate
from daxlab.analysis.fitting.exponent_integral import Options, personal_probabilities, quadrature
from daxlab.analysis.fitting.loss import Loss
from daxlab.analysis.fitting.objective import Objective
from daxlab.analysis.fitting.search import local_search
from daxlab.analysis.fitting.standard_errors import precision_of
from daxlab.models import Parameter


@pytest.mark.parametrize("distance", [1e-7, 0.1])
def test_differences_between_lanes_are_right_however_near_they_are(distance):
    random = np.random.default_rng(0)

    def on_lanes(numbers):
        return np.asarray(numbers)[..., None] * (1 + distance * random.random((*np.shape(numbers), 8)))

    predicted, lapses = on_lanes([0.5, 0.3, 0.2, 0, 1e-9]), on_lanes(0.1)
    predicted[2] = predicted[1]
    exponents = quadrature(on_lanes(0.7), on_lanes(0.5)).at_nodes
    options = Options(np.array([0]), np.array([5]), np.arange(5), np.zeros(5, np.intp))
    found = personal_probabilities(options, predicted, exponents, lapses)
    powers = predicted[:, None] ** exponents
    expected = (1 - lapses) * powers / powers.sum(axis=0) + lapses / 5
    assert found == pytest.approx(expected, abs=1e-11)
    assert np.diff(found) / distance == pytest.approx(np.diff(expected) / distance, abs=1e-5)


class Centres(Loss):
    """Stands for a filter. Each participant's loss is least at a point of their own."""

    simulated = filtered = True
    parameters = (Parameter("x", 0, 1, 0.5), Parameter("y", 0, 1, 0.5))

    def __init__(self, rows):
        self.rows, self.cost, self.runs = rows, 200 * rows.height, 0

    def predict(self, values, simulations, seed):
        self.runs += len(values)
        offsets = values[:, None] - self.rows.select("x", "y").to_numpy()
        noise = np.random.default_rng(seed).normal(0, 0.01, self.rows.height)
        return np.exp(-5 * (offsets**2).sum(axis=2) - offsets.prod(axis=2) - 1 + noise)

    def terms(self, predictions, values):
        return -np.log(predictions)

    def of_rows(self, keep):
        return Centres(self.rows.filter(keep))


def test_a_filter_on_many_people_gets_from_a_subsample_to_everyones_optimum():
    centres = np.random.default_rng(2).normal([0.4, 0.6], 0.3, (2000, 2))
    loss = Centres(pl.DataFrame(centres, ["x", "y"]).with_row_index("participant"))
    objective = Objective(loss)
    found = estimate(objective)
    assert loss.runs == 4
    assert found.point == pytest.approx(centres.mean(axis=0), abs=0.004)
    of_some = local_search(objective.subsample(loss.cost // 25), found.point).best
    assert of_some != pytest.approx(centres.mean(axis=0), abs=0.02)
    errors = precision_of(objective, found, np.arange(2000), seed=0).standard_errors
    assert list(errors.values()) == pytest.approx([0.3 / 2000**0.5] * 2, rel=0.2)
    widened = precision_of(objective, found, np.arange(2000), seed=0, simulation_error=192).standard_errors
    assert widened["x"] == pytest.approx(10 * errors["x"], rel=0.01)
