"""Draw random orders that meet a design."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from random import Random

from ..errors import InputError
from .blueprint import Blueprint
from .checker import check_order
from .dealing import deal, deal_extras, line_up
from .design import Design
from .draft import Draft, Rows, to_order
from .feasibility import refuse_impossible
from .order import Order
from .repair import Repair
from .replacing import replace_own_objects
from .rotation import deal_in_rotation
from .shuffling import Uniform, shuffled
from .spacing import deal_by_spacing
from .walk import relax, renumber, try_step

# Work is counted in proposed swaps, never by the clock, so that a seed gives the same order at any load.
_ENROLMENT_STEPS = 4_000
_ENROLMENT_WALK = 1_500
_RELAXING_TRIES = 2
_LOADING_STEPS = 200_000
_MOST_STEPS = 1_000_000
_ROTATION_STEPS = 80_000
_STEPS_PER_ROTATION = 500
_BACKTRACKS_PER_DEAL = 100
_LARGEST_DIAGNOSED = 2_000  # appearances


def generate_order(design: Design, seed: int) -> Order:
    """A random order that meets the design. Raises `InputError`, with the reason, if none is found.

    The same `seed` always gives the same order.

    >>> len(generate_order(Design(pairs=18, frequency=6, pairs_per_trial=3), seed=1))
    36
    """
    blueprint, random = Blueprint(design), Random(seed).random
    refuse_impossible(blueprint)
    nearest = None
    for rows in chain(_attempts(blueprint, random), _rotations(blueprint, random)):
        if rows:
            order = _finish(blueprint, rows, random)
            if not (problems := check_order(order, design)):
                return order
            nearest = min(problems, nearest or problems, key=len)
    raise InputError(_failure(blueprint, seed, nearest))


def fresh_order(design: Design, seed: int, known: Order) -> Order:
    """A random order for one participant, with bounded work, given one valid order of the design.

    It is drawn from scratch. Only if that proves too slow is it `known`, renumbered and with random swaps.
    """
    blueprint, random = Blueprint(design), Random(seed).random
    if rows := _attempt(
        blueprint, random, _scaled_steps(blueprint, _ENROLMENT_STEPS + blueprint.trials), evenly=False
    ):
        order = _finish(blueprint, rows, random)
        if not check_order(order, design):
            return order
    rows = renumber(blueprint, Draft.of(blueprint, known).rows, random)
    order = _finish(blueprint, _walk(blueprint, rows, random, _ENROLMENT_WALK), random)
    # A stored order may predate one of the rules, and participants must not all get it for that.
    faults = check_order(order, design)
    return known if faults and len(faults) > len(check_order(known, design)) else order


def _finish(blueprint: Blueprint, rows: Rows, random: Uniform) -> Order:
    return replace_own_objects(blueprint, to_order(blueprint, rows), random)


def _attempts(blueprint: Blueprint, random: Uniform) -> Iterator[Rows | None]:
    """Ever longer attempts, from a shuffled and from an evenly spaced start in turn."""
    size = blueprint.trials * blueprint.width
    left = _scaled_steps(blueprint, min(_LOADING_STEPS + 100 * size, _MOST_STEPS))
    steps = min(_ENROLMENT_STEPS + 15 * size, left // 2)
    while left >= 2 * steps:
        for evenly in (False, True):
            yield _attempt(blueprint, random, steps, evenly)
        left, steps = left - 2 * steps, 2 * steps


def _rotations(blueprint: Blueprint, random: Uniform) -> Iterator[Rows]:
    """Many short attempts, as far as the design is small enough for them."""
    if blueprint.has_pattern_rules:
        return
    dealing = blueprint.trials * blueprint.highest // 4
    left = _scaled_steps(blueprint, _ROTATION_STEPS)
    while (left := left - dealing - 1) > 0:
        if rows := deal_in_rotation(blueprint, random):
            left -= _STEPS_PER_ROTATION
            if Repair(Draft(blueprint, rows), random, keep_gap=True).run(_STEPS_PER_ROTATION) is not None:
                yield _walk(blueprint, rows, random, _ENROLMENT_WALK)


def _scaled_steps(blueprint: Blueprint, steps: int) -> int:
    """Fewer steps where each is dearer: on crowded trials and in very long orders."""
    return int(steps / max(1, blueprint.width / 6) / max(1, blueprint.trials / 4_000))


def _attempt(blueprint: Blueprint, random: Uniform, steps: int, evenly: bool) -> Rows | None:
    """Rows that meet the design if `steps` suffice. Otherwise the nearest that were reached, or None."""
    if not blueprint.has_pattern_rules:
        return _mix_then_line_up(blueprint, random, steps, evenly)
    if not blueprint.has_extras:
        return _space_then_repair(blueprint, random, steps)
    rows = _attempt(blueprint.without_extras(), random, steps, evenly)
    if rows is None or not deal_extras(blueprint, rows, random):
        return None
    Repair(Draft(blueprint, rows), random, keep_gap=True).run(steps)
    return rows


def _space_then_repair(blueprint: Blueprint, random: Uniform, steps: int) -> Rows | None:
    """Repair cannot move exact gaps out of its way, so it is better to deal often than to repair for long."""
    places = blueprint.trials * blueprint.width
    repair_steps = max(steps // 4, min(steps, 10 * places))
    nearest = None
    while steps > 0:
        steps -= places + _BACKTRACKS_PER_DEAL
        if rows := deal_by_spacing(blueprint, random, _BACKTRACKS_PER_DEAL):
            if Repair(Draft(blueprint, rows), random, keep_gap=True).run(repair_steps) is not None:
                return rows
            nearest = rows
            steps -= repair_steps
    return nearest


def _mix_then_line_up(blueprint: Blueprint, random: Uniform, steps: int, evenly: bool) -> Rows | None:
    """Settle who meets whom, then the sequence, then whatever the sequence could not keep apart."""
    rows = deal(blueprint, random, evenly)
    if rows is None:
        return None
    if not evenly:
        mixing = Repair(Draft(blueprint, rows), random, keep_gap=False)
        if (left := mixing.run(steps)) is None:
            return rows
        relax(mixing.draft, random, (mixing.lowered * _RELAXING_TRIES)[:steps])
        if not blueprint.gap:
            return shuffled(rows, random)
        rows, keeps_gap = line_up(rows, blueprint.gap, random, work=200 + 25 * blueprint.trials)
        if keeps_gap:
            return rows
        steps = left
    if Repair(Draft(blueprint, rows), random, keep_gap=True).run(steps) is not None and evenly:
        return _walk(blueprint, rows, random, steps)  # the spacing is more regular than the design asks for
    return rows


def _walk(blueprint: Blueprint, rows: Rows, random: Uniform, steps: int) -> Rows:
    draft = Draft(blueprint, rows)
    for _ in range(steps):
        try_step(draft, random)
    return draft.rows


def _failure(blueprint: Blueprint, seed: int, nearest: list[str] | None) -> str:
    """Names the rules that are in the way, by loosening each in turn until an order is found."""
    loosenings = _loosenings(blueprint)
    fixes = []
    if blueprint.trials * blueprint.width <= _LARGEST_DIAGNOSED:
        for key, values in loosenings.items():
            enough = (
                each for each in values if _is_easy(blueprint.design.model_copy(update={key: each}), seed)
            )
            fixes += [f"{key} = {str(value).lower()}" for value in islice(enough, 1)]
    fault = f" The nearest had this fault: {nearest[0]}" if nearest else ""
    changes = ["add pairs", "put fewer on a trial", *(f"loosen {key}" for key in loosenings)]
    if any(spacing.most is not None for spacing in blueprint.spacings.values()):
        changes.append("give the pairs a wider range of gaps")
    fix = (
        f"There is an order with {', or with '.join(fixes)}" if fixes else f"You can {', or '.join(changes)}"
    )
    return f"No order was found that meets all of this design at once.{fault} {fix}."


def _loosenings(blueprint: Blueprint) -> dict[str, Sequence[float]]:
    """Looser values for each rule that the design has, the mildest first."""
    design = blueprint.design
    gap, tolerance, most_gap = design.least_gap, design.diversity_tolerance, design.most_gap
    most_meetings = design.most_foil_meetings
    limits_extras = blueprint.has_extras and (blueprint.has_pattern_rules or blueprint.limits_meetings)
    looser: dict[str, Sequence[float]] = {
        "extra_gap": [0] if limits_extras and blueprint.gap else [],
        "least_gap": sorted({gap - 1, gap // 2, 0}, reverse=True) if gap else [],
        "most_gap": [] if most_gap is None else [most_gap + 1, 2 * most_gap + 2],
        "most_foil_meetings": [most_meetings + 1, most_meetings + 2] if most_meetings else [],
        "diversity_tolerance": [
            wider for wider in (0.5, 1, 2, 4) if blueprint.diversity_ranges and wider > tolerance
        ],
        "allow_inseparable": [] if blueprint.design.allow_inseparable else [True],
    }
    return {key: values for key, values in looser.items() if values}


def _is_easy(design: Design, seed: int) -> bool:
    """Whether the first attempts of `generate_order` succeed."""
    blueprint, random = Blueprint(design), Random(seed).random
    attempts = islice(_attempts(blueprint, random), 2)
    return any(rows and not check_order(_finish(blueprint, rows, random), design) for rows in attempts)
