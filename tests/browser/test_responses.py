"""Each response format, as people use it: by mouse, finger and keyboard, with feedback and a time limit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

from daxlab.episodes import FORMATS, Names, Offer
from tests.support.accessibility import assert_accessible
from tests.support.manual import manuals_file
from tests.support.participant import Participant, wait_until_saved
from tests.support.played import assert_export_holds
from tests.support.studies import exported, read_tables, write_study

ROOT = Path(__file__).parents[2]
PHONE = {"viewport": {"width": 375, "height": 600}, "has_touch": True, "is_mobile": True}
ON_PHONES = 'device = { kinds = ["phone", "computer"] }'
BLOCK = '[[block]]\nkind = "word-learning"\n'
ONE_QUESTION = "words,objects\na,a b c"
EVERY_FORMAT = "words,objects,respond,over\n" + "\n".join(
    f"a,a b c d,{name},objects\na b c,a,{name},words" for name in FORMATS
)


def next_question(participant):
    """Waits for a question that the test will answer by itself."""
    participant.go_until("test")
    participant.page.evaluate("document.querySelector('[data-screen]').dataset.answered = ''")


def responses(study, *columns):
    rows = [row for row in exported(study.name)["trials"] if row["respond"]]
    return [tuple(row[each] for each in columns) if columns else row["response"] for row in rows]


def test_every_format_over_objects_and_words_is_accessible_and_exported(offer, new_page, stage):
    keys = ("dont_know = true", "confidence = 3", "feedback = 'answer'", "time_limit_ms = 60_000")
    study = offer(ON_PHONES, BLOCK, stage(EVERY_FORMAT, *keys), stage(EVERY_FORMAT, "modality = 'written'"))
    participant = Participant(page := new_page(**PHONE)).consent(study.test_link(200))
    for _ in range(2 * len(FORMATS)):
        participant.go_until("test")
        assert_accessible(page)
        participant.answer("test")
    rows = assert_export_holds(participant.go_until(), study.name)
    assert [row["confidence"] for row in rows if row["respond"]] == ["3"] * 10 + [""] * 10


def test_the_keyboard_answers_in_every_format(offer, new_page, stage):
    keys = [
        ("choose", "Tab Tab Enter", "b"),
        ("choose", "Tab Tab Tab Tab Space", "unknown"),
        ("select", "Tab Space Tab Space Space Tab Enter Tab Enter", "a c"),
        ("rank", "Tab Enter Tab Enter Tab Enter Shift+Tab Enter Enter Tab Tab Enter", "a c b"),
        ("type", "Enter Space Enter h i Enter", "hi"),
        # Too many points are not taken, and Enter moves on to the next field.
        ("bet", "Tab Tab 7 0 Enter 4 0 Enter Enter 5 0 Tab Enter Tab Enter", "50 50 0"),
    ]
    table = "words,objects,respond\n" + "\n".join(f"a,a b c,{name}" for name, _, _ in keys)
    study, page = offer(BLOCK, stage(table, "dont_know = true")), new_page()
    participant = Participant(page).consent(study.test_link(200))
    for _, pressed, _ in keys:
        next_question(participant)
        for key in pressed.split():
            page.keyboard.press(key)
    participant.go_until()
    assert responses(study) == [response for _, _, response in keys]


def test_fingers_answer_and_can_undo(offer, new_page, stage):
    table = "words,objects,respond\na,a b c,select\na,a b c,rank\na,a b c,bet"
    study, page = offer(ON_PHONES, BLOCK, stage(table)), new_page(**PHONE)
    participant = Participant(page).consent(study.test_link(200))
    for places in ([0, 1, 2, 1], [2, 0, 2, 1, 2], [0] * 7 + [2] * 5):
        next_question(participant)
        for place in places:
            box = page.locator(".tile").nth(place).bounding_box()
            page.touchscreen.tap(box["x"] + 40, box["y"] + 40)
        page.tap(".primary")
    participant.go_until()
    assert responses(study) == ["a c", "a b c", "70 0 30"]


def test_text_in_any_script_is_shown_and_typed_as_text(offer, new_page, stage):
    items = "items = [{ names = 'a', text = ['<b>כלב</b>'] }, { names = 'b', text = ['いぬ'] }]"
    naming = stage("words,objects\nb,b\na,a", "respond = 'type'", "over = 'words'", "feedback = 'answer'")
    choosing = stage("words,objects\na,a b", "respond = 'choose'", "prompt = 'Where is {word}?'")
    study, page = offer(BLOCK + items, naming + "mark_ms = 60_000", choosing), new_page()
    participant = Participant(page).consent(study.test_link(100))
    next_question(participant)
    browser = page.context.new_cdp_session(page)
    browser.send("Input.imeSetComposition", {"text": "いn", "selectionStart": 2, "selectionEnd": 2})
    # The Enter that ends a composition answers nothing.
    browser.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    browser.send("Input.insertText", {"text": "いぬ"})
    page.keyboard.press("Enter")
    page.get_by_role("status").get_by_text("Right", exact=True).wait_for()
    next_question(participant)
    page.keyboard.insert_text("חתול")
    assert page.evaluate("getComputedStyle(document.activeElement).direction") == "rtl"
    page.keyboard.press("Enter")
    page.get_by_text("The answer is \u2068<b>כלב</b>").wait_for()
    participant.go_until("test")
    assert page.locator("h1, .written").all_inner_texts() == ["Where is <b>כלב</b>?", "<b>כלב</b>"]
    participant.go_until()
    assert responses(study, "response", "correct")[:2] == [("いぬ", "1"), ("חתול", "0")]


def test_spoken_options_are_lit_in_turn_and_can_be_heard_again(offer, new_page, stage):
    study, page = (
        offer(BLOCK, stage("words,objects\na b c,b", "respond = 'choose'", "over = 'words'")),
        new_page(),
    )
    page.add_init_script(
        """window.lit = [];
        new MutationObserver(() => {
          const place = [...document.querySelectorAll(".word")].findIndex((word) => word.matches(".lit"));
          if (place >= 0 && place !== lit.at(-1)) lit.push(place);
        }).observe(document, { attributeFilter: ["class"], subtree: true });"""
    )
    participant = Participant(page).consent(study.test_link(6))
    next_question(participant)
    page.dblclick(".again")
    page.wait_for_function("() => lit.length >= 6")
    lit, played = page.evaluate("[lit.slice(-6), played.slice(-6)]")
    assert (lit, played[:3]) == ([0, 1, 2] * 2, played[3:])
    page.locator(".word").nth(1).click()
    participant.go_until()
    assert responses(study, "response", "correct") == [("b", "1")]


def test_feedback_comes_after_the_rating_and_never_by_colour_alone(offer, new_page, stage):
    keys = ("respond = 'choose'", "confidence = 2", "feedback = 'answer'", "mark_ms = 60_000")
    study, page = offer(BLOCK, stage(ONE_QUESTION, *keys)), new_page()
    participant = Participant(page).consent(study.test_link(10))
    next_question(participant)
    page.locator(".tile").nth(2).click()
    assert page.locator(".verdict:not(:empty), .right").count() == 0
    participant.go_until("confidence").answer("confidence")
    page.get_by_text("Not right").wait_for()
    marks = "(tiles) => tiles.map((tile) => tile.querySelector('.icon')?.dataset.icon)"
    assert page.locator(".tile").evaluate_all(marks) == ["tick", None, "cross"]
    assert page.locator(".verdict [data-icon=cross]").is_visible()


def test_a_question_that_runs_out_of_time_has_no_response_and_no_rating(offer, new_page, stage):
    keys = ("respond = 'select'", "confidence = 2", "time_limit_ms = 300")
    study, page = offer(BLOCK, stage(ONE_QUESTION, *keys)), new_page()
    participant = Participant(page).consent(study.test_link(2))
    participant.go_until("training-intro").answer("training-intro")
    page.get_by_text("Time is up").wait_for()
    assert page.locator(".tile:enabled").count() == 0
    participant.go_until()
    assert responses(study, "response", "rt_ms", "timed_out", "confidence") == [("", "", "1", "")]


def test_a_double_click_or_a_held_key_answers_one_question(offer, new_page, stage):
    keys = ("respond = 'choose'", "mark_ms = 0", "timing.lead_ms = 0")
    study, page = offer(BLOCK, stage("words,objects\na b c,a b c", *keys)), new_page()
    participant = Participant(page).consent(study.test_link(1))
    next_question(participant)
    # Once the word has ended, a click starts the next at once. Both halves come from one task of the page's.
    page.wait_for_timeout(1000)
    page.evaluate(
        """async () => {
          const click = () => document.querySelector(".tile").click();
          const first = performance.now();
          while (performance.now() < first + 400) {
            click();
            await new Promise(requestAnimationFrame);
          }
        }"""
    )
    next_question(participant)
    page.locator(".tile").nth(1).focus()
    page.keyboard.down("Enter")
    next_question(participant)
    page.locator(".tile").nth(2).focus()
    page.keyboard.down("Enter")
    wait_until_saved(page)
    page.keyboard.up("Enter")
    page.locator(".tile").first.click()
    participant.go_until()
    assert responses(study) == ["a", "b", "a"]


def test_the_player_and_the_server_judge_responses_alike(offer, new_page):
    random, names = Random(1), Names({1: "Straße", 2: "ΟΔΟΣ", 3: "ice-cream", 4: "कि"})
    cases, expected = [], []
    for name, each in FORMATS.items():
        for _ in range(200):
            offered = Offer(
                (1, 2, 3), tuple(sorted(random.sample([1, 2, 3, 4], random.randint(1, 2)))), names
            )
            response = each.draw([0.4, 0.3, 0.3], offered, random)
            if isinstance(response, str):
                response = random.choice([response, "STRASSE", "οδος", " Ice Cream!", "\uff49cecream", "क"])
            right = {"positions": offered.right_options, "names": list(map(names.of, offered.target))}
            cases.append([name, each.as_player_sends(response, offered.options), right])
            expected.append(
                [list(each.chosen(response, offered.options)), each.is_correct(response, offered)]
            )
    page = new_page()
    Participant(page).consent(offer('[[block]]\nkind = "betting"').link).go_until("bet")
    judge = """(cases) => Promise.all(cases.map(async ([name, response, right]) => {
      const format = await import(`/static/player/formats/${name}.js`);
      return [format.chosen(response), format.isCorrect(response, right)];
    }))"""
    assert page.evaluate(judge, cases) == expected


def test_a_new_format_is_two_files(serve, new_page, stage, tmp_path):
    package = tmp_path / "daxlab"
    shutil.copytree(ROOT / "app", package, ignore=shutil.ignore_patterns("*.nb?"))
    shutil.copytree(ROOT / "static", package / "static")
    for resources in ("templates", "migrations", "stimuli"):
        (package / resources).symlink_to(ROOT / resources)
    (package / "episodes/formats/reject.py").write_text(manuals_file("app/episodes/formats/reject.py"))
    (package / "static/player/formats/reject.js").write_text(manuals_file("static/player/formats/reject.js"))
    study = write_study(tmp_path, BLOCK, stage(ONE_QUESTION, "respond = 'reject'", "repeat = 6"))
    options = {"env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    server = serve(study, "--workers", 1, **options)

    participant = Participant(page := new_page()).consent(server.test_link("tiny", 200)).go_until("test")
    assert page.inner_text("h1") == "Which is it surely not?"
    assert page.locator(".tile").first.evaluate("(tile) => getComputedStyle(tile).cursor") == "crosshair"
    participant.go_until()
    export = [
        sys.executable,
        "-m",
        "daxlab",
        "export",
        "tiny",
        "--include",
        "test",
        "--out",
        tmp_path / "out",
    ]
    subprocess.run(export, check=True, **options)
    clicked = ["abc"[answer.clicked[0] - 1] for answer in participant.answers]
    assert [(row["response"], row["correct"]) for row in read_tables(tmp_path / "out")["trials"]] == [
        (name, "0" if name == "a" else "1") for name in clicked
    ]
    assert len(clicked) == 6
