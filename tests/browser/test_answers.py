"""What is stored is what the person meant, whatever their keyboard, language or hands."""
# ruff: noqa: RUF001

import pytest

from tests.browser.test_faults import SET_HIDDEN, SOUND_CHECK
from tests.support.participant import TABLET, Participant, wait_until_saved
from tests.support.studies import BETS, COMMENTS, QUIZ, READING, exported, learning

POINTING = ("children.ages = [4]", '[[block]]\nkind = "pointing"\nconditions = ["exp3"]')
CHILD = {"age_years": 4, "language_exposure": 100}
LAST_TRY = "This is your last try"


def questions(*lines):
    return '[[block]]\nkind = "questionnaire"\n' + "\n".join(f"questions.{line}" for line in lines)


def answers(study):
    return [row["answer"] for row in exported(study.name)["answers"]]


def in_view(page, text):
    box = page.get_by_text(text).bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


def test_numbers_keep_their_value_in_any_script_under_the_wheel_and_arrows(offer, new_page):
    meant = {
        "7,5": "7.5",
        "7.5": "7.5",
        "٧٫٥": "7.5",
        "۱۲": "12",
        "１２．５": "12.5",
        "−3": "-3",
        " 0,125 ": "0.125",
    }
    study = offer(questions(*(f'n{n} = {{ prompt = "?", type = "number" }}' for n in range(len(meant)))))
    participant = Participant(page := new_page()).consent(study.link).go_until("questionnaire")
    for box, typed in zip(page.locator("main input").all(), meant, strict=True):
        box.click()
        page.keyboard.type(typed)
        page.mouse.wheel(0, 100)
        page.keyboard.press("ArrowUp")
    page.click("main .primary", timeout=5000)
    participant.go_until(timeout=10_000)
    assert answers(study) == list(meant.values())


def test_a_doubtful_number_is_asked_for_again_and_left_as_typed(offer, new_page):
    study = offer(questions('n = { prompt = "?", type = "number", least = 1, most = 2000 }'))
    page = new_page(locale="de-DE")
    Participant(page).consent(study.link).go_until("questionnaire")
    box = page.locator("main input")
    refused = dict.fromkeys(("1,250", "1.250", "1 2", "5-7", "1e3", "7 years", "1,2,3", "9" * 16), "a number")
    for typed, advice in (refused | {"0,5": "1 or more", "2001": "2000 or less"}).items():
        box.clear()
        box.press_sequentially(typed)
        box.press("Enter")
        assert advice in box.evaluate("(box) => box.validationMessage", timeout=2000)
        assert box.input_value() == typed
    assert exported(study.name)["answers"] == []


def test_a_parents_numbers_keep_their_value(offer, new_page):
    study, page = offer(*POINTING), new_page()
    page.goto(study.link)
    page.locator("[name=age_years]").press_sequentially("٤")
    exposure = page.locator("[name=language_exposure]")
    exposure.press_sequentially("7,5")
    assert "whole number" in exposure.evaluate("(box) => box.validationMessage")
    Participant(page).consent(language_exposure=80).go_until("child-intro")
    (run,) = exported(study.name)["participants"]
    assert (run["age_years"], run["language_exposure"]) == ("4", "80")


def test_spaces_are_no_answer_and_an_optional_choice_can_be_cleared(offer, new_page):
    optional = 'pick = { prompt = "?", options = ["a", "b"], required = false }'
    study = offer(questions(optional, 'why = { prompt = "?", type = "text" }'))
    participant = Participant(page := new_page()).consent(study.link).go_until("questionnaire")
    page.check("[type=radio]")
    page.fill("textarea", " \n\u3000")
    page.click("main .primary")
    assert page.locator("textarea:invalid").count() == 1
    page.get_by_role("button", name="Clear my choice").click()
    page.fill("textarea", "So")
    page.click("main .primary")
    page.wait_for_selector("[data-outcome]")
    assert (participant.screen(), answers(study)) == ("exit", ["", "So"])


