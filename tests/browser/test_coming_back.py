"""One person has one run, whether they press Back, reopen the link or share the device."""

import pytest

from daxlab.store.database import open_database
from daxlab.store.studies import set_status
from tests.browser.test_recruiters import page_without_cookies  # noqa: F401 (a fixture)
from tests.support.participant import Participant, end_a_double_click
from tests.support.studies import COMMENTS, QUIZ, READING, exported


def runs(study):
    return exported(study.name)["participants"]


def reopen_as_the_same_person(page, study):
    page.goto(study.link)
    page.wait_for_selector("#same-person", timeout=5000)
    assert page.locator("[value=agree]").is_hidden()
    page.click("#same-person")


def test_back_reopening_and_the_next_person_on_a_plain_link(offer, new_page):
    study, page = offer(READING, COMMENTS), new_page()
    (early_tab := page.context.new_page()).goto(study.link)
    participant = Participant(page).consent(study.link).go_until("questionnaire")
    address = page.url
    early_tab.wait_for_selector("#same-person", timeout=5000)
    page.go_back()
    page.click("#same-person")
    participant.go_until()
    code = page.inner_text("#code")

    reopen_as_the_same_person(page, study)
    assert (page.inner_text("#code"), page.url, len(runs(study))) == (code, address, 1)

    page.goto(study.link)
    page.click("#next-person")
    participant.consent().go_until("questionnaire")
    second = page.url
    set_status(database := open_database(), study.name, "closed")
    database.close()
    reopen_as_the_same_person(page, study)
    participant.go_until()
    assert page.url == second != address
    assert [run["status"] for run in runs(study)] == ["finished"] * 2


def test_failing_the_quiz_and_withdrawing_are_final_and_a_double_click_is_harmless(offer, new_page):
    study, page = offer(QUIZ), new_page()
    Participant(page).consent(study.link)
    for _ in range(2):
        page.get_by_label("Yes").check()
        page.click("main .primary")
        page.wait_for_selector(".problem:not(:empty), [data-outcome]")
    page.wait_for_selector("[data-outcome]")
    reopen_as_the_same_person(page, study)
    page.wait_for_selector("[data-outcome=failed-checks]")

    page.get_by_text("Withdraw from the study").click()
    page.wait_for_selector(".danger")
    # The first click's request arrives, but the browser has dropped it for the second's.
    page.request.post(page.url)
    page.click(".danger")
    page.wait_for_selector("[data-outcome=withdrawn]")
    reopen_as_the_same_person(page, study)
    page.wait_for_selector("[data-outcome=withdrawn]")
    assert runs(study) == []


def test_a_double_click_by_the_next_person_does_not_consent_for_them(offer, new_page):
    study, page = offer(COMMENTS), new_page()
    Participant(page).consent(study.link).go_until("questionnaire")
    page.goto(study.link)
    page.click("#next-person")
    end_a_double_click(page, "[value=agree]")
    page.wait_for_timeout(500)
    assert len(runs(study)) == 1


def test_back_is_covered_where_storage_is_blocked(offer, page_without_cookies):  # noqa: F811
    study, page = offer(COMMENTS), page_without_cookies
    participant = Participant(page).consent(study.link).go_until("questionnaire")
    page.go_back()
    page.click("#same-person", timeout=5000)
    participant.go_until()
    assert len(runs(study)) == 1


@pytest.mark.parametrize("finished", [False, True])
def test_an_id_leads_its_own_browser_to_the_secret_and_another_only_to_a_request(offer, new_page, finished):
    study, own, other = offer(COMMENTS), new_page(), new_page()
    link = f"{study.link}?id=4321"
    Participant(own).consent(link).go_until("exit" if finished else "questionnaire")
    secret = own.url
    own.goto(link)
    own.wait_for_url(secret)
    assert "resumed-by-id" not in runs(study)[0]["flags"]

    other.goto(link)
    other.wait_for_selector("[data-screen], [data-outcome]")
    assert other.locator("#code").count() == 0
    other.get_by_text("Withdraw from the study").click()
    other.click(".danger")
    other.wait_for_selector("[data-outcome=withdrawal-requested]", timeout=5000)
    assert not other.url.startswith(secret)
    assert ("resumed-by-id" in runs(study)[0]["flags"]) != finished
