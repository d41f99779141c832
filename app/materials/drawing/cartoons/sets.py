"""Which cartoons go in which folder, and with which tags."""

from itertools import product
from typing import NamedTuple

from . import animals, geometry, pen, plants, things, vehicles


class Cartoon(NamedTuple):
    name: str
    drawing: str
    tags: dict[str, str]


FAMILIAR = {
    "animal": [animals.cat, animals.dog, animals.duck, animals.fish, animals.pig, animals.rabbit],
    "plant": [plants.apple, plants.banana, plants.flower, plants.tree],
    "thing": [
        *(things.ball, things.balloon, things.book, things.chair, things.cup),
        *(things.hat, things.house, things.key, things.shoe, things.spoon),
    ],
    "vehicle": [vehicles.boat, vehicles.bus, vehicles.car, vehicles.train],
}
# Each superordinate category's members outside its one basic-level category.
OTHER_MEMBERS = {
    "animal": [animals.cat, animals.duck, animals.fish, animals.frog, animals.pig, animals.rabbit],
    "fruit": [plants.banana, plants.cherries, plants.grapes, plants.lemon, plants.pear, plants.strawberry],
    "vehicle": [vehicles.bike, vehicles.boat, vehicles.bus, vehicles.plane, vehicles.train, vehicles.truck],
}


def draw_cartoons() -> dict[str, str]:
    """The text of each file, by its path under `stimuli/`.

    >>> draw_cartoons()["familiar/ball.svg"].startswith("<svg")
    True
    """
    folders = {
        "familiar": _familiar(),
        "scenes": _scenes(),
        "shapes": _shapes(),
        "speakers": _speakers(),
        "taxonomy": _taxonomy(),
    }
    files: dict[str, str] = {}
    for folder, cartoons in folders.items():
        files |= {f"{folder}/{each.name}.svg": pen.picture(each.drawing) for each in cartoons}
        if cartoons[0].tags:
            rows = [["name", *cartoons[0].tags], *([each.name, *each.tags.values()] for each in cartoons)]
            files[f"{folder}/tags.csv"] = "".join(",".join(row) + "\n" for row in rows)
    return files


def _familiar() -> list[Cartoon]:
    return [
        Cartoon(draw.__name__, draw(), {"category": category})
        for category, members in FAMILIAR.items()
        for draw in members
    ]


def _scenes() -> list[Cartoon]:
    return [
        Cartoon(f"{shape}-{motion}", geometry.moving_shape(shape, motion), {"shape": shape, "motion": motion})
        for shape, motion in product(geometry.STRANGE_SHAPES, geometry.MOTIONS)
    ]


def _shapes() -> list[Cartoon]:
    return [
        Cartoon(f"{colour}-{shape}", geometry.plain_shape(colour, shape), {"colour": colour, "shape": shape})
        for colour, shape in product(geometry.COLOURS, geometry.PLAIN_SHAPES)
    ]


def _speakers() -> list[Cartoon]:
    hill = pen.solid("M6 194C20 146 180 146 194 194Z", pen.GREEN)
    on_the_hill = "translate(14 4) scale(.86)"
    return [
        Cartoon("frog", hill + pen.moved(on_the_hill, animals.frog()), {}),
        Cartoon("mouse", hill + pen.moved(on_the_hill, animals.mouse()), {}),
        Cartoon("nobody", hill, {}),
    ]


def _taxonomy() -> list[Cartoon]:
    """In each category: five of one subordinate kind, four more of its basic kind, and six others."""
    kinds = [
        ("animal", "dog", "dalmatian", _dalmatians(), _other_dogs()),
        ("fruit", "apple", "green-apple", _green_apples(), _other_apples()),
        ("vehicle", "car", "taxi", _taxis(), _other_cars()),
    ]
    cartoons = []
    for superordinate, basic, subordinate, narrow, broad in kinds:
        members = [(f"{subordinate}-{n}", each, subordinate, basic) for n, each in enumerate(narrow, 1)]
        members += [(f"{basic}-{n}", each, f"{basic}-{n}", basic) for n, each in enumerate(broad, 1)]
        members += [
            (draw.__name__, draw(), draw.__name__, draw.__name__) for draw in OTHER_MEMBERS[superordinate]
        ]
        cartoons += [
            Cartoon(name, drawing, {"subordinate": low, "basic": middle, "superordinate": superordinate})
            for name, drawing, low, middle in members
        ]
    return cartoons


def _dalmatians() -> list[str]:
    return [
        animals.dalmatian(1, pen.RED),
        pen.mirrored(animals.dalmatian(2, pen.BLUE, is_sitting=True)),
        pen.mirrored(animals.dalmatian(3, pen.GREEN)),
        animals.dalmatian(4, pen.PURPLE, is_sitting=True),
        animals.dalmatian(5, pen.TEAL),
    ]


def _other_dogs() -> list[str]:
    saddle = pen.patch(pen.oval(124, 88, 36, 30), pen.BROWN)
    return [
        animals.dog("#e9b95f", "#c98f36", collar=pen.BLUE, is_sitting=True),
        pen.mirrored(animals.dog(pen.BROWN, "#6f4526", collar=pen.GREEN, legs=22)),
        animals.dog(pen.GREY, pen.CHARCOAL, has_pointed_ears=True),
        pen.mirrored(animals.dog(pen.CREAM, pen.BROWN, markings=saddle, collar=pen.TEAL, legs=38)),
    ]


def _green_apples() -> list[str]:
    return [
        plants.apple(pen.LIME),
        plants.apple(pen.LIME, "tall", leaves=0, tilt=10),
        pen.mirrored(plants.apple(pen.LIME, "wide")),
        plants.apple(pen.LIME, leaves=2, tilt=-14),
        pen.mirrored(plants.apple(pen.LIME, "tall", tilt=8)),
    ]


def _other_apples() -> list[str]:
    return [
        plants.apple(pen.RED, tilt=8),
        pen.mirrored(plants.apple("#f7d354", "tall")),
        plants.apple("#b52c40", "tall", leaves=0, tilt=-8),
        plants.apple("#f27b62", "wide", leaves=2),
    ]


def _taxis() -> list[str]:
    return [
        vehicles.taxi("saloon"),
        pen.mirrored(vehicles.taxi("estate")),
        vehicles.taxi("round"),
        pen.mirrored(vehicles.taxi("saloon", pen.ORANGE)),
        vehicles.taxi("estate", pen.ORANGE),
    ]


def _other_cars() -> list[str]:
    return [
        vehicles.car(pen.RED, "low"),
        pen.mirrored(vehicles.car(pen.BLUE, "round")),
        vehicles.car(pen.GREEN, "estate"),
        pen.mirrored(vehicles.car(pen.SILVER)),
    ]
