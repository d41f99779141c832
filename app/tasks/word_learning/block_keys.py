"""The keys of a word-learning block itself, and which of them make its design."""

import json
from contextlib import AbstractContextManager
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator, model_validator

from ...settings import Holds, Settings, under
from ..base import Computed, Name, Pictures, Speech, bundled
from ..base.study_files import BUNDLED, Item, ObjectItems, WordItems
from .cells import RoleName, RoleNames
from .settings import Condition, HeldOut, Items, Stage, Timing, WordTest
from .stages import USUAL_STAGES, merged_stage

ONLY_CONDITION = "main"
_FOR_CHILDREN = {"speech": f"{BUNDLED}children-learning", "character": f"{BUNDLED}toy"}


class BlockKeys(Settings):
    conditions: dict[Name, Condition] = Field(min_length=1, max_length=50)
    """A table for each condition, under its name. Their order is counterbalanced. A block with stages may
    leave it out, and then has one condition, `main`."""
    stage: Annotated[list[Stage], Holds.STAGES] = Field(default=[], max_length=100)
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

    def stages(self, condition: str) -> list[Stage]:
        """The condition's stages, with every key filled in."""
        own = self.conditions[condition]
        if own.stage:
            return [stage for stage in own.stage.values() if stage.repeat]
        return [self.merged(stage, own) for stage in USUAL_STAGES]

    def merged(self, stage: Stage, condition: Condition) -> Stage:
        return merged_stage(
            stage, condition, timing=self.timing, test=self.test, attention_checks=self.attention_checks
        )

    def all_stages(self) -> list[Stage]:
        return [stage for name in self.conditions for stage in self.stages(name)]

    def blaming(self, condition: str, stage: Stage) -> AbstractContextManager[None]:
        """A mistake in a completed stage is put at its `[[block.stage]]`, or else at its condition."""
        for index, written in enumerate(self.stage):
            if written.title == stage.title and written not in USUAL_STAGES:
                prefix = f"In the condition {condition}: " if len(self.conditions) > 1 else ""
                return under("stage", index, prefix=prefix)
        return under("conditions", condition)

    def as_designed(self) -> str:
        """Without exclusion rules, and without how the files happen to be named or laid out."""
        # Each condition holds its completed stages.
        incidental = {"most_repeated_trials", "longest_pause_minutes", "equivalent_files", "stage"}
        incidental_in_stage = {"most_errors", "sheet"}
        if not self.same_order:
            # Nobody is given this order, and another release may find another.
            incidental.add("order_seed")
            incidental_in_stage.add("known_order")
        designed = self.model_dump(mode="json", exclude_defaults=True, exclude=incidental)
        for condition in designed["conditions"].values():
            for part in (condition, *condition.get("stage", {}).values()):
                for key in incidental_in_stage:
                    part.pop(key, None)
                if table := part.get("trials"):
                    part["trials"] = [row | {"line": None} for row in table["rows"]]
        designed["words"] = [self._word_as_designed(word) for word in self.words]
        return json.dumps(designed)

    def _word_as_designed(self, word: Item) -> object:
        files = {
            talker: self.equivalent_files.get(each.file, each.file) for talker, each in word.variants.items()
        }
        return word.name, files, word.tags
