"""The figures in docs/planning.md.

    python benchmarks/planning.py null simulation orders speed
    python benchmarks/planning.py differences resampling --data FOLDER

FOLDER has the public data of Kachergis, Yu & Shiffrin (2017): exp1-responses.csv to exp3-responses.csv,
and orders/.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from scipy import optimize, special, stats

import daxlab
from daxlab.analysis.fitting import fit_samples
from daxlab.analysis.reporting.statistics.t_tests import planned_test
from daxlab.models import find_learner
from daxlab.orders import check_order
from daxlab.planning.candidates import candidate_models
from daxlab.planning.conditions import generated_stages
from daxlab.planning.enrolment import simulate_enrolment
from daxlab.planning.recovery import simulate_sample
from daxlab.simulation import Differences, ModelParticipant
from daxlab.studies import bundled_studies
from daxlab.studies.scoring import run_trials

RIVALS = ("associative", "incremental")
SIZES = (10, 15, 20, 30, 60)
LARGE = """
title = "Large"
consent = "None."
between.dose = ["low", "high"]

[analysis]
compare = { levels = { dose = "high" }, round = 2 }
against = { levels = { dose = "low" }, round = 2 }

[[block]]
kind = "word-learning"
rounds = 3
test = { choices = 4, foils = "companions" }
conditions.few = { pairs = 60, frequency = 6, pairs_per_trial = 4, levels = { dose = "low" } }
conditions.many = { pairs = 60, frequency = 7, pairs_per_trial = 4, levels = { dose = "high" } }
"""


def differences(data: Path) -> None:
    """Maximum likelihood, given the observed mean of each three pairs in each condition."""
    rows = pl.concat(
        pl.read_csv(data / f"exp{n}-responses.csv").select("participant", "condition", "word", "correct", n=n)
        for n in (1, 2, 3)
    ).with_columns(
        pl.format("{} {}", "n", "participant").alias("participant"), three=(pl.col("word") - 1) // 3
    )
    cells = (
        rows.with_columns(mean=pl.col("correct").mean().over("condition", "three"))
        .group_by("participant", "condition", "three")
        .agg(pl.col("correct").sum(), pl.len(), pl.col("mean").first())
        .sort("participant", "condition")
    )
    blocks = np.flatnonzero(
        cells.select(pl.struct("participant", "condition").is_first_distinct()).to_series()
    )
    people = np.flatnonzero(cells["participant"][blocks].is_first_distinct())
    right, asked, mean = (cells[name].to_numpy()[:, None, None] for name in ("correct", "len", "mean"))
    nodes = np.linspace(-4.5, 4.5, 31)
    weights = special.log_softmax(-(nodes**2) / 2)

    def loss(sds: np.ndarray) -> float:
        own = Differences(*abs(sds)).personal(
            mean, np.array(1 / 18), sds[0] * nodes[:, None] + sds[1] * nodes
        )
        terms = right * np.log(own) + (asked - right) * np.log1p(-own)
        by_block = special.logsumexp(np.add.reduceat(terms, blocks) + weights, axis=2)
        return float(-special.logsumexp(np.add.reduceat(by_block, people) + weights, axis=1).sum())

    best = optimize.minimize(loss, [1.3, 0.8], method="Nelder-Mead", options={"xatol": 0.01, "fatol": 0.02})
    print(f"{len(people)} people, {len(blocks)} blocks: person SD {best.x[0]:.2f}, block SD {best.x[1]:.2f}")


def null(_: Path) -> None:
    for study in bundled_studies():
        found = daxlab.power(study, effect=0, participants=(20, 60, 200), experiments=10_000)
        print(study, *(f"{each.participants}: {each.power:.1%}" for each in found.samples), sep="  ")


def resampling(data: Path) -> None:
    rare = pl.read_csv(data / "exp3-responses.csv").filter(pl.col("word") <= 6)
    means = rare.pivot("condition", index="participant", values="correct", aggregate_function="mean")
    gains = (means["high-cd"] - means["low-cd"]).drop_nulls().to_numpy()
    random = np.random.default_rng(0)

    def rejections(people: np.ndarray, size: int, experiments: int) -> float:
        return float(
            np.mean(stats.ttest_1samp(random.choice(people, (experiments, size)), 0, axis=1).pvalue < 0.05)
        )

    shares = (f"{rejections(gains, size, 20_000):.0%}" for size in SIZES)
    print(f"{len(gains)} real people: difference {gains.mean():.3f}, SD {gains.std(ddof=1):.3f}", *shares)
    others = [rejections(random.choice(gains, len(gains)), 20, 1000) for _ in range(400)]
    print("  at 20, 95% of bootstrap samples of those people give", np.quantile(others, [0.025, 0.975]))
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(data / "orders", Path(folder, "orders"))
        original = Path(folder, "original.toml")
        original.write_text(
            'title = "Original orders"\nconsent = "None."\n[[block]]\nkind = "word-learning"\n'
            + "".join(
                f'conditions.{name}.order_file = "orders/{name}.txt"\n' for name in ("high-cd", "low-cd")
            )
            + '[analysis]\ncompare = { condition = "high-cd", frequency = 3 }\n'
            'against = { condition = "low-cd", frequency = 3 }\n'
        )
        for study, model, effect in (
            ("kachergis2017-exp3", None, None),
            ("kachergis2017-exp3", "guess-weigh-watch", None),
            (original, None, None),
            (original, None, gains.mean()),
        ):
            found = daxlab.power(study, model=model, effect=effect, participants=SIZES)
            shares = (f"{each.power:.0%}" for each in found.samples)
            print(found.study, found.model, np.round(found.means, 3), f"{found.effect:.3f}", *shares)


def simulation(_: Path) -> None:
    """Against whole experiments, in which every participant gets a new plan and plays it."""
    for name, size, experiments in (("kachergis2017-exp1", 12, 100), ("kachergis-yu2017", 16, 60)):
        study = daxlab.load_study(name)
        analysis, enrolment = study.analysis, simulate_enrolment(study, seed=1)
        assert analysis
        sides = []
        for participant in ModelParticipant.many(size * experiments, 1, find_learner("default"), {}):
            enrolled = next(enrolment)
            blocks = [(plan, plan.rows_by_table(plan.simulate(participant))) for plan in enrolled.plans]
            trials = [each for each in run_trials(study, enrolled.cell, blocks) if each.score is not None]
            sides.append(
                [
                    np.mean([each.score for each in trials if side.matches(each.columns)])
                    for side in (analysis.compare, analysis.against)
                    if side
                ]
            )
        first, second = np.array(sides).T.reshape(2, experiments, size)
        share = np.mean(planned_test(analysis, first, second).p < analysis.alpha)
        found = daxlab.power(name, participants=size)
        print(
            f"{name}, {size} participants: {experiments} whole experiments give "
            f"{np.mean(first - second):.3f} and {share:.0%}; "
            f"power gives {found.effect:.3f} and {found.samples[0].power:.0%}"
        )


def orders(_: Path) -> None:
    """Checks each number of participants by refitting both learners to new experiments of that size."""
    stages = generated_stages(daxlab.load_study("kachergis2017-exp3"))
    found = {each.condition: each for each in daxlab.optimize("kachergis2017-exp3", *RIVALS).conditions}
    for name, each in found.items():
        print(
            name, "faults:", check_order(each.order, stages[name].design), each.value, "against", each.random
        )
    searched, best, runs = stages["high-cd"], found["high-cd"], 30
    candidates, random = candidate_models(RIVALS, {}), np.random.default_rng(0)
    for kind, size in (("optimized", best.value), ("random", best.usual)):
        tried = [best.order if kind == "optimized" else searched.random_order(seed) for seed in range(runs)]
        for place, true in enumerate(candidates):
            samples = [
                simulate_sample(
                    true.predictor(true.centre), [searched.enrol(order, seed)], int(size or 0), random
                )
                for seed, order in enumerate(tried)
            ]
            bics = [[fit.bic for fit in fit_samples(each.learner, samples)] for each in candidates]
            wins = np.sum(np.argmin(bics, axis=0) == place)
            print(f"high-cd, {kind}, {size} participants: the true {true.learner.name} wins {wins} of {runs}")


def speed(_: Path) -> None:
    """On the largest bundled study, and on a larger design."""
    rivals = [word for name in RIVALS for word in ("--model", name)]
    with tempfile.TemporaryDirectory() as folder:
        (large := Path(folder, "large.toml")).write_text(LARGE)
        for study in ("kachergis2017-exp3", str(large)):
            for words in (["power"], ["recover"], ["optimize"], ["optimize", *rivals]):
                before, started = os.times(), time.perf_counter()
                subprocess.run([sys.executable, "-m", "daxlab", *words, study], check=True)
                cpu, wall = sum(os.times()[2:4]) - sum(before[2:4]), time.perf_counter() - started
                print(Path(study).stem, *words, f"{cpu:.0f} s of CPU, {wall:.0f} s by the clock", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (differences, null, simulation, resampling, orders, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--data", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    if not arguments.data and {"differences", "resampling"} & set(arguments.parts):
        parser.error("differences and resampling need --data.")
    for name in arguments.parts:
        parts[name](arguments.data)
