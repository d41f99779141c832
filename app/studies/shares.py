"""Dividing a target sample among the cells of a design, and finding where finishers are missing."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from ..tasks.base import Factor

# A participant's level of every factor that has more than one.
Cell = dict[str, str]
# How many people each cell has.
Tally = Sequence[tuple[Cell, int]]


class Group:
    """The finishers who share the levels in `cell`, which the next factor splits into smaller groups.

    A group's share of the target is divided equally among these. What does not divide goes, one each, to
    whichever get there first.
    """

    def __init__(self, cell: Cell, finishers: Tally, next_factor: Callable[[Cell], Factor | None]) -> None:
        self._cell, self._finishers, self._next_factor = cell, finishers, next_factor
        self._size = sum(people for _, people in finishers)
        self._missing: dict[int, int] = {}

    @cached_property
    def subgroups(self) -> dict[str, "Group"]:
        if not (factor := self._next_factor(self._cell)):
            return {}
        by_level = defaultdict(list)
        for cell, people in self._finishers:
            by_level[cell.get(factor.name)].append((cell, people))
        return {
            level: Group(self._cell | {factor.name: level}, by_level[level], self._next_factor)
            for level in factor.levels
        }

    def missing(self, share: int) -> int:
        """The fewest further finishers that give this group its share, and every group inside it its own."""
        if not (share and self._size and self.subgroups):
            return max(0, share - self._size)
        if share not in self._missing:
            each, left_over = self._divide(share)
            groups = self.subgroups.values()
            for_one_more = sorted(group.missing(each + 1) - group.missing(each) for group in groups)
            self._missing[share] = sum(group.missing(each) for group in groups) + sum(
                for_one_more[:left_over]
            )
        return self._missing[share]

    def lacking(self, share: int) -> dict[str, int]:
        """The levels of the next factor that need another finisher, each with its own share."""
        each, left_over = self._divide(share)
        with_one_more = sum(
            group.missing(each + 1) == group.missing(each) for group in self.subgroups.values()
        )
        lacking = {}
        for level, group in self.subgroups.items():
            if group.missing(each):
                lacking[level] = each
            elif with_one_more < left_over and group.missing(each + 1):
                lacking[level] = each + 1
        return lacking

    def _divide(self, share: int) -> tuple[int, int]:
        # Finishers of an earlier version with other levels count towards the target, but in no subgroup.
        unplaced = self._size - sum(group._size for group in self.subgroups.values())
        return divmod(max(0, share - unplaced), len(self.subgroups))
