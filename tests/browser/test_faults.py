"""What goes wrong in online studies, in a real browser."""

import pytest

from tests.support.participant import Participant, wait_until_saved
from tests.support.studies import BETS, COMMENTS, READING, exported, learning

SOUND_CHECK = '[[block]]\nkind = "sound-check"\n'
CONTEXTS = """
window.AudioContext = class extends AudioContext {
  constructor(...options) { super(...options); window.context = this; }
};"""
# Headless Chromium has no tabs to put in front, so this does to the page what hiding one does.
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
FREEZES_WITH_SOUND = """
const begin = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...when) {
  begin.apply(this, when);
  this.context.suspend();
};"""
# Playwright's own scripts keep their frames.
NO_FRAMES = """
const ask = requestAnimationFrame;
requestAnimationFrame = (then) => new Error().stack.includes("/static/") || ask(then);"""
OUTPUT_LEVEL = """async () => {
  let loudest = 0;
  const samples = new Float32Array(tap.fftSize);
  for (let look = 0; look < 100; look++) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    tap.getFloatTimeDomainData(samples);
    if (look > 10) loudest = Math.max(loudest, ...samples.map(Math.abs));
  }
  return loudest;
}"""
TAP = """
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (destination) {
  connect.call(this, (window.tap ??= this.context.createAnalyser()));
  return connect.call(this, destination);
};"""


def leave(page):
    page.get_by_role("button", name="Leave the study").click()
    page.locator("[data-screen=leave]").get_by_role("button", name="Leave the study").click()


def completed_trials(rows):
    return [int(row["trial"]) for row in rows if row["interrupted"] == "0"]


def assert_whole(study, participant, blocks=1):
    tables = exported(study.name)
    assert [row["status"] for row in tables["participants"]] == ["finished"]
    assert completed_trials(tables["training"]) == [1, 2, 3, 4, 5, 6] * blocks
    assert [(row["word_name"], row["response_name"]) for row in tables["responses"]] == [
        (word, chosen) for word, _, chosen in participant.choices
    ]
    assert len(tables["responses"]) == 6 * blocks
    return tables


def test_no_code_until_a_slow_last_save_is_in_and_lost_replies_double_nothing(offer, new_page):
    study, page, held, lost = offer(COMMENTS), new_page(), [], set()

    def lose_first_reply(route):
        if route.request.url in lost:
            route.continue_()
        else:
            lost.add(route.request.url)
            route.fetch()
            route.abort()

    page.route("**/events", lambda route: route.continue_() if held else held.append(route))
    page.route("**/finish", lose_first_reply)
    participant = Participant(page).consent(study.link)
    participant.answer(participant.screen())
    page.wait_for_timeout(5000)
    assert page.locator("#code").count() == 0
    assert exported(study.name)["participants"][0]["status"] == "started"
    lose_first_reply(held[0])
    participant.go_until()
    tables = exported(study.name, identities=True)
    assert (len(lost), len(tables["answers"])) == (2, 1)
    assert page.inner_text("#code") == tables["identities"][0]["code"]


def test_reloads_in_training_test_and_survey_resume_there(offer, new_page):
    study, page = offer(learning("timing = { lead_ms = 100, gap_ms = 6000 }"), BETS), new_page()
    participant = Participant(page).consent(study.test_link(10)).go_until("training")
    page.wait_for_function("() => document.querySelector('.tile')")
    page.wait_for_timeout(200)
    page.reload()
    participant.go_until("test").answer("test")
    offered = participant.go_until("test").pictures(".tile img")
    page.reload()
    assert participant.go_until("test").pictures(".tile img") == offered
    participant.go_until("count")
    page.reload()
    assert participant.screen() == "count"
    participant.go_until()

    tables = assert_whole(study, participant)
    (left,) = [place for place, row in enumerate(tables["training"]) if row["interruption"] == "left"]
    cut, again = tables["training"][left : left + 2]
    assert (cut["trial"], cut["objects"], again["page_load"]) == (again["trial"], again["objects"], "2")
    heard = [pair for row in tables["training"] for pair in row["words"].split()]
    assert all(int(row["exposures"]) == heard.count(row["word"]) for row in tables["responses"])
    assert (len(participant.bets), tables["participants"][0]["page_loads"]) == (4, "4")


