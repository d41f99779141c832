"""The editor in Chromium, from an empty console to a paid second session."""

import re

import pytest
from playwright.sync_api import expect

from daxlab import materials
from tests.browser.test_recruiters import PROLIFIC, leave
from tests.console.researcher import PASSWORD
from tests.support.accessibility import assert_accessible
from tests.support.participant import Participant
from tests.support.studies import exported

TABLE = "Words\tObjects\tKind\r\na b\ta b\tfirst\r\na c\ta c\tfirst\r\nb c\tb c\tlast\r\n"
SLOW = {"timeout": 60_000}


@pytest.fixture
def page(serve, new_page):
    """Signed in to a new server."""
    server, page = serve("--workers", 1), new_page()
    page.goto(re.search(r"one-time link: (\S+)", server.output)[1])
    for field, text in {"name": "ada", "password": PASSWORD, "again": PASSWORD}.items():
        page.fill(f"[name={field}]", text)
    page.keyboard.press("Enter")
    yield page
    assert server.errors == ""


def click(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()


def setting(page, *keys):
    written = ",".join(f'"{key}"' if isinstance(key, str) else str(key) for key in keys)
    return page.locator(f"[data-keys='[{written}]']")


def add_setting(page, holder, label):
    """By the keyboard alone."""
    page.wait_for_selector("#part:not([inert])")
    holder.locator("> .stack > .chooser > summary").press("Enter")
    holder.locator("> .stack > .chooser").get_by_role("button", name=label, exact=True).press("Enter")


def look(page):
    assert_accessible(page)
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.set_viewport_size({"width": 1366, "height": 650})


def test_a_two_session_study_with_no_shell(page, new_page):
    click(page, "New study")
    look(page)
    page.get_by_role("link", name="retention", exact=True).click()
    page.fill("[name=name]", "two days")
    look(page)
    page.keyboard.press("Enter")
    setting(page, "consent").locator("textarea").fill("You may take part.", **SLOW)
    setting(page, "sessions", "2", "after_hours").locator("input").fill("soon")
    expect(setting(page, "sessions", "2", "after_hours")).to_contain_text("Give a number", **SLOW)
    look(page)
    page.keyboard.press("Control+a")
    page.keyboard.type("0")
    page.on("dialog", lambda dialog: dialog.accept())
    click(page, "Remove Analysis", "button")
    for left in (1, 0):
        click(page, "1. Sound check")
        click(page, "Remove 1. Sound check", "button")
        expect(page.locator("#outline").get_by_text("Sound check")).to_have_count(left)

    click(page, "Word learning")
    pictures = sorted((materials.BUNDLED / "familiar").glob("*.svg"))[:3]
    setting(page, "block", 0, "objects").locator("[type=file]").first.set_input_files(pictures)
    expect(setting(page, "block", 0, "objects").locator("img")).to_have_count(3)
    click(page, "Remove Items", "button")
    learn = setting(page, "block", 0, "stage", 0)
    for label in ("Pairs", "Frequency", "Pairs per trial"):
        learn.get_by_role("button", name=f"Remove {label}", exact=True).click()
    click(page, "Remove Tested", "button")
    add_setting(page, learn, "Trials")
    setting(page, "block", 0, "stage", 0, "trials").get_by_text("Start a table").click()
    learn.get_by_label("Header of column 1").evaluate(
        """(cell, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        TABLE,
    )
    expect(learn.get_by_label("Kind, row 4")).to_have_value("last")
    add_setting(page, learn, "Timing")
    for label in ("Lead ms", "Gap ms"):
        add_setting(page, setting(page, "block", 0, "stage", 0, "timing"), label)
        page.get_by_label(label, exact=True).fill("0")
    expect(page.locator("#checking")).to_contain_text("No mistakes", **SLOW)
    look(page)
    click(page, "Text view")
    expect(page.locator(".source")).to_have_value(re.compile("^# How much of a new vocabulary"))
    click(page, "Word learning")

    with page.expect_popup(**SLOW) as popup:
        click(page, "Preview Stage 3", "button")
    expect(popup.value.locator("[data-screen=test-intro]")).to_be_visible(**SLOW)
    popup.value.close()
    click(page, "Open to participants", "button")
    expect(page.get_by_text("This starts a new design")).to_be_visible(**SLOW)
    expect(page.get_by_text("New or changed pictures")).to_contain_text(pictures[0].stem)
    look(page)
    click(page, "Publish", "button")

    def take_part(link, session):
        ids = {"PROLIFIC_PID": "ann", "STUDY_ID": f"study{session}", "SESSION_ID": f"try{session}"}
        codes = page.locator(".codes code").all_inner_texts()
        visitor.page.goto(re.sub(r"\{\{%(\w+)%\}\}", lambda blank: ids[blank[1]], link))
        if session == 1:
            visitor.consent()
        visitor.go_until()
        assert_accessible(visitor.page)
        assert leave(visitor.page).url == PROLIFIC + codes[0]

    visitor = Participant(new_page())
    take_part(page.get_by_label("Link for Prolific").input_value(**SLOW), 1)
    click(page, "Sessions")
    expect(page.get_by_label("Allow list for Prolific")).to_have_value("ann")
    look(page)
    take_part(page.get_by_label("Link for Prolific").input_value(), 2)

    for session in (1, 2):
        click(page, "Payments")
        page.get_by_role("button", name=f"session {session}").dblclick()
        expect(page.locator("#lines")).to_have_value("ann")
    click(page, "Payments")
    expect(page.get_by_text("Nobody is waiting")).to_be_visible()
    trials = exported("two-days", modes=["live"])["trials"]
    assert [row["stage"] for row in trials] == ["learn"] * 6 + ["immediate"] * 3 + ["retention"] * 3
    assert {row["object_stimuli"].split("|")[0] for row in trials} <= {each.stem for each in pictures}
    click(page, "Colleagues")
    look(page)
    click(page, "Data")
    with page.expect_download(timeout=300_000) as download:
        page.locator("[name=figures]").click(no_wait_after=True)
    assert download.value.suggested_filename == "two-days-report.zip"


def test_a_failed_save_loses_no_edit(page):
    click(page, "demo")
    click(page, "Edit")
    page.route("**/edit/values", lambda route: route.abort())
    page.get_by_label("Title", exact=True).fill("Typed while offline")
    expect(page.locator("#trouble")).to_contain_text("Not saved yet")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("about:blank")
    page.unroute("**/edit/values")
    page.go_back()
    expect(page.get_by_label("Title", exact=True)).to_have_value("Typed while offline")

    page.get_by_label("Title", exact=True).fill("A slip")
    click(page, "Undo", "button")
    expect(page.get_by_label("Title", exact=True)).not_to_have_value("A slip")
    page.get_by_label("Title", exact=True).fill("Kept")
    expect(page.locator("#saving")).to_have_text("Saved.")

    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Title", exact=True).fill("From another tab")
    expect(other.locator("#saving")).to_have_text("Saved.")
    page.get_by_label("Title", exact=True).fill("Mine")
    click(page, "Drop mine and show theirs", "button")
    expect(page.get_by_label("Title", exact=True)).to_have_value("From another tab")
    # Undoing its own earlier change would now take the other tab's with it.
    expect(page.locator("#undo")).to_be_disabled()
