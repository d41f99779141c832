"""Which words an order lets a participant learn, and which it can test."""

from collections import Counter, defaultdict

from .order import Order


def tested_words(order: Order) -> list[int]:
    """A test needs a right answer, so it leaves out any word whose own object is never shown."""
    shown = {thing for trial in order for thing in trial.objects}
    return sorted({word for trial in order for word in trial.words} & shown)


def untested_words(order: Order) -> list[int]:
    return sorted({word for trial in order for word in trial.words}.difference(tested_words(order)))


def unpaired_words(order: Order) -> list[int]:
    """The words that are never on a trial with their own object."""
    paired = {word for trial in order for word in trial.words if word in trial.objects}
    return sorted({word for trial in order for word in trial.words} - paired)


def rival_objects(order: Order) -> dict[int, int]:
    """For each word that has one, another object that fits the word at least as well as its own.

    A rival is shown with the word as often as its own object is, or more. The object of a more frequent
    pair is no rival if the two only ever meet as whole pairs, since its own word then accounts for it.
    """
    meetings: dict[int, Counter[int]] = defaultdict(Counter)
    meetings_as_pairs: dict[int, Counter[int]] = defaultdict(Counter)
    for words, objects, *_ in order:
        pairs = [word for word in words if word in objects]
        for word in words:
            meetings[word].update(objects)
        for word in pairs:
            meetings_as_pairs[word].update(pairs)
    rivals: dict[int, int] = {}
    for word in sorted(meetings_as_pairs):
        frequency = meetings[word][word]
        for other, times in meetings[word].items():
            if other != word and times >= frequency:
                explained = times == meetings_as_pairs[word][other] < meetings[other][other]
                if not explained:
                    rivals.setdefault(word, other)
    return rivals
