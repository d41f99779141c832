"""What holds however busy the machine is. The rest is measured by benchmarks/timing.py."""

import numpy as np
import pytest

from tests.browser.test_responses import BLOCK
from tests.support.participant import Participant, wait_until_saved
from tests.support.server import Server
from tests.support.starting import requests_to_start
from tests.support.studies import READING, exported, learning
from tests.support.tap import Rendered, attach_tap, clear_tap

SPEED = 10
TRIAL_MS, WORD_ONSETS_MS = 8000 / SPEED, np.array([2000, 5000]) / SPEED
MOST_BYTES = 1_500_000
FIRST_TRIALS = {
    "demo": "training",
    "kachergis2017-exp1": "training",
    "kachergis2017-exp2": "training",
    "kachergis2017-exp3": "training",
    "frank2014-exp1": "bet",
    "frank2014-exp2": "hello",
    "frank2014-exp3": "hello",
    "frank2014-exp4": "hello",
}
ONE_OF_EACH_KIND = ("demo", "kachergis2017-exp3", "frank2014-exp1", "frank2014-exp2")
STUDIES = [
    pytest.param(name, marks=() if name in ONE_OF_EACH_KIND else pytest.mark.slow) for name in FIRST_TRIALS
]
# The frame's drawing is held up after the player's script has put the pictures in.
SLOW_DRAWING = """
new MutationObserver((changes) => {
  if (!changes.some((change) => change.addedNodes[0]?.className === "objects")) return;
  for (const end = performance.now() + 80; performance.now() < end; );
}).observe(document, { childList: true, subtree: true });"""


def train(study, page, slowdown=1):
    """What was rendered, the exported rows, and how often the player paused."""
    attach_tap(page)
    participant = Participant(page).consent(study.test_link(SPEED)).go_until("training-intro")
    clear_tap(page)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    participant.go_until("test-intro")
    wait_until_saved(page)
    return Rendered(page), exported(study.name)["training"], participant.pauses


@pytest.mark.parametrize("slowdown", [1, 6])
def test_words_are_rendered_within_a_millisecond_of_plan_with_no_drift(offer, new_page, slowdown):
    rendered, rows, pauses = train(offer(learning()), new_page(), slowdown)
    starts = np.array([row["planned_onset_ms"] for row in rows if row["interrupted"] == "0"], float)
    planned = (starts[:, None] + WORD_ONSETS_MS).ravel()
    assert len(planned) == 12
    assert np.abs(planned[:, None] - rendered.words).min(axis=1).max() <= 1
    assert pauses or len(rendered.words) == 12
    # Only a pause, which a very busy machine may cause, starts the plan afresh.
    assert (np.abs(np.diff(starts) - TRIAL_MS) > 0.11).sum() <= pauses


def test_the_export_tells_when_slowly_drawn_pictures_really_appeared(offer, new_page):
    page = new_page()
    page.add_init_script(SLOW_DRAWING)
    rendered, rows, _ = train(offer(learning()), page)
    shown = np.array([row["observed_onset_ms"] for row in rows], float)
    errors = np.abs(rendered.on_audio_clock(rendered.pictures)[:, None] - shown).min(axis=1)
    # Both sides time the same frame, so load does not part them. A guess would be over 60 ms early.
    assert np.median(errors) < 30


def test_responses_are_timed_from_each_words_rendered_onset(offer, new_page, stage):
    study, page = (
        offer(BLOCK, stage("words,objects\na b c,a b c", "respond = 'choose'", "mark_ms = 600"), READING),
        new_page(),
    )
    attach_tap(page)
    participant = Participant(page).consent(study.test_link(2)).go_until("training-intro")
    clear_tap(page)
    for _ in range(3):
        participant.go_until("test").page.wait_for_timeout(300)
        participant.answer("test")
    rendered = Rendered(participant.go_until("instructions").page)
    wait_until_saved(page)
    if participant.pauses:
        pytest.skip("The machine was too busy to play the trial whole.")
    rows, words = exported(study.name)["trials"], rendered.on_page_clock(rendered.words)
    rts, onsets = (np.array([row[column] for row in rows], float) for column in ("rt_ms", "word_onset_ms"))
    # Both sides time the same samples, frames and clicks, so load hardly parts them.
    assert np.abs(rts - (rendered.clicks - words)).max() < 50
    assert np.abs(onsets - (words - rendered.pictures[0])).max() < 50


@pytest.fixture(scope="module")
def bundled_server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DAXLAB_HOME", str(tmp_path_factory.mktemp("bundled")))
        patch.delenv("DATABASE_URL", raising=False)
        server = Server(*FIRST_TRIALS, "--workers", 1)
    yield server
    server.stop()


@pytest.mark.parametrize("study", STUDIES)
def test_little_is_downloaded_before_the_first_trial_and_no_stimulus_twice(browser, bundled_server, study):
    # Not `new_page`, whose routing switches the browser's cache off.
    with browser.new_context() as context:
        page, sizes, responses = context.new_page(), [], {}
        network = context.new_cdp_session(page)
        network.on(
            "Network.responseReceived",
            lambda event: responses.update({event["requestId"]: event["response"]}),
        )
        network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        network.send("Network.enable")

        def stimuli():
            return {each["url"]: each for each in responses.values() if "/media/" in each["url"]}

        child = {"age_years": 4, "language_exposure": 90} if FIRST_TRIALS[study] == "hello" else {}
        participant = Participant(page).consent(bundled_server.test_link(study, speed=3), **child)
        participant.go_until(FIRST_TRIALS[study])
        fetched = stimuli()
        print(f"{study}: {sum(sizes) / 1000:.0f} kB")  # noqa: T201
        assert (
            sum(int(each["headers"]["Content-Length"]) for each in fetched.values()) < sum(sizes) < MOST_BYTES
        )
        assert all("immutable" in each["headers"]["Cache-Control"] for each in fetched.values())

        responses.clear()
        page.reload()
        participant.go_until(FIRST_TRIALS[study])
        assert {each["fromDiskCache"] for url, each in stimuli().items() if url in fetched} == {True}


def test_experiment_3_starts_in_few_requests(new_page, bundled_server):
    paths = requests_to_start(new_page(), bundled_server.test_link("kachergis2017-exp3", speed=40))
    assert len(paths) <= 25, paths
