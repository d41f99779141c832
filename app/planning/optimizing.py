"""Searching a condition's valid orders for a better one, and checking it on fresh simulations."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from statistics import median
from typing import Literal, NamedTuple

import numpy as np

from ..analysis.old_fitting.search import Step
from ..episodes import Meanings, Trial
from ..errors import InputError
from ..models import DEFAULT_LEARNER, Learner
from ..models.learner import Floats
from ..orders import Design, Order, check_order, fresh_order, neighbouring_order
from ..progress import Progress
from ..simulation import REALISTIC
from ..studies import Study
from ..tasks.base import Draw
from ..tasks.word_learning import Stage, WordTests
from ..tasks.word_learning.settings import Condition
from .conditions import open_conditions
from .contest import Contest
from .entrants import Entrant, entrants
from .expectations import adults_notes
from .merits import CROWD, RELIABILITY, Disagreement, Learning
from .people import lesson_of
from .power import least_size

SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1024)
RANDOM_ORDERS = 3
_SIZES_AT_ONCE = 6
_BATCH = 8
_REFRESH_EVERY = 12
_USUAL_CANDIDATES = 24_000
_MOST_CANDIDATES_EACH = 12_000
_CANDIDATES_A_TRIAL = 80  # Twice as many found no better orders for Experiment 3.


class Optimized(NamedTuple):
    """`value` is accuracy, or the participants who tell the learners apart: None if `SIZES` has too few.

    `random` is the same for each of a few random orders.
    """

    condition: str
    order: Order
    candidates: int
    value: float | None
    random: list[float | None]
    replaces: list[str]
    """The condition's keys that an `order_file` takes the place of."""

    @property
    def usual(self) -> float | None:
        middle = median(math.inf if each is None else each for each in self.random)
        return middle if middle < math.inf else None


@dataclass(frozen=True)
class Optimization:
    study: str
    goal: Literal["learning", "disagreement"]
    models: list[str]
    conditions: list[Optimized]
    notes: list[str]


def optimize_orders(
    study: Study,
    *,
    models: Sequence[str | Learner],
    params: Mapping[str, float] | None,
    conditions: Sequence[str],
    candidates: int | None,
    seed: int,
    progress: Progress,
) -> Optimization:
    """For one learner, the order that it learns most from. For two, the one that best tells them apart."""
    if len(models) > 2:
        raise InputError("Give one learner to find the most learning, or two to tell them apart.")
    field, chosen = entrants(models or [DEFAULT_LEARNER], params or {}), open_conditions(study, conditions)
    results = []
    for done, (name, condition) in enumerate(chosen.items()):

        def report(doing: str, start: float, share: float, name: str = name, done: int = done) -> None:
            progress(f"{doing} {name}", done + start + share / 2, len(chosen))

        random = np.random.default_rng([seed, done])
        merit = Disagreement(condition, field, random) if field[1:] else Learning(condition, field[0])
        budget = candidates or _affordable(condition, field, merit.sets, len(chosen))
        order = _search(condition, merit, budget, random, partial(report, "Searching", 0))
        if faults := check_order(order, condition):
            raise RuntimeError(f"The search left the design: {faults[0]}")
        values = []
        for at, each in enumerate([order, *_random_orders(condition, RANDOM_ORDERS, random)]):
            report("Checking", 0.5, at / (1 + RANDOM_ORDERS))
            values.append(_measured(condition, each, field, random))
        described = [key for key in Design.model_fields if key in condition.model_fields_set]
        results.append(Optimized(name, order, budget, values[0], values[1:], described))
    names = [entrant.learner.name for entrant in field]
    notes = [] if params else adults_notes(study, "Set the learners' parameters to suit children.")
    return Optimization(study.name, "disagreement" if field[1:] else "learning", names, results, notes)


def _random_orders(condition: Condition, how_many: int, random: np.random.Generator) -> Iterator[Order]:
    seeds = random.integers(2**48, size=how_many).tolist()
    return (fresh_order(condition, seed, condition.known_order) for seed in seeds)


