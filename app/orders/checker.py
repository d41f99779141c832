"""Verify an order against its design. It shares no code with the search, so as to catch its faults."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ..wording import count
from .design import Design
from .learnability import rival_objects
from .order import Order
from .statistics import order_statistics
from .vocabulary import Vocabulary, name_pairs, vocabulary


def check_order(order: Order, design: Design) -> list[str]:
    """Every way in which the order departs from the design, in words. Empty if it is valid."""
    wanted = vocabulary(design)
    if malformed := list(_malformed_trials(order, design, wanted)):
        return malformed
    return [
        *_frequencies_and_twins(order, design, wanted),
        *_rivals(order, design, wanted),
        *_groups_and_gaps(order, design, wanted),
        *_uneven_extras(order, design, wanted),
        *_missed_diversities(order, design, wanted),
    ]


def _malformed_trials(order: Order, design: Design, wanted: Vocabulary) -> Iterator[str]:
    pairs = set(wanted.frequencies)
    extra_objects = set(wanted.unnamed) or pairs
    shape = (design.pairs_per_trial, design.extra_words_per_trial, design.extra_objects_per_trial)
    for number, trial in enumerate(order, 1):
        words, objects = set(trial.words), set(trial.objects)
        both = len(words & objects)
        found = (both, len(words) - both, len(objects) - both)
        if len(words) < len(trial.words) or len(objects) < len(trial.objects):
            yield f"Trial {number} has the same word or object twice."
        elif found != shape:
            yield f"Trial {number} has {_describe(*found)}, not {_describe(*shape)}."
        elif strangers := (words - pairs) or (objects - words - extra_objects):
            yield f"Trial {number} has number {min(strangers)}, for which the design has no such place."


def _describe(pairs: int, words: int, objects: int) -> str:
    extras = [count(n, noun) for n, noun in ((words, "extra word"), (objects, "extra object")) if n]
    return " and ".join([count(pairs, "pair"), *extras])


def _frequencies_and_twins(order: Order, design: Design, wanted: Vocabulary) -> Iterator[str]:
    trials = defaultdict(list)
    for number, (words, objects, *_) in enumerate(order):
        for shown in objects:
            if shown in words or shown in wanted.unnamed:
                trials[shown].append(number)
    for pair, frequency in wanted.frequencies.items():
        if len(trials[pair]) != frequency:
            yield f"Pair {pair} appears on {count(len(trials[pair]), 'trial')}, not {frequency}."
    if design.allow_inseparable:
        return
    first_with: dict[tuple[int, ...], int] = {}
    for number in sorted(trials):
        twin = first_with.setdefault(tuple(trials[number]), number)
        if twin != number and twin in wanted.frequencies and trials[number]:
            kind = "unnamed object" if number in wanted.unnamed else "pair"
            yield f"Pair {twin} and {kind} {number} are inseparable: they share exactly the same trials."


def _rivals(order: Order, design: Design, wanted: Vocabulary) -> Iterator[str]:
    if design.allow_inseparable or not (design.extra_words_per_trial or design.extra_objects_per_trial):
        return
    for word, rival in rival_objects(order).items():
        # A word with a single trial cannot help meeting everything there as often as its own object.
        if wanted.frequencies[word] > 1:
            yield f"Word {word} cannot be learned: it meets object {rival} at least as often as its own."


def _groups_and_gaps(order: Order, design: Design, wanted: Vocabulary) -> Iterator[str]:
    group_of = {pair: group[0] for group in wanted.groups for pair in group}
    latest: dict[int, int] = {}
    gap = design.least_gap
    for number, (words, objects, *_) in enumerate(order, 1):
        group = group_of[words[0]]
        for pair in {*words, *objects}:
            if group_of.get(pair, group) != group:
                yield f"Trial {number} mixes groups: it has pairs {words[0]} and {pair}."
            if pair in latest and number - latest[pair] <= gap:
                kind = "Unnamed object" if pair in wanted.unnamed else "Pair"
                yield f"{kind} {pair} is on trials {latest[pair]} and {number}, but the least gap is {gap}."
            latest[pair] = number


def _uneven_extras(order: Order, design: Design, wanted: Vocabulary) -> Iterator[str]:
    if not design.extra_words_per_trial and not design.extra_objects_per_trial:
        return
    heard = Counter(word for trial in order for word in trial.words if word not in trial.objects)
    shown = Counter(thing for trial in order for thing in trial.objects if thing not in trial.words)
    for kind, turns in (("word", heard), ("object", shown)):
        for lenders in (*wanted.groups, wanted.unnamed):
            by_turns = sorted(lenders, key=turns.__getitem__)
            if by_turns and turns[by_turns[-1]] - turns[by_turns[0]] > 1:
                yield (
                    f"Extra {kind}s do not take equal turns: {kind} {by_turns[-1]} has "
                    f"{turns[by_turns[-1]]} and {kind} {by_turns[0]} has {turns[by_turns[0]]}."
                )


def _missed_diversities(order: Order, design: Design, wanted: Vocabulary) -> Iterator[str]:
    measured = order_statistics(order) if wanted.targets else {}
    for pairs, diversity in wanted.targets:
        mean = sum(measured[pair].diversity for pair in pairs if pair in measured) / len(pairs)
        if round(abs(mean - diversity) - design.diversity_tolerance, 9) > 0:
            yield (
                f"The mean diversity of {name_pairs(pairs)} is {mean:.2f}, "
                f"not within {design.diversity_tolerance:g} of {diversity:g}."
            )
