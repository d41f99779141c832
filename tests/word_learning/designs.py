"""Loading a block with its tables, and playing its plans as the player does: from the view alone."""

from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from daxlab.studies import assign, draw_plans, load_study, read_plans, write_plans
from daxlab.tasks.base import Event, Log
from tests.support.studies import write_study

BLOCK = '[[block]]\nkind = "word-learning"\n'
TEST = '[[block.stage]]\nphase = "test"\n'


def stage(keys="", table="trials"):
    """A stage that plays TABLE.csv."""
    return f'[[block.stage]]\nname = "{table}"\ntrials = "{table}.csv"\n{keys}\n'


@cache
def load(*parts, top="", **tables):
    """`parts` follow the block's first line. Each other keyword is the text of a CSV file."""
    with TemporaryDirectory() as folder:
        for name, text in tables.items():
            Path(folder, f"{name}.csv").write_text(text, encoding="utf-8")
        return load_study(str(write_study(folder, top, BLOCK, *parts)))


def drawn(loaded, seed=0, **cell):
    """A participant's plans, as they come back from the database."""
    study = loaded.study
    return read_plans(write_plans(draw_plans(study, assign(study, cell, [], Random(seed)), seed)))


def trial_rows(plan, log):
    return next(rows for table, rows in plan.rows(log) if table.name == "trials")


class Player:
    """Follows the view's branches and criteria, and logs only what the plan accepts.

    `respond` gets a question step and the options that it resolves to, and returns what the player sends.
    """

    def __init__(self, plan, respond, *, reports_shown=True):
        self.plan, self.view, self.reports_shown = plan, plan.view(), reports_shown
        self.shown, self.sent, self.skipped, self.right, self.events = {}, {}, set(), set(), []
        for number, step in enumerate(self.view["steps"]):
            answer, done = plan.accept(number, self._play(number, step, respond))
            self.events.append(Event(number, done, answer.model_dump(), load=1, at=number))
        self.log = Log(self.events)
        self.rows = trial_rows(plan, self.log)

    def _play(self, number, step, respond):
        if "unless" in step:
            criterion = self.view["criteria"][step["unless"]]
            judged = set(criterion["steps"])
            if judged <= self.skipped or len(judged & self.right) >= criterion["least"]:
                self.skipped.add(number)
                return {"skipped": True}
        if "objects" not in step:
            return {"confidence": {"confidence": 2, "rt_ms": 5}, "wait": {"waited_ms": 1}}.get(
                step["type"], {"rt_ms": 5}
            )
        self.shown[number] = shown = {
            "words": [self.follow(slot, "words") for slot in step["words"]],
            "objects": [],
        }
        taken = {self.item(slot) for slot in step["objects"] if isinstance(slot, int)}
        for slot in step["objects"]:
            place = self.follow(slot)
            if isinstance(slot, dict) and "spare" in slot and self.item(place) in taken:
                place = slot["spare"]
            taken.add(self.item(place))
            shown["objects"].append(place)
        report = {"shown": shown} if self.reports_shown and step["type"] != "pick" else {}
        if step["type"] == "watch":
            return {"planned_ms": 0, "shown_ms": 0, "words_ms": step["onsets_ms"], "latency_ms": 0, **report}
        options = shown[step.get("over", "objects")]
        self.sent[number] = sent = respond(step, options)
        right = {self.item(self.follow(slot)) for slot in step.get("right", {}).get("options", ())}
        if isinstance(sent, int) and self.item(options[sent - 1]) in right:
            self.right.add(number)
        return {"response": sent, "rt_ms": None if sent is None else 500, **report}

    def item(self, place):
        return self.view["stimuli"][place].get("item", place)

    def follow(self, slot, side="objects"):
        if isinstance(slot, int):
            return slot
        if slot["step"] in self.skipped:
            return self.follow(slot["otherwise"], side)
        sent = self.sent[slot["step"]]
        chosen = [sent] if isinstance(sent, int) else sorted(sent) if isinstance(sent, list) else []
        position = slot["positions"][chosen[slot["nth"]] if chosen else 0]
        return self.shown[slot["step"]][side][position - 1]


def guessing(seed):
    random = Random(seed)
    return lambda step, options: random.randint(1, len(options))


def rightly(step, options):
    """Possible only with feedback, since no other view has the answer."""
    return 1 + options.index(step["right"]["options"][0])
