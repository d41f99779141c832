"""The figures of docs/predictor.md: `python -m benchmarks.default_predictor [PART]...`, given the data."""

import sys
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
from scipy.optimize import minimize

from daxlab.analysis.fitting import FitOptions, Sample, fit_learner, likelihoods, score_learner
from daxlab.analysis.reading.loading import load_data
from daxlab.models import find_learner
from tests.reference_data import DATA

LEARNER = find_learner("attend-and-choose")
TABLES = ("yurovsky2015", "kachergis-yu", "benitez2020", "kachergis2017")


@cache
def choices() -> Sample:
    return Sample.from_data(load_data([DATA / "trials" / f"{table}.csv" for table in TABLES]))


def in_table(table: str) -> pl.Expr:
    return pl.col("source").str.contains(table, literal=True)


def print_row(label: str, by_table: list[float]) -> None:
    print(f"| {label} | {' | '.join(f'{each:,.0f}' for each in (*by_table, sum(by_table)))} |", flush=True)


def scores() -> None:
    def score(rows: pl.Expr, params: dict[str, float]) -> float:
        return score_learner(LEARNER, choices().where(rows), params).log_likelihood

    def fitted_without(rows: pl.Expr) -> dict[str, float]:
        return fit_learner(LEARNER, choices().where(~rows)).params

    print_row("At the defaults", [score(in_table(table), {}) for table in TABLES])
    folds = [pl.col("fold") == fold for fold in choices().rows["fold"].unique()]
    fits = [(fold, fitted_without(fold)) for fold in folds]
    held_out = [sum(score(fold & in_table(table), params) for fold, params in fits) for table in TABLES]
    print_row("Cross-validated", held_out)
    print_row("Each table left out", [score(rows, fitted_without(rows)) for rows in map(in_table, TABLES)])


def mechanisms() -> None:
    """What is lost in sample when one is switched off and the rest are fitted again."""
    whole = fit_learner(LEARNER, choices())
    print(f"all: {whole.log_likelihood:.1f}")
    for name, value in whole.params.items():
        held = FitOptions(fixed={name: 1.0 if name == "child" else 0.0})
        without = fit_learner(LEARNER, choices(), held, start=whole.params)
        print(f"{name} {value:.3f}: {whole.log_likelihood - without.log_likelihood:.0f}", flush=True)


def defaults() -> None:
    """The joint maximum of the likelihoods of the choices and of the 44 conditions' item means."""
    means = load_data(DATA / "benchmark" / "items.csv", orders=DATA / "benchmark" / "orders")
    of_items = replace(likelihoods.of_items(LEARNER, Sample(means.episodes, means.items), {}), fixed={})
    of_choices = likelihoods.of_responses(LEARNER, choices(), FitOptions(), "blocks")

    def derivatives(point: np.ndarray) -> list[np.ndarray]:
        both = zip(of_choices.derivatives(point[None]), of_items.derivatives(point[None]), strict=True)
        return [(first + second)[0] for first, second in both]

    start = of_choices.point_of({})
    scale = np.sqrt(np.diag(derivatives(start)[2]))

    def loss_and_gradient(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient, _ = derivatives(scaled / scale)
        return float(loss), gradient / scale

    bounds = [(0, each) for each in scale]
    found = minimize(loss_and_gradient, start * scale, jac=True, method="SLSQP", bounds=bounds, tol=0.01)
    for label, point in (("now", start), ("best", found.x / scale)):
        error = of_items.terms_at(point[None]).sum()
        print(f"{label}: ln L {-of_choices.losses(point[None])[0]:.1f}, item error {error:.2f}")
    print({name: round(value, 3) for name, value in of_choices.params_at(found.x / scale).items()})


if __name__ == "__main__":
    parts = {each.__name__: each for each in (scores, mechanisms, defaults)}
    for part in sys.argv[1:] or parts:
        parts[part]()
