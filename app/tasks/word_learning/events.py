"""What the player reports about each step, and what a plan accepts."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, Field

from ...episodes import FORMATS
from ...episodes.formats.choose import UNKNOWN
from ...episodes.response_format import options_at
from ..base import Answer, Begun, Event, Milliseconds
from .drawn import DrawnBlock, LogStep
from .trial_table import MOST_CHOICES

Onsets = list[Annotated[float, Field(ge=-1e11, le=1e11)]]
# Events are never rewritten, and a browser may still hold some that call a choice its `position`.
_RESPONSE = AliasChoices("response", "position")


class Stimuli(Answer):
    """What a device made of a step's branches, as places in the view's `stimuli`."""

    words: list[int]
    objects: list[int]


class Watched(Answer):
    planned_ms: Milliseconds
    shown_ms: Milliseconds | None
    words_ms: Onsets
    latency_ms: Milliseconds
    interruption: Literal["hidden", "stalled", "left", "paused"] | None = None
    shown: Stimuli | None = None


class Responded(Answer):
    """`response` is in its format's terms. It is None, and so is `rt_ms`, if time ran out."""

    response: Any = Field(validation_alias=_RESPONSE)
    rt_ms: Milliseconds | None
    hidden: bool | None = None
    words_ms: Onsets = Field(default_factory=list, max_length=MOST_CHOICES)
    shown: Stimuli | None = None


class Rated(Answer):
    confidence: int = Field(ge=1)
    rt_ms: Milliseconds


class Noticed(Answer):
    rt_ms: Milliseconds | None


class Waited(Answer):
    waited_ms: Milliseconds


class Skipped(Answer):
    skipped: Literal[True]


def response_in(event: Event) -> Any:
    return event.data.get("response", event.data.get("position"))


def was_skipped(event: Event) -> bool:
    return "skipped" in event.data


def accept(plan: DrawnBlock, step: LogStep, data: dict[str, Any]) -> tuple[Answer, bool]:
    """The validated event, and whether it completes its step. Raises ValueError for a bad one."""
    stage = plan.stage_of(step.trial)
    if "skipped" in data:
        if step.trial not in plan.criteria and not (step.type == "confidence" and stage.time_limit_ms):
            raise ValueError("skipped: this step cannot be skipped")
        return Skipped.model_validate(data), True
    if "begun" in data and step.type in ("question", "pick", "wait"):
        return Begun.model_validate(data), False
    match step.type:
        case "watch":
            watched = _watched(plan, step, data)
            return watched, not watched.interruption
        case "question" | "pick":
            return _responded(plan, step, data), True
        case "confidence":
            rated = Rated.model_validate(data)
            if rated.confidence > (stage.confidence or 0):
                raise ValueError(f"confidence: the scale has {stage.confidence} points")
            return rated, True
        case "attention":
            return Noticed.model_validate(data), True
        case "wait":
            return Waited.model_validate(data), True


def _watched(plan: DrawnBlock, step: LogStep, data: dict[str, Any]) -> Watched:
    watched, words = Watched.model_validate(data), len(plan.trials[step.trial].words)
    unheard = words - len(watched.words_ms)
    if unheard < 0 or (unheard and not watched.interruption):
        raise ValueError(f"words_ms: this trial has {words} words")
    if watched.shown_ms is None and not watched.interruption:
        raise ValueError("shown_ms: only an interrupted trial can go unshown")
    if watched.shown:
        _check_stimuli(plan, step, watched.shown)
    return watched


def _responded(plan: DrawnBlock, step: LogStep, data: dict[str, Any]) -> Responded:
    responded, stage = Responded.model_validate(data), plan.stage_of(step.trial)
    if responded.shown:
        _check_stimuli(plan, step, responded.shown)
    if responded.response is None:
        if step.type == "pick" or not stage.time_limit_ms:
            raise ValueError("response: this trial has no time limit, so it needs one")
    elif responded.rt_ms is None:
        raise ValueError("rt_ms: a response needs its time")
    else:
        try:
            _check_response(plan, step, responded.response)
        except ValueError as error:
            raise ValueError(f"response: {error}") from None
    return responded


def _check_response(plan: DrawnBlock, step: LogStep, sent: Any) -> None:
    trial, presentation = plan.trials[step.trial], plan.presentation_of(step.trial)
    stage = plan.stages[presentation.stage]
    options = range(len(trial.words if presentation.over == "words" else trial.objects))
    if step.type == "pick":
        if len(options_at(sent, options)) != stage.pick:
            raise ValueError(f"pick {stage.pick} objects")
    elif presentation.respond == "choose" and sent == UNKNOWN and not stage.dont_know:
        raise ValueError('this trial does not offer "don\'t know"')
    else:
        FORMATS[presentation.respond].from_player(sent, options)


def _check_stimuli(plan: DrawnBlock, step: LogStep, shown: Stimuli) -> None:
    expected = {"words": len(plan.words_played(step)), "objects": len(plan.trials[step.trial].objects)}
    for side, places in (("words", shown.words), ("objects", shown.objects)):
        known = range(len(plan.variants))
        if len(places) != expected[side] or any(
            at not in known or plan.variants[at].side != side for at in places
        ):
            raise ValueError(f"shown.{side}: give {expected[side]} of this block's {side}")
