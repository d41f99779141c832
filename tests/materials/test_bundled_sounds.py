from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
import soundfile

from daxlab.materials import BUNDLED, load_narration, load_object_items, load_word_items, load_words
from daxlab.materials.phonemes import distance, sounds_of_ipa
from daxlab.materials.scripts import read_script, read_word_list

INFERENCE = {"dinosaur": "dax", "rocket": "fid", "bear": "keet", "robot": "toma"}
FILLERS = {"monkey": "tupe", "dog": "sep", "phone": "zef", "cat": "gabo"}
SCRIPT = read_script(BUNDLED / "children/script.toml").texts


@pytest.fixture(scope="module")
def words():
    return load_words(BUNDLED / "words")


def pitches(content, last_seconds=1, lowest=130, highest=500):
    """Hertz in each loud, clearly periodic 40 ms, by autocorrelation: a check apart from the tool's own."""
    samples, rate = soundfile.read(BytesIO(content))
    width, shortest, longest = rate // 25, rate // highest, rate // lowest
    frames = np.lib.stride_tricks.sliding_window_view(samples[-round(last_seconds * rate) :], width)[
        :: rate // 100
    ]
    likeness = np.fft.irfft(np.abs(np.fft.rfft(frames, 2048)) ** 2)[:, :longest]
    voiced = (likeness[:, shortest:].max(axis=1) > 0.7 * likeness[:, 0]) & (
        likeness[:, 0] > 0.05 * likeness.max()
    )
    return rate / (shortest + likeness[voiced, shortest:].argmax(axis=1))


def semitone_span(content):
    low, high = np.percentile(pitches(content), [10, 90])
    return 12 * np.log2(high / low)


def test_there_are_120_short_small_words(words):
    assert len(words) == 120
    assert all(0.4 < word.seconds <= 1 for word in words)
    assert 18 * np.mean([len(word.content) for word in words]) < 600_000


def test_all_words_are_equally_loud_and_start_at_once(words):
    others = ("sound-check", "familiar-words", "function-words", "voices/john", "minimal-pairs/john")
    for word in words + [word for folder in others for word in load_words(BUNDLED / folder)]:
        samples, rate = soundfile.read(BytesIO(word.content))
        assert -27 < 10 * np.log10(np.mean(samples**2)) < -22.5, word.name
        assert np.argmax(np.abs(samples) > 0.002) < 0.02 * rate, word.name


def test_pseudowords_are_monotone_and_the_sound_check_is_not(words):
    for word in words:
        assert np.median(pitches(word.content)) == pytest.approx(190, abs=3), word.name
        assert semitone_span(word.content) < 1, word.name
    real_words = load_words(BUNDLED / "sound-check")
    assert len(real_words) == 12
    assert np.median([semitone_span(word.content) for word in real_words]) > 2


@pytest.mark.parametrize(("talker", "hertz"), [("john", 90), ("cori", 200)])
def test_each_other_talker_says_every_word_at_their_own_pitch(words, talker, hertz):
    spoken = load_words(BUNDLED / "voices" / talker)
    assert [word.name for word in spoken] == [word.name for word in words]
    heard = np.concatenate(
        [pitches(word.content, lowest=hertz * 2 // 3, highest=hertz * 3 // 2) for word in spoken]
    )
    assert np.percentile(heard, [10, 90]) == pytest.approx(hertz, abs=3)
    assert not any(word.changes for word in spoken)


def test_each_familiar_thing_has_its_spoken_name():
    names = [item.name for item in load_object_items(BUNDLED / "familiar")]
    assert len(names) == 24
    assert [item.name for item in load_word_items(BUNDLED / "familiar-words")] == names


def test_any_two_pseudowords_differ_in_three_sounds(words):
    pronunciations = read_word_list(BUNDLED / "words/pronunciations.txt").pronunciations
    assert list(pronunciations) == [word.name for word in words]
    sounds = [sounds_of_ipa(ipa) for ipa in pronunciations.values()]
    assert min(distance(*pair) for pair in combinations(sounds, 2)) >= 3


@pytest.mark.parametrize("folder", ["children", "children-learning"])
def test_every_sentence_has_a_clip_that_is_served_as_it_is(folder):
    script = read_script(BUNDLED / folder / "script.toml").texts
    paths = sorted((BUNDLED / folder).glob("*.mp3"))
    assert {path.stem for path in paths} == set(script)
    assert sum(path.stat().st_size for path in paths) < 2_000_000
    for path in paths:
        clip = load_narration(path)
        assert clip.content == path.read_bytes()
        assert 0.2 < clip.seconds / len(script[path.stem].split()) < 0.7, path.name


@pytest.mark.parametrize(("kind", "word"), (INFERENCE | FILLERS).items())
def test_each_kind_has_its_frames(kind, word):
    assert SCRIPT[f"{kind}-naming-stressed"].startswith(f"This is a {kind} with a *{word}*!")
    assert SCRIPT[f"{kind}-naming"].startswith(f"Here is a {kind} with a {word}!")
    assert SCRIPT[f"{kind}-test"].endswith(f"Which of these {kind}s has a {word}?")
    assert word not in SCRIPT[f"{kind}-salience"]
    if kind in INFERENCE:
        assert word not in SCRIPT[f"{kind}-test-other"]


@pytest.mark.parametrize("kind", INFERENCE | FILLERS)
def test_the_stressed_word_is_higher_than_the_plain_one(kind):
    def final_peak(name):
        # The third highest frame, since a single one can be an octave out.
        return np.sort(pitches((BUNDLED / f"children/{name}.mp3").read_bytes(), last_seconds=0.9))[-3]

    assert 12 * np.log2(final_peak(f"{kind}-naming-stressed") / final_peak(f"{kind}-naming")) > 1.5
