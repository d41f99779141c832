"""Small random changes that keep a valid order valid."""

from collections import defaultdict
from random import Random

from .blueprint import Blueprint
from .dealing import Chance, shuffled
from .design import Design
from .draft import Draft, Rows, to_order
from .order import Order

_TRIES_PER_STEP = 200


def neighbouring_order(design: Design, seed: int, order: Order, steps: int = 1) -> Order:
    """A valid order a few swaps away from a valid `order`: of two trials, or of two pairs between trials.

    The order comes back unchanged if the design is so tight that no swap is found.
    """
    draft, chance = Draft.of(Blueprint(design), order), Random(seed).random
    for _ in range(steps):
        any(try_step(draft, chance) for _ in range(_TRIES_PER_STEP))
    return to_order(draft.plan, draft.rows)


def try_step(draft: Draft, chance: Chance) -> bool:
    """Propose one swap, and make it if the order stays valid."""
    plan, rows = draft.plan, draft.rows
    here = int(chance() * len(rows))
    reach = len(rows) if chance() < 0.7 else 3
    there = (here + 1 + int(chance() * reach)) % len(rows)
    if chance() < 0.2 or plan.group_of[rows[here][0]] != plan.group_of[rows[there][0]]:
        if sorted(rows[here]) == sorted(rows[there]):
            return False
        draft.swap_trials(here, there)
        if draft.row_clashes(here) or draft.row_clashes(there):
            draft.swap_trials(here, there)
            return False
        return True

    column = int(chance() * plan.width)
    columns = plan.columns_like[column]
    other_column = columns[int(chance() * len(columns))]
    first, second = rows[here][column], rows[there][other_column]
    stay, other_stay = draft.seen[first] ^ 1 << here, draft.seen[second] ^ 1 << there
    if first in rows[there] or second in rows[here]:
        return False
    if draft.clashes(stay, there) or draft.clashes(other_stay, here):
        return False
    draft.swap(here, column, there, other_column)
    if draft.twins(first, there) or draft.twins(second, here) or draft.missed_bands():
        draft.swap(here, column, there, other_column)
        return False
    return True


def disguise(plan: Blueprint, rows: Rows, chance: Chance) -> Rows:
    """Renumber interchangeable pairs at random, and half the time play the order backwards."""
    alike = defaultdict(list)
    for pair, frequency in plan.frequencies.items():
        alike[frequency, plan.group_of[pair], plan.band_of[pair]].append(pair)
    renumbered: dict[int, int] = {}
    for numbers in (*alike.values(), plan.unnamed):
        renumbered.update(zip(numbers, shuffled(numbers, chance), strict=True))
    return [[renumbered[number] for number in row] for row in (rows if chance() < 0.5 else rows[::-1])]
