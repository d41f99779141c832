"""The participant's path in Firefox."""

import pytest

from tests.browser.test_taking_part import FITS, assert_holds_the_bets, assert_holds_the_clicks
from tests.conftest import lacking
from tests.support.firefox import FIREFOX, PULSEAUDIO, launch_firefox
from tests.support.firefox_page import FirefoxPage
from tests.support.participant import Participant
from tests.support.studies import exported

NOTE_ERRORS = """
sessionStorage.errors ??= "";
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
  addEventListener(type, (event) => (sessionStorage.errors += event.message ?? event.reason ?? type));
}"""


@pytest.fixture
def page(tmp_path_factory):
    if not (FIREFOX and PULSEAUDIO):
        lacking("Firefox and PulseAudio are not both on PATH (Debian's firefox-esr and pulseaudio)")
    folder = tmp_path_factory.mktemp("firefox")
    with launch_firefox(folder) as driver:
        driver.set_window_rect(width=1366, height=740)
        yield FirefoxPage(driver, folder)


def test_the_demo_from_consent_to_exit(page, serve):
    server = serve("--workers", 1)
    page.add_init_script(NOTE_ERRORS)
    participant = Participant(page).consent(server.test_link("demo", speed=15)).go_until("test")
    assert page.evaluate(FITS)
    participant.go_until()

    tables = exported("demo", identities=True)
    assert [row["status"] for row in tables["participants"]] == ["finished"]
    completed = [int(row["trial"]) for row in tables["training"] if row["interrupted"] == "0"]
    assert completed == list(range(1, int(tables["training"][-1]["trial"]) + 1))
    assert any(float(row["latency_ms"]) > 0 for row in tables["training"])
    assert len(tables["responses"]) == 6
    assert_holds_the_clicks(tables["responses"], participant)
    assert_holds_the_bets(tables["bets"], participant)
    assert page.inner_text("#code") == tables["identities"][0]["code"]
    assert (page.evaluate("sessionStorage.errors"), server.errors) == ("", "")
