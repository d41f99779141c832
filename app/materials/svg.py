"""An SVG rebuilt from its drawing alone: no script, nothing fetched, no names."""

import re
from base64 import b64decode, b64encode
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, tostring

from defusedxml.ElementTree import DefusedXMLParser

from ..errors import InputError
from .formats import PICTURE
from .svg_styles import Aliases, clean_style_sheet, clean_value

NAMESPACE = "http://www.w3.org/2000/svg"
MOST_MEGABYTES = 10
MOST_ELEMENTS = 100_000
MOST_DEPTH = 100

SHAPES = {"circle", "ellipse", "image", "line", "path", "polygon", "polyline", "rect", "text"}
TEXT = {"text", "textPath", "tspan"}
ANIMATIONS = {"animate", "animateMotion", "animateTransform", "set"}
ELEMENTS = SHAPES | TEXT | ANIMATIONS | {
    "a", "clipPath", "defs", "filter", "g", "linearGradient", "marker", "mask", "pattern", "radialGradient",
    "mpath", "stop", "style", "svg", "switch", "symbol", "use",
    "feBlend", "feColorMatrix", "feComponentTransfer", "feComposite", "feConvolveMatrix", "feDiffuseLighting",
    "feDisplacementMap", "feDistantLight", "feDropShadow", "feFlood", "feFuncA", "feFuncB", "feFuncG",
    "feFuncR", "feGaussianBlur", "feImage", "feMerge", "feMergeNode", "feMorphology", "feOffset",
    "fePointLight", "feSpecularLighting", "feSpotLight", "feTile", "feTurbulence",
}  # fmt: skip
LINKS = {"href", "{http://www.w3.org/1999/xlink}href"}
KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
UNWANTED_ATTRIBUTE = re.compile(r"\{|on|data-|aria-|(role|name|title|alt|label|src|href|ping)$", re.I)
EMBEDDED_RASTER = re.compile(r"data:(?:image|img)/(?:png|jpe?g|webp|gif|bmp);base64,(.*)", re.I | re.S)
TIMED_BY_ID = re.compile(r"([^\W\d][\w-]*)(?=\.(?:begin|end|repeat))")
LENGTH = re.compile(r"\s*(\d+(?:\.\d*)?(?:e[-+]?\d+)?|\.\d+)\s*(|px|pt|pc|mm|cm|in)\s*", re.I)
PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}


def clean_svg(content: bytes, path: Path) -> tuple[bytes, bool]:
    """The new content, and whether it is animated."""
    cleaner = _Cleaner(path)
    drawing = cleaner.copy(_parse(content, path), "svg", depth=0)
    if not any(element.tag in SHAPES for element in drawing.iter()):
        raise InputError(f"{path} draws nothing by itself. If it links to a picture, embed that picture.")
    _make_scalable(drawing, path)
    drawing.set("xmlns", NAMESPACE)
    return tostring(drawing, encoding="unicode").encode(), cleaner.is_animated


def _parse(content: bytes, path: Path) -> Element:
    if len(content) > MOST_MEGABYTES * 1_000_000:
        raise _too_complex(path, f"{MOST_MEGABYTES} MB")
    most_entity_length = MOST_MEGABYTES * 1_000_000 // (content.count(b"&") + 1)

    # Illustrator abbreviates with entities, so plain short ones must pass.
    def check_entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter or "&" in value or len(value) > most_entity_length:
            raise InputError(f"{path} defines the unsafe XML entity '{name}'. Save it as plain SVG.")

    parser = DefusedXMLParser(target=TreeBuilder(), forbid_entities=False)
    parser.parser.EntityDeclHandler = check_entity
    parser.parser.specified_attributes = True
    try:
        parser.feed(content.lstrip())
        root: Element = parser.close()
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path} is not valid SVG ({error}). Export it again.") from None
    if _tag(root) != "svg":
        raise InputError(f"{path} is XML, but not SVG. Export it again.")
    if sum(1 for _ in root.iter()) > MOST_ELEMENTS:
        raise _too_complex(path, f"{MOST_ELEMENTS:,} elements")
    return root


