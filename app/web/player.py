"""The requests that the player makes."""

from collections import Counter
from typing import Any

from flask import Blueprint, Response, request

from ..store import endings, recording
from ..store.later_sessions import steps_elsewhere
from ..store.rehearsal import answer_ahead
from ..store.resuming import progress_of
from ..store.runs import plans_of
from ..studies import write_plans
from . import saves
from .context import database

blueprint = Blueprint("player", __name__, url_prefix="/r/<token>")


@blueprint.post("/loads")
def open_page(token: str) -> dict[str, Any]:
    device = recording.DeviceReport.model_validate_json(request.get_data())
    run, done = recording.open_page(database(), token, device)
    if done is None:
        return {"ended": True}
    plans = plans_of(database(), token)
    of_kind = Counter(plan.kind for plan in plans)
    tries_left = recording.tries_left(database(), run, plans)
    progress = progress_of(database(), run, plans)
    blocks = [
        {
            "kind": plan.kind,
            "number": plan.number,
            "of": of_kind[plan.kind],
            "steps": plan.step_count,
            "seconds": plan.usual_seconds,
            "done": sorted(done[index]),
            "elsewhere": sorted(steps_elsewhere(database(), token)[index]),
            "tries_left": tries_left[index],
            "progress": progress[index],
            "view": plan.view(),
        }
        for index, plan in enumerate(plans)
    ]
    opened = {"ended": False, "load": run.loads, "speed": run.speed, "blocks": blocks}
    # Only a model, which cannot look or listen, is told what the stimuli are.
    return opened | {"plans": write_plans(plans)} if run.mode == "simulated" else opened


@blueprint.post("/events")
def save(token: str) -> Response:
    if failure := request.environ.get(saves.FAILURE):
        raise failure
    return Response(saves.save(database(), token, request.get_data()), mimetype="application/json")


@blueprint.post("/finish")
def finish(token: str) -> dict[str, bool]:
    endings.finish(database(), token)
    return {"ended": True}


@blueprint.post("/give-up")
def give_up(token: str) -> dict[str, bool]:
    endings.give_up(database(), token)
    return {"ended": True}


@blueprint.post("/skip/<any(block, all):reach>")
def skip(token: str, reach: str) -> dict[str, bool]:
    answer_ahead(database(), token, to_the_end=reach == "all")
    return {"ended": False}
