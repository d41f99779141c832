"""A design spelt out pair by pair, whichever keys it was written with."""

from typing import NamedTuple

from ..errors import InputError
from ..wording import count
from .design import USUAL_FREQUENCY, USUAL_PAIRS, Design
from .limits import MOST_PAIRS


class Target(NamedTuple):
    """The mean diversity that some pairs must have."""

    pairs: range
    diversity: float


class Vocabulary(NamedTuple):
    frequencies: dict[int, int]
    groups: list[list[int]]
    targets: list[Target]
    unnamed: range


def vocabulary(design: Design) -> Vocabulary:
    """Raises `InputError` if the design's keys contradict each other."""
    frequencies: dict[int, int] = {}
    groups: dict[str, list[int]] = {}
    targets = []
    for listed, group, diversity in _runs(design):
        pairs = range(len(frequencies) + 1, len(frequencies) + len(listed) + 1)
        if pairs[-1] + design.unnamed_objects > MOST_PAIRS:
            raise InputError(f"A design has at most {MOST_PAIRS:,} pairs and unnamed objects together.")
        frequencies.update(zip(pairs, listed, strict=True))
        groups.setdefault(group, []).extend(pairs)
        if diversity is not None:
            targets.append(Target(pairs, diversity))
    unnamed = range(len(frequencies) + 1, len(frequencies) + design.unnamed_objects + 1)
    return Vocabulary(frequencies, list(groups.values()), targets, unnamed)


def name_pairs(pairs: range | list[int]) -> str:
    """As in 'pairs 1-6, 13-18'."""
    members = set(pairs)
    firsts = [pair for pair in pairs if pair - 1 not in members]
    lasts = [pair for pair in pairs if pair + 1 not in members]
    runs = [f"{a}" if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)]
    return f"pair{'s' if len(pairs) > 1 else ''} {', '.join(runs)}"


def _runs(design: Design) -> list[tuple[list[int], str, float | None]]:
    if not design.subsets:
        return [(_frequencies(design), "", design.diversity)]
    for key in ("frequency", "zipf", "diversity"):
        if getattr(design, key) is not None:
            raise InputError(f"'{key}' cannot stand beside 'subsets', which set each pair's own. Remove one.")
    _refuse_other_count(design, sum(subset.pairs for subset in design.subsets), "the subsets have")
    return [([subset.frequency] * subset.pairs, subset.group, subset.diversity) for subset in design.subsets]


def _frequencies(design: Design) -> list[int]:
    if isinstance(design.frequency, tuple):
        if design.zipf:
            raise InputError("With 'zipf', 'frequency' is one number, the mean. Remove the list or 'zipf'.")
        _refuse_other_count(design, len(design.frequency), "'frequency' lists")
        return list(design.frequency)
    pairs, frequency = design.pairs or USUAL_PAIRS, design.frequency or USUAL_FREQUENCY
    if not design.zipf:
        return [frequency] * pairs
    trials = -(-pairs * frequency // design.pairs_per_trial)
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
