"""A lab's own page as a block: jsPsych, JATOS's calls or a plain page, in a sandbox."""

import json
import shutil
from pathlib import Path

import pytest

from daxlab import materials
from daxlab.errors import InputError
from daxlab.studies import load_study
from tests.conftest import lacking
from tests.support.participant import wait_until_saved
from tests.support.studies import exported, write_study

MODULES = Path(__file__).parents[2] / "node_modules"
PLUGINS = ("html-keyboard-response", "html-button-response", "audio-keyboard-response")
BLOCK = '[[block]]\nkind = "own-task"\nname = "vocabulary"\nfolder = "task"\n'

EXPERIMENT = """
const jsPsych = initJsPsych({
  on_finish() {
    jsPsych.data.addProperties({ lab: "ours" });
    location = "https://app.prolific.com/submissions/complete?cc=OLD";
  },
});
const question = (item) => (
  { type: jsPsychHtmlButtonResponse, stimulus: `<p>${item}</p>`, choices: ["yes", "no"], data: { item } }
);
jsPsych.run([
  { type: jsPsychHtmlKeyboardResponse, stimulus: "<p>Ready</p>" },
  { type: jsPsychAudioKeyboardResponse, stimulus: "word.wav", prompt: "<p>Listen</p>" },
  ...["cat", "dog", "cup", "hat"].map(question),
]);
"""


def write_task(folder, script, *sources, head="", keys="", top=""):
    (folder / "task").mkdir(exist_ok=True)
    tags = "".join(f'<script src="{source}"></script>' for source in sources)
    page = f"<!DOCTYPE html><html lang=en><head>{head}{tags}</head><body></body><script>{script}</script>"
    (folder / "task" / "index.html").write_text(page, encoding="utf-8")
    return write_study(folder, top, BLOCK + keys)


def write_jspsych_task(folder, version):
    core, plugin = ("jspsych7", "jspsych7-") if version == 7 else ("jspsych", "@jspsych/plugin-")
    if not (MODULES / core).exists():
        lacking("jsPsych is not installed; run `npm ci`")
    packages = {"jspsych": core} | {name: plugin + name for name in PLUGINS}
    style = '<link rel="stylesheet" href="jspsych.css">'
    study = write_task(folder, EXPERIMENT, *(f"{name}.js" for name in packages), head=style)
    for name, package in packages.items():
        shutil.copy(MODULES / package / "dist" / "index.browser.js", folder / "task" / f"{name}.js")
    shutil.copy(MODULES / core / "css" / "jspsych.css", folder / "task")
    shutil.copy(min((materials.BUNDLED / "words").glob("*.wav")), folder / "task" / "word.wav")
    return study


def open_task(server, browser):
    """Not by the `new_page` fixture, since these tasks break the content policy on purpose."""
    context = browser.new_context()
    context.route(lambda url: "//127.0.0.1" not in url, lambda route: route.abort())
    page = context.new_page()
    page.goto(server.test_link("tiny"))
    page.click("[value=agree]")
    return page, page.frame_locator("iframe")


def wait_for_exit(page):
    page.wait_for_selector("[data-outcome=completed]")
    page.context.close()


@pytest.mark.parametrize("version", [7, 8])
def test_jspsych_saves_every_trial_once_through_a_cut_and_a_crash(serve, browser, tmp_path, version):
    study = write_jspsych_task(tmp_path, version)
    server = serve(study, "--workers", 1)
    page, task = open_task(server, browser)
    task.get_by_text("Ready").click()
    page.keyboard.press("a")
    task.get_by_text("Listen").wait_for()
    while not task.get_by_text("cat").count():
        page.keyboard.press("b")
        page.wait_for_timeout(50)

    def answer(item, label):
        task.get_by_text(item).wait_for()
        task.get_by_role("button", name=label).click()

    page.context.set_offline(True)
    answer("cat", "yes")
    server.stop()
    answer("dog", "no")
    page.context.set_offline(False)
    answer("cup", "no")
    serve(study, "--workers", 1, port=server.port)
    answer("hat", "yes")
    wait_for_exit(page)

    tables = exported()
    trials = tables["task_trials"]
    assert [row["task_response"] for row in trials] == ["a", "b", "0", "1", "1", "0"]
    assert [row["task_trial_type"] for row in trials[:3]] == [PLUGINS[0], PLUGINS[2], PLUGINS[1]]
    assert {json.loads(row["json"])["lab"] for row in trials} == {"ours"}
    items = [row["value"] for row in tables["task_values"] if row["field"] == "item"]
    assert items == ["cat", "dog", "cup", "hat"]
    assert {row["excluded"] for row in trials} == {"0"}


