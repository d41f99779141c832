"""A study's word-learning conditions, under the names that their order files get."""

from collections.abc import Sequence

from ..errors import InputError
from ..studies import Study
from ..tasks.word_learning import WordLearning
from ..tasks.word_learning.settings import Condition
from ..wording import suggestion


def named_conditions(study: Study) -> dict[str, Condition]:
    every: dict[str, Condition] = {}
    for number, block in enumerate(study.block, 1):
        for name, condition in block.conditions.items() if isinstance(block, WordLearning) else ():
            every[f"{name}.block-{number}" if name in every else name] = condition
    if not every:
        raise InputError(f"{study.name} has no word-learning block, and so no trial orders.")
    return every


def open_conditions(study: Study, names: Sequence[str] = ()) -> dict[str, Condition]:
    """The conditions whose orders are generated, or those of them that are named."""
    every = named_conditions(study)
    for name in names:
        if name not in every:
            raise InputError(f"{study.name} has no condition '{name}'. {suggestion(name, every)}")
    chosen = {name: every[name] for name in names} or {n: c for n, c in every.items() if not c.order_file}
    if fixed := [name for name, condition in (chosen or every).items() if condition.order_file]:
        raise InputError(
            f"'{fixed[0]}' has an order file, which does not say what else would be valid. "
            "Describe the condition with keys such as `pairs` and `frequency` instead."
        )
    return chosen
