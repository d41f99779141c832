"""The steps of one round: training in a given order, then a test of each word."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...orders import Order, tested_words
from ..base import Draw
from .settings import WordTest

ATTENTION_PLACES = 9


class Step(NamedTuple):
    """`words` are in spoken order and `objects` in screen order. An attention check's object is its place."""

    type: Literal["training", "attention", "test", "confidence"]
    round: int
    trial: int
    words: tuple[int, ...] = ()
    objects: tuple[int, ...] = ()


def training_steps(order: Order, round_number: int, attention_checks: int, draw: Draw) -> Iterator[Step]:
    # One check falls between two trials in each equal stretch, so that checks are spread but unforeseeable.
    gaps = len(order) - 1
    check_after = {
        1 + draw.random.randrange(gaps * check // attention_checks, gaps * (check + 1) // attention_checks)
        for check in range(attention_checks)
    }
    for number, trial in enumerate(order, 1):
        yield Step("training", round_number, number, draw.shuffled(trial.words), draw.shuffled(trial.objects))
        if number in check_after:
            yield Step("attention", round_number, number, objects=(draw.random.randrange(ATTENTION_PLACES),))


def testing_steps(order: Order, round_number: int, test: WordTest, draw: Draw) -> Iterator[Step]:
    foils = Foils(order, test, draw)
    for number, word in enumerate(draw.shuffled(tested_words(order)), 1):
        yield Step("test", round_number, number, (word,), draw.shuffled(foils.offered_with(word)))
        if test.confidence:
            yield Step("confidence", round_number, number)


class Foils:
    def __init__(self, order: Order, test: WordTest, draw: Draw) -> None:
        self.test, self.draw = test, draw
        self.frequency = Counter(shown for trial in order for shown in trial.objects)
        self.objects = sorted(self.frequency)
        self.by_frequency: dict[int, list[int]] = defaultdict(list)
        self.seen_with: dict[int, Counter[int]] = defaultdict(Counter)
        if test.foils != "random":
            for shown in self.objects:
                self.by_frequency[self.frequency[shown]].append(shown)
            for trial in order:
                for word in trial.words:
                    self.seen_with[word].update(trial.objects)

    def offered_with(self, word: int) -> list[int]:
        choices = self.test.choices
        if choices is None:
            return self.objects
        candidates = [word, *self._preferred(word, choices), *self._some(self.objects, choices)]
        return list(dict.fromkeys(candidates))[:choices]

    def _preferred(self, word: int, choices: int) -> list[int]:
        seen = self.seen_with[word]
        match self.test.foils:
            case "companions":
                return sorted(self.draw.shuffled(list(seen)), key=lambda shown: -seen[shown])
            case "strangers":
                return [shown for shown in self._some(self.objects, choices + len(seen)) if shown not in seen]
            case "same-frequency":
                return self._some(self.by_frequency[self.frequency[word]], choices)
            case "random":
                return []

    def _some(self, objects: list[int], most: int) -> list[int]:
        return self.draw.random.sample(objects, min(most, len(objects)))
