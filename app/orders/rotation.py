"""A first draft for designs with no slack, whose pairs must follow each other almost in rotation."""

from collections import Counter
from itertools import cycle, islice

from .blueprint import Blueprint
from .dealing import Chance, shuffled
from .draft import Rows


def deal_in_rotation(plan: Blueprint, chance: Chance) -> Rows | None:
    """Fill one trial after another with the rested numbers that are owed most. None at a dead end.

    Where every swap breaks a gap, repair cannot move. This keeps the gaps from the start.
    """
    owed = _appearances(plan, chance)
    in_all = sum(owed.values(), Counter[int]())
    noise = 4 * chance()
    rows: Rows = []
    for trial in range(plan.trials):
        resting = {number for row in rows[max(trial - plan.gap, 0) :] for number in row}
        options = []
        for group in plan.groups:
            row: list[int] = []
            for columns, times in owed.items():
                numbers = plan.unnamed if columns.start >= plan.group_width else group
                free = [n for n in numbers if times[n] and n not in resting and n not in row]
                free.sort(key=lambda n: -in_all[n] - times[n] / 2 - noise * chance())
                row += free[: len(columns)]
            if len(row) == plan.width:
                options.append((max(in_all[n] for n in row[: plan.group_width]) + noise * chance(), row))
        if not options:
            return None
        rows.append(max(options)[1])
        for number, columns in zip(rows[-1], plan.columns_like, strict=True):
            owed[columns][number] -= 1
            in_all[number] -= 1
    return rows


def _appearances(plan: Blueprint, chance: Chance) -> dict[range, Counter[int]]:
    """How often each number must stand in each kind of column. Any pair may get an extra's spare turns."""
    owed = {columns: Counter[int]() for columns in plan.columns_like}
    owed[plan.pair_columns].update(plan.frequencies)
    noise = 8 * chance()
    for group, trials in zip(plan.groups, plan.group_trials, strict=True):
        lenders = cycle(sorted(group, key=lambda pair: plan.frequencies[pair] + noise * chance()))
        for columns in plan.lent_columns:
            owed[columns].update(islice(lenders, len(columns) * trials))
    if plan.unnamed:
        turns = len(plan.object_columns) * plan.trials
        owed[plan.object_columns].update(islice(cycle(shuffled(plan.unnamed, chance)), turns))
    return owed
