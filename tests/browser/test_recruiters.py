"""Arriving from each recruiter and going back. The browser answers for the recruiters' sites itself."""

import json
import re
from urllib.parse import parse_qs

import pytest

from tests.support.chromium import CHROMIUM, keep_to_loopback
from tests.support.participant import Participant
from tests.support.studies import COMMENTS, QUIZ, exported, learning

RECRUITERS = """
[recruiters]
prolific.codes = { completed = "DONE", no-consent = "NO", failed-checks = "FAIL", incompatible-device = "D" }
connect.completed = "https://connect.example/done"
sona.credit_url = "https://sona.example/credit?id=7&survey_code=XXXX"
link.admit = true
"""
PROLIFIC = "https://app.prolific.com/submissions/complete?cc="


def leave(page, frame=None):
    """The request that the exit makes."""
    left = []
    page.route(
        re.compile("^https://"),
        lambda route: (left.append(route.request), route.fulfill(body="Welcome back")),
    )
    (frame or page).click("#exit")
    (frame or page).get_by_text("Welcome back").wait_for()
    assert "referer" not in left[0].headers
    return left[0]


@pytest.mark.parametrize(
    ("query", "person", "address"),
    [
        ("PROLIFIC_PID=5f3a&STUDY_ID=77&SESSION_ID=s1", "5f3a", f"{PROLIFIC}DONE"),
        ("participantId=P1&assignmentId=A1&projectId=B1", "P1", "https://connect.example/done"),
        ("survey_code=4321", "4321", "https://sona.example/credit?id=7&survey_code=4321"),
    ],
    ids=["prolific", "connect", "sona"],
)
def test_a_redirecting_recruiter(offer, new_page, query, person, address):
    study, page = offer(RECRUITERS, COMMENTS), new_page()
    Participant(page).consent(f"{study.link}?{query}").go_until()
    assert leave(page).url == address
    assert exported(study.name, identities=True)["identities"][0]["recruiter_id"] == person
    assert page.context.cookies() == []


def test_prolifics_other_outcomes(offer, new_page):
    link = f"{offer(RECRUITERS, QUIZ).link}?PROLIFIC_PID=5f3a"
    phone = new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    phone.goto(link)
    phone.get_by_text("Leave the study", exact=True).click()
    assert leave(phone).url == f"{PROLIFIC}D"

    (page := new_page()).goto(link)
    page.get_by_text("I do not agree").click()
    assert leave(page).url == f"{PROLIFIC}NO"

    Participant(page := new_page()).consent(f"{link}b")
    for _ in range(2):
        page.get_by_label("Yes").check()
        page.click("main .primary")
        page.wait_for_selector(".problem:not(:empty), #exit")
    assert leave(page).url == f"{PROLIFIC}FAIL"


def test_a_survey_link_gives_a_personal_code(offer, new_page):
    study, page = offer(COMMENTS), new_page()
    Participant(page).consent(f"{study.link}?recruiter=mturk", id="A1B2").go_until()
    (row,) = exported(study.name, identities=True)["identities"]
    assert (row["recruiter"], row["recruiter_id"], row["code"]) == ("mturk", "A1B2", page.inner_text("#code"))


@pytest.fixture
def page_without_cookies(browser, playwright, tmp_path):
    (profile := tmp_path / "profile" / "Default").mkdir(parents=True)
    blocked = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (profile / "Preferences").write_text(json.dumps(blocked))
    context = playwright.chromium.launch_persistent_context(profile.parent, channel="chromium", **CHROMIUM)
    keep_to_loopback(context)
    # A real study is on the internet, where a framing site needs no such permission.
    context.grant_permissions(["local-network-access"])
    yield context.new_page()
    context.close()


def frame_in(page, site, link):
    hit = f'<iframe src="{link}" width="1100" height="640"></iframe>'
    page.route(site, lambda route: route.fulfill(body=hit, content_type="text/html"))
    page.goto(site)
    return page.frames[1]


def test_mechanical_turk_in_a_cross_site_frame_with_cookies_blocked(offer, page_without_cookies):
    study, page = offer(learning()), page_without_cookies
    participant = Participant(page)
    site = "https://workersandbox.mturk.com/projects/1"
    preview = frame_in(page, site, f"{study.link}?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE&hitId=H1")
    assert preview.inner_text("[role=status]").startswith("This is a preview")
    assert preview.locator("[value=agree]").count() == 0

    accepted = "workerId=A1&assignmentId=X1&hitId=H1&turkSubmitTo=https%3A%2F%2Fworkersandbox.mturk.com"
    participant.frame = frame_in(page, site, f"{study.test_link()}&{accepted}")
    assert (
        participant.frame.evaluate("() => { try { localStorage } catch (e) { return e.name } }")
        == "SecurityError"
    )
    participant.consent().go_until("test-intro")
    participant.frame = frame_in(page, site, f"{study.test_link()}&{accepted}")
    participant.go_until()

    submitted = leave(page, participant.frame)
    tables = exported(study.name, identities=True)
    assert (submitted.method, submitted.url) == (
        "POST",
        "https://workersandbox.mturk.com/mturk/externalSubmit",
    )
    assert parse_qs(submitted.post_data) == {
        "assignmentId": ["X1"],
        "code": [tables["identities"][0]["code"]],
    }
    assert len(tables["responses"]) == 6

    assert frame_in(page, "https://elsewhere.example/", study.link).locator("form").count() == 0


def test_withdrawing(offer, new_page):
    study, page = offer(COMMENTS, QUIZ), new_page()
    Participant(page).consent(study.link).go_until("quiz")
    page.get_by_text("Withdraw from the study").click()
    page.get_by_text("Withdraw and delete my answers").click()
    page.get_by_text("You have withdrawn").wait_for()
    assert not any(exported(study.name).values())
