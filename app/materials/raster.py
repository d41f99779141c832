"""Pictures of pixels: upright, in sRGB, no larger than a screen needs, and with nothing but their pixels."""

import struct
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from warnings import catch_warnings

from PIL import ExifTags, Image, ImageCms, ImageOps, ImageSequence

from ..errors import InputError
from .formats import PICTURE

FORMATS = ["PNG", "JPEG", "WEBP", "GIF", "BMP"]
# MPO is a JPEG from a phone, whose further frames are previews and depth maps.
CAMERA_FORMATS = ("JPEG", "MPO")
LONGEST_SIDE = 800
MOST_MEGAPIXELS = 64
FAINTEST_ALPHA = 8
LARGEST_PNG_BYTES = 200_000
LARGEST_EXACT_ANIMATION_BYTES = 1_000_000


class Raster(NamedTuple):
    content: bytes
    media_type: str
    is_animated: bool = False


def clean_raster(content: bytes, path: Path, *, may_be_blank: bool = False) -> Raster:
    too_large = InputError(
        f"{path} is larger than the limit of {MOST_MEGAPIXELS} megapixels, counting every frame. "
        "Scale it down."
    )
    try:
        with catch_warnings(action="ignore"), Image.open(BytesIO(content), formats=FORMATS) as original:
            frame_count = 1 if original.format in CAMERA_FORMATS else getattr(original, "n_frames", 1)
            if original.width * original.height * frame_count > MOST_MEGAPIXELS * 1_000_000:
                raise too_large
            is_photograph = original.format in (*CAMERA_FORMATS, "WEBP")
            frames, durations = _frames(original) if frame_count > 1 else ([_upright_and_small(original)], [])
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error, ImageCms.PyCMSError):
        raise PICTURE.damaged(path) from None
    if not may_be_blank and all(frame.mode == "RGBA" and frame.getbbox() is None for frame in frames):
        raise InputError(f"{path} is wholly transparent. Export it again with its layer visible.")
    if any(frame != frames[0] for frame in frames[1:]):
        return _animation(frames, durations)
    if is_photograph and frames[0].mode == "RGB":
        return Raster(_encoded(frames[0], "JPEG", quality=90, subsampling=0), "image/jpeg")
    return _png_or_webp(frames[0])


def _frames(animation: Image.Image) -> tuple[list[Image.Image], list[int]]:
    """Each frame, and its milliseconds."""
    # A PNG may begin with a still for viewers that cannot animate.
    first = 1 if animation.info.get("default_image") else 0
    frames, durations = [], []
    for frame in islice(ImageSequence.Iterator(animation), first, None):
        frames.append(_upright_and_small(frame))
        # Browsers give 100 ms to a frame that asks for 10 or less.
        asked = round(frame.info.get("duration", 0))
        durations.append(asked if asked > 10 else 100)
    return frames, durations


def _animation(frames: list[Image.Image], durations: list[int]) -> Raster:
    """It always loops, so that it never stands still while a participant decides."""
    how = {"save_all": True, "append_images": frames[1:], "duration": durations, "loop": 0}
    content = _encoded(frames[0], "WEBP", lossless=True, **how)
    if len(content) > LARGEST_EXACT_ANIMATION_BYTES:
        content = min(content, _encoded(frames[0], "WEBP", quality=90, **how), key=len)
    return Raster(content, "image/webp", is_animated=True)


def crop_raster(content: bytes, media_type: str) -> Raster:
    with Image.open(BytesIO(content)) as image:
        if image.mode != "RGBA" or getattr(image, "is_animated", False):
            return Raster(content, media_type)
        # A soft eraser leaves pixels too faint to see.
        visible = image.getchannel("A").point(lambda alpha: alpha >= FAINTEST_ALPHA)
        return _png_or_webp(image.crop(visible.getbbox()))


def _upright_and_small(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    scale = min(LONGEST_SIDE / max(image.size), 1)
    size = (max(round(image.width * scale), 1), max(round(image.height * scale), 1))
    image.draft(None, size)
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    if image.mode == "I;16":
        image = image.point(lambda value: value / 257)
    if image.has_transparency_data:
        image = image.convert("RGBA")
    elif image.mode != "CMYK":
        image = image.convert("RGB")
    image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
    image.info.clear()
    image.getexif()[ExifTags.Base.Orientation] = orientation
    image = _in_srgb(ImageOps.exif_transpose(image), profile)
    is_opaque = image.mode != "RGBA" or image.getchannel("A").getextrema() == (255, 255)
    if is_opaque:
        return image.convert("RGB")
    # An editor's eraser leaves the colours under the transparency, and with them whatever was cut away.
    image.paste(0, mask=image.getchannel("A").point(lambda alpha: 0 if alpha else 255))
    return image


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Phones save wider colours than sRGB, which would look dull once their profile is gone."""
    if not profile or profile[16:19].decode("latin-1") != image.mode[:3]:
        return image
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    srgb = ImageCms.createProfile("sRGB")
    return ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode=mode) or image


def _png_or_webp(image: Image.Image) -> Raster:
    """A drawing stays exact. A photograph as PNG would keep participants waiting."""
    if len(png := _encoded(image, "PNG")) <= LARGEST_PNG_BYTES:
        return Raster(png, "image/png")
    return Raster(_encoded(image, "WEBP", quality=90), "image/webp")


def _encoded(image: Image.Image, file_format: str, **how: Any) -> bytes:
    image.info.clear()
    file = BytesIO()
    image.save(file, file_format, **how)
    return file.getvalue()
