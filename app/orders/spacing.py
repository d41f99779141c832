"""A first draft for pairs that have their own spacing: a most or exact gap, or gaps that differ."""

from collections import Counter, defaultdict
from itertools import accumulate, pairwise
from math import log
from typing import NamedTuple

from .blueprint import Blueprint
from .dealing import fill_places
from .draft import Rows
from .shuffling import Uniform, shuffled


class Pattern(NamedTuple):
    """The trials of a pair with an exact gap: `length` of them, each `lag` after the one before.

    One place for any other pair of the group is a pattern too, of length 1 and lag 0.
    """

    group: int
    length: int = 1
    lag: int = 0

    def trials(self, start: int) -> list[int]:
        return [start + turn * self.lag for turn in range(self.length)]


def deal_by_spacing(blueprint: Blueprint, random: Uniform, steps: int) -> Rows | None:
    """Rows of pairs in sequence, with every exact gap kept and the other gaps roughly. None at a dead end.

    No swap can move a pair with an exact gap, so those are fitted together first. The others then take the
    places that are left, and are put right by `Repair`.
    """
    exact: dict[Pattern, list[int]] = defaultdict(list)
    flexible: dict[int, list[int]] = defaultdict(list)
    needed: Counter[Pattern] = Counter()
    for pair in shuffled(blueprint.frequencies, random):
        group, frequency = blueprint.group_of[pair], blueprint.frequencies[pair]
        least, most = blueprint.spacings[pair]
        if least == most:
            pattern = Pattern(group, frequency, lag=least + 1)
            exact[pattern].append(pair)
            needed[pattern] += 1
        else:
            flexible[group].append(pair)
            needed[Pattern(group)] += frequency

    placed = _ExactCover(blueprint, needed, random).solve(steps)
    if placed is None:
        return None
    rows: Rows = [[] for _ in range(blueprint.trials)]
    places: dict[int, Rows] = defaultdict(list)
    for start, pattern in placed:
        if pattern in exact:
            pair = exact[pattern].pop()
            for trial in pattern.trials(start):
                rows[trial].append(pair)
        else:
            places[pattern.group].append(rows[start])
    for group, pairs in flexible.items():
        timed = sorted((time, pair) for pair in pairs for time in _times(blueprint, pair, random))
        if not fill_places(places[group], [pair for _, pair in timed]):
            return None
    return rows


def _times(blueprint: Blueprint, pair: int, random: Uniform) -> list[float]:
    """Random times, in trials, at which this pair could appear if it had the order to itself."""
    frequency = blueprint.frequencies[pair]
    least, most = blueprint.spacings[pair]
    slack = blueprint.trials - 1 - (frequency - 1) * (least + 1)
    cuts = sorted(slack * random() for _ in range(frequency))
    beyond_least = [later - earlier for earlier, later in pairwise(cuts)]
    if most is not None:
        room = most - least
        beyond_least = [each if each <= room else room * random() for each in beyond_least]
    start = (slack - sum(beyond_least)) * random()
    return list(accumulate((least + 1 + each for each in beyond_least), initial=start))


class _ExactCover:
    """Fills every place of every trial with patterns, by backtracking search in random order."""

    def __init__(self, blueprint: Blueprint, needed: Counter[Pattern], random: Uniform) -> None:
        self.blueprint, self.needed, self.random = blueprint, needed, random
        self.on_trial: list[list[Pattern]] = [[] for _ in range(blueprint.trials)]
        self.placed: list[tuple[int, Pattern]] = []
        self.starts: Counter[tuple[int, Pattern]] = Counter()
        # Two pairs with one pattern and one start would be inseparable.
        self.most_per_start = blueprint.width if blueprint.design.allow_inseparable else 1

    def solve(self, steps: int) -> list[tuple[int, Pattern]] | None:
        """Each pattern with its first trial, earliest first. None after backing up `steps` times."""
        untried = [self._options(0)]
        trial = 0
        while steps > 0:
            if untried[-1]:
                self._place(trial, untried[-1].pop())
                while len(self.on_trial[trial]) == self.blueprint.width:
                    trial += 1
                    if trial == self.blueprint.trials:
                        return self.placed
                untried.append(self._options(trial))
            elif self.placed:
                untried.pop()
                trial = self._take_back()
                steps -= 1
            else:
                break
        return None

    def _options(self, trial: int) -> list[Pattern]:
        """The patterns that can start here. Those with the least room to spare tend to come last."""
        keys = {}
        for pattern, needed in self.needed.items():
            if needed:
                starts_left = self.blueprint.trials - (pattern.length - 1) * pattern.lag - trial
                per_start = self.most_per_start if pattern.lag else self.blueprint.width
                if needed > starts_left * per_start:
                    return []
                if self.starts[trial, pattern] < per_start and self._fits(pattern, trial):
                    # Sorting by these keys is weighted sampling without replacement.
                    keys[pattern] = log(1 - self.random()) * starts_left / needed
        return sorted(keys, key=keys.__getitem__)

    def _fits(self, pattern: Pattern, start: int) -> bool:
        for trial in pattern.trials(start):
            others = self.on_trial[trial]
            if others and (len(others) == self.blueprint.width or others[0].group != pattern.group):
                return False
        return True

    def _place(self, start: int, pattern: Pattern) -> None:
        self.placed.append((start, pattern))
        self.starts[start, pattern] += 1
        self.needed[pattern] -= 1
        for trial in pattern.trials(start):
            self.on_trial[trial].append(pattern)

    def _take_back(self) -> int:
        start, pattern = self.placed.pop()
        self.starts[start, pattern] -= 1
        self.needed[pattern] += 1
        for trial in pattern.trials(start):
            self.on_trial[trial].pop()
        return start