def test_a_page_written_for_jatos(serve, browser, tmp_path):
    script = """jatos.onLoad(async () => {
      await jatos.submitResultData([{ draft: 1 }, { draft: 2 }, { draft: 3 }]);
      await jatos.submitResultData(JSON.stringify({ ...jatos.urlQueryParameters, ...jatos.studyJsonInput }));
      jatos.appendResultData("=1+1", jatos.startNextComponent);
    })"""
    study = write_task(tmp_path, script, "jatos.js", keys="input.list = 2", top='between.pace = ["fast"]')
    page, _ = open_task(serve(study, "--workers", 1), browser)
    wait_for_exit(page)
    tables = exported()
    first, second = (json.loads(row["json"]) for row in tables["task_trials"])
    assert first.pop("seed").isdigit()
    assert (first, second) == ({"pace": "fast", "list": 2}, "=1+1")
    assert tables["task_values"][-1]["value"] == "'=1+1"


def test_a_reload_keeps_both_attempts_and_a_long_trial_whole(serve, browser, tmp_path):
    script = """
      daxlab.save({ seed: daxlab.seed, answers: { Q0: "😀".repeat(9000) }, correct: true });
      document.body.innerHTML = "<button onclick='daxlab.finish()'>Done</button>";"""
    page, task = open_task(serve(write_task(tmp_path, script), "--workers", 1), browser)
    task.get_by_text("Done").wait_for()
    wait_until_saved(page)
    page.reload()
    task.get_by_text("Done").click()
    wait_for_exit(page)
    tables = exported()
    first, second = tables["task_trials"]
    assert [(row["attempt"], row["excluded"]) for row in (first, second)] == [("1", "1"), ("2", "0")]
    assert first["json"] == second["json"]
    assert second["task_correct"] == "1"
    assert {row["value"] for row in tables["task_values"] if row["field"] == "answers.Q0"} == {"😀" * 9000}


def test_a_task_reaches_only_its_own_folder(serve, browser, tmp_path):
    script = """(async () => {
      const attempts = {
        own: () => fetch("List.CSV").then((reply) => reply.text()),
        parent: () => parent.location.href,
        storage: () => localStorage.length,
        cookie: () => document.cookie,
        console: () => fetch("/console/", { mode: "no-cors" }),
        server: () => fetch("/healthz", { mode: "no-cors" }),
        top: () => { top.location = "/"; },
      };
      const results = { referrer: document.referrer, popup: open("/") };
      for (const [name, attempt] of Object.entries(attempts)) {
        try { results[name] = await attempt(); } catch { results[name] = "refused"; }
      }
      daxlab.save(results);
      daxlab.finish();
    })()"""
    (tmp_path / "task").mkdir()
    for name in ("list.csv", ".secret.txt", "notes.toml"):
        (tmp_path / "task" / name).write_text("a,b")
    study = write_task(tmp_path, script)
    server = serve(study, "--workers", 1)
    page, _ = open_task(server, browser)
    manifest = load_study(str(study)).study.block[0].folder.manifest
    addresses = [f"task/{manifest}/{name}" for name in ("list.csv", ".secret.txt", "notes.toml")]
    statuses = [page.request.get(f"{server.url}/{each}").status for each in (*addresses, f"media/{manifest}")]
    assert statuses == [200, 404, 404, 404]
    wait_for_exit(page)
    refused = dict.fromkeys(("parent", "storage", "cookie", "console", "server", "top"), "refused")
    [trial] = exported()["task_trials"]
    assert json.loads(trial["json"]) == {"own": "a,b", "referrer": "", "popup": None, **refused}


def test_check_names_what_would_be_loaded_from_another_site(daxlab, tmp_path):
    head = '<link rel="stylesheet" href="//fonts.example/a.css"><style>p { background: url(own.png) }</style>'
    script = "initJsPsych(); // see https://docs.example/how"
    output = daxlab("check", write_task(tmp_path, script, "https://cdn.example/jspsych@8", head=head)).output
    assert "index.html would load https://cdn.example/jspsych@8" in output
    assert "index.html would load //fonts.example/a.css" in output
    assert "docs.example" not in output


@pytest.mark.parametrize(
    ("script", "keys", "cause"),
    [
        ("", "", "Nothing in this folder ends the task"),
        ("daxlab.finish()", 'page = "Index.htm"', "index.html"),
    ],
)
def test_a_task_that_cannot_run_is_refused(tmp_path, script, keys, cause):
    with pytest.raises(InputError, match=cause):
        load_study(str(write_task(tmp_path, script, keys=keys)))
