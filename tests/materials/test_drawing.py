from importlib.resources import files
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.errors import InputError
from daxlab.materials.drawing import draw_objects
from daxlab.materials.drawing.objects import MOST_OBJECTS, _recipes
from daxlab.materials.drawing.shapes import block, circle, disc, place, plate
from daxlab.materials.drawing.silhouette import CELLS, distance_to_nearest, silhouette, square_around, views

BUNDLED_SEED = 17


def outline_of(part):
    return silhouette(part, square_around(part))


def test_the_documented_seed_reproduces_the_bundled_objects():
    bundled = {
        file.name.removesuffix(".svg"): file.read_text()
        for file in (files("daxlab.stimuli") / "objects").iterdir()
    }
    assert draw_objects(120, BUNDLED_SEED) == bundled


@settings(derandomize=True, max_examples=4, deadline=None)
@given(seed=st.integers(0, 2**64))
def test_any_seed_gives_small_files_and_more_objects_extend_fewer(seed):
    objects = draw_objects(40, seed)
    assert len(set(objects.values())) == 40
    assert max(map(len, objects.values())) < 5000
    assert draw_objects(3, seed).items() <= objects.items()
    assert not set(draw_objects(3, seed + 1).values()) & set(objects.values())


def test_no_body_plan_gets_the_same_head_twice():
    recipes = [(plan, head) for plan, head, _ in _recipes(Random(0))]
    assert len(set(recipes)) == len(recipes) == MOST_OBJECTS


@pytest.mark.parametrize("count", [0, -1, 1201, 10**12])
def test_a_count_out_of_range_is_refused(count):
    with pytest.raises(InputError, match="between 1 and 1,200"):
        draw_objects(count, 1)


def test_a_silhouette_leaves_holes_open():
    centre = 1 << (CELLS * CELLS // 2 + CELLS // 2)
    assert outline_of(disc(0, 50, "wood")) & centre
    assert not outline_of(plate(circle(0, 50) + circle(0, 30), "wood")) & centre


def test_turning_or_mirroring_does_not_make_a_silhouette_new():
    tool = block(0, 100, 21, "wood") + disc(27, 25, "metal")
    taken = views(outline_of(tool))
    assert distance_to_nearest(outline_of(place(tool, angle=90, flip=True)), taken) < 0.02
    assert distance_to_nearest(outline_of(disc(0, 50, "wood")), taken) > 0.4
