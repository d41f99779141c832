"""Stimuli reach people as the researcher made them, and every change is reported."""

import shutil
from io import BytesIO
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from daxlab.cli import main
from daxlab.errors import InputError
from daxlab.materials import BUNDLED, crop_to_content, load_narration, load_picture, load_word, load_words

RECORDINGS = Path(__file__).parent / "recordings"
RATE = 22050
RED, BLUE = (255, 0, 0), (0, 0, 255)


def vowel(seconds, decibels=0):
    wave = np.sin(2 * np.pi * 220 * np.arange(round(seconds * RATE)) / RATE)
    return 0.3 * 10 ** (decibels / 20) * wave


def hiss(seconds, decibels):
    """As many decibels as `vowel` would have."""
    return np.random.default_rng(0).normal(0, 0.212 * 10 ** (decibels / 20), round(seconds * RATE))


def saved(path, *parts):
    soundfile.write(path, np.concatenate(parts), RATE)
    return path


@pytest.mark.parametrize("name", ["etch", "ip"])
def test_a_closely_cut_word_keeps_its_weak_consonant(name):
    assert load_word(RECORDINGS / f"{name}.wav").seconds == pytest.approx(0.5, abs=0.02)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    onset=st.floats(0, 0.25),
    closure=st.floats(0, 0.15),
    coda=st.floats(0.02, 0.25),
    decibels=st.floats(-38, -15),
    margin=st.sampled_from([0, 0.02, 0.1, 0.3, 0.8]),
)
def test_no_consonant_is_cut_whatever_the_margin(tmp_path_factory, onset, closure, coda, decibels, margin):
    word = [hiss(onset, decibels), vowel(0.2), hiss(closure, -60), hiss(coda, decibels)]
    path = saved(tmp_path_factory.getbasetemp() / "word.wav", hiss(margin, -60), *word, hiss(margin, -60))
    assert load_word(path).seconds == pytest.approx(onset + 0.2 + closure + coda + 0.005, abs=0.02)


def test_the_bundled_words_are_played_whole():
    for word in load_words(BUNDLED / "words"):
        assert word.seconds == pytest.approx(
            soundfile.info(BUNDLED / f"words/{word.name}.wav").duration, abs=0.01
        )


def test_a_sentence_keeps_a_quiet_last_word(tmp_path):
    path = saved(tmp_path / "aside.wav", hiss(0.1, -70), vowel(1), hiss(0.7, -70), vowel(0.4, -24))
    assert load_narration(path).seconds == pytest.approx(2.1, abs=0.02)


def test_a_channel_with_a_sound_of_its_own_is_reported(tmp_path):
    soundfile.write(tmp_path / "two.wav", np.c_[vowel(0.5), hiss(0.5, -6)], RATE)
    soundfile.write(tmp_path / "one.wav", np.c_[vowel(0.5), -vowel(0.5, -6)], RATE)
    assert "channels differ" in load_word(tmp_path / "two.wav").changes[0]
    assert load_word(tmp_path / "one.wav").changes == ()


@pytest.mark.parametrize("ending", ["m4a", "ogg"])
def test_a_phones_recording_sounds_like_the_original(ending):
    original, word = load_word(BUNDLED / "words/bembik.wav"), load_word(RECORDINGS / f"bembik.{ending}")
    first, second = (soundfile.read(BytesIO(each.content))[0] for each in (original, word))
    assert word.seconds == pytest.approx(original.seconds, abs=0.02)
    assert np.correlate(first, second, "full").max() > 0.95 * np.linalg.norm(first) * np.linalg.norm(second)


def encoded(path, codec, seconds=1, **options):
    samples = np.tile(0.3 * np.sin(np.arange(48000 * seconds) / 30), (2, 1)).astype(np.float32)
    with av.open(path, "w", options=options) as file:
        stream = file.add_stream(codec, rate=48000)
        frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout="stereo")
        frame.sample_rate, frame.pts = 48000, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize(("name", "codec"), [("a.M4A", "alac"), ("a.opus", "libopus"), ("a.webm", "libopus")])
def test_other_recorders_stereo_files_load(tmp_path, name, codec):
    assert load_word(encoded(tmp_path / name, codec)).seconds == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("share", [0, 0.3, 0.7])
