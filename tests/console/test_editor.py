"""The editor's requests: drafts that lose no edit, reach no participant and run nothing."""

import io
import json
import re
import secrets
import zipfile

import pytest

from daxlab.errors import InputError
from daxlab.store.console.draft_checks import check_draft, publish_draft
from daxlab.store.console.previews import start_preview
from daxlab.store.studies import add_study, set_status
from daxlab.studies import load_study
from tests.console.researcher import TINY, Browser, Researcher, database_of, text_of
from tests.support.studies import BETS, READING, study_from
from tests.support.visitor import DEVICE
from tests.web.test_sessions import RETENTION, WINDOW

EDIT = f"{TINY}/edit"


class Editor:
    """One open page of the editor."""

    def __init__(self, researcher):
        self.researcher = researcher
        given = re.search(r'id="given">(.*?)</script>', researcher.get(EDIT).text, re.S)[1]
        self.draft = json.loads(given)["draft"]

    def send(self, route, key=None, **fields):
        key = key or secrets.token_hex()
        reply = self.researcher.post(f"{EDIT}/{route}", key=key, revision=self.draft["revision"], **fields)
        self.draft = reply.json["draft"]
        return reply

    def change(self, route, key=None, **body):
        return self.send(route, key, change=(io.BytesIO(json.dumps(body).encode()), "blob"))

    def set(self, *keys, to, key=None):
        return self.change("values", key, action="set", keys=keys, value=to)

    def upload(self, path, content=b"x"):
        return self.send("uploads", file=(io.BytesIO(content), path))


def test_participants_get_a_draft_only_once_it_is_published(app, owner, database):
    editor = Editor(owner)
    editor.set("title", to="</script><b>New</b>")
    assert "</script><b>" not in owner.get(EDIT).text
    assert "New" not in app.test_client().get("/s/tiny").text
    found = check_draft(database, "tiny")
    assert (found["changed"], found["is_new_design"]) == (["title"], False)
    assert publish_draft(database, "tiny", found["revision"], "ada").number == 2
    assert "&lt;b&gt;New" in app.test_client().get("/s/tiny").text

    editor.set("block", 0, "rounds", to=2)
    assert check_draft(database, "tiny")["is_new_design"]
    with pytest.raises(InputError, match="ada has changed this draft"):
        publish_draft(database, "tiny", found["revision"], "ada")


def test_the_editor_gets_questions_in_the_order_in_which_they_are_asked(owner):
    editor = Editor(owner)
    editor.set("block", 0, to={"kind": "questionnaire", "questions": {"hand": {}, "age": {}}})
    assert list(editor.draft["values"]["block"][0]["questions"]) == ["hand", "age"]


def test_a_setting_that_is_still_empty_asks_to_be_filled_in(app, owner):
    blocks = [{"kind": "questionnaire"}, {"kind": "word-learning", "stage": [{"trials": ""}]}]
    blocks += [{"kind": "own-task", "name": "mine", "folder": ""}, {"kind": "questionnaire", "questions": {}}]
    editor = Editor(owner)
    editor.upload("index.html", b"<script>daxlab.finish()</script>")
    editor.set("block", to=blocks)
    mistakes = check_draft(database_of(app), "tiny")["mistakes"]
    assert [(each["keys"][-1], each["message"]) for each in mistakes] == [
        ("questions", "Fill this in."),
        ("trials", "Fill this in."),
        ("folder", "Fill this in."),
        ("questions", "Give at least 1."),
    ]


def test_two_editors_never_overwrite_each_other_silently(app, owner):
    ada, bo = Editor(owner), Editor(Researcher(app, "bo", "owner"))
    ada.set("title", to="Hers")
    refused = bo.set("debrief", to="His")
    assert (refused.status_code, refused.json["problem"]) == (
        409,
        "ada has changed this draft in another window.",
    )
    assert (bo.draft["values"]["title"], "debrief" in bo.draft["values"]) == ("Hers", False)
    assert bo.set("debrief", to="His").status_code == 200
    assert bo.draft["values"]["title"] == "Hers"


def test_a_change_whose_reply_was_lost_is_made_once(owner):
    editor = Editor(owner)
    before = editor.draft
    for _ in range(2):
        editor.draft = before
        assert editor.change("values", "same", action="remove", keys=["block", 1]).status_code == 200
    assert len(editor.draft["values"]["block"]) == len(before["values"]["block"]) - 1


