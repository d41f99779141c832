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
    return _try_swap(draft, chance, here, int(chance() * plan.width), there, keep_gap=True)


def relax(draft: Draft, chance: Chance, pairs: list[int]) -> None:
    """Try a swap for each of these pairs, keeping the diversities but ignoring the sequence.

    Steering down to a diversity leaves some pairs together more often than it needs. This undoes that.
    """
    for pair in pairs:
        group = draft.plan.groups[draft.plan.group_of[pair]]
        trials, others = draft.trials_of[pair], draft.trials_of[group[int(chance() * len(group))]]
        here, there = trials[int(chance() * len(trials))], others[int(chance() * len(others))]
        if pair not in draft.rows[there]:
            _try_swap(draft, chance, here, draft.rows[here].index(pair), there, keep_gap=False)


def _try_swap(draft: Draft, chance: Chance, here: int, column: int, there: int, keep_gap: bool) -> bool:
    row, other_row = draft.rows[here], draft.rows[there]
    free = [other for other in draft.plan.columns_like[column] if other_row[other] not in row]
    if not free or row[column] in other_row:
        return False
    other_column = free[int(chance() * len(free))]
    first, second = row[column], other_row[other_column]
    if keep_gap and (
        draft.clashes(draft.seen[first] ^ 1 << here, there)
        or draft.clashes(draft.seen[second] ^ 1 << there, here)
    ):
        return False
    draft.swap(here, column, there, other_column)
    if draft.missed_bands() or draft.confusions(first, there) or draft.confusions(second, here):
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
