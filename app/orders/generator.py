"""Draw random orders that meet a design."""

from collections.abc import Iterator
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
from .walk import disguise, relax, try_step

# Work is counted in proposed swaps, never by the clock, so that a seed gives the same order at any load.
_ENROLMENT_STEPS = 4_000
_ENROLMENT_WALK = 1_500
_RELAXING_TRIES = 2
_PATIENT_STEPS = 200_000
_MOST_STEPS = 1_000_000


def generate_order(design: Design, seed: int) -> Order:
    """A random order that meets the design. Raises `InputError`, with the reason, if none is found."""
    plan, chance = Blueprint(design), Random(seed).random
    refuse_impossible(plan)
    nearest = None
    for steps, evenly in _schedule(plan):
        if rows := _attempt(plan, chance, steps, evenly):
            order = to_order(plan, rows)
            if not (problems := check_order(order, design)):
                return order
            nearest = min(problems, nearest or problems, key=len)
    raise InputError(_failure(plan, nearest))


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
    return known if check_order(order, design) else order


def _schedule(plan: Blueprint) -> Iterator[tuple[int, bool]]:
    """Ever longer attempts, from a shuffled and from an evenly spaced start in turn."""
    size = plan.trials * plan.width
    left = _afford(plan, min(_PATIENT_STEPS + 100 * size, _MOST_STEPS))
    steps = min(_ENROLMENT_STEPS + 15 * size, left // 2)
    while left >= 2 * steps:
        yield from ((steps, False), (steps, True))
        left, steps = left - 2 * steps, 2 * steps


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
        rows, steps = line_up(rows, plan.gap, chance, work=200 + 25 * plan.trials), left
    if Repair(Draft(plan, rows), chance, keep_gap=True).run(steps) is not None and evenly:
        return _walk(plan, rows, chance, steps)  # the spacing is more regular than the design asks for
    return rows


def _walk(plan: Blueprint, rows: Rows, chance: Chance, steps: int) -> Rows:
    draft = Draft(plan, rows)
    for _ in range(steps):
        try_step(draft, chance)
    return draft.rows


def _failure(plan: Blueprint, nearest: list[str] | None) -> str:
    design = plan.design
    fixes = [
        fix
        for fix, applies in (
            ("ask for another diversity or raise diversity_tolerance", plan.bands),
            ("lower least_gap", plan.gap),
            ("put fewer extras on a trial", plan.width > design.pairs_per_trial),
            ("set allow_inseparable = true", not design.allow_inseparable),
        )
        if applies
    ]
    fault = f" The nearest had this fault: {nearest[0]}" if nearest else ""
    return (
        f"No order was found that meets all of this design at once.{fault} "
        f"To loosen the design, {', or '.join(fixes) or 'add pairs'}."
    )
