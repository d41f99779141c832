"""A participant in a real browser, who knows only what the page shows and plays."""

import random
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from daxlab import materials

TABLET = {"viewport": {"width": 820, "height": 1106}, "has_touch": True, "is_mobile": True}

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


class Showing(NamedTuple):
    """A word-learning trial as it was put on the screen, once for each of its questions or replays."""

    trial: int
    objects: list[str]
    above: list[str]
    written: list[str]


class Answered(NamedTuple):
    """What was done on a question, or on picking objects. An option is a picture's hash or a word's text."""

    screen: str
    last_heard: str | None
    options: list[str]
    clicked: list[int]
    typed: list[str]
    unknown: bool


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
    """Answers at random. participant.js is their eyes and ears, and their hands in word learning.

    `shown`, `heard` and `answers` record word learning, with files known by their hashes. `choices`, `bets`,
    `counts` and `sides` record what they did in the stimuli's own names. `on_screen` is called with the name
    of every screen, which slows them down.
    """

    def __init__(self, page, frame=None, names=None, on_screen=None):
        page.context.add_init_script(SCRIPT)
        self.page, self.frame = page, frame or page
        self.on_screen, self._is_watched = on_screen or (lambda name: None), bool(on_screen)
        self.names = bundled_names() | (names or {})
        self.random = random.Random(1)
        self.shown, self.heard, self.answers = [], [], []
        self.bets, self.counts, self.sides, self.pauses = [], [], [], 0

    @property
    def choices(self):
        """The word, the objects and the chosen one, of each plain choice."""
        name = self.names.__getitem__
        return [
            (name(each.last_heard), list(map(name, each.options)), name(each.options[each.clicked[0] - 1]))
            for each in self.answers
        ]

    def consent(self, link=None, **fields):
        if link:
            self.page.goto(link)
        for name, value in fields.items():
            self.frame.fill(f"[name={name}]", str(value))
        self.on_screen("consent")
        self.frame.click("[value=agree]")
        return self

    def screen(self, wanted=None, timeout=120_000, *, by_itself=False):
        """Waits for the next screen that needs an answer, or for a `wanted` one that passes by itself."""
        asked = {"wanted": wanted, "byItself": by_itself}
        found = self.frame.wait_for_function("(asked) => participant.next(asked)", arg=asked, timeout=timeout)
        return self._keep(**found.json_value())

    def go_until(self, wanted="exit", timeout=300_000):
        while (name := self.screen(wanted, timeout, by_itself=not self._is_watched)) != wanted:
            assert name != "exit", f"The run ended before any {wanted} screen."
            self.answer(name)
        self.on_screen(name)
        return self

    def answer(self, name):
        self.on_screen(name)
        if name in ("test", "pick", "attention", "confidence"):
            self._keep(self.frame.evaluate("participant.answer()"))
        else:
            self.frame.evaluate("document.querySelector('[data-screen]').dataset.answered = ''")
            getattr(self, f"_answer_{name.replace('-', '_')}", self.press_on)()

    def _keep(self, notes, name=None):
        self.shown += [Showing(**each) for each in notes["shown"]]
        self.heard += notes["heard"]
        self.answers += [Answered(**each) for each in notes["answers"]]
        return name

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
