"""What each mechanism of guess-weigh-watch buys, and where it fails: `python -m benchmarks.predictor`."""

import numpy as np
import polars as pl

from daxlab.analysis.old_fitting import likelihoods
from daxlab.analysis.old_fitting.descent import descend
from daxlab.analysis.old_fitting.estimate import estimate, score
from daxlab.analysis.old_fitting.objective import Objective
from daxlab.analysis.old_fitting.search import Visited, scatter
from daxlab.analysis.reading.data import Data, load_data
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


def objective_of(data: Data, rows: pl.Expr) -> Objective:
    return likelihoods.of_items(LEARNER, data.tables["items"].filter(rows), data.orders)


def best_point(objective: Objective) -> Floats:
    return estimate(objective, 0, lambda _: None).point


def without(objective: Objective, point: Floats, axis: int) -> Floats:
    """Holds one parameter at its lower bound and refits the rest, from the optimum and from elsewhere."""
    others = scatter(np.random.default_rng(0), 1, 256, len(point))[0]
    others[:, axis] = 0
    starts = np.vstack([point, Visited(others, objective.losses(1, 0)(others)).lowest(11)])
    starts[0, axis] = 0
    return descend(objective, starts, lambda _: None, fixed_axis=axis, race=True)[1].best


def ablations(data: Data) -> None:
    everything = objective_of(data, pl.col("fold").is_not_null())
    splits = [(everything, everything)] + [
        (objective_of(data, pl.col("fold") != fold), objective_of(data, pl.col("fold") == fold))
        for fold in sorted(set(data.tables["items"]["fold"]))
    ]
    points = [best_point(trained) for trained, _ in splits]
    print("| Without | In sample | Cross-validated | By fold |\n|---|---|---|---|")
    for axis, name in [(None, "nothing"), *enumerate(each.name for each in LEARNER.parameters)]:
        fitted, *folds = (
            score(tested, point if axis is None else without(trained, point, axis), 0).total
            for (trained, tested), point in zip(splits, points, strict=True)
        )
        print(f"| {name} | {fitted:.2f} | {sum(folds):.2f} | {' '.join(f'{x:.2f}' for x in folds)} |")


def families(data: Data) -> None:
    for name, pattern in FAMILIES.items():
        member = pl.col("condition").str.contains(pattern)
        tested = objective_of(data, member)
        error = score(tested, best_point(objective_of(data, ~member)), 0).total
        print(f"{name} left out: {error:.2f} over {tested.rows.height} items")


def worst_conditions(data: Data) -> None:
    items = objective_of(data, pl.col("fold").is_not_null())
    squares = items.terms(items.predict(LEARNER.values({})[None], 1, 0), np.empty(0))[0]
    by_condition = items.rows.with_columns(error=squares).group_by("condition").agg(pl.col("error").sum())
    print(
        "largest errors:",
        *(f"{name} {error:.2f}" for name, error in by_condition.top_k(6, by="error").rows()),
    )


def experiments() -> None:
    folder = DATA / "kachergis2017"
    for number in (1, 2, 3):
        data = load_data(folder / f"exp{number}-responses.csv", folder / "orders")
        for likelihood in ("accuracy", "choice"):
            ours, rival = (
                likelihoods.of_responses(learner, data.tables["responses"], data.orders, likelihood, "none")
                for learner in (LEARNER, find_learner("associative"))
            )
            values = LEARNER.values({})[None]
            unfitted = ours.terms(ours.predict(values, 1, 0), values)[0] @ ours.tally()
            refitted, other = (score(each, best_point(each), 0).total for each in (ours, rival))
            print(
                f"Experiment {number}, {likelihood}: ln L {-unfitted:.1f} at the defaults, "
                f"{-refitted:.1f} refitted; associative refitted {-other:.1f}"
            )


if __name__ == "__main__":
    benchmark = load_data(DATA / "benchmark" / "items.csv", DATA / "benchmark" / "orders")
    ablations(benchmark)
    families(benchmark)
    worst_conditions(benchmark)
    experiments()
