"""The word-learning block of a study file, and the plans drawn from it."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from ...orders import Order, fresh_order
from ...published import Replicated
from ...settings import SettingError, under
from ...wording import column_name, count, suggestion
from ..base import (
    Block,
    Computed,
    Draw,
    Factor,
    Levels,
    Name,
    Need,
    Pictures,
    Replication,
    ScoredTrial,
    Speech,
    Split,
    bundled,
)
from ..base.study_files import BUNDLED, Item, ObjectItems, WordItems
from . import checks, methods, replication, scoring
from .cells import RoleName, RoleNames
from .counterbalance import balanced_latin_square, selections
from .dealing import Supply, deal, role_names
from .drawing import TrialDrawer
from .drawn import Side
from .plan import LearningPlan
from .row_checks import RowChecker
from .script import Script
from .settings import Condition, HeldOut, Items, Stage, Timing, WordTest
from .stages import (
    USUAL_STAGES,
    check_keys_apply,
    check_one_source,
    given,
    merged_stage,
    order_keys_of,
    takes_conditions_order,
    with_known_order,
)
from .strings import STRINGS

ONLY_CONDITION = "main"
_FOR_CHILDREN = {"speech": f"{BUNDLED}children-learning", "character": f"{BUNDLED}toy"}


class WordLearning(Block):
    """Stages of training and test for each condition, with new words and objects each time."""

    plan_type = LearningPlan
    is_task = True
    strings = STRINGS

    kind: str = "word-learning"
    conditions: dict[Name, Condition] = Field(min_length=1, max_length=50)
    """A table for each condition, under its name. Their order is counterbalanced. A block with stages may
    leave it out, and then has one condition, `main`."""
    stage: list[Stage] = Field(default=[], max_length=100)
    """A `[[block.stage]]` for each stage, in order. Without them, `training` in the condition's trial order,
    and then a `test` of each word."""
    conditions_each: int | None = Field(default=None, ge=1)
    """How many of the conditions each participant does, balanced over participants. Without it, all."""
    same_order: bool = False
    """Give everyone the same trial order in each condition, instead of a fresh one."""
    order_seed: int = Field(default=1, ge=0)
    """The seed of that shared order, which `daxlab design --seed` shows."""
    words: WordItems = bundled("words")
    """A folder of spoken words, or a list of folders. Subfolders are talkers."""
    objects: ObjectItems = bundled("objects")
    """A folder of pictures or videos, or a list of folders. A subfolder holds one object's exemplars."""
    items: list[Items] = Field(default=[], max_length=1000)
    """Names that are tied to files or text, or dealt from elsewhere."""
    meanings: dict[RoleName, RoleNames] = {}  # noqa: RUF012
    """The objects that a word names, as in `{ bank = ["river", "vault"] }`. A word that is not listed names
    the object of its own name."""
    known: dict[RoleName, RoleNames] = {}  # noqa: RUF012
    """Words and categories that people know already, each with its objects. Only models use it."""
    held_out: HeldOut = HeldOut()
    """Talkers and exemplars that are kept for tests."""
    timing: Timing = Timing()
    """The pace of training."""
    test: WordTest = WordTest()
    """The form of every test."""
    rounds: int = Field(default=1, ge=1, le=20)
    """Times that each vocabulary goes through all the stages."""
    attention_checks: int = Field(default=0, ge=0, le=100)
    """Stars to click in each training stage. They fall between trials, so no pair's statistics change."""
    for_children: bool = False
    """Speak every instruction, and show nothing to read."""
    speech: Speech = {}  # noqa: RUF012
    """With `for_children`, a folder of recordings in place of `bundled:children-learning`."""
    character: Pictures = []  # noqa: RUF012
    """With `for_children`, a folder with the pictures `rest`, `talk` and `cheer` of the toy who speaks."""
    most_repeated_trials: int = Field(default=3, ge=0)
    """Mark a block as excluded when reloads or interruptions replayed words on more trials than this."""
    longest_pause_minutes: float = Field(default=5, gt=0)
    """Mark a block as excluded after a longer pause anywhere between its first trial and its last."""
    equivalent_files: Computed[dict[str, str]] = {}  # noqa: RUF012

    @model_validator(mode="before")
    @classmethod
    def _with_implied_keys(cls, table: Any, info: ValidationInfo) -> Any:
        if info.context is None or not isinstance(table, dict):
            return table
        implied: dict[str, Any] = {"conditions": {ONLY_CONDITION: {}}} if "stage" in table else {}
        return {**implied, **(_FOR_CHILDREN if table.get("for_children") else {}), **table}

    @field_validator("words", "objects")
    @classmethod
    def _without_folder_name(cls, items: list[Item]) -> list[Item]:
        """A plain folder has no talkers or exemplars, and renaming it changes nothing."""
        if len({name for item in items for name in item.variants}) > 1:
            return items
        return [item._replace(variants={"": media}) for item in items for media in item.variants.values()]

    # Completing and checking the block, once, when its study loads.

    def with_factors(self, between: Mapping[str, Sequence[str]]) -> Self:
        """The block with its tables' columns for conditions and factors checked, and no longer tags."""
        factors: dict[str, Any] = {}
        for condition in self.conditions.values():
            for factor, level in condition.levels.items():
                factors.setdefault(factor, {})[level] = None

        def resolved(stage: Stage, *keys: str | int) -> Stage:
            if not stage.trials:
                return stage
            with under(*keys, "trials"):
                table = stage.trials.with_factors(self.conditions, factors | dict(between))
            return stage.model_copy(update={"trials": table})

        conditions = dict(self.conditions)
        for name, condition in self.conditions.items():
            own = {
                key: resolved(each, "conditions", name, "stage", key) for key, each in condition.stage.items()
            }
            conditions[name] = condition.model_copy(update={"stage": own})
        stages = [resolved(stage, "stage", index) for index, stage in enumerate(self.stage)]
        block = self.model_copy(update={"stage": stages, "conditions": conditions})
        checks.check_tags(block._written_stages(), self.items, factors | dict(between))
        return block

    def _written_stages(self) -> list[Stage]:
        return [
            *self.stage,
            *(each for condition in self.conditions.values() for each in condition.stage.values()),
        ]

    def prepared(self) -> Self:
        titles = [stage.title for stage in self.stage]
        for index, stage in enumerate(self.stage):
            with under("stage", index):
                check_one_source(stage)
                if stage.title in titles[:index]:
                    raise SettingError(
                        f"An earlier stage is called '{stage.title}'. Give this its own `name`."
                    )
        overridden = any(condition.stage for condition in self.conditions.values())
        block = (
            self.model_copy(update={"stage": list(USUAL_STAGES)}) if overridden and not self.stage else self
        )
        conditions = {name: block._completed(name) for name in self.conditions}
        block = block.model_copy(update={"conditions": conditions})
        stages = [stage for name in conditions for stage in block.stages(name)]
        checks.check_names(stages, block.items, block.meanings, block.known)
        checks.check_word_lengths(stages, block.words, block.items)
        checks.check_for_children(stages, block.speech, for_children=block.for_children)
        return block

    def _completed(self, name: str) -> Condition:
        """The condition with the block's settings filled in, and one valid order found for each stage."""
        condition = self.conditions[name]
        with under("conditions", name):
            self._check_condition(condition)
        stages = {}
        for stage in self.stage or USUAL_STAGES:
            with self._blaming(name, stage):
                completed = with_known_order(self._merged(stage, condition), self.order_seed)
                override = condition.stage.get(stage.title, USUAL_STAGES[0])
                if completed.repeat:
                    check_keys_apply(completed, stage.model_fields_set | override.model_fields_set)
            stages[stage.title] = completed
        if not any(stage.repeat for stage in stages.values()):
            raise SettingError("Every stage is left out. Give one a `repeat` of 1.", "conditions", name)
        update = {
            "timing": self.timing.model_copy(update=given(condition.timing)),
            "test": self.test.model_copy(update=given(condition.test)),
            "rounds": condition.rounds or self.rounds,
        }
        own = {"stage": stages} if self.stage else {"known_order": stages["training"].known_order}
        return condition.model_copy(update=update | own)

    def _check_condition(self, condition: Condition) -> None:
        check_one_source(condition)
        stages = {stage.title: stage for stage in self.stage or USUAL_STAGES}
        for title, override in condition.stage.items():
            with under("stage", title):
                if title not in stages:
                    raise SettingError(f"The block has no stage of this name. {suggestion(title, stages)}")
                if override.name:
                    raise SettingError("A condition cannot rename a stage. Remove the key.", "name")
                check_one_source(override)
        if (keys := order_keys_of(condition)) and not any(map(takes_conditions_order, stages.values())):
            raise SettingError("Every training stage has a table, which already decides this.", keys[0])

    def _blaming(self, name: str, stage: Stage) -> Any:
        """A mistake in a completed stage is put where the study file wrote most of it."""
        titles = [each.title for each in self.stage]
        if stage.title not in titles or not self.stage[titles.index(stage.title)].model_fields_set - {
            "phase"
        }:
            return under("conditions", name)
        among = f"In the condition {name}: " if len(self.conditions) > 1 else ""
        return under("stage", titles.index(stage.title), prefix=among)

    def _merged(self, stage: Stage, condition: Condition) -> Stage:
        defaults = {"timing": self.timing, "test": self.test, "attention_checks": self.attention_checks}
        return merged_stage(stage, condition, **defaults)  # type: ignore[arg-type]

    def needs(self, levels: Levels) -> list[Need]:
        names, each = self._open_to(levels)
        demands = [self._demand(name, levels) for name in names]
        supplies = self._supplies().items()
        return [need for side, supply in supplies for need in supply.needs([d[side] for d in demands], each)]

    @cached_property
    def _demands(self) -> dict[tuple[object, ...], dict[Side, Counter[int]]]:
        return {}

    def _form_of(self, name: str, levels: Levels) -> tuple[object, ...]:
        """Equal for two arms that get the same rows in this condition."""
        tables = [stage.trials for stage in self.stages(name) if stage.trials]
        factors = {factor for table in tables for row in table.rows for factor in row.levels}
        return (name, *((factor, level) for factor, level in levels.items() if factor in factors))

    def _demand(self, name: str, levels: Levels) -> dict[Side, Counter[int]]:
        """What the condition takes from each pool. Drawing its trials once finds whatever else is wrong."""
        key = self._form_of(name, levels)
        if key not in self._demands:
            script, supplies = self._script(name, levels), self._supplies()
            checker = RowChecker(script)
            for stage in script.stages:
                with self._blaming(name, stage):
                    checker.check(stage)
            drawer = self._drawn(name, script, Draw(Random(0), levels), is_trial_run=True)
            for stage in script.stages:
                with self._blaming(name, stage):
                    checks.check_drawn_stage(stage, drawer, supplies, self.held_out)
            roles = role_names(drawer)
            self._demands[key] = {side: supplies[side].demand(roles[side].values()) for side in supplies}
        return self._demands[key]

    def notes(self) -> Iterator[str]:
        """What the trials leave untested or open to doubt, for the researcher to confirm."""
        for name in self.conditions:
            for stage in self.stages(name):
                yield from checks.order_notes(f"{name}, stage {stage.title}" if self.stage else name, stage)
        yield from checks.name_notes(self._written_stages(), self._supplies())

    def as_designed(self) -> str:
        designed = self.model_dump(
            mode="json",
            exclude_defaults=True,
            exclude={"most_repeated_trials", "longest_pause_minutes", "equivalent_files", "stage"},
        )
        for condition in designed["conditions"].values():
            for part in (condition, *condition.get("stage", {}).values()):
                part.pop("most_errors", None)
                part.pop("sheet", None)
                if not self.same_order:
                    # Nobody is given this order, and another release may find another.
                    part.pop("known_order", None)
                if table := part.get("trials"):
                    part["trials"] = [
                        {key: row[key] for key in row if key != "line"} for row in table["rows"]
                    ]
        if not self.same_order:
            designed.pop("order_seed", None)
        designed["words"] = [
            (
                name,
                {
                    talker: self.equivalent_files.get(media.file, media.file)
                    for talker, media in variants.items()
                },
                tags,
            )
            for name, variants, tags in self.words
        ]
        return json.dumps(designed)

    # What the block holds.

    def stages(self, condition: str) -> list[Stage]:
        """The condition's stages, with every key filled in."""
        own = self.conditions[condition]
        if own.stage:
            return [stage for stage in own.stage.values() if stage.repeat]
        return [self._merged(stage, own) for stage in USUAL_STAGES]

    def tag_names(self) -> list[str]:
        """The columns that this block adds to `trials.csv`."""
        stages = [stage for name in self.conditions for stage in self.stages(name)]
        tags = [tag for stage in stages if stage.trials for tag in stage.trials.tag_names]
        tags += ["subset" for stage in stages if any(subset.name for subset in stage.subsets)]
        return list(dict.fromkeys([*tags, *(column_name(tag) for rule in self.items for tag in rule.tags)]))

    def level_tables(self) -> list[tuple[tuple[str, ...], Levels]]:
        return [(("conditions", name, "levels"), each.levels) for name, each in self.conditions.items()]

    # What it scores, and says of itself.

    def condition_names(self) -> list[str]:
        return list(self.conditions)

    def designs(self) -> Mapping[str, Condition]:
        return self.conditions

    def gives_one_condition(self, levels: Levels) -> bool:
        return self.plan_count(levels) == 1

    def possible_trials(self, levels: Levels) -> list[ScoredTrial]:
        examples = (self._example(name, levels) for name in self._open_to(levels)[0])
        return [trial for plan in examples for trial in plan.possible_trials]

    def split_of(self, columns: Mapping[str, Any]) -> Split:
        return self._parts[columns["condition"]].of(columns)

    def methods(self, arms: Sequence[Levels]) -> list[str]:
        examples: dict[str, list[LearningPlan]] = {name: [] for name in self.conditions}
        for levels in arms:
            for name in self._open_to(levels)[0]:
                examples[name].append(self._example(name, levels))
        return list(methods.methods(self, examples))

    def exclusion_rules(self) -> list[str]:
        stages = (stage for name in self.conditions for stage in self.stages(name))
        return [
            f"blocks with more than {self.most_repeated_trials} repeated training trials or a pause of over "
            f"{self.longest_pause_minutes:g} minutes",
            *(
                f"blocks with more than {count(stage.most_errors, 'error')} in the stage {stage.title}"
                for stage in stages
                if stage.most_errors is not None
            ),
        ]

    def published_trials(self, paper: Replicated, bundled: Sequence[Mapping[str, Any]]) -> list[ScoredTrial]:
        return [
            trial._replace(score=means[int(trial.columns["word"])])
            for name, condition in self.conditions.items()
            if (means := replication.published_accuracy(condition, bundled))
            for trial in self._example(name, {}).possible_trials
        ]

    def departures(self, study: Replication) -> Iterator[str]:
        return replication.departures(self, study)

    @cached_property
    def _parts(self) -> dict[str, scoring.ConditionParts]:
        return {
            name: scoring.ConditionParts(self.stages(name), condition.rounds or self.rounds)
            for name, condition in self.conditions.items()
        }

    @cached_property
    def _examples(self) -> dict[tuple[object, ...], LearningPlan]:
        return {}

    def _example(self, name: str, levels: Levels) -> LearningPlan:
        """A plan in the condition's known orders, which takes no search."""
        if (key := self._form_of(name, levels)) not in self._examples:
            self._examples[key] = self.model_copy(update={"same_order": True}).example_plan(name, 0, levels)
        return self._examples[key]

    # Drawing a participant's plans.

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

    def plan(self, draw: Draw, assigned: Levels) -> None:
        names = assigned["conditions"].split("+")
        for place in balanced_latin_square(len(names))[int(assigned["order"]) - 1]:
            draw.add(self._condition_plan(names[place], draw))

    def example_plan(self, condition: str, seed: int = 0, levels: Levels | None = None) -> LearningPlan:
        """One participant's plan for one condition. `levels` are their arm's, if a table depends on them."""
        return self._condition_plan(condition, Draw(Random(seed), levels or {}))

    def _supplies(self) -> dict[Side, Supply]:
        return {
            "words": Supply("words", self.words, self.items),
            "objects": Supply("objects", self.objects, self.items),
        }

    def _script(self, name: str, levels: Levels) -> Script:
        levels = {**levels, **self.conditions[name].levels}
        return Script(
            self.stages(name), name, levels, meanings=self.meanings, known=self.known, items=self.items
        )

    def _drawn(self, name: str, script: Script, draw: Draw, *, is_trial_run: bool = False) -> TrialDrawer:
        def order_of(stage: Stage, seed: int) -> Order:
            is_fixed = is_trial_run or self.same_order or stage.order_file
            return stage.known_order if is_fixed else fresh_order(stage, seed, stage.known_order)

        drawer = TrialDrawer(script, draw, order_of)
        for round_number in range(1, (self.conditions[name].rounds or self.rounds) + 1):
            drawer.begin_round()
            for stage in script.stages:
                with self._blaming(name, stage):
                    drawer.add_stage(stage, round_number)
        return drawer

    def _condition_plan(self, name: str, draw: Draw) -> LearningPlan:
        script = self._script(name, draw.levels)
        drawer = self._drawn(name, script, draw)
        dealt = deal(drawer, self._supplies(), self.held_out)
        return LearningPlan(
            condition=name,
            levels=self.conditions[name].levels,
            stages=drawer.stages,
            presentations=drawer.presentations,
            trials=dealt.trials,
            words=dealt.words,
            objects=dealt.objects,
            role_names=script.names.by_number | drawer.new_words | drawer.new_objects,
            listed_meanings=dict(script.meanings.listed),
            known=script.numbered(script.known),
            word_tags={script.names.number(word): tags for word, tags in script.word_tags().items()},
            for_children=self.for_children,
            speech=self.speech,
            character=self.character,
            most_repeated_trials=self.most_repeated_trials,
            longest_pause_minutes=self.longest_pause_minutes,
        )
