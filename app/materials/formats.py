"""Which files are stimuli, and what each is called."""

from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from ..errors import InputError
from ..files import read_bytes

MOST_MEGABYTES = 50


@dataclass(frozen=True)
class Medium:
    noun: str
    formats: str
    endings: list[str]
    unsupported_endings: list[str]

    def claims(self, path: Path) -> bool:
        """Whether the file was meant as this kind of stimulus, even if its format cannot be read."""
        return path.suffix.lower() in self.endings + self.unsupported_endings

    def read(self, path: Path) -> bytes:
        if path.suffix.lower() not in self.endings:
            raise InputError(f"{path} is not a {self.noun} that daxlab reads. Save it as {self.formats}.")
        return read_bytes(path, MOST_MEGABYTES)

    def damaged(self, path: Path) -> InputError:
        return InputError(
            f"{path} is damaged, or is not the kind of file that its name says. "
            f"Export it again as {self.formats}."
        )


# FFmpeg's name for the format of each ending that it is given.
FFMPEG_FORMATS = {".m4a": "mov", ".m4v": "mov", ".mov": "mov", ".mp4": "mov", ".webm": "matroska"}
SOUND = Medium(
    "sound",
    "WAV, MP3, M4A, Ogg, WebM, AIFF or FLAC",
    [".wav", ".wave", ".mp3", ".aiff", ".aif", ".aifc", ".flac", ".ogg", ".oga", ".opus", ".m4a", ".webm"],
    [".3gp", ".aac", ".amr", ".au", ".caf", ".mov", ".mp4", ".wma"],
)
PICTURE = Medium(
    "picture",
    "PNG, JPEG, WebP, GIF, BMP or SVG",
    [".png", ".apng", ".jpeg", ".jpg", ".jpe", ".jfif", ".webp", ".gif", ".bmp", ".svg"],
    [".avif", ".emf", ".eps", ".heic", ".heif", ".jxl", ".svgz", ".tif", ".tiff", ".wmf"],
)
VIDEO = Medium("video", "MP4, MOV or WebM", [".mp4", ".m4v", ".mov", ".webm"], [".avi", ".mkv", ".wmv"])


def stimulus_name(path: Path) -> str:
    # macOS stores an accent apart from its letter; people type the two as one.
    return normalize("NFC", path.stem)
