"""What one participant downloads and saves, which every server is given alike."""

import json
from functools import cache
from random import Random
from typing import Any, NamedTuple

from daxlab.simulation.over_http import set_paths
from daxlab.store.rehearsal import rehearsed_events
from daxlab.studies import LoadedStudy, assign, draw_plans, load_study
from daxlab.tasks.base import SimulatedParticipant
from daxlab.tasks.word_learning.plan import LearningPlan
from daxlab.web.bundles import BUNDLES, bundle

STUDY = "kachergis2017-exp3"
LOADED_BUNDLES = [name for name in BUNDLES if name != "local-times.js"]


class Step(NamedTuple):
    """`shown` is what a peer must save beside the answer, since it keeps no plan."""

    event: dict[str, Any]
    shown: dict[str, Any]
    seconds: float


class Script(NamedTuple):
    """`sets` are the requests in which daxlab's player fetches the `stimuli`."""

    steps: list[Step]
    scripts: dict[str, bytes]
    stimuli: dict[str, bytes]
    sets: list[str]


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
    blocks = [plan.view().get("files", []) for plan in plans]
    stimuli = {name: study().stimuli[name.partition(".")[0]].content for block in blocks for name in block}
    scripts = {f"bundles/{bundle(name).digest}/{name}": bundle(name).content for name in LOADED_BUNDLES}
    return Script(steps, scripts, stimuli, [path for block in blocks for path in set_paths(block)])


def compact(value: object) -> str:
    """JSON as a browser writes it."""
    return json.dumps(value, separators=(",", ":"))