def test_a_second_tab_displaces_the_first_whose_answer_is_kept(offer, new_page):
    study, first, second = offer(BETS), new_page(), new_page()
    link = f"{study.link}?PROLIFIC_PID=abc"
    old = Participant(first).consent(link).go_until("bet")
    new = Participant(second)
    second.goto(link)
    new.go_until("bet")
    old.answer("bet")
    first.wait_for_selector("[data-screen=displaced]")
    new.random.seed(2)
    new.go_until()
    bets = exported(study.name)["bets"]
    assert len(bets) == 4
    assert old.bets[0] != new.bets[0]
    assert old.bets[0][bets[0]["target_feature"]] == bets[0]["bet_target_typed"]
    first.click("main .primary")
    assert first.inner_text("#code") == second.inner_text("#code")


def test_sound_starts_only_inside_a_click_and_asks_for_playback(offer, new_page):
    page = new_page()
    page.add_init_script(CONTEXTS + "navigator.audioSession = { type: 'auto' };")
    participant = Participant(page).consent(offer(SOUND_CHECK).link).go_until("sound-check")
    page.evaluate("context.suspend()")
    assert page.evaluate("[navigator.audioSession.type, played.length]") == ["playback", 0]
    assert page.locator(".words button:enabled").count() == 0
    participant.go_until()
    assert page.get_attribute("[data-outcome]", "data-outcome") == "completed"


def test_three_wrong_words_end_as_an_incompatible_device(offer, new_page):
    study, page = offer(SOUND_CHECK, BETS), new_page()
    participant = Participant(page).consent(study.test_link())
    for _ in range(3):
        page.click("main .primary:enabled")
        page.wait_for_selector(".words button:enabled")
        page.locator(".words button").filter(has_not_text=participant.last_heard()).first.click()
    assert page.get_attribute("[data-outcome]", "data-outcome") == "incompatible-device"
    assert [row["passed"] for row in exported(study.name)["checks"]] == ["0"] * 3


def test_sound_that_never_starts_offers_a_way_out(offer, new_page):
    page = new_page()
    page.add_init_script(CONTEXTS + "AudioContext.prototype.resume = () => new Promise(() => {});")
    participant = Participant(page).consent(offer(learning()).link).go_until("training-intro")
    page.evaluate("context.suspend()")
    participant.go_until("no-sound")
    leave(page)
    assert page.get_attribute("[data-outcome]", "data-outcome") == "incompatible-device"


@pytest.mark.parametrize(
    ("block", "fault"),
    [
        (SOUND_CHECK, FREEZES_WITH_SOUND),
        (learning(), FREEZES_WITH_SOUND),
        ('[[block]]\nkind = "pointing"\nconditions = ["exp3"]', FREEZES_WITH_SOUND),
        (learning(), NO_FRAMES),
    ],
    ids=["sound-check", "training", "children", "no-frames"],
)
def test_a_page_that_never_keeps_time_offers_a_way_out(offer, new_page, block, fault):
    page = new_page()
    page.add_init_script(CONTEXTS + fault)
    Participant(page).consent(offer(block).test_link(1))
    way_out = page.locator("[data-screen=paused]").get_by_role("button", name="Leave the study")
    for _ in range(3):
        assert way_out.count() == 0
        if block == SOUND_CHECK and page.locator("[data-screen=paused]").count():
            page.click("main .primary")
            page.wait_for_selector("[data-screen=sound-check]")
        page.click("main .primary")
        page.wait_for_selector("[data-screen=paused]", timeout=15_000)
    leave(page)
    assert page.get_attribute("[data-outcome]", "data-outcome") == "incompatible-device"


