"""A word-learning block's events as rows of `training.csv`, `responses.csv` and `checks.csv`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import groupby, pairwise
from typing import Annotated, NamedTuple

from ...episodes import Trial
from ...orders import order_statistics
from ...wording import count
from ..base import Check, Event, Hidden, Log, Replays, Table, Text, first_answers, replays, was_hidden
from .drawn import DrawnBlock, LogStep
from .events import was_skipped
from .playthrough import Played, offer_of, played_trials

BlockNumber = Annotated[int, "The word-learning block's position for this participant, from 1."]
ConditionName = Annotated[str, "The block's condition."]
RoundNumber = Annotated[int, "The round of training and test on this vocabulary, from 1."]


class TrainingRow(NamedTuple):
    block: BlockNumber
    condition: ConditionName
    round: RoundNumber
    trial: Annotated[int, "The trial's place in its stage, from 1. A replayed trial has a row each time."]
    words: Annotated[str, "The words that began to play, in spoken order, by name or pair number."]
    objects: Annotated[str, "The objects that appeared, in reading order on the screen."]
    page_load: Annotated[int, "Which load of the page showed the trial. Each load has its own audio clock."]
    planned_onset_ms: Annotated[float, "When the objects were due, on the audio clock."]
    observed_onset_ms: Annotated[float | None, "When they appeared, on that clock as heard, if they did."]
    planned_word_onsets_ms: Annotated[str, "When each word was due, after the objects."]
    observed_word_onsets_ms: Annotated[str, "When each word left the device, after the objects appeared."]
    latency_ms: Annotated[float, "The browser's estimate of the delay in its sound output."]
    interrupted: Annotated[int, "1 if the trial was cut short, else 0."]
    interruption: Annotated[str, "Why: the page was `hidden` or `paused`, it `stalled`, or they `left`."]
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


TRAINING = Table(
    "training", "A row per showing of a trial that asks nothing, in the order seen.", TrainingRow
)
RESPONSES = Table(
    "responses",
    "A row per test trial: the first response to it. It has the blocks in which numbered pairs are watched "
    "and then tested by a plain choice; `trials.csv` has every block.",
    ResponseRow,
)


# A block's rows and its scored trials both ask about the same order.
statistics_of = lru_cache(maxsize=16)(order_statistics)


def _spaced(numbers: Iterable[float]) -> str:
    return " ".join(map(str, numbers))


def has_only_pairs(plan: DrawnBlock) -> bool:
    """Whether numbered pairs are watched and then tested by a plain choice, as `responses.csv` assumes."""
    if plan.role_names or plan.listed_meanings or plan.adapts or len(set(plan.stage_sessions)) > 1:
        return False
    if any(stage.practice or stage.dont_know or stage.time_limit_ms for stage in plan.stages):
        return False
    ways = {(each.phase, each.respond, each.over) for each in plan.presentations}
    if ways != {("training", "none", "objects"), ("test", "choose", "objects")}:
        return False
    # Each round ends in its one test, which is played once.
    tests = [each for each in plan.presentations if each.phase == "test"]
    last_stages = {stage.round: index for index, stage in enumerate(plan.stages)}.values()
    if {each.stage for each in tests} != set(last_stages) or any(each.repetition > 1 for each in tests):
        return False
    if any(each.phase == "training" and each.stage in last_stages for each in plan.presentations):
        return False
    trained = {word for trial in plan.trials if not trial.cues for word in trial.words}
    asked = [trial for trial in plan.trials if trial.cues]
    return all(
        trial.answer is None and len(trial.words) == 1 and trial.words[0] in trained for trial in asked
    )


class BlockRecord:
    """One block's log, read against its plan."""

    def __init__(self, plan: DrawnBlock, log: Log) -> None:
        self.plan, self.log = plan, log
        self.first, self.replays = first_answers(log), replays(log)
        self.played, self.playthrough = played_trials(plan, log)
        steps = plan.steps
        self.showings = [
            (steps[event.step].trial, event)
            for event in log.events
            if steps[event.step].type == "watch" and not was_skipped(event)
        ]
        """Each time that a trial without questions began, with the trial's index."""
        self.exclusion = self._too_many_replays() or self._too_long_a_pause() or self._too_many_errors()

    def _too_many_replays(self) -> str:
        heard = [trial for trial, event in self.showings if event.data["words_ms"]]
        repeated = len(heard) - len(set(heard))
        return (
            f"{repeated} training trials were repeated" if repeated > self.plan.most_repeated_trials else ""
        )

    def _too_long_a_pause(self) -> str:
        plan = self.plan
        # What a displaced tab sends after the block's last answer is no pause in the block.
        last = self.first.get(len(plan.steps) - 1)
        events = [event for event in self.log.events if last is None or event.at <= last.at]
        events.sort(key=lambda event: event.at)
        allowed_ms = plan.longest_pause_minutes * 60_000
        pauses = (
            later.at - earlier.at - self._wait_ms(later)
            for earlier, later in pairwise(events)
            if later.at - earlier.at > allowed_ms and self._session_of(earlier) == self._session_of(later)
        )
        pause_ms = max(pauses, default=0)
        if pause_ms <= allowed_ms:
            return ""
        longest_trial_ms = max((plan.watched_ms(trial) for trial, _ in self.showings), default=0)
        return (
            f"a pause of {pause_ms / 60_000:.1f} minutes"
            if pause_ms > longest_trial_ms / self.log.speed + 1000
            else ""
        )

    def _session_of(self, event: Event) -> int:
        return self.plan.session_of(self.plan.steps[event.step].trial)

    def _wait_ms(self, event: Event) -> float:
        """The part of the time before this event that the study itself asked for."""
        step = self.plan.steps[event.step]
        return (
            1000 * self.plan.stage_of(step.trial).wait_seconds / self.log.speed if step.type == "wait" else 0
        )

    def _too_many_errors(self) -> str:
        plan = self.plan
        for index, played in groupby(self.played, lambda each: plan.presentation_of(each.plan_index).stage):
            stage = plan.stages[index]
            if stage.most_errors is not None:
                asked = [(each.trial, question) for each in played for question in each.trial.questions]
                offers = [(offer_of(plan, trial, question), question) for trial, question in asked]
                errors = sum(not question.is_correct(offer) for offer, question in offers if offer.target)
                if errors > stage.most_errors:
                    return f"{count(errors, 'error')} in the stage {stage.name}"
        return ""

    def confidence(self, step: int) -> int | None:
        """The rating that followed the question of this step."""
        has_scale = self.plan.stage_of(self.plan.steps[step].trial).confidence
        return self.first[step + 1].data.get("confidence") if has_scale and step + 1 in self.first else None

    @cached_property
    def _places_in_stage(self) -> list[int]:
        plan, places = self.plan, []
        for _, members in groupby(range(len(plan.trials)), lambda trial: plan.presentation_of(trial).stage):
            numbers = [plan.trial_numbers[trial] for trial in members]
            places += [number - numbers[0] + 1 for number in numbers]
        return places

    def training(self) -> list[TrainingRow]:
        plan, places = self.plan, self._places_in_stage

        planned: dict[tuple[int, int], str] = {}
        rows = []
        for trial, event in self.showings:
            shown, data = self.playthrough.shown[trial], event.data
            if (alike := (plan.trials[trial].presentation, len(shown.words))) not in planned:
                onsets_ms = plan.onsets_ms(LogStep("watch", trial))
                planned[alike] = _spaced(round(ms / self.log.speed, 1) for ms in onsets_ms)
            row = TrainingRow(
                block=plan.number,
                condition=plan.condition,
                round=plan.stage_of(trial).round,
                trial=places[trial],
                words=plan.names.write(shown.words[: len(data["words_ms"])]),
                objects="" if data["shown_ms"] is None else plan.names.write(shown.objects),
                page_load=event.load,
                planned_onset_ms=data["planned_ms"],
                observed_onset_ms=data["shown_ms"],
                planned_word_onsets_ms=planned[alike],
                observed_word_onsets_ms=_spaced(data["words_ms"]),
                latency_ms=data["latency_ms"],
                interrupted=int(not event.done),
                interruption=data["interruption"] or "",
                exclusion=self.exclusion,
            )
            rows.append(row)
        return rows

    def responses(self) -> list[ResponseRow]:
        plan = self.plan
        if not has_only_pairs(plan):
            return []
        tests = (each for each in self.played if each.trial.questions)
        by_stage = groupby(tests, lambda each: plan.presentation_of(each.plan_index).stage)
        return [row for _, played in by_stage for row in self._test(list(played))]

    def _test(self, tests: list[Played]) -> Iterator[ResponseRow]:
        plan, places, start = self.plan, self._places_in_stage, tests[0].plan_index
        round_number = plan.stage_of(start).round
        watched = [
            trial
            for trial in range(start)
            if not plan.trials[trial].cues and plan.stage_of(trial).round == round_number
        ]
        shown = self.playthrough.shown
        order = tuple(Trial(shown[trial].words, shown[trial].objects) for trial in watched)
        statistics = statistics_of(order)
        before = [(trial, event) for trial, event in self.showings if trial < start]
        exposures = Counter(
            word for trial, event in before for word in shown[trial].words[: len(event.data["words_ms"])]
        )
        ends = (self.first.get(plan.main_steps[trial][0]) for trial in watched)
        trained_at = max((event.at for event in ends if event), default=None)
        for index, _, trial, [step] in tests:
            [question], event = trial.questions, self.first[step]
            [response] = question.format.chosen(question.response, trial.objects)
            pair = statistics[question.cue]
            yield ResponseRow(
                block=plan.number,
                condition=plan.condition,
                round=round_number,
                trial=places[index],
                word=question.cue,
                response=response,
                correct=int(bool(question.is_correct(offer_of(plan, trial, question)))),
                rt_ms=event.data["rt_ms"],
                choices=_spaced(trial.objects),
                confidence=self.confidence(step),
                word_name=plan.words[question.cue].name,
                object_name=plan.objects[question.cue].name,
                response_name=plan.objects[response].name,
                frequency=pair.frequency,
                group_size=pair.group_size,
                diversity=pair.diversity,
                companion_frequency=round(pair.companion_frequency, 4),
                context_familiarity=round(pair.context_familiarity, 4),
                age_of_exposure=pair.age_of_exposure,
                exposures=exposures[question.cue],
                delay_ms=None if trained_at is None else round(event.at - event.data["rt_ms"] - trained_at),
                replays=self.replays.get(step),
                hidden=was_hidden(event),
                exclusion=self.exclusion,
            )

    def attention(self) -> list[Check]:
        checks = [number for number, step in enumerate(self.plan.steps) if step.type == "attention"]
        answered = [
            (place, self.first[number].data["rt_ms"])
            for place, number in enumerate(checks, 1)
            if number in self.first and not was_skipped(self.first[number])
        ]
        return [
            Check("attention", self.plan.number, place, int(ms is not None), "", ms) for place, ms in answered
        ]
