"""The console in Chromium, behind gunicorn, under a sub-path."""

import csv
import re
import socket

import pytest
from playwright.sync_api import expect

from daxlab.web import create_app
from tests.console.researcher import PASSWORD, STUDY, prolific_link, take_part, zipped
from tests.support.accessibility import assert_accessible
from tests.support.studies import HEADER

TABS = ("Progress", "Results", "Participants", "Try it", "Recruit", "Payments", "Data", "Versions")


@pytest.fixture
def page(serve, new_page, monkeypatch):
    """At the one-time link that the first start printed."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with monkeypatch.context() as patch:
        patch.setenv("DAXLAB_URL", f"http://127.0.0.1:{port}/lab")
        server = serve("frank2014-exp1", port=port)
    opened, outside = new_page(), []
    opened.on("response", lambda response: outside.extend([response.url] * ("/lab/" not in response.url)))
    opened.goto(re.search(r"one-time link: (\S+)", server.output)[1])
    yield opened
    assert (outside, server.errors) == ([], "")


def press(page, name):
    """Tabs to the link or button, and presses Enter."""
    page.wait_for_load_state()
    for _ in range(120):
        page.keyboard.press("Tab")
        if (
            page.evaluate("document.activeElement.matches('a, button') && document.activeElement.innerText")
            == name
        ):
            with page.expect_navigation():
                page.keyboard.press("Enter")
            return
    pytest.fail(f"The keyboard does not reach {name}")


def check_tabs(page, tabs):
    for tab in tabs:
        page.get_by_label("Study", exact=True).get_by_text(tab).click()
        expect(page.locator("h1")).to_have_text(tab)
        assert_accessible(page)


def continue_from_job(page):
    page.wait_for_selector("#job a", timeout=240_000)
    press(page, "Continue")


@pytest.mark.thorough
def test_a_whole_study_from_the_console_alone(page, sqlite):
    assert_accessible(page)
    for field in ("password", "again"):
        page.fill(f"[name={field}]", PASSWORD)
    page.fill("[name=name]", "ada")
    press(page, "Save and sign in")
    assert_accessible(page)
    content = zipped({"tiny/study.toml": HEADER + "target_sample = 9\n" + "\n".join(STUDY)})
    page.set_input_files(
        "[name=file]", {"name": "tiny.zip", "mimeType": "application/zip", "buffer": content}
    )
    press(page, "Upload")
    assert_accessible(page)
    continue_from_job(page)
    press(page, "tiny")
    check_tabs(page, TABS)

    press(page, "Try it")
    with page.expect_popup() as popup:
        page.click("text=Start a test run")
    expect(popup.value.locator("[value=agree]")).to_be_visible()
    popup.value.close()
    page.fill("[name=participants]", "24")
    press(page, "Simulate")
    continue_from_job(page)
    expect(page.locator("#results")).to_contain_text("From 24 simulated runs,")
    check_tabs(page, ("Results", "Progress", "Participants", "Try it", "Data"))
    with page.expect_download() as download:
        page.click("text=bets.csv")
    assert len(list(csv.DictReader(download.value.path().read_text("utf-8").splitlines()))) == 96
    report = []
    page.route("**/data/report?*", lambda route: report.append(route) or route.fulfill(status=204))
    page.click("text=Open the report")
    expect(page.locator("#reporting")).to_be_visible()
    assert_accessible(page)
    assert report[0].request.url.endswith("runs=simulated")
    press(page, "Make a token")
    assert_accessible(page)

    press(page, "Open to participants")
    press(page, "Live 0")
    finished = page.locator("[data-count=finished]")
    finished.locator("..").focus()
    run = take_part(app := create_app(sqlite), prolific_link(1))
    take_part(app, prolific_link(2), steps=3)
    expect(finished).to_have_text("1", timeout=30_000)
    expect(finished.locator("..")).to_be_focused()
    assert_accessible(page)

    press(page, "Payments")
    assert_accessible(page)
    page.click("text=Make approve list")
    expect(page.locator("#lines")).to_have_value("person001")
    assert_accessible(page)
    press(page, "Payments")
    page.fill("[name=codes]", run.code)
    press(page, "Look up")
    assert_accessible(page)
    press(page, run.participant)
    page.fill("[name=reason]", "Took notes")
    press(page, "Exclude")
    assert_accessible(page)

    press(page, "ada")
    assert_accessible(page)
    press(page, "Sign out")
    assert_accessible(page)
    page.fill("[name=name]", "ada")
    page.fill("[name=password]", PASSWORD)
    press(page, "Sign in")
    expect(page.locator("h1")).to_have_text("Your studies")
