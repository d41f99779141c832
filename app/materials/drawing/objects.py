"""Choose a set of tools whose silhouettes differ."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from ...errors import InputError
from .heads import HEADS
from .kit import Kit, deal
from .plans import PLANS
from .shapes import place
from .silhouette import CELLS, distance_to_nearest, silhouette, square_around, views
from .svg import PAINTS, choose_palette, to_svg

MOST_OBJECTS = 1200
LARGEST_FILE = 4200
ATTEMPTS = 8


def draw_objects(count: int, seed: int) -> dict[str, str]:
    """SVG text by name. A larger count with the same seed begins with the same objects."""
    if not 1 <= count <= MOST_OBJECTS:
        raise InputError(f"Cannot draw {count:,} objects. Ask for between 1 and {MOST_OBJECTS:,}.")
    drawings = islice(_drawings(Random(seed)), count)
    return {f"object-{number:03}": svg for number, svg in enumerate(drawings, 1)}


def _drawings(rng: Random) -> Iterator[str]:
    taken: list[int] = []
    paints = deal(PAINTS, rng)
    for plan, head in zip(deal(list(PLANS), rng), deal(range(len(HEADS)), rng), strict=True):
        palette = choose_palette(rng, next(paints))
        found = []
        for _ in range(ATTEMPTS):
            tool = place(plan(Kit(rng, head)), angle=rng.choice(PLANS[plan]), flip=rng.random() < 0.5)
            square = square_around(tool)
            cells = silhouette(tool, square)
            found.append((distance_to_nearest(cells, taken), cells, to_svg(tool, square, palette)))
        _, cells, svg = max(found)
        taken += views(cells)
        yield svg
