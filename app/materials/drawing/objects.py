"""Choose a set of tools whose silhouettes differ."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from random import Random
from typing import Any, NamedTuple

from ...errors import InputError
from .heads import HEADS
from .kit import Kit
from .plans import PLANS
from .shapes import Part, place
from .silhouette import CELLS, distance_to_nearest, silhouette, square_around, views
from .svg import Palette, choose_palette, other_palettes, to_svg

MOST_OBJECTS = len(PLANS) * len(HEADS)
HEAD_STRIDE = 11  # Shares no factor with the number of heads, so a plan meets each head once.
ATTEMPTS = 10
RECENT = 120
USUAL_COVER = 0.4
MOST_TILT = 30

BodyPlan = Callable[[Kit], Part]


class _Candidate(NamedTuple):
    """A tool as assembled, its silhouette, and what is needed to assemble it again."""

    part: Part
    cells: int
    random_state: tuple[Any, ...]
    angle: int
    is_flipped: bool


class _Tool(NamedTuple):
    """A kind of tool, with its first exemplar."""

    plan: BodyPlan
    head: int
    edition: int
    first: _Candidate
    palette: Palette


def draw_objects(count: int, seed: int) -> dict[str, str]:
    """SVG text by name. A larger count with the same seed begins with the same objects.

    >>> list(draw_objects(count=2, seed=1))
    ['object-001', 'object-002']
    """
    return {name: exemplars[0] for name, exemplars in draw_exemplars(count, 1, seed).items()}


def draw_exemplars(count: int, exemplars: int, seed: int) -> dict[str, list[str]]:
    """The objects of `draw_objects`, each followed by other exemplars of its kind, `exemplars` in all.

    Exemplars share their build and their heads. They differ in colour, pose, proportion and small fittings.
    """
    if not 1 <= count <= MOST_OBJECTS:
        raise InputError(f"Cannot draw {count:,} objects. Ask for between 1 and {MOST_OBJECTS:,}.")
    return {
        f"object-{number:03}": list(islice(_exemplars(tool, Random(f"{seed} {number}")), exemplars))
        for number, tool in enumerate(islice(_tools(Random(seed)), count), 1)
    }


def _recipes(rng: Random) -> Iterator[tuple[BodyPlan, int, int]]:
    """Every body plan with every head, once, using plans and heads evenly from the start."""
    plans = rng.sample(list(PLANS), len(PLANS))
    heads = rng.sample(range(len(HEADS)), len(HEADS))
    first_editions = [rng.randrange(len(HEADS)) for _ in plans]
    for lap in range(len(HEADS)):
        for index, plan in enumerate(plans):
            yield plan, heads[(index + lap * HEAD_STRIDE) % len(heads)], first_editions[index] + lap


def _tools(rng: Random) -> Iterator[_Tool]:
    taken: list[list[int]] = []
    for plan, head, edition in _recipes(rng):
        # Comparing with every earlier tool would take quadratic time; the likeliest twins share a plan.
        same_plan = taken[len(taken) % len(PLANS) : -RECENT : len(PLANS)]
        earlier = list(chain(*taken[-RECENT:], *same_plan))
        candidates = [_candidate(plan, head, edition, rng) for _ in range(ATTEMPTS)]
        best = max(candidates, key=lambda candidate: _distinctness(candidate.cells, earlier))
        taken.append(views(best.cells))
        yield _Tool(plan, head, edition, best, choose_palette(rng))


def _candidate(plan: BodyPlan, head: int, edition: int, rng: Random) -> _Candidate:
    random_state = rng.getstate()
    upright = plan(Kit(rng, head, edition))
    angle, is_flipped = rng.choice(PLANS[plan]), rng.random() < 0.5
    part = place(upright, angle=angle, flip=is_flipped)
    return _Candidate(part, silhouette(part, square_around(part)), random_state, angle, is_flipped)


def _distinctness(cells: int, earlier: list[int]) -> float:
    # Distance alone would favour small, spindly tools, which overlap nothing.
    return distance_to_nearest(cells, earlier) - 2 * abs(cells.bit_count() / CELLS**2 - USUAL_COVER)


def _exemplars(tool: _Tool, rng: Random) -> Iterator[str]:
    first = tool.first
    yield to_svg(first.part, square_around(first.part), tool.palette)
    is_upright = len(PLANS[tool.plan]) == 1
    for number, palette in enumerate(other_palettes(tool.palette, rng), 1):
        # With the first exemplar's random numbers, the kit holds the same heads and handles.
        replay = Random()
        replay.setstate(first.random_state)
        kit = Kit(replay, tool.head, tool.edition)
        kit.refit(rng)
        tilt = 0 if is_upright else rng.randint(-MOST_TILT, MOST_TILT)
        posed = place(tool.plan(kit), angle=first.angle + tilt, flip=first.is_flipped)
        part = place(posed, flip=number % 4 in (1, 2))
        yield to_svg(part, square_around(part), palette)
