"""A browser's themes, modes and helps change nothing that a task shows."""

from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.browser.test_answers import CHILD, POINTING
from tests.support.participant import Participant
from tests.support.studies import BETS, COMMENTS

DRAWINGS = Path(__file__).parent / "line-drawings"
LINE_DRAWINGS = f"""
[[block]]
kind = "word-learning"
objects = '{DRAWINGS}'
conditions.a = {{ pairs = 4, frequency = 1, pairs_per_trial = 1 }}
"""
ILLUSTRATED = f"[[block]]\nkind = 'instructions'\ntext = '![A shape]({DRAWINGS / 'shape1.png'})'"


def pixels(part):
    return np.asarray(Image.open(BytesIO(part.screenshot())).convert("RGB"), int)


@pytest.mark.parametrize(
    ("parts", "screen", "shown"),
    [
        ((LINE_DRAWINGS,), "test", [".stage"]),
        ((ILLUSTRATED,), "instructions", [".prose img"]),
        ((BETS,), "bet", [".scene", ".meaning > img"]),
        (POINTING, "pointing", [".stage"]),
    ],
    ids=["line-drawings", "instructions", "bets", "children"],
)
def test_a_task_looks_the_same_in_every_theme(offer, new_page, parts, screen, shown):
    page = new_page(viewport={"width": 900, "height": 650})
    child = CHILD if screen == "pointing" else {}
    Participant(page).consent(offer(*parts).test_link(), **child).go_until(screen)
    page.mouse.move(0, 0)
    browser = page.context.new_cdp_session(page)

    def look():
        # Without the edge, which a box at a fraction of a pixel shares with the page.
        return np.concatenate([pixels(page.locator(each).first)[1:-1, 1:-1].ravel() for each in shown])

    usual = look()
    page.emulate_media(color_scheme="dark")
    browser.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    assert np.abs(look() - usual).max() <= 8, "forced dark"
    browser.send("Emulation.setAutoDarkModeOverride", {})
    page.emulate_media(color_scheme="dark", forced_colors="active")
    assert np.abs(look() - usual).max() <= 8, "forced colours"


def test_the_hand_points_with_reduced_motion_and_no_picture_drags_or_opens_a_menu(offer, new_page):
    page = new_page(reduced_motion="reduce")
    child = Participant(page).consent(offer(*POINTING).test_link(2), **CHILD).go_until("naming")
    assert page.evaluate("document.querySelector('.hands img').getAnimations().length") == 1
    assert page.evaluate("[...document.images].filter((image) => image.draggable).length") == 0
    page.evaluate("addEventListener('contextmenu', (event) => (window.opened = !event.defaultPrevented))")
    child.go_until("pointing")
    page.mouse.click(600, 550, button="right")
    assert page.evaluate("opened") is False


def test_nothing_is_translated_corrected_or_filled_in(offer, new_page):
    participant = Participant(page := new_page()).consent(offer(BETS, COMMENTS).link)
    for screen in ("bet", "questionnaire"):
        participant.go_until(screen)
        assert (
            page.evaluate("[...document.querySelectorAll('main *')].filter((e) => e.translate).length") == 0
        )
        helps = page.locator("main :is(input, textarea)").first.evaluate(
            "(box) => [box.spellcheck, box.autocapitalize, box.writingSuggestions, box.form.autocomplete]"
        )
        assert helps == [False, "none", "false", "off"]
