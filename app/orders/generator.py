"""Draw random orders that meet a design."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from random import Random

from ..errors import InputError
from .blueprint import Blueprint
from .checker import check_order
from .dealing import Chance, deal, line_up, shuffled
from .design import Design
from .draft import Draft, Rows, to_order
from .feasibility import refuse_impossible
from .order import Order
from .repair import Repair
from .rotation import deal_in_rotation
from .walk import disguise, relax, try_step

# Work is counted in proposed swaps, never by the clock, so that a seed gives the same order at any load.
_ENROLMENT_STEPS = 4_000
_ENROLMENT_WALK = 1_500
_RELAXING_TRIES = 2
_PATIENT_STEPS = 200_000
_MOST_STEPS = 1_000_000
_ROTATION_STEPS = 80_000
_STEPS_PER_ROTATION = 500
_LARGEST_DIAGNOSED = 2_000  # appearances


def generate_order(design: Design, seed: int) -> Order:
    """A random order that meets the design. Raises `InputError`, with the reason, if none is found."""
    plan, chance = Blueprint(design), Random(seed).random
    refuse_impossible(plan)
    nearest = None
    for rows in chain(_attempts(plan, chance), _rotations(plan, chance)):
        if rows:
            order = to_order(plan, rows)
            if not (problems := check_order(order, design)):
                return order
            nearest = min(problems, nearest or problems, key=len)
    raise InputError(_failure(plan, seed, nearest))


def fresh_order(design: Design, seed: int, known: Order) -> Order:
    """A random order for one participant, with bounded work, given one valid order of the design.

    It is drawn from scratch. Only if that proves too slow is it a renumbered and stirred `known`.
    """
    plan, chance = Blueprint(design), Random(seed).random
    if rows := _attempt(plan, chance, _afford(plan, _ENROLMENT_STEPS + plan.trials), evenly=False):
        order = to_order(plan, rows)
        if not check_order(order, design):
            return order
    rows = disguise(plan, Draft.of(plan, known).rows, chance)
    order = to_order(plan, _walk(plan, rows, chance, _ENROLMENT_WALK))
    # A stored order may predate one of the rules, and participants must not all get it for that.
    faults = check_order(order, design)
    return known if faults and len(faults) > len(check_order(known, design)) else order


def _attempts(plan: Blueprint, chance: Chance) -> Iterator[Rows | None]:
    """Ever longer attempts, from a shuffled and from an evenly spaced start in turn."""
    size = plan.trials * plan.width
    left = _afford(plan, min(_PATIENT_STEPS + 100 * size, _MOST_STEPS))
    steps = min(_ENROLMENT_STEPS + 15 * size, left // 2)
    while left >= 2 * steps:
        for evenly in (False, True):
            yield _attempt(plan, chance, steps, evenly)
        left, steps = left - 2 * steps, 2 * steps


def _rotations(plan: Blueprint, chance: Chance) -> Iterator[Rows]:
    """Many short attempts, as far as the design is small enough for them."""
    dealing = plan.trials * plan.highest // 4
    left = _afford(plan, _ROTATION_STEPS)
    while (left := left - dealing - 1) > 0:
        if rows := deal_in_rotation(plan, chance):
            left -= _STEPS_PER_ROTATION
            if Repair(Draft(plan, rows), chance, keep_gap=True).run(_STEPS_PER_ROTATION) is not None:
                yield _walk(plan, rows, chance, _ENROLMENT_WALK)


def _afford(plan: Blueprint, steps: int) -> int:
    """Fewer steps where each is dearer: on crowded trials and in very long orders."""
    return int(steps / max(1, plan.width / 6) / max(1, plan.trials / 4_000))


def _attempt(plan: Blueprint, chance: Chance, steps: int, evenly: bool) -> Rows | None:
    """Settle who meets whom, then the sequence, then whatever the sequence could not keep apart."""
    rows = deal(plan, chance, evenly)
    if rows is None:
        return None
    if not evenly:
        mixing = Repair(Draft(plan, rows), chance, keep_gap=False)
        if (left := mixing.run(steps)) is None:
            return rows
        relax(mixing.draft, chance, (mixing.lowered * _RELAXING_TRIES)[:steps])
        if not plan.gap:
            return shuffled(rows, chance)
        rows, keeps_gap = line_up(rows, plan.gap, chance, work=200 + 25 * plan.trials)
        if keeps_gap:
            return rows
        steps = left
    if Repair(Draft(plan, rows), chance, keep_gap=True).run(steps) is not None and evenly:
        return _walk(plan, rows, chance, steps)  # the spacing is more regular than the design asks for
    return rows


def _walk(plan: Blueprint, rows: Rows, chance: Chance, steps: int) -> Rows:
    draft = Draft(plan, rows)
    for _ in range(steps):
        try_step(draft, chance)
    return draft.rows


def _failure(plan: Blueprint, seed: int, nearest: list[str] | None) -> str:
    """Names the rules that are in the way, by loosening each in turn until an order is found."""
    loosenings = _loosenings(plan)
    fixes = []
    if plan.trials * plan.width <= _LARGEST_DIAGNOSED:
        for key, values in loosenings.items():
            enough = (each for each in values if _is_easy(plan.design.model_copy(update={key: each}), seed))
            fixes += [f"{key} = {str(value).lower()}" for value in islice(enough, 1)]
    fault = f" The nearest had this fault: {nearest[0]}" if nearest else ""
    changes = ["add pairs", "put fewer on a trial", *(f"loosen {key}" for key in loosenings)]
    fix = (
        f"There is an order with {', or with '.join(fixes)}" if fixes else f"You can {', or '.join(changes)}"
    )
    return f"No order was found that meets all of this design at once.{fault} {fix}."


def _loosenings(plan: Blueprint) -> dict[str, Sequence[float]]:
    """Looser values for each rule that the design has, the mildest first."""
    gap, tolerance = plan.design.least_gap, plan.design.diversity_tolerance
    looser: dict[str, Sequence[float]] = {
        "least_gap": sorted({gap - 1, gap // 2, 0}, reverse=True) if gap else [],
        "diversity_tolerance": [wider for wider in (0.5, 1, 2, 4) if plan.bands and wider > tolerance],
        "allow_inseparable": [] if plan.design.allow_inseparable else [True],
    }
    return {key: values for key, values in looser.items() if values}


def _is_easy(design: Design, seed: int) -> bool:
    """Whether the first attempts of `generate_order` succeed."""
    plan = Blueprint(design)
    attempts = islice(_attempts(plan, Random(seed).random), 2)
    return any(rows and not check_order(to_order(plan, rows), design) for rows in attempts)
