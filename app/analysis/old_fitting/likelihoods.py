"""The objective for each kind of table: responses, item means, bets and children's choices."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import polars as pl

from ...models import Learner, informative_speaker
from ...models.learner import Floats
from ...models.schedule import Lesson, Question, pack
from ...orders import Order
from .abilities import blocks_of, with_abilities, with_own_means
from .objective import LEAST_PROBABILITY, Integers, Objective

Likelihood = Literal["accuracy", "choice"]
Variation = Literal["none", "people", "blocks"]
"""What differs in a hierarchical likelihood: nothing, people, or people and each one's blocks."""

LITERAL = "literal"
SIMULATED_LAPSE = 0.01


def variation_in(rows: pl.DataFrame) -> Variation:
    """As much as the rows can show: it takes several people, and several responses or blocks from some."""
    people = rows["participant"].n_unique() if "participant" in rows.columns else 0
    if people < 2 or people == rows.height:
        return "none"
    return "blocks" if blocks_of(rows).n_unique() > people else "people"


def _learner_objective(
    learner: Learner, rows: pl.DataFrame, orders: Sequence[Order], scored: Sequence[str]
) -> tuple[Objective, list[Integers]]:
    """Predicts the objects in the `scored` columns, and says where each row's predictions are to be found."""
    asked: dict[int, dict[tuple[int, int, tuple[int, ...]], dict[int, int]]] = defaultdict(dict)
    wanted = []
    for order, after, word, choices, *objects in rows.select(
        "order", "trials_seen", "word", "choices", *(pl.col(column).alias(f"_{column}") for column in scored)
    ).iter_rows():
        slots = asked[order].setdefault((after, word, tuple(choices)), {})
        slots.update(dict.fromkeys(objects, 0))
        wanted.append((slots, objects))
    lessons = []
    offered: list[int] = []
    for order, questions in asked.items():
        keys = sorted(questions)
        lessons.append(Lesson(orders[order], [Question(*key, tuple(questions[key])) for key in keys]))
        for key in keys:
            for shown in questions[key]:
                questions[key][shown] = len(offered)
                offered.append(len(key[2]))
    schedule, guess = pack(lessons), 1 / np.array(offered)
    slot_columns = np.array([[slots[shown] for shown in objects] for slots, objects in wanted], np.intp).T

    def predict(values: Floats, people: int, seed: int) -> Floats:
        chances = learner.rule.probabilities(schedule, values[:, : len(learner.parameters)], people, seed)
        # No crowd is large enough to give every response, so a simulated learner guesses now and then.
        smoothed = learner.rule.simulated and "response" in rows.columns
        return chances + SIMULATED_LAPSE * (guess - chances) if smoothed else chances

    objective = Objective(
        learner.parameters,
        rows,
        predict,
        lambda predictions, values: predictions,
        np.arange(rows.height),
        np.ones(rows.height),
        len(offered),
        simulated=learner.rule.simulated,
        trials=len(schedule.trials) * learner.rule.cost,
    )
    return objective, list(slot_columns)


def _scoring_events(objective: Objective, slots: Integers, happened: Integers) -> Objective:
    outcomes, outcome_of_row = np.unique(2 * slots + happened, return_inverse=True)
    slot, sign = outcomes // 2, 2.0 * (outcomes % 2) - 1

    def terms(predictions: Floats, values: Floats) -> Floats:
        chances = predictions[:, slot] * sign + (sign < 0)
        return -np.log(np.maximum(chances, LEAST_PROBABILITY))

    return replace(objective, terms=terms, outcome_of_row=outcome_of_row)


def _scoring_errors(objective: Objective, slots: Integers, observed: Floats) -> Objective:
    return replace(
        objective, terms=lambda predictions, _: (predictions[:, slots] - observed) ** 2, squared=True
    )


def of_responses(
    learner: Learner,
    rows: pl.DataFrame,
    orders: Sequence[Order],
    likelihood: Likelihood,
    variation: Variation,
) -> Objective:
    hierarchical = variation != "none"
    scored = ["word"] if likelihood == "accuracy" else ["word", "response"] if hierarchical else ["response"]
    objective, slots = _learner_objective(learner, rows, orders, scored)
    happened = rows["correct"].to_numpy() if likelihood == "accuracy" else np.ones(rows.height, np.intp)
    objective = _scoring_events(objective, slots[-1], happened)

    def sample(size: int) -> Objective:
        people = rows["participant"].unique().sort()
        chosen = people.sample(min(len(people), 1 + len(people) * size // rows.height), seed=0)
        some = rows.filter(pl.col("participant").is_in(chosen.to_list()))
        return of_responses(learner, some, orders, likelihood, variation)

    if hierarchical:
        hits, chances = rows["correct"].to_numpy(), 1 / rows["choices"].list.len().to_numpy()
        objective = with_abilities(
            objective,
            slots[0],
            hits,
            chances,
            by_block=variation == "blocks",
            scores_errors=likelihood == "choice",
        )
    return replace(objective, sample=sample)


def of_items(learner: Learner, rows: pl.DataFrame, orders: Sequence[Order]) -> Objective:
    objective, slots = _learner_objective(learner, rows, orders, ["word"])
    return _scoring_errors(objective, slots[0], rows["accuracy"].to_numpy())


def _speaker_objective(model: str, rows: pl.DataFrame, extensions: Floats, scale: int) -> Objective:
    def predict(values: Floats, people: int, seed: int) -> Floats:
        exponent, lapse = (np.zeros((len(values), 2)) if model == LITERAL else values[:, :2]).T[
            :, :, None, None
        ]
        return scale * informative_speaker.meaning_table(extensions, exponent, lapse)[..., 0]

    parameters = () if model == LITERAL else informative_speaker.PARAMETERS
    return Objective(
        parameters,
        rows,
        predict,
        lambda predictions, _: predictions,
        np.arange(rows.height),
        np.ones(rows.height),
        len(extensions),
        trials=rows.height,
    )


def of_bets(model: str, rows: pl.DataFrame, variation: Variation) -> Objective:
    extensions = rows.select("target_extension", "other_extension").to_numpy().astype(float)
    scenes, slots = np.unique(extensions, axis=0, return_inverse=True)
    bets = rows["bet_target"].to_numpy()
    pooled = _scoring_errors(_speaker_objective(model, rows, scenes, 100), slots, bets)
    return pooled if variation == "none" else with_own_means(pooled, slots, bets)


def of_choices(model: str, rows: pl.DataFrame, variation: Variation) -> Objective:
    """The unique feature is true of one drawing and the other of two.

    Asked for a different word, a learner picks the other feature; with no word, it has no preference.
    """
    scenes = np.array([[1.0, 2.0], [2.0, 1.0], [1.0, 1.0]])
    slots = (
        rows["condition"].str.to_lowercase().replace_strict({"disambiguation": 1, "salience": 2}, default=0)
    )
    hits = rows["chose_target"].to_numpy()
    pooled = _scoring_events(_speaker_objective(model, rows, scenes, 1), slots.to_numpy(), hits)
    if variation == "none" or model == LITERAL:  # Ability moves nobody away from an even split.
        return pooled
    return with_abilities(pooled, slots.to_numpy(), hits, np.full(len(hits), 0.5), by_block=False)
