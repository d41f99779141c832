"""Preschoolers point at what a new word means (Frank & Goodman, 2014, Experiments 2 to 4)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, ValidationInfo, model_validator

from .. import materials, published
from ..scenes import choice_extensions
from ..settings import SettingError
from ..wording import listed
from .base import (
    Answer,
    Begun,
    Block,
    Computed,
    Draw,
    Factor,
    Hidden,
    Levels,
    Log,
    Measure,
    Media,
    Milliseconds,
    Pictures,
    Plan,
    Replays,
    Replication,
    Row,
    Rows,
    ScoredTrial,
    Scoring,
    SimulatedParticipant,
    Speech,
    Table,
    Text,
    bundled,
    first_answers,
    replays,
    was_hidden,
)
from .betting.items import PAPERS_ITEMS
from .betting.plan import SIDES

ConditionName = Literal["exp2", "exp3", "replication", "disambiguation", "salience"]
FILLERS = ("monkey", "dog", "phone", "cat")
WORDS = {"dinosaur": "dax", "rocket": "fid", "bear": "keet", "robot": "toma"}
WORDS |= {"monkey": "tupe", "dog": "sep", "phone": "zef", "cat": "gabo"}
POSES = ("rest", "talk", "point", "cheer", "hand")
GREETINGS = ("hello", "thanks-1", "thanks-2", "thanks-3", "goodbye")


def sentences(condition: str, item: str) -> tuple[str, str]:
    """The names of the recordings for an item's naming screen and test screen."""
    if condition == "salience":
        return f"{item}-salience", "another"
    other_word = condition == "disambiguation" and item not in FILLERS
    return (
        f"{item}-naming-stressed" if condition == "exp2" else f"{item}-naming",
        f"{item}-test-other" if other_word else f"{item}-test",
    )


class Toys(BaseModel):
    """One trial. Drawings are lists of layers, from left to right."""

    item: str
    word: str
    feature: str
    naming: list[list[str]]
    naming_side: int
    naming_sound: Media
    test: list[list[str]]
    test_side: int
    test_sound: Media


class Pointed(Answer):
    side: int = Field(ge=0, le=1)
    pauses: int = Field(default=0, ge=0, le=10_000)
    hidden: bool | None = None
    rt_ms: Milliseconds


class ChoiceRow(NamedTuple):
    block: Annotated[int, "The pointing block's position for this child, from 1."]
    condition: Annotated[str, "The child's condition."]
    age_years: Annotated[int | None, "The child's age in whole years."]
    trial: Annotated[int, "The trial's place, from 1."]
    trial_type: Annotated[str, "`filler` or `inference`."]
    chose_target: Annotated[int, "1 if the child chose the feature that was unique at naming, else 0."]
    item: Annotated[str, "The kind of toy."]
    word: Annotated[Text, "The new word at naming. Empty where nothing was named."]
    target_feature: Annotated[str, "The feature that was unique at naming."]
    naming_side: Annotated[str, "The side of the toy that was pointed at."]
    test_side: Annotated[str, "The side of the target feature at test."]
    list: Annotated[int, "Which of the four counterbalanced orders."]
    rt_ms: Annotated[float, "Milliseconds from the end of the question to the touch."]
    pauses: Annotated[
        int, "Times the trial was paused, and so begun again, on the page that took the answer."
    ]
    replays: Replays
    hidden: Hidden


CHOICE = Measure(
    "choice",
    "choices of the unique feature",
    title="Children's choices",
    label="Chose the unique feature",
    level="age_years",
)
_SCORING = Scoring(CHOICE, "chose_target", chance=0.5, only={"trial_type": "inference"})
CHOICES = Table("choices", "A row per trial of the children's task.", ChoiceRow, _SCORING)


