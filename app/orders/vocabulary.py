"""A design spelt out pair by pair, whichever keys it was written with."""

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby
from math import ceil
from typing import NamedTuple

from ..errors import InputError
from ..wording import count, some_of
from .design import USUAL_FREQUENCY, USUAL_PAIRS, Design, Subset
from .limits import MOST_PAIRS

_TOO_MANY_PAIRS = f"A design has at most {MOST_PAIRS:,} pairs and unnamed objects together."


class Diversity(NamedTuple):
    """The mean diversity that some pairs must have."""

    pairs: range
    mean: float


class Spacing(NamedTuple):
    """How many trials may lie between one appearance of a pair and its next."""

    least: int
    most: int | None = None


class SetFoil(NamedTuple):
    """An object that a word is heard with a set number of times."""

    word: int
    foil: int
    meetings: int
    encounters: tuple[int, ...]
    """Which of the word's trials show it, from 1. Empty if any may."""


class Vocabulary(NamedTuple):
    frequencies: dict[int, int]
    groups: list[list[int]]
    diversities: list[Diversity]
    unnamed: range
    spacings: dict[int, Spacing]
    extra_gap: int
    set_foils: list[SetFoil]


def vocabulary(design: Design) -> Vocabulary:
    """Raises `InputError` if the design's keys contradict each other."""
    frequencies = dict(enumerate(_listed_frequencies(design), 1))
    if len(frequencies) + design.unnamed_objects > MOST_PAIRS:
        raise InputError(_TOO_MANY_PAIRS)
    unnamed = range(len(frequencies) + 1, len(frequencies) + design.unnamed_objects + 1)
    groups: dict[str, list[int]] = {}
    diversities = []
    spacings: dict[int, Spacing] = {}
    foils: list[SetFoil] = []
    unnamed_in_turn = cycle(unnamed)
    for pairs, subset in _subsets(design, len(frequencies)):
        groups.setdefault(subset.group, []).extend(pairs)
        if subset.diversity is not None:
            diversities.append(Diversity(pairs, subset.diversity))
        spacings.update(dict.fromkeys(pairs, _spacing(design, subset, pairs)))
        rules = _foil_rules(design, subset, pairs)
        for word in pairs if rules else ():
            next_pairs = (pairs[(word - pairs.start + step) % len(pairs)] for step in range(1, len(pairs)))
            for rule, foil in zip(rules, unnamed_in_turn if unnamed else next_pairs, strict=False):
                foils.append(_set_foil(word, frequencies[word], foil, rule))
    extra_gap = design.least_gap if design.extra_gap is None else design.extra_gap
    return Vocabulary(frequencies, list(groups.values()), diversities, unnamed, spacings, extra_gap, foils)


def subset_names(design: Design) -> dict[int, str]:
    """The name of each pair's subset, for the subsets that have one.

    >>> subset_names(Design(subsets=[Subset(pairs=2, name="massed"), Subset(pairs=4)]))
    {1: 'massed', 2: 'massed'}
    """
    subsets = _subsets(design, len(_listed_frequencies(design)))
    return {pair: subset.name for pairs, subset in subsets if subset.name for pair in pairs}


def set_foils(design: Design) -> dict[int, tuple[int, ...]]:
    """The set foils of each word that has any, in the order in which the design lists them.

    >>> set_foils(Design(pairs=3, foil_rates=[0.5]))
    {1: (2,), 2: (3,), 3: (1,)}
    """
    by_word = groupby(vocabulary(design).set_foils, key=lambda each: each.word)
    return {word: tuple(each.foil for each in foils) for word, foils in by_word}


def name_pairs(pairs: range | list[int]) -> str:
    """As in 'pairs 1-6, 13-18'."""
    members = set(pairs)
    firsts = [pair for pair in pairs if pair - 1 not in members]
    lasts = [pair for pair in pairs if pair + 1 not in members]
    runs = [f"{a}" if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)]
    noun = "pairs" if len(pairs) > 1 else "pair"
    return f"{noun} {', '.join(runs)}"


def _subsets(design: Design, pair_count: int) -> Iterator[tuple[range, Subset]]:
    """Each subset with its pair numbers. A design without subsets is one subset."""
    first = 1
    for subset in design.subsets or [Subset(pairs=pair_count, diversity=design.diversity)]:
        yield range(first, first + subset.pairs), subset
        first += subset.pairs


