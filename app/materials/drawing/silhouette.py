"""Coarse silhouettes, held as the bits of an integer, and how much two of them differ."""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from .shapes import Part

CELLS = 40
MARGIN = 0.04


@dataclass(frozen=True)
class Square:
    corner: complex
    side: float


def square_around(tool: Part) -> Square:
    points = [
        point + reach
        for shape in tool
        for line in shape.lines()
        for reach in ((shape.width * (0.5 + 0.5j), -shape.width * (0.5 + 0.5j)) if shape.width else (0,))
        for point in line
    ]
    xs, ys = [point.real for point in points], [point.imag for point in points]
    side = max(max(xs) - min(xs), max(ys) - min(ys)) / (1 - 2 * MARGIN)
    return Square(complex(min(xs) + max(xs) - side, min(ys) + max(ys) - side) / 2, side)


def silhouette(tool: Part, square: Square) -> int:
    """The cells that the tool covers, grown by one so that thin parts which nearly meet count as alike."""
    scale = CELLS / square.side
    cells = 0
    for shape in tool:
        lines = [[(point - square.corner) * scale for point in line] for line in shape.lines()]
        if not shape.width:
            cells |= _filled(lines)
            continue
        for start, end in (ends for line in lines for ends in pairwise(line) if ends[0] != ends[1]):
            across = (end - start) / abs(end - start) * 0.5j * max(shape.width * scale, 1)
            cells |= _filled([[start + across, end + across, end - across, start - across, start + across]])
    return (cells | cells << 1 | cells >> 1 | cells << CELLS | cells >> CELLS) & ((1 << CELLS**2) - 1)


def views(cells: int) -> list[int]:
    """A silhouette in its four quarter turns and their mirror images."""
    bits = f"{cells:0{CELLS**2}b}"
    rows = [bits[start : start + CELLS] for start in range(0, CELLS**2, CELLS)]
    columns = [bits[start::CELLS] for start in range(CELLS)]
    grids = ["".join(lines[::order]) for lines in (rows, columns) for order in (1, -1)]
    return [int(grid[::order], 2) for grid in grids for order in (1, -1)]


def distance_to_nearest(cells: int, others: list[int]) -> float:
    """The share of two silhouettes' joint area that only one covers, for the most similar of `others`."""
    return min(((cells ^ other).bit_count() / (cells | other).bit_count() for other in others), default=1)


def _filled(outlines: list[list[complex]]) -> int:
    """Each edge flips the cells to its left, which leaves the inside set."""
    cells = 0
    for outline in outlines:
        for start, end in pairwise(outline):
            top, bottom = (start, end) if start.imag < end.imag else (end, start)
            for row in range(ceil(top.imag - 0.5), ceil(bottom.imag - 0.5)):
                x = top.real + (bottom.real - top.real) * (row + 0.5 - top.imag) / (bottom.imag - top.imag)
                cells ^= ((1 << round(x)) - 1) << row * CELLS
    return cells
