"""The speed of learners and fits, and what our own search code gains over SciPy's.

    python -m benchmarks.fitting [speed] [search]

The figures are in docs/performance.md and docs/fitting.md. `large_fits` has whole commands on large data.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import daxlab
from daxlab.analysis.fitting import FitOptions, Sample, likelihoods, simulations
from daxlab.analysis.fitting.estimate import estimate
from daxlab.analysis.fitting.levenberg_marquardt import refit_all
from daxlab.analysis.fitting.objective import Objective
from daxlab.analysis.fitting.scoring import terms_of
from daxlab.analysis.fitting.search import evolve, local_search, minimize_together, one_blas_thread
from daxlab.analysis.fitting.units import independent_units
from daxlab.analysis.reading.data import Data
from daxlab.episodes import Episode, Question, Trial
from daxlab.models import choice_probabilities, find_learner, pack
from tests.analysis.exports import write_export
from tests.models import reference
from tests.models.samples import random_order
from tests.reference_data import DATA

ASSOCIATIVE = find_learner("associative")


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least of several runs, summed over threads."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def pooled(name: str, data: Data) -> Objective:
    objective = likelihoods.of_responses(
        find_learner(name), Sample.from_data(data), FitOptions(hierarchical=False), "none"
    )
    objective.losses(objective.point_of({})[None])  # Compiles.
    return objective


def evaluations(data: Data) -> None:
    values, objective = ASSOCIATIVE.values({}), pooled("associative", data)
    orders = {tuple(trial for trial in each.trials if trial.phase == "training") for each in data.episodes}
    plain = cpu_seconds(lambda: [reference.associative(order, *values) for order in orders], 30)
    print(f"associative in plain NumPy: {plain * 1e3:.1f} ms")
    points = np.random.default_rng(0).random((256, objective.dimensions))
    ours = cpu_seconds(lambda: objective.losses(points), 10) / len(points)
    print(f"associative in a batch: {ours * 1e6:.1f} us, {plain / ours:,.0f} times as fast")
    search = cpu_seconds(lambda: estimate(objective), 3)
    print(f"its whole search: {search:.2f} s for {estimate(objective).evaluations:,} evaluations")
    guesser = pooled("propose-but-verify", data)
    ours = cpu_seconds(lambda: guesser.losses(np.array([[0.15, 0.9]]), 500), 30)
    print(f"propose-but-verify, 500 people: {ours * 1e3:.2f} ms, {ours / plain:.2f} of plain associative")


def local_methods(name: str, data: Data) -> None:
    """From the same starts: SLSQP as `fit` preconditions it, and L-BFGS-B."""
    objective, random = pooled(name, data), np.random.default_rng(0)
    starts = [evolve(objective.losses, objective.dimensions, random).best for _ in range(8)]

    def by_lbfgsb(start: np.ndarray) -> float:
        def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
            losses, gradients, _ = objective.derivatives(point[None])
            return losses[0], gradients[0]

        bounds = [(0, 1)] * len(start)
        return minimize(loss_and_gradient, start, jac=True, bounds=bounds, method="L-BFGS-B").fun

    for label, method in (
        ("SLSQP", lambda x: local_search(objective, x).losses.min()),
        ("L-BFGS-B", by_lbfgsb),
    ):
        started = time.process_time()
        mean = np.mean([method(start) for start in starts])
        print(f"{name}, 8 searches by {label}: {time.process_time() - started:.2f} s, mean loss {mean:.2f}")


def batched_refits(name: str, data: Data, resamples: int = 200) -> None:
    """The bootstrap's refits, and the same by SciPy, one at a time from the estimate."""
    objective, random = pooled(name, data), np.random.default_rng(0)
    found, units = estimate(objective), independent_units(objective.loss.rows)
    count = units.max() + 1
    row_weights = random.multinomial(count, np.full(count, 1 / count), resamples)[:, units]
    weights = np.array([objective.loss.weights(each) for each in row_weights])

    def together() -> np.ndarray:
        starts = random.permutation(found.visited.within(30))[:512]
        near = minimize_together(
            lambda x: objective.weighted_losses(x, weights), starts, random, rounds=6, size=128
        )
        return refit_all(objective, near.points, weights=weights, tolerance=0.02).losses

    def one_by_one() -> list[float]:
        resampled = (Objective(objective.loss, row_weights=each) for each in row_weights)
        return [local_search(each, found.point, least_tolerance=0.02).losses.min() for each in resampled]

    for label, method in (("together", together), ("one by one", one_by_one)):
        started = time.process_time()
        mean = np.mean(method())
        print(
            f"{name}, {resamples} refits {label}: {time.process_time() - started:.2f} s, mean loss {mean:.2f}"
        )


