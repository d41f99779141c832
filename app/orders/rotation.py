"""A first draft for designs with no slack, whose pairs must follow each other almost in rotation."""

from collections import Counter
from itertools import cycle, islice

from .blueprint import Blueprint
from .draft import Rows
from .shuffling import Uniform, shuffled


def deal_in_rotation(blueprint: Blueprint, random: Uniform) -> Rows | None:
    """Fill one trial after another with the numbers that are past their gap and have most turns left.

    Where every swap breaks a gap, repair cannot move. This keeps the gaps from the start. None at a dead end.
    """
    owed = _appearances(blueprint, random)
    in_all = sum(owed.values(), Counter[int]())
    noise = 4 * random()
    rows: Rows = []
    for trial in range(blueprint.trials):
        resting = {number for row in rows[max(trial - blueprint.gap, 0) :] for number in row}
        options = []
        for group in blueprint.groups:
            row: list[int] = []
            for columns, times in owed.items():
                numbers = blueprint.unnamed if columns.start >= blueprint.group_width else group
                free = [n for n in numbers if times[n] and n not in resting and n not in row]
                free.sort(key=lambda n: -in_all[n] - times[n] / 2 - noise * random())
                row += free[: len(columns)]
            if len(row) == blueprint.width:
                options.append((max(in_all[n] for n in row[: blueprint.group_width]) + noise * random(), row))
        if not options:
            return None
        rows.append(max(options)[1])
        for number, columns in zip(rows[-1], blueprint.columns_like, strict=True):
            owed[columns][number] -= 1
            in_all[number] -= 1
    return rows


def _appearances(blueprint: Blueprint, random: Uniform) -> dict[range, Counter[int]]:
    """How often each number must stand in each kind of column. Any pair may get an extra's spare turns."""
    owed = {columns: Counter[int]() for columns in blueprint.columns_like}
    owed[blueprint.pair_columns].update(blueprint.frequencies)
    noise = 8 * random()
    for group, trials in zip(blueprint.groups, blueprint.group_trials, strict=True):
        lenders = cycle(sorted(group, key=lambda pair: blueprint.frequencies[pair] + noise * random()))
        for columns in blueprint.lent_columns:
            owed[columns].update(islice(lenders, len(columns) * trials))
    if blueprint.unnamed:
        turns = len(blueprint.object_columns) * blueprint.trials
        owed[blueprint.object_columns].update(islice(cycle(shuffled(blueprint.unnamed, random)), turns))
    return owed
