"""Pictures, ready for a browser."""

from pathlib import Path

from .formats import PICTURE, stimulus_name
from .remembering import remembered
from .stimulus import Stimulus
from .svg import clean_svg

SVG = "image/svg+xml"


def load_picture(path: Path) -> Stimulus:
    """A picture that looks as it did, in the same frame, with nothing in it that runs or tells its name."""
    return _picture(PICTURE.read(path), path)


@remembered
def _picture(content: bytes, path: Path) -> Stimulus:
    if path.suffix.lower() == ".svg":
        content, is_animated = clean_svg(content, path)
        media_type, change = SVG, "is animated"
    else:
        from .raster import clean_raster

        content, media_type, is_animated = clean_raster(content, path)
        change = "is animated, and plays in a loop"
    return Stimulus(stimulus_name(path), content, media_type, changes=(change,) if is_animated else ())


def crop_to_content(picture: Stimulus) -> Stimulus:
    """A raster layer without its transparent margins, to serve as an icon. An SVG is returned as it is."""
    if picture.media_type == SVG:
        return picture
    from .raster import crop_raster

    cropped = crop_raster(picture.content, picture.media_type)
    return Stimulus(picture.name, cropped.content, cropped.media_type, changes=picture.changes)
