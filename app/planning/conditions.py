"""A study's trial orders, under the names that their order files get."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from ..orders import Design, Order, fresh_order
from ..studies import Study
from ..tasks.base import Levels
from ..wording import suggestion
from .enrolment import Enrolled

if TYPE_CHECKING:
    from ..tasks.word_learning.ordered_stage import OrderedStage


class Searched(NamedTuple):
    """A stage whose order is generated, and who does it."""

    ordered: "OrderedStage"
    levels: Levels
    ages: Sequence[int]
    """Empty for adults."""

    @property
    def design(self) -> Design:
        return self.ordered.stage

    def random_order(self, seed: int) -> Order:
        return fresh_order(self.design, seed, self.ordered.stage.known_order)

    def enrol(self, order: Order, seed: int) -> Enrolled:
        """A participant who does only this stage's condition, with this order."""
        plan = self.ordered.plan_with(order, seed, self.levels)
        return Enrolled(self.levels, [plan], self.ages[seed % len(self.ages)] if self.ages else None)


def ordered_stages(study: Study) -> dict[str, "OrderedStage"]:
    """The stages that have a design or an order file.

    Each is named after its condition, and after its stage and block too where that is not enough.
    """
    named: dict[str, OrderedStage] = {}
    for number, block in enumerate(study.block, 1):
        stages = block.ordered_stages()
        per_condition = Counter(each.condition for each in stages)
        for each in stages:
            name = (
                f"{each.condition}.{each.stage.title}"
                if per_condition[each.condition] > 1
                else each.condition
            )
            named[f"{name}.block-{number}" if name in named else name] = each
    if not named:
        raise InputError(
            f"{study.name} has no word-learning block with a design or an order file, and so no trial orders."
        )
    return named


def generated_stages(study: Study, names: Sequence[str] = ()) -> dict[str, Searched]:
    """Those whose orders are generated, or those of them that are named."""
    every = ordered_stages(study)
    known = list(dict.fromkeys([*every, *(each.condition for each in every.values())]))
    for name in names:
        if name not in known:
            raise InputError(
                f"{study.name} has no condition '{name}' with an order. {suggestion(name, known)}"
            )
    asked = {name: each for name, each in every.items() if name in names or each.condition in names}
    chosen = asked or {name: each for name, each in every.items() if not each.stage.order_file}
    if fixed := [name for name, each in (chosen or every).items() if each.stage.order_file]:
        raise InputError(
            f"'{fixed[0]}' has an order file, which does not say what else would be valid. "
            "Describe the condition with keys such as `pairs` and `frequency` instead."
        )
    ages = study.children.ages if study.children else ()
    return {name: Searched(each, _first_arm_with(study, each), ages) for name, each in chosen.items()}


def _first_arm_with(study: Study, ordered: "OrderedStage") -> Levels:
    wanted = {**ordered.block.only_for, **ordered.block.conditions[ordered.condition].levels}
    return {factor: wanted.get(factor, levels[0]) for factor, levels in study.between.items()}