@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [("a.m4a", "aac", {}), ("a.m4a", "aac", {"movflags": "faststart"}), ("a.webm", "libopus", {})],
)
def test_part_of_a_recording_is_refused(tmp_path, name, codec, options, share):
    path = encoded(tmp_path / name, codec, **options)
    path.write_bytes(path.read_bytes()[: round(share * path.stat().st_size)])
    with pytest.raises(InputError, match=f"{name} is damaged"):
        load_word(path)


def test_part_of_a_long_ogg_is_refused(tmp_path):
    path = saved(tmp_path / "a.ogg", hiss(6, 0))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match="its end is missing"):
        load_narration(path)


@pytest.mark.parametrize("ending", ["gif", "bmp"])
def test_a_still_gif_or_bmp_keeps_its_pixels(tmp_path, ending):
    drawing = Image.new("RGB", (8, 8), RED)
    drawing.putpixel((2, 3), BLUE)
    drawing.save(tmp_path / f"a.{ending}")
    assert Image.open(BytesIO(load_picture(tmp_path / f"a.{ending}").content)).tobytes() == drawing.tobytes()


def animation(path, **how):
    first, second = (Image.new("RGB", (8, 8), colour) for colour in (RED, BLUE))
    first.save(path, save_all=True, append_images=[second], duration=[200, 500], **how)
    return path


@pytest.mark.parametrize("ending", ["gif", "png", "webp"])
def test_an_animation_keeps_its_frames_and_their_timing(tmp_path, ending):
    picture = load_picture(animation(tmp_path / f"a.{ending}", lossless=True))
    frames = ImageSequence.Iterator(Image.open(BytesIO(picture.content)))
    played = [(frame.convert("RGB").getpixel((0, 0)), frame.info["duration"]) for frame in frames]
    assert played == [(RED, 200), (BLUE, 500)]
    assert crop_to_content(picture) == picture


def test_a_photographs_preview_is_no_animation(tmp_path):
    assert load_picture(animation(tmp_path / "a.jpg", format="MPO")).media_type == "image/jpeg"


def test_a_drawing_keeps_its_animation(tmp_path):
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="1">'
        '<animate id="grow" attributeName="r" to="4" dur="1s" begin="0s; grow.end+0.5s"/></circle></svg>'
    )
    picture = load_picture(tmp_path / "a.svg")
    assert b'<animate id="n0" attributeName="r" to="4" dur="1s" begin="0s; n0.end+0.5s"' in picture.content
    assert "is animated" in picture.changes[0]


def test_all_of_a_folders_problems_come_at_once(tmp_path):
    saved(tmp_path / "good.wav", vowel(0.3))
    saved(tmp_path / "quiet.wav", np.zeros(RATE))
    saved(tmp_path / "good.flac", vowel(0.4))
    shutil.copy(tmp_path / "good.wav", tmp_path / "twin.wav")
    (tmp_path / "broken.m4a").write_text("not a sound")
    with pytest.raises(InputError, match="has 4 problems") as refusal:
        load_words(tmp_path)
    for problem in (
        "both be called 'good'",
        "broken.m4a is damaged",
        "quiet.wav is silent",
        "the same sound",
    ):
        assert problem in str(refusal.value)


def test_check_says_what_was_trimmed_and_what_moves(tmp_path):
    (tmp_path / "words").mkdir()
    saved(tmp_path / "words/padded.wav", np.zeros(RATE // 2), vowel(0.3), np.zeros(RATE // 5))
    saved(tmp_path / "words/tight.wav", vowel(0.4))
    animation(tmp_path / "wave.gif")
    (tmp_path / "mine.toml").write_text(
        'title = "Mine"\nconsent = "![](wave.gif) Agree?"\n[[block]]\nkind = "word-learning"\n'
        'words = "words"\nconditions.only = { pairs = 2, pairs_per_trial = 1 }\n'
    )
    output = CliRunner().invoke(main, ["check", str(tmp_path / "mine.toml")]).output
    assert "'padded': trimmed 0.49 s from its start and 0.19 s from its end." in output
    assert "'wave': is animated" in output
    assert "tight" not in output
