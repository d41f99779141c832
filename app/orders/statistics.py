"""Measures of each pair in an order (Kachergis, Yu & Shiffrin, 2017)."""

from collections import Counter
from typing import NamedTuple

from .order import Order


class PairStatistics(NamedTuple):
    """Where a trial's words and objects differ, `frequency` needs both the word and the object to be there.

    For the other measures either will do, and an object that is never named is a companion but not a pair.
    """

    frequency: int
    """Trials it appears on."""
    group_size: int
    """Pairs it is linked to through shared trials, itself included."""
    diversity: int
    """Different companions it appears with."""
    companion_frequency: float
    """How often it meets a companion, on average; 0 without companions."""
    context_familiarity: float
    """Its companions' mean appearances so far when it meets them, that trial included; 0 without any."""
    age_of_exposure: int
    """The number of its first trial, from 1."""


def co_occurrences(order: Order) -> Counter[tuple[int, int]]:
    """The number of trials that each (word, object) shares."""
    return Counter((word, shown) for trial in order for word in trial.words for shown in trial.objects)


def order_statistics(order: Order) -> dict[int, PairStatistics]:
    """The statistics of each pair whose word is spoken, in pair order.

    >>> from daxlab.orders import parse_order
    >>> order_statistics(parse_order("1 2\\n1 3", "example"))[1].diversity
    2
    """
    appearances: dict[int, int] = {}
    first: dict[int, int] = {}
    familiarity: dict[int, int] = {}
    met: dict[int, list[int]] = {}  # everyone on its trials, itself included
    spoken: set[int] = set()
    apart: list[int] = []
    for number, (present, objects, _, _) in enumerate(order, 1):
        spoken.update(present)
        if present != objects:
            apart += set(present).symmetric_difference(objects)
            present = tuple({*present, *objects})
        total = 0
        for pair in present:
            if pair in first:
                appearances[pair] = so_far = appearances[pair] + 1
                met[pair] += present
                total += so_far
            else:
                appearances[pair], first[pair], familiarity[pair], met[pair] = 1, number, 0, [*present]
                total += 1
        for pair in present:
            familiarity[pair] += total

    companions = {pair: set(met[pair]) for pair in sorted(spoken)}
    group_sizes = _group_sizes(companions)
    times_apart = Counter(apart) if apart else {}
    statistics = {}
    for pair, present_with in companions.items():
        own, diversity = appearances[pair], len(present_with) - 1
        meetings = len(met[pair]) - own
        statistics[pair] = PairStatistics(
            own - times_apart.get(pair, 0),
            group_sizes[pair],
            diversity,
            meetings / (diversity or 1),
            (familiarity[pair] - own * (own + 1) // 2) / (meetings or 1),  # less its own 1 + 2 + ... + own
            first[pair],
        )
    return statistics


def _group_sizes(companions: dict[int, set[int]]) -> dict[int, int]:
    sizes: dict[int, int] = {}
    ungrouped = set(companions)
    while ungrouped:
        group = [ungrouped.pop()]
        for pair in group:
            if linked := companions[pair] & ungrouped:
                ungrouped -= linked
                group += linked
        sizes.update(dict.fromkeys(group, len(group)))
    return sizes
