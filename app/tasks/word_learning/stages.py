"""Completing a stage: its keys from the block, the stage and the condition, and one valid trial order."""

from collections.abc import Iterable, Sequence
from typing import Any

from ...episodes import objects_in, words_in
from ...orders import Design, Order, generate_order, unpaired_words, untested_words
from ...settings import SettingError, Settings
from ...wording import some_of
from .cells import NONE
from .settings import Condition, OrderKeys, Stage, Timing, WordTest

USUAL_STAGES = (Stage(), Stage(phase="test"))
"""What a block without stages of its own does in each round."""

MOST_REPEATS_TO_CRITERION = 50
_TEST_TIMING = {"lead_ms": 500, "blank_ms": 0}
_DESIGN_KEYS = frozenset(Design.model_fields)
_ORDER_KEYS = frozenset(OrderKeys.model_fields)
_SOURCE_KEYS = _ORDER_KEYS | {"trials", "sheet"}
_QUESTION_KEYS = ("most_errors", "until_correct", "feedback", "confidence", "time_limit_ms", "over", "ask")
_EACH_WORD_KEYS = ("choices", "foils", "withhold", "tested")


def given(table: Settings) -> dict[str, Any]:
    """The keys that the study file sets in this table."""
    return {key: getattr(table, key) for key in table.model_fields_set}


def merged_stage(
    stage: Stage, condition: Condition, *, timing: Timing, test: WordTest, attention_checks: int
) -> Stage:
    """Each level overrides the one before: the block, the stage, the condition, the condition's `stage`."""
    override = condition.stage.get(stage.title, USUAL_STAGES[0])
    own = stage.model_copy(update=given(override))
    is_test = own.phase == "test"
    layers = [given(test) if is_test else {}, given(stage)]
    if is_test:
        layers.append(given(condition.test))
    elif takes_conditions_order(own):
        layers.append({key: value for key, value in given(condition).items() if key in _ORDER_KEYS})
    keys: dict[str, Any] = {
        "respond": "choose" if is_test else NONE,
        "attention_checks": 0 if is_test or own.practice else attention_checks,
    }
    for layer in (*layers, given(override)):
        if layer.get("trials") or layer.get("order_file"):
            keys = _without(keys, _SOURCE_KEYS)
        elif _DESIGN_KEYS & layer.keys():
            keys = _without(keys, _SOURCE_KEYS - _DESIGN_KEYS)
        keys |= layer
    pace = given(timing) | (_TEST_TIMING if is_test else {}) | given(stage.timing)
    pace |= _without(given(condition.timing), _TEST_TIMING if is_test else ()) | given(override.timing)
    keys |= {"name": stage.title, "timing": timing.model_copy(update=pace)}
    return USUAL_STAGES[0].model_copy(update=keys)


def takes_conditions_order(stage: Stage) -> bool:
    return stage.phase == "training" and not stage.trials and not stage.practice


def _without(keys: dict[str, Any], unwanted: Iterable[str]) -> dict[str, Any]:
    return {key: keys[key] for key in keys.keys() - set(unwanted)}


def order_keys_of(table: OrderKeys) -> list[str]:
    return sorted(table.model_fields_set & _ORDER_KEYS)


def check_one_source(table: OrderKeys) -> None:
    """A table of the study file gives its trials in at most one way."""
    keys = table.model_fields_set
    if "trials" in keys and (others := order_keys_of(table)):
        raise SettingError("The trial table already decides this. Remove one of the two.", others[0])
    if table.order_file and (described := sorted(keys & _DESIGN_KEYS)):
        raise SettingError("The order file already decides this. Remove one of the two.", described[0])
    if "sheet" in keys and "trials" not in keys:
        raise SettingError("Name the workbook beside it, with `trials`.", "sheet")


def with_known_order(stage: Stage, seed: int) -> Stage:
    """The merged stage, with one valid order unless it has a table or tests each word."""
    if stage.trials or (stage.phase == "test" and not order_keys_of(stage)):
        return stage
    order = stage.order_file or generate_order(stage, seed)
    _check_unpaired_words(order, stage.unpaired_words)
    _check_names(stage.word_names, words_in(order), "word_names")
    object_key = "object_names" if stage.object_names else "word_names"
    _check_names(stage.object_names or stage.word_names, objects_in(order), object_key)
    return stage.model_copy(update={"known_order": order})


def _check_names(names: Sequence[str], numbers: Sequence[int], key: str) -> None:
    if names and len(names) < max(numbers, default=0):
        raise SettingError(f"The order counts up to {max(numbers)}, so give that many names.", key)


def _check_unpaired_words(order: Order, declared: list[int]) -> None:
    """A slip in an order file looks just like a filler word, so fillers must be declared."""
    if len(untested_words(order)) == len(words_in(order)):
        raise SettingError("No word has an object of the same number, so nothing can be tested.")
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


def ways_to_respond(stage: Stage) -> set[str | None]:
    return {row.respond or stage.respond for row in stage.trials.rows} if stage.trials else {stage.respond}


def idle_keys(stage: Stage) -> dict[str, str]:
    """The keys that would do nothing in this completed stage, each with what it needs."""
    ways = ways_to_respond(stage)
    asking = [key for key in _QUESTION_KEYS if getattr(stage, key) != Stage.model_fields[key].default]
    needs = [
        (_EACH_WORD_KEYS, stage.tests_each_word, "a test that has no trials of its own"),
        (["objects_per_trial", "together"], bool(stage.trials), "a trial table"),
        (["word_names", "object_names"], bool(stage.known_order), "a design or an order file"),
        (["together"], stage.shuffle, "shuffle = true"),
        (["dont_know"], not stage.dont_know or "choose" in ways, 'respond = "choose"'),
        (asking, ways != {NONE}, "a response. Set `respond`"),
        (["until_correct"], stage.repeat > 1, "`repeat`, the most times that the stage is played"),
    ]
    return {key: what for keys, is_met, what in needs if not is_met for key in keys}


def check_stage(stage: Stage) -> None:
    """What a completed stage cannot be played with."""
    rows = stage.trials.rows if stage.trials else ()
    if stage.until_correct and stage.repeat > MOST_REPEATS_TO_CRITERION:
        raise SettingError(f"With a criterion, the limit is {MOST_REPEATS_TO_CRITERION}.", "repeat")
    feedback = {row.feedback or stage.feedback for row in rows} or {stage.feedback}
    if stage.until_correct and stage.repeat > 1 and feedback == {"none"}:
        raise SettingError(
            "This needs `feedback`, because the browser is told no other answers.", "until_correct"
        )
    if stage.trials and stage.together and stage.together_tag not in stage.trials.tag_names:
        raise SettingError(f"{stage.trials.file} has no tag '{stage.together}'. Add the column.", "together")
    if stage.tests_each_word and stage.respond == NONE:
        raise SettingError("A test without trials of its own needs a response.", "respond")
    if stage.tests_each_word and stage.pick:
        raise SettingError("This needs trials to pick from. Give the stage a table or a design.", "pick")
