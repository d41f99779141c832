"""What each mechanism of guess-weigh-watch buys, and where it fails.

python -m benchmarks.item_predictor
"""

from collections.abc import Mapping

import polars as pl

import daxlab
from daxlab.analysis.fitting import Sample, likelihoods
from daxlab.analysis.fitting.estimate import estimate
from daxlab.analysis.fitting.scoring import terms_of
from daxlab.models import find_learner
from daxlab.models.learner import Floats
from tests.reference_data import DATA

LEARNER = find_learner("guess-weigh-watch")
FAMILIES = {
    "staged pairs": "^filt",
    "noisy scenes": "^asym-20",
    "other unequal scenes": "^asym-(2[12]|3)",
    "frequency and diversity": "^[^fa]|^freq",
}


def squared_errors(trained: Sample, tested: Sample, fixed: Mapping[str, float]) -> Floats:
    """Of each tested item, under the fit to the trained ones."""
    point = estimate(likelihoods.of_items(LEARNER, trained, fixed)).point
    return terms_of(likelihoods.of_items(LEARNER, tested, fixed), point, seed=0).by_row


def ablations(items: Sample) -> None:
    """Holds one parameter at its lower bound, and refits the rest."""
    in_folds = [pl.col("fold") == fold for fold in items.rows["fold"].unique().sort()]
    splits = [(items, items), *((items.where(~fold), items.where(fold)) for fold in in_folds)]
    print("| Without | In sample | Cross-validated | By fold |\n|---|---|---|---|")
    for fixed in [{}, *({each.name: each.low} for each in LEARNER.parameters)]:
        fitted, *folds = (squared_errors(trained, tested, fixed).sum() for trained, tested in splits)
        name = next(iter(fixed), "nothing")
        print(f"| {name} | {fitted:.2f} | {sum(folds):.2f} | {' '.join(f'{x:.2f}' for x in folds)} |")


def families(items: Sample) -> None:
    for name, pattern in FAMILIES.items():
        member = pl.col("condition").str.contains(pattern)
        errors = squared_errors(items.where(~member), items.where(member), {})
        print(f"{name} left out: {errors.sum():.2f} over {len(errors)} items")


def worst_conditions(items: Sample) -> None:
    errors = items.rows.with_columns(error=squared_errors(items, items, {}))
    worst = errors.group_by("condition").agg(pl.col("error").sum()).top_k(6, by="error")
    print("largest errors:", *(f"{name} {error:.2f}" for name, error in worst.rows()))


def experiments() -> None:
    folder = DATA / "kachergis2017"
    for number in (1, 2, 3):
        data = daxlab.load_data(folder / f"exp{number}-responses.csv", folder / "orders")
        for likelihood in ("accuracy", "choice"):
            unfitted = daxlab.score(data, LEARNER, likelihood=likelihood, pooled=True).log_likelihood
            refitted, other = (
                daxlab.fit(data, learner, likelihood=likelihood, pooled=True)[0].fits[0].log_likelihood
                for learner in (LEARNER, "associative")
            )
            print(
                f"Experiment {number}, {likelihood}: ln L {unfitted:.1f} at the defaults, "
                f"{refitted:.1f} refitted; associative refitted {other:.1f}"
            )


if __name__ == "__main__":
    loaded = daxlab.load_data(DATA / "benchmark" / "items.csv", DATA / "benchmark" / "orders")
    benchmark = Sample(loaded.episodes, loaded.items)
    ablations(benchmark)
    families(benchmark)
    worst_conditions(benchmark)
    experiments()
