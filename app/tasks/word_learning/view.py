"""What the player is sent. Stimuli are known by their places in one list, and only feedback has answers."""

from collections.abc import Sequence
from typing import Any, get_args

from ..base import Log, first_answers
from .drawn import Branch, DrawnBlock, DrawnStage, LogStep, Side, Slot, Variant
from .events import response_in, was_skipped

ATTENTION_MS = 4000
_POSES = ("rest", "talk", "cheer")


class View:
    def __init__(self, plan: DrawnBlock) -> None:
        self.plan = plan
        self.places = {variant: place for place, variant in enumerate(plan.variants)}
        # Where a role's first variant is, which serves for the role as a whole.
        self.first_places: dict[Side, dict[Slot, int]] = {
            side: {
                role: self.places[Variant(side, role, stimulus.variant(""))]
                for role, stimulus in plan.stimuli(side).items()
            }
            for side in get_args(Side)
        }
        distinct = {criterion.steps[:1]: criterion for criterion in plan.criteria.values()}
        self.criteria = list(distinct.values())
        self.criterion_numbers = {start: number for number, start in enumerate(distinct)}

    def whole(self) -> dict[str, Any]:
        plan = self.plan
        stimuli = self._stimuli()
        character = {media.name: media.file for media in plan.character if media.name in _POSES}
        speech = {key: media.file for key, media in plan.speech.items()}
        spoken = [stage.spoken_intro for stage in plan.stages] + [
            each.spoken_prompt for each in plan.presentations
        ]
        files = [
            *(stimulus["file"] for stimulus in stimuli if "file" in stimulus),
            *(media.file for media in spoken if media),
            *speech.values(),
            *character.values(),
        ]
        return {
            "files": list(dict.fromkeys(files)),
            "stimuli": stimuli,
            "children": plan.for_children,
            "speech": speech,
            "character": character,
            "rounds": plan.stages[-1].round,
            "stages": [_stage(stage) for stage in plan.stages],
            "criteria": [{"steps": list(steps), "least": least} for steps, least in self.criteria],
            "steps": [self._step(step) for step in plan.steps],
        }

    def _stimuli(self) -> list[dict[str, Any]]:
        plan = self.plan
        is_written = any(stage.modality != "spoken" for stage in plan.stages)
        is_written |= any("{word}" in (each.prompt or "") for each in plan.presentations)
        stimuli = []
        for side, role, name in plan.variants:
            stimulus = plan.stimuli(side)[role]
            media = stimulus.variants.get(name)
            entry: dict[str, Any] = {"file": media.file} if media else {}
            if side == "words" and (is_written or not media):
                entry["text"] = stimulus.written
            if side == "objects" and media and media.seconds:
                entry["seconds"] = media.seconds
            if side == "objects" and plan.branching_trials:
                entry["item"] = self.first_places[side][role]
            stimuli.append(entry)
        return stimuli

    def _step(self, step: LogStep) -> dict[str, Any]:
        plan = self.plan
        presentation = plan.presentation_of(step.trial)
        shown: dict[str, Any] = {
            "type": step.type,
            "stage": presentation.stage,
            "trial": plan.trial_numbers[step.trial],
        }
        if criterion := plan.criteria.get(step.trial):
            shown["unless"] = self.criterion_numbers[criterion.steps[:1]]
        match step.type:
            case "wait":
                shown["ms"] = round(1000 * plan.stages[presentation.stage].wait_seconds)
            case "attention":
                shown |= {"place": plan.trials[step.trial].star, "ms": ATTENTION_MS}
            case "pick":
                shown |= {**self._display(step), "count": plan.stages[presentation.stage].pick}
            case "watch":
                shown |= self._display(step)
                shown |= {"onsets_ms": plan.onsets_ms(step), "ms": plan.watched_ms(step.trial)}
            case "question":
                shown |= self._display(step)
                shown |= self._question(step, shown)
        return shown

    def _display(self, step: LogStep) -> dict[str, Any]:
        trial, presentation = self.plan.trials[step.trial], self.plan.presentation_of(step.trial)
        played, talkers = self.plan.words_played(step), trial.variants[: len(trial.words)]
        words = self._slots(
            "words", trial.words[played.start : played.stop], talkers[played.start : played.stop]
        )
        objects = self._slots("objects", trial.objects + trial.above, trial.variants[len(trial.words) :])
        display: dict[str, Any] = {"words": words, "objects": objects[: len(trial.objects)]}
        if trial.above:
            display["above"] = objects[len(trial.objects) :]
        if presentation.prompt:
            display["prompt"] = presentation.prompt
        if presentation.spoken_prompt and step.question == 0:
            display["say"] = presentation.spoken_prompt.file
        return display

    def _question(self, step: LogStep, display: dict[str, Any]) -> dict[str, Any]:
        plan = self.plan
        presentation = plan.presentation_of(step.trial)
        question: dict[str, Any] = {
            "onsets_ms": plan.onsets_ms(step),
            "respond": presentation.respond,
            "over": presentation.over,
        }
        if presentation.over == "words":
            question["cue"] = plan.trials[step.trial].cues[step.question] + 1
        if (feedback := plan.feedback_on(step.trial, step.question)) != "none":
            question |= {"feedback": feedback, "right": self._right(step, display[presentation.over])}
        return question

    def _right(self, step: LogStep, options: list[Any]) -> dict[str, Any]:
        plan = self.plan
        trial, presentation = plan.trials[step.trial], plan.presentation_of(step.trial)
        side, target = presentation.over, plan.planned_target(step.trial, step.question)
        listed = trial.words if side == "words" else trial.objects
        on_trial = dict(zip(listed, options, strict=False))
        # A branch may turn out to be an object that is right, although it is not listed.
        may_appear = step.trial in plan.branching_trials
        slots = [
            on_trial[slot] if slot in on_trial else self._slot(side, slot, "")
            for slot in target
            if slot in on_trial or (may_appear and (isinstance(slot, Branch) or slot in plan.stimuli(side)))
        ]
        roles = [] if presentation.shows_options else [slot for slot in target if isinstance(slot, int)]
        if side == "words":
            return {
                "options": slots,
                "names": [plan.words[role].written for role in roles if role in plan.words],
            }
        return {"options": slots, "names": [plan.names.of(role) for role in roles]}

    def _slots(self, side: Side, slots: Sequence[Slot], variants: Sequence[str]) -> list[Any]:
        if variants or self.plan.branching_trials:
            return [self._slot(side, slot, variants[at] if variants else "") for at, slot in enumerate(slots)]
        places = self.first_places[side]
        return [places[slot] for slot in slots]

    def _slot(self, side: Side, slot: Slot, variant: str) -> int | dict[str, Any]:
        if isinstance(slot, int):
            return self.places[Variant(side, slot, variant)] if variant else self.first_places[side][slot]
        step = self.plan.main_steps[slot.trial][slot.question]
        branch: dict[str, Any] = {"step": step, "nth": slot.nth, "positions": list(slot.positions)}
        if slot.otherwise:
            branch["otherwise"] = self._slot(side, slot.otherwise, "")
        if slot.spare is not None:
            branch["spare"] = self._slot(side, slot.spare, variant)
        return branch


