"""The word-learning block of a study file, and the plans drawn from it."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field

from ...episodes import objects_in, words_in
from ...orders import (
    Design,
    Order,
    fresh_order,
    generate_order,
    rival_objects,
    tested_words,
    unpaired_words,
    untested_words,
)
from ...settings import SettingError, under
from ...wording import some_of
from ..base import Block, Draw, Factor, Levels, Media, Name, Need, Pictures, Words, bundled
from .counterbalance import balanced_latin_square, selections
from .plan import LearningPlan
from .settings import MOST_CHOICES, Condition, Timing, WordTest
from .steps import Step, testing_steps, training_steps

# Stored versions may have three bundled words with their ends trimmed. Whole, they make no other design.
_RESTORED_WORDS = {
    "034e7d11426064b1aba904fc9b32fec5.wav": "93a105c5df99c677b654a9c24fe96353.wav",
    "39eb3f10235dfcd6c6f54e13a13f331d.wav": "176e0818a174d759e30b9cbbf7be2f75.wav",
    "0cd20478e7b2707c449f51b1c9a70040.wav": "4bb29b2f10e76a5bbd3858a5e70539b2.wav",
}


class WordLearning(Block):
    """Training and a test for each condition, with new words and objects each time."""

    plan_type = LearningPlan
    is_task = True
    strings = {  # noqa: RUF012
        "part_title": "Part {part} of {parts}",
        "round_title": "Round {round} of {rounds}",
        "training_title": "Watch and listen",
        "training_prompt": "Try to work out which word goes with which object. There is nothing to click.",
        "training_break": "Take a short break if you like. The next part has new words and new objects.",
        "training_again": "You will now see and hear the same objects and words again.",
        "training_attention": "Now and then a star will appear. Click or tap it as soon as you see it.",
        "attention_star": "Star",
        "test_title": "Now the test",
        "test_intro": "You will hear each word once. Choose the object it goes with. If unsure, guess.",
        "test_prompt": "Which object goes with the word?",
        "test_object": "Object {number}",
        "confidence_prompt": "How sure are you?",
        "confidence_least": "Just guessing",
        "confidence_most": "Certain",
    }

    kind: str = "word-learning"
    conditions: dict[Name, Condition] = Field(min_length=1, max_length=50)
    """A table for each condition, under its name. Their order is counterbalanced."""
    conditions_each: int | None = Field(default=None, ge=1)
    """How many of the conditions each participant does, balanced over participants. Without it, all."""
    same_order: bool = False
    """Give everyone the same trial order in each condition, instead of a fresh one."""
    order_seed: int = Field(default=1, ge=0)
    """The seed of that shared order, which `daxlab design --seed` shows."""
    words: Words = bundled("words")
    """A folder of spoken words."""
    objects: Pictures = bundled("objects")
    """A folder of pictures."""
    timing: Timing = Timing()
    """The pace of training."""
    test: WordTest = WordTest()
    """The form of the test."""
    rounds: int = Field(default=1, ge=1, le=20)
    """Times that each vocabulary is trained and tested."""
    attention_checks: int = Field(default=0, ge=0, le=100)
    """Stars to click in each round. They fall between trials, so no pair's statistics change."""
    most_repeated_trials: int = Field(default=3, ge=0)
    """Mark a block as excluded when reloads or interruptions replayed words on more trials than this."""
    longest_pause_minutes: float = Field(default=5, gt=0)
    """Mark a block as excluded after a longer pause anywhere between its first trial and its last."""

    def prepared(self) -> Self:
        conditions = {}
        for name, condition in self.conditions.items():
            with under("conditions", name):
                conditions[name] = self._completed(condition)
        slot_ms = min(condition.timing.word_ms for condition in conditions.values())
        lengths = {word.name: round((word.seconds or 0) * 1000) for word in self.words}
        if too_long := [f"'{name}' ({ms} ms)" for name, ms in lengths.items() if ms > slot_ms]:
            problem = f"A word's slot is {slot_ms} ms, too short for {some_of(too_long, 100)}."
            fix = f"Shorten the recordings, or raise timing.word_ms to {max(lengths.values())}."
            raise SettingError(f"{problem} {fix}", "words")
        return self.model_copy(update={"conditions": conditions})

    def _completed(self, condition: Condition) -> Condition:
        """The condition with the block's settings filled in and one valid order found."""
        described = sorted(condition.model_fields_set & Design.model_fields.keys())
        if condition.order_file and described:
            raise SettingError("The order file already decides this. Remove one of the two.", described[0])
        order = condition.order_file or generate_order(condition, self.order_seed)
        test = self.test.model_copy(update=condition.test.model_dump(exclude_unset=True))
        objects = objects_in(order)
        if not tested_words(order):
            raise SettingError("No word has an object of the same number, so nothing can be tested.")
        _check_unpaired_words(order, condition.unpaired_words)
        if (test.choices or 2) > len(objects):
            raise SettingError(f"The test needs {test.choices or 2} objects, but there are {len(objects)}.")
        if test.choices is None and len(objects) > MOST_CHOICES:
            fix = f"Set test.choices to {MOST_CHOICES} or fewer."
            raise SettingError(f"All {len(objects)} objects do not fit on one screen. {fix}")
        if self.attention_checks >= len(order):
            raise SettingError(f"{len(order)} trials have room for only {len(order) - 1} attention checks.")
        timing = self.timing.model_copy(update=condition.timing.model_dump(exclude_unset=True))
        rounds = condition.rounds or self.rounds
        return condition.model_copy(
            update={"known_order": order, "timing": timing, "test": test, "rounds": rounds}
        )

    def notes(self) -> Iterator[str]:
        """What the orders leave untested or open to doubt, for the researcher to confirm."""
        for name, condition in self.conditions.items():
            order = condition.known_order
            if untested := untested_words(order):
                yield f"In {name}, these words are heard but not tested: {some_of(untested)}."
            if not condition.allow_inseparable and (rivals := rival_objects(order)):
                examples = some_of([f"word {word} (object {rival})" for word, rival in rivals.items()], 6)
                yield f"In {name}, another object fits these words at least as well as their own: {examples}."

    def as_designed(self) -> str:
        incidental: dict[str, Any] = {"most_repeated_trials": True, "longest_pause_minutes": True}
        if not self.same_order:
            # Nobody is given this order, and another release may find another.
            incidental |= {"order_seed": True, "conditions": {"__all__": {"known_order"}}}
        words = [Media(word.name, _RESTORED_WORDS.get(word.file, word.file)) for word in self.words]
        return self.model_copy(update={"words": words}).model_dump_json(exclude=incidental)

    def level_tables(self) -> list[tuple[tuple[str, ...], Levels]]:
        return [(("conditions", name, "levels"), each.levels) for name, each in self.conditions.items()]

    def _open_to(self, levels: Levels) -> tuple[list[str], int]:
        """The conditions that a participant at these levels could get, and how many they do."""
        names = [
            name
            for name, condition in self.conditions.items()
            if all(levels.get(factor, level) == level for factor, level in condition.levels.items())
        ]
        each = self.conditions_each or len(names)
        whom = f" for participants with {dict(levels)}" if levels else ""
        if not names:
            raise SettingError(f"There is no condition{whom}. Add one, or set `only_for`.", "conditions")
        if each > len(names):
            raise SettingError(f"There are only {len(names)} conditions{whom}.", "conditions_each")
        return names, each

    def plan_count(self, levels: Levels) -> int:
        return self._open_to(levels)[1]

    def factors(self, levels: Levels) -> list[Factor]:
        names, each = self._open_to(levels)
        return [
            Factor("conditions", ["+".join(chosen) for chosen in selections(names, each)]),
            Factor("order", [str(row + 1) for row in range(len(balanced_latin_square(each)))]),
        ]

    def needs(self, levels: Levels) -> list[Need]:
        names, each = self._open_to(levels)
        orders = [self.conditions[name].known_order for name in names]
        return [
            Need(key, stimuli, sum(sorted(len(used(order)) for order in orders)[-each:]))
            for key, stimuli, used in (("words", self.words, words_in), ("objects", self.objects, objects_in))
        ]

    def order(self, name: str, seed: int) -> Order:
        """One participant's order for one round of a condition."""
        condition = self.conditions[name]
        if self.same_order or condition.order_file:
            return condition.known_order
        return fresh_order(condition, seed, condition.known_order)

    def plan(self, draw: Draw, assigned: Levels) -> None:
        names = assigned["conditions"].split("+")
        for place in balanced_latin_square(len(names))[int(assigned["order"]) - 1]:
            draw.add(self._condition_plan(names[place], draw))

    def _condition_plan(self, name: str, draw: Draw) -> LearningPlan:
        condition = self.conditions[name]
        steps: list[Step] = []
        for round_number in range(1, (condition.rounds or self.rounds) + 1):
            order = self.order(name, draw.random.getrandbits(48))
            steps += training_steps(order, round_number, self.attention_checks, draw)
            steps += testing_steps(order, round_number, condition.test, draw)
        words, objects = words_in(condition.known_order), objects_in(condition.known_order)
        return LearningPlan(
            condition=name,
            levels=condition.levels,
            words=dict(zip(words, draw.take(self.words, len(words)), strict=True)),
            objects=dict(zip(objects, draw.take(self.objects, len(objects)), strict=True)),
            steps=steps,
            timing=condition.timing,
            confidence=condition.test.confidence,
            most_repeated_trials=self.most_repeated_trials,
            longest_pause_minutes=self.longest_pause_minutes,
        )


def _check_unpaired_words(order: Order, declared: list[int]) -> None:
    """A slip in an order file looks just like a filler word, so fillers must be declared."""
    unpaired = unpaired_words(order)
    if mistaken := sorted(set(declared) - set(unpaired)):
        problem = f"Word {mistaken[0]} does come with its own object, or is not in the order."
        raise SettingError(f"{problem} Take it off this list.", "unpaired_words")
    if undeclared := [word for word in unpaired if word not in declared]:
        word = undeclared[0]
        trial = next(number for number, each in enumerate(order, 1) if word in each.words)
        fate = "trained but never tested" if word in untested_words(order) else "tested but cannot be learned"
        others = f" These words also lack their own: {some_of(undeclared[1:])}." if undeclared[1:] else ""
        raise SettingError(
            f"Word {word}, first heard on trial {trial}, never comes with object {word}, so it would be "
            f"{fate}.{others} Correct the order or, if it is meant, add unpaired_words = {unpaired}.",
            "order_file",
        )
