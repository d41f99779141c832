"""Completing and checking a block once, when its study loads, so that no enrolment can fail."""

from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar

from ...settings import SettingError, under
from ...wording import suggestion
from . import checks
from .block_keys import BlockKeys
from .settings import Condition, Stage
from .stages import (
    USUAL_STAGES,
    check_one_source,
    check_stage,
    given,
    idle_keys,
    order_keys_of,
    takes_conditions_order,
    with_known_order,
)

Keys = TypeVar("Keys", bound=BlockKeys)


def with_factors(block: Keys, between: Mapping[str, Sequence[str]]) -> Keys:
    """The block with its tables' columns for conditions and factors checked, and no longer tags."""
    within: dict[str, dict[str, None]] = {}
    for condition in block.conditions.values():
        for factor, level in condition.levels.items():
            within.setdefault(factor, {})[level] = None
    factors: dict[str, Collection[str]] = {**within, **between}
    checks.check_item_tags(block.items, factors)

    def resolved(stage: Stage, *keys: str | int) -> Stage:
        if not stage.trials:
            return stage
        with under(*keys, "trials"):
            table = stage.trials.with_factors(block.conditions, factors)
            checks.check_table_tags(table)
        return stage.model_copy(update={"trials": table})

    conditions = {}
    for name, condition in block.conditions.items():
        own = {key: resolved(each, "conditions", name, "stage", key) for key, each in condition.stage.items()}
        conditions[name] = condition.model_copy(update={"stage": own})
    stages = [resolved(stage, "stage", index) for index, stage in enumerate(block.stage)]
    return block.model_copy(update={"stage": stages, "conditions": conditions})


def completed(block: Keys) -> Keys:
    """The block with every condition's keys filled in, and one valid order found for each stage."""
    _check_written_stages(block.stage)
    if not block.stage and any(condition.stage for condition in block.conditions.values()):
        block = block.model_copy(update={"stage": list(USUAL_STAGES)})
    conditions = {name: _completed_condition(block, name) for name in block.conditions}
    for index, stage in enumerate(block.stage):
        with under("stage", index):
            _refuse_idle_keys(stage, [condition.stage[stage.title] for condition in conditions.values()])
    block = block.model_copy(update={"conditions": conditions})
    stages = block.all_stages()
    checks.check_names(stages, block.items, block.meanings, block.known)
    checks.check_word_lengths(stages, block.words, block.items)
    checks.check_for_children(stages, block.speech, for_children=block.for_children)
    return block


def _check_written_stages(stages: Sequence[Stage]) -> None:
    titles = [stage.title for stage in stages]
    for index, stage in enumerate(stages):
        with under("stage", index):
            check_one_source(stage)
            if stage.title in titles[:index]:
                raise SettingError(f"An earlier stage is called '{stage.title}'. Give this its own `name`.")


def _refuse_idle_keys(written: Stage, completed_stages: Sequence[Stage]) -> None:
    """A key that does nothing in any condition is a slip."""
    idle = [idle_keys(stage) for stage in completed_stages if stage.repeat]
    for key in sorted(written.model_fields_set):
        if idle and all(key in each for each in idle):
            raise SettingError(f"This needs {idle[0][key]}.", key)


def _completed_condition(block: BlockKeys, name: str) -> Condition:
    condition, written = block.conditions[name], block.stage or USUAL_STAGES
    with under("conditions", name):
        _check_condition(condition, written)
    stages = {}
    for stage in written:
        with block.blaming(name, stage):
            stages[stage.title] = own = with_known_order(block.merged(stage, condition), block.order_seed)
            check_stage(own)
        if override := condition.stage.get(stage.title):
            with under("conditions", name, "stage", stage.title):
                _refuse_idle_keys(override, [own])
    if not any(stage.repeat for stage in stages.values()):
        raise SettingError("Every stage is left out. Give one a `repeat` of 1.", "conditions", name)
    update = {
        "timing": block.timing.model_copy(update=given(condition.timing)),
        "test": block.test.model_copy(update=given(condition.test)),
        "rounds": condition.rounds or block.rounds,
    }
    trials = {"stage": stages} if block.stage else {"known_order": stages["training"].known_order}
    return condition.model_copy(update=update | trials)


def _check_condition(condition: Condition, stages: Sequence[Stage]) -> None:
    check_one_source(condition)
    titles = [stage.title for stage in stages]
    for title, override in condition.stage.items():
        with under("stage", title):
            if title not in titles:
                raise SettingError(f"The block has no stage of this name. {suggestion(title, titles)}")
            if override.name:
                raise SettingError("A condition cannot rename a stage. Remove the key.", "name")
            check_one_source(override)
    if (keys := order_keys_of(condition)) and not any(map(takes_conditions_order, stages)):
        raise SettingError("Every training stage has a table, which already decides this.", keys[0])
