"""Every participant screen: accessible, usable by keyboard, and safe with any text."""

import pytest

from daxlab.studies.strings import DEFAULT_STRINGS
from tests.support.accessibility import assert_accessible
from tests.support.participant import Participant
from tests.support.studies import BETS, COMMENTS, QUIZ, READING, exported, learning

QUESTIONS = """
[[block]]
kind = "questionnaire"
questions.notes = { prompt = "Notes?", options = ["No", "Yes"] }
questions.effort = { prompt = "Effort?", type = "scale", options = ["Low", "", "High"] }
questions.age = { prompt = "Age?", type = "number", least = 18 }
questions.more = { prompt = "More?", type = "text", required = false }
"""
EVERY_KIND = (
    "children.ages = [4]",
    '[[block]]\nkind = "sound-check"',
    READING,
    QUIZ,
    learning("attention_checks = 1\ntest = { choices = 3, confidence = 5 }"),
    BETS,
    '[[block]]\nkind = "pointing"\nconditions = ["exp3"]',
    QUESTIONS,
)


def test_axe_finds_nothing_serious_on_any_screen(offer, new_page):
    study, page, seen = offer(*EVERY_KIND), new_page(), set()

    def examine(name):
        if name not in seen:
            seen.add(name)
            assert_accessible(page)

    participant = Participant(page, on_screen=examine)
    participant.consent(study.test_link(), age_years=4, language_exposure=100).go_until()
    assert len(seen - {"paused"}) == 15
    for path in (f"{page.url}/withdraw", f"{study.link}?token=x"):
        page.goto(path)
        assert_accessible(page)
    tables = exported(study.name)
    assert [row["answer"] for row in tables["answers"]] == ["No", "1", "30", "Nothing to add"]
    assert {row["confidence"] for row in tables["responses"]} == {"5"}
    assert [row["check"] for row in tables["checks"]] == ["sound", "sound", "quiz", "attention"]


def test_the_keyboard_alone_is_enough(offer, new_page):
    study, page = offer(READING, QUESTIONS, learning("test.confidence = 3"), BETS), new_page()
    participant = Participant(page)
    keys = {
        "questionnaire": "Tab Space Tab Space ArrowRight Tab 2 5 Enter Tab Enter",
        "test": "Tab Tab Enter",
        "bet": "Tab 7 0 Tab 3 0 Enter",
        "count": "Tab Space Tab Space ArrowRight Enter",
    }
    page.goto(study.test_link())
    name = "consent"
    while name != "exit":
        page.evaluate("document.querySelector('[data-screen]')?.setAttribute('data-answered', '')")
        for key in keys.get(name, "Tab Enter").split():
            page.keyboard.press(key)
        name = participant.screen()
    tables = exported(study.name)
    assert [row["answer"] for row in tables["answers"]] == ["No", "2", "25", ""]
    assert [row["response"] for row in tables["responses"]] == [
        r["choices"].split()[1] for r in tables["responses"]
    ]
    assert {frozenset((row["bet_target"], row["bet_other"])) for row in tables["bets"]} == {
        frozenset(("70", "30"))
    }


def test_every_string_can_be_replaced_and_stays_text(offer, new_page):
    markup = "<b>§</b></script>"
    strings = "".join(f"strings.{key} = '{markup}'\n" for key in DEFAULT_STRINGS)
    study, page, shown = offer(strings, *EVERY_KIND), new_page(), set()
    participant = Participant(
        page, on_screen=lambda _: shown.update(page.inner_text("main").replace(markup, " ").split())
    )
    participant.consent(study.test_link(), age_years=4, language_exposure=100).go_until()
    ours = (
        {word for word in shown if word[0].isalpha()}
        - set(participant.names.values())
        - {page.inner_text("#code")}
    )
    researchers = "A test You may take part. Welcome May you notes? Low High No Yes Notes? Effort? Age? More?"
    assert ours <= set(researchers.split())
    assert page.locator("b").count() == 0


@pytest.mark.parametrize("objects", [2, 4, 7, 18, 40])
def test_the_objects_fit_any_window(offer, new_page, objects):
    design = f"pairs = {objects}, frequency = 1, pairs_per_trial = 1"
    study, page = offer(f'[[block]]\nkind = "word-learning"\nconditions.a = {{ {design} }}'), new_page()
    Participant(page).consent(study.test_link(200)).go_until("test")
    for width, height in ((1920, 950), (1280, 560), (1024, 700), (768, 950), (700, 700), (375, 600)):
        page.set_viewport_size({"width": width, "height": height})
        boxes = page.evaluate("[...document.querySelectorAll('.tile')].map((t) => t.getBoundingClientRect())")
        assert len(boxes) == objects
        for box in boxes:
            assert 0 <= box["left"] < box["right"] - 44 < width - 44
            assert 0 <= box["top"] < box["bottom"] - 44 < height - 44


def test_a_test_runs_toolbar_covers_nothing_on_a_phone(offer, new_page):
    page = new_page(viewport={"width": 375, "height": 500})
    Participant(page).consent(offer(QUESTIONS).test_link()).go_until("questionnaire")
    card, toolbar = (page.locator(part).bounding_box() for part in (".card", ".rehearsal"))
    assert card["y"] + card["height"] <= toolbar["y"]


def test_an_answer_comes_back_as_typed(offer, new_page):
    study, page = offer(COMMENTS), new_page()
    typed = '=1+1, "dæks ʃu" <b>\nnext line 🦕'
    participant = Participant(page).consent(study.link).go_until("questionnaire")
    page.fill("textarea", typed)
    page.click("main .primary")
    participant.go_until()
    assert exported(study.name)["answers"][0]["answer"] == f"'{typed}"


def test_a_test_run_skips_ahead_and_answers_itself(offer, new_page):
    study, page = offer(learning(), QUIZ, BETS), new_page()
    participant = Participant(page).consent(study.test_link(1)).go_until("training")
    page.get_by_text("Skip this block").click()
    page.wait_for_selector("[data-screen=quiz]")
    page.get_by_text("Answer the rest").click()
    page.wait_for_selector("[data-outcome=completed]")
    assert (participant.bets, len(exported(study.name)["bets"])) == ([], 4)
