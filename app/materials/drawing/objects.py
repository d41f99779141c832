"""Choose a set of tools whose silhouettes differ."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from random import Random

from ...errors import InputError
from .heads import HEADS
from .kit import Kit
from .plans import PLANS
from .shapes import Part, place
from .silhouette import CELLS, distance_to_nearest, silhouette, square_around, views
from .svg import choose_palette, to_svg

MOST_OBJECTS = len(PLANS) * len(HEADS)
HEAD_STRIDE = 11  # Shares no factor with the number of heads, so a plan meets each head once.
ATTEMPTS = 10
RECENT = 120
USUAL_COVER = 0.4


def draw_objects(count: int, seed: int) -> dict[str, str]:
    """SVG text by name. A larger count with the same seed begins with the same objects."""
    if not 1 <= count <= MOST_OBJECTS:
        raise InputError(f"Cannot draw {count:,} objects. Ask for between 1 and {MOST_OBJECTS:,}.")
    drawings = islice(_drawings(Random(seed)), count)
    return {f"object-{number:03}": svg for number, svg in enumerate(drawings, 1)}


def _recipes(rng: Random) -> Iterator[tuple[Callable[[Kit], Part], int, int]]:
    """Every body plan with every head, once, using plans and heads evenly from the start."""
    plans = rng.sample(list(PLANS), len(PLANS))
    heads = rng.sample(range(len(HEADS)), len(HEADS))
    first_editions = [rng.randrange(len(HEADS)) for _ in plans]
    for lap in range(len(HEADS)):
        for index, plan in enumerate(plans):
            yield plan, heads[(index + lap * HEAD_STRIDE) % len(heads)], first_editions[index] + lap


def _drawings(rng: Random) -> Iterator[str]:
    taken: list[list[int]] = []
    for plan, head, edition in _recipes(rng):
        # Comparing with every earlier tool would take quadratic time; the likeliest twins share a plan.
        same_plan = taken[len(taken) % len(PLANS) : -RECENT : len(PLANS)]
        rivals = list(chain(*taken[-RECENT:], *same_plan))
        candidates = []
        for _ in range(ATTEMPTS):
            tool = place(
                plan(Kit(rng, head, edition)), angle=rng.choice(PLANS[plan]), flip=rng.random() < 0.5
            )
            square = square_around(tool)
            cells = silhouette(tool, square)
            candidates.append((_merit(cells, rivals), cells, tool, square))
        _, cells, tool, square = max(candidates, key=lambda candidate: candidate[0])
        taken.append(views(cells))
        yield to_svg(tool, square, choose_palette(rng))


def _merit(cells: int, rivals: list[int]) -> float:
    # Distance alone would favour small, spindly tools, which overlap nothing.
    return distance_to_nearest(cells, rivals) - 2 * abs(cells.bit_count() / CELLS**2 - USUAL_COVER)
