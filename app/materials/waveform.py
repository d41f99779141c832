"""Mono sound as samples: decode, trim, level and encode it."""

import re
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import numpy as np
import soundfile
from numpy.typing import NDArray

from ..errors import InputError
from .formats import SOUND
from .silence import power, speech_frames

Samples = NDArray[np.float64]

LEVEL_DB = -23.0
SILENT_DB = -60.0
HIGHEST_PEAK = 0.98
FRAME_SECONDS = 0.005
MP3_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)
MOST_SAMPLES_A_SECOND = 2 * 192_000


@dataclass(frozen=True)
class Waveform:
    samples: Samples
    rate: int

    @classmethod
    def decode(cls, content: bytes, path: Path, most_seconds: int) -> Self:
        try:
            with soundfile.SoundFile(BytesIO(content)) as file:
                rate = file.samplerate
                if rate < MP3_RATES[0] or rate * file.channels > MOST_SAMPLES_A_SECOND:
                    raise InputError(f"{path} must be mono or stereo, at 8 to 192 kHz. Export it again.")
                channels = file.read(most_seconds * rate + 1, always_2d=True)
                is_cut_short = _is_cut_short(file, len(channels), content)
        except soundfile.SoundFileError:
            raise InputError(
                f"{path} is damaged, or is not the kind of file that its name says. "
                f"Export it again as {SOUND.formats}."
            ) from None
        if len(channels) > most_seconds * rate:
            raise InputError(f"{path} is longer than the limit of {most_seconds} s. Cut it shorter.")
        if is_cut_short:
            raise InputError(f"{path} is damaged: its end is missing. Copy or export it again.")
        if not np.isfinite(channels).all():
            raise InputError(f"{path} is damaged: some samples are not numbers. Export it again.")
        if len(channels) < 4 * FRAME_SECONDS * rate:
            raise InputError(f"{path} is silent: it has next to no samples. Record it again.")
        sound = cls(_mono(channels), rate)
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

    def trimmed(self) -> Self:
        treble = type(self)(np.diff(self.samples, prepend=self.samples[0]), self.rate)
        sounding = speech_frames(self._frame_powers(), treble._frame_powers())
        # A frame's margin keeps the very start of a consonant.
        start, stop = max(sounding[0] - 1, 0) * self._frame, (sounding[-1] + 2) * self._frame
        samples = self.samples[start:stop].copy()
        # Cutting through noise would click.
        fade = np.linspace(0, 1, self._frame)
        if start > 0:
            samples[: self._frame] *= fade
        if stop < len(self.samples):
            samples[-self._frame :] *= fade[::-1]
        return type(self)(samples, self.rate)

    def levelled(self) -> Self:
        gain = min(10 ** ((LEVEL_DB - self.level_db) / 20), HIGHEST_PEAK / np.abs(self.samples).max())
        return type(self)(self.samples * gain, self.rate)

    def wav(self) -> bytes:
        return self._encoded(format="WAV", subtype="PCM_16")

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
        return type(self)(np.fft.irfft(np.fft.rfft(self.samples), length) * length / len(self.samples), rate)

    def _encoded(self, **how: Any) -> bytes:
        file = BytesIO()
        soundfile.write(file, np.round(self.samples * 32768).astype(np.int16), self.rate, **how)
        return file.getvalue()


def _is_cut_short(file: soundfile.SoundFile, samples_read: int, content: bytes) -> bool:
    """libsndfile reads what there is of half a file, and notes the rest only in its log."""
    if file.format == "MP3":
        states_length = b"Xing" in content or b"Info" in content
        return states_length and bool(samples_read < 0.9 * file.frames)
    sizes = re.search(r"(?:data|SSND) : (\d+) \(should be (\d+)\)", file.extra_info)
    # A recorder that streams cannot know the size, and declares a huge one.
    return sizes is not None and int(sizes[2]) + 64 < int(sizes[1]) < 2**30


def _mono(channels: Samples) -> Samples:
    centred = channels - channels.mean(axis=0)
    # The strongest channel, not the mix: channels wired in opposite phase would cancel.
    samples: Samples = centred[:, np.square(centred).sum(axis=0).argmax()]
    return samples
