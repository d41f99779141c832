"""One participant's training and test in one condition."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from statistics import fmean
from typing import Annotated, Any, Literal

from pydantic import Field

from ...episodes import Trial
from ..base import CHECKS, Answer, Begun, Log, Media, Milliseconds, Mind, Plan, Row, Score, Table
from .rows import RESPONSES, TRAINING, BlockRows
from .settings import Timing
from .steps import Step

ATTENTION_MS = 4000
SECONDS_PER_STEP = {"training": 0, "attention": 2, "test": 3.5, "confidence": 2}


class Watched(Answer):
    planned_ms: Milliseconds
    shown_ms: Milliseconds | None
    words_ms: list[Annotated[float, Field(ge=-1e11, le=1e11)]]
    latency_ms: Milliseconds
    interruption: Literal["hidden", "stalled", "left"] | None = None


class Noticed(Answer):
    rt_ms: Milliseconds | None


class Chose(Answer):
    position: int = Field(ge=1)
    hidden: bool | None = None
    rt_ms: Milliseconds


class Rated(Answer):
    confidence: int = Field(ge=1)
    rt_ms: Milliseconds


class LearningPlan(Plan):
    tables = (TRAINING, RESPONSES, CHECKS)

    kind: str = "word-learning"
    condition: str
    words: dict[int, Media]
    objects: dict[int, Media]
    steps: list[Step]
    timing: Timing
    confidence: int | None
    most_repeated_trials: int
    longest_pause_minutes: float

    @property
    def step_count(self) -> int:
        return len(self.steps)

    @property
    def paced_seconds(self) -> float:
        training = (step for step in self.steps if step.type == "training")
        return sum(self.timing.trial_ms(len(step.words)) for step in training) / 1000

    @property
    def usual_seconds(self) -> float:
        pauses = 15 * self.steps[-1].round
        return self.paced_seconds + pauses + sum(SECONDS_PER_STEP[step.type] for step in self.steps)

    def view(self) -> dict[str, Any]:
        # Files are listed by their opaque names, so their places say nothing about the pairing.
        files = sorted(each.file for each in (*self.words.values(), *self.objects.values()))
        place = {file: index for index, file in enumerate(files)}

        def shown(step: Step) -> dict[str, Any]:
            if step.type == "attention":
                return {"place": step.objects[0], "ms": ATTENTION_MS}
            media = {
                "words": [place[self.words[word].file] for word in step.words],
                "objects": [place[self.objects[each].file] for each in step.objects],
            }
            if step.type != "training":
                return media
            onsets, ms = self.timing.word_onsets_ms(len(step.words)), self.timing.trial_ms(len(step.words))
            return {**media, "onsets_ms": onsets, "ms": ms}

        return {
            "files": files,
            "steps": [{"type": step.type, "round": step.round, **shown(step)} for step in self.steps],
            "word_ms": self.timing.word_ms,
            "blank_ms": self.timing.blank_ms,
            "confidence": self.confidence,
        }

    def accept(self, step: int, data: dict[str, Any]) -> tuple[Answer, bool]:
        planned = self.steps[step]
        match planned.type:
            case "training":
                watched = Watched.model_validate(data)
                unheard = len(planned.words) - len(watched.words_ms)
                if unheard < 0 or (unheard and not watched.interruption):
                    raise ValueError(f"words_ms: this trial has {len(planned.words)} words")
                if watched.shown_ms is None and not watched.interruption:
                    raise ValueError("shown_ms: only an interrupted trial can go unshown")
                return watched, not watched.interruption
            case "test" if "begun" in data:
                return Begun.model_validate(data), False
            case "test":
                chose = Chose.model_validate(data)
                if chose.position > len(planned.objects):
                    raise ValueError(f"position: this trial offers {len(planned.objects)} objects")
                return chose, True
            case "confidence":
                rated = Rated.model_validate(data)
                if rated.confidence > (self.confidence or 0):
                    raise ValueError(f"confidence: the scale has {self.confidence} points")
                return rated, True
            case "attention":
                return Noticed.model_validate(data), True

    def act(self, mind: Mind) -> Iterator[Answer]:
        seen: list[Trial] = []
        clock_ms = 0
        for _, in_round in groupby(self.steps, lambda step: step.round):
            steps = list(in_round)
            seen += [Trial(step.words, step.objects) for step in steps if step.type == "training"]
            questions = [(step.words[0], step.objects) for step in steps if step.type == "test"]
            choices = iter(mind.choose(tuple(seen), questions))
            for step in steps:
                if step.type == "training":
                    onsets = [float(ms) for ms in self.timing.word_onsets_ms(len(step.words))]
                    yield Watched(planned_ms=clock_ms, shown_ms=clock_ms, words_ms=onsets, latency_ms=0)
                    clock_ms += self.timing.trial_ms(len(step.words))
                elif step.type == "test":
                    yield Chose(position=step.objects.index(next(choices)) + 1, rt_ms=mind.response_ms())
                elif step.type == "confidence":
                    yield Rated(confidence=mind.random.randint(1, self.confidence or 1), rt_ms=900)
                else:
                    yield Noticed(rt_ms=900)

    def rows(self, log: Log) -> Iterable[tuple[Table, Sequence[Row]]]:
        rows = BlockRows(self, log)
        return [(TRAINING, rows.training()), (RESPONSES, rows.responses()), (CHECKS, rows.attention())]

    def scores(self, rows: dict[str, Sequence[Any]]) -> Iterable[Score]:
        by_frequency = defaultdict(list)
        for row in rows[RESPONSES.name]:
            if not row.exclusion:
                by_frequency[row.frequency].append(row.correct)
        return [Score("accuracy", self.condition, level, fmean(each)) for level, each in by_frequency.items()]
