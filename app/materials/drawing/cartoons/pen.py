"""What every cartoon is made of: SVG elements in a frame of 200 by 200, in one ink and lit from top left."""

from zlib import crc32

INK = "#35304a"
WHITE = "#ffffff"
CREAM = "#f6ead6"
RED = "#e8483f"
ORANGE = "#ff9f3a"
YELLOW = "#ffd83d"
LIME = "#93cf45"
GREEN = "#52ad55"
TEAL = "#35b5ae"
SKY = "#bfe6fa"
BLUE = "#4a8fe0"
PURPLE = "#9461c9"
PINK = "#ffb3c1"
ROSE = "#f4849b"
TAN = "#dcae78"
BROWN = "#a8703f"
SILVER = "#d3d9e3"
GREY = "#a3a8b8"
CHARCOAL = "#565469"
SHADE = 0.85


def picture(*parts: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 200">\n'
        f'<g stroke="{INK}" stroke-width="2.5" stroke-linecap="round" stroke-linejoin="round">\n'
        f"{''.join(parts)}</g>\n</svg>\n"
    )


def solid(path: str, colour: str, *markings: str) -> str:
    """An outlined shape, shaded along its lower right. Its markings are cut off at its edge."""
    clip = f"c{crc32(path.encode()):x}"
    shadow = "".join(f"{round(SHADE * level):02x}" for level in bytes.fromhex(colour[1:]))
    return (
        f'<clipPath id="{clip}"><path d="{path}"/></clipPath>\n<g clip-path="url(#{clip})">\n'
        + patch(path, f"#{shadow}")
        + moved("translate(-5 -5)", patch(path, colour))
        + f"{''.join(markings)}</g>\n"
        + flat(path, "none")
    )


def flat(path: str, colour: str) -> str:
    """An outlined shape without shading."""
    return f'<path d="{path}" fill="{colour}" fill-rule="evenodd"/>\n'


def patch(path: str, colour: str) -> str:
    """A shape without an outline."""
    return f'<path d="{path}" fill="{colour}" stroke="none"/>\n'


def line(path: str, width: float = 2.5, colour: str = INK) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>\n'


def tube(path: str, width: float, colour: str) -> str:
    """A thick line with an outline."""
    return line(path, width + 5) + line(path, width, colour)


def oval(x: float, y: float, across: float, down: float | None = None) -> str:
    """The path of an ellipse with these radii, or of a circle."""
    arc = f"a{across:g} {down or across:g} 0 1 0"
    return f"M{x - across:g} {y:g}{arc} {2 * across:g} 0{arc} {-2 * across:g} 0Z"


def box(left: float, top: float, width: float, height: float, corner: float = 3) -> str:
    """The path of a rectangle with round corners."""
    arc, across, down = f"a{corner} {corner} 0 0 1", width - 2 * corner, height - 2 * corner
    return (
        f"M{left + corner} {top}h{across}{arc} {corner} {corner}v{down}{arc} {-corner} {corner}"
        f"h{-across}{arc} {-corner} {-corner}v{-down}{arc} {corner} {-corner}Z"
    )


def moved(transform: str, *parts: str) -> str:
    return f'<g transform="{transform}">\n{"".join(parts)}</g>\n'


def mirrored(*parts: str) -> str:
    return moved("matrix(-1 0 0 1 200 0)", *parts)


def both_sides(*parts: str) -> str:
    return "".join(parts) + mirrored(*parts)


def eye(x: float, y: float, radius: float = 4.5) -> str:
    return patch(oval(x, y, radius), INK) + patch(oval(x + radius / 3, y - radius / 3, radius / 3), WHITE)


def gleam(path: str, width: float = 5) -> str:
    return f'<g opacity=".6">{line(path, width, WHITE)}</g>\n'


def ground(y: float = 188, radius: float = 62) -> str:
    """The shadow under a thing that stands."""
    return f'<g opacity=".12">{patch(oval(100, y, radius, 5), INK)}</g>\n'
