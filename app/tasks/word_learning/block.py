"""The word-learning block as the rest of daxlab sees it, and the plans drawn from it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, Self

from ...orders import Order, fresh_order
from ...published import Replicated
from ...settings import SettingError
from ...wording import column_name, count
from ..base import (
    Block,
    Draw,
    Factor,
    Levels,
    Need,
    Replication,
    ScoredTrial,
    Split,
)
from . import checks, completing, methods, replication, scoring
from .block_keys import BlockKeys
from .counterbalance import balanced_latin_square, selections
from .dealing import Supply, deal, role_names
from .drawing import TrialDrawer
from .drawn import Side, sessions_of
from .ordered_stage import OrderedStage
from .plan import LearningPlan
from .row_checks import RowChecker
from .script import Script
from .settings import Condition, Stage
from .strings import STRINGS, strings_shown


class WordLearning(BlockKeys, Block):
    """Stages of training and test for each condition, with new words and objects each time."""

    plan_type = LearningPlan
    is_task = True
    strings = STRINGS

    kind: str = "word-learning"

    # When its study loads.

    def with_factors(self, between: Mapping[str, Sequence[str]]) -> Self:
        return completing.with_factors(self, between)

    def prepared(self) -> Self:
        block = completing.completed(self)
        block._check_sessions()
        return block

    def _check_sessions(self) -> None:
        for name, condition in self.conditions.items():
            numbers = sessions_of(self.stages(name), self.session)
            if [self.session, *numbers] != sorted([self.session, *numbers]):
                raise SettingError("List the stages in the order of their sessions.", "stage")
            if len(set(numbers)) > 1 and (condition.rounds or self.rounds) > 1:
                raise SettingError("Rounds cannot span sessions. List each round's stages instead.", "rounds")

    def sessions(self) -> set[int]:
        return {number for name in self.conditions for number in sessions_of(self.stages(name), self.session)}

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
                with self.blaming(name, stage):
                    checker.check(stage)
            drawer = self._drawn(name, script, Draw(Random(0), levels), is_trial_run=True)
            for stage in script.stages:
                with self.blaming(name, stage):
                    checks.check_drawn_stage(stage, drawer, supplies, self.held_out)
            roles = role_names(drawer)
            self._demands[key] = {side: supplies[side].demand(roles[side].values()) for side in supplies}
        return self._demands[key]

    def notes(self) -> Iterator[str]:
        """What the trials leave untested or open to doubt, for the researcher to confirm."""
        for name in self.conditions:
            for stage in self.stages(name):
                yield from checks.order_notes(f"{name}, stage {stage.title}" if self.stage else name, stage)
        yield from checks.name_notes(self.all_stages(), self._supplies())
        yield from dict.fromkeys(checks.tag_notes(self.all_stages()))
        yield from dict.fromkeys(checks.meaning_notes(self.all_stages(), self.meanings))
        yield from dict.fromkeys(checks.unasked_notes(self.all_stages()))
        spelling = (checks.spelling_notes(self.stages(name), self.items) for name in self.conditions)
        yield from dict.fromkeys(note for notes in spelling for note in notes)

    # What the block holds.

    def stage_names(self) -> list[str]:
        return [stage.title for stage in self.stage]

    def ordered_stages(self) -> list[OrderedStage]:
        stages = ((name, stage) for name in self.conditions for stage in self.stages(name))
        return [OrderedStage(self, name, stage) for name, stage in stages if stage.known_order]

    def tag_names(self) -> list[str]:
        """The columns that this block adds to `trials.csv`."""
        stages = self.all_stages()
        tags = [tag for stage in stages if stage.trials for tag in stage.trials.tag_names]
        tags += ["subset" for stage in stages if any(subset.name for subset in stage.subsets)]
        return list(dict.fromkeys([*tags, *(column_name(tag) for rule in self.items for tag in rule.tags)]))

    def strings_shown(self) -> list[str]:
        return strings_shown(self.all_stages() if self.stage else [], for_children=self.for_children)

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
        return list(methods.methods(self, arms))

    def examples(self, arms: Sequence[Levels]) -> dict[str, list[LearningPlan]]:
        """Each condition's plan in each of these arms that can get it."""
        examples: dict[str, list[LearningPlan]] = {name: [] for name in self.conditions}
        for levels in arms:
            for name in self._open_to(levels)[0]:
                examples[name].append(self._example(name, levels))
        return examples

    def exclusion_rules(self) -> list[str]:
        return [
            f"blocks with more than {self.most_repeated_trials} trials replayed after an interruption, or a "
            f"pause of over {self.longest_pause_minutes:g} minutes",
            *(
                f"blocks with more than {count(stage.most_errors, 'error')} in the stage {stage.title}"
                for stage in self.all_stages()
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

    @cached_property
    def _scripts(self) -> dict[tuple[object, ...], tuple[Condition, Script]]:
        return {}

    def _script(self, name: str, levels: Levels) -> Script:
        condition = self.conditions[name]
        levels = {**levels, **condition.levels}
        kept = self._scripts.get(key := (name, *levels.items()))
        # A copy of this block shares the scripts, and may have other conditions.
        if not kept or kept[0] is not condition:
            script = Script(
                self.stages(name), name, levels, meanings=self.meanings, known=self.known, items=self.items
            )
            self._scripts[key] = kept = condition, script
        return kept[1]

    def _drawn(self, name: str, script: Script, draw: Draw, *, is_trial_run: bool = False) -> TrialDrawer:
        def order_of(stage: Stage, seed: int) -> Order:
            is_fixed = is_trial_run or self.same_order or stage.order_file
            return stage.known_order if is_fixed else fresh_order(stage, seed, stage.known_order)

        drawer = TrialDrawer(script, draw, order_of)
        for round_number in range(1, (self.conditions[name].rounds or self.rounds) + 1):
            drawer.begin_round()
            for stage in script.stages:
                with self.blaming(name, stage):
                    drawer.add_stage(stage, round_number)
        return drawer

    def _condition_plan(self, name: str, draw: Draw) -> LearningPlan:
        script = self._script(name, draw.levels)
        drawer = self._drawn(name, script, draw)
        dealt = deal(drawer, self._supplies(), self.held_out)
        # Validating what was just drawn would copy every trial.
        return LearningPlan.model_construct(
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
