"""Adds today's format to `released/`: `python -m tests.store.keep_format`. A name gives another folder."""

import gzip
import json
import os
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from daxlab.export import export_study
from daxlab.store.console.drafts import start_draft
from daxlab.store.database import data_folder, open_database
from daxlab.store.endings import set_exclusion
from daxlab.store.schema import MIGRATIONS
from daxlab.store.studies import add_study
from daxlab.studies import load_study
from daxlab.tasks import KINDS
from daxlab.web import create_app
from tests.console.researcher import TINY, Researcher, prolific_link, take_part, zipped
from tests.console.test_payments import lines_of, make
from tests.support.studies import BETS, COMMENTS, HEADER, QUIZ, READING, learning, write_study
from tests.support.visitor import Visitor
from tests.web import test_sessions as sessions

RELEASED = Path(__file__).parent / "released"
FORMAT = max(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
CHILD = {"age_years": 4, "language_exposure": 80}
STAGES = """
[[block]]
kind = "word-learning"
meanings = { bank = ["river", "vault"] }
stage = [{ trials = "trials.csv", feedback = "answer" }]
"""
FILES = {
    "task/index.html": "<!doctype html><script>daxlab.finish()</script>",
    "trials.csv": """words,objects,respond,answer,trial_type
mip,mip river new,choose,,first
mip,chosen(mip) new,choose,chosen(mip),same
bank,river vault mip,select,,
bank,river vault mip,rank,,
mip,mip vault,bet,,
mip,mip,type,,
""",
}
OWN_TRIAL = {"message": 0, "trial": 1, "part": 0, "parts": 1, "text": '{"response": {"Q0": "dæks"}}'}
BLOCKS = (
    '[[block]]\nkind = "sound-check"',
    READING,
    QUIZ,
    learning("rounds = 2\nattention_checks = 1\ntest = { choices = 3, confidence = 5 }", "ab"),
    STAGES,
    BETS,
    '[[block]]\nkind = "headphone-check"',
    '[[block]]\nkind = "own-task"\nname = "own"\nfolder = "task"',
    '[[block]]\nkind = "pointing"\nconditions = ["exp3"]',
    COMMENTS,
)
DEMOGRAPHICS = """Submission id,Participant id,Status,Age,Job
session001,person001,APPROVED,31,"=cmd(), Näherin"
session002,person002,RETURNED,CONSENT_REVOKED,CONSENT_REVOKED
session003,person003,APPROVED,44,Baker
"""
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99"><circle cx="50" cy="50" r="{}"/></svg>'


def study_with_files(*parts, name="tiny"):
    with TemporaryDirectory() as folder:
        for file, text in FILES.items():
            Path(folder, file).parent.mkdir(exist_ok=True)
            Path(folder, file).write_text(text)
        return load_study(str(write_study(folder, *parts, name=name)))


def fill_sessions(database, app):
    """A study in which someone has done two sessions, and which has a draft."""
    add_study(database, study_with_files("sessions.2 = { after_hours = 0 }", sessions.RETENTION, name="week"))
    first, second = (
        Visitor(app.test_client(), sessions.link("ann", n).replace("tiny", "week")) for n in (1, 2)
    )
    sessions.finish(first.enrol())
    assert 'data-outcome="completed"' in sessions.finish(second.come_back())
    start_draft(database, "week", "ada")


def fill_study(database, app):
    """Two versions with every kind of block, and runs in every state. Returns two that can be erased."""
    finishers = []
    for number, arms in enumerate(("", 'between.arm = ["a", "b"]'), 1):
        top = f"children.ages = [4]\nbonus = {{ finishing = 0.5, per_correct = 0.1 }}\n{arms}"
        add_study(database, loaded := study_with_files(top, *BLOCKS))
        assert {block.kind for block in loaded.study.block} == set(KINDS)
        finishers.append(visitor := Visitor(app.test_client(), prolific_link(number)).enrol(**CHILD))
        visitor.events[-1]["data"]["answers"]["comments"] = '=1, "dæks"\nand more'
        [task_ends] = [event for event in visitor.events if "finished" in event["data"]]
        visitor.save(task_ends | {"sequence": len(visitor.events) + 1, "data": OWN_TRIAL})
        visitor.finish()
    set_exclusion(database, finishers[-1].token, "took notes")
    take_part(app, prolific_link(5), steps=20, **CHILD)
    other_browser = Visitor(app.test_client(), prolific_link(5).replace("session005", "again")).come_back()
    other_browser.client.post(f"{other_browser.address}/withdraw")
    Visitor(app.test_client(), prolific_link(7)).answer_consent("no-consent")
    return [take_part(app, prolific_link(number), **CHILD) for number in (3, 4)]


def use_console(app, erased, withdrawing):
    """Returns what was handed out, which a later release must still honour."""
    ada = Researcher(app, "ada")
    Researcher(app, "bo", "read-only")
    assert "Joined 3" in ada.upload(f"{TINY}/data/demographics", "prolific.csv", DEMOGRAPHICS.encode())
    for kind in ("approve", "bonus"):
        make(ada, kind)
    ada.post(f"{TINY}/participants/{erased.participant}/erasure", confirm=erased.participant)
    app.test_client().post(f"/r/{withdrawing.token}/withdraw")
    take_part(app, prolific_link(6), **CHILD)

    files = {f"shapes/dot{size}.svg": PICTURE.format(size * 7) for size in range(1, 7)}
    files["study.toml"] = HEADER + learning('objects = "shapes"')
    assert "Added uploaded" in ada.upload("/console/upload", "uploaded.zip", zipped(files))
    return {
        "lists": [lines_of(ada.get(f"{TINY}/payments/{number}")) for number in (1, 2)],
        "download": re.search(r'/console/[^\s"]*\.csv\?token=[\w-]+', ada.post(f"{TINY}/data/tokens").text)[
            0
        ],
    }


def keep_format(kept):
    database = open_database()
    app = create_app(database)
    handed_out = use_console(app, *fill_study(database, app))
    fill_sessions(database, app)
    kept.mkdir(parents=True)
    (kept / "console.json").write_text(json.dumps(handed_out, indent=2) + "\n")
    export_study(database, "tiny", data_folder() / "export", identities=True, demographics=True)
    for table in (data_folder() / "export").glob("*.csv"):
        (kept / table.name).write_bytes(table.read_bytes())
    database.close()
    with closing(sqlite3.connect(database.place, isolation_level=None)) as connection:
        # The bundled stimuli are megabytes that no migration needs to read. The uploaded ones stay whole.
        cut = "UPDATE stimuli SET content = substr(content, 1, 16) WHERE length(content) > 300"
        connection.executescript(f"{cut}; VACUUM;")
    (kept / "daxlab.sqlite.gz").write_bytes(gzip.compress(Path(database.place).read_bytes()))


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["DAXLAB_HOME"] = home
        os.environ.pop("DATABASE_URL", None)
        keep_format(RELEASED / (sys.argv[1] if sys.argv[1:] else FORMAT))