def _stage(stage: DrawnStage) -> dict[str, Any]:
    return {
        "name": stage.name,
        "phase": stage.phase,
        "round": stage.round,
        "practice": stage.practice,
        "intro": stage.intro,
        "spoken_intro": stage.spoken_intro and stage.spoken_intro.file,
        "word_ms": stage.timing.word_ms,
        "blank_ms": stage.timing.blank_ms,
        "spoken": stage.modality != "written",
        "written": stage.modality != "spoken",
        "dont_know": stage.dont_know,
        "confidence": stage.confidence,
        "time_limit_ms": stage.time_limit_ms,
        "mark_ms": stage.mark_ms,
    }


def progress(plan: DrawnBlock, log: Log) -> dict[str, Any]:
    """What a reloaded page needs in order to go on: the responses that later trials follow, and the waits."""
    read = {step for criterion in set(plan.criteria.values()) for step in criterion.steps}
    for index in plan.branching_trials:
        trial = plan.trials[index]
        for slot in trial.slots + (trial.answer or ()):
            branch = slot if isinstance(slot, Branch) else None
            while branch:
                read.add(plan.main_steps[branch.trial][branch.question])
                branch = branch.otherwise
    first = first_answers(log)
    return {
        "responses": {
            step: response_in(event)
            for step, event in first.items()
            if step in read and not was_skipped(event)
        },
        "skipped": sorted(step for step, event in first.items() if was_skipped(event)),
        "waits": {
            event.step: event.at for event in reversed(log.events) if plan.steps[event.step].type == "wait"
        },
    }