@pytest.mark.parametrize("first", [0, 1])
def test_enter_goes_to_the_other_bet_before_it_sends(offer, new_page, first):
    study, page = offer(BETS), new_page()
    participant = Participant(page).consent(study.link).go_until("bet")
    page.locator(".meaning input").nth(first).focus()
    page.keyboard.type("70\n30\n")
    assert participant.screen() == "count"
    wait_until_saved(page)
    (bet,) = exported(study.name)["bets"]
    assert {bet["bet_target"], bet["bet_other"]} == {"70", "30"}


def test_the_betting_cards_read_from_the_right_in_arabic_and_keep_their_sides(offer, new_page):
    study, page = offer('language = "ar"\ndirection = "rtl"', BETS), new_page()
    participant = Participant(page).consent(study.link).go_until("bet")
    cards = page.locator(".meaning").all()
    assert [card.evaluate("(card) => getComputedStyle(card).direction") for card in cards] == ["rtl"] * 2
    assert cards[0].bounding_box()["x"] > cards[1].bounding_box()["x"]
    page.keyboard.press("Tab")
    page.keyboard.type("70\n30\n")
    participant.go_until("count").answer("count")
    wait_until_saved(page)
    (bet,) = exported(study.name)["bets"]
    assert bet["bet_target"] == {"right": "70", "left": "30"}[bet["target_side"]]
    assert bet["excluded"] == "0"


def test_a_wrong_quiz_says_so_in_view_and_warns_of_the_last_try_even_after_a_reload(offer, new_page):
    reading = READING.replace("# Welcome", "A paragraph.\\n\\n" * 40)
    study, page = offer(reading, QUIZ), new_page()
    Participant(page).consent(study.link).go_until("quiz")
    assert not page.get_by_text(LAST_TRY).is_visible()
    page.get_by_label("Yes").check()
    page.click("main .primary")
    assert in_view(page, "not right")
    assert in_view(page, LAST_TRY)
    page.reload()
    assert in_view(page, LAST_TRY)


def test_the_sound_check_warns_of_the_last_try_and_leaving_is_confirmed(offer, new_page):
    study, page = offer(SOUND_CHECK + "tries = 2"), new_page()
    participant = Participant(page).consent(study.test_link()).go_until("sound-check")
    assert page.get_by_text(LAST_TRY).count() == 0
    page.click("main .primary")
    page.wait_for_selector(".words button:enabled")
    page.locator(".words button").filter(has_not_text=participant.last_heard()).first.click()
    page.get_by_text(LAST_TRY).wait_for(timeout=10_000)
    page.get_by_text("I cannot hear anything").click()
    page.get_by_role("button", name="Leave the study").dblclick(delay=30)
    page.get_by_role("button", name="Stay in the study").click()
    participant.go_until()
    assert page.get_attribute("[data-outcome]", "data-outcome") == "completed"


def test_long_scale_labels_and_tables_have_room(offer, new_page):
    labels = ["Uncharacteristically"] * 7
    table = READING.replace("# Welcome", "| a | b |\\n|---|---|\\n| 1 | 2 |")
    scales = (f'{name} = {{ prompt = "?", type = "scale", options = {each} }}' for name, each in
              {"long": labels, "few": labels[:4], "short": ["Low", "", "High"]}.items())  # fmt: skip
    participant = Participant(page := new_page()).consent(offer(table, questions(*scales)).link)
    participant.go_until("instructions")
    assert page.locator("td").first.evaluate("(cell) => parseFloat(getComputedStyle(cell).paddingLeft)") > 8
    participant.go_until("questionnaire")
    for width in (1366, 600, 340):
        page.set_viewport_size({"width": width, "height": 650})
        page.evaluate("new Promise(requestAnimationFrame)")
        overflowing = "(parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).length"
        assert page.locator(".options, .options label").evaluate_all(overflowing) == 0
        short = page.locator(".options").last.locator("label").all()
        assert len({label.bounding_box()["y"] for label in short}) == 1