class PointingPlan(Plan):
    tables = (CHOICES,)

    kind: str = "pointing"
    condition: str
    list_number: int
    trials: list[Toys]
    character: dict[str, str]
    greetings: dict[str, str]

    @property
    def step_count(self) -> int:
        return len(self.trials)

    @property
    def paced_seconds(self) -> float:
        return sum((each.naming_sound.seconds or 0) + (each.test_sound.seconds or 0) for each in self.trials)

    @property
    def usual_seconds(self) -> float:
        return self.paced_seconds + 8 * len(self.trials) + 25

    def view(self) -> dict[str, Any]:
        files = {*self.character.values(), *self.greetings.values()}
        trials = []
        for each in self.trials:
            sounds = {"naming_sound": each.naming_sound.file, "test_sound": each.test_sound.file}
            trials.append({**each.model_dump(include={"naming", "naming_side", "test"}), **sounds})
            files.update(sounds.values(), *each.naming, *each.test)
        return {
            "files": sorted(files),
            "trials": trials,
            "character": self.character,
            "greetings": self.greetings,
        }

    def accept(self, step: int, data: dict[str, Any]) -> tuple[Answer, bool]:
        if "begun" in data:
            return Begun.model_validate(data), False
        return Pointed.model_validate(data), True

    def act(self, participant: SimulatedParticipant) -> Iterator[Answer]:
        on_inference = participant.belief(*choice_extensions(self.condition))
        for each in self.trials:
            chose_target = participant.random.random() < (0.9 if each.item in FILLERS else on_inference)
            yield Pointed(
                side=each.test_side if chose_target else 1 - each.test_side, rt_ms=participant.response_ms()
            )

    def rows(self, log: Log) -> Iterable[tuple[Table, Sequence[Row]]]:
        replayed = replays(log)
        rows = [
            ChoiceRow(
                block=self.number,
                condition=self.condition,
                age_years=log.age_years,
                trial=step + 1,
                trial_type="filler" if (toys := self.trials[step]).item in FILLERS else "inference",
                chose_target=int(event.data["side"] == toys.test_side),
                item=toys.item,
                word=toys.word,
                target_feature=toys.feature,
                naming_side=SIDES[toys.naming_side],
                test_side=SIDES[toys.test_side],
                list=self.list_number,
                rt_ms=event.data["rt_ms"],
                pauses=event.data["pauses"],
                replays=replayed.get(step),
                hidden=was_hidden(event),
            )
            for step, event in sorted(first_answers(log).items())
        ]
        return [(CHOICES, rows)]

    def scored_trials(self, rows: Rows) -> list[ScoredTrial]:
        extensions = choice_extensions(self.condition)
        return [trial._replace(extensions=extensions) for trial in super().scored_trials(rows)]


