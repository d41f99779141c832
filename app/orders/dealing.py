"""First drafts: deal the pairs onto trials, and line the trials up."""

from collections import Counter, deque
from collections.abc import Iterable
from itertools import chain, cycle, islice

from .blueprint import Blueprint
from .draft import Rows
from .shuffling import Uniform, shuffled

_PLACES_TRIED = 48
_CROWDED = 0.6


def deal(blueprint: Blueprint, random: Uniform, evenly: bool) -> Rows | None:
    """Trials with the right frequencies and groups, or None if a number stays twice on one of them.

    Dealing `evenly` spaces each number's appearances as far apart as it can, which wide gaps need.
    """
    arrange = _spaced if evenly else shuffled
    timed: list[tuple[float, list[int]]] = []
    for group, trials in zip(blueprint.groups, blueprint.group_trials, strict=True):
        deck = [pair for pair in group for _ in range(blueprint.frequencies[pair])]
        rows: Rows = [[] for _ in range(trials)]
        _add(rows, arrange(deck, random))
        # The rarest pairs take the turns left over, since they have the most room.
        lenders = cycle(sorted(shuffled(group, random), key=blueprint.frequencies.__getitem__))
        for columns in blueprint.lent_columns:
            _add(rows, arrange(list(islice(lenders, len(columns) * trials)), random))
        if not _separate_doubles(blueprint, rows, random):
            return None
        phase = random()
        timed += [((trial + phase) / trials, row) for trial, row in enumerate(rows)]
    rows = [row for _, row in sorted(timed)]
    if blueprint.unnamed:
        cards = list(
            islice(
                cycle(shuffled(blueprint.unnamed, random)), len(blueprint.object_columns) * blueprint.trials
            )
        )
        _add(rows, cards if evenly else shuffled(cards, random))
        if not _separate_doubles(blueprint, rows, random):
            return None
    return rows


def deal_extras(blueprint: Blueprint, rows: Rows, random: Uniform) -> bool:
    """Add the extras to rows of pairs that are already in sequence, and say whether all found a place.

    The set foils go to their words, and the other places are shared out equally.
    """
    by_group: list[Rows] = [[] for _ in blueprint.groups]
    for row in rows:
        by_group[blueprint.group_of[row[0]]].append(row)
    lenders = [cycle(shuffled(group, random)) for group in blueprint.groups]
    pools = list(zip(by_group, lenders, strict=True))
    if not all(_share_out(*pool, width=blueprint.word_columns.stop, random=random) for pool in pools):
        return False
    if not _deal_set_foils(blueprint, rows, random):
        return False
    if blueprint.unnamed:
        pools = [(rows, cycle(shuffled(blueprint.unnamed, random)))]
    return all(_share_out(*pool, width=blueprint.width, random=random) for pool in pools)


def _share_out(rows: Rows, in_turn: Iterable[int], width: int, random: Uniform) -> bool:
    places = [row for row in rows for _ in range(width - len(row))]
    return fill_places(places, shuffled(islice(in_turn, len(places)), random))


def _deal_set_foils(blueprint: Blueprint, rows: Rows, random: Uniform) -> bool:
    rows_of: dict[int, Rows] = {word: [] for word in blueprint.frequencies}
    for row in rows:
        for word in row:
            rows_of[word].append(row)
    # If set foils fill most places, each takes its word's emptiest trials, so as to leave room for the next.
    wanted = sum(each.meetings for each in blueprint.extra_foils)
    is_crowded = wanted > _CROWDED * len(blueprint.object_columns) * blueprint.trials
    # Those with listed encounters have no choice, so they go first.
    for word, foil, meetings, encounters in sorted(
        blueprint.extra_foils, key=lambda each: not each.encounters
    ):
        listed = [rows_of[word][encounter - 1] for encounter in encounters]
        candidates = listed or shuffled(rows_of[word], random)
        free = [row for row in candidates if len(row) < blueprint.width and foil not in row]
        if len(free) < meetings:
            return False
        if is_crowded:
            free.sort(key=len)
        for row in free[:meetings]:
            row.append(foil)
    return True


def fill_places(places: Rows, numbers: list[int]) -> bool:
    """Add the nth number to the nth of these rows, or a near one if it is there already. False if stuck."""
    for index, row in enumerate(places):
        later = (other for other in range(index, len(numbers)) if numbers[other] not in row)
        earlier = (
            other
            for other in reversed(range(index))
            if numbers[other] not in row and numbers[index] not in places[other]
        )
        other = next(chain(later, earlier), None)
        if other is None:
            return False
        if other < index:
            places[other][places[other].index(numbers[other])] = numbers[index]
        numbers[index], numbers[other] = numbers[other], numbers[index]
        row.append(numbers[index])
    return True


def _add(rows: Rows, cards: list[int]) -> None:
    size = len(cards) // len(rows)
    for trial, row in enumerate(rows):
        row += cards[trial * size : trial * size + size]


def _spaced(deck: Iterable[int], random: Uniform) -> list[int]:
    counts = Counter(deck)
    phases = {number: random() for number in counts}
    times = [((turn + phases[number]) / n, number) for number, n in counts.items() for turn in range(n)]
    return [number for _, number in sorted(times)]


def _separate_doubles(blueprint: Blueprint, rows: Rows, random: Uniform) -> bool:
    doubtful = [row for row in rows if len(set(row)) < len(row)]
    for _ in range(200 + 20 * len(rows) * blueprint.width):
        if not doubtful:
            break
        row = doubtful[-1]
        doubles = [column for column, number in enumerate(row) if row.count(number) > 1]
        if not doubles:
            doubtful.pop()
            continue
        column, other_row = doubles[int(random() * len(doubles))], rows[int(random() * len(rows))]
        if row[column] not in other_row or (blueprint.lent_columns and random() < 0.1):
            columns = blueprint.columns_like[column]
            other_column = columns[int(random() * len(columns))]
            if row[column] in other_row:  # only passes the double on, to where it may be easier to fix
                doubtful.append(other_row)
            row[column], other_row[other_column] = other_row[other_column], row[column]
    return not doubtful


def line_up(rows: Rows, gap: int, random: Uniform, work: int) -> tuple[Rows, bool]:
    """Put the trials in a random sequence, and say whether `work` comparisons sufficed to keep the gap.

    They are inserted into a ring, which is then cut anywhere. A line would draw the frequent pairs to its
    two ends, where they have fewer neighbours; in a ring every trial is equally likely to come first.
    """
    waiting = deque((sum(1 << number for number in row), row) for row in shuffled(rows, random))
    ring = [waiting.popleft()]
    failures = 0
    while waiting and work > 0:
        trial = waiting.popleft()
        # When all the waiting trials have failed, one takes the place of a trial that may fit elsewhere.
        displacing = failures > min(len(waiting), 8)
        place, spent = _find_place(ring, trial[0], gap, displacing, random)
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
        ring.insert(int(random() * len(ring)), trial)
    cut = int(random() * len(ring))
    return [row for _, row in ring[cut:] + ring[:cut]], not waiting


def _find_place(
    ring: list[tuple[int, list[int]]], numbers: int, gap: int, displacing: bool, random: Uniform
) -> tuple[int | None, int]:
    size, spent = len(ring), 1
    steps = range(min(gap, size))
    for _ in range(min(size, _PLACES_TRIED)):
        place = int(random() * size)
        for step in steps:
            spent += 1
            if numbers & ring[place - 1 - step][0] or numbers & ring[(place + displacing + step) % size][0]:
                break
        else:
            return place, spent
    return None, spent
