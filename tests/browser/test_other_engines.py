"""The participant's path in Firefox and WebKit."""

import pytest

from tests.browser.test_taking_part import (
    FITS,
    assert_holds_the_bets,
    assert_holds_the_clicks,
    assert_holds_the_touches,
)
from tests.conftest import lacking
from tests.support.firefox import FIREFOX, launch_firefox
from tests.support.participant import Participant
from tests.support.programs import PULSEAUDIO
from tests.support.studies import exported
from tests.support.webkit import WEBKIT_DRIVER, XVFB, launch_webkit

NOTE_ERRORS = """
sessionStorage.errors ??= "";
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
  addEventListener(type, (event) => (sessionStorage.errors += event.message ?? event.reason ?? type));
}"""


@pytest.fixture
def firefox(tmp_path_factory):
    if not (FIREFOX and PULSEAUDIO):
        lacking("Firefox and PulseAudio are not both on PATH (Debian's firefox-esr and pulseaudio)")
    with launch_firefox(tmp_path_factory.mktemp("firefox")) as page:
        yield page


@pytest.fixture
def webkit(tmp_path_factory):
    if not (WEBKIT_DRIVER and XVFB and PULSEAUDIO):
        lacking("WebKitGTK, Xvfb or PulseAudio is missing (Debian's webkit2gtk-driver, xvfb and pulseaudio)")
    with launch_webkit(tmp_path_factory.mktemp("webkit")) as page:
        yield page


# Firefox has frozen as its sound started, on a busy machine. No other failure is tried again.
@pytest.mark.flaky(reruns=1, only_rerun=["FrozenError"])
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
@pytest.mark.thorough
def test_the_demo_from_consent_to_exit(request, engine, serve):
    page, server = request.getfixturevalue(engine), serve("--workers", 1)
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


@pytest.mark.thorough
def test_the_childrens_task_in_webkit(webkit, serve):
    server = serve("frank2014-exp3", "--workers", 1)
    webkit.add_init_script(NOTE_ERRORS)
    link = server.test_link("frank2014-exp3", speed=15)
    child = Participant(webkit).consent(link, age_years=4, language_exposure=90).go_until()

    tables = exported("frank2014-exp3")
    assert [row["status"] for row in tables["participants"]] == ["finished"]
    assert_holds_the_touches(tables["choices"], child)
    assert (webkit.evaluate("sessionStorage.errors"), server.errors) == ("", "")
