"""A word-learning block's events as rows of `training.csv` and `responses.csv`."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, NamedTuple

from ...episodes import Trial
from ...orders import order_statistics
from ..base import Check, Hidden, Log, Replays, Table, Text, first_answers, replays, was_hidden

if TYPE_CHECKING:
    from .plan import LearningPlan

BlockNumber = Annotated[int, "The word-learning block's position for this participant, from 1."]
ConditionName = Annotated[str, "The block's condition."]
RoundNumber = Annotated[int, "The round of training and test on this vocabulary, from 1."]


class TrainingRow(NamedTuple):
    block: BlockNumber
    condition: ConditionName
    round: RoundNumber
    trial: Annotated[int, "The trial's place in the order, from 1. A replayed trial has a row each time."]
    words: Annotated[str, "Pair numbers of the words that began to play, in spoken order."]
    objects: Annotated[str, "Pair numbers of the objects that appeared, in reading order on the screen."]
    page_load: Annotated[int, "Which load of the page showed the trial. Each load has its own audio clock."]
    planned_onset_ms: Annotated[float, "When the objects were due, on the audio clock."]
    observed_onset_ms: Annotated[float | None, "When they appeared, on that clock as heard, if they did."]
    planned_word_onsets_ms: Annotated[str, "When each word was due, after the objects."]
    observed_word_onsets_ms: Annotated[str, "When each word left the device, after the objects appeared."]
    latency_ms: Annotated[float, "The browser's estimate of the delay in its sound output."]
    interrupted: Annotated[int, "1 if the trial was cut short, else 0."]
    interruption: Annotated[str, "Why: the page was `hidden`, sound or pictures `stalled`, or they `left`."]
    exclusion: str


class ResponseRow(NamedTuple):
    block: BlockNumber
    condition: ConditionName
    round: RoundNumber
    trial: Annotated[int, "The trial's place in the test, from 1."]
    word: Annotated[int, "The pair number of the word that was played."]
    response: Annotated[int, "The pair number of the chosen object."]
    correct: Annotated[int, "1 if the chosen object is the word's own, else 0."]
    rt_ms: Annotated[float, "Milliseconds from the word's onset to the choice."]
    choices: Annotated[str, "Pair numbers of the offered objects, in reading order on the screen."]
    confidence: Annotated[int | None, "The rating, from 1 for a guess, if the study asks for one."]
    word_name: Annotated[Text, "The spoken word."]
    object_name: Annotated[Text, "The picture that the word names."]
    response_name: Annotated[Text, "The chosen picture."]
    frequency: Annotated[int, "Trials of this round's order that have the pair."]
    group_size: Annotated[int, "Pairs linked to it through shared trials, itself included."]
    diversity: Annotated[int, "Different other pairs that it appears with."]
    companion_frequency: Annotated[float, "Its co-occurrences with other pairs, divided by its diversity."]
    context_familiarity: Annotated[float, "Mean appearances so far of its companions, over its trials."]
    age_of_exposure: Annotated[int, "The number of its first trial."]
    exposures: Annotated[int, "Times the word was really played in training so far, replays included."]
    delay_ms: Annotated[int | None, "Milliseconds from the end of training to this word."]
    replays: Replays
    hidden: Hidden
    exclusion: str


TRAINING = Table("training", "A row per training trial, in the order seen.", TrainingRow)
RESPONSES = Table("responses", "A row per test trial: the first response to it.", ResponseRow)


def _spaced(numbers: Iterable[float]) -> str:
    return " ".join(map(str, numbers))


class BlockRows:
    def __init__(self, plan: "LearningPlan", log: Log) -> None:
        self.plan, self.log = plan, log
        self.first, self.replays = first_answers(log), replays(log)
        self.shown = [
            (plan.steps[event.step], event)
            for event in log.events
            if plan.steps[event.step].type == "training"
        ]
        self.exclusion = self._exclusion()

    def _exclusion(self) -> str:
        plan = self.plan
        heard = [event.step for _, event in self.shown if event.data["words_ms"]]
        if (repeated := len(heard) - len(set(heard))) > plan.most_repeated_trials:
            return f"{repeated} training trials were repeated"
        # What a displaced tab sends after the block's last answer is no pause in the block.
        last = self.first.get(len(plan.steps) - 1)
        times = sorted(event.at for event in self.log.events if last is None or event.at <= last.at)
        longest_trial_ms = plan.timing.trial_ms(max(len(step.words) for step in plan.steps)) / self.log.speed
        pause_ms = max((later - earlier for earlier, later in pairwise(times)), default=0)
        if pause_ms > max(plan.longest_pause_minutes * 60_000, longest_trial_ms + 1000):
            return f"a pause of {pause_ms / 60_000:.1f} minutes"
        return ""

    def training(self) -> list[TrainingRow]:
        plan = self.plan
        planned = {
            words: _spaced(round(ms / self.log.speed, 1) for ms in plan.timing.word_onsets_ms(words))
            for words in {len(step.words) for step, _ in self.shown}
        }
        return [
            TrainingRow(
                plan.number,
                plan.condition,
                step.round,
                step.trial,
                _spaced(step.words[: len(data["words_ms"])]),
                "" if data["shown_ms"] is None else _spaced(step.objects),
                load,
                data["planned_ms"],
                data["shown_ms"],
                planned[len(step.words)],
                _spaced(data["words_ms"]),
                data["latency_ms"],
                int(not done),
                data["interruption"] or "",
                self.exclusion,
            )
            for step, (_, done, data, load, _) in self.shown
        ]

    def responses(self) -> list[ResponseRow]:
        exposures: Counter[int] = Counter()
        rows = []
        for round_number in range(1, self.plan.steps[-1].round + 1):
            shown = [(step, event) for step, event in self.shown if step.round == round_number]
            exposures.update(
                word for step, event in shown for word in step.words[: len(event.data["words_ms"])]
            )
            ends = [self.first[event.step].at for _, event in shown if event.step in self.first]
            rows += self._round(round_number, exposures, max(ends, default=None))
        return rows

    def _round(self, round_number: int, exposures: Counter[int], trained_at: int | None) -> list[ResponseRow]:
        plan = self.plan
        steps = [(index, step) for index, step in enumerate(plan.steps) if step.round == round_number]
        statistics = order_statistics(
            tuple(Trial(step.words, step.objects) for _, step in steps if step.type == "training")
        )
        rows = []
        for index, step in steps:
            if step.type != "test" or index not in self.first:
                continue
            _, _, data, _, at = self.first[index]
            word, response = step.words[0], step.objects[data["position"] - 1]
            rating = self.first.get(index + 1) if plan.confidence else None
            pair = statistics[word]
            rows.append(
                ResponseRow(
                    plan.number,
                    plan.condition,
                    round_number,
                    step.trial,
                    word,
                    response,
                    int(word == response),
                    data["rt_ms"],
                    _spaced(step.objects),
                    rating.data["confidence"] if rating else None,
                    plan.words[word].name,
                    plan.objects[word].name,
                    plan.objects[response].name,
                    pair.frequency,
                    pair.group_size,
                    pair.diversity,
                    round(pair.companion_frequency, 4),
                    round(pair.context_familiarity, 4),
                    pair.age_of_exposure,
                    exposures[word],
                    None if trained_at is None else round(at - data["rt_ms"] - trained_at),
                    self.replays.get(index),
                    was_hidden(self.first[index]),
                    self.exclusion,
                )
            )
        return rows

    def attention(self) -> list[Check]:
        checks = [index for index, step in enumerate(self.plan.steps) if step.type == "attention"]
        answered = [
            (n, self.first[index].data["rt_ms"]) for n, index in enumerate(checks, 1) if index in self.first
        ]
        return [Check("attention", self.plan.number, n, int(ms is not None), "", ms) for n, ms in answered]