@pytest.mark.parametrize(
    "stamp",
    [
        "contextTime: contextTime / 48000, performanceTime",
        "contextTime, performanceTime: 2 * performanceTime + 1000",
    ],
    ids=["divided-by-sample-rate", "double-speed"],
)
def test_an_output_timestamp_that_is_wrong_is_not_followed(offer, new_page, stamp):
    study, page = offer(SOUND_CHECK, learning()), new_page()
    page.add_init_script(
        f"""const stamp = AudioContext.prototype.getOutputTimestamp;
        AudioContext.prototype.getOutputTimestamp = function () {{
          const {{ contextTime, performanceTime }} = stamp.call(this);
          return {{ {stamp} }};
        }};"""
    )
    assert_whole(study, Participant(page).consent(study.test_link()).go_until())


def test_hiding_the_tab_silences_the_trial_marks_it_and_replays_it(offer, new_page):
    study, page = offer(learning("timing = { lead_ms = 0, gap_ms = 0, blank_ms = 200 }")), new_page()
    page.add_init_script(TAP)
    participant = Participant(page).consent(study.test_link(2)).go_until("training")
    page.wait_for_selector(".tile")
    assert page.evaluate(OUTPUT_LEVEL) > 0.05
    page.evaluate(SET_HIDDEN, True)
    assert page.evaluate(OUTPUT_LEVEL) == 0
    page.evaluate(SET_HIDDEN, False)
    assert participant.screen() == "paused"
    participant.go_until()
    training = assert_whole(study, participant)["training"]
    assert "hidden" in [row["interruption"] for row in training]


@pytest.mark.parametrize(
    "fault",
    [
        "context.suspend()",
        "Object.defineProperty(context, 'currentTime', { value: context.currentTime, configurable: true })",
        "const end = performance.now() + 2500; while (performance.now() < end);",
    ],
    ids=["suspended", "frozen-while-running", "page-frozen"],
)
def test_a_stall_waits_for_a_tap_with_no_burst_of_words(offer, new_page, fault):
    study, page = offer(learning()), new_page()
    page.add_init_script(CONTEXTS)
    participant = Participant(page).consent(study.test_link(10)).go_until("training")
    page.wait_for_selector(".tile")
    page.evaluate(f"() => {{ {fault} }}")
    assert participant.screen() == "paused"
    scheduled = page.evaluate("delete context.currentTime, played.length")
    page.wait_for_timeout(500)
    assert page.evaluate("played.length") == scheduled < 12
    participant.go_until()
    assert "stalled" in [row["interruption"] for row in assert_whole(study, participant)["training"]]


def test_pictures_follow_the_sound_when_its_latency_changes(offer, new_page):
    study, page = offer(learning()), new_page()
    page.add_init_script(
        CONTEXTS
        + """
        const stamp = AudioContext.prototype.getOutputTimestamp;
        window.shown = [];
        AudioContext.prototype.getOutputTimestamp = function () {
          const { contextTime, performanceTime } = stamp.call(this);
          return { contextTime: contextTime - (shown.length >= 3 ? 0.2 : 0), performanceTime };
        };
        new MutationObserver((changes) => {
          const added = changes.map((change) => change.addedNodes[0]?.className);
          if (added.includes("objects")) shown.push(context.currentTime);
        }).observe(document, { childList: true, subtree: true });"""
    )
    participant = Participant(page).consent(study.test_link(8)).go_until("test-intro")
    shown = page.evaluate("shown")
    participant.go_until()
    rows = assert_whole(study, participant)["training"]
    lags = [1000 * at - float(row["planned_onset_ms"]) for at, row in zip(shown, rows, strict=False)]
    latencies = [float(row["latency_ms"]) for row in rows]
    # Each is the best of two trials, since a busy machine can only make one late.
    assert min(lags[-2:]) - min(lags[:2]) == pytest.approx(200, abs=80)
    assert min(latencies[-2:]) - min(latencies[:2]) == pytest.approx(200, abs=80)