def smoothing(name: str, data: Data, seeds: int = 4) -> None:
    """The emulator's optimum, and that of differential evolution on the simulations themselves."""
    objective = pooled(name, data)
    count = simulations.for_refining(objective.loss, objective.dimensions)

    def unsmoothed(seed: int) -> np.ndarray:
        random = np.random.default_rng(seed)
        return evolve(
            lambda x: objective.losses(x, count // 2, seed), objective.dimensions, random, scattered=32
        ).best

    for label, method in (
        ("smoothed", lambda seed: estimate(objective, seed).point),
        ("not smoothed", unsmoothed),
    ):
        started = time.process_time()
        points = [method(seed) for seed in range(seeds)]
        seconds = (time.process_time() - started) / seeds
        losses = " ".join(f"{terms_of(objective, point, 99).by_row.sum():.1f}" for point in points)
        print(f"{name}, {label}: {seconds:.2f} s a search, losses {losses}")


def whole_command(arguments: list[Path | str]) -> None:
    with tempfile.TemporaryDirectory() as cache:
        for state in ("first run", "warm"):
            before, started = os.times(), time.perf_counter()
            command = [sys.executable, "-m", "daxlab", "fit", *arguments]
            subprocess.run(
                command, env={**os.environ, "NUMBA_CACHE_DIR": cache}, check=True, capture_output=True
            )
            cpu = sum(os.times()[2:4]) - sum(before[2:4])
            print(f"fit {arguments[-1]}, {state}: {time.perf_counter() - started:.1f} s, {cpu:.1f} s of CPU")


def vocabulary(words: int) -> None:
    """The time of further trials, since setting up the matrix happens once."""
    order, values = random_order(words, 30_000, 4), np.tile(ASSOCIATIVE.values({}), (8, 1))

    def train(trials: int) -> float:
        packed = pack([Episode((*order[:trials], Trial((1,), (1, 2), "test", (Question(1),))))])
        return cpu_seconds(lambda: choice_probabilities(ASSOCIATIVE, packed, values), 7)

    short, long = train(10_000), train(30_000)
    print(
        f"{words:,} words, 8 parameter sets: 10,000 trials in {short * 1e3:.0f} ms, "
        f"then {(long - short) / 20_000 * 1e6:.2f} us a trial"
    )


@one_blas_thread()
def main(parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if (real := DATA / "kachergis2017").is_dir():
            data = daxlab.load_data(real / "exp3-responses.csv", real / "orders")
            arguments = [data.source, "--orders", real / "orders"]
        else:
            print("The paper's data is absent, so 45 simulated people stand in for Experiment 3.")
            data, arguments = daxlab.load_data(write_export(Path(scratch), ASSOCIATIVE, {}, 45)), [scratch]
        if "search" in parts:
            local_methods("guess-weigh-watch", data)
            for name in ("associative", "guess-weigh-watch"):
                batched_refits(name, data)
            for name in ("propose-but-verify", "associative-sampling"):
                smoothing(name, data)
        if "speed" in parts:
            evaluations(data)
            for option in ("--hierarchical", "--likelihood=accuracy", "--pooled"):
                whole_command([*arguments, option])
            for words in (30, 100, 1000):
                vocabulary(words)


if __name__ == "__main__":
    main(sys.argv[1:] or ["speed", "search"])
