"""Every learner on the choice benchmark, as the table in docs/fitting.md.

    python -m benchmarks.choices [--keep FOLDER] [LEARNER...]

It does what `daxlab fit TABLES --model LEARNER --cv` does. Each fold's search starts from the whole fit.
With --keep, each learner's result is saved there, and one that is there already is not fitted again.
"""

import argparse
import json
import sys
import time
from pathlib import Path

import polars as pl

import daxlab
from daxlab.analysis.fitting import FitOptions, Sample, likelihoods
from daxlab.analysis.fitting.cross_validation import held_out_terms
from daxlab.analysis.fitting.estimate import estimate
from daxlab.analysis.fitting.objective import unwatched
from daxlab.analysis.fitting.scoring import terms_of
from daxlab.analysis.fitting.search import one_blas_thread
from daxlab.analysis.fitting.standard_errors import precision_of
from daxlab.analysis.fitting.units import folds, independent_units, summed_by
from daxlab.models import find_learner, learner_names
from tests.reference_data import DATA

TABLES = ("yurovsky2015", "kachergis-yu", "benitez2020", "kachergis2017")


@one_blas_thread()
def measure(name: str, sample: Sample) -> dict:
    objective = likelihoods.of_responses(find_learner(name), sample, FitOptions(), "blocks")
    rows = objective.loss.rows
    objective.losses(objective.point_of({})[None])  # Compiles.
    started = time.process_time()
    found = estimate(objective)
    terms = terms_of(objective, found.point, seed=0)
    precision = precision_of(objective, found, independent_units(rows), 0, terms.error)
    seconds = time.process_time() - started
    fold_of_row = folds(rows, "participant", seed=0)
    held_out = held_out_terms(
        objective, fold_of_row, warm_start=found, seed=0, count=None, on_progress=unwatched
    )
    return {
        "learner": name,
        "params": objective.params_at(found.point),
        "standard_errors": precision.standard_errors,
        "simulation_error": terms.error,
        "seconds": seconds,
        "in_sample": summed_by(rows["source"], -terms.by_row),
        "held_out": summed_by(rows["source"], -held_out),
        "held_out_by_participant": summed_by(rows["participant"], -held_out),
    }


def print_table(results: list[dict], sample: Sample) -> None:
    results = sorted(results, key=lambda result: -sum(result["held_out"].values()))
    best = results[0]["held_out_by_participant"]
    titles = ["Learner", "Parameters", "In sample", "Cross-validated", "Behind, with its SE"]
    print("|", " | ".join([*titles, *(f"`{table}`" for table in TABLES), "CPU seconds"]), "|")
    print("|---" + "|--:" * (len(titles) + len(TABLES)) + "|")
    for result in results:
        behind = pl.Series([own - result["held_out_by_participant"][who] for who, own in best.items()])
        error = f" ± {result['simulation_error']:.0f}" if result["simulation_error"] else ""
        cells = [
            f"`{result['learner']}`",
            str(len(result["params"])),
            f"{sum(result['in_sample'].values()):,.0f}{error}",
            f"{sum(result['held_out'].values()):,.0f}",
            f"{behind.sum():,.0f} ± {behind.std() * len(behind) ** 0.5:.0f}" if behind.sum() else "",
            *(f"{result['held_out'][table]:,.0f}" for table in TABLES),
            f"{result['seconds']:.0f}",
        ]
        print("|", " | ".join(cells), "|")
    rows = sample.scorable.rows
    chance = summed_by(rows["source"], -rows["choices"].list.len().log().to_numpy())
    total = f"{sum(chance.values()):,.0f}"
    print(f"| chance | 0 | {total} | {total} | |", *(f"{chance[table]:,.0f} |" for table in TABLES), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("learners", nargs="*", default=learner_names())
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    sample = Sample.from_data(daxlab.load_data([DATA / "trials" / f"{table}.csv" for table in TABLES]))
    results = []
    for name in arguments.learners:
        kept = arguments.keep and arguments.keep / f"{name}.json"
        if kept and kept.exists():
            results.append(json.loads(kept.read_text()))
            continue
        started = time.process_time()
        results.append(measure(name, sample))
        print(f"{name}: {time.process_time() - started:.0f} s of CPU with its folds", file=sys.stderr)
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps(results[-1]))
    print_table(results, sample)


if __name__ == "__main__":
    main()
