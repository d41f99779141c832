"""Small random changes that keep a valid order valid."""

from collections import defaultdict
from random import Random

from .blueprint import Blueprint
from .checker import check_order
from .design import Design
from .draft import Draft, Rows, to_order
from .order import Order
from .replacing import replace_own_objects
from .shuffling import Uniform, shuffled

_TRIES_PER_STEP = 200


def neighbouring_order(design: Design, seed: int, order: Order, steps: int = 1) -> Order:
    """A valid order a few swaps away from a valid `order`: of two trials, or of two pairs between trials.

    `steps` is the number of swaps, and `seed` decides them. The order comes back unchanged if the design is
    so tight that no swap is found.

    >>> from daxlab.orders import generate_order
    >>> order = generate_order(Design(), seed=1)
    >>> check_order(neighbouring_order(Design(), seed=2, order=order), Design())
    []
    """
    draft, random = Draft.of(Blueprint(design), order), Random(seed).random
    for _ in range(steps):
        any(try_step(draft, random) for _ in range(_TRIES_PER_STEP))
    neighbour = replace_own_objects(draft.blueprint, to_order(draft.blueprint, draft.rows), random)
    # The swaps know nothing of replacing foils, which are drawn anew.
    return order if design.foils_replace_object and check_order(neighbour, design) else neighbour


def try_step(draft: Draft, random: Uniform) -> bool:
    """Propose one swap, and make it if the order stays valid."""
    blueprint, rows = draft.blueprint, draft.rows
    here = int(random() * len(rows))
    reach = len(rows) if random() < 0.7 else 3
    there = (here + 1 + int(random() * reach)) % len(rows)
    if random() < 0.2 or blueprint.group_of[rows[here][0]] != blueprint.group_of[rows[there][0]]:
        if sorted(rows[here]) == sorted(rows[there]):
            return False
        draft.swap_trials(here, there)
        if draft.sequence_faults(here, there):
            draft.swap_trials(here, there)
            return False
        return True
    return _try_swap(draft, random, here, int(random() * blueprint.width), there, keep_gap=True)


def relax(draft: Draft, random: Uniform, pairs: list[int]) -> None:
    """Try a swap for each of these pairs, keeping the diversities but ignoring the sequence.

    Steering down to a diversity leaves some pairs together more often than it needs. This undoes that.
    """
    for pair in pairs:
        group = draft.blueprint.groups[draft.blueprint.group_of[pair]]
        trials, others = draft.trials_of[pair], draft.trials_of[group[int(random() * len(group))]]
        here, there = trials[int(random() * len(trials))], others[int(random() * len(others))]
        if pair not in draft.rows[there]:
            _try_swap(draft, random, here, draft.rows[here].index(pair), there, keep_gap=False)


def _try_swap(draft: Draft, random: Uniform, here: int, column: int, there: int, keep_gap: bool) -> bool:
    row, other_row = draft.rows[here], draft.rows[there]
    free = [other for other in draft.blueprint.columns_like[column] if other_row[other] not in row]
    if not free or row[column] in other_row:
        return False
    other_column = free[int(random() * len(free))]
    first, second = row[column], other_row[other_column]
    if keep_gap and (draft.clashes(first, here, there) or draft.clashes(second, there, here)):
        return False
    draft.swap(here, column, there, other_column)
    if (
        draft.missed_ranges()
        or draft.confusions(first, there)
        or draft.confusions(second, here)
        or (draft.blueprint.has_pattern_rules and draft.pattern_faults(first) + draft.pattern_faults(second))
    ):
        draft.swap(here, column, there, other_column)
        return False
    return True


def renumber(blueprint: Blueprint, rows: Rows, random: Uniform) -> Rows:
    """Renumber interchangeable pairs at random, and half the time play the order backwards."""
    if blueprint.wanted.set_foils:  # they have fixed numbers, and may have fixed encounters
        return rows
    alike = defaultdict(list)
    for pair, frequency in blueprint.frequencies.items():
        alike[frequency, blueprint.group_of[pair], blueprint.range_of[pair], blueprint.spacings[pair]].append(
            pair
        )
    renumbered: dict[int, int] = {}
    for numbers in (*alike.values(), blueprint.unnamed):
        renumbered.update(zip(numbers, shuffled(numbers, random), strict=True))
    return [[renumbered[number] for number in row] for row in (rows if random() < 0.5 else rows[::-1])]
