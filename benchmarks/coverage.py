"""How often `fit`'s 95% intervals hold the truth, and how much a simulated learner's move with the seed.

    python -m benchmarks.coverage [--data-sets N] [--people N]... [--pooled | --choice] [LEARNER...]

Each data set has Experiment 3's four designs, with the learner's defaults as the truth, and people who differ
from each other and between their blocks. With --choice they differ in their choice exponent, and the default
likelihood is fitted; otherwise they differ in accuracy, and that is fitted.
The figures are in docs/fitting.md.
"""

import argparse
import tempfile
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

import numpy as np

import daxlab
from daxlab.analysis.fitting import FitOptions, Sample, fit_learner
from daxlab.episodes import Episode, Question, Trial
from daxlab.models import Learner, find_learner
from daxlab.models.differences import ABILITY_SD, BLOCK_SD, REALISTIC
from daxlab.orders import generate_order
from tests.analysis.exports import RARE_AND_FREQUENT, write_export
from tests.analysis.participants import simulated

RESAMPLES = 200
SEEDS = 6
PAIRS = tuple(range(1, 19))
TEST = tuple(Trial((word,), PAIRS, "test", (Question(word),)) for word in PAIRS)
EPISODES = [Episode(generate_order(design, seed) + TEST) for seed, design in enumerate(RARE_AND_FREQUENT)]
RESPONDING = {"lapse": 0.1, "exponent_sd": 0.6, "exponent_block_sd": 0.4}


def coverage(learner: Learner, people: int, data_sets: int, pooled: bool, folder: Path) -> None:
    truth = {each.name: each.default for each in (*learner.parameters, ABILITY_SD, BLOCK_SD)}
    held: dict[str, Counter[str]] = {"profile": Counter(), "bootstrap": Counter()}
    started = time.process_time()
    for seed in range(data_sets):
        export = write_export(folder, learner, {}, people, differences=REALISTIC, seed=seed)
        (fit,) = daxlab.fit(
            export, learner, likelihood="accuracy", pooled=pooled, profile=True, bootstrap=RESAMPLES
        )[0].fits
        for name in fit.profiles:
            for method, ends in (
                ("profile", fit.profiles[name].interval),
                ("bootstrap", fit.intervals[name]),
            ):
                held[method][name] += ends[0] <= truth[name] <= ends[1]
    seconds = (time.process_time() - started) / data_sets
    print(f"{learner.name}, {people} people, of {data_sets} data sets ({seconds:.1f} s of CPU each)")
    for method, counts in held.items():
        print(f"  {method:10}", *(f"{name} {count}" for name, count in counts.items()), sep="  ", flush=True)


def coverage_of_choices(learner: Learner, people: int, data_sets: int, resamples: int) -> None:
    truth = {each.name: each.default for each in learner.parameters} | RESPONDING
    held: dict[str, Counter[str]] = {"SE": Counter(), "profile": Counter(), "bootstrap": Counter()}
    given: dict[str, Counter[str]] = {method: Counter() for method in held}
    estimates, started = [], time.process_time()
    for seed in range(data_sets):
        designs = cycle(EPISODES)
        sample = Sample.of(
            simulated(learner, truth, people, 4, seed, design=lambda _, each=designs: next(each))
        )
        fit = fit_learner(learner, sample, FitOptions(profile=resamples > 0, bootstrap=resamples))
        estimates.append(list(fit.params.values()))
        for name, value in fit.params.items():
            error = fit.standard_errors.get(name)
            for method, ends in (
                ("SE", error and (value - 1.96 * error, value + 1.96 * error)),
                ("profile", fit.profiles and fit.profiles[name].interval),
                ("bootstrap", fit.intervals and fit.intervals.get(name)),
            ):
                if ends:
                    given[method][name] += 1
                    held[method][name] += ends[0] <= truth[name] <= ends[1]
    seconds = (time.process_time() - started) / data_sets
    print(f"{learner.name}, {people} people, of {data_sets} data sets ({seconds:.1f} s of CPU each)")
    medians = zip(truth.items(), np.median(estimates, axis=0), strict=True)
    print(
        "  median    ", *(f"{name} {median:.3g} for {true:.3g}" for (name, true), median in medians), sep="  "
    )
    for method, counts in given.items():
        cells = (f"{name} {held[method][name]}/{count}" for name, count in counts.items())
        print(f"  {method:10}", *cells, sep="  ", flush=True)


def stability(learner: Learner, people: int, pooled: bool, folder: Path) -> None:
    data = daxlab.load_data(write_export(folder, learner, {}, people, differences=REALISTIC))
    fits = [
        daxlab.fit(
            data, learner, likelihood="accuracy", pooled=pooled, profile=True, bootstrap=RESAMPLES, seed=seed
        )[0].fits[0]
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
    parser.add_argument("--choice", action="store_true")
    parser.add_argument(
        "--resamples", type=int, default=RESAMPLES, help="with --choice; 0 gives only the SEs"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for chosen in map(find_learner, arguments.learners):
            for size in arguments.people or (8, 20, 60):
                if arguments.choice:
                    coverage_of_choices(chosen, size, arguments.data_sets, arguments.resamples)
                elif chosen.rule.simulated:
                    stability(chosen, size, arguments.pooled, Path(scratch))
                else:
                    coverage(chosen, size, arguments.data_sets, arguments.pooled, Path(scratch))
