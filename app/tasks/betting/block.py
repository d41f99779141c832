"""The betting block of a study file, and its counterbalanced lists."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import Field, field_validator

from ... import published
from ...settings import SettingError
from ...wording import count, listed
from ..base import Block, Draw, Factor, Levels, Name, Replication, ScoredTrial
from .items import PAPERS_ITEMS, Item
from .plan import BET, EVEN_SPLIT, POSITIONS, BettingPlan, Feature, Scene, extensions_of

ConditionName = Literal["1v1", "1v2", "1v3", "2v2", "2v3", "3v3"]


class Betting(Block):
    """For each item the participant splits $100 between two meanings of a word, then counts the features."""

    plan_type = BettingPlan
    is_task = True
    strings = {  # noqa: RUF012
        "bet_title": "Question {question} of {questions}",
        "bet_scene": "Someone who speaks another language points to the {item} in the box "
        "and describes it with one word:",
        "bet_word": "“{word}”",
        "bet_prompt": "What does “{word}” mean? Bet more on the meaning that you think is more likely. "
        "Your two bets should add up to $100.",
        "bet_meaning": "Having this {feature}",
        "bet_currency": "$",
        "bet_needed": "Please type your bets.",
        "bet_drawing": "Picture {number}",
        "bet_target": "Picture {number}, in the box",
        "count_intro": "Now look at all three pictures again.",
        "count_prompt": "How many of the three have this {feature}?",
    }

    kind: str = "betting"
    conditions: list[ConditionName] = Field(default=["1v1", "1v2", "1v3", "2v3"], min_length=1, max_length=6)
    """How many of the three drawings have the scored feature and the other one: `1v1`, `1v2`, `1v3`, `2v2`,
    `2v3` or `3v3`. They rotate over the items."""
    items: dict[Name, Item] = Field(default=PAPERS_ITEMS, validate_default=True, min_length=1, max_length=50)
    """A table for each kind of thing, under its name. Without it, the dinosaur, rocket, bear and robot.
    A table with one of those four names needs only the keys that differ, such as `noun` and `labels`."""
    words: list[str] = Field(default=["daxy", "feppy", "tufy", "zaby", "blicky", "moopy", "lorpy", "gazzy"])
    """Written words, of which each item gets a different one at random."""

    @field_validator("items", mode="before")
    @classmethod
    def _complete_the_papers_items(cls, items: Any) -> Any:
        if not isinstance(items, dict):
            return items
        return {
            name: PAPERS_ITEMS.get(name, {}) | item if isinstance(item, dict) else item
            for name, item in items.items()
        }

    def prepared(self) -> Self:
        if len(set(self.words)) < max(len(self.items), len(self.words)):
            raise SettingError(f"List at least {len(self.items)} words, all different.", "words")
        return self

    def factors(self, levels: Levels) -> list[Factor]:
        lists = len(self.conditions) * 2 * len(POSITIONS)
        return [Factor("list", [str(number) for number in range(1, lists + 1)])]

    def plan(self, draw: Draw, assigned: Levels) -> None:
        number = int(assigned["list"])
        words = draw.random.sample(self.words, len(self.items))
        scenes = [self._scene(number, place, words[place], draw) for place in range(len(self.items))]
        draw.random.shuffle(scenes)
        draw.add(BettingPlan(list_number=number, scenes=scenes))

    def _scene(self, list_number: int, place: int, word: str, draw: Draw) -> Scene:
        """Over the lists, each item meets each condition with each scored feature in each position."""
        name, item = list(self.items.items())[place]
        rest, rotation = divmod(list_number - 1, len(self.conditions))
        shift, swap = divmod(rest, 2)
        condition = self.conditions[(place + rotation) % len(self.conditions)]
        scored = (swap + place) % 2
        extensions = extensions_of(condition)[:: -1 if scored else 1]
        drawings = [item.drawing((extensions[0] > other, extensions[1] > other)) for other in (1, 2)]
        draw.random.shuffle(drawings)
        position = (shift + place) % len(POSITIONS)
        drawings.insert(position, item.drawing((True, True)))
        target, other = (
            Feature(
                name=item.features[slot],
                label=(item.labels or item.features)[slot],
                icon=item.layers[f"{item.features[slot]}-icon"].file,
                extension=extensions[slot],
            )
            for slot in (scored, 1 - scored)
        )
        return Scene(
            item=name,
            noun=item.noun or name,
            condition=condition,
            word=word,
            drawings=drawings,
            position=position,
            target=target,
            other=other,
            target_side=(swap + shift + rotation + place // 2) % 2,
        )

    def condition_names(self) -> list[str]:
        return list(dict.fromkeys(self.conditions))

    def gives_one_condition(self, levels: Levels) -> bool:
        return len(self.items) == 1

    def possible_trials(self, levels: Levels) -> list[ScoredTrial]:
        return [self._trial(condition, None) for condition in self.condition_names()]

    def published_trials(
        self, paper: published.Replicated, bundled: Sequence[Mapping[str, Any]]
    ) -> list[ScoredTrial]:
        shared = [name for name in self.condition_names() if name in published.BETS]
        return [self._trial(name, published.BETS[name].mean) for name in shared]

    def _trial(self, condition: str, score: float | None) -> ScoredTrial:
        columns = {
            "condition": condition,
            "phase": "test",
            "item": tuple(self.items),
            "trial": range(1, len(self.items) + 1),
            "target_position": POSITIONS,
        }
        return ScoredTrial(BET.name, score, EVEN_SPLIT, columns, extensions=extensions_of(condition))

    def methods(self, arms: Sequence[Levels]) -> list[str]:
        return [
            f"In each of {count(len(self.items), 'question')} ({listed(list(self.items))}), participants "
            "saw three drawings, read a new word for the one in a box, and split $100 between two of its "
            "features as the word's meaning. They then counted the drawings that had each feature. The "
            f"numbers of drawings with the scored feature and with the other ({listed(self.conditions)}) "
            "rotated over the items, in lists that also counterbalanced the scored feature, the boxed "
            "drawing's position and the side of each bet."
        ]

    def exclusion_rules(self) -> list[str]:
        return ["bets that did not sum to 100 or whose counts were wrong or missing"]

    def departures(self, study: Replication) -> Iterable[str]:
        lists = len(self.factors({})[0].levels)
        departures = [
            "The drawings, their foils and the words were the study's own.",
            f"There were {lists} lists, not eight, to balance the target's position too.",
        ]
        if self.items.keys() != PAPERS_ITEMS.keys():
            departures.append("The items were not the paper's dinosaur, rocket, bear and robot.")
        return departures
