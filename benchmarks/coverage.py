"""How often `fit`'s 95% intervals hold the truth, and how much a simulated learner's move with the seed.

    python -m benchmarks.coverage [--data-sets N] [--people N]... [--pooled] [LEARNER...]

Each data set has Experiment 3's four designs, with the learner's defaults as the truth, and people who differ
from each other and between their blocks. The figures are in docs/fitting.md.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

import daxlab
from daxlab.models import Learner, find_learner
from daxlab.models.differences import ABILITY_SD, BLOCK_SD, REALISTIC
from tests.analysis.exports import write_export

RESAMPLES = 200
SEEDS = 6


def coverage(learner: Learner, people: int, data_sets: int, pooled: bool, folder: Path) -> None:
    truth = {each.name: each.default for each in (*learner.parameters, ABILITY_SD, BLOCK_SD)}
    held: dict[str, Counter[str]] = {"profile": Counter(), "bootstrap": Counter()}
    started = time.process_time()
    for seed in range(data_sets):
        export = write_export(folder, learner, {}, people, differences=REALISTIC, seed=seed)
        (fit,) = daxlab.fit(export, learner, pooled=pooled, profile=True, bootstrap=RESAMPLES)[0].fits
        for name in fit.params:
            for method, ends in (
                ("profile", fit.profiles[name].interval),
                ("bootstrap", fit.intervals[name]),
            ):
                held[method][name] += ends[0] <= truth[name] <= ends[1]
    seconds = (time.process_time() - started) / data_sets
    print(f"{learner.name}, {people} people, of {data_sets} data sets ({seconds:.1f} s of CPU each)")
    for method, counts in held.items():
        print(f"  {method:10}", *(f"{name} {count}" for name, count in counts.items()), sep="  ", flush=True)


def stability(learner: Learner, people: int, pooled: bool, folder: Path) -> None:
    data = daxlab.load_data(write_export(folder, learner, {}, people, differences=REALISTIC))
    fits = [
        daxlab.fit(data, learner, pooled=pooled, profile=True, bootstrap=RESAMPLES, seed=seed)[0].fits[0]
        for seed in range(SEEDS)
    ]
    print(f"{learner.name}, {people} people, over {SEEDS} seeds")
    for name in (each.name for each in learner.parameters):
        methods = {
            "profile": [fit.profiles[name].interval for fit in fits],
            "bootstrap": [fit.intervals.get(name) for fit in fits],
        }
        for method, intervals in methods.items():
            given = np.array([ends for ends in intervals if ends]).reshape(-1, 2)
            ranges = [f"{ends.min():.3g} to {ends.max():.3g}" for ends in given.T if len(ends)]
            print(f"  {method:10}{name:8} withheld {SEEDS - len(given)}; ends", *ranges, sep="  ", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("learners", nargs="*", default=["associative", "incremental", "propose-but-verify"])
    parser.add_argument("--data-sets", type=int, default=100)
    parser.add_argument("--people", type=int, action="append", help="by default 8, 20 and 60")
    parser.add_argument("--pooled", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for chosen in map(find_learner, arguments.learners):
            for size in arguments.people or (8, 20, 60):
                if chosen.rule.simulated:
                    stability(chosen, size, arguments.pooled, Path(scratch))
                else:
                    coverage(chosen, size, arguments.data_sets, arguments.pooled, Path(scratch))
