"""A sound file's samples. libsndfile reads most formats, and FFmpeg those that phones and browsers record."""

import re
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from numpy.typing import NDArray

from ..errors import InputError
from .formats import FFMPEG_FORMATS, SOUND

Samples = NDArray[np.float64]

LOWEST_RATE = 8000
MOST_SAMPLES_A_SECOND = 2 * 192_000


class Recording(NamedTuple):
    """`channels` has a column for each channel."""

    channels: Samples
    rate: int
    is_cut_short: bool


def read_recording(content: bytes, path: Path, most_seconds: int) -> Recording:
    read = _with_ffmpeg if path.suffix.lower() in FFMPEG_FORMATS else _with_libsndfile
    recording = read(content, path, most_seconds)
    if len(recording.channels) > most_seconds * recording.rate:
        raise InputError(f"{path} is longer than the limit of {most_seconds} s. Cut it shorter.")
    if recording.is_cut_short:
        raise InputError(f"{path} is damaged: its end is missing. Copy or export it again.")
    if not np.isfinite(recording.channels).all():
        raise InputError(f"{path} is damaged: some samples are not numbers. Export it again.")
    return recording


def _with_libsndfile(content: bytes, path: Path, most_seconds: int) -> Recording:
    try:
        with soundfile.SoundFile(BytesIO(content)) as file:
            _check_rate(path, file.samplerate, file.channels)
            channels = file.read(most_seconds * file.samplerate + 1, always_2d=True)
            return Recording(channels, file.samplerate, _is_cut_short(file, len(channels), content))
    except soundfile.SoundFileError:
        raise SOUND.damaged(path) from None


def _is_cut_short(file: soundfile.SoundFile, samples_read: int, content: bytes) -> bool:
    """libsndfile reads what there is of half a file, and notes the rest only in its log."""
    if file.format == "MP3":
        states_length = b"Xing" in content or b"Info" in content
        return states_length and bool(samples_read < 0.9 * file.frames)
    if file.format == "OGG":
        return samples_read < file.frames or "Junk after the last page" in file.extra_info
    sizes = re.search(r"(?:data|SSND) : (\d+) \(should be (\d+)\)", file.extra_info)
    # A recorder that streams cannot know the size, and declares a huge one.
    return sizes is not None and int(sizes[2]) + 64 < int(sizes[1]) < 2**30


def _with_ffmpeg(content: bytes, path: Path, most_seconds: int) -> Recording:
    import av

    try:
        # Left to guess the format, FFmpeg would also follow playlists to other files.
        with av.open(
            BytesIO(content), "r", FFMPEG_FORMATS[path.suffix.lower()], metadata_errors="ignore"
        ) as file:
            if not file.streams.audio:
                raise SOUND.damaged(path)
            as_floats = av.AudioResampler(format="dblp")
            parts, length, rate = [], 0, 0
            for frame in file.decode(audio=0):
                rate = frame.sample_rate
                _check_rate(path, rate, len(frame.layout.channels))
                parts += [part.to_ndarray().T for part in as_floats.resample(frame)]
                if (length := length + frame.samples) > most_seconds * rate:
                    break
            samples = np.concatenate(parts, dtype=np.float64)
            stated_seconds = (file.duration or 0) / av.time_base
    except (av.FFmpegError, ValueError):
        raise SOUND.damaged(path) from None
    # The stated length may include the encoder's padding.
    return Recording(samples, rate, length / rate < stated_seconds - 0.15)


def _check_rate(path: Path, rate: int, channels: int) -> None:
    if rate < LOWEST_RATE or rate * channels > MOST_SAMPLES_A_SECOND:
        raise InputError(f"{path} must be mono or stereo, at 8 to 192 kHz. Export it again.")
