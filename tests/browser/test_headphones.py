"""The headphone check, answered from the samples that the page really plays."""

import base64

import numpy as np
import pytest

from tests.support.participant import Participant
from tests.support.studies import exported

KEEP_LAST_SOUND = """
const startSource = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...when) {
  window.lastSound = this.buffer;
  startSource.apply(this, when);
};
window.samples = (channel) => new Promise((resolve) => {
  const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(",")[1]) });
  reader.readAsDataURL(new Blob([lastSound.getChannelData(channel)]));
});
"""


def last_sounds(page):
    """The three seconds of sound, each with its two channels."""
    rate = page.evaluate("lastSound.sampleRate")
    both = np.array([np.frombuffer(base64.b64decode(page.evaluate(f"samples({n})")), "f4") for n in (0, 1)])
    return [both[:, onset : onset + rate] for onset in np.linspace(0, both.shape[1] - rate, 3).astype(int)]


def hidden_tone(sounds):
    differences = [np.abs(np.fft.rfft(left - right)) ** 2 for left, right in sounds]
    [place] = [place for place, power in enumerate(differences) if power.any()]
    assert differences[place][564:637].sum() > 0.98 * differences[place].sum()
    # Neither ear's level gives it away.
    assert np.ptp(np.std(sounds, axis=2)) < 0.003
    return place


def quietest_on_headphones(sounds):
    levels = np.std(sounds, axis=(1, 2))
    assert 20 * np.log10(levels.max() / levels.min()) == pytest.approx(6, abs=0.01)
    return levels.argmin()


def quietest_on_loudspeakers(sounds):
    return np.sum(sounds, axis=1).std(axis=1).argmin()


@pytest.mark.parametrize(
    ("keys", "listener", "attempts", "status"),
    [
        ("required = true", hidden_tone, ["6 of 6"], "finished"),
        ('method = "antiphase"', quietest_on_loudspeakers, ["0 of 6"], "finished"),
        ('method = "antiphase"', quietest_on_headphones, ["6 of 6"], "finished"),
        (
            'method = "antiphase"\nrequired = true',
            quietest_on_loudspeakers,
            ["0 of 6"] * 2,
            "incompatible-device",
        ),
    ],
)
def test_headphones_pass_and_nobody_is_turned_away_unless_asked(
    offer, new_page, keys, listener, attempts, status
):
    study, page = offer(f'[[block]]\nkind = "headphone-check"\n{keys}'), new_page()
    page.add_init_script(KEEP_LAST_SOUND)
    participant = Participant(page).consent(study.test_link())
    while (screen := participant.screen()) != "exit":
        if screen != "headphones":
            participant.answer(screen)
            continue
        page.wait_for_selector("main button:enabled")
        if page.locator("[data-screen=headphones]").count():
            page.evaluate("document.querySelector('[data-screen]').dataset.answered = ''")
            page.locator("main button").nth(int(listener(last_sounds(page)))).click()
    tables = exported(study.name)
    assert [(row["check"], row["answer"], row["passed"]) for row in tables["checks"]] == [
        ("headphones", score, str(int(score == "6 of 6"))) for score in attempts
    ]
    assert tables["participants"][0]["status"] == status
