"""Verify a finished order against its design, so as to catch the search's faults.

It shares only `vocabulary`, which spells the design out pair by pair, with the search. The order itself is
counted afresh from its trials, here and in `statistics` and `learnability`, which the search does not use.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ..wording import count, some_of
from .design import Design
from .learnability import rival_objects
from .order import Order
from .statistics import co_occurrences, order_statistics
from .vocabulary import Vocabulary, name_pairs, vocabulary


def check_order(order: Order, design: Design) -> list[str]:
    """Every way in which the order departs from the design, in words. Empty if it is valid.

    >>> from daxlab.orders import parse_order
    >>> order = parse_order("1\\n2\\n2\\n1", "example")
    >>> check_order(order, Design(pairs=2, frequency=2, pairs_per_trial=1))[0]
    'Pair 2 is on trials 2 and 3, but the least gap is 1.'
    """
    wanted = vocabulary(design)
    # Where a foil replaces a word's object, the trial still counts as one of that pair's.
    as_pairs = _with_own_objects(order, wanted) if design.foils_replace_object else order
    if malformed := list(_malformed_trials(as_pairs, design, wanted)):
        return malformed
    return [
        *_wrong_frequencies_and_inseparable_pairs(as_pairs, design, wanted),
        *_rivals(order, design, wanted),
        *_mixed_groups_and_wrong_gaps(as_pairs, wanted),
        *_uneven_extras(as_pairs, design, wanted),
        *_missed_diversities(order, design, wanted),
        *_wrong_meetings(order, design, wanted),
    ]


def _with_own_objects(order: Order, wanted: Vocabulary) -> Order:
    foils_of = defaultdict(set)
    for each in wanted.set_foils:
        foils_of[each.word].add(each.foil)
    trials = []
    for trial in order:
        objects = list(trial.objects)
        for word in trial.words:
            if word not in trial.objects and (foils := foils_of[word].intersection(objects)):
                objects[objects.index(min(foils))] = word
        trials.append(trial._replace(objects=tuple(objects)))
    return tuple(trials)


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
        elif misplaced := (words - pairs) or (objects - words - extra_objects):
            yield f"Trial {number} has number {min(misplaced)}, for which the design has no such place."


def _describe(pairs: int, words: int, objects: int) -> str:
    extras = [count(n, noun) for n, noun in ((words, "extra word"), (objects, "extra object")) if n]
    return " and ".join([count(pairs, "pair"), *extras])


def _wrong_frequencies_and_inseparable_pairs(
    order: Order, design: Design, wanted: Vocabulary
) -> Iterator[str]:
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
        other = first_with.setdefault(tuple(trials[number]), number)
        if other != number and other in wanted.frequencies and trials[number]:
            kind = "unnamed object" if number in wanted.unnamed else "pair"
            yield f"Pair {other} and {kind} {number} are inseparable: they share exactly the same trials."


def _rivals(order: Order, design: Design, wanted: Vocabulary) -> Iterator[str]:
    has_foils = design.extra_words_per_trial or design.extra_objects_per_trial or wanted.set_foils
    if design.allow_inseparable or not has_foils:
        return
    for word, rival in rival_objects(order).items():
        # A word with a single trial cannot help meeting everything there as often as its own object.
        if wanted.frequencies[word] > 1:
            yield f"Word {word} cannot be learned: it meets object {rival} at least as often as its own."


def _mixed_groups_and_wrong_gaps(order: Order, wanted: Vocabulary) -> Iterator[str]:
    group_of = {pair: group[0] for group in wanted.groups for pair in group}
    latest_as_pair: dict[int, int] = {}
    latest_as_extra: dict[int, int] = {}
    for number, (words, objects, _, _) in enumerate(order, 1):
        group = group_of[words[0]]
        for pair in {*words, *objects}:
            if group_of.get(pair, group) != group:
                yield f"Trial {number} mixes groups: it has pairs {words[0]} and {pair}."
            before = latest_as_extra.get(pair, 0)
            if pair in words and pair in objects:
                if previous := latest_as_pair.get(pair):
                    least, most = wanted.spacings[pair]
                    gap = number - previous - 1
                    if gap < least or (most is not None and gap > most):
                        rule = f"least gap is {least}" if gap < least else f"most gap is {most}"
                        rule = f"exact gap is {least}" if least == most else rule
                        yield f"Pair {pair} is on trials {previous} and {number}, but the {rule}."
                latest_as_pair[pair] = number
            else:
                before = max(before, latest_as_pair.get(pair, 0))
                latest_as_extra[pair] = number
            if before and number - before <= wanted.extra_gap:
                kind = "Unnamed object" if pair in wanted.unnamed else "Pair"
                rule = f"least gap is {wanted.extra_gap} for extras"
                yield f"{kind} {pair} is on trials {before} and {number}, but the {rule}."


def _uneven_extras(order: Order, design: Design, wanted: Vocabulary) -> Iterator[str]:
    if not design.extra_words_per_trial and not design.extra_objects_per_trial:
        return
    heard = Counter(word for trial in order for word in trial.words if word not in trial.objects)
    shown = Counter(each for trial in order for each in trial.objects if each not in trial.words)
    if not design.foils_replace_object:
        for each in wanted.set_foils:  # these turns come on top of the equal ones
            shown[each.foil] -= each.meetings
    for kind, turns in (("word", heard), ("object", shown)):
        for lenders in (*wanted.groups, wanted.unnamed):
            by_turns = sorted(lenders, key=turns.__getitem__)
            if by_turns and turns[by_turns[-1]] - turns[by_turns[0]] > 1:
                yield (
                    f"Extra {kind}s do not take equal turns: {kind} {by_turns[-1]} has "
                    f"{turns[by_turns[-1]]} and {kind} {by_turns[0]} has {turns[by_turns[0]]}."
                )


def _missed_diversities(order: Order, design: Design, wanted: Vocabulary) -> Iterator[str]:
    measured = order_statistics(order) if wanted.diversities else {}
    for pairs, diversity in wanted.diversities:
        mean = sum(measured[pair].diversity for pair in pairs if pair in measured) / len(pairs)
        if round(abs(mean - diversity) - design.diversity_tolerance, 9) > 0:
            yield (
                f"The mean diversity of {name_pairs(pairs)} is {mean:.2f}, "
                f"not within {design.diversity_tolerance:g} of {diversity:g}."
            )


def _wrong_meetings(order: Order, design: Design, wanted: Vocabulary) -> Iterator[str]:
    if wanted.set_foils:
        objects_with = defaultdict(list)
        for trial in order:
            for word in trial.words:
                objects_with[word].append(trial.objects)
        for word, foil, meetings, encounters in wanted.set_foils:
            found = tuple(number for number, shown in enumerate(objects_with[word], 1) if foil in shown)
            if len(found) != meetings:
                yield f"Word {word} meets its set foil {foil} {count(len(found), 'time')}, not {meetings}."
            elif encounters and found != encounters:
                yield (
                    f"Word {word} meets its set foil {foil} on encounters {some_of(found)}, "
                    f"not {some_of(encounters)}."
                )
    if most := design.most_foil_meetings:
        are_set = {(each.word, each.foil) for each in wanted.set_foils}
        for (word, shown), times in co_occurrences(order).items():
            if times > most and word != shown and (word, shown) not in are_set:
                yield f"Word {word} meets object {shown} {times} times, but the most is {most}."
