"""What one participant downloads and saves, which every server is given alike."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from daxlab.store.rehearsal import rehearsed_events
from daxlab.studies import LoadedStudy, assign, draw_plans, load_study
from daxlab.tasks.base import SimulatedParticipant
from daxlab.tasks.word_learning.plan import LearningPlan

STUDY = "kachergis2017-exp3"
STATIC = Path(str(files("daxlab.static")))


class Step(NamedTuple):
    """`shown` is what a peer must save beside the answer, since it keeps no plan."""

    event: dict[str, Any]
    shown: dict[str, Any]
    seconds: float


class Script(NamedTuple):
    steps: list[Step]
    scripts: list[str]
    stimuli: dict[str, bytes]


@cache
def study() -> LoadedStudy:
    return load_study(STUDY)


@cache
def script() -> Script:
    plans = draw_plans(study().study, assign(study().study, {}, [], Random(0)), 0)
    steps = []
    for event in rehearsed_events(plans, SimulatedParticipant(0), load=1):
        plan = plans[event.block]
        shown, seconds = {"phase": plan.kind}, plan.usual_seconds / plan.step_count
        if isinstance(plan, LearningPlan):
            step = plan.steps[event.step]
            trial, stage = plan.trials[step.trial], plan.stage_of(step.trial)
            shown = {"phase": stage.phase, "condition": plan.condition, "trial": step.trial + 1}
            shown["words"] = [plan.words[word].name for word in trial.words]
            shown["objects"] = [plan.objects[each].name for each in trial.objects]
            seconds = plan.step_seconds(step)
        steps.append(Step(event.model_dump(), shown, seconds))
    names = [file for plan in plans for file in plan.view().get("files", ())]
    stimuli = {name: study().stimuli[name.partition(".")[0]].content for name in names}
    return Script(steps, _scripts({plan.kind for plan in plans}), stimuli)


def _scripts(kinds: set[str]) -> list[str]:
    blocks, sheets = STATIC / "player/blocks", ("base", "player", "questions", "pointing")
    found = [STATIC / "icon.svg", *(STATIC / f"css/{name}.css" for name in sheets)]
    found += STATIC.glob("player/*.js")
    for kind in kinds:
        found += [blocks / f"{kind}.js", *blocks.glob(f"{kind}/*.js")]
    return sorted(str(path.relative_to(STATIC)) for path in found)


def compact(value: object) -> str:
    """JSON as a browser writes it."""
    return json.dumps(value, separators=(",", ":"))