class _Cleaner:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.aliases = Aliases()
        self.is_animated = False

    def copy(self, source: Element, tag: str, depth: int) -> Element:
        if depth > MOST_DEPTH:
            raise _too_complex(self.path, f"{MOST_DEPTH} levels of nested groups")
        element = Element(tag, self._attributes(source))
        if tag in ANIMATIONS or (tag == "style" and "@keyframes" in (source.text or "")):
            self.is_animated = True
        if tag == "style":
            element.text = clean_style_sheet(source.text or "", self.aliases)
            return element
        if tag in TEXT:
            element.text = source.text
        for child in source:
            child_tag = _tag(child)
            if child_tag == "a":
                child_tag = "tspan" if tag in TEXT else "g"
            if child_tag in ELEMENTS and not _animates_unwanted_attribute(child):
                copy = self.copy(child, child_tag, depth + 1)
                if child_tag != "image" or "href" in copy.attrib:
                    element.append(copy)
            if tag in TEXT and child.tail:
                _append_text(element, child.tail)
        return element

    def _attributes(self, source: Element) -> dict[str, str]:
        kept = {}
        for name, value in source.items():
            if name in LINKS:
                if link := self._link(value.strip(), _tag(source)):
                    kept["href"] = link
            elif name == "id":
                kept[name] = self.aliases[value]
            elif name == "class":
                kept[name] = " ".join(self.aliases[word] for word in value.split())
            elif name in ("begin", "end"):
                kept[name] = TIMED_BY_ID.sub(lambda other: self.aliases[other[0]], value)
            elif name == KEEP_SPACES or not UNWANTED_ATTRIBUTE.match(name):
                kept[name] = clean_value(value, self.aliases)
        return kept

    def _link(self, target: str, tag: str) -> str | None:
        if target.startswith("#") and tag not in ("a", "image"):
            return f"#{self.aliases[unquote(target[1:])]}"
        if tag not in ("image", "feImage"):
            return None
        if not (embedded := EMBEDDED_RASTER.match(target)):
            # The editor showed this picture, so losing it in silence would change the stimulus.
            if target.startswith("data:image/") or (
                "//" not in target.removeprefix("file://") and PICTURE.claims(Path(target))
            ):
                raise InputError(f"{self.path} links to '{target[:60]}'. Embed that picture as PNG or JPEG.")
            return None
        from .raster import clean_raster

        try:
            content = b64decode(embedded[1])
        except ValueError:
            raise InputError(f"{self.path} embeds a damaged picture. Export it again.") from None
        content, media_type, is_animated = clean_raster(content, self.path, may_be_blank=True)
        self.is_animated |= is_animated
        return f"data:{media_type};base64,{b64encode(content).decode()}"


def _tag(element: Element) -> str:
    return element.tag.removeprefix(f"{{{NAMESPACE}}}")


def _animates_unwanted_attribute(element: Element) -> bool:
    """An animation could otherwise put back a link or a script."""
    name = element.get("attributeName", "").strip()
    return ":" in name or bool(UNWANTED_ATTRIBUTE.match(name))


def _append_text(element: Element, text: str) -> None:
    if len(element):
        element[-1].tail = (element[-1].tail or "") + text
    else:
        element.text = (element.text or "") + text


def _make_scalable(drawing: Element, path: Path) -> None:
    size = [_pixels(drawing.get(side, "")) for side in ("width", "height")]
    frame = [_pixels(number) for number in drawing.get("viewBox", "").replace(",", " ").split()[2:]]
    has_frame = len(frame) == 2 and all(frame)
    if not has_frame and not all(size):
        raise InputError(f"{path} does not say how large it is. Give it a viewBox, or a width and a height.")
    if not has_frame:
        drawing.set("viewBox", f"0 0 {size[0]:g} {size[1]:g}")
    if not all(size):
        drawing.attrib.update(width=f"{frame[0]:g}", height=f"{frame[1]:g}")


def _pixels(length: str) -> float:
    match = LENGTH.fullmatch(length)
    return float(match[1]) * PIXELS[match[2].lower()] if match else 0


def _too_complex(path: Path, limit: str) -> InputError:
    return InputError(f"{path} is past an SVG's limit of {limit}. Simplify it, or export it as PNG.")
