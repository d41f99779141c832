"""The shapes that parts are made of. As in SVG, y runs down and angles run clockwise, in degrees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import cos, radians, sin
from typing import Literal

Material = Literal["metal", "trim", "wood", "paint", "rubber", "ink"]
Step = tuple[str, tuple[complex, ...]]


def polar(distance: float, angle: float) -> complex:
    """The point this far from the origin, at an angle from straight up."""
    return complex(distance * sin(radians(angle)), -distance * cos(radians(angle)))


def turned(point: complex, angle: float) -> complex:
    return point * polar(1, angle + 90)


def xy(*points: complex) -> str:
    return " ".join(f"{point.real:.1f} {point.imag:.1f}" for point in points)


@dataclass(frozen=True)
class Shape:
    """A filled outline or, when it has a width, a bent rod. It keeps its own axes, which shading follows."""

    steps: tuple[Step, ...]
    material: Material
    width: float = 0
    origin: complex = 0
    angle: float = 0

    def lines(self) -> list[list[complex]]:
        """The path as runs of straight lines, in the drawing's axes."""
        turn = turned(1, self.angle)
        return [[self.origin + point * turn for point in line] for line in _straightened(self.steps)]


Part = list[Shape]


def place(part: Part, at: complex = 0, angle: float = 0, size: float = 1, flip: bool = False) -> Part:
    """The part flipped left to right, resized, turned and moved, in that order."""

    def local(point: complex) -> complex:
        return size * (-point.conjugate() if flip else point)

    return [
        Shape(
            shape.steps
            if size == 1 and not flip
            else tuple((command, tuple(map(local, points))) for command, points in shape.steps),
            shape.material,
            shape.width * size,
            at + turned(local(shape.origin), angle),
            angle + (-shape.angle if flip else shape.angle),
        )
        for shape in part
    ]


def pair(part: Part) -> Part:
    return part + place(part, flip=True)


def plate(path: str, material: Material) -> Part:
    """`path` takes SVG's M, L, Q, C and Z, and O for a circle. An outline within another is a hole."""
    return [Shape(_parsed(path), material)]


def rod(path: str, width: float = 8, material: Material = "metal") -> Part:
    return [Shape(_parsed(path), material, width)]


def marks(path: str) -> Part:
    return rod(path, 1, "ink")


def circle(at: complex, radius: float) -> str:
    return f"O{xy(at, at + radius)}"


def disc(at: complex, radius: float, material: Material) -> Part:
    return plate(circle(at, radius), material)


def block(top: float, bottom: float, width: float, material: Material, corner: float = 3) -> Part:
    """A rounded bar along the y axis."""
    x, inner = width / 2, width / 2 - corner
    return plate(
        f"M{-inner} {top}L{inner} {top}Q{x} {top} {x} {top + corner}L{x} {bottom - corner}"
        f"Q{x} {bottom} {inner} {bottom}L{-inner} {bottom}Q{-x} {bottom} {-x} {bottom - corner}"
        f"L{-x} {top + corner}Q{-x} {top} {-inner} {top}Z",
        material,
    )


def cog(teeth: int, root: float, tip: float, first: float = 0, last: float = 360) -> str:
    """The corners of a row of blunt teeth around the origin."""
    pitch = (last - first) / teeth
    profile = ((root, 0.1), (tip, 0.32), (tip, 0.68), (root, 0.9))
    return xy(*(polar(r, first + pitch * (tooth + along)) for tooth in range(teeth) for r, along in profile))


@lru_cache(maxsize=2048)
def _parsed(path: str) -> tuple[Step, ...]:
    steps = []
    for command, text in re.findall(r"([MLQCOZ])([^A-Z]*)", path):
        numbers = [float(number) for number in text.split()]
        steps.append((command, tuple(map(complex, numbers[::2], numbers[1::2]))))
    return tuple(steps)


@lru_cache(maxsize=2048)
def _straightened(steps: tuple[Step, ...]) -> list[list[complex]]:
    lines: list[list[complex]] = []
    for command, points in steps:
        if command == "M":
            lines.append(list(points))
        elif command == "O":
            radius = abs(points[1] - points[0])
            lines.append([points[0] + polar(radius, angle) for angle in range(0, 361, 30)])
        elif command == "Z":
            lines[-1].append(lines[-1][0])
        elif command == "L":
            lines[-1] += points
        else:
            lines[-1] += _curve([lines[-1][-1], *points])
    return lines


def _curve(controls: list[complex]) -> Iterator[complex]:
    pieces = 2 if len(controls) == 3 else 6
    for piece in range(1, pieces + 1):
        points = controls
        while len(points) > 1:
            points = [a + (b - a) * piece / pieces for a, b in pairwise(points)]
        yield points[0]
