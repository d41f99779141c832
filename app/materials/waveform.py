"""Mono sound as samples: decode, trim, level and encode it."""

from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import numpy as np
import soundfile

from ..errors import InputError
from .decoding import Samples, read_recording
from .silence import FAINTEST_SPEECH_DB, power, sounding_frames, without_stray_sounds

LEVEL_DB = -23.0
SILENT_DB = -60.0
HIGHEST_PEAK = 0.98
FRAME_SECONDS = 0.005
MP3_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)
LEAST_REPORTED_SECONDS = 0.01


@dataclass(frozen=True)
class Waveform:
    samples: Samples
    rate: int
    # What has been taken out of the recording, in words.
    changes: tuple[str, ...] = ()

    @classmethod
    def decode(cls, content: bytes, path: Path, most_seconds: int) -> Self:
        channels, rate, _ = read_recording(content, path, most_seconds)
        if len(channels) < 4 * FRAME_SECONDS * rate:
            raise InputError(f"{path} is silent: it has next to no samples. Record it again.")
        samples, lost_a_channel = _mono(channels)
        sound = cls(
            samples,
            rate,
            ("its channels differ, and only the strongest is played",) if lost_a_channel else (),
        )
        if sound._frame_powers().max() < power(SILENT_DB):
            raise InputError(f"{path} is silent. Record it again, and check the microphone.")
        return sound if rate in MP3_RATES else sound._resampled(44100)

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @property
    def level_db(self) -> float:
        """RMS level against full scale while there is speech, so that pauses do not count."""
        powers = self._frame_powers()
        return float(10 * np.log10(powers[powers > powers.max() * power(-25)].mean()))

    def trimmed(self, *, is_one_word: bool, faintest_db: float = FAINTEST_SPEECH_DB) -> Self:
        treble = type(self)(np.diff(self.samples, prepend=self.samples[0]), self.rate)
        powers = self._frame_powers()
        sounding = sounding_frames(powers, treble._frame_powers(), faintest_db)
        sounding = without_stray_sounds(sounding, powers, is_one_word)
        # A frame's margin keeps the very start of a consonant.
        start, stop = max(sounding[0] - 1, 0) * self._frame, (sounding[-1] + 2) * self._frame
        samples = self.samples[start:stop].copy()
        # Cutting through noise would click.
        fade = np.linspace(0, 1, self._frame)
        if start > 0:
            samples[: self._frame] *= fade
        if stop < len(self.samples):
            samples[-self._frame :] *= fade[::-1]
        changes = self.changes
        before, after = start / self.rate, max(len(self.samples) - stop, 0) / self.rate
        if max(before, after) >= LEAST_REPORTED_SECONDS:
            changes += (f"trimmed {before:.2f} s from its start and {after:.2f} s from its end",)
        return type(self)(samples, self.rate, changes)

    def levelled(self) -> Self:
        gain = min(10 ** ((LEVEL_DB - self.level_db) / 20), HIGHEST_PEAK / np.abs(self.samples).max())
        return replace(self, samples=self.samples * gain)

    def wav(self) -> bytes:
        return self._encoded(format="WAV", subtype="PCM_16")

    def flac(self) -> bytes:
        return self._encoded(format="FLAC", subtype="PCM_16", compression_level=1)

    def mp3(self) -> bytes:
        return self._encoded(format="MP3", bitrate_mode="VARIABLE", compression_level=0.5)

    @property
    def _frame(self) -> int:
        return round(self.rate * FRAME_SECONDS)

    def _frame_powers(self) -> Samples:
        frames = self.samples[: len(self.samples) // self._frame * self._frame].reshape(-1, self._frame)
        powers: Samples = np.square(frames).mean(axis=1)
        return powers

    def _resampled(self, rate: int) -> Self:
        length = round(self.seconds * rate)
        samples = np.fft.irfft(np.fft.rfft(self.samples), length) * length / len(self.samples)
        return replace(self, samples=samples, rate=rate)

    def _encoded(self, **how: Any) -> bytes:
        file = BytesIO()
        soundfile.write(file, np.round(self.samples * 32768).astype(np.int16), self.rate, **how)
        return file.getvalue()


def _mono(channels: Samples) -> tuple[Samples, bool]:
    """The strongest channel, and whether another held a different sound.

    A mix would cancel channels that are wired in opposite phase.
    """
    centred = channels - channels.mean(axis=0)
    if centred.shape[1] == 1:
        return centred[:, 0], False
    energies = np.square(centred).sum(axis=0)
    samples: Samples = centred[:, energies.argmax()]
    is_audible = energies > energies.max() * power(-20)
    is_unrelated = np.square(samples @ centred) < 0.1 * energies.max() * energies
    return samples, bool((is_audible & is_unrelated).any())