class Pointing(Block):
    """The children's task: a soft toy names toys aloud, and the child touches one of two pictures."""

    plan_type = PointingPlan
    is_task = True
    strings = {  # noqa: RUF012
        "child_title": "Ready to play?",
        "child_prompt": "Put the screen where your child can reach it. Let them choose by themselves, "
        "without hints. You can pause at any time.",
        "child_pause": "Pause",
        "child_toy": "Toy {number}",
    }

    kind: str = "pointing"
    conditions: list[ConditionName] = Field(min_length=1, max_length=5)
    """Each child gets one of these: `exp2`, `exp3`, `replication`, `disambiguation` or `salience`."""
    speech: Speech = bundled("children")
    """A folder of spoken sentences, named like the bundled ones."""
    words: dict[str, str] = Field(default=WORDS)
    """The new word that `speech` uses for each kind of toy, for the export."""
    character: Pictures = bundled("toy")
    """A folder with the toy character's pictures: `rest`, `talk`, `point`, `cheer` and `hand`."""
    layers: Computed[dict[str, dict[str, str]]] = {}  # noqa: RUF012

    @model_validator(mode="after")
    def _load_layers(self, info: ValidationInfo) -> Self:
        if study_files := info.context:
            for item in WORDS:
                folder = materials.BUNDLED / ("fillers" if item in FILLERS else "items") / item
                names = (
                    "base",
                    *(("first", "second") if item in FILLERS else PAPERS_ITEMS[item]["features"]),
                )
                pictures = (materials.load_picture(folder / f"{name}.svg") for name in names)
                self.layers[item] = {each.name: each.file for each in study_files.keep_all(pictures)}
        return self

    def prepared(self) -> Self:
        spoken = {name for each in self.conditions for item in WORDS for name in sentences(each, item)}
        for key, needed, present in (
            ("speech", spoken | set(GREETINGS), self.speech),
            ("words", set(WORDS), self.words),
            ("character", set(POSES), [picture.name for picture in self.character]),
        ):
            if missing := sorted(needed - set(present)):
                raise SettingError(f"Add {', '.join(missing)}.", key)
        return self

    def factors(self, levels: Levels) -> list[Factor]:
        return [Factor("condition", list(dict.fromkeys(self.conditions))), Factor("list", "1234")]

    def plan(self, draw: Draw, assigned: Levels) -> None:
        condition, order = assigned["condition"], int(assigned["list"]) - 1
        inference = [self._toys(condition, item, order, place) for place, item in enumerate(PAPERS_ITEMS)]
        # Fillers take the patterns in another sequence, so that the target's side does not alternate.
        fillers = [
            self._toys(condition, item, order, (0, 2, 1, 3)[place]) for place, item in enumerate(FILLERS)
        ]
        pairs = list(zip(fillers, inference, strict=True))[:: -1 if order >= 2 else 1]
        draw.add(
            PointingPlan(
                condition=condition,
                list_number=order + 1,
                trials=[toys for pair in pairs for toys in pair],
                character={each.name: each.file for each in self.character if each.name in POSES},
                greetings={name: self.speech[name].file for name in GREETINGS},
            )
        )

    def _toys(self, condition: str, item: str, order: int, pattern: int) -> Toys:
        """Over the four orders an item meets every pair of sides; so does each child over four items."""
        test_side, naming_side = divmod(order ^ pattern, 2)
        (_, base), *features = self.layers[item].items()
        (feature, target), (_, other) = features[:: -1 if (order // 2 + naming_side) % 2 else 1]
        named = [base, target] if item in FILLERS else [base, *(file for _, file in features)]
        naming_sound, test_sound = sentences(condition, item)
        return Toys(
            item=item,
            word="" if condition == "salience" else self.words[item],
            feature=feature,
            naming=[named, [base, other]][:: -1 if naming_side else 1],
            naming_side=naming_side,
            naming_sound=self.speech[naming_sound],
            test=[[base, target], [base, other]][:: -1 if test_side else 1],
            test_side=test_side,
            test_sound=self.speech[test_sound],
        )

    def condition_names(self) -> list[str]:
        return list(dict.fromkeys(self.conditions))

    def gives_one_condition(self, levels: Levels) -> bool:
        return True

    def possible_trials(self, levels: Levels) -> list[ScoredTrial]:
        return [_trial(name, None, item=tuple(PAPERS_ITEMS)) for name in self.condition_names()]

    def published_trials(
        self, paper: published.Replicated, bundled: Sequence[Mapping[str, Any]]
    ) -> list[ScoredTrial]:
        return [
            _trial(name, counted.share, age_years=age)
            for name in self.condition_names()
            if name in published.PAPERS[paper].conditions
            for age, counted in published.CHOICES[name].items()
        ]

    def methods(self, arms: Sequence[Levels]) -> list[str]:
        names = self.condition_names()
        which = f"condition {names[0]}"
        if len(names) > 1:
            which = f"one of the conditions {listed(names)}, balanced within age,"
        return [
            f"Each child did {which} in one of four counterbalanced orders of eight trials, which alternated "
            "fillers and inference trials. On an inference trial a toy character pointed to a drawing with "
            "two features, beside one that had only one of them, and the child then chose between two "
            "drawings with one feature each."
        ]

    def departures(self, study: Replication) -> Iterable[str]:
        departures = [
            "The toy character was on a screen, its sentences were recorded, and the drawings were new."
        ]
        if study.paper == "frank2014-exp4" and study.least_language_exposure != 75:
            departures.append(
                "The paper's rule of hearing English at least 75% of the time was not the one used."
            )
        if study.ages and sorted(study.ages) != [3, 4]:
            departures.append(f"Children were aged {listed(sorted(study.ages))}, not 3 and 4.")
        return departures


def _trial(condition: str, score: float | None, **columns: Any) -> ScoredTrial:
    columns |= {"condition": condition, "phase": "test"}
    return ScoredTrial(CHOICE.name, score, 0.5, columns, extensions=choice_extensions(condition))
