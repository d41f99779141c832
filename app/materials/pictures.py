"""Pictures, ready for a browser."""

from pathlib import Path

from .formats import PICTURE, stimulus_name
from .stimulus import Stimulus
from .svg import clean_svg

SVG = "image/svg+xml"


def load_picture(path: Path) -> Stimulus:
    """A picture that looks as it did, in the same frame, with nothing in it that runs or tells its name."""
    content = PICTURE.read(path)
    if path.suffix.lower() == ".svg":
        return Stimulus(stimulus_name(path), clean_svg(content, path), SVG)
    from .raster import clean_raster

    return Stimulus(stimulus_name(path), *clean_raster(content, path))


def crop_to_content(picture: Stimulus) -> Stimulus:
    """A raster layer without its transparent margins, to serve as an icon. An SVG is returned as it is."""
    if picture.media_type == SVG:
        return picture
    from .raster import crop_raster

    return Stimulus(picture.name, *crop_raster(picture.content, picture.media_type))