def files_in(request):
    return request.url.partition("/media/set/")[2].split(",") if "/media/" in request.url else []


def test_files_that_hang_are_cut_short_or_garbled_are_fetched_again(offer, new_page):
    study, page, asked = offer(learning()), new_page(), []
    faults = ["garble", "cut", "fail", "hang"]
    page.add_init_script(
        "const wait = setTimeout; setTimeout = (f, ms) => wait(f, ms === 15000 ? 3000 : ms);"
    )

    def misbehave(route):
        asked.append(files_in(route.request))
        fault = faults.pop() if faults else None
        if fault in ("cut", "garble"):
            body = (response := route.fetch()).body()
            damaged = body[: len(body) * 2 // 3] if fault == "cut" else body[:-1] + bytes([body[-1] ^ 1])
            route.fulfill(response=response, body=damaged)
        elif fault == "fail":
            route.fulfill(status=502)
        elif not fault:
            route.continue_()

    page.route("**/media/set/*", misbehave)
    participant = Participant(page).consent(study.test_link()).go_until("training-intro")
    assert [len(files) for files in asked[:3]] == [12] * 3
    assert 0 < len(asked[3]) < 12, "what arrived before the cut is kept"
    assert asked[4:] == [asked[3][-1:]], "and so is all but the garbled file"
    assert_whole(study, participant.go_until())


def test_a_file_that_never_loads_leads_to_the_incompatible_device_exit(offer, new_page):
    study, page = offer(learning()), new_page()
    page.route("**/media/set/*", lambda route: route.fulfill(body="no sound", content_type="audio/wav"))
    Participant(page).consent(f"{study.link}?PROLIFIC_PID=abc").go_until("not-loaded")
    leave(page)
    assert page.get_attribute("[data-outcome]", "data-outcome") == "incompatible-device"
    assert exported(study.name)["training"] == []


def test_a_slow_link_is_waited_for(offer, new_page):
    study, page = offer(learning()), new_page()
    page.add_init_script(
        "const wait = setTimeout; setTimeout = (f, ms) => wait(f, ms === 15000 ? 2500 : ms);"
    )
    participant = Participant(page).consent(study.test_link()).go_until("training-intro")
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    slow = {"offline": False, "latency": 0, "downloadThroughput": 30_000, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", slow)
    asked = []
    page.on("request", lambda request: asked.extend(files_in(request)))
    page.reload()
    participant.go_until("loading")
    page.wait_for_function("() => document.querySelector('main progress')?.position > 0")
    participant.go_until("training-intro")
    assert len(asked) == 12


@pytest.mark.parametrize("reopened", [False, True])
def test_a_whole_block_offline_arrives_later(offer, new_page, reopened):
    study, page = offer(learning(conditions="ab"), READING), new_page()
    fetched = set()
    page.on("requestfinished", lambda request: fetched.update(files_in(request)))
    participant = Participant(page).consent(study.test_link()).go_until("test-intro")
    for _ in range(300):
        page.wait_for_timeout(50 * (len(fetched) < 24))
    page.context.set_offline(True)
    participant.go_until("instructions")
    assert exported(study.name)["responses"] == []
    if reopened:
        address, context = page.url, page.context
        page.close()
        context.set_offline(False)
        participant.page = participant.frame = context.new_page()
        participant.page.goto(address)
        assert participant.screen() == "instructions"
    else:
        participant.answer("instructions")
        page.get_by_text("Waiting for the connection").wait_for()
        page.context.set_offline(False)
    assert_whole(study, participant.go_until(), blocks=2)
    wait_until_saved(participant.page)


def test_a_hotels_page_is_no_acknowledgement(offer, new_page):
    study, page = offer(COMMENTS), new_page()
    page.route("**/events", lambda route: route.fulfill(json={"welcome": True}), times=1)
    page.route("**/events", lambda route: route.fulfill(status=404, body="<h1>Sign in</h1>"), times=1)
    Participant(page).consent(study.link).go_until()
    assert len(exported(study.name)["answers"]) == 1
