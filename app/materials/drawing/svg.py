"""A tool as SVG text: one outline weight, and soft shading across each part."""

from collections.abc import Iterator
from itertools import cycle, groupby
from random import Random

from .shapes import Material, Part, Shape
from .silhouette import Square

SIDE = 600
OUTLINE = 8
INK = "#2b2a33"

Tones = tuple[str, str, str]
"""A material's highlight, body colour and shadow."""
Palette = dict[Material, Tones]

STEEL: Tones = ("#f4f7fa", "#b4bec9", "#7b8795")
RUBBER: Tones = ("#8c909b", "#585c68", "#3b3e48")
TRIMS: tuple[Tones, ...] = (("#fbe9a9", "#dab24f", "#a37a28"), ("#f9cfae", "#d78d5c", "#9f5a33"))
WOODS: tuple[Tones, ...] = (
    ("#f3d9ab", "#dab377", "#ad8248"),
    ("#dda871", "#b67a43", "#83502a"),
    ("#bb8466", "#8e583c", "#613826"),
)
PAINTS: tuple[Tones, ...] = (
    ("#f3968a", "#d6503f", "#9c3128"),
    ("#fbc184", "#ee8d33", "#b65f1a"),
    ("#b4d98c", "#72a846", "#49772c"),
    ("#8fdad0", "#35a399", "#21716d"),
    ("#9cc4ef", "#4886cc", "#2d5a96"),
    ("#c7abe3", "#9067bb", "#634389"),
    ("#f0a9c2", "#cf6590", "#974065"),
    ("#fdeb9a", "#f0c93a", "#bb9420"),
)


def choose_palette(rng: Random) -> Palette:
    return {
        "metal": STEEL,
        "rubber": RUBBER,
        "trim": rng.choice(TRIMS),
        "wood": rng.choice(WOODS),
        "paint": rng.choice(PAINTS),
    }


def other_palettes(palette: Palette, rng: Random) -> Iterator[Palette]:
    """Endless palettes for further exemplars. Each paints the wood and the steel too, in turn."""
    paints = [paint for paint in PAINTS if paint != palette["paint"]]
    rng.shuffle(paints)
    for number, paint in enumerate(cycle(paints)):
        # Some tools have no painted part, and would otherwise all be alike.
        repainted: Material = "metal" if number % 2 else "wood"
        yield choose_palette(rng) | {"paint": paint, repainted: paint}


def to_svg(tool: Part, square: Square, palette: Palette) -> str:
    scale = SIDE / square.side
    filled = {shape.material for shape in tool if not shape.width}
    gradients = "".join(
        _gradient(material, tones) for material, tones in palette.items() if material in filled
    )
    groups = []
    for (origin, angle), shapes in groupby(tool, lambda shape: (shape.origin, round(shape.angle) % 360)):
        turn = f" rotate({angle})" if angle else ""
        paths = "".join(_element(shape, scale, palette) for shape in shapes)
        groups.append(f'<g transform="translate({_xy((origin - square.corner) * scale)}){turn}">{paths}</g>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}"><defs>{gradients}</defs>'
        f'<g fill="none" fill-rule="evenodd" stroke="{INK}" stroke-width="{OUTLINE}" stroke-linecap="round" '
        f'stroke-linejoin="round">{"".join(groups)}</g></svg>\n'
    )


def _gradient(material: Material, tones: Tones) -> str:
    light, body, shadow = tones
    stops = zip(("0", ".25", ".55", "1"), (body, light, body, shadow), strict=True)
    inside = "".join(f'<stop offset="{offset}" stop-color="{colour}"/>' for offset, colour in stops)
    return f'<linearGradient id="{material[0]}">{inside}</linearGradient>'


def _element(shape: Shape, scale: float, palette: Palette) -> str:
    path = "".join(_step(command, [point * scale for point in points]) for command, points in shape.steps)
    start = f'<path d="{path.replace(" -", "-")}"'
    if shape.material == "ink":
        return f'{start} stroke-width="{OUTLINE * 2 // 3}"/>'
    if not shape.width:
        return f'{start} fill="url(#{shape.material[0]})"/>'
    # A gradient cannot follow a bend, so a rod is three strokes: outline, body and highlight.
    light, body, _ = palette[shape.material]
    width = round(shape.width * scale)
    return (
        f'{start} stroke-width="{width + OUTLINE * 3 // 2}"/>'
        f'{start} stroke="{body}" stroke-width="{width - OUTLINE // 2}"/>'
        + (f'{start} stroke="{light}" stroke-width="{width // 4}"/>' if width > 2 * OUTLINE else "")
    )


def _step(command: str, points: list[complex]) -> str:
    if command != "O":
        return command + " ".join(map(_xy, points))
    radius = round(abs(points[1] - points[0]))
    half = f"a{radius} {radius} 0 1 0 "
    return f"M{_xy(points[0] - radius)}{half}{2 * radius} 0{half}{-2 * radius} 0"


def _xy(point: complex) -> str:
    # The nudge keeps exact halves from rounding differently on another machine's sine and cosine.
    return f"{round(point.real + 1e-6)} {round(point.imag + 1e-6)}"
