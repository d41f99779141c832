"""Clicks, tabs and answers from the server that come at the worst time."""

from tests.browser.test_faults import SET_HIDDEN
from tests.support.participant import Participant, end_a_double_click, wait_until_saved
from tests.support.studies import BETS, COMMENTS, QUIZ, READING, exported, learning

NO_STORAGE = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') };"


def test_a_double_click_turns_one_page(offer, new_page):
    page = new_page()
    study = offer(READING, READING.replace("Welcome", "Second"), COMMENTS)
    Participant(page).consent(study.link).go_until("instructions")
    page.dblclick("main .primary", delay=30)
    assert page.inner_text("main h1") == "Second"


def test_a_gateways_not_found_deletes_no_answer(offer, new_page):
    study, page = offer(COMMENTS), new_page()
    page.route("**/events", lambda route: route.fulfill(status=404, json={"error": "No route"}), times=1)
    participant = Participant(page).consent(study.link).go_until("questionnaire")
    page.fill("textarea", "Typed once")
    page.click("main .primary")
    page.wait_for_selector("[data-screen=failure]")
    with page.expect_navigation():
        page.click("main .primary")
    participant.go_until()
    assert exported(study.name)["answers"][0]["answer"] == "Typed once"


def test_trying_again_after_a_failure_waits_for_answers_that_only_the_page_holds(offer, new_page):
    study, page = offer(READING, COMMENTS), new_page()
    page.add_init_script(NO_STORAGE)

    def break_the_questionnaire(route):
        script = route.fetch().text().replace('"player/blocks/questionnaire.js": async', '"unused": async')
        broken = '"player/blocks/questionnaire.js": async () => ({ play() { throw new Error(); } }), "unused"'
        route.fulfill(body=script.replace('"unused"', broken), content_type="text/javascript")

    page.route("**/main.js", break_the_questionnaire, times=1)
    participant = Participant(page).consent(study.link).go_until("instructions")
    page.context.set_offline(True)
    participant.go_until("failure")
    page.click("main .primary")
    page.get_by_text("Saving your answers").wait_for(timeout=5000)
    with page.expect_navigation():
        page.context.set_offline(False)
    assert participant.screen() == "questionnaire"


def test_a_script_that_does_not_arrive_leaves_a_way_to_try_again(offer, new_page):
    page = new_page()
    page.route("**/main.js", lambda route: route.abort(), times=1)
    participant = Participant(page).consent(offer(COMMENTS).link)
    page.wait_for_url("**/r/*")
    page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
    page.get_by_role("link", name="Try again").click(timeout=5000)
    assert participant.screen() == "questionnaire"


def test_a_tab_left_behind_stops_when_another_in_the_browser_takes_an_answer(offer, new_page):
    first = new_page()
    old = Participant(first).consent(offer(BETS).link).go_until("bet")
    new = Participant(first.context.new_page())
    new.page.goto(first.url)
    new.go_until("bet")
    assert old.screen() == "bet"
    new.answer("bet")
    first.wait_for_selector("[data-screen=displaced]", timeout=5000)


def test_a_star_that_a_displaced_tab_took_away_is_not_missed(offer, new_page):
    study, page, held = offer(learning("attention_checks = 1")), new_page(), []
    page.add_init_script("const wait = setTimeout; setTimeout = (f, ms) => wait(f, ms === 4000 ? 1500 : ms);")
    page.route("**/events", lambda route: held.append(route), times=1)
    Participant(page).consent(study.test_link()).go_until("attention")
    held[0].fulfill(json=held[0].fetch().json() | {"latest_load": 2})
    page.wait_for_selector("[data-screen=displaced]")
    page.wait_for_timeout(1800)
    assert exported(study.name)["checks"] == []


def test_a_trial_is_not_replayed_for_an_interruption_in_the_blank_after_it(offer, new_page):
    study, page = offer(learning("timing.blank_ms = 60_000")), new_page()
    participant = Participant(page).consent(study.test_link(20)).go_until("training")
    page.wait_for_selector(".tile")
    page.wait_for_selector(".tile", state="detached")
    page.evaluate(SET_HIDDEN, True)
    assert participant.screen() == "paused"
    wait_until_saved(page)
    shown = [row for row in exported(study.name)["training"] if row["objects"]]
    # On a busy machine the first trial can come and go unnoticed.
    assert {row["interrupted"] for row in shown} == {"0"}


def test_pause_works_while_a_child_looks_at_the_named_toy(offer, new_page):
    study, page = (
        offer("children.ages = [4]", '[[block]]\nkind = "pointing"\nconditions = ["exp3"]'),
        new_page(),
    )
    # The only wait of this length is the one between the naming and the question.
    page.add_init_script(
        """const wait = setTimeout;
        setTimeout = (f, ms) => {
          if (ms === 100) document.querySelector("[data-screen=naming] .pause")?.click();
          return wait(f, ms);
        };"""
    )
    participant = Participant(page).consent(study.test_link(8), age_years=4, language_exposure=100)
    participant.go_until("naming")
    assert participant.screen() == "paused"


def test_a_run_does_not_go_on_with_an_unsuitable_device(offer, new_page):
    study, page = offer(READING, COMMENTS), new_page()
    participant = Participant(page).consent(study.link).go_until("instructions")
    phone = new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    phone.goto(page.url)
    phone.wait_for_selector("[data-screen=unsuitable]")
    participant.go_until()
    (run,) = exported(study.name)["participants"]
    assert (run["status"], run["page_loads"]) == ("finished", "1")


def test_a_double_click_on_a_wrong_quiz_answers_nothing_of_the_next_try(offer, new_page):
    page = new_page()
    Participant(page).consent(offer(QUIZ).link).go_until("quiz")
    page.get_by_label("Yes").check()
    page.click("main .primary")
    page.get_by_text("not right").wait_for()
    end_a_double_click(page, "input[type=radio]")
    assert page.locator(":checked").count() == 0


def test_a_double_click_presses_nothing_on_the_next_page(offer, new_page):
    study, page = offer(READING, COMMENTS), new_page()
    Participant(page).consent(study.link).go_until("instructions")
    end_a_double_click(page, "main .primary")
    assert page.inner_text("main h1") == "Welcome"
    page.get_by_text("Withdraw from the study").click()
    page.wait_for_url("**/withdraw")
    end_a_double_click(page, ".danger")
    page.get_by_text("Go back").click(timeout=5000)
    assert len(exported(study.name)["participants"]) == 1
