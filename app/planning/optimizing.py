"""Searching a condition's valid orders for a better one, and checking it on fresh simulations."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean, median
from typing import Literal, NamedTuple

import numpy as np

from ..errors import InputError
from ..models import DEFAULT_LEARNER, Learner
from ..orders import Order, check_order, neighbouring_order
from ..progress import Progress
from ..studies import Study
from ..studies.scoring import main_trials
from .candidates import Candidate, candidate_models, notes_on_children
from .conditions import Searched, generated_stages
from .discrimination import participants_needed
from .utilities import SIMULATIONS, DiscriminationUtility, LearningUtility

RANDOM_ORDERS = 3
_NEIGHBOURS = 8
_REFRESH_EVERY = 12
_USUAL_ORDERS = 24_000
_MOST_ORDERS_EACH = 12_000
_ORDERS_A_TRIAL = 80  # Twice as many found no better orders for Experiment 3.
_PLANS_TO_MEASURE, _PLANS_TO_FIT = 48, 8


class Optimized(NamedTuple):
    """`value` is accuracy, or the participants who tell the learners apart: None if it is very many.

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
    orders_to_try: int | None,
    seed: int,
    progress: Progress,
) -> Optimization:
    """For one learner, the order that it learns most from. For two, the one that best tells them apart."""
    if len(models) > 2:
        raise InputError("Give one learner to find the most learning, or two to tell them apart.")
    candidates = candidate_models(models or [DEFAULT_LEARNER], params or {})
    stages, is_a_pair = generated_stages(study, conditions), len(candidates) == 2
    results = []
    for done, (name, searched) in enumerate(stages.items()):

        def report(doing: str, start: float, share: float, name: str = name, done: int = done) -> None:
            progress(f"{doing} {name}", done + start + share / 2, len(stages))

        random = np.random.default_rng([seed, done])
        utility = (
            DiscriminationUtility(searched, candidates, random)
            if is_a_pair
            else LearningUtility(searched, candidates[0])
        )
        budget = orders_to_try or _affordable_orders(
            searched, candidates, utility.points_per_order, len(stages)
        )
        best = _search(searched, utility, budget, random, partial(report, "Searching", 0))
        if faults := check_order(best, searched.design):
            raise RuntimeError(f"The search left the design: {faults[0]}")
        # Every order is measured on the same new random numbers, so that they are compared fairly.
        measuring_seed = int(random.integers(2**48))
        values: list[float | None] = []
        for order in (best, *_random_orders(searched, RANDOM_ORDERS, random)):
            report("Checking", 0.5, len(values) / (1 + RANDOM_ORDERS))
            values.append(_measured(searched, order, candidates, measuring_seed))
        results.append(Optimized(name, best, budget, values[0], values[1:], searched.ordered.design_keys))
    return Optimization(
        study=study.name,
        goal="disagreement" if is_a_pair else "learning",
        models=[each.learner.name for each in candidates],
        conditions=results,
        notes=notes_on_children(study, candidates, params or {}),
    )


def _random_orders(searched: Searched, how_many: int, random: np.random.Generator) -> list[Order]:
    return [searched.random_order(seed) for seed in random.integers(2**48, size=how_many).tolist()]


def _affordable_orders(searched: Searched, candidates: Sequence[Candidate], points: int, stages: int) -> int:
    """Counted in work, never by the clock, so that a seed gives the same order at any load."""
    ordered, rules = searched.ordered, [each.learner.rule for each in candidates]
    runs = sum(rule.cost * (min(SIMULATIONS, 8000 // rule.cost) if rule.simulated else 1) for rule in rules)
    meetings = sum(len(trial.words) * len(trial.objects) for trial in ordered.stage.known_order)
    size = max(1, meetings * ordered.stage.repeat * ordered.rounds / 400) * (
        1.5 if ordered.test.choices else 1
    )
    affordable = min(_USUAL_ORDERS / stages, _MOST_ORDERS_EACH) / size / (1 + runs * points / 1000)
    enough = _ORDERS_A_TRIAL * len(ordered.stage.known_order)
    return max(10 * _NEIGHBOURS, min(enough, int(affordable)))


def _search(
    searched: Searched,
    utility: LearningUtility | DiscriminationUtility,
    orders_to_try: int,
    random: np.random.Generator,
    report: Callable[[float], None],
) -> Order:
    """Threshold accepting: moves to the best of a few neighbours, even if it is a little worse.

    How much worse it may be starts at 1% and shrinks to nothing.
    """
    starts = _random_orders(searched, _NEIGHBOURS, random)
    utility.refresh(starts[0], random)
    order, moves, value = starts[utility(starts).argmax()], math.ceil(orders_to_try / _NEIGHBOURS), 0.0
    for move in range(moves):
        if move % _REFRESH_EVERY == 0:
            report(move / moves)
            utility.refresh(order, random)
            value = utility([order])[0]
        seeds = random.integers(2**48, size=_NEIGHBOURS).tolist()
        neighbours = [neighbouring_order(searched.design, seed, order, steps=1 + seed % 2) for seed in seeds]
        values = utility(neighbours)
        if values.max() >= value * (1 - 0.01 * max(0, 1 - 1.25 * move / moves)):
            order, value = neighbours[values.argmax()], values.max()
    return order


def _measured(searched: Searched, order: Order, candidates: Sequence[Candidate], seed: int) -> float | None:
    """On the whole condition as it would be run, with its other stages, responses and feedback."""
    if len(candidates) == 2:
        enrolments = [searched.enrol(order, seed + number) for number in range(_PLANS_TO_FIT)]
        return participants_needed(candidates, enrolments, np.random.default_rng(seed))
    enrolments = [searched.enrol(order, seed + number) for number in range(_PLANS_TO_MEASURE)]
    accuracies = []
    for participants in candidates[0].predictor(candidates[0].centre).play(enrolments, seed):
        for [played] in participants:
            trials = main_trials(map(played.expected, played.plan.scored_trials(played.rows)))
            accuracies += [each.score for each in trials if each.score is not None]
    if not accuracies:
        raise InputError(
            f"'{searched.ordered.condition}' asks nothing with a right answer. Add a test to it."
        )
    return fmean(accuracies)
