"""What fitted learners predict for the trials of a table, and how well they do on people held out."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from ....models import Learner
from ....models.learner import Floats
from ....models.schedule import Lesson, Question, pack
from ....orders import Order
from ...old_fitting.estimate import estimate, fine_crowd, held_out_terms
from ...old_fitting.likelihoods import Variation, of_responses, variation_in

_SIMULATED_LESSONS = 20_000


def with_predictions(
    rows: pl.DataFrame,
    orders: Sequence[Order],
    fitted: Sequence[tuple[Learner, Mapping[str, float]]],
    seed: int,
) -> pl.DataFrame:
    """A column `model N` for the Nth learner, with its chance of being right on each row."""
    rows = rows.with_row_index().sort("order", "trials_seen", maintain_order=True)
    questions: dict[int, list[Question]] = {}
    for order, seen, word, choices in rows.select("order", "trials_seen", "word", "choices").iter_rows():
        questions.setdefault(order, []).append(Question(seen, word, tuple(choices), (word,)))
    schedule = pack(Lesson(orders[order], asked) for order, asked in questions.items())
    people = max(64, _SIMULATED_LESSONS * 18 // max(rows.height, 180))
    return (
        rows.with_columns(
            pl.Series(
                f"model {at}",
                learner.rule.probabilities(schedule, learner.values(params)[None], people, seed)[0],
            )
            for at, (learner, params) in enumerate(fitted)
        )
        .sort("index")
        .drop("index")
    )


def some_participants(responses: pl.DataFrame, how_many: int, seed: int) -> pl.Expr:
    """Picks the rows of so many random participants. With the same seed, a larger number includes them."""
    everyone = responses["participant"].unique().sort().to_numpy()
    return pl.col("participant").is_in(np.random.default_rng(seed).permutation(everyone)[:how_many].tolist())


def held_out(
    learner: Learner,
    params: Mapping[str, float],
    responses: pl.DataFrame,
    orders: Sequence[Order],
    variation: Variation,
    seed: int,
) -> Floats:
    """The loss on each of some responses that these parameters were not fitted to."""
    tested = of_responses(learner, responses, orders, "accuracy", variation)
    point = np.array([each.share_of(np.array(params[each.name])) for each in tested.parameters])
    return held_out_terms(tested, point, seed, 4 * fine_crowd(tested))


def split_half(learner: Learner, responses: pl.DataFrame, orders: Sequence[Order], seed: int) -> float:
    """The log-likelihood of each random half of the participants, under the fit to the other half."""
    half = some_participants(responses, responses["participant"].n_unique() // 2, seed)
    variation = variation_in(responses)
    halves = [
        of_responses(learner, responses.filter(side), orders, "accuracy", variation) for side in (half, ~half)
    ]
    return -sum(
        float(
            held_out_terms(
                tested, estimate(trained, seed, lambda _: None).point, seed, 4 * fine_crowd(tested)
            ).sum()
        )
        for trained, tested in (halves, halves[::-1])
    )
