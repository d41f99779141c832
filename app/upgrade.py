"""Bringing a stored study or plan up to today's format. No other code knows an older one.

Both are JSON objects with a `format` number, which the first format lacked. A new key whose default keeps the
old meaning needs no new format. Anything else does: raise `FORMAT`, and add a step to `_STEPS`.

Events are not upgraded, since an open browser may still send older ones. Their own classes accept both forms,
as `Responded` does in `tasks/word_learning/events.py`.
"""

from collections.abc import Callable
from typing import Any

from .errors import InputError

FORMAT = 2
Json = dict[str, Any]


def upgrade(stored: Json | list[Json]) -> Json:
    """A study's definition, or a run's plans, as today's code writes it. `stored` is left unchanged.

    >>> upgrade([{"kind": "quiz"}])
    {'plans': [{'kind': 'quiz'}], 'format': 2}
    """
    document: Json = {"plans": stored} if isinstance(stored, list) else stored
    if (written_in := document.get("format", 1)) > FORMAT:
        raise InputError("This was stored by a newer daxlab. Upgrade daxlab to read it.")
    for step in _STEPS[written_in - 1 :]:
        document = step(document)
    return document | {"format": FORMAT}


def _to_format_2(document: Json) -> Json:
    """Word learning gained stages, and its words and objects gained talkers and exemplars."""
    key, convert = ("plans", _plan_with_stages) if "plans" in document else ("block", _block_with_items)
    parts = [convert(part) if part["kind"] == "word-learning" else part for part in document[key]]
    return document | {key: parts}


_STEPS: list[Callable[[Json], Json]] = [_to_format_2]

# Some releases trimmed the ends of three bundled words. Whole, they make no other design.
_RESTORED_WORDS = {
    "034e7d11426064b1aba904fc9b32fec5.wav": "93a105c5df99c677b654a9c24fe96353.wav",
    "39eb3f10235dfcd6c6f54e13a13f331d.wav": "176e0818a174d759e30b9cbbf7be2f75.wav",
    "0cd20478e7b2707c449f51b1c9a70040.wav": "4bb29b2f10e76a5bbd3858a5e70539b2.wav",
}
# Each word or object was one file of a plain folder.
_UNNAMED_VARIANT = ""


def _block_with_items(block: Json) -> Json:
    items = {
        side: [[media[0], {_UNNAMED_VARIANT: media}, {}] for media in block[side]]
        for side in ("words", "objects")
    }
    restored = {file: _RESTORED_WORDS[file] for _, file, *_ in block["words"] if file in _RESTORED_WORDS}
    return block | items | {"equivalent_files": restored}


def _plan_with_stages(plan: Json) -> Json:
    """Its steps were (type, round, trial, words, objects). They keep their numbers, for its events."""
    stages: list[Json] = []
    presentations: list[Json] = []
    trials: list[list[Any]] = []
    for kind, round_number, _, words, objects in plan["steps"]:
        if kind == "attention":
            trials[-1][-1] = objects[0]
        elif kind != "confidence":
            if not stages or (stages[-1]["phase"], stages[-1]["round"]) != (kind, round_number):
                respond = "choose" if kind == "test" else "none"
                presentations.append({"stage": len(stages), "phase": kind, "respond": respond})
                stages.append(_stage(plan, kind, round_number))
            cues, star = [0] if kind == "test" else [], None
            trials.append([len(presentations) - 1, words, objects, cues, star])
    stimuli = {
        side: {role: [media[0], {_UNNAMED_VARIANT: media}] for role, media in plan[side].items()}
        for side in ("words", "objects")
    }
    kept = {key: value for key, value in plan.items() if key not in ("steps", "timing", "confidence")}
    return kept | stimuli | {"stages": stages, "presentations": presentations, "trials": trials}


def _stage(plan: Json, phase: str, round_number: int) -> Json:
    stage = {"name": phase, "phase": phase, "round": round_number, "timing": plan["timing"]}
    if phase == "training":
        return stage
    return stage | {
        "timing": plan["timing"] | {"lead_ms": 500, "blank_ms": 0},
        "confidence": plan["confidence"],
    }
