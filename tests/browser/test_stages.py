"""Stages in a real browser: what follows from a person's choices, waits, prompts, video, and children."""

from PIL import Image

from daxlab import materials
from tests.browser.test_responses import BLOCK, ONE_QUESTION, next_question, responses
from tests.support.accessibility import assert_accessible
from tests.support.participant import TABLET, Participant, wait_until_saved
from tests.support.played import assert_export_holds
from tests.support.studies import READING, exported

BRANCHES = """words,objects,answer
a,x y z,none
b,u v w,none
a,chosen(a) new new,chosen(a)
b,unchosen(b) new new,unchosen(b)
a,new chosen(a) chosen(b),chosen(a)
b,chosen(b) chosen(a) new,chosen(b)"""
# The page's calendar is an hour ahead, as on a device whose clock is wrong.
CLOCK_AHEAD = "const now = Date.now; Date.now = () => now() + 3_600_000;"


def on_another_device(participant, page):
    """The participant carries on there, and remembers what they did."""
    wait_until_saved(participant.page)
    other = Participant(page)
    other.shown, other.heard, other.answers = participant.shown, participant.heard, participant.answers
    other.pauses = participant.pauses
    page.goto(participant.page.url)
    return other


def test_trials_follow_choices_through_a_reload_a_second_device_and_offline(offer, new_page, stage):
    study, page = offer(BLOCK, stage(BRANCHES, "respond = 'choose'"), READING), new_page()
    participant = Participant(page).consent(study.test_link(200))
    for _ in range(2):
        participant.go_until("test").answer("test")
    participant.go_until("test")
    page.reload()
    participant.go_until("test").answer("test")
    participant = on_another_device(participant.go_until("test"), page := new_page())
    participant.go_until("test")
    page.context.set_offline(True)
    participant.go_until("instructions")
    page.context.set_offline(False)
    assert_export_holds(participant.go_until(), study.name)

    offered = [answer.options for answer in participant.answers]
    chosen = [answer.options[answer.clicked[0] - 1] for answer in participant.answers]
    assert offered[2][0] == chosen[0]
    assert offered[3][0] in set(offered[1]) - {chosen[1]}
    assert offered[4][1:] == [chosen[2], chosen[3]]
    assert offered[5][:2] == [chosen[3], chosen[4]] or chosen[3] == chosen[4]
    assert len(set(offered[5])) == 3


def test_a_stage_repeats_until_its_criterion_is_met_across_a_reload(offer, new_page, stage):
    keys = ("respond = 'choose'", "feedback = 'right-or-wrong'", "repeat = 50", "until_correct = 1")
    table = "words,objects\na,a b\nb,a b"
    study, page = offer(BLOCK, stage(table, *keys), stage(ONE_QUESTION, "phase = 'test'")), new_page()
    participant = Participant(page).consent(study.test_link(200))
    for question, place in enumerate([0, 0, 0, 1]):
        next_question(participant)
        if question == 3:
            page.reload()
            next_question(participant)
        page.locator(".tile").nth(place).click()
    participant.go_until("test-intro")
    page.reload()
    participant.go_until("test")
    assert page.evaluate("document.querySelector('#progress').position") > 0.95
    participant.go_until()
    assert responses(study, "repetition", "correct")[:-1] == [("1", "1"), ("1", "0"), ("2", "1"), ("2", "1")]
    assert exported(study.name)["participants"][0]["status"] == "finished"


def test_a_wait_is_neither_skipped_nor_restarted_on_a_device_with_another_clock(offer, new_page, stage):
    study, page = offer(BLOCK, stage(ONE_QUESTION, "wait_seconds = 3000")), new_page()
    participant = Participant(page).consent(study.test_link(10)).go_until("wait")
    assert_accessible(page)
    page.wait_for_function("() => document.querySelector('main progress').value > 1500")
    (other := new_page()).add_init_script(CLOCK_AHEAD)
    on_another_device(participant, other).go_until("wait")
    other.wait_for_function("() => document.querySelector('main progress').value > 0")
    there, here = (each.evaluate("document.querySelector('main progress').value") for each in (other, page))
    # The server's reckoning is short by the time that a save and a reply take.
    assert max(1000, here - 3000) < there < here + 1000


