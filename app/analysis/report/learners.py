"""The learners, fitted to the responses: how well they do, and how they come to learn."""

from collections.abc import Iterator, Sequence

import polars as pl

from ...models import find_learner
from ..data import Data
from ..fit_result import Fit, FitOptions
from ..fitting import fit_models
from ..statistics.pairs import STATISTICS
from ..statistics.predictions import some_participants, split_half, with_predictions
from ..statistics.scores import Row, correlation
from .accuracy import last_round, with_subsets
from .evidence import Evidence, scored_words
from .learner_figures import against_people, by_frequency, courses
from .parts import Notice, Part, Table

MOST_ORDERS = 60
"""A quick report fits a sample of the participants who between them saw about so many different orders."""
_ORDERS_IN_A_COURSE = 3


def fit_row(table: str, fit: Fit) -> Row:
    parameters = ", ".join(f"{name} {value:.3g}" for name, value in fit.params.items())
    return {
        "table": table,
        "model": fit.model,
        "parameters": parameters or "none",
        "params": fit.params,
        "n": fit.n,
        "log_likelihood": fit.log_likelihood,
        "bic": fit.bic,
    }


def fits_table(caption: str, rows: Sequence[Row]) -> Table:
    headings = {"held_out_ln_l": "Held-out ln L", "sse": "Squared error"}
    return Table("fits", caption, rows, headings=headings, hidden=["table", "params"])


def learners(evidence: Evidence) -> Iterator[Part]:
    data, seed, rows = evidence.data, evidence.seed, evidence.trials.get("accuracy")
    if rows is None and data.items is not None:
        rows = scored_words(data.items.with_columns(round=1), "accuracy", data)
    if rows is None:
        return
    if evidence.fits == "none":
        yield from _correlations(_item_means(rows), [])
        return
    table = "responses" if "accuracy" in evidence.trials else "items"
    people = rows["participant"].n_unique() if table == "responses" else 0
    orders = rows["order"].n_unique()
    # People who share their orders cost no more to fit than one of them.
    if sampled := evidence.fits == "quick" and people > 2 and orders > MOST_ORDERS:
        everyone, people = people, max(2, people * MOST_ORDERS // orders)
        rows = rows.filter(some_participants(rows, people, seed))
        yield Notice(
            f"To be quick, the learners meet only a random {people:,} of the {everyone:,} participants, "
            "each on their own trial orders. --fits full uses them all, and adds cross-validation."
        )
    only = Data(data.source, data.orders, *((rows, None) if table == "responses" else (None, rows)))
    fits = fit_models(only, options=FitOptions(seed=seed), progress=evidence.progress)[0].fits
    results = [fit_row(table, fit) | {"sse": fit.sse} for fit in fits]
    # Halves of a small sample would rank the learners by luck.
    halved = people > 1 and not sampled
    for done, result in enumerate(results if halved else []):
        learner = find_learner(fits[done].model)
        evidence.progress(f"Cross-validating {learner.name}", done, len(fits))
        result["held_out_ln_l"] = split_half(learner, rows, data.orders, seed)
    held_out = " The held-out score is of each half of the participants under the other half's fit."
    yield fits_table("Fits to accuracy, with the lowest BIC first." + held_out * halved, results)
    yield from (warning for fit in fits for warning in fit.warnings)
    # In the order of their names, so that each keeps its colour from one report to the next.
    fits = sorted(fits, key=lambda fit: fit.model)
    fitted = [(find_learner(fit.model), fit.params) for fit in fits]
    names, final = [fit.model for fit in fits], last_round(with_subsets(rows))
    predicted = with_predictions(final, data.orders, fitted, seed)
    yield by_frequency(predicted, names)
    yield courses(with_predictions(_after_every_trial(final), data.orders, fitted, seed), names)
    items = _item_means(predicted)
    yield against_people(items, names)
    yield from _correlations(items, names)


def _after_every_trial(rows: pl.DataFrame) -> pl.DataFrame:
    """A few orders' test trials, as if the test had come at up to 40 points in training."""
    few = rows.filter(pl.col("order").rank("dense").over("condition") <= _ORDERS_IN_A_COURSE)
    questions = few.unique(["condition", "order", "word"], keep="first", maintain_order=True)
    length = pl.col("trials_seen").min().over("condition")
    stops = pl.int_ranges(length, -1, -(length // 40 + 1))
    return questions.select("condition", "order", "word", "choices", "frequency", trials_seen=stops).explode(
        "trials_seen"
    )


def _item_means(rows: pl.DataFrame) -> pl.DataFrame:
    measures = pl.col("score", *STATISTICS, r"^model \d+$")
    return last_round(rows).group_by("condition", "word", maintain_order=True).agg(measures.mean())


def _correlations(items: pl.DataFrame, names: Sequence[str]) -> Iterator[Part]:
    sides = {"people": "score"} | {name: f"model {at}" for at, name in enumerate(names)}
    measures = sides | {name.replace("_", " "): name for name in STATISTICS}
    rows = [
        {"measure": name} | {side: correlation(items[column], items[other]) for side, other in sides.items()}
        for name, column in measures.items()
        if name != "people" and items[column].n_unique() > 1
    ]
    if rows and items.height > 2:
        caption = f"Correlations over the {items.height:,} items, each a pair number in a condition."
        yield Table("correlations", caption, rows, headings={name: name for name in names})
