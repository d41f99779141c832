"""A participant in a real browser, who knows only what the page shows and plays."""

import random
from functools import cache
from hashlib import sha256

from daxlab import materials

TABLET = {"viewport": {"width": 820, "height": 1106}, "has_touch": True, "is_mobile": True}

# Notes the hash of each sound as it is started, and of each picture's address.
SENSES = """
const hash = async (bytes) => [...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))]
  .map((byte) => byte.toString(16).padStart(2, "0")).join("").slice(0, 32);
const [sounds, decode] = [new WeakMap(), BaseAudioContext.prototype.decodeAudioData];
BaseAudioContext.prototype.decodeAudioData = async function (bytes) {
  const name = await hash(bytes);
  const buffer = await decode.call(this, bytes);
  sounds.set(buffer, name);
  return buffer;
};
const [pictures, address] = [new Map(), URL.createObjectURL];
URL.createObjectURL = (blob) => {
  const url = address(blob);
  pictures.set(url, blob.arrayBuffer().then(hash));
  return url;
};
const start = AudioBufferSourceNode.prototype.start;
window.played = [];
AudioBufferSourceNode.prototype.start = function (...when) {
  played.push(sounds.get(this.buffer));
  start.apply(this, when);
};
window.seen = (selector) =>
  Promise.all([...document.querySelectorAll(selector)].map((image) => pictures.get(image.src)));
"""
NEXT_SCREEN = """(wanted) => {
  const screen = document.querySelector("[data-screen]:not([data-answered]), [data-outcome]");
  const name = screen?.dataset.screen ?? (screen && "exit");
  const passing = ["loading", "saving", "training", "naming", "hello", "goodbye"];
  const silent = ["test", "pointing"].includes(name) && !screen.querySelector(":is(.tile, .drawing):enabled");
  if (!name || silent || (passing.includes(name) && name !== wanted)) return false;
  return name;
}"""


def wait_until_saved(page):
    """The outbox keeps each event in storage until the server has it."""
    page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.startsWith('daxlab /'))")


def end_a_double_click(page, selector):
    """The second half of a double click, on what the first half has brought under the pointer."""
    page.locator(selector).first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


@cache
def bundled_names():
    words = [materials.load_words(materials.BUNDLED / folder) for folder in ("words", "sound-check")]
    pictures = [materials.load_pictures(materials.BUNDLED / "objects")]
    pictures += map(materials.load_pictures, (materials.BUNDLED / "items").iterdir())
    return {sha256(each.content).hexdigest()[:32]: each.name for group in words + pictures for each in group}


class Participant:
    """`choices`, `bets`, `counts` and `sides` record what they did, in the stimuli's own names."""

    def __init__(self, page, frame=None, names=None, on_screen=lambda name: None):
        page.context.add_init_script(SENSES)
        self.page, self.frame, self.on_screen = page, frame or page, on_screen
        self.names = bundled_names() | (names or {})
        self.random = random.Random(1)
        self.choices, self.bets, self.counts, self.sides, self.pauses = [], [], [], [], 0

    def consent(self, link=None, **fields):
        if link:
            self.page.goto(link)
        for name, value in fields.items():
            self.frame.fill(f"[name={name}]", str(value))
        self.on_screen("consent")
        self.frame.click("[value=agree]")
        return self

    def screen(self, wanted=None, timeout=120_000):
        """Waits for the next screen that needs an answer, or for a `wanted` one that passes by itself."""
        return self.frame.wait_for_function(NEXT_SCREEN, arg=wanted, timeout=timeout).json_value()

    def go_until(self, wanted="exit", timeout=120_000):
        while (name := self.screen(wanted, timeout)) != wanted:
            assert name != "exit", f"The run ended before any {wanted} screen."
            self.answer(name)
        self.on_screen(name)
        return self

    def answer(self, name):
        self.on_screen(name)
        self.frame.evaluate("document.querySelector('[data-screen]').dataset.answered = ''")
        getattr(self, f"_answer_{name.replace('-', '_')}", self.press_on)()

    def press_on(self):
        assert self.frame.get_attribute("[data-screen]", "data-screen") not in ("failure", "not-loaded")
        self.frame.click("main .primary")

    def last_heard(self):
        return self.names[self.frame.evaluate("played.at(-1)")]

    def pictures(self, selector):
        return [self.names[digest] for digest in self.frame.evaluate("(s) => seen(s)", selector)]

    def _click_one(self, selector):
        place = self.random.randrange(self.frame.locator(selector).count())
        self.frame.locator(selector).nth(place).click()
        return place

    def _answer_paused(self):
        self.pauses += 1
        self.press_on()

    def _answer_sound_check(self):
        self.press_on()
        self.frame.wait_for_function("() => document.querySelector('.words :enabled, .notice') !== null")
        # On a busy machine the word may be interrupted.
        if self.frame.get_attribute("[data-screen]", "data-screen") == "sound-check":
            self.frame.get_by_role("button", name=self.last_heard(), exact=True).click()

    def _answer_test(self):
        word, offered = self.last_heard(), self.pictures(".tile img")
        self.choices.append((word, offered, offered[self._click_one(".tile")]))

    def _answer_attention(self):
        self.frame.click(".star")

    def _answer_confidence(self):
        self.frame.locator(".points button").last.click()

    def _answer_pointing(self):
        self.sides.append(self._click_one("button.drawing"))

    def _features(self):
        return [icon.removesuffix("-icon") for icon in self.pictures(".meaning > img")]

    def _answer_bet(self):
        left = self.random.randrange(101)
        typed = [f"${left}", str(100 - left)]
        for box, text in zip(self.frame.locator(".meaning input").all(), typed, strict=True):
            box.fill(text)
        self.bets.append(dict(zip(self._features(), typed, strict=True)))
        self.press_on()

    def _answer_count(self):
        layers = self.pictures(".scene img")
        counts = {feature: layers.count(feature) for feature in self._features()}
        for place, count in enumerate(counts.values(), 1):
            self.frame.check(f".meaning:nth-child({place}) [value='{count}']")
        self.counts.append(counts)
        self.press_on()

    def _answer_quiz(self):
        for option in self.frame.get_by_label("No", exact=True).all():
            option.check()
        self.press_on()

    def _answer_questionnaire(self):
        for group in self.frame.locator("fieldset").all():
            group.locator("input").first.check()
        for box in self.frame.locator("main [data-number]").all():
            box.fill("30")
        for box in self.frame.locator("textarea").all():
            box.fill("Nothing to add")
        self.press_on()
