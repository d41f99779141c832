"""A stage that plays a trial order, as the search for a better order sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

from ...episodes import Episode, Meanings, Trial
from ...orders import Design, Order
from ..base import Draw, Levels
from .plan import LearningPlan
from .settings import Stage
from .word_tests import WordTests

if TYPE_CHECKING:
    from .block import WordLearning


@dataclass(frozen=True)
class OrderedStage:
    """`stage` is one of the condition's completed stages, and has a design or an order file."""

    block: "WordLearning"
    condition: str
    stage: Stage

    @property
    def design_keys(self) -> list[str]:
        """The keys of the study file that an order file would take the place of."""
        return [key for key in Design.model_fields if key in self.stage.model_fields_set]

    @property
    def rounds(self) -> int:
        return self.block.conditions[self.condition].rounds or 1

    @cached_property
    def test(self) -> Stage:
        """A choice for each word, among as many objects as the condition's own test of each word has."""
        own = next((each for each in self.block.stages(self.condition) if each.tests_each_word), Stage())
        return Stage(phase="test", choices=own.choices, foils=own.foils)

    def with_tests(self, orders: Sequence[Order], draws: int, seed: int) -> list[Episode]:
        """Each order alone, with so many draws of `test` after each round. A word's draws are together."""
        depends_on_order = self.test.choices is not None and self.test.foils != "random"
        episodes: list[Episode] = []
        test: Order = ()
        for order in orders:
            if depends_on_order or not test:
                test = self._drawn_tests(order, draws, seed)
            episodes.append(Episode((order * self.stage.repeat + test) * self.rounds))
        return episodes

    def _drawn_tests(self, order: Order, draws: int, seed: int) -> Order:
        tests, draw = WordTests(order, Meanings(), self.test), Draw(Random(seed), {})
        trials = sorted(
            (each for _ in range(draws) for each in tests.draw(draw)), key=lambda each: each.words
        )
        if self.test.choices is not None:
            return tuple(trials)
        # With every object on offer, one trial can hold all the questions, which is quicker to pack.
        words, questions = (each.words[0] for each in trials), (each.questions[0] for each in trials)
        return (Trial(tuple(words), trials[0].objects, "test", tuple(questions)),)

    def plan_with(self, order: Order, seed: int, levels: Levels) -> LearningPlan:
        """A participant's plan for the whole condition, with this order in this stage."""
        condition, fixed = self.block.conditions[self.condition], {"order_file": order, "known_order": order}
        if condition.stage:
            stages = condition.stage | {self.stage.title: self.stage.model_copy(update=fixed)}
            condition = condition.model_copy(update={"stage": stages})
        else:
            condition = condition.model_copy(update=fixed)
        block = self.block.model_copy(update={"conditions": {self.condition: condition}})
        return block.example_plan(self.condition, seed, levels)
