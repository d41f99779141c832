"""The bundled pictures, as Chromium renders them. `pytest -s` prints the figures in the docs."""

# ruff: noqa: T201

import re
from base64 import b64encode
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

SIDE = 110
COLUMNS = 15
ITEMS = {
    "dinosaur": ("headband", "bandanna", "hat", "tutu"),
    "rocket": ("antenna", "window", "dish", "wheel"),
    "bear": ("headdress", "club", "top-hat", "spade"),
    "robot": ("antenna", "screen", "cone", "cushion"),
}
FILLERS = ("monkey", "dog", "phone", "cat")
PLAIN_TAGS = {"svg", "g", "defs", "path", "rect", "circle", "ellipse", "polygon"}
PLAIN_TAGS |= {"linearGradient", "stop", "clipPath"}

STIMULI = Path(str(files("daxlab.stimuli")))
SOURCES = {
    path.relative_to(STIMULI).with_suffix("").as_posix(): path.read_text()
    for folder in ("objects", "items", "fillers", "toy")
    for path in sorted((STIMULI / folder).rglob("*.svg"))
}


@pytest.fixture(scope="module")
def pixels(browser):
    """Each picture's RGBA values at the size of a test trial."""
    images = "".join(
        f'<img width="{SIDE}" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'
        for svg in SOURCES.values()
    )
    with browser.new_page() as page:
        page.set_viewport_size({"width": COLUMNS * SIDE, "height": SIDE})
        page.set_content(f'<body style="margin:0;display:flex;flex-wrap:wrap">{images}')
        sheet = Image.open(BytesIO(page.screenshot(full_page=True, omit_background=True)))
    cells = np.asarray(sheet).reshape(-1, SIDE, COLUMNS, SIDE, 4).swapaxes(1, 2).reshape(-1, SIDE, SIDE, 4)
    return dict(zip(SOURCES, cells.astype(int), strict=False))


@pytest.fixture(scope="module")
def masks(pixels):
    return {name: picture[..., 3] > 127 for name, picture in pixels.items()}


@pytest.fixture(scope="module")
def objects(masks):
    return np.array([mask for name, mask in masks.items() if name.startswith("objects/")])


def extent(mask):
    return max(np.ptp(np.nonzero(mask), axis=1) + 1) / SIDE


def distances(masks, others):
    """One minus intersection over union, for each pair of different objects."""
    rows, columns = (stack.reshape(len(stack), -1).astype(np.float32) for stack in (masks, others))
    shared = rows @ columns.T
    union = rows.sum(axis=1)[:, None] + columns.sum(axis=1) - shared
    return (1 - shared / union)[np.triu_indices(len(rows), 1)]


def test_pictures_are_plain_square_and_nameless():
    for name, svg in SOURCES.items():
        root = ElementTree.fromstring(svg)
        assert {element.tag.split("}")[1] for element in root.iter()} <= PLAIN_TAGS, name
        assert not re.search(r'<!--|style|href|id="[^"]{4}', svg), name
        assert len(set(root.get("viewBox").split()[2:])) == 1, name


def test_no_picture_is_blank_or_cut_off(masks):
    for name, mask in masks.items():
        assert 0 < mask.sum() == mask[1:-1, 1:-1].sum(), name


def test_objects_differ_in_silhouette(objects):
    as_shown = distances(objects, objects)
    views = [np.rot90(stack, turns, (1, 2)) for stack in (objects, objects[:, ::-1]) for turns in range(4)]
    any_way_up = np.min([distances(objects, view) for view in views], axis=0)
    print(f"least {as_shown.min():.2f}, median {np.median(as_shown):.2f}")
    print(f"turned or mirrored: least {any_way_up.min():.2f}, median {np.median(any_way_up):.2f}")
    assert any_way_up.min() > 0.45


def test_objects_fill_their_squares_alike(objects):
    cover = objects.mean(axis=(1, 2))
    print(f"cover {cover.min():.2f} to {cover.max():.2f}")
    assert 0.14 < cover.min() < cover.max() < 0.4
    assert all(0.9 < extent(mask) < 0.98 for mask in objects)


@pytest.mark.parametrize("kind", ITEMS)
def test_an_items_features_are_alike_in_size_and_its_slots_never_overlap(masks, kind):
    first, second, first_foil, second_foil = (masks[f"items/{kind}/{layer}"] for layer in ITEMS[kind])
    assert 2 / 3 < first.sum() / second.sum() < 3 / 2
    assert not ((first | first_foil) & (second | second_foil)).any()
    for layer in (first, second, first_foil, second_foil):
        assert (layer & masks[f"items/{kind}/base"]).any()
    assert all(extent(masks[f"items/{kind}/{feature}-icon"]) > 0.85 for feature in ITEMS[kind][:2])


@pytest.mark.parametrize("kind", FILLERS)
def test_a_fillers_two_things_differ_without_colour(pixels, masks, kind):
    names = f"fillers/{kind}/first", f"fillers/{kind}/second"
    dark, light = (np.percentile(pixels[name][masks[name]][:, :3] @ (0.3, 0.59, 0.11), 70) for name in names)
    assert light - dark > 70
    first, second = (masks[name] for name in names)
    assert (first ^ second).sum() / (first | second).sum() > 0.3


def test_the_toy_moves_only_its_mouth_to_talk(pixels):
    talk, rest = (pixels[name][..., :3] * pixels[name][..., 3:] / 255 for name in ("toy/talk", "toy/rest"))
    moved = np.abs(talk - rest).max(axis=2) > 64
    assert 0.1 < extent(moved) < 0.2


def test_the_toys_fingertip_is_at_the_bottom_centre(masks):
    rows, columns = np.nonzero(masks["toy/hand"])
    assert columns[rows == rows.max()].mean() == pytest.approx(SIDE / 2, abs=2)