def test_prompts_talkers_videos_and_picked_objects_are_exported_as_shown(offer, new_page, stage):
    items = """words = ["bundled:words", "bundled:voices"]
    items = [{ objects = "bundled:videos" }, { names = "x y", objects = "bundled:scenes" }]"""
    sentence = ("respond = 'choose'", "ask = 'once'", "modality = 'both'", "wait_seconds = 1")
    spoken = ("spoken_intro = 'bundled:children/another'", "spoken_prompt = 'bundled:children/thanks-1'")
    study = offer(
        BLOCK + items,
        stage("words,objects\n1-6,1-6", "pick = 2", "repeat = 3", "intro = '# Pick *two*'", *spoken),
        stage("words,objects,above,answer\np q x,x y,1 2,x", *sentence),
        stage("words,objects\nball,ball", "respond = 'type'", "repeat = 2", "intro = ''"),
    )
    participant = Participant(page := new_page()).consent(study.test_link(10))
    participant.go_until("training-intro")
    assert (page.inner_text("h1 em"), len(participant.heard) > 0) == ("two", True)
    participant.go_until("pick")
    assert_accessible(page)
    participant.go_until("test").answer("test")
    participant.go_until("test")
    assert page.evaluate("document.querySelector('video').currentTime") > 0
    rows = assert_export_holds(participant.go_until(), study.name)
    assert len({row["talker"] for row in rows}) > 1
    assert len({row["exemplars"] for row in rows[-2:]}) == 2


def test_a_picture_that_moves_once_does_so_at_each_showing(offer, new_page, stage, tmp_path):
    red, blue = (Image.new("RGB", (100, 100), colour) for colour in ("red", "blue"))
    red.save(tmp_path / "ball.gif", save_all=True, append_images=[blue], duration=1500)
    items = f"items = [{{ names = 'a', objects = '{tmp_path / 'ball.gif'}' }}]"
    study = offer(BLOCK + items, stage("words,objects\na,a b", "respond = 'choose'", "repeat = 2"))
    participant, addresses = Participant(page := new_page()).consent(study.test_link(200)), set()
    for _ in range(2):
        participant.go_until("test")
        picture = page.locator(".tile img").first.evaluate("({ src, naturalWidth }) => [src, naturalWidth]")
        addresses.add(picture[0])
        assert picture[1] == 100
        participant.answer("test")
    # A browser runs one animation for each address.
    assert len(addresses) == 2


def test_a_child_has_nothing_to_read_and_the_adult_can_pause(offer, new_page, stage):
    asking = "words,objects,respond,over\na,a b,choose,\na,a b,select,\na,a b,rank,\na b,a,choose,words"
    study = offer(
        "children.ages = [5]",
        BLOCK + "for_children = true",
        stage("words,objects\na b,a b", "timing.lead_ms = 60_000"),
        stage(asking, "phase = 'test'", "dont_know = true", "confidence = 2", "feedback = 'answer'"),
    )
    page, texts = new_page(**TABLET), {}

    def read(name):
        if name not in texts and name != "paused":
            assert_accessible(page)
        texts[name] = texts.get(name, "") + page.inner_text("main").strip()

    child = Participant(page, on_screen=read)
    child.consent(study.test_link(40), age_years=5, language_exposure=100)
    for screen in ("training", "test"):
        child.on_screen = read if screen == "test" else lambda name: None
        child.go_until(screen)
        page.tap(".pause")
        assert child.screen() == "paused"
    rows = assert_export_holds(child.go_until(), study.name)
    assert {name for name, text in texts.items() if not text} == {"test-intro", "test", "confidence"}
    assert "paused" in [row["interruption"] for row in exported(study.name)["training"]]
    assert int(rows[2]["replays"]) >= 1
    clips = {
        each.digest: each.name for each in materials.load_narrations(materials.BUNDLED / "children-learning")
    }
    said = map(clips.get, child.heard)
    instructions = ["hello", "watch", "ready", "test", "choose", "select", "rank", "words", "goodbye"]
    assert [name for name in dict.fromkeys(said) if name in instructions] == instructions
