"""A word-learning block as it was drawn for one participant: the data, and the steps that follow from it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from math import ceil
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, Field

from ...episodes import FORMATS, AgeGroup, Episode, Feedback, Meanings, Names, Over, Phase
from ..base import Media, Plan
from .cells import NONE
from .settings import Modality, Stage, Timing

Side = Literal["words", "objects"]
PICK = "pick"
USUAL_MARK_MS = 250


@dataclass(frozen=True)
class Branch:
    """A word or object that depends on a choice: whichever stood at some position of an earlier trial."""

    trial: int
    question: int
    positions: tuple[int, ...]
    """The position to take, from 1, for each position that may be chosen. The first is for no choice."""
    nth: int = 0
    """Which of several chosen positions counts, from the lowest."""
    otherwise: "Branch | None" = None
    """What to follow if that trial was skipped, because a criterion had been met."""
    spare: int | None = None
    """The object that takes its place if it is on the trial already."""


Slot = Annotated[int | Branch, Field(union_mode="left_to_right")]


class Stimulus(NamedTuple):
    """What a word or object was dealt, with the talkers or exemplars in use. A written word may have none."""

    name: str
    variants: dict[str, Media]
    text: str | None = None

    @property
    def written(self) -> str:
        return self.text or self.name

    def variant(self, name: str) -> str:
        """A trial names no variant where there is only one."""
        return name or next(iter(self.variants), "")


class Variant(NamedTuple):
    """A word in one talker's voice, or one exemplar of an object."""

    side: Side
    role: int
    name: str


class DrawnStage(BaseModel):
    """One stage in one round. Its keys are explained in `settings.Stage`."""

    model_config = ConfigDict(frozen=True)

    name: str
    phase: Phase
    round: int
    timing: Timing
    modality: Modality = "spoken"
    practice: bool = False
    intro: str | None = None
    spoken_intro: Media | None = None
    session: int | None = None
    wait_seconds: float = 0
    pick: int | None = None
    dont_know: bool = False
    confidence: int | None = None
    time_limit_ms: int | None = None
    mark_ms: int = USUAL_MARK_MS
    until_correct: float | None = None
    most_errors: int | None = None


class Presentation(BaseModel):
    """How a trial is presented, whatever its words and objects. Many trials share one."""

    model_config = ConfigDict(frozen=True)

    stage: int
    """An index into the plan's stages."""
    phase: Phase
    repetition: int = 1
    respond: str = NONE
    """A response format's name, `NONE`, or `PICK` for the screen on which the next trial is picked."""
    over: Over = "objects"
    feedback: Feedback = "none"
    prompt: str | None = None
    spoken_prompt: Media | None = None
    tags: dict[str, str] = {}

    @property
    def shows_options(self) -> bool:
        return self.respond not in FORMATS or FORMATS[self.respond].shows_options

    @property
    def judges_each_option(self) -> bool:
        return self.respond in FORMATS and FORMATS[self.respond].judges_each_option

    @property
    def spoken_prompt_ms(self) -> int:
        return ceil(1000 * (self.spoken_prompt.seconds or 0)) if self.spoken_prompt else 0


class DrawnTrial(NamedTuple):
    """An episode's trial before it is played: with its stimuli, and with branches where choices decide."""

    presentation: int
    """An index into the plan's presentations."""
    words: tuple[Slot, ...]
    objects: tuple[Slot, ...]
    cues: tuple[int, ...] = ()
    """For each question, the index of the word that it is about or, over words, of the object."""
    star: int | None = None
    """The place on the screen of the attention check that follows, if one does."""
    answer: tuple[Slot, ...] | None = None
    above: tuple[Slot, ...] = ()
    variants: tuple[str, ...] = ()
    """The talker or exemplar of each of the words, objects and `above`. Empty if none has several."""

    @property
    def slots(self) -> tuple[Slot, ...]:
        return self.words + self.objects + self.above

    @property
    def all_variants(self) -> tuple[str, ...]:
        """One for each of `slots`."""
        return self.variants or ("",) * (len(self.words) + len(self.objects) + len(self.above))


class LogStep(NamedTuple):
    """One of the numbered things for which the player logs an event."""

    type: Literal["wait", "pick", "watch", "question", "confidence", "attention"]
    trial: int
    """An index into the plan's trials."""
    question: int = 0


class Criterion(NamedTuple):
    """If enough of one repetition's questions are answered correctly, the later repetitions are skipped."""

    steps: tuple[int, ...]
    """The questions that count: those with feedback."""
    least: int