def test_text_that_is_not_toml_is_kept_and_explained(app, owner):
    editor = Editor(owner)
    editor.change("texts", path="study.toml", text="title = “Mine”")
    assert (Editor(owner).draft["text"], editor.draft["values"]) == ("title = “Mine”", None)
    assert editor.set("title", to="A").status_code == 422
    [mistake] = check_draft(database_of(app), "tiny")["mistakes"]
    assert mistake["message"].startswith("study.toml is not valid TOML")
    assert "straight quotes" in mistake["message"]


def test_a_draft_names_only_its_own_files(app, owner, tmp_path):
    (secret := tmp_path / "secret.md").write_text("The server's own")
    editor = Editor(owner)
    for typed in (str(secret), "../" * 12 + str(secret), f"bundled:{'../' * 12}{secret}"):
        editor.set("consent", to=typed)
        [mistake] = check_draft(database_of(app), "tiny")["mistakes"]
        assert (mistake["keys"], "outside the study's folder" in mistake["message"]) == (("consent",), True)
    for path in ("../up.md", "/etc/x", "a/../../b", ".hidden", "c:x", "study.toml/x", "a/" * 9 + "b"):
        assert editor.upload(path).status_code == 422, path
    assert editor.draft["files"] == ["study.toml"]


@pytest.mark.parametrize("path", ["page.html", "drawing.svg", "code.js"])
def test_an_uploaded_file_runs_in_no_researchers_page(owner, path):
    Editor(owner).upload(path, b"<script>alert(1)</script>")
    reply = owner.get(f"{EDIT}/files/{path}")
    assert reply.headers["Content-Security-Policy"].startswith("sandbox;")
    assert reply.mimetype in ("application/octet-stream", "image/svg+xml")


def test_the_download_is_a_folder_that_loads(owner, tmp_path):
    editor = Editor(owner)
    editor.upload("trials.csv", "My table\n\nWords;Objects;Kind\na b;a b;x\n".encode("utf-8-sig"))
    rows = owner.get(f"{EDIT}/rows/trials.csv").json["rows"]
    assert rows == [["words", "objects", "kind"], ["a b", "a b", "x"]]
    editor.change("texts", path="trials.csv", rows=[*rows, ["a c", "a c", 'y, "z"']])
    editor.set(
        "block", 0, to={"kind": "word-learning", "stage": [{"trials": "trials.csv"}, {"phase": "test"}]}
    )
    zipfile.ZipFile(io.BytesIO(owner.get(f"{EDIT}/download").data)).extractall(tmp_path)
    assert load_study(str(tmp_path / "tiny")).study.tag_names == ["kind"]


def test_a_study_is_not_opened_without_its_edits(app, owner):
    set_status(database_of(app), "tiny", "draft")
    Editor(owner).set("title", to="New")
    assert owner.post(f"{TINY}/status", follow=False, status="open").location == f"{EDIT}/publish?open=1"
    assert app.test_client().get("/s/tiny").status_code == 403


def test_a_preview_begins_at_any_stage_of_any_arm_and_session(app, sqlite):
    only_b = BETS + 'only_for.arm = "b"'
    version = add_study(sqlite, study_from(WINDOW, 'between.arm = ["a", "b"]', READING, RETENTION, only_b))

    def steps_left(block, stage=None):
        token = start_preview(sqlite, "tiny", version.number, block, stage)
        blocks = app.test_client().post(f"/r/{token}/loads", json=DEVICE).json["blocks"]
        return [each["steps"] - len({*each["done"], *each["elsewhere"]}) for each in blocks]

    assert steps_left(1, 1)[:2] == [0, 6]
    assert not any(steps_left(1, 2)[::2])
    assert steps_left(1, 2)[1] == 6
    for _ in range(2):
        assert steps_left(2) == [0, 0, 8]


def test_owners_invite_and_remove_colleagues(app, owner):
    page = owner.post(f"{TINY}/people", name=" Bo@Lab.example ", role="read-only")
    bo = Browser(app)
    bo.welcome(re.search(r"welcome\?token=(\w+)", page.text)[1])
    assert (bo.get(TINY).status_code, bo.get(EDIT).status_code) == (200, 403)
    assert "welcome?token" not in owner.get(f"{TINY}/people").text
    # An account that exists gets no link, which would hand it to whoever asked.
    assert "welcome?token" not in owner.post(f"{TINY}/people", name="bo@lab.example", role="owner").text
    assert bo.get(EDIT).status_code == 200
    owner.post(f"{TINY}/people", name="bo@lab.example", role="none")
    assert bo.get(TINY).status_code == 404
    assert "only owner" in text_of(owner.post(f"{TINY}/people", name="ada", role="none"))