def _spacing(design: Design, subset: Subset, pairs: range) -> Spacing:
    if design.exact_gap is not None and design.most_gap is not None:
        raise InputError("'exact_gap' cannot stand beside 'most_gap'. Remove one.")
    has_own_range = subset.least_gap is not None or subset.most_gap is not None
    if subset.exact_gap is not None:
        if has_own_range:
            raise InputError(
                f"The subset of {name_pairs(pairs)} has 'exact_gap' beside another gap. Keep only one."
            )
        return Spacing(subset.exact_gap, subset.exact_gap)
    if design.exact_gap is not None and not has_own_range:
        return Spacing(design.exact_gap, design.exact_gap)
    least = design.least_gap if subset.least_gap is None else subset.least_gap
    most = design.most_gap if subset.most_gap is None else subset.most_gap
    if most is not None and most < least:
        raise InputError(
            f"For {name_pairs(pairs)}, most_gap = {most} is below least_gap = {least}. "
            f"Set least_gap to {most} or less, or raise most_gap."
        )
    return Spacing(least, most)


def _foil_rules(design: Design, subset: Subset, pairs: range) -> Sequence[float | tuple[int, ...]]:
    """For each set foil of these pairs' words, its rate or its encounters."""
    source = design if subset.foil_rates is None and subset.foil_encounters is None else subset
    if source.foil_rates and source.foil_encounters:
        raise InputError("'foil_rates' cannot stand beside 'foil_encounters'. Remove one.")
    rules = source.foil_rates or source.foil_encounters or ()
    if len(rules) > (available := design.unnamed_objects or len(pairs) - 1):
        fix = "Raise unnamed_objects" if design.unnamed_objects else "Add pairs or unnamed_objects"
        raise InputError(
            f"Each word of {name_pairs(pairs)} needs {count(len(rules), 'set foil')}, but has only "
            f"{count(available, 'object')} to take them from. {fix}, or list fewer foils."
        )
    return rules


def _set_foil(word: int, frequency: int, foil: int, rule: float | tuple[int, ...]) -> SetFoil:
    if isinstance(rule, tuple):
        if max(rule) > frequency or len(set(rule)) < len(rule):
            raise InputError(
                f"'foil_encounters' lists {some_of(rule)}, but word {word} has {count(frequency, 'trial')}. "
                f"List different numbers from 1 to {frequency}."
            )
        return SetFoil(word, foil, len(rule), tuple(sorted(rule)))
    meetings = int(rule * frequency + 0.5)
    if not meetings:
        raise InputError(
            f"A foil rate of {rule:g} comes to none of word {word}'s {count(frequency, 'trial')}. "
            "Raise the rate or the frequency."
        )
    return SetFoil(word, foil, meetings, ())


def _listed_frequencies(design: Design) -> list[int]:
    if not design.subsets:
        return _frequencies(design)
    for key in ("frequency", "zipf", "diversity"):
        if getattr(design, key) is not None:
            raise InputError(f"'{key}' cannot stand beside 'subsets', which set each pair's own. Remove one.")
    pairs = sum(subset.pairs for subset in design.subsets)
    _refuse_other_count(design, pairs, "the subsets have")
    if pairs > MOST_PAIRS:
        raise InputError(_TOO_MANY_PAIRS)
    return [subset.frequency for subset in design.subsets for _ in range(subset.pairs)]


def _frequencies(design: Design) -> list[int]:
    if isinstance(design.frequency, tuple):
        if design.zipf:
            raise InputError("With 'zipf', 'frequency' is one number, the mean. Remove the list or 'zipf'.")
        _refuse_other_count(design, len(design.frequency), "'frequency' lists")
        return list(design.frequency)
    pairs, frequency = design.pairs or USUAL_PAIRS, design.frequency or USUAL_FREQUENCY
    if not design.zipf:
        return [frequency] * pairs
    trials = ceil(pairs * frequency / design.pairs_per_trial)
    return _zipfian(pairs, trials * design.pairs_per_trial, design.zipf)


def _refuse_other_count(design: Design, listed: int, source: str) -> None:
    if design.pairs not in (None, listed):
        raise InputError(
            f"'pairs' is {design.pairs}, but {source} {count(listed, 'pair')}. Correct it or leave it out."
        )


def _zipfian(pairs: int, appearances: int, exponent: float) -> list[int]:
    """Share out the appearances by largest remainder, after lifting the rarest pairs to one each."""
    weights = [rank**-exponent for rank in range(1, pairs + 1)]
    total = sum(weights)
    while len(weights) > 1 and appearances * weights[-1] < total:
        total -= weights.pop()
        appearances -= 1
    shares = [appearances * weight / total for weight in weights]
    frequencies = [int(share) for share in shares]
    by_remainder = sorted(range(len(shares)), key=lambda rank: frequencies[rank] - shares[rank])
    for rank in by_remainder[: appearances - sum(frequencies)]:
        frequencies[rank] += 1
    return frequencies + [1] * (pairs - len(frequencies))