class Hand:
    """Real touches. Each argument is where one finger now is."""

    def __init__(self, page):
        self.page, self.browser = page, page.context.new_cdp_session(page)

    def middle(self, selector, place, right=0):
        box = self.page.locator(selector).nth(place).bounding_box()
        return box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2

    def send(self, kind, **fingers):
        points = [{"id": ord(name[0]), "x": x, "y": y} for name, (x, y) in fingers.items()]
        self.browser.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def slide(hand, at):
    hand.send("Start", index=at(0))
    for moved in (10, 25, 40):
        hand.send("Move", index=at(moved))
    hand.send("End")


def two_fingers(hand, at):
    hand.send("Start", index=at(-20), middle=at(20))
    hand.send("End")


def beside_a_resting_thumb(hand, at):
    hand.send("Start", thumb=(4, 900))
    hand.send("Start", thumb=(4, 900), index=at(0))
    hand.send("End", index=at(0))
    hand.page.wait_for_function("() => !document.querySelector('[data-answered] button:enabled:not(.pause)')")
    hand.send("End")


def spread(hand, at):
    hand.send("Start", index=at(-10), middle=at(10))
    for apart in range(20, 70, 10):
        hand.send("Move", index=at(-apart), middle=at(apart))
    hand.send("End")


@pytest.mark.parametrize("screen", ["pointing", "test"])
def test_a_clumsy_touch_chooses_and_never_zooms(offer, new_page, screen):
    study, page = offer(*POINTING) if screen == "pointing" else offer(learning()), new_page(**TABLET)
    participant, hand = Participant(page), Hand(page)
    participant.consent(study.test_link(), **(CHILD if screen == "pointing" else {}))
    choices = "button:is(.drawing, .tile)"
    for gesture in (slide, two_fingers, beside_a_resting_thumb, spread):
        participant.go_until(screen, timeout=15_000)
        page.evaluate("document.querySelector('[data-screen]').dataset.answered = ''")
        x, y = hand.middle(choices, 1)
        gesture(hand, lambda right, x=x, y=y: (x + right, y))
    participant.go_until(screen, timeout=15_000)
    both = {"left": hand.middle(choices, 0), "right": hand.middle(choices, 1)}
    hand.send("Start", **both)
    hand.send("End")
    wait_until_saved(page)
    assert page.evaluate("visualViewport.scale") == 1
    tables = exported(study.name)
    if screen == "pointing":
        chose_second = [
            (row["chose_target"] == "1") == (row["test_side"] == "right") for row in tables["choices"]
        ]
    else:
        chose_second = [row["response"] == row["choices"].split()[1] for row in tables["responses"]]
    assert chose_second == [True] * 4


def test_a_test_word_heard_again_or_hidden_is_marked(offer, new_page):
    study, page = offer(learning(), COMMENTS), new_page()
    participant = Participant(page).consent(study.test_link()).go_until("test")
    page.reload()
    participant.go_until("test").answer("test")
    participant.go_until("test")
    wait_until_saved(page)
    # The first device stays open, and is never told.
    other = Participant(new_page())
    other.page.goto(page.url)
    other.go_until("test").answer("test")
    other.go_until("test").page.wait_for_timeout(300)
    for hidden in (True, False):
        other.page.evaluate(SET_HIDDEN, hidden)
    other.go_until()
    rows = exported(study.name)["responses"]
    assert [row["hidden"] for row in rows] == list("001000")
    assert [row["replays"] for row in rows] == list("110000") or other.pauses


def test_a_childs_trial_that_was_reloaded_or_hidden_is_marked(offer, new_page):
    study, page = offer(*POINTING), new_page()
    child = Participant(page).consent(study.test_link(), **CHILD).go_until("pointing")
    page.reload()
    child.go_until("pointing").answer("pointing")
    child.go_until("pointing")
    for hidden in (True, False):
        page.evaluate(SET_HIDDEN, hidden)
    assert child.screen() == "paused"
    child.go_until()
    rows = exported(study.name)["choices"]
    assert [row["hidden"] for row in rows] == list("01000000")
    assert [row["replays"] for row in rows] == list("11000000") or child.pauses > 1
    assert min(int(row["replays"]) for row in rows[:2]) >= 1