def sessions_of(stages: Iterable[DrawnStage | Stage], first: int) -> list[int]:
    """A stage that names no session is in that of the one before it."""
    named = (stage.session for stage in stages)
    return list(accumulate(named, lambda before, own: own or before, initial=first))[1:]


class DrawnBlock(Plan):
    condition: str
    stages: list[DrawnStage]
    presentations: list[Presentation]
    trials: list[DrawnTrial]
    words: dict[int, Stimulus]
    """A word that is never presented, as in a question about a prior, has none."""
    objects: dict[int, Stimulus]
    role_names: dict[int, str] = {}  # noqa: RUF012
    listed_meanings: dict[int, tuple[int, ...]] = {}  # noqa: RUF012
    known: dict[int, tuple[int, ...]] = {}  # noqa: RUF012
    word_tags: dict[int, dict[str, str]] = {}  # noqa: RUF012
    for_children: bool = False
    speech: dict[str, Media] = {}  # noqa: RUF012
    character: list[Media] = []  # noqa: RUF012
    most_repeated_trials: int
    longest_pause_minutes: float

    @cached_property
    def names(self) -> Names:
        return Names(self.role_names)

    @cached_property
    def meanings(self) -> Meanings:
        """A word that is not listed names the object of its own name, if there is one."""
        meaningless = {role: () for role in (*self.words, *self.role_names) if role not in self.objects}
        return Meanings({**meaningless, **self.listed_meanings})

    @cached_property
    def vocabulary(self) -> Episode:
        """The episode before its first trial."""
        age_group: AgeGroup = "children" if self.for_children else "adults"
        return Episode((), self.meanings, self.names, age_group=age_group, known=self.known)

    def stimuli(self, side: Side) -> dict[int, Stimulus]:
        return self.words if side == "words" else self.objects

    @cached_property
    def variants(self) -> list[Variant]:
        """Everything that may be presented. It is sorted by opaque file names, to hide the pairing."""
        listed = [
            (media.file if media else stimulus.written, Variant(side, role, name))
            for side in get_args(Side)
            for role, stimulus in self.stimuli(side).items()
            for name, media in stimulus.variants.items() or [("", None)]
        ]
        return [variant for _, variant in sorted(listed)]

    def presentation_of(self, trial: int) -> Presentation:
        return self.presentations[self.trials[trial].presentation]

    def stage_of(self, trial: int) -> DrawnStage:
        return self.stages[self.presentations[self.trials[trial].presentation].stage]

    @cached_property
    def stage_sessions(self) -> list[int]:
        return sessions_of(self.stages, self.session)

    def session_of(self, trial: int) -> int:
        return self.stage_sessions[self.presentation_of(trial).stage]

    @cached_property
    def steps(self) -> list[LogStep]:
        return list(self._steps())

    def _steps(self) -> Iterator[LogStep]:
        previous_stage = None
        for index, trial in enumerate(self.trials):
            presentation = self.presentations[trial.presentation]
            stage = self.stages[presentation.stage]
            if stage.wait_seconds and presentation.stage != previous_stage:
                yield LogStep("wait", index)
            previous_stage = presentation.stage
            if not trial.cues:
                yield LogStep("pick" if presentation.respond == PICK else "watch", index)
            for question in range(len(trial.cues)):
                yield LogStep("question", index, question)
                if stage.confidence:
                    yield LogStep("confidence", index, question)
            if trial.star is not None:
                yield LogStep("attention", index)

    @cached_property
    def main_steps(self) -> list[list[int]]:
        """For each trial, the step of each question, or the one in which it is watched or picked."""
        numbers: list[list[int]] = [[] for _ in self.trials]
        for number, step in enumerate(self.steps):
            if step.type in ("watch", "question", "pick"):
                numbers[step.trial].append(number)
        return numbers

    @cached_property
    def trial_numbers(self) -> list[int]:
        """From 1. The screen on which a trial is picked has that trial's number."""
        numbers, number = [], 1
        for trial in self.trials:
            numbers.append(number)
            number += self.presentations[trial.presentation].respond != PICK
        return numbers

    @cached_property
    def branching_trials(self) -> set[int]:
        return {
            index
            for index, trial in enumerate(self.trials)
            if Branch in map(type, trial.slots + (trial.answer or ()))
        }

    @cached_property
    def criteria(self) -> dict[int, Criterion]:
        """For each trial that may be skipped, the criterion on the repetition before its own."""

        def repetition(trial: int) -> tuple[int, int]:
            return self.presentation_of(trial).stage, self.presentation_of(trial).repetition

        criteria: dict[int, Criterion] = {}
        if any(stage.until_correct for stage in self.stages):
            before: list[int] = []
            for (stage, number), members in groupby(range(len(self.trials)), repetition):
                trials = list(members)
                if number > 1 and (share := self.stages[stage].until_correct):
                    criterion = self._criterion(before, share)
                    criteria |= dict.fromkeys(trials if criterion.steps else (), criterion)
                before = trials
        return criteria

    def _criterion(self, trials: list[int], share: float) -> Criterion:
        steps = tuple(
            self.main_steps[trial][question]
            for trial in trials
            for question in range(len(self.trials[trial].cues))
            if self.feedback_on(trial, question) != "none"
        )
        return Criterion(steps, least=max(1, ceil(round(share * len(steps), 6))))

    @property
    def adapts(self) -> bool:
        """Whether what is shown depends on what the participant does."""
        return bool(self.branching_trials or self.criteria)

    def feedback_on(self, trial: int, question: int) -> Feedback:
        """There is none where no answer is right."""
        feedback = self.presentation_of(trial).feedback
        return feedback if feedback != "none" and self.planned_target(trial, question) else "none"

    def planned_target(self, trial: int, question: int) -> tuple[Slot, ...]:
        """What would be right. A picked word has the branch of its object."""
        drawn, presentation = self.trials[trial], self.presentation_of(trial)
        if drawn.answer is not None:
            return drawn.answer
        over_words = presentation.over == "words"
        about, options = (drawn.objects, drawn.words) if over_words else (drawn.words, drawn.objects)
        cue = about[drawn.cues[question]]
        if isinstance(cue, Branch):
            return (cue,)
        target = self.meanings.words_for(cue) if over_words else self.meanings.of(cue)
        if not set(target).isdisjoint(options) or trial in self.branching_trials:
            return target
        # A design may say a word without its object. Then no choice is right, although selecting none is.
        must_be_offered = presentation.shows_options and not presentation.judges_each_option
        return () if must_be_offered else target

    def words_played(self, step: LogStep) -> range:
        """The indices of the trial's words that this step presents."""
        trial = self.trials[step.trial]
        if not trial.cues:
            return range(len(trial.words))
        if len(trial.cues) > 1:
            return range(step.question, step.question + 1)
        presentation = self.presentations[trial.presentation]
        options_are_hidden = presentation.over == "words" and not presentation.shows_options
        is_unheard = isinstance(trial.words[0], int) and trial.words[0] not in self.words
        return range(0 if options_are_hidden or is_unheard else len(trial.words))

    def onsets_ms(self, step: LogStep) -> list[int]:
        """When the step's words begin. A question without words has the time at which it can be answered."""
        if step.question > 0:
            return [0]
        presentation = self.presentation_of(step.trial)
        timing, words = self.stages[presentation.stage].timing, len(self.words_played(step))
        onsets = timing.word_onsets_ms(words if step.type == "watch" else words or 1)
        if presentation.over == "words" and step.type == "question" and not self._is_spoken(step.trial):
            # Written options are all in view at once.
            onsets = onsets[:1] * len(onsets)
        if presentation.spoken_prompt:
            return [presentation.spoken_prompt_ms + onset for onset in onsets]
        return onsets

    def _is_spoken(self, trial: int) -> bool:
        words = (self.words.get(word) for word in self.trials[trial].words if isinstance(word, int))
        return self.stage_of(trial).modality != "written" and any(word and word.variants for word in words)

    def watched_ms(self, trial: int) -> int:
        """How long a trial without questions lasts. It lets any video end."""
        drawn, presentation = self.trials[trial], self.presentation_of(trial)
        timing = self.stages[presentation.stage].timing
        usual = presentation.spoken_prompt_ms + timing.trial_ms(len(drawn.words))
        if not drawn.words:
            usual += timing.gap_ms
        if not self._video_ms:
            return usual
        longest = max(self._video_ms.values())
        videos = (
            self._video_ms.get(slot, 0) if isinstance(slot, int) else longest
            for slot in drawn.objects + drawn.above
        )
        return max(usual, max(videos, default=0) + timing.blank_ms)

    @cached_property
    def _video_ms(self) -> dict[int, int]:
        """Of the longest exemplar of each object that is a video."""
        seconds = {
            number: max(media.seconds or 0 for media in stimulus.variants.values())
            for number, stimulus in self.objects.items()
        }
        return {number: ceil(1000 * each) for number, each in seconds.items() if each}
