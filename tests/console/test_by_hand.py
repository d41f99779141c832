"""The console in Chromium, with a double click and on a phone."""

import re

import pytest
from playwright.sync_api import expect

from daxlab.store.console.accounts import add_account
from tests.console.researcher import PASSWORD, TINY, prolific_link, take_part


@pytest.fixture
def open_console(app, sqlite, serve, new_page):
    def signed_in(path, **options):
        server, page = serve(), new_page(**options)
        page.goto(f"{server.url}/console/welcome?token={add_account(sqlite, 'ada')}")
        for field in ("password", "again"):
            page.fill(f"[name={field}]", PASSWORD)
        page.click("text=Save and sign in")
        expect(page.locator("h1")).to_have_text("Your studies")
        page.goto(server.url + path)
        return page

    return signed_in


def test_a_double_click_does_not_press_the_next_pages_button(open_console):
    page = open_console(TINY)
    with page.expect_navigation():
        page.click("text=Pause")
    page.locator("#study button[value=open]").hover()
    sent = []
    page.on("request", lambda request: sent.append(request.method))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.click("text=Data")
    page.dblclick("text=Make a token", delay=60)
    expect(page.locator("#token-r")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Revoke")).to_have_count(1)
    expect(page.locator("#study .pill")).to_have_text("Paused")
    assert sent.count("POST") == 1


def test_every_button_is_within_a_phones_width(app, open_console):
    take_part(app, prolific_link(1))
    page = open_console(f"{TINY}/data", viewport={"width": 360, "height": 640}, is_mobile=True)
    page.click("text=Make a token")
    expect(page.locator("#token-r")).to_be_visible()
    for tab in ("Data", "Payments", "Progress", "Results", "Participants", "Try it", "Recruit", "Versions"):
        page.get_by_label("Study", exact=True).get_by_text(tab).click()
        expect(page.locator("h1")).to_have_text(tab)
        outside = page.locator("button, nav a").evaluate_all(
            "all => all.filter(each => each.getBoundingClientRect().right > 360).map(each => each.innerText)"
        )
        assert (tab, outside, page.evaluate("document.documentElement.scrollWidth")) == (tab, [], 360)


def test_a_refusal_can_be_undone_on_a_phone(app, open_console):
    app.test_client().post(prolific_link(1), data={"answer": "no-consent", "visit": "a" * 32})
    page = open_console(f"{TINY}/payments", viewport={"width": 360, "height": 640}, is_mobile=True)
    page.fill("textarea", re.search(r"PROLIFIC_PID=(\w+)", prolific_link(1))[1])
    page.get_by_role("button", name="Look up").click()
    button = page.get_by_role("button", name="answer again")
    button.evaluate("button => scrollBy(0, button.getBoundingClientRect().top - 100)")
    expect(button).to_be_in_viewport(ratio=1)
    button.click()
    expect(page.locator("h1")).to_have_text("Payments")
    assert 'value="agree"' in app.test_client().get(prolific_link(1)).text
