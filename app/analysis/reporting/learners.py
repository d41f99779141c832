"""The learners, fitted to the responses: how well they do, and how they come to learn."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from ...models import find_learner
from ..old_fitting.comparing import fit_models
from ..old_fitting.fit_result import Comparison, Fit, FitOptions
from ..old_fitting.likelihoods import variation_in
from ..old_fitting.ranking import Scored, ranked
from ..old_fitting.units import independent_units
from ..reading.data import Data
from .accuracy import last_round
from .evidence import Evidence, scored_words
from .learner_figures import against_people, by_frequency, courses
from .parts import Notice, Part, Table
from .statistics.pairs import STATISTICS
from .statistics.predictions import held_out, some_participants, split_half, with_predictions
from .statistics.scores import Row, correlation

SAMPLED_ORDERS = 60
"""Past twice as many different orders, a quick report fits people who between them saw about so many."""
_HELD_OUT_EACH = 6
_ORDERS_IN_A_COURSE = 3
_BY_BIC = "Fits to accuracy, with the lowest BIC first."


def fits_table(
    caption: str, comparison: Comparison, extra: Mapping[str, Row] | None = None
) -> Iterator[Part]:
    """The ranked models and the verdict. `extra` has further columns for each model."""
    rows = [_fit_row(comparison, fit) | (extra or {}).get(fit.model, {}) for fit in comparison.fits]
    if comparison.hierarchical:
        caption += " People may differ, by the standard deviations among the parameters."
    headings = {"held_out_ln_l": "Held-out ln L", "sse": "Squared error", "behind_se": "SE"}
    yield Table("fits", caption, rows, headings=headings, hidden=["table", "params", "too_close"])
    is_close = any(each.too_close for each in comparison.behind_the_best.values())
    yield Notice(comparison.verdict) if is_close else comparison.verdict
    yield from (warning for fit in comparison.fits for warning in fit.warnings)


def _fit_row(comparison: Comparison, fit: Fit) -> Row:
    parameters = ", ".join(f"{name} {value:.3g}" for name, value in fit.params.items())
    behind = comparison.behind_the_best.get(fit.model)
    return {
        "table": comparison.table,
        "model": fit.model,
        "parameters": parameters or "none",
        "params": fit.params,
        "n": fit.n,
        "log_likelihood": fit.log_likelihood,
        "bic": fit.bic,
        "sse": fit.sse,
        "held_out_ln_l": fit.cv_log_likelihood,
        "behind": behind and behind.difference,
        "behind_se": behind and behind.se,
        "too_close": behind and behind.too_close,
    }


def learners(evidence: Evidence) -> Iterator[Part]:
    data, seed, rows = evidence.data, evidence.seed, evidence.trials.get("accuracy")
    if rows is None and data.items is not None:
        rows = scored_words(data.items.with_columns(round=1), "accuracy", data, evidence.papers)
    if rows is None:
        return
    if evidence.fits == "none":
        yield from _correlations(_item_means(rows), [])
        return
    if "accuracy" in evidence.trials:
        fits = yield from _fits_to_responses(evidence, rows)
    else:
        comparison = _fitted(evidence, Data(data.source, data.orders, items=rows))
        yield from fits_table(_BY_BIC, comparison)
        fits = comparison.fits
    # In the order of their names, so that each keeps its colour from one report to the next.
    fits = sorted(fits, key=lambda fit: fit.model)
    fitted = [(find_learner(fit.model), fit.params) for fit in fits]
    names, final = [fit.model for fit in fits], last_round(rows)
    predicted = with_predictions(final, data.orders, fitted, seed)
    yield by_frequency(predicted, names)
    yield courses(with_predictions(_after_every_trial(final), data.orders, fitted, seed), names)
    items = _item_means(predicted)
    yield against_people(items, names)
    yield from _correlations(items, names)


def _fitted(evidence: Evidence, only: Data) -> Comparison:
    return fit_models(only, options=FitOptions(seed=evidence.seed), progress=evidence.progress)[0]


def _fits_to_responses(evidence: Evidence, rows: pl.DataFrame) -> Generator[Part, None, Sequence[Fit]]:
    """People who share their orders cost no more to fit than one of them, so it is orders that count."""
    source, orders, seed = evidence.data.source, evidence.data.orders, evidence.seed
    people, distinct, full = rows["participant"].n_unique(), rows["order"].n_unique(), evidence.fits == "full"
    if not full and people > 3 and distinct > 2 * SAMPLED_ORDERS:
        return (yield from _fits_to_a_sample(evidence, rows, max(2, people * SAMPLED_ORDERS // distinct)))
    # In the order of their file, so that the fits are `fit`'s to the last digit.
    comparison = _fitted(evidence, Data(source, orders, rows.sort("line")))
    caption, scores = _BY_BIC, {}
    if people > 1 and (full or distinct <= SAMPLED_ORDERS // 2):
        caption += " The held-out score is of each half of the participants under the other half's fit."
        for done, fit in enumerate(comparison.fits):
            evidence.progress(f"Cross-validating {fit.model}", done, len(comparison.fits))
            scores[fit.model] = {"held_out_ln_l": split_half(find_learner(fit.model), rows, orders, seed)}
    yield from fits_table(caption, comparison, scores)
    return comparison.fits


def _fits_to_a_sample(
    evidence: Evidence, rows: pl.DataFrame, size: int
) -> Generator[Part, None, Sequence[Fit]]:
    """Other people rank the learners, since a small sample's BIC favours whichever has fewest parameters."""
    orders, seed = evidence.data.orders, evidence.seed
    sample = some_participants(rows, size, seed)
    others = rows.filter(some_participants(rows, (1 + _HELD_OUT_EACH) * size, seed) & ~sample)
    comparison = _fitted(evidence, Data(evidence.data.source, orders, rows.filter(sample)))
    variation, results = variation_in(rows.filter(sample)), []
    for fit in comparison.fits:
        losses = held_out(find_learner(fit.model), fit.params, others, orders, variation, seed)
        results.append(Scored(replace(fit, cv_log_likelihood=-float(losses.sum())), losses))
    fits, differences = ranked(results, independent_units(others))
    everyone, ranking = (each["participant"].n_unique() for each in (rows, others))
    yield Notice(
        f"To be quick, the learners are fitted to a random {size:,} of the {everyone:,} participants "
        f"and ranked on {ranking:,} others. A report with full fits has everyone."
    )
    caption = "Fits to accuracy, with the best held-out score first."
    yield from fits_table(caption, replace(comparison, fits=fits, differences=differences))
    return fits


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
