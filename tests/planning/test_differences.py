import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daxlab as package
from daxlab.simulation import REALISTIC, Differences
from tests.support.studies import exported, learning, write_study

SHARES = st.floats(0, 1)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(SHARES, st.integers(2, 40), st.floats(0, 3), st.floats(0, 3))
def test_the_average_person_is_the_prediction_and_nobody_crosses_chance(mean, choices, person_sd, block_sd):
    differences, (nodes, weights) = Differences(person_sd, block_sd), np.polynomial.hermite_e.hermegauss(120)
    own = differences.personal(np.array(mean), np.array(1 / choices), differences.sd * nodes)
    assert own @ weights / weights.sum() == pytest.approx(mean, abs=0.001)
    assert ((own - 1 / choices) * (mean - 1 / choices) >= 0).all()
    assert ((own > -1e-12) & (own < 1 + 1e-12)).all()


def test_part_of_ability_is_kept_between_blocks():
    abilities = REALISTIC.abilities(np.random.default_rng(0), 20_000, 2)
    assert np.corrcoef(abilities.T)[0, 1] == pytest.approx(1.55**2 / (1.55**2 + 1), abs=0.02)


def test_simulate_spreads_people_without_moving_their_mean(tmp_path):
    spreads, means = [], []
    for name, differences in (("alike", False), ("varied", True)):
        study = write_study(tmp_path, learning("rounds = 2", ("one", "two")), name=name)
        package.simulate(study, 60, seed=1, model="co-occurrence", differences=differences)
        accuracy = [float(row["accuracy"]) for row in exported(name)["participants"]]
        spreads.append(np.std(accuracy))
        means.append(np.mean(accuracy))
    assert spreads[1] > 1.6 * spreads[0]
    assert means[1] == pytest.approx(means[0], abs=0.08)


def test_simulate_prints_a_new_seed_that_repeats_the_run(daxlab, tmp_path):
    study = write_study(tmp_path, learning())
    simulate = ("simulate", study, "--participants", 1, "--model", "co-occurrence")
    seeds = [daxlab(*simulate).stdout.split()[-1].rstrip(".") for _ in range(2)]
    daxlab(*simulate, "--seed", seeds[0])
    first, second, third = (row["seed"] for row in exported()["participants"])
    assert first == third != second
