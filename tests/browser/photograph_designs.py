"""Take each design's picture for the manual and the console, from a real trial. Not a test.

python -m tests.browser.photograph_designs [NAME]...
"""

import os
import sys
from io import BytesIO
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from daxlab.studies import bundled_studies, load_study
from tests.support.chromium import CHROMIUM, keep_to_loopback
from tests.support.designs import DESIGNS, consent_fields, picture_of, source
from tests.support.participant import Participant
from tests.support.server import Server

WINDOW = {"width": 880, "height": 550}
PICTURE = (480, 300)
# The screen to photograph, and how many of its kind to answer first, where that is not the first question.
MOMENTS = {
    **dict.fromkeys(
        ["yu-smith", "zipf-uniform", "zipf-es", "vlach-johnson2013", "benitez2020"], ("training", 0)
    ),
    **dict.fromkeys(["kachergis2017-exp1", "kachergis2017-exp2", "chen-yu2017", "demo"], ("training", 0)),
    **dict.fromkeys(["frank2014-exp2", "frank2014-exp3", "frank2014-exp4"], ("pointing", 0)),
    "frank2014-exp1": ("bet", 0),
    "kachergis2013": ("pick", 0),
    "written-words": ("test", 27),
    "yurovsky2015-exp1": ("test", 4),
    "yurovsky2015-exp2": ("test", 4),
}


def photograph(browser, server, name):
    screen, earlier = MOMENTS.get(name, ("test", 0))
    context = browser.new_context(viewport=WINDOW)
    keep_to_loopback(context)
    participant = Participant(page := context.new_page())
    # A watched trial must last until it has been photographed.
    link = server.test_link(name, speed=1 if screen == "training" else 100)
    participant.consent(link, **consent_fields(load_study(source(name)).study))
    for _ in range(earlier):
        participant.go_until(screen).answer(screen)
    participant.go_until(screen)
    if screen == "training":
        page.wait_for_selector(".tile img")
    page.mouse.move(0, 0)
    page.evaluate("() => document.querySelector('.rehearsal').style.visibility = 'hidden'")
    page.wait_for_timeout(300)
    picture = Image.open(BytesIO(page.screenshot())).resize(PICTURE, Image.Resampling.LANCZOS)
    picture_of(name).parent.mkdir(exist_ok=True)
    picture.save(picture_of(name), quality=80, method=6)
    context.close()


if __name__ == "__main__":
    names = sys.argv[1:] or sorted({*DESIGNS, *bundled_studies(), "retention", "zipf-es"})
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["DAXLAB_HOME"] = home
        os.environ.pop("DATABASE_URL", None)
        browser, server = playwright.chromium.launch(**CHROMIUM), Server(*map(source, names), "--workers", 1)
        try:
            for name in names:
                photograph(browser, server, name)
        finally:
            server.stop()
