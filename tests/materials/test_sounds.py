from io import BytesIO

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.errors import InputError
from daxlab.materials import BUNDLED, load_narration, load_word


def recording(rate=44100, seconds=0.5, before=0.6, after=0.4, amplitude=0.3, noise=0.0):
    tone = amplitude * np.sin(2 * np.pi * 220 * np.arange(round(seconds * rate)) / rate)
    samples = np.pad(tone, (round(before * rate), round(after * rate)))
    return samples + np.random.default_rng(0).normal(0, noise, len(samples))


def saved(path, samples, rate=44100, **how):
    soundfile.write(path, samples, rate, **how)
    return path


def decibels(stimulus):
    return 10 * np.log10(np.mean(soundfile.read(BytesIO(stimulus.content))[0] ** 2))


@pytest.mark.parametrize(
    ("name", "rate", "how"),
    [
        ("dax.wav", 48000, {"subtype": "PCM_24"}),
        ("dax.WAV", 96000, {"subtype": "FLOAT"}),
        ("dax.mp3", 44100, {}),
        ("dax.aif", 22254, {"format": "AIFF"}),
        ("dax.flac", 16000, {}),
    ],
)
def test_every_format_becomes_a_trimmed_mono_wav(tmp_path, name, rate, how):
    samples = recording(rate)
    word = load_word(saved(tmp_path / name, np.c_[samples, samples], rate, **how))
    info = soundfile.info(BytesIO(word.content))
    assert (word.name, word.media_type) == ("dax", "audio/wav")
    assert (info.format, info.subtype, info.channels) == ("WAV", "PCM_16", 1)
    assert word.seconds == info.duration == pytest.approx(0.5, abs=0.03)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.floats(0.01, 0.9), st.floats(0, 1), st.floats(0, 1), st.floats(-0.05, 0.05))
def test_gain_silence_and_offset_change_neither_length_nor_loudness(
    tmp_path_factory, amplitude, before, after, offset
):
    samples = recording(amplitude=amplitude, before=before, after=after) + offset
    word = load_word(saved(tmp_path_factory.getbasetemp() / "dax.wav", samples))
    assert word.seconds == pytest.approx(0.5, abs=0.025)
    assert decibels(word) == pytest.approx(-23, abs=0.3)


def test_room_noise_and_mouse_clicks_are_trimmed(tmp_path):
    samples = recording(amplitude=0.1, noise=0.002)
    samples[2000:2200] = samples[-900:-700] = 0.9
    word = load_word(saved(tmp_path / "dax.wav", samples))
    assert word.seconds == pytest.approx(0.5, abs=0.03)
    assert decibels(word) == pytest.approx(-23, abs=0.3)


@pytest.mark.parametrize(
    "room",
    [
        lambda second, hiss: 0.003 * hiss * (second > 0.4),
        lambda second, hiss: 0.003 * hiss * np.minimum(2 * second, 1) ** 3,
        lambda second, hiss: 0.01 * hiss,
        lambda second, hiss: 0.02 * np.sin(2 * np.pi * 50 * second),
        lambda second, hiss: 0.005 * hiss * (abs(second - 0.3) < 0.12),
    ],
    ids=["starts-with-zeros", "fades-in", "loud-hiss", "mains-hum", "breath"],
)
def test_a_word_is_found_in_a_real_room(tmp_path, room):
    word, rate = soundfile.read(BUNDLED / "sound-check/taxi.wav")
    samples = np.pad(word, rate)
    samples += room(np.arange(len(samples)) / rate, np.random.default_rng(0).normal(size=len(samples)))
    found = load_word(saved(tmp_path / "taxi.wav", samples, rate))
    assert found.seconds == pytest.approx(len(word) / rate, abs=0.05)


def test_a_faint_first_consonant_is_kept(tmp_path):
    hiss = np.random.default_rng(0).normal(0, 0.004, 4410)
    samples = np.r_[np.zeros(20000), hiss, recording(before=0)]
    assert load_word(saved(tmp_path / "fid.wav", samples)).seconds == pytest.approx(0.6, abs=0.03)


@pytest.mark.parametrize("gains", [(0, 1), (1, -1)])
def test_a_dead_or_inverted_channel_loses_nothing(tmp_path, gains):
    stereo = load_word(saved(tmp_path / "stereo.wav", np.outer(recording(), gains)))
    assert stereo.seconds == pytest.approx(0.5, abs=0.03)
    assert decibels(stereo) == pytest.approx(-23, abs=0.3)


@pytest.mark.parametrize("load", [load_word, load_narration])
@pytest.mark.parametrize("ending", ["wav", "mp3", "flac"])
def test_tags_are_dropped_and_bytes_repeat(tmp_path, load, ending):
    path = tmp_path / f"dax.{ending}"
    with soundfile.SoundFile(path, "w", 22050, 1) as file:
        file.title = "the hammer"
        file.write(recording(22050))
    assert b"hammer" in path.read_bytes()
    assert b"hammer" not in load(path).content
    assert load(path) == load(path)


def test_narration_becomes_a_small_mp3_that_is_then_left_alone(tmp_path):
    narration = load_narration(saved(tmp_path / "hello.wav", recording(seconds=5, noise=0.001)))
    assert narration.media_type == "audio/mpeg"
    assert narration.seconds == pytest.approx(5, abs=0.03)
    assert len(narration.content) < 65_000
    (tmp_path / "hello.mp3").write_bytes(narration.content)
    assert load_narration(tmp_path / "hello.mp3") == narration


@pytest.mark.parametrize("how", [{"amplitude": 0.01, "before": 0, "after": 0}, {"amplitude": 0.1}])
def test_a_small_mp3_of_narration_is_still_levelled_and_trimmed(tmp_path, how):
    narration = load_narration(saved(tmp_path / "hello.mp3", recording(22050, seconds=2, **how), 22050))
    assert narration.seconds == pytest.approx(2, abs=0.05)
    assert decibels(narration) == pytest.approx(-23, abs=0.5)


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        (np.zeros(9000), "is silent"),
        (recording(amplitude=0, noise=0.0001), "is silent"),
        (np.zeros(0), "is silent"),
        (np.full(9000, np.nan), "is damaged"),
        (recording(seconds=31), "is longer than the limit of 30 s"),
    ],
)
def test_unusable_sound_is_refused_by_name(tmp_path, samples, message):
    with pytest.raises(InputError, match=f"dax.wav {message}"):
        load_word(saved(tmp_path / "dax.wav", samples, subtype="FLOAT"))


@pytest.mark.parametrize("share", [0, 0.002, 0.6])
@pytest.mark.parametrize("ending", ["wav", "aiff", "flac", "mp3", "ogg"])
def test_a_file_that_was_cut_short_is_refused(tmp_path, ending, share):
    path = saved(tmp_path / f"dax.{ending}", recording(before=0, after=0, seconds=1, noise=0.01))
    content = path.read_bytes()
    path.write_bytes(content[: round(share * len(content))])
    with pytest.raises(InputError, match=f"dax.{ending} is damaged"):
        load_word(path)


def test_a_streamed_wav_that_does_not_know_its_size_loads(tmp_path):
    path = saved(tmp_path / "dax.wav", recording())
    whole, content = load_word(path), path.read_bytes()
    path.write_bytes(content[:4] + b"\xff" * 4 + content[8:40] + b"\xff" * 4 + content[44:])
    assert load_word(path) == whole
