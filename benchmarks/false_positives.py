"""How often the report's p-values reject a true null: the figures in docs/report.md.

    python -m benchmarks.false_positives [--experiments N] [CASE...]

A cell is the share of experiments in which a table's worst row rejects at .05, then that in which any does.
"""

import argparse
import os
import tempfile
from functools import cache
from pathlib import Path

from daxlab.analysis.reading.data import Data
from tests.report.null_experiments import (
    Null,
    pool_of,
    rejection_rates,
    trial_by_trial_rates,
    with_shared_orders,
)

SIZES = (8, 20, 60)
LIMIT = 0.08
# The study, whether everyone shares its trial orders, and the truth.
CASES = {
    "exp1": ("kachergis2017-exp1", False, Null(excludes_at_chance=True)),
    "exp1-guessers": ("kachergis2017-exp1", False, Null(accuracy=None, excludes_at_chance=True)),
    "exp3": ("kachergis2017-exp3", False, Null()),
    "exp3-guessers": ("kachergis2017-exp3", False, Null(accuracy=None)),
    "exp3-items": ("kachergis2017-exp3", True, Null(item_sd=0.7)),
    "bets": ("frank2014-exp1", False, Null()),
    "bets-items": ("frank2014-exp1", False, Null(item_sd=0.3)),
    "children": ("frank2014-exp4", False, Null()),
    "children-items": ("frank2014-exp2", False, Null(item_sd=0.3)),
}
OF_TRIALS = "trials"


def main(cases: list[str], experiments: int, folder: Path) -> None:
    @cache
    def pool(study: str, shared: bool) -> Data:
        source = with_shared_orders(study, folder) if shared else study
        return pool_of(source, 240, folder / f"{study}-{shared}")

    def rates_of(case: str, size: int) -> dict[str, tuple[float, float]]:
        if case == OF_TRIALS:
            return trial_by_trial_rates(size, experiments, size, folder)
        study, shared, null = CASES[case]
        return rejection_rates(pool(study, shared), size, null, experiments, seed=size)

    worst = 0.0
    print(f"{'':40}", *(f"{size:>7} people" for size in SIZES))
    for case in cases:
        rates = [rates_of(case, size) for size in SIZES]
        for table in dict.fromkeys(key for each in rates for key in each):
            cells = (" ".join(f"{rate:6.1%}" for rate in each.get(table, ())) for each in rates)
            print(f"{case:16}{table:24}", *(f"{cell:>14}" for cell in cells), flush=True)
        worst = max(worst, *(row for each in rates for row, _ in each.values()))
    print(f"The worst p-value rejects in {worst:.1%} of {experiments} experiments.")
    raise SystemExit(worst > LIMIT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join([*CASES, OF_TRIALS]))
    parser.add_argument("--experiments", type=int, default=500)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DAXLAB_HOME"] = scratch
        os.environ.pop("DATABASE_URL", None)
        main(arguments.cases or [*CASES, OF_TRIALS], arguments.experiments, Path(scratch))
