"""First drafts: deal the pairs onto trials, and line the trials up."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from typing import TypeVar

from .blueprint import Blueprint
from .draft import Rows

Chance = Callable[[], float]
T = TypeVar("T")

_PLACES_TRIED = 48


def shuffled(things: Iterable[T], chance: Chance) -> list[T]:
    """Faster than `random.shuffle`, and the same in every version of Python."""
    return sorted(things, key=lambda _: chance())


def deal(plan: Blueprint, chance: Chance, evenly: bool) -> Rows | None:
    """Trials with the right frequencies and groups, or None if a number stays twice on one of them.

    Dealing `evenly` spaces each number's appearances as far apart as it can, which wide gaps need.
    """
    arrange = _spaced if evenly else shuffled
    timed: list[tuple[float, list[int]]] = []
    for group, trials in zip(plan.groups, plan.group_trials, strict=True):
        deck = [pair for pair in group for _ in range(plan.frequencies[pair])]
        rows: Rows = [[] for _ in range(trials)]
        _add(rows, arrange(deck, chance))
        # The rarest pairs take the turns left over, since they have the most room.
        lenders = cycle(sorted(shuffled(group, chance), key=plan.frequencies.__getitem__))
        for columns in plan.lent_columns:
            _add(rows, arrange(list(islice(lenders, len(columns) * trials)), chance))
        if not _part_doubles(plan, rows, chance):
            return None
        phase = chance()
        timed += [((trial + phase) / trials, row) for trial, row in enumerate(rows)]
    rows = [row for _, row in sorted(timed)]
    if plan.unnamed:
        cards = list(islice(cycle(shuffled(plan.unnamed, chance)), len(plan.object_columns) * plan.trials))
        _add(rows, cards if evenly else shuffled(cards, chance))
        if not _part_doubles(plan, rows, chance):
            return None
    return rows


def _add(rows: Rows, cards: list[int]) -> None:
    size = len(cards) // len(rows)
    for trial, row in enumerate(rows):
        row += cards[trial * size : trial * size + size]


def _spaced(deck: Iterable[int], chance: Chance) -> list[int]:
    counts = Counter(deck)
    phases = {number: chance() for number in counts}
    times = [((turn + phases[number]) / n, number) for number, n in counts.items() for turn in range(n)]
    return [number for _, number in sorted(times)]


def _part_doubles(plan: Blueprint, rows: Rows, chance: Chance) -> bool:
    doubtful = [row for row in rows if len(set(row)) < len(row)]
    for _ in range(200 + 20 * len(rows) * plan.width):
        if not doubtful:
            break
        row = doubtful[-1]
        doubles = [column for column, number in enumerate(row) if row.count(number) > 1]
        if not doubles:
            doubtful.pop()
            continue
        column, other_row = doubles[int(chance() * len(doubles))], rows[int(chance() * len(rows))]
        if row[column] not in other_row or (plan.lent_columns and chance() < 0.1):
            columns = plan.columns_like[column]
            other_column = columns[int(chance() * len(columns))]
            if row[column] in other_row:  # only passes the double on, to where it may be easier to part
                doubtful.append(other_row)
            row[column], other_row[other_column] = other_row[other_column], row[column]
    return not doubtful


def line_up(rows: Rows, gap: int, chance: Chance, work: int) -> tuple[Rows, bool]:
    """Put the trials in a random sequence, and say whether `work` comparisons sufficed to keep the gap.

    They are inserted into a ring, which is then cut anywhere. A line would draw the frequent pairs to its
    two ends, where they have fewer neighbours; in a ring every trial is equally likely to come first.
    """
    waiting = deque((sum(1 << number for number in row), row) for row in shuffled(rows, chance))
    ring = [waiting.popleft()]
    failures = 0
    while waiting and work > 0:
        trial = waiting.popleft()
        # When all the waiting trials have failed, one takes the place of a trial that may fit elsewhere.
        displacing = failures > min(len(waiting), 8)
        place, spent = _find_place(ring, trial[0], gap, displacing, chance)
        work -= spent
        if place is None:
            waiting.append(trial)
            failures = 0 if displacing else failures + 1
            continue
        if displacing:
            waiting.appendleft(ring.pop(place))
        ring.insert(place, trial)
        failures = 0
    for trial in waiting:
        ring.insert(int(chance() * len(ring)), trial)
    cut = int(chance() * len(ring))
    return [row for _, row in ring[cut:] + ring[:cut]], not waiting


def _find_place(
    ring: list[tuple[int, list[int]]], numbers: int, gap: int, displacing: bool, chance: Chance
) -> tuple[int | None, int]:
    size, spent = len(ring), 1
    steps = range(min(gap, size))
    for _ in range(min(size, _PLACES_TRIED)):
        place = int(chance() * size)
        for step in steps:
            spent += 1
            if numbers & ring[place - 1 - step][0] or numbers & ring[(place + displacing + step) % size][0]:
                break
        else:
            return place, spent
    return None, spent