def _affordable(condition: Condition, field: Sequence[Entrant], sets: int, conditions: int) -> int:
    """Counted in work, never by the clock, so that a seed gives the same order at any load."""
    rules = [entrant.learner.rule for entrant in field]
    runs = sum(rule.cost * (min(CROWD, 8000 // rule.cost) if rule.simulated else 1) for rule in rules)
    cells = sum(len(trial.words) * len(trial.objects) for trial in condition.known_order)
    size = max(1, cells * (condition.rounds or 1) / 400) * (1.5 if condition.test.choices else 1)
    each = min(_USUAL_CANDIDATES / conditions, _MOST_CANDIDATES_EACH)
    enough = _CANDIDATES_A_TRIAL * len(condition.known_order)
    return max(10 * _BATCH, min(enough, int(each / size / (1 + runs * sets / 1000))))


def _search(
    condition: Condition,
    merit: Learning | Disagreement,
    candidates: int,
    random: np.random.Generator,
    step: Step,
) -> Order:
    """Moves to the best of a few neighbours, even if it is worse by a margin that shrinks to nothing."""
    starts = list(_random_orders(condition, _BATCH, random))
    merit.refresh(starts[0], random)
    order, moves, value = starts[merit(starts).argmax()], -(-candidates // _BATCH), 0.0
    for move in range(moves):
        if move % _REFRESH_EVERY == 0:
            step(move / moves)
            merit.refresh(order, random)
            value = merit([order])[0]
        seeds = random.integers(2**48, size=_BATCH).tolist()
        neighbours = [neighbouring_order(condition, seed, order, 1 + seed % 2) for seed in seeds]
        values = merit(neighbours)
        if values.max() >= value * (1 - 0.01 * max(0, 1 - 1.25 * move / moves)):
            order, value = neighbours[values.argmax()], values.max()
    return order


def _measured(
    condition: Condition, order: Order, field: Sequence[Entrant], random: np.random.Generator
) -> float | None:
    if field[1:]:
        return participants_needed(condition, order, field, random)
    merit = Learning(condition, field[0])
    values = []
    for _ in range(8):
        merit.refresh(order, random)
        values.append(merit([order])[0])
    return float(np.mean(values))


def participants_needed(
    condition: Condition,
    order: Order,
    field: Sequence[Entrant],
    random: np.random.Generator,
    experiments: int = 100,
) -> int | None:
    """How many realistic people, doing this block alone, let BIC pick whichever learner is true.

    Both learners are refitted to each simulated experiment.
    """
    draw, people = Draw(Random(int(random.integers(2**48))), {}), []
    for _ in range(1 if condition.test.choices is None else 6):
        steps = []
        for _ in range(condition.rounds or 1):
            steps += [
                *(Trial(draw.shuffled(each.words), draw.shuffled(each.objects)) for each in order),
                *WordTests(order, Meanings(), Stage(**dict(condition.test))).draw(draw),
            ]
        people.append([lesson_of(steps, every_object=True)])
    contest, seed = Contest(people, "accuracy"), int(random.integers(2**48))
    truths = [contest.chances(entrant, entrant.centre[None], seed)[0] for entrant in field]

    def recovered(sizes: Sequence[int]) -> Floats:
        counts = [contest.data_set(each, sizes, REALISTIC, random) for each in truths * experiments]
        first, second = contest.fit(field, np.vstack(counts), 2e6, seed + 1)
        lead = (second.bic - first.bic).reshape(experiments, 2, len(sizes))
        shares: Floats = np.minimum((lead[:, 0] > 0).mean(axis=0), (lead[:, 1] < 0).mean(axis=0))
        return shares

    shares = np.empty(0)
    for start in range(0, len(SIZES), _SIZES_AT_ONCE):
        shares = np.append(shares, recovered(SIZES[start : start + _SIZES_AT_ONCE]))
        # Three sizes in a row settle it. Far beyond them, a simulated learner's own noise can lose contests.
        for end in range(3, len(shares) + 1):
            if shares[end - 3 : end].min() >= RELIABILITY:
                return least_size(SIZES[:end], shares[:end], RELIABILITY)
    return least_size(SIZES, shares, RELIABILITY)
