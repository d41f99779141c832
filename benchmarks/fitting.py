"""The speed of learners and fits, against plain NumPy in the same run: `python -m benchmarks.fitting`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from daxlab.analysis.old_fitting import likelihoods
from daxlab.analysis.old_fitting.comparing import fit_models
from daxlab.analysis.old_fitting.estimate import estimate
from daxlab.analysis.old_fitting.fit_result import FitOptions
from daxlab.analysis.reading.data import Data, load_data
from daxlab.models import find_learner
from daxlab.models.schedule import Lesson, Question, pack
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


def evaluations(data: Data) -> None:
    values = ASSOCIATIVE.values({})
    plain = cpu_seconds(lambda: [reference.associative(order, *values) for order in data.orders], 30)
    print(f"associative in plain NumPy: {plain * 1e3:.1f} ms")
    objective = likelihoods.of_responses(ASSOCIATIVE, data.responses, data.orders, "accuracy", "none")
    count = estimate(objective, 0, lambda _: None).evaluations
    ours = cpu_seconds(lambda: estimate(objective, 0, lambda _: None), 3) / count
    print(f"associative inside a fit: {ours * 1e6:.1f} us, {plain / ours:,.0f} times as fast")
    guesser = find_learner("propose-but-verify")
    losses = likelihoods.of_responses(guesser, data.responses, data.orders, "accuracy", "none").losses(500, 0)
    ours = cpu_seconds(lambda: losses(np.array([[0.15, 0.9]])), 30)
    print(f"propose-but-verify, 500 people: {ours * 1e3:.2f} ms, {ours / plain:.2f} of plain associative")


def whole_command(arguments: list[Path | str]) -> None:
    with tempfile.TemporaryDirectory() as cache:
        for state in ("first run", "warm"):
            before, started = os.times(), time.perf_counter()
            command = [sys.executable, "-m", "daxlab", "fit", *arguments]
            subprocess.run(
                command, env={**os.environ, "NUMBA_CACHE_DIR": cache}, check=True, capture_output=True
            )
            cpu = sum(os.times()[2:4]) - sum(before[2:4])
            print(f"daxlab fit, {state}: {time.perf_counter() - started:.1f} s, {cpu:.1f} s of CPU")


def own_orders(folder: Path, participants: int) -> None:
    write_export(folder, ASSOCIATIVE, {}, participants, own_orders=True)
    loading = cpu_seconds(lambda: load_data(folder))
    data, before, started = load_data(folder), time.process_time(), time.perf_counter()
    (fit,) = fit_models(data, ["associative"], FitOptions(hierarchical=False))[0].fits
    cpu, wall = time.process_time() - before, time.perf_counter() - started
    print(
        f"{participants:,} participants with their own orders: load {loading:.1f} s, fit {wall:.1f} s, "
        f"{cpu:.1f} s of CPU, {cpu / fit.evaluations / participants * 1e6:.1f} us an evaluation each"
    )


def vocabulary(words: int) -> None:
    """The time of further trials, since setting up the matrix happens once."""
    order, values = random_order(words, 30_000, 4), np.tile(ASSOCIATIVE.values({}), (8, 1))

    def train(trials: int) -> float:
        schedule = pack([Lesson(order, [Question(trials, 1, (1, 2), (1,))])])
        return cpu_seconds(lambda: ASSOCIATIVE.rule.probabilities(schedule, values, 1, 0), 7)

    short, long = train(10_000), train(30_000)
    print(
        f"{words:,} words, 8 parameter sets: 10,000 trials in {short * 1e3:.0f} ms, "
        f"then {(long - short) / 20_000 * 1e6:.2f} us a trial"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if (real := DATA / "kachergis2017").is_dir():
            data = load_data(real / "exp3-responses.csv", real / "orders")
            arguments = [data.source, "--orders", real / "orders"]
        else:
            print("The paper's data is absent, so 45 simulated people stand in for Experiment 3.")
            data, arguments = load_data(write_export(Path(scratch), ASSOCIATIVE, {}, 45)), [scratch]
        evaluations(data)
        whole_command(arguments)
        for words in (30, 100, 1000):
            vocabulary(words)
        for participants in (100, 1000):
            own_orders(Path(scratch), participants)


if __name__ == "__main__":
    main()
