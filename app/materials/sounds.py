"""Spoken words and sentences, ready for a browser."""

from pathlib import Path

from .formats import SOUND, stimulus_name
from .remembering import remembered
from .stimulus import Stimulus

MOST_WORD_SECONDS = 30
MOST_NARRATION_SECONDS = 180
SMALL_MP3_BYTES_A_SECOND = 12_500


def load_word(path: Path) -> Stimulus:
    """A word as mono 16-bit WAV, which starts without delay: trimmed, and as loud as every other."""
    return _word(SOUND.read(path), path)


@remembered
def _word(content: bytes, path: Path) -> Stimulus:
    from .waveform import Waveform

    sound = Waveform.decode(content, path, MOST_WORD_SECONDS)
    sound = sound.trimmed(is_one_word=True).levelled()
    return Stimulus(stimulus_name(path), sound.wav(), "audio/wav", sound.seconds, sound.changes)


def load_narration(path: Path) -> Stimulus:
    """A sentence or longer as MP3. One that needs no change is kept, since each encoding loses quality."""
    return _narration(SOUND.read(path), path)


@remembered
def _narration(content: bytes, path: Path) -> Stimulus:
    from .waveform import LEVEL_DB, Waveform

    sound = Waveform.decode(content, path, MOST_NARRATION_SECONDS)
    trimmed = sound.trimmed(is_one_word=False)
    is_small = len(content) <= SMALL_MP3_BYTES_A_SECOND * sound.seconds
    is_prepared = sound.seconds - trimmed.seconds < 0.05 and abs(sound.level_db - LEVEL_DB) < 1
    if is_small and is_prepared and _is_untagged_mp3(content):
        return Stimulus(stimulus_name(path), content, "audio/mpeg", sound.seconds)
    sound = trimmed.levelled()
    return Stimulus(stimulus_name(path), sound.mp3(), "audio/mpeg", sound.seconds, sound.changes)


def load_sound(path: Path) -> Stimulus:
    """A sound whose use is not known, taken for a word if it is short."""
    from .waveform import Waveform

    sound = Waveform.decode(SOUND.read(path), path, MOST_NARRATION_SECONDS)
    return load_word(path) if sound.trimmed(is_one_word=True).seconds < 2 else load_narration(path)


def _is_untagged_mp3(content: bytes) -> bool:
    starts_with_frame = content[0] == 0xFF and content[1] & 0xE6 == 0xE2
    ends_with_tag = content[-128:-125] == b"TAG" or content[-10:-7] == b"3DI" or b"APETAGEX" in content
    return starts_with_frame and not ends_with_tag
