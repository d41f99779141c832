"""PNG, JPEG and WebP: upright, in sRGB, no larger than a screen needs, and with only their pixels."""

from io import BytesIO
from pathlib import Path
from warnings import catch_warnings

from PIL import ExifTags, Image, ImageCms, ImageOps

from ..errors import InputError
from .formats import PICTURE

FORMATS = ["PNG", "JPEG", "WEBP"]
LONGEST_SIDE = 800
MOST_MEGAPIXELS = 64
FAINTEST_ALPHA = 8
LARGEST_PNG_BYTES = 200_000


def clean_raster(content: bytes, path: Path, *, may_be_blank: bool = False) -> tuple[bytes, str]:
    """The picture's new content, and its media type."""
    too_large = InputError(f"{path} is larger than the limit of {MOST_MEGAPIXELS} megapixels. Scale it down.")
    try:
        with catch_warnings(action="ignore"), Image.open(BytesIO(content), formats=FORMATS) as original:
            if original.width * original.height > MOST_MEGAPIXELS * 1_000_000:
                raise too_large
            is_photograph = original.format != "PNG"
            image = _upright_and_small(original)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError, ImageCms.PyCMSError):
        raise InputError(
            f"{path} is damaged, or is not the kind of file that its name says. "
            f"Export it again as {PICTURE.formats}."
        ) from None
    if not may_be_blank and image.mode == "RGBA" and image.getbbox() is None:
        raise InputError(f"{path} is wholly transparent. Export it again with its layer visible.")
    if is_photograph and image.mode == "RGB":
        return _encoded(image, "JPEG", quality=90, subsampling=0), "image/jpeg"
    return _png_or_webp(image)


def crop_raster(content: bytes, media_type: str) -> tuple[bytes, str]:
    with Image.open(BytesIO(content)) as image:
        if image.mode != "RGBA":
            return content, media_type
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


def _png_or_webp(image: Image.Image) -> tuple[bytes, str]:
    """A drawing stays exact. A photograph as PNG would keep participants waiting."""
    if len(png := _encoded(image, "PNG")) <= LARGEST_PNG_BYTES:
        return png, "image/png"
    return _encoded(image, "WEBP", quality=90), "image/webp"


def _encoded(image: Image.Image, file_format: str, **how: int) -> bytes:
    image.info.clear()
    file = BytesIO()
    image.save(file, file_format, **how)
    return file.getvalue()
