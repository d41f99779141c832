"""What Chromium really played and showed, measured without the page's help. Times are in milliseconds."""

import json
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
NEAREST_STAMPS = 5


def attach_tap(page):
    """The page's policy is lifted, since it would refuse the worklet."""
    browser = page.context.new_cdp_session(page)
    browser.send("Page.enable")
    browser.send("Page.setBypassCSP", {"enabled": True})
    worklet = json.dumps((HERE / "tap-worklet.js").read_text())
    page.add_init_script(f"window.tapWorklet = {worklet};\n{(HERE / 'tap.js').read_text()}")


def clear_tap(page):
    """Waits until the tap listens, and forgets earlier sounds."""
    page.evaluate("async () => { await tapReady; tapped.sounds.length = 0; }")


class Rendered:
    """`words` are first samples, on the audio clock.

    `pictures` are presented frames, and `clicks` are those on objects. Both are on the page's clock.
    """

    def __init__(self, page):
        tapped = page.evaluate("tapped")
        self.words = np.array(tapped["sounds"])
        self.clicks = np.array(tapped["clicks"])
        # A trial's pictures have appeared once the last of them has.
        self.pictures = np.array(list(dict(sorted(tapped["paints"])).values()))
        self._audio, self._page = np.array(tapped["stamps"]).T

    def on_page_clock(self, audio_times):
        return audio_times - self._offsets(self._audio, audio_times)

    def on_audio_clock(self, page_times):
        return page_times + self._offsets(self._page, page_times)

    def _offsets(self, clock, times):
        nearest = np.abs(clock - np.asarray(times)[..., None]).argsort()[..., :NEAREST_STAMPS]
        return np.median((self._audio - self._page)[nearest], axis=-1)
