"""What must not be averaged within a condition: its blocks, its rounds, and subsets of one frequency."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ..orders import order_statistics
from ..tasks.base import Levels, Plan, Score
from ..tasks.base.plan import Split
from ..tasks.word_learning.settings import Condition
from .study import Study


class Splits:
    """How one study's conditions are split. A `block` is an index into the study's blocks."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._conditions = [getattr(block, "conditions", ()) for block in study.block]
        self._uses = Counter(
            (block.kind, name)
            for block, names in zip(study.block, self._conditions, strict=True)
            for name in set(names)
        )
        self._word_learning = {
            (block, name): (conditions[name].rounds, _subsets_by_word(conditions[name]))
            for block, conditions in enumerate(self._conditions)
            if isinstance(conditions, dict)
            for name in conditions
            if isinstance(conditions[name], Condition)
        }

    @cached_property
    def has_any(self) -> bool:
        repeated = any(uses > 1 for uses in self._uses.values())
        return repeated or any(rounds > 1 or subsets for rounds, subsets in self._word_learning.values())

    def of(
        self, block: int, condition: str, round_number: int | None = None, word: int | None = None
    ) -> Split:
        split = []
        kinds = [each.kind for each in self._study.block[: block + 1]]
        if self._uses[kinds[-1], condition] > 1:
            split.append(("block", str(kinds.count(kinds[-1]))))
        rounds, subsets = self._word_learning.get((block, condition), (1, {}))
        if round_number and rounds > 1:
            split.append(("round", str(round_number)))
        if word in subsets:
            # With a space, which no factor's name can have.
            split.append(("pair numbers", subsets[word]))
        return tuple(split)

    def scores(
        self, levels: Levels, plans: Sequence[tuple[Plan, dict[str, Sequence[Any]]]]
    ) -> Iterator[Score]:
        """The scores of one participant at these `levels`, from each of their plans and its rows."""
        for block, (plan, tables) in zip(self._study.block_of_each_plan(levels), plans, strict=False):
            if "responses" not in tables:
                yield from (
                    score._replace(split=self.of(block, score.condition)) for score in plan.scores(tables)
                )
                continue
            responses = defaultdict(list)
            for row in tables["responses"]:
                responses[self.of(block, row.condition, row.round, row.word)].append(row)
            for split, rows in responses.items():
                yield from (
                    score._replace(split=split) for score in plan.scores({**tables, "responses": rows})
                )


def _subsets_by_word(condition: Condition) -> dict[int, str]:
    """Each word's subset, named by its pair numbers, unless frequency alone tells the subsets apart."""
    subsets: dict[tuple[int, int], list[int]] = defaultdict(list)
    if condition.order_file:
        for word, pair in order_statistics(condition.order_file).items():
            subsets[pair.frequency, pair.group_size].append(word)
    first = 1
    for subset in condition.subsets:
        subsets[subset.frequency, first] += range(first, first + subset.pairs)
        first += subset.pairs
    if len({frequency for frequency, _ in subsets}) == len(subsets):
        return {}
    return {word: _named(words) for words in subsets.values() for word in words}


def _named(words: list[int]) -> str:
    if len(words) > 1 and words[-1] - words[0] == len(words) - 1:
        return f"{words[0]}\N{EN DASH}{words[-1]}"
    return ", ".join(map(str, words))
