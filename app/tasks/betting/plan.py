"""One participant's betting questions. Each is two steps, so that counting cannot change a bet."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, Field

from ...exclusion_rules import bet_exclusion, read_amount
from ..base import (
    Answer,
    Event,
    Log,
    Measure,
    Milliseconds,
    Plan,
    Row,
    Rows,
    ScoredTrial,
    Scoring,
    SimulatedParticipant,
    Table,
    Text,
    first_answers,
)

POSITIONS = ("left", "center", "right")
SIDES = ("left", "right")
MOST_CHARACTERS = 20
T = TypeVar("T")


class Feature(BaseModel):
    name: str
    label: str
    icon: str
    extension: int


class Scene(BaseModel):
    item: str
    noun: str
    condition: str
    word: str
    drawings: list[list[str]]
    position: int
    target: Feature
    other: Feature
    target_side: int

    def by_side(self, pair: Sequence[T]) -> list[T]:
        """Turns (target, other) into (left, right), and back."""
        return [pair[self.target_side], pair[1 - self.target_side]]


class Bet(Answer):
    bets: list[Annotated[str, Field(max_length=MOST_CHARACTERS)]] = Field(min_length=2, max_length=2)
    pasted: bool = False
    rt_ms: Milliseconds


class Counted(Answer):
    counts: list[Annotated[int, Field(ge=0, le=3)]] = Field(min_length=2, max_length=2)
    rt_ms: Milliseconds


class BetRow(NamedTuple):
    block: Annotated[int, "The betting block's position for this participant, from 1."]
    trial: Annotated[int, "The question's place in the block, from 1."]
    item: Annotated[str, "The kind of thing drawn."]
    condition: Annotated[str, "How many drawings have the target feature, `v`, how many have the other."]
    target_extension: Annotated[int, "Drawings that have the target feature, on which the bet is scored."]
    other_extension: Annotated[int, "Drawings that have the other feature."]
    target_position: Annotated[str, "Where the boxed drawing was: `left`, `center` or `right`."]
    bet_target: Annotated[float | None, "The bet on the target feature. 0 if blank, empty if unreadable."]
    bet_other: Annotated[float | None, "The bet on the other feature, likewise."]
    count_target: Annotated[int | None, "How many drawings they said have the target feature."]
    count_other: Annotated[int | None, "How many they said have the other feature."]
    word: Annotated[Text, "The new word."]
    target_feature: Annotated[Text, "The target feature."]
    other_feature: Annotated[Text, "The other feature."]
    target_side: Annotated[str, "The side of the target feature's bet box."]
    list: Annotated[int, "The counterbalancing list."]
    rt_ms: Annotated[float, "Milliseconds from the question's appearance to sending the bets."]
    bet_target_typed: Annotated[Text, "The bet on the target feature as typed."]
    bet_other_typed: Annotated[Text, "The other bet as typed."]
    exclusion: str


BET = Measure(
    "bet",
    "bets on the scored feature",
    title="Bets",
    label="Mean bet on the scored feature",
    scale=100,
    excluded_unit="bet",
)
EVEN_SPLIT = 50
BETS = Table("bets", "A row per betting question.", BetRow, Scoring(BET, "bet_target", chance=EVEN_SPLIT))


class BettingPlan(Plan):
    tables = (BETS,)

    kind: str = "betting"
    list_number: int
    scenes: list[Scene]

    @property
    def step_count(self) -> int:
        return 2 * len(self.scenes)

    @property
    def usual_seconds(self) -> float:
        return 20 * len(self.scenes)

    def view(self) -> dict[str, Any]:
        layers = {file for scene in self.scenes for drawing in scene.drawings for file in drawing}
        icons = {feature.icon for scene in self.scenes for feature in (scene.target, scene.other)}
        scenes = [
            {
                **scene.model_dump(include={"noun", "word", "drawings", "position"}),
                "features": [
                    {"label": each.label, "icon": each.icon}
                    for each in scene.by_side((scene.target, scene.other))
                ],
            }
            for scene in self.scenes
        ]
        return {"files": sorted(layers | icons), "scenes": scenes, "most_characters": MOST_CHARACTERS}

    def accept(self, step: int, data: dict[str, Any]) -> tuple[Answer, bool]:
        return (Counted if step % 2 else Bet).model_validate(data), True

    def act(self, participant: SimulatedParticipant) -> Iterator[Answer]:
        for scene in self.scenes:
            extensions = (scene.target.extension, scene.other.extension)
            belief = participant.belief(*extensions)
            # A spread of about $20 around the belief, as in the paper's adults.
            bet = round(100 * participant.random.betavariate(5 * belief, 5 * (1 - belief)))
            yield Bet(bets=scene.by_side((str(bet), str(100 - bet))), rt_ms=participant.response_ms())
            yield Counted(counts=scene.by_side(extensions), rt_ms=participant.response_ms())

    def rows(self, log: Log) -> Iterable[tuple[Table, Sequence[Row]]]:
        first = first_answers(log)
        answered = [place for place in range(len(self.scenes)) if 2 * place in first]
        return [(BETS, [self._row(place, first[2 * place], first.get(2 * place + 1)) for place in answered])]

    def _row(self, place: int, bet: Event, counted: Event | None) -> BetRow:
        scene = self.scenes[place]
        typed = scene.by_side(bet.data["bets"])
        on_target, on_other = map(read_amount, typed)
        counts = scene.by_side(counted.data["counts"] if counted else (None, None))
        extensions = (scene.target.extension, scene.other.extension)
        return BetRow(
            block=self.number,
            trial=place + 1,
            item=scene.item,
            condition=scene.condition,
            target_extension=scene.target.extension,
            other_extension=scene.other.extension,
            target_position=POSITIONS[scene.position],
            bet_target=on_target,
            bet_other=on_other,
            count_target=counts[0],
            count_other=counts[1],
            word=scene.word,
            target_feature=scene.target.name,
            other_feature=scene.other.name,
            target_side=SIDES[scene.target_side],
            list=self.list_number,
            rt_ms=bet.data["rt_ms"],
            bet_target_typed=typed[0],
            bet_other_typed=typed[1],
            exclusion=bet_exclusion((on_target, on_other), counts, extensions),
        )

    def scored_trials(self, rows: Rows) -> list[ScoredTrial]:
        return [
            trial._replace(extensions=extensions_of(trial.columns["condition"]))
            for trial in super().scored_trials(rows)
        ]


def extensions_of(condition: str) -> tuple[int, int]:
    """How many drawings have the scored feature, and how many the other."""
    scored, other = condition.split("v")
    return int(scored), int(other)
